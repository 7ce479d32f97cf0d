//! The node tables that sets share. All raters use the same caches, so that their limits hold
//! however many counts and experiments a run has. They are freed with the last rater.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::counting::LastSteps;
use super::key::BestDerivation;
use super::memo::NodeCache;
use super::score::Score;

/// For each of the three. It holds the scores of every four cards of the 24 game.
const MAX_BYTES: usize = 64 << 20;

pub struct Caches {
    pub scores: NodeCache<Score>,
    pub derivations: NodeCache<BestDerivation>,
    pub last_steps: NodeCache<LastSteps>,
}

impl Caches {
    pub fn shared() -> Arc<Self> {
        static IN_USE: Mutex<Weak<Caches>> = Mutex::new(Weak::new());
        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        let caches = in_use.upgrade().unwrap_or_else(|| {
            Arc::new(Self {
                scores: NodeCache::new(MAX_BYTES),
                derivations: NodeCache::new(MAX_BYTES),
                last_steps: NodeCache::new(MAX_BYTES),
            })
        });
        *in_use = Arc::downgrade(&caches);
        caches
    }
}

//! Ctrl-C and SIGTERM.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How long a sweep has to save its checkpoint. Any other work is safe to drop at any moment.
const GRACE: Duration = Duration::from_millis(600);

static IS_SWEEPING: AtomicBool = AtomicBool::new(false);
static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal calls `leave`, once any sweep has had its grace.
pub fn listen(leave: fn()) {
    // Without the handler a signal just kills the process, which loses only the last few seconds.
    let _ = ctrlc::set_handler(move || {
        REQUESTED.store(true, Ordering::Relaxed);
        if IS_SWEEPING.load(Ordering::Relaxed) {
            std::thread::sleep(GRACE);
        }
        leave();
    });
}

pub fn is_requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Runs work that checks [`is_requested`] and has a checkpoint to save.
pub(super) fn with_grace<T>(work: impl FnOnce() -> T) -> T {
    IS_SWEEPING.store(true, Ordering::Relaxed);
    let result = work();
    IS_SWEEPING.store(false, Ordering::Relaxed);
    result
}

//! Iterative deepening: depth-limited search with limits 0, 1, 2, and so on.

use super::dls::{self, FirstSpell};
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::{Outcome, Status};

/// Finds the shortest solution that is first in the order of spells. The start must be solvable:
/// otherwise every limit ends in a cutoff.
#[inline]
pub fn search<W: Observer>(tree: &mut Tree<W>, first_spell: FirstSpell<W>) -> Outcome {
    let mut depth_limit = 0;
    loop {
        tree.observer.on_iteration();
        let outcome = dls::search(tree, depth_limit, first_spell);
        if outcome.status != Status::Cutoff {
            return outcome;
        }
        depth_limit += 1;
    }
}

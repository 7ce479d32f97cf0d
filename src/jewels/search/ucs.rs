//! Uniform-cost search: cheapest first. Every spell costs 1, so a node's cost is its depth, and
//! the first way to a state is never beaten.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tree::{ROOT, Tree};
use crate::jewels::{Outcome, Status};

/// Finds the shortest solution that is first in reading order, or ends `unsolvable` once it has
/// expanded every state that the start reaches.
pub fn search(tree: &mut Tree) -> Outcome {
    // Nodes are numbered as they are kept, so ties leave first in, first out.
    let mut frontier = BinaryHeap::from([Reverse((0, ROOT))]);
    let mut reached = tree.state_table();
    reached.insert(tree[ROOT].state, ROOT);
    while let Some(Reverse((cost, node))) = frontier.pop() {
        if tree.is_goal(node) {
            return tree.solved(node, frontier.len());
        }
        for spell in tree.expand(node) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(frontier.len()) };
            if !reached.contains(child.state) {
                let kept = tree.keep(child);
                reached.insert(child.state, kept);
                frontier.push(Reverse((cost + 1_u32, kept)));
            }
        }
    }
    tree.ran_out(Status::Unsolvable, 0)
}

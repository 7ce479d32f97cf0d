//! Greedy best-first search: lowest estimate first, the older node on a tie, and no state twice.

use super::frontier::PriorityQueue;
use super::node::ROOT;
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::states::State;
use crate::jewels::{Outcome, Status};

/// Finds a solution, which need not be the shortest, or ends `unsolvable` once it has expanded
/// every state that the start reaches.
pub fn search(tree: &mut Tree<impl Observer>, estimate: impl Fn(State) -> u32) -> Outcome {
    let mut frontier = PriorityQueue::with_root(ROOT);
    let mut reached = tree.state_set();
    reached.insert(tree[ROOT].state);
    while let Some(node) = frontier.pop() {
        if tree.is_goal(node) {
            return tree.solved(node, &frontier);
        }
        for spell in tree.expand_filtered(node, &reached) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(&frontier) };
            if !reached.contains(child.state) {
                let kept = tree.keep(child);
                reached.insert(child.state);
                frontier.push(estimate(child.state), kept);
            }
        }
        tree.end_step(&frontier);
    }
    tree.unsolved(Status::Unsolvable, &frontier)
}

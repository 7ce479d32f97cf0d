//! Breadth-first graph search: a queue, and no state twice.
//!
//! On a board of fewer than 65,536 pendants, sweeps run `batched.rs` instead: the same search, node
//! for node, in batches. Tests compare it with this file.

use std::collections::VecDeque;

use super::node::ROOT;
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::{GoalTest, Outcome, Status};

/// Finds the shortest solution that is first in the order of spells, or ends `unsolvable` once it has
/// expanded every state that the start reaches. `goal_test` changes the cost, not the solution.
pub fn search(tree: &mut Tree<impl Observer>, goal_test: GoalTest) -> Outcome {
    if tree.is_goal(ROOT) {
        return tree.solved(ROOT, &VecDeque::new());
    }
    let mut frontier = VecDeque::from([ROOT]);
    let mut reached = tree.state_set();
    reached.insert(tree[ROOT].state);
    while let Some(node) = frontier.pop_front() {
        if goal_test == GoalTest::Expand && tree.is_goal(node) {
            return tree.solved(node, &frontier);
        }
        for spell in tree.expand_filtered(node, &reached) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(&frontier) };
            if reached.contains(child.state) {
                continue;
            }
            let kept = tree.keep(child);
            if goal_test == GoalTest::Generate && tree.is_goal(kept) {
                return tree.solved(kept, &frontier);
            }
            reached.insert(child.state);
            frontier.push_back(kept);
        }
        tree.end_step(&frontier);
    }
    tree.unsolved(Status::Unsolvable, &frontier)
}

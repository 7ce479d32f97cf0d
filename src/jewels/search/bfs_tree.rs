//! Breadth-first tree search: a queue, and no memory of which states it has seen.

use std::collections::VecDeque;

use super::node::ROOT;
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::{GoalTest, Outcome, Status};

/// Finds the shortest solution that is first in the order of spells. The start must be solvable:
/// otherwise the frontier never empties.
pub fn search(tree: &mut Tree<impl Observer>, goal_test: GoalTest) -> Outcome {
    if tree.is_goal(ROOT) {
        return tree.solved(ROOT, &VecDeque::new());
    }
    let mut frontier = VecDeque::from([ROOT]);
    while let Some(node) = frontier.pop_front() {
        if goal_test == GoalTest::Expand && tree.is_goal(node) {
            return tree.solved(node, &frontier);
        }
        for spell in tree.expand(node) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(&frontier) };
            let kept = tree.keep(child);
            if goal_test == GoalTest::Generate && tree.is_goal(kept) {
                return tree.solved(kept, &frontier);
            }
            frontier.push_back(kept);
        }
        tree.end_step(&frontier);
    }
    tree.unsolved(Status::Unsolvable, &frontier)
}

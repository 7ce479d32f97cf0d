//! Breadth-first tree search: a queue, and no memory of which states it has seen.

use std::collections::VecDeque;

use super::tree::{ROOT, Tree};
use crate::jewels::{GoalTest, Outcome, Status};

/// Finds the shortest solution that is first in reading order. The start must be solvable:
/// otherwise the frontier never empties.
pub fn search(tree: &mut Tree, goal_test: GoalTest) -> Outcome {
    if tree.is_goal(ROOT) {
        return tree.solved(ROOT, 0);
    }
    let mut frontier = VecDeque::from([ROOT]);
    while let Some(node) = frontier.pop_front() {
        if goal_test == GoalTest::Expand && tree.is_goal(node) {
            return tree.solved(node, frontier.len());
        }
        for spell in tree.expand(node) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(frontier.len()) };
            let kept = tree.keep(child);
            if goal_test == GoalTest::Generate && tree.is_goal(kept) {
                return tree.solved(kept, frontier.len());
            }
            frontier.push_back(kept);
        }
    }
    tree.ran_out(Status::Unsolvable, 0)
}

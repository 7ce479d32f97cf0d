//! A* search: lowest depth plus estimate first; on a tie the lower estimate, then the older node.

use super::frontier::PriorityQueue;
use super::node::ROOT;
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::states::State;
use crate::jewels::{Outcome, Status};

/// Finds a shortest solution, because the estimate is never too high, or ends `unsolvable` once it
/// has expanded every state that the start reaches.
///
/// `expand_filtered` only saves time: with `expand`, the search and its counts are the same.
pub fn search(tree: &mut Tree<impl Observer>, estimate: impl Fn(State) -> u32) -> Outcome {
    // The estimate is the priority's last digit, in a base above any estimate, so it breaks ties.
    let base = tree.states.max_solution_length() + 1;
    let priority = |depth: u32, estimate: u32| (depth + estimate) * base + estimate;
    let mut frontier = PriorityQueue::with_root(ROOT);
    let mut min_depth = tree.depth_table();
    min_depth.insert(tree[ROOT]);
    while let Some(node) = frontier.pop() {
        if tree[node].depth() > min_depth.get(tree[node].state) {
            continue;
        }
        if tree.is_goal(node) {
            return tree.solved(node, &frontier);
        }
        for spell in tree.expand_filtered(node, &min_depth) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(&frontier) };
            if child.depth() < min_depth.get(child.state) {
                min_depth.insert(child);
                frontier.push(priority(child.depth(), estimate(child.state)), tree.keep(child));
            }
        }
        tree.end_step(&frontier);
    }
    tree.unsolved(Status::Unsolvable, &frontier)
}

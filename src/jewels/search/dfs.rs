//! Depth-first graph search: a stack, and no state expanded twice.

use super::node::ROOT;
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::{Outcome, Status};

/// Finds a solution, often a very long one, or ends `unsolvable` once it has expanded every state
/// that the start reaches.
pub fn search(tree: &mut Tree<impl Observer>) -> Outcome {
    let mut frontier = vec![ROOT];
    let mut expanded = tree.state_set();
    while let Some(node) = frontier.pop() {
        if expanded.contains(tree[node].state) {
            continue;
        }
        if tree.is_goal(node) {
            return tree.solved(node, &frontier);
        }
        expanded.insert(tree[node].state);
        let first_child = frontier.len();
        for spell in tree.expand_filtered(node, &expanded) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(&frontier) };
            if !expanded.contains(child.state) {
                frontier.push(tree.keep(child));
            }
        }
        frontier[first_child..].reverse();
        tree.end_step(&frontier);
    }
    tree.unsolved(Status::Unsolvable, &frontier)
}

//! Depth-limited search: a stack that keeps repeats, and stores only one path and its siblings.

use super::node::{NodeId, ROOT};
use super::observer::Observer;
use super::tree::Tree;
use crate::jewels::{Outcome, Status};

/// Gives the first spell that a node may cast; it may cast all later ones too.
pub type FirstSpell<W> = fn(&Tree<W>, NodeId) -> usize;

/// Lets every node cast every spell.
pub fn every_spell<W>(_: &Tree<W>, _: NodeId) -> usize {
    0
}

/// Finds the first solution in the order of spells that has at most `depth_limit` spells, which need not
/// be the shortest, or ends with `cutoff`.
#[inline]
pub fn search<W: Observer>(
    tree: &mut Tree<W>,
    depth_limit: u32,
    first_spell: FirstSpell<W>,
) -> Outcome {
    let mut frontier = vec![ROOT];
    while let Some(node) = frontier.pop() {
        tree.truncate_after(node);
        if tree.is_goal(node) {
            return tree.solved(node, &frontier);
        }
        if tree[node].depth() == depth_limit {
            continue;
        }
        let first = first_spell(tree, node);
        // The last child goes on the stack first, so that the first ends on top.
        for spell in tree.expand(node).skip(first).rev() {
            let Some(child) = tree.child(spell) else { return tree.at_limit(&frontier) };
            frontier.push(tree.keep(child));
        }
        tree.end_step(&frontier);
    }
    tree.unsolved(Status::Cutoff, &frontier)
}

//! What iterative deepening may skip once it knows the puzzle.
//!
//! Spells commute, so any solution can be sorted into the order of spells; and a full cycle on one cell
//! changes nothing, so no shortest solution has one.

use super::node::NodeId;
use super::tree::Tree;

/// The first spell that `node` may cast: its own last one, unless once more would complete a cycle.
pub fn later_spells<W>(tree: &Tree<W>, node: NodeId) -> usize {
    let last_spell = tree[node].spell();
    let ancestry = std::iter::successors(Some(tree[node]), |node| Some(tree[node.parent]));
    let repeats =
        ancestry.take_while(|node| node.depth() > 0 && node.spell() == last_spell).count();
    if repeats + 1 == usize::from(tree.states.jewels) { last_spell + 1 } else { last_spell }
}

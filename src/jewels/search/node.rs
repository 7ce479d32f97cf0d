//! A node of a search tree.

use crate::jewels::states::State;

/// A node's index in its tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(pub u32);

/// Saves most best-first searches of a small board from reallocating.
pub const INITIAL_CAPACITY: usize = 1 << 13;

/// The start.
pub const ROOT: NodeId = NodeId(0);

#[derive(Clone, Copy)]
pub struct Node {
    pub state: State,
    pub parent: NodeId,
    /// Six bits of spell and 26 of depth, which keep a node to 16 bytes.
    spell_and_depth: u32,
}

impl Node {
    pub fn root(state: State) -> Self {
        Self { state, parent: ROOT, spell_and_depth: 0 }
    }

    #[inline]
    pub fn child(state: State, parent: NodeId, spell: usize, depth: u32) -> Self {
        Self { state, parent, spell_and_depth: depth * 64 + spell as u32 }
    }

    pub fn spell(&self) -> usize {
        self.spell_and_depth as usize % 64
    }

    pub fn depth(&self) -> u32 {
        self.spell_and_depth / 64
    }
}

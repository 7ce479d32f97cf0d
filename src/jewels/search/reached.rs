//! What a graph search remembers of the states that it has reached. A small board has an array
//! with a place for each state, and a large one a hash table.

use rustc_hash::FxHashMap;

use super::node::{Node, NodeId};
use crate::jewels::states::{State, States};

/// The node recorded for each state.
pub enum StateTable {
    /// Each entry is a node's number plus one, or zero.
    Dense(Vec<u32>),
    Hashed(FxHashMap<State, NodeId>),
}

impl StateTable {
    pub fn new(states: &States) -> Self {
        match states.tabled {
            Some(count) => Self::Dense(vec![0; count]),
            None => Self::Hashed(FxHashMap::default()),
        }
    }

    #[inline]
    pub fn get(&self, state: State) -> Option<NodeId> {
        match self {
            Self::Dense(entries) => entries[state as usize].checked_sub(1).map(NodeId),
            Self::Hashed(entries) => entries.get(&state).copied(),
        }
    }

    #[inline]
    pub fn contains(&self, state: State) -> bool {
        self.get(state).is_some()
    }

    #[inline]
    pub fn insert(&mut self, state: State, node: NodeId) {
        match self {
            Self::Dense(entries) => entries[state as usize] = node.0 + 1,
            Self::Hashed(entries) => drop(entries.insert(state, node)),
        }
    }
}

/// The least depth at which each state was reached. A byte holds it, for a search that expands
/// each state at its least depth: no board that can be searched needs more than 160 spells.
pub enum DepthTable {
    Dense(Vec<u8>),
    Hashed(FxHashMap<State, u8>),
}

impl DepthTable {
    const NOT_REACHED: u8 = u8::MAX;

    pub fn new(states: &States) -> Self {
        match states.tabled {
            Some(count) => Self::Dense(vec![Self::NOT_REACHED; count]),
            None => Self::Hashed(FxHashMap::default()),
        }
    }

    /// More than any depth, if the state was not reached.
    #[inline]
    pub fn get(&self, state: State) -> u32 {
        u32::from(match self {
            Self::Dense(depths) => depths[state as usize],
            Self::Hashed(depths) => depths.get(&state).copied().unwrap_or(Self::NOT_REACHED),
        })
    }

    /// On a small board, a bit for each of `states` that was not reached within `depth`.
    #[inline]
    pub fn deeper_than(&self, depth: u32, states: &[u16]) -> Option<u64> {
        let Self::Dense(depths) = self else { return None };
        let is_deeper = |state: u16| u64::from(depths[usize::from(state)] > depth as u8);
        let bits = |states: &[u16]| {
            states.iter().rev().fold(0, |bits, &state| 2 * bits + is_deeper(state))
        };
        // Spelling out the pendant's nine cells lets the compiler unroll the loop.
        Some(if states.len() == 9 { bits(&states[..9]) } else { bits(states) })
    }

    #[inline]
    pub fn insert(&mut self, node: Node) {
        debug_assert!(node.depth() < Self::NOT_REACHED.into());
        match self {
            Self::Dense(depths) => depths[node.state as usize] = node.depth() as u8,
            Self::Hashed(depths) => drop(depths.insert(node.state, node.depth() as u8)),
        }
    }
}

//! What a graph search remembers of the states that it has reached.
//!
//! An array with an entry for every state is the fastest table, but has to be cleared. So on a
//! large board a search begins with a hash table, and moves to an array once it has reached enough
//! states to pay for that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::node::Node;
use crate::jewels::states::{State, States};

/// How many states a hash table holds before an array of `bytes` replaces it: about as many as
/// take as long to hash as the array takes to clear.
fn max_hashed(bytes: u128) -> usize {
    const KIB: u128 = 1 << 10;
    const MIB: u128 = 1 << 20;
    match bytes {
        _ if bytes <= 128 * KIB => 0,
        _ if bytes <= MIB => (bytes / 1024) as usize,
        // These come from the system page by page, and do not stay in the cache.
        _ if bytes <= 128 * MIB => (bytes / 64) as usize,
        _ => usize::MAX,
    }
}

/// The largest array that a search of this many nodes may come to use.
pub fn max_array_bytes(states: &States, nodes: u64) -> u64 {
    let arrays = [states.count, states.count / 8].into_iter();
    arrays.filter(|&bytes| (max_hashed(bytes) as u64) < nodes).max().unwrap_or(0) as u64
}

/// A bit for each of `states` that passes `test`, found without a branch.
#[inline(always)]
fn mask(states: &[State], test: impl Fn(State) -> bool) -> u64 {
    let bits = |states: &[State]| {
        states.iter().rev().fold(0, |bits, &state| 2 * bits + u64::from(test(state)))
    };
    // A constant length for the 3x3 board lets the compiler unroll the loop.
    if states.len() == 9 { bits(&states[..9]) } else { bits(states) }
}

/// A table that can rule out many children at once.
pub trait ChildFilter {
    /// A bit for each of `children`, which lie at `depth`, that a search might keep.
    fn candidate_mask(&self, children: &[State], depth: u32) -> u64;
}

pub struct StateSet {
    /// A bit for each state; empty while `hashed` is in use.
    bits: Vec<u64>,
    hashed: FxHashSet<State>,
    words: u128,
    max_hashed: usize,
}

impl StateSet {
    pub fn new(states: &States) -> Self {
        let words = states.count.div_ceil(64);
        let max_hashed = max_hashed(8 * words);
        Self { bits: Vec::new(), hashed: FxHashSet::default(), words, max_hashed }
    }

    #[inline(always)]
    fn has_bit(&self, state: State) -> bool {
        self.bits[(state / 64) as usize] >> (state % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn contains(&self, state: State) -> bool {
        if self.bits.is_empty() { self.hashed.contains(&state) } else { self.has_bit(state) }
    }

    #[inline(always)]
    pub fn insert(&mut self, state: State) {
        if self.bits.is_empty() {
            self.insert_hashed(state);
        } else {
            self.bits[(state / 64) as usize] |= 1 << (state % 64);
        }
    }

    #[inline(never)]
    fn insert_hashed(&mut self, state: State) {
        self.hashed.insert(state);
        if self.hashed.len() > self.max_hashed {
            self.bits = vec![0; self.words as usize];
            std::mem::take(&mut self.hashed).into_iter().for_each(|state| self.insert(state));
        }
    }
}

impl ChildFilter for StateSet {
    #[inline(always)]
    fn candidate_mask(&self, children: &[State], _: u32) -> u64 {
        if self.bits.is_empty() { u64::MAX } else { mask(children, |state| !self.has_bit(state)) }
    }
}

/// The minimum depth at which each state was reached. It fits in a byte if the search expands each
/// state at its minimum depth: no searchable board needs more than 160 spells.
pub struct DepthTable {
    /// By state; empty while `hashed` is in use.
    depths: Vec<u8>,
    hashed: FxHashMap<State, u8>,
    states: u128,
    max_hashed: usize,
}

impl DepthTable {
    const NOT_REACHED: u8 = u8::MAX;

    pub fn new(states: &States) -> Self {
        let max_hashed = max_hashed(states.count);
        Self { depths: Vec::new(), hashed: FxHashMap::default(), states: states.count, max_hashed }
    }

    /// More than any depth, if the state was not reached.
    #[inline(always)]
    pub fn get(&self, state: State) -> u32 {
        u32::from(if self.depths.is_empty() {
            self.hashed.get(&state).copied().unwrap_or(Self::NOT_REACHED)
        } else {
            self.depths[state as usize]
        })
    }

    #[inline(always)]
    pub fn insert(&mut self, node: Node) {
        debug_assert!(node.depth() < Self::NOT_REACHED.into());
        if self.depths.is_empty() {
            self.insert_hashed(node);
        } else {
            self.depths[node.state as usize] = node.depth() as u8;
        }
    }

    #[inline(never)]
    fn insert_hashed(&mut self, node: Node) {
        self.hashed.insert(node.state, node.depth() as u8);
        if self.hashed.len() > self.max_hashed {
            self.depths = vec![Self::NOT_REACHED; self.states as usize];
            for (state, depth) in std::mem::take(&mut self.hashed) {
                self.depths[state as usize] = depth;
            }
        }
    }
}

impl ChildFilter for DepthTable {
    #[inline(always)]
    fn candidate_mask(&self, children: &[State], depth: u32) -> u64 {
        if self.depths.is_empty() {
            return u64::MAX;
        }
        mask(children, |state| self.depths[state as usize] > depth as u8)
    }
}

//! The table of one partial equation, and the bounded cache in which threads share those of one
//! length.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxBuildHasher;

use super::partial::PartialEquation;

/// Clearing a word by its index costs about as much as clearing this many in a row.
const SCATTER_COST: usize = 4;
/// For each entry: its slot in the map, twice over while that grows, and two allocations' headers.
const ENTRY_OVERHEAD: usize = 64;

/// The targets that each suffix makes, as bit sets in lexicographic order of the suffixes.
pub enum SuffixTable {
    Dense(Box<[u64]>),
    /// The words that are not zero, with their indices.
    Sparse(Box<[(usize, u64)]>),
}

impl SuffixTable {
    pub fn new(words: Vec<u64>) -> Self {
        if words.iter().filter(|&&word| word != 0).count() * SCATTER_COST < words.len() {
            Self::Sparse(words.iter().copied().enumerate().filter(|&(_, word)| word != 0).collect())
        } else {
            Self::Dense(words.into())
        }
    }

    /// Removes its targets from `missing`, which corresponds to its words from `start` on.
    #[inline]
    pub fn mark_made(&self, start: usize, missing: &mut [u64]) {
        match self {
            Self::Dense(words) => {
                missing
                    .iter_mut()
                    .zip(&words[start..])
                    .for_each(|(missing, word)| *missing &= !word);
            }
            Self::Sparse(words) => {
                let first =
                    if start == 0 { 0 } else { words.partition_point(|&(index, _)| index < start) };
                for &(index, word) in &words[first..] {
                    let Some(missing) = missing.get_mut(index - start) else { break };
                    *missing &= !word;
                }
            }
        }
    }

    fn bytes(&self) -> usize {
        match self {
            Self::Dense(words) => size_of_val(&**words),
            Self::Sparse(words) => size_of_val(&**words),
        }
    }
}

/// Keeps the tables that come first, until it is full.
pub struct TableCache<P> {
    tables: papaya::HashMap<P, SuffixTable, FxBuildHasher>,
    bytes: AtomicUsize,
    max_bytes: usize,
}

impl<P: PartialEquation> TableCache<P> {
    pub fn new(max_bytes: usize) -> Self {
        Self { tables: papaya::HashMap::default(), bytes: AtomicUsize::new(0), max_bytes }
    }

    pub fn tables(
        &self,
    ) -> papaya::HashMapRef<'_, P, SuffixTable, FxBuildHasher, papaya::LocalGuard<'_>> {
        self.tables.pin()
    }

    pub fn has_room(&self) -> bool {
        self.bytes.load(Relaxed) < self.max_bytes
    }

    pub fn insert(&self, partial: P, table: SuffixTable) {
        self.bytes
            .fetch_add(table.bytes() + size_of::<(P, SuffixTable)>() + ENTRY_OVERHEAD, Relaxed);
        self.tables().get_or_insert(partial, table);
    }
}

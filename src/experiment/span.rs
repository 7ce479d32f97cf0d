//! Runs of numbered instances, cut into chunks.

use std::ops::Range;

use crate::dice::SetSpace;
use crate::error::{Error, Result};
use crate::text::format::pluralize;

const MAX_INSTANCES: u128 = 1 << 62;

#[derive(Clone, Copy)]
pub struct Span {
    pub length: u64,
    pub per_chunk: u64,
}

impl Span {
    pub fn chunks(self) -> u64 {
        self.length.div_ceil(self.per_chunk)
    }

    /// The instances of one of this span's chunks.
    pub fn ranks(self, chunk: u64) -> Range<u64> {
        chunk * self.per_chunk..self.length.min((chunk + 1) * self.per_chunk)
    }

    /// The same, from a list of all the span's instances.
    pub fn part<T>(self, chunk: u64, all: &[T]) -> &[T] {
        let ranks = self.ranks(chunk);
        &all[ranks.start as usize..ranks.end as usize]
    }
}

/// Finds which of several consecutive spans has a chunk. Returns its label and the chunk's ranks in
/// it.
pub fn locate<T>(
    spans: impl IntoIterator<Item = (T, Span)>,
    mut chunk: u64,
) -> Option<(T, Range<u64>)> {
    for (label, span) in spans {
        if chunk < span.chunks() {
            return Some((label, span.ranks(chunk)));
        }
        chunk -= span.chunks();
    }
    None
}

/// How many sets each space has, if a sweep of them all stays within the limit.
pub fn sets_to_sweep<'a>(
    spaces: impl IntoIterator<Item = &'a SetSpace>,
    instances_per_set: u64,
    noun: &str,
) -> Result<Vec<u64>> {
    let mut total = 0u128;
    let count_sets = |space: &SetSpace| {
        let sets = space.size().unwrap_or(u128::MAX);
        total = total.saturating_add(sets.saturating_mul(instances_per_set.into()));
        if total > MAX_INSTANCES {
            return Err(Error::new(format!(
                "with {} there are more {noun}s than the limit of 2^62; lower `count`, or draw \
                 some with `sample = 1000`",
                pluralize(space.count(), "die")
            )));
        }
        Ok(sets as u64)
    };
    spaces.into_iter().map(count_sets).collect()
}

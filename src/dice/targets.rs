//! The targets, and bit sets of those that a set of dice misses.
//!
//! Each distinct target has one bit, its *slot*. Where targets lie near zero, a slot is the
//! target's magnitude, in one of two halves (zero and above, then below zero), so that the bit
//! kernels can clear 64 targets at once. Otherwise it is the target's index in the list.

use std::sync::Arc;

use super::supply::count_copies;

/// The maximum number of targets, counting each roll of a rolled target.
pub const MAX_TARGETS: usize = 100_000;

#[derive(Debug, Clone, PartialEq)]
pub struct Targets {
    /// Shared, since a family may have a thousand copies.
    values: Arc<[i64]>,
    weights: Arc<[u32]>,
    total: u32,
    layout: Layout,
    all_missing: Arc<[u64]>,
    /// Empty when every target counts once.
    slot_weights: Arc<[u32]>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    BySize { positive_words: usize, negative_words: usize },
    ByPlace,
}

impl Targets {
    /// A value that repeats counts that many times. There must be at least one.
    pub fn new(rolls: impl IntoIterator<Item = i64>) -> Self {
        let (values, weights) = count_copies(rolls);
        let (lowest, highest) = (values[0], values[values.len() - 1]);
        let positive_words = highest.max(0).unsigned_abs() / 64 + 1;
        let negative_words = if lowest > 0 { 0 } else { lowest.unsigned_abs() / 64 + 1 };
        let (layout, words) = if positive_words + negative_words <= 256 + values.len() as u64 {
            let positive_words = positive_words as usize;
            let negative_words = negative_words as usize;
            (Layout::BySize { positive_words, negative_words }, positive_words + negative_words)
        } else {
            (Layout::ByPlace, values.len().div_ceil(64))
        };
        let total = weights.iter().sum();
        let mut targets = Self {
            values: values.into(),
            weights: weights.into(),
            total,
            layout,
            all_missing: Arc::default(),
            slot_weights: Arc::default(),
        };
        let mut all_missing = vec![0; words];
        let mut slot_weights = vec![0; words * 64];
        for (slot, &weight) in targets.slots().zip(&*targets.weights) {
            all_missing[slot / 64] |= 1 << (slot % 64);
            slot_weights[slot] = weight;
        }
        targets.all_missing = all_missing.into();
        if targets.is_rolled() {
            targets.slot_weights = slot_weights.into();
        }
        targets
    }

    pub fn single(target: i64) -> Self {
        Self::new([target])
    }

    /// The distinct targets, ascending.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// The number of targets, counting each roll.
    pub fn total(&self) -> u32 {
        self.total
    }

    pub fn is_rolled(&self) -> bool {
        self.total as usize != self.values.len()
    }

    pub fn lowest(&self) -> i64 {
        self.values[0]
    }

    pub fn highest(&self) -> i64 {
        self.values[self.values.len() - 1]
    }

    pub fn percent(&self, unsolvable: u32) -> f64 {
        100.0 * f64::from(unsolvable) / f64::from(self.total)
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    /// The slot of each distinct target, in ascending order of target.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.values.iter().filter_map(|&target| self.slot(target))
    }

    /// The bit set of a set that makes no target.
    #[inline]
    pub fn all_missing(&self) -> &[u64] {
        &self.all_missing
    }

    /// How many targets a bit set holds, counting each roll.
    #[inline(always)]
    pub fn count(&self, missing: &[u64]) -> u32 {
        if self.slot_weights.is_empty() {
            return missing.iter().map(|word| word.count_ones()).sum();
        }
        let mut total = 0;
        for (index, mut word) in missing.iter().copied().enumerate() {
            while word != 0 {
                total += self.slot_weights[index * 64 + word.trailing_zeros() as usize];
                word &= word - 1;
            }
        }
        total
    }

    /// Removes from `missing` the target `first + i` for each bit `i` of `made`. `first` is a
    /// multiple of 64.
    pub(super) fn mark_word_made(&self, missing: &mut [u64], first: i64, mut made: u64) {
        if first >= 0 && self.layout != Layout::ByPlace {
            return missing[first as usize / 64] &= !made;
        }
        while made != 0 {
            self.mark_made(missing, first + i64::from(made.trailing_zeros()));
            made &= made - 1;
        }
    }

    #[inline]
    pub(super) fn is_missing(&self, missing: &[u64], value: i64) -> bool {
        self.slot(value).is_some_and(|slot| missing[slot / 64] >> (slot % 64) & 1 == 1)
    }

    /// Removes `value` from `missing`, and returns whether it was there.
    #[inline]
    pub fn mark_made(&self, missing: &mut [u64], value: i64) -> bool {
        let Some(slot) = self.slot(value) else { return false };
        let word = &mut missing[slot / 64];
        let bit = 1 << (slot % 64);
        let was_missing = *word & bit != 0;
        *word &= !bit;
        was_missing
    }

    #[inline]
    fn slot(&self, value: i64) -> Option<usize> {
        let Layout::BySize { positive_words, negative_words } = self.layout else {
            return self.values.binary_search(&value).ok();
        };
        let (first, words) =
            if value < 0 { (positive_words, negative_words) } else { (0, positive_words) };
        let magnitude = value.unsigned_abs();
        (magnitude / 64 < words as u64).then(|| first * 64 + magnitude as usize)
    }
}

/// A binary search of ascending `targets`, which are most often one unbroken run.
#[inline]
pub(super) fn locate(targets: &[i64], value: i64) -> Result<usize, usize> {
    match *targets {
        [lowest, ..] if value < lowest => Err(0),
        [.., highest] if value > highest => Err(targets.len()),
        [lowest, .., highest] if highest.abs_diff(lowest) < targets.len() as u64 => {
            Ok(value.abs_diff(lowest) as usize)
        }
        _ => targets.binary_search(&value),
    }
}

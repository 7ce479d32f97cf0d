//! The distinct values of a group of dice, with range queries.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use crate::dice::Rational;
use crate::dice::window::EVERYTHING;

/// The values in the order in which they were first made, which decides the solution shown.
pub struct Values {
    list: Vec<Rational>,
    /// Ascending, each a value's [`sort_key`] above its index. Most small groups never need it.
    by_value: OnceLock<Box<[u64]>>,
}

impl Values {
    /// The heap memory that each value takes.
    pub const BYTES_EACH: usize = size_of::<Rational>() + size_of::<u64>();

    pub fn new(list: Vec<Rational>) -> Self {
        Self { list, by_value: OnceLock::new() }
    }

    pub fn shrink_to_fit(&mut self) {
        self.list.shrink_to_fit();
    }

    /// The indices of the values in `range`, and of any that equal an end of it as `f32`.
    /// [`EVERYTHING`] comes in order of index, and needs no sorting.
    #[inline]
    pub fn within(&self, range: RangeInclusive<f64>) -> impl Iterator<Item = u32> {
        let (count, entries) = if range == EVERYTHING {
            (self.list.len(), &[][..])
        } else {
            let by_value = self.by_value.get_or_init(|| self.sort());
            let (low, high) = (sort_key(*range.start()), sort_key(*range.end()));
            let from_low = &by_value[by_value.partition_point(|&entry| entry >> 32 < low)..];
            // Most ranges around a single target are empty.
            let is_empty = from_low.first().is_none_or(|&entry| entry >> 32 > high);
            (
                if is_empty { 0 } else { from_low.partition_point(|&entry| entry >> 32 <= high) },
                from_low,
            )
        };
        (0..count).map(|rank| entries.get(rank).map_or(rank as u32, |&entry| entry as u32))
    }

    fn sort(&self) -> Box<[u64]> {
        let entry = |(index, value): (u64, &Rational)| sort_key(value.to_f64()) << 32 | index;
        let mut by_value: Box<[u64]> = (0..).zip(&self.list).map(entry).collect();
        by_value.sort_unstable();
        by_value
    }
}

impl std::ops::Deref for Values {
    type Target = [Rational];

    fn deref(&self) -> &[Rational] {
        &self.list
    }
}

/// A 32-bit key that is monotonic in `number`.
#[inline]
fn sort_key(number: f64) -> u64 {
    // Adding zero turns -0.0 into 0.0.
    let bits = (number as f32 + 0.0).to_bits();
    u64::from(if bits >> 31 == 1 { !bits } else { bits | 1 << 31 })
}

//! The integer values of a group, as sorted lists and as bit sets.

use std::sync::OnceLock;

use crate::dice::window::Window;

pub struct ValueTable {
    /// The magnitudes of the values, ascending: of those from zero up, and of those below zero.
    magnitudes: [Box<[u32]>; 2],
    /// Only where there are enough values to repay them.
    pub bits: Option<ValueBits>,
}

/// The values that have one sign. Zero counts as positive.
#[derive(Clone, Copy)]
pub struct SignedValues<'a> {
    /// 1 or -1.
    pub sign: i64,
    pub magnitudes: &'a [u32],
}

/// The values from `-radius` to `radius`.
pub struct ValueBits {
    radius: i64,
    values: Box<[u64]>,
    reversed: OnceLock<Box<[u64]>>,
}

impl ValueTable {
    pub fn len(&self) -> usize {
        self.magnitudes[0].len() + self.magnitudes[1].len()
    }

    pub fn has_negatives(&self) -> bool {
        !self.magnitudes[1].is_empty()
    }

    pub fn heap_bytes(&self) -> usize {
        let bits = self.bits.as_ref().map_or(0, |bits| 2 * size_of_val(&*bits.values));
        self.len() * size_of::<u32>() + bits
    }

    /// Those that are not empty.
    #[inline(always)]
    pub fn halves(&self) -> impl Iterator<Item = SignedValues<'_>> {
        let halves = [1, -1].into_iter().zip(&self.magnitudes);
        halves
            .filter(|(_, magnitudes)| !magnitudes.is_empty())
            .map(|(sign, magnitudes)| SignedValues { sign, magnitudes })
    }

    #[inline(always)]
    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.halves().flat_map(SignedValues::values)
    }
}

impl SignedValues<'_> {
    #[inline(always)]
    pub fn values(self) -> impl Iterator<Item = i64> {
        self.magnitudes.iter().map(move |&magnitude| self.sign * i64::from(magnitude))
    }

    /// The values no larger in magnitude than `limit`, and the others.
    pub fn split_above(self, limit: i64) -> [Self; 2] {
        let count = self.magnitudes.partition_point(|&magnitude| i64::from(magnitude) <= limit);
        <[_; 2]>::from(self.magnitudes.split_at(count))
            .map(|magnitudes| Self { magnitudes, ..self })
    }
}

/// Gathers distinct values whose magnitudes fit 32 bits. Those near zero go in a bit set, which
/// sorts them for free.
pub struct ValueTableBuilder {
    window: Window,
    /// The value of the first bit of `small`.
    first: i64,
    small: Vec<u64>,
    large: Vec<i64>,
}

impl ValueTableBuilder {
    /// For the values in `window`, from about this many steps.
    pub fn new(window: Window, steps: usize) -> Self {
        let words = (steps / 2).min(1 << 12);
        let first = window.low.max(-32 * words as i64);
        let words = words.min((window.high.abs_diff(first) / 64) as usize);
        Self { window, first, small: vec![0; words], large: Vec::new() }
    }

    /// A die is not a step, so it need not be in the window.
    pub fn add_die(&mut self, die: i64) {
        if self.window.contains(die) { self.add(die) } else { self.large.push(die) }
    }

    #[inline(always)]
    pub fn add(&mut self, value: i64) {
        let bit = (value - self.first) as u64;
        if bit / 64 < self.small.len() as u64 {
            self.small[(bit / 64) as usize] |= 1 << (bit % 64);
        } else if self.window.contains(value) {
            self.large.push(value);
        }
    }

    /// With bit sets that cover the sum or difference of any two numbers as large as `max_magnitude`.
    pub fn finish(mut self, max_magnitude: i64) -> ValueTable {
        self.large.sort_unstable();
        self.large.dedup();
        let (below, above) = self.large.split_at(self.large.partition_point(|&it| it < self.first));
        let small_count: u32 = self.small.iter().map(|word| word.count_ones()).sum();
        let mut sorted = Vec::with_capacity(small_count as usize + self.large.len());
        sorted.extend(below);
        for (first, word) in (self.first..).step_by(64).zip(self.small) {
            sorted.extend(ones(word).map(|bit| first + bit));
        }
        sorted.extend(above);
        let (negative, positive) = sorted.split_at(sorted.partition_point(|&value| value < 0));
        let magnitude = |value: &i64| value.unsigned_abs() as u32;
        let magnitudes = [
            positive.iter().map(magnitude).collect(),
            negative.iter().rev().map(magnitude).collect(),
        ];
        ValueTable { magnitudes, bits: ValueBits::new(&sorted, 2 * max_magnitude) }
    }
}

impl ValueBits {
    fn new(sorted: &[i64], radius: i64) -> Option<Self> {
        // A shift reads a word past its end.
        let words = (radius / 32 + 3) as usize;
        if words > 4 * sorted.len() {
            return None;
        }
        let mut values = vec![0u64; words].into_boxed_slice();
        let near = &sorted[sorted.partition_point(|&value| value < -radius)..];
        for value in near.iter().take_while(|&&value| value <= radius) {
            let bit = (radius + value) as usize;
            values[bit / 64] |= 1 << (bit % 64);
        }
        Some(Self { radius, values, reversed: OnceLock::new() })
    }

    /// The values, with the index of the bit for zero.
    pub fn values(&self) -> (&[u64], i64) {
        (&self.values, self.radius)
    }

    /// The negatives of the values, with the index of the bit for zero.
    pub fn negatives(&self) -> (&[u64], i64) {
        let reverse =
            || self.values.iter().rev().map(|word| word.reverse_bits()).chain([0; 2]).collect();
        (self.reversed.get_or_init(reverse), 64 * self.values.len() as i64 - 1 - self.radius)
    }
}

/// The indices of the bits that are set, ascending.
#[inline(always)]
fn ones(mut word: u64) -> impl Iterator<Item = i64> {
    (0..word.count_ones()).map(move |_| {
        let bit = word.trailing_zeros();
        word &= word - 1;
        bit.into()
    })
}

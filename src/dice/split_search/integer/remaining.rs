//! The targets that a set has not yet made, and the last steps that remove them.

use super::operation::BulkOperation;
use super::table::ValueTable;
use crate::dice::window::{Side, Window};
use crate::dice::{Operator, Targets};

#[derive(Clone)]
pub struct RemainingTargets {
    /// The value of the first bit, and of the first mark: a multiple of 64.
    lowest: i64,
    max_magnitude: i64,
    bits: Vec<u64>,
    /// A byte for each value made since [`Self::flush`], which is quicker to set than a bit. The
    /// last takes those out of range.
    marks: Vec<u8>,
}

impl RemainingTargets {
    /// The ascending `targets` that are `legal`, if there are any and they lie close together.
    pub fn new(targets: &[i64], legal: Window) -> Option<Self> {
        let targets = &targets[targets.partition_point(|&target| target < legal.low)..];
        let span = Window { low: targets.first()? & !63, high: *targets.last()? };
        let words = span.high.abs_diff(span.low) / 64 + 1;
        let max_magnitude = u32::try_from(span.max_magnitude()).ok()?.into();
        if words > 256 + targets.len() as u64 {
            return None;
        }
        let mut bits = vec![0; words as usize];
        for bit in targets.iter().map(|target| (target - span.low) as usize) {
            bits[bit / 64] |= 1 << (bit % 64);
        }
        Some(Self { lowest: span.low, max_magnitude, marks: vec![0; 64 * bits.len() + 1], bits })
    }

    pub fn max_magnitude(&self) -> i64 {
        self.max_magnitude
    }

    /// The bit set of the `targets` that remain, given that this began as `all`.
    pub fn missing(&self, all: &Self, targets: &Targets) -> Vec<u64> {
        let mut missing = targets.all_missing().to_vec();
        for ((first, all), left) in (self.lowest..).step_by(64).zip(&all.bits).zip(&self.bits) {
            targets.mark_word_made(&mut missing, first, all & !left);
        }
        missing
    }

    /// From the lowest to the highest, unless none is left.
    pub fn window(&self) -> Option<Window> {
        let first = self.bits.iter().position(|&word| word != 0)?;
        let last = self.bits.iter().rposition(|&word| word != 0)?;
        let value = |word: usize, bit: u32| self.lowest + 64 * word as i64 + i64::from(bit);
        let low = value(first, self.bits[first].trailing_zeros());
        Some(Window { low, high: value(last, self.bits[last].ilog2()) })
    }

    pub fn mark_values(&mut self, table: &ValueTable) {
        table.values().for_each(self.marker());
    }

    /// Marks the results in `window` of each step between two tables. Some take effect only at
    /// [`Self::flush`].
    pub fn mark_steps(
        &mut self,
        window: Window,
        operation: BulkOperation,
        short: &ValueTable,
        long: &ValueTable,
    ) {
        let BulkOperation { operator, side, .. } = operation;
        for mut short in short.halves() {
            if let (Operator::Add | Operator::Subtract, Some(bits)) = (operator, &long.bits) {
                let near;
                [near, short] = short.split_above(self.max_magnitude);
                for x in near.values() {
                    let ((made, zero), addend) = match (operator, side) {
                        (Operator::Add, _) => (bits.values(), x),
                        (_, Side::Right) => (bits.values(), -x),
                        (_, Side::Left) if x < window.low && !long.has_negatives() => continue,
                        (_, Side::Left) => (bits.negatives(), x),
                    };
                    self.mark_shifted(made, zero - addend);
                }
            }
            operation.for_each_result(window, short, long, self.marker());
        }
    }

    /// About how many steps take as long as [`Self::flush`].
    pub fn flush_cost(&self) -> usize {
        16 * self.bits.len()
    }

    /// Removes the marked values from `bits`.
    pub fn flush(&mut self) {
        // This gathers the lowest bits of eight bytes in the highest byte.
        let pack =
            |bytes: &[u8; 8]| u64::from_le_bytes(*bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        for (word, marks) in self.bits.iter_mut().zip(self.marks.as_chunks::<64>().0) {
            if *word != 0 {
                *word &= !marks
                    .as_chunks()
                    .0
                    .iter()
                    .rev()
                    .fold(0, |made, bytes| made << 8 | pack(bytes));
            }
        }
    }

    #[inline(always)]
    fn marker(&mut self) -> impl FnMut(i64) {
        let (lowest, marks) = (self.lowest, &mut self.marks[..]);
        let last = marks.len().checked_sub(1).expect("a mark for values out of range");
        move |value| marks[((value - lowest) as u64).min(last as u64) as usize] = 1
    }

    /// Removes each target `t` for which `made` has bit `t + offset`.
    #[inline(always)]
    fn mark_shifted(&mut self, made: &[u64], offset: i64) {
        let first = (self.lowest + offset) as usize;
        let shift = first % 64;
        for (word, [low, high]) in self.bits.iter_mut().zip(made[first / 64..].array_windows()) {
            *word &= !(low >> shift | high << 1 << (63 - shift));
        }
    }
}

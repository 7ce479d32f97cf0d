//! `median` and `percentile`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::{Accumulator, row_weight};
use crate::query::engine::arguments::{ArgumentResult, expect_number};
use crate::query::value::Value;
use crate::statistics::PercentileRank;
use crate::text::format::with_thousands_separators;

/// How many distinct values the percentiles of one query may hold together.
const MAX_VALUES_HELD: usize = 5_000_000;
const MAX_PENDING: usize = 4_096;

thread_local! {
    static VALUES_HELD: Cell<usize> = const { Cell::new(0) };
}

/// Keeps a count of each distinct value, of which a long table has few.
#[derive(Default)]
pub struct Percentile<const TAKES_PERCENT: bool> {
    counts: BTreeMap<Value, i64>,
    /// Updates not yet applied to `counts`, keyed by whether the value is an integer, and its bits.
    /// Hashing is faster than updating the tree for each row.
    pending: FxHashMap<(bool, u64), i64>,
    total_weight: i64,
    percent: Option<f64>,
    /// The value that was found last. In a moving window, the next is near it.
    cursor: Value,
    weight_below_cursor: i64,
}

impl<const TAKES_PERCENT: bool> Accumulator for Percentile<TAKES_PERCENT> {
    #[inline]
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        let percent = if TAKES_PERCENT { expect_number(row[1])? } else { 50.0 };
        let is_percentage = percent == 0.0 || (1.0..=100.0).contains(&percent);
        if !is_percentage || *self.percent.get_or_insert(percent) != percent {
            return Err(
                "needs 0, or one percentage from 1 to 100; write it like percentile(x, 90)".into(),
            );
        }
        let bits = match row[0] {
            ValueRef::Integer(number) => (true, number.cast_unsigned()),
            other => (false, expect_number(other)?.to_bits()),
        };
        let weight = row_weight(row, 1 + usize::from(TAKES_PERCENT))? * sign;
        self.total_weight = self
            .total_weight
            .checked_add(weight)
            .ok_or("has weights that add up to more than 18 digits; divide them first")?;
        *self.pending.entry(bits).or_default() += weight;
        if self.pending.len() > MAX_PENDING {
            self.flush_pending();
            if VALUES_HELD.get() > MAX_VALUES_HELD {
                let limit = with_thousands_separators(MAX_VALUES_HELD);
                return Err(format!(
                    "passed its limit of {limit} different values; round them first"
                ));
            }
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        28 * self.pending.capacity() + 48 * self.counts.len()
    }
}

impl<const TAKES_PERCENT: bool> Percentile<TAKES_PERCENT> {
    fn flush_pending(&mut self) {
        let before = self.counts.len();
        for ((is_integer, bits), weight) in std::mem::take(&mut self.pending) {
            let value = if is_integer {
                Value::Integer(bits.cast_signed())
            } else {
                Value::Decimal(f64::from_bits(bits))
            };
            if value < self.cursor {
                self.weight_below_cursor += weight;
            }
            match self.counts.entry(value) {
                Entry::Occupied(count) if *count.get() == -weight => _ = count.remove(),
                Entry::Occupied(count) => *count.into_mut() += weight,
                Entry::Vacant(_) if weight == 0 => {}
                Entry::Vacant(count) => _ = count.insert(weight),
            }
        }
        VALUES_HELD.set(VALUES_HELD.get() + self.counts.len() - before);
    }

    /// The value at `index` in sorted order.
    fn value_at(&mut self, index: i64) -> Value {
        for (value, count) in self.counts.range(..self.cursor.clone()).rev() {
            if self.weight_below_cursor <= index {
                break;
            }
            self.cursor.clone_from(value);
            self.weight_below_cursor -= count;
        }
        for (value, count) in self.counts.range(self.cursor.clone()..) {
            self.cursor.clone_from(value);
            if self.weight_below_cursor + count > index {
                break;
            }
            self.weight_below_cursor += count;
        }
        self.cursor.clone()
    }

    pub fn percentile(&mut self) -> Value {
        self.flush_pending();
        let rank =
            self.percent.and_then(|percent| PercentileRank::of(percent, self.total_weight as u64));
        let Some(PercentileRank { indices, fraction }) = rank else { return Value::Empty };
        let [lower, upper] = indices.map(|index| self.value_at(index as i64));
        let [from, to] = [&lower, &upper].map(|value| value.number().unwrap_or_default());
        let between = from + (to - from) * fraction;
        match lower {
            _ if lower == upper => lower,
            _ if from.is_infinite() || to.is_infinite() => Some(from + to).into(),
            Value::Integer(_) => Value::from_f64(between),
            _ => Value::Decimal(between),
        }
    }
}

impl<const TAKES_PERCENT: bool> Drop for Percentile<TAKES_PERCENT> {
    fn drop(&mut self) {
        VALUES_HELD.set(VALUES_HELD.get() - self.counts.len());
    }
}

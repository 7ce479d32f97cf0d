//! `median` and `percentile`.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::{Tally, times};
use crate::query::engine::arguments::{Checked, number_of};
use crate::query::value::Value;
use crate::statistics::PercentileRank;
use crate::text::format::with_thousands_separators;

/// How many different values the percentiles of one query may hold together.
const MAX_VALUES_HELD: usize = 5_000_000;
const MAX_CHANGES: usize = 4_096;

thread_local! {
    static VALUES_HELD: Cell<usize> = const { Cell::new(0) };
}

/// Counts each different value, of which a long table has few.
#[derive(Default)]
pub struct Ranking<const TAKES_PERCENT: bool> {
    counts: BTreeMap<Value, i64>,
    /// Changes to the counts, by whether the value is whole and its bits. These are quicker to make.
    changes: FxHashMap<(bool, u64), i64>,
    all: i64,
    percent: Option<f64>,
    /// The value that was found last. In a moving window, the next is near it.
    bookmark: Value,
    below_bookmark: i64,
}

impl<const TAKES_PERCENT: bool> Tally for Ranking<TAKES_PERCENT> {
    #[inline]
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        let percent = if TAKES_PERCENT { number_of(row[1])? } else { 50.0 };
        let is_percentage = percent == 0.0 || (1.0..=100.0).contains(&percent);
        if !is_percentage || *self.percent.get_or_insert(percent) != percent {
            return Err(
                "needs 0, or one percentage from 1 to 100; write it like percentile(x, 90)".into(),
            );
        }
        let bits = match row[0] {
            ValueRef::Integer(number) => (true, number.cast_unsigned()),
            other => (false, number_of(other)?.to_bits()),
        };
        let times = times(row, 1 + usize::from(TAKES_PERCENT))? * sign;
        self.all = self
            .all
            .checked_add(times)
            .ok_or("has weights that add up to more than 18 digits; divide them first")?;
        *self.changes.entry(bits).or_default() += times;
        if self.changes.len() > MAX_CHANGES {
            self.apply_changes();
            if VALUES_HELD.get() > MAX_VALUES_HELD {
                let most = with_thousands_separators(MAX_VALUES_HELD);
                return Err(format!(
                    "passed its limit of {most} different values; round them first"
                ));
            }
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        28 * self.changes.capacity() + 48 * self.counts.len()
    }
}

impl<const TAKES_PERCENT: bool> Ranking<TAKES_PERCENT> {
    fn apply_changes(&mut self) {
        let before = self.counts.len();
        for ((is_whole, bits), times) in std::mem::take(&mut self.changes) {
            let value = if is_whole {
                Value::Whole(bits.cast_signed())
            } else {
                Value::Decimal(f64::from_bits(bits))
            };
            if value < self.bookmark {
                self.below_bookmark += times;
            }
            match self.counts.entry(value) {
                Entry::Occupied(count) if *count.get() == -times => _ = count.remove(),
                Entry::Occupied(count) => *count.into_mut() += times,
                Entry::Vacant(_) if times == 0 => {}
                Entry::Vacant(count) => _ = count.insert(times),
            }
        }
        VALUES_HELD.set(VALUES_HELD.get() + self.counts.len() - before);
    }

    /// The value that has `place` others before it.
    fn value_at(&mut self, place: i64) -> Value {
        for (value, count) in self.counts.range(..self.bookmark.clone()).rev() {
            if self.below_bookmark <= place {
                break;
            }
            self.bookmark.clone_from(value);
            self.below_bookmark -= count;
        }
        for (value, count) in self.counts.range(self.bookmark.clone()..) {
            self.bookmark.clone_from(value);
            if self.below_bookmark + count > place {
                break;
            }
            self.below_bookmark += count;
        }
        self.bookmark.clone()
    }

    pub fn percentile(&mut self) -> Value {
        self.apply_changes();
        let rank = self.percent.and_then(|percent| PercentileRank::of(percent, self.all as u64));
        let Some(PercentileRank { indices: places, fraction }) = rank else { return Value::Empty };
        let [lower, upper] = places.map(|place| self.value_at(place as i64));
        let [from, to] = [&lower, &upper].map(|value| value.number().unwrap_or_default());
        let between = from + (to - from) * fraction;
        match lower {
            _ if lower == upper => lower,
            _ if from.is_infinite() || to.is_infinite() => Some(from + to).into(),
            Value::Whole(_) => Value::of_number(between),
            _ => Value::Decimal(between),
        }
    }
}

impl<const TAKES_PERCENT: bool> Drop for Ranking<TAKES_PERCENT> {
    fn drop(&mut self) {
        VALUES_HELD.set(VALUES_HELD.get() - self.counts.len());
    }
}

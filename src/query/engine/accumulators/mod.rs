//! The running state of each aggregate function, and its result. `aggregates.rs` connects these to
//! SQLite.
//!
//! Infinity is a value like any other, and a result that it leaves undefined is empty.

mod basic;
mod means;
mod moments;
mod percentile;

pub use basic::{Count, Extreme, TwoValues};
pub use means::{Logarithms, Total};
pub use moments::{Moments, Pairs, Spread};
pub use percentile::Ranking;

use std::panic::{RefUnwindSafe, UnwindSafe};

use rusqlite::types::ValueRef;

use super::arguments::{Checked, integer_of, number_of};
use super::exact::Small;

pub trait Tally: Default + Send + UnwindSafe + RefUnwindSafe + 'static {
    /// Whether it passes over a row that has an empty argument.
    const SKIPS_EMPTY: bool = true;

    /// Counts a row in, if `sign` is 1, or out, if it is -1.
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()>;

    /// A warning about its value.
    fn doubt(&self) -> Option<&'static str> {
        None
    }

    /// Roughly.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// `None` for infinity.
#[inline]
fn exactly(value: ValueRef) -> Checked<Option<Small>> {
    match value {
        ValueRef::Integer(number) => Ok(Some(number.into())),
        other => number_of(other).map(|number| number.is_finite().then(|| number.into())),
    }
}

/// How many times a row counts: once, unless it has a weight at `place`.
#[inline]
fn times(row: &[ValueRef], place: usize) -> Checked<i64> {
    if place == row.len() {
        return Ok(1);
    }
    match number_of(row[place])? {
        weight @ 0.0..9e18 if weight.fract() == 0.0 => {
            Ok(integer_of(row[place]).unwrap_or(weight as i64))
        }
        weight => Err(format!(
            "counts each row as often as its weight says, which cannot be {weight}; give whole \
             numbers from 0 up, of at most 18 digits"
        )),
    }
}

fn ratio(top: f64, bottom: f64) -> Option<f64> {
    (bottom != 0.0).then(|| top / bottom)
}

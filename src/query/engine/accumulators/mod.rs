//! The running state of each aggregate function, and its result. `aggregates.rs` connects these to
//! SQLite.
//!
//! Infinity is a value like any other, and a result that it leaves undefined is empty.

mod basic;
mod means;
mod moments;
mod percentile;

pub use basic::{Count, FirstValue, MinMax};
pub use means::{GeometricMean, WeightedSum};
pub use moments::{MarginOfError, Regression, Variance};
pub use percentile::Percentile;

use std::panic::{RefUnwindSafe, UnwindSafe};

use rusqlite::types::ValueRef;

use super::arguments::{ArgumentResult, as_integer, expect_number};
use super::exact::SmallDyadic;

pub trait Accumulator: Default + Send + UnwindSafe + RefUnwindSafe + 'static {
    /// Whether it skips a row that has a null argument.
    const SKIPS_NULLS: bool = true;

    /// Adds a row if `sign` is 1, or removes it from a window if `sign` is -1.
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()>;

    /// A warning to show with the result.
    fn warning(&self) -> Option<&'static str> {
        None
    }

    /// An estimate, for the memory limit.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// `None` for infinity.
#[inline]
fn to_exact(value: ValueRef) -> ArgumentResult<Option<SmallDyadic>> {
    match value {
        ValueRef::Integer(number) => Ok(Some(number.into())),
        other => expect_number(other).map(|number| number.is_finite().then(|| number.into())),
    }
}

/// How many times a row counts: once, unless it has a weight at `index`.
#[inline]
fn row_weight(row: &[ValueRef], index: usize) -> ArgumentResult<i64> {
    if index == row.len() {
        return Ok(1);
    }
    match expect_number(row[index])? {
        weight @ 0.0..9e18 if weight.fract() == 0.0 => {
            Ok(as_integer(row[index]).unwrap_or(weight as i64))
        }
        weight => Err(format!(
            "counts each row as often as its weight says, which cannot be {weight}; give whole \
             numbers from 0 up, of at most 18 digits"
        )),
    }
}

fn ratio(numerator: f64, denominator: f64) -> Option<f64> {
    (denominator != 0.0).then(|| numerator / denominator)
}

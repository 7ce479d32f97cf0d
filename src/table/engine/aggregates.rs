//! The functions of many rows. They pass over empty cells, and refuse text, which SQLite's own
//! would count as 0. Each can also take a row away again, so that it works over a window.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Result};

use super::functions::{misuse, number};
use crate::table::sql::TWO_VALUES;
use crate::table::value::Value;
use crate::text::words::grouped;

/// How many different values all the percentiles under way may hold together.
const MOST_VALUES_HELD: usize = 5_000_000;
static VALUES_HELD: AtomicUsize = AtomicUsize::new(0);

type Taken = std::result::Result<(), String>;

trait Tally: Default + Send + UnwindSafe + RefUnwindSafe + 'static {
    const SKIPS_EMPTY: bool = true;

    /// Counts a row in, if `sign` is 1, or out, if it is -1.
    fn take(&mut self, call: &Context, sign: i64) -> Taken;
    fn result(&self) -> Value;
}

struct Function<T>(&'static str, PhantomData<T>);

pub fn define(connection: &Connection) -> Result<()> {
    fn define<T: Tally>(connection: &Connection, name: &'static str, arguments: i32) -> Result<()> {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        connection.create_window_function(name, arguments, flags, Function::<T>(name, PhantomData))
    }
    define::<Sum>(connection, "sum", 1)?;
    define::<Mean>(connection, "avg", 1)?;
    define::<Mean>(connection, "mean", 1)?;
    define::<WeightedMean>(connection, "mean", 2)?;
    define::<GeometricMean>(connection, "geomean", 1)?;
    define::<Deviation>(connection, "stdev", 1)?;
    define::<Percentile>(connection, "median", 1)?;
    define::<Percentile>(connection, "percentile", 2)?;
    define::<TwoValues>(connection, TWO_VALUES, 1)
}

impl<T: Tally> Function<T> {
    #[inline]
    fn take(&self, call: &Context, tally: &mut T, sign: i64) -> Result<()> {
        if T::SKIPS_EMPTY && (0..call.len()).any(|place| call.get_raw(place) == ValueRef::Null) {
            return Ok(());
        }
        tally.take(call, sign).map_err(|cause| misuse(self.0, &cause))
    }
}

impl<T: Tally> Aggregate<T, Value> for Function<T> {
    fn init(&self, _: &mut Context) -> Result<T> {
        Ok(T::default())
    }

    fn step(&self, call: &mut Context, tally: &mut T) -> Result<()> {
        self.take(call, tally, 1)
    }

    fn finalize(&self, _: &mut Context, tally: Option<T>) -> Result<Value> {
        Ok(tally.unwrap_or_default().result())
    }
}

impl<T: Tally> WindowAggregate<T, Value> for Function<T> {
    fn value(&self, tally: Option<&mut T>) -> Result<Value> {
        Ok(tally.map_or(Value::Empty, |tally| tally.result()))
    }

    fn inverse(&self, call: &mut Context, tally: &mut T) -> Result<()> {
        self.take(call, tally, -1)
    }
}

/// Neumaier's sum, which carries its rounding error along.
#[derive(Default)]
struct CarefulSum {
    sum: f64,
    error: f64,
}

impl CarefulSum {
    #[inline]
    fn add(&mut self, x: f64) {
        let sum = self.sum + x;
        let (large, small) = if self.sum.abs() >= x.abs() { (self.sum, x) } else { (x, self.sum) };
        self.error += (large - sum) + small;
        self.sum = sum;
    }

    fn total(&self) -> f64 {
        if self.sum.is_finite() { self.sum + self.error } else { self.sum }
    }
}

/// Exact while the numbers are whole.
#[derive(Default)]
struct Sum {
    count: i64,
    wholes: i128,
    decimals: Option<CarefulSum>,
}

impl Sum {
    fn total(&self) -> f64 {
        self.wholes as f64 + self.decimals.as_ref().map_or(0.0, CarefulSum::total)
    }
}

impl Tally for Sum {
    #[inline]
    fn take(&mut self, call: &Context, sign: i64) -> Taken {
        self.count += sign;
        match call.get_raw(0) {
            ValueRef::Integer(x) => self.wholes += i128::from(x) * i128::from(sign),
            _ => self.decimals.get_or_insert_default().add(number(call, 0)? * sign as f64),
        }
        Ok(())
    }

    fn result(&self) -> Value {
        match i64::try_from(self.wholes) {
            _ if self.count == 0 => Value::Empty,
            Ok(sum) if self.decimals.is_none() => Value::Whole(sum),
            _ => Value::Decimal(self.total()),
        }
    }
}

fn ratio(top: f64, bottom: f64) -> Value {
    if bottom == 0.0 { Value::Empty } else { Value::Decimal(top / bottom) }
}

#[derive(Default)]
struct Mean(Sum);

impl Tally for Mean {
    #[inline]
    fn take(&mut self, call: &Context, sign: i64) -> Taken {
        self.0.take(call, sign)
    }

    fn result(&self) -> Value {
        ratio(self.0.total(), self.0.count as f64)
    }
}

#[derive(Default)]
struct WeightedMean {
    products: CarefulSum,
    weights: CarefulSum,
}

impl Tally for WeightedMean {
    fn take(&mut self, call: &Context, sign: i64) -> Taken {
        let weight = number(call, 1)? * sign as f64;
        self.products.add(number(call, 0)? * weight);
        self.weights.add(weight);
        Ok(())
    }

    fn result(&self) -> Value {
        ratio(self.products.total(), self.weights.total())
    }
}

#[derive(Default)]
struct GeometricMean {
    positive: i64,
    others: i64,
    logarithms: CarefulSum,
}

impl Tally for GeometricMean {
    fn take(&mut self, call: &Context, sign: i64) -> Taken {
        match number(call, 0)? {
            ..=0.0 => self.others += sign,
            x => {
                self.positive += sign;
                self.logarithms.add(libm::log(x) * sign as f64);
            }
        }
        Ok(())
    }

    fn result(&self) -> Value {
        let mean = ratio(self.logarithms.total(), self.positive as f64).number();
        mean.filter(|_| self.others == 0).map_or(Value::Empty, |it| Value::Decimal(libm::exp(it)))
    }
}

/// The standard deviation of a sample, by Welford's method.
#[derive(Default)]
struct Deviation {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Tally for Deviation {
    fn take(&mut self, call: &Context, sign: i64) -> Taken {
        let (x, sign) = (number(call, 0)?, sign as f64);
        self.count += sign;
        if self.count == 0.0 {
            *self = Self::default();
            return Ok(());
        }
        let distance = x - self.mean;
        self.mean += sign * distance / self.count;
        self.squares += sign * distance * (x - self.mean);
        Ok(())
    }

    fn result(&self) -> Value {
        let variance = self.squares.max(0.0) / (self.count - 1.0);
        if self.count < 2.0 { Value::Empty } else { Value::Decimal(variance.sqrt()) }
    }
}

/// Counts each different value, of which a long table has few.
#[derive(Default)]
struct Percentile {
    counts: BTreeMap<Value, i64>,
    percent: f64,
}

impl Tally for Percentile {
    fn take(&mut self, call: &Context, sign: i64) -> Taken {
        number(call, 0)?;
        self.percent = if call.len() > 1 { number(call, 1)? } else { 50.0 };
        if !(self.percent == 0.0 || (1.0..=100.0).contains(&self.percent)) {
            return Err(
                "needs 0, or a percentage from 1 to 100; write it like percentile(x, 90)".into()
            );
        }
        let before = self.counts.len();
        *self.counts.entry(call.get_raw(0).into()).or_default() += sign;
        if self.counts.len() > before && VALUES_HELD.fetch_add(1, Relaxed) >= MOST_VALUES_HELD {
            let most = grouped(MOST_VALUES_HELD);
            return Err(format!("passed its limit of {most} different values; round them first"));
        }
        Ok(())
    }

    fn result(&self) -> Value {
        let all: i64 = self.counts.values().sum();
        let rank = ((self.percent * all as f64 / 100.0 - 1e-7).ceil() as i64).max(1);
        let mut so_far = 0;
        let found = self.counts.iter().find(|(_, count)| {
            so_far += **count;
            so_far >= rank
        });
        found.map_or(Value::Empty, |(value, _)| value.clone())
    }
}

impl Drop for Percentile {
    fn drop(&mut self) {
        VALUES_HELD.fetch_sub(self.counts.len(), Relaxed);
    }
}

#[derive(Default)]
struct TwoValues {
    first: Option<Value>,
    differs: bool,
}

impl Tally for TwoValues {
    const SKIPS_EMPTY: bool = false;

    fn take(&mut self, call: &Context, _: i64) -> Taken {
        let value = Value::from(call.get_raw(0));
        self.differs |= *self.first.get_or_insert_with(|| value.clone()) != value;
        Ok(())
    }

    fn result(&self) -> Value {
        Value::Whole(self.differs.into())
    }
}

//! What each function of many rows keeps of them, and how it works out its value.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::exact::{Small, Sum};
use super::functions::number_of;
use crate::statistics::{self, Rank};
use crate::table::value::Value;
use crate::text::words::grouped;

/// How many different values all the percentiles under way may hold together.
const MOST_VALUES_HELD: usize = 5_000_000;
const MOST_CHANGES: usize = 4_096;
static VALUES_HELD: AtomicUsize = AtomicUsize::new(0);

/// A value, or what is wrong with the arguments.
type Checked<T> = Result<T, String>;

pub trait Tally: Default + Send + UnwindSafe + RefUnwindSafe + 'static {
    const NEEDS_NUMBERS: bool = true;

    /// Counts a row in, if `sign` is 1, or out, if it is -1.
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()>;

    /// A warning about its value.
    fn doubt(&self) -> Option<&'static str> {
        None
    }
}

#[inline]
fn whole(value: ValueRef) -> Option<i64> {
    if let ValueRef::Integer(number) = value { Some(number) } else { None }
}

#[inline]
fn exactly(value: ValueRef) -> Checked<Small> {
    whole(value).map_or_else(|| number_of(value).map(Small::from), |it| Ok(it.into()))
}

/// How many times a row counts: once, unless it has a weight at `place`.
#[inline]
fn times(row: &[ValueRef], place: usize) -> Checked<i64> {
    if place == row.len() {
        return Ok(1);
    }
    match number_of(row[place])? {
        weight @ 0.0..9e18 if weight.fract() == 0.0 => {
            Ok(whole(row[place]).unwrap_or(weight as i64))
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

/// Unlike `Value::from`, it lets an infinity through, which earns a warning further on.
fn decimal(number: Option<f64>) -> Value {
    number.map_or(Value::Empty, Value::Decimal)
}

/// `a·b − c·d`, rounded only at the end.
fn difference([a, b]: [&Sum; 2], [c, d]: [&Sum; 2]) -> f64 {
    (a.exact() * b.exact() - c.exact() * d.exact()).to_f64()
}

#[derive(Default)]
pub struct Total {
    sum: Sum,
    weights: Sum,
    decimals: i64,
}

impl Tally for Total {
    #[inline]
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        let x = exactly(row[0])?;
        if row.len() > 1 {
            let weight = exactly(row[1])?;
            self.sum.add([x, weight, sign.into()]);
            self.weights.add([weight, sign.into()]);
        } else {
            self.sum.add([x, sign.into()]);
            self.weights.add([sign.into()]);
        }
        self.decimals += sign * i64::from(whole(row[0]).is_none());
        Ok(())
    }
}

impl Total {
    pub fn sum(&mut self) -> Value {
        match self.decimals {
            _ if self.weights.to_f64() == 0.0 => Value::Empty,
            0 if let Some(sum) = self.sum.to_i64() => Value::Whole(sum),
            _ => Value::Decimal(self.sum.to_f64()),
        }
    }

    pub fn mean(&mut self) -> Value {
        decimal(ratio(self.sum.to_f64(), self.weights.to_f64()))
    }
}

#[derive(Default)]
pub struct Logarithms {
    sum: Sum,
    positive: i64,
    others: i64,
}

impl Tally for Logarithms {
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        match number_of(row[0])? {
            ..=0.0 => self.others += sign,
            x => {
                self.positive += sign;
                self.sum.add([libm::log(x).into(), sign.into()]);
            }
        }
        Ok(())
    }

    fn doubt(&self) -> Option<&'static str> {
        (self.others > 0).then_some(
            "`geomean` is empty where a value is 0 or less; leave those rows out with a condition \
             such as expanded > 0",
        )
    }
}

impl Logarithms {
    pub fn mean(&mut self) -> Value {
        if self.others > 0 {
            return Value::Empty;
        }
        decimal(ratio(self.sum.to_f64(), self.positive as f64).map(libm::exp))
    }
}

#[derive(Default)]
pub struct Spread {
    count: Sum,
    sum: Sum,
    squares: Sum,
}

impl Tally for Spread {
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        self.add(exactly(row[0])?, times(row, 1)? * sign);
        Ok(())
    }
}

impl Spread {
    fn add(&mut self, x: Small, times: i64) {
        self.count.add([times.into()]);
        self.sum.add([x, times.into()]);
        self.squares.add([x, x, times.into()]);
    }

    /// The sum of the squared distances from the mean, times the count.
    fn scatter(&self) -> f64 {
        difference([&self.count, &self.squares], [&self.sum, &self.sum])
    }

    /// That of a sample.
    pub fn deviation(&mut self) -> Value {
        let count = self.count.to_f64();
        decimal(ratio(self.scatter(), count * (count - 1.0)).map(f64::sqrt))
    }

    pub fn margin(&mut self) -> Value {
        decimal(statistics::margin(self.count.to_f64() as u64, self.scatter()))
    }
}

/// Its arguments are `y` and `x`, as in a spreadsheet's `SLOPE`.
#[derive(Default)]
pub struct Pairs {
    y: Spread,
    x: Spread,
    products: Sum,
}

impl Tally for Pairs {
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        let (y, x) = (exactly(row[0])?, exactly(row[1])?);
        self.y.add(y, sign);
        self.x.add(x, sign);
        self.products.add([x, y, sign.into()]);
        Ok(())
    }
}

impl Pairs {
    fn joint_scatter(&self) -> f64 {
        difference([&self.x.count, &self.products], [&self.x.sum, &self.y.sum])
    }

    pub fn correlation(&mut self) -> Value {
        let most = self.x.scatter().sqrt() * self.y.scatter().sqrt();
        decimal(ratio(self.joint_scatter(), most).map(|it| it.clamp(-1.0, 1.0)))
    }

    pub fn r_squared(&mut self) -> Value {
        decimal(self.correlation().number().map(|it| it * it))
    }

    pub fn slope(&mut self) -> Value {
        decimal(ratio(self.joint_scatter(), self.x.scatter()))
    }

    pub fn intercept(&mut self) -> Value {
        let top = difference([&self.y.sum, &self.x.squares], [&self.x.sum, &self.products]);
        decimal(ratio(top, self.x.scatter()))
    }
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
        if self.changes.len() > MOST_CHANGES {
            self.apply_changes();
            if VALUES_HELD.load(Relaxed) > MOST_VALUES_HELD {
                let most = grouped(MOST_VALUES_HELD);
                return Err(format!(
                    "passed its limit of {most} different values; round them first"
                ));
            }
        }
        Ok(())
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
        VALUES_HELD.fetch_add(self.counts.len(), Relaxed);
        VALUES_HELD.fetch_sub(before, Relaxed);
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
        let rank = self.percent.and_then(|percent| Rank::of(percent, self.all as u64));
        let Some(Rank { places, fraction }) = rank else { return Value::Empty };
        let [lower, upper] = places.map(|place| self.value_at(place as i64));
        let [from, to] = [&lower, &upper].map(|value| value.number().unwrap_or_default());
        let between = from + (to - from) * fraction;
        match lower {
            _ if lower == upper => lower,
            Value::Whole(_) => Value::of_number(between),
            _ => Value::Decimal(between),
        }
    }
}

impl<const TAKES_PERCENT: bool> Drop for Ranking<TAKES_PERCENT> {
    fn drop(&mut self) {
        VALUES_HELD.fetch_sub(self.counts.len(), Relaxed);
    }
}

#[derive(Default)]
pub struct TwoValues {
    first: Option<Value>,
    differs: bool,
}

impl Tally for TwoValues {
    const NEEDS_NUMBERS: bool = false;

    fn take(&mut self, row: &[ValueRef], _: i64) -> Checked<()> {
        let value = Value::from(row[0]);
        self.differs |= *self.first.get_or_insert_with(|| value.clone()) != value;
        Ok(())
    }
}

impl TwoValues {
    pub fn differ(&mut self) -> Value {
        Value::Whole(self.differs.into())
    }
}

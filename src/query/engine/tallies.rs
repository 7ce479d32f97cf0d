//! What each function of many rows keeps of them, and how it works out its value. Infinity is a
//! value like any other, and a result that it leaves undefined is empty.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::panic::{RefUnwindSafe, UnwindSafe};

use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use super::exact::{Exact, Small, Sum};
use super::functions::number_of;
use crate::query::value::Value;
use crate::statistics::{
    PercentileRank, {self},
};
use crate::text::format::with_thousands_separators;

/// How many different values the percentiles of one query may hold together.
const MAX_VALUES_HELD: usize = 5_000_000;
const MAX_CHANGES: usize = 4_096;

thread_local! {
    static VALUES_HELD: Cell<usize> = const { Cell::new(0) };
}

/// A value, or what is wrong with the arguments.
type Checked<T> = Result<T, String>;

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

#[inline]
fn whole(value: ValueRef) -> Option<i64> {
    if let ValueRef::Integer(number) = value { Some(number) } else { None }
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

/// `a·b − c·d`, rounded only at the end.
fn difference([a, b]: [&Sum; 2], [c, d]: [&Sum; 2]) -> f64 {
    (a.exact() * b.exact() - c.exact() * d.exact()).to_f64()
}

#[derive(Default)]
pub struct Total {
    sum: Sum,
    weights: Sum,
    decimals: i64,
    /// The rows at −∞ and at +∞. One whose weight is infinite counts as both.
    infinities: [i64; 2],
}

impl Tally for Total {
    #[inline]
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        let weight = row.get(1).map_or(Ok(Some(1.into())), |&weight| exactly(weight))?;
        match (exactly(row[0])?, weight) {
            (Some(x), Some(_)) if row.len() == 1 => self.sum.add([x, sign.into()]),
            (Some(x), Some(weight)) => self.sum.add([x, weight, sign.into()]),
            (None, Some(weight)) => {
                let product = number_of(row[0])? * weight.to_f64();
                self.infinities[usize::from(product > 0.0)] += sign * i64::from(!product.is_nan());
            }
            (_, None) => self.infinities = self.infinities.map(|rows| rows + sign),
        }
        match weight {
            Some(weight) if row.len() > 1 => self.weights.add([weight, sign.into()]),
            _ => self.weights.add([sign.into()]),
        }
        self.decimals += sign * i64::from(whole(row[0]).is_none());
        Ok(())
    }
}

impl Total {
    fn total(&self) -> f64 {
        match self.infinities {
            [0, 0] => self.sum.to_f64(),
            [0, _] => f64::INFINITY,
            [_, 0] => f64::NEG_INFINITY,
            _ => f64::NAN,
        }
    }

    pub fn sum(&mut self) -> Value {
        match self.decimals {
            _ if self.weights.to_f64() == 0.0 => Value::Empty,
            0 if let Some(sum) = self.sum.to_i64() => Value::Whole(sum),
            _ => Some(self.total()).into(),
        }
    }

    pub fn mean(&mut self) -> Value {
        ratio(self.total(), self.weights.to_f64()).into()
    }
}

#[derive(Default)]
pub struct Logarithms {
    sum: Sum,
    positive: i64,
    infinite: i64,
    others: i64,
}

impl Tally for Logarithms {
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        match number_of(row[0])? {
            ..=0.0 => self.others += sign,
            f64::INFINITY => self.infinite += sign,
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
        match (self.others, self.infinite) {
            (1.., _) => Value::Empty,
            (_, 1..) => Value::Decimal(f64::INFINITY),
            _ => ratio(self.sum.to_f64(), self.positive as f64).map(libm::exp).into(),
        }
    }
}

#[derive(Default)]
pub struct Spread {
    count: Sum,
    sum: Sum,
    squares: Sum,
    infinite: i64,
}

impl Tally for Spread {
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        self.add(exactly(row[0])?, times(row, 1)? * sign);
        Ok(())
    }
}

impl Spread {
    /// `None` is infinity.
    fn add(&mut self, x: Option<Small>, times: i64) {
        let Some(x) = x else { return self.infinite += times.signum() };
        self.count.add([times.into()]);
        self.sum.add([x, times.into()]);
        self.squares.add([x, x, times.into()]);
    }

    /// The sum of the squared distances from the mean, times the count. Infinity makes it NaN.
    fn scatter(&self) -> f64 {
        match self.infinite {
            0 => difference([&self.count, &self.squares], [&self.sum, &self.sum]),
            _ => f64::NAN,
        }
    }

    /// That of a sample.
    pub fn deviation(&mut self) -> Value {
        let count = self.count.to_f64();
        Value::from(ratio(self.scatter(), count * (count - 1.0)).map(f64::sqrt))
    }
}

#[derive(Default)]
pub struct Moments {
    spread: Spread,
    cubes: Sum,
}

impl Tally for Moments {
    fn take(&mut self, row: &[ValueRef], sign: i64) -> Checked<()> {
        let x = exactly(row[0])?;
        self.spread.add(x, sign);
        x.inspect(|&x| self.cubes.add([x, x, x, sign.into()]));
        Ok(())
    }

    fn doubt(&self) -> Option<&'static str> {
        if self.spread.infinite > 0 {
            return Some("`margin` is empty where a value, and so the mean, is infinite");
        }
        (self.spread.count.to_f64() > 0.0 && !self.has_normal_mean()).then_some(
            "`margin` is empty where the values are too few or too skewed for it to hold: it needs \
             28 + 25 × skewness² of them. Draw a larger sample, or use the median",
        )
    }
}

impl Moments {
    /// Cochran's rule, with the skewness as a spreadsheet's `SKEW` gives it.
    fn has_normal_mean(&self) -> bool {
        let Spread { count, sum, squares, .. } = &self.spread;
        let product = |times: i64, sums: [&Sum; 3]| {
            sums.into_iter().fold(Exact::from(Small::from(times)), |all, it| all * it.exact())
        };
        let third_moment = product(1, [count, count, &self.cubes])
            - product(3, [count, sum, squares])
            + product(2, [sum, sum, sum]);
        let (n, scatter) = (count.to_f64(), self.spread.scatter());
        let skewness = ratio(third_moment.to_f64() / scatter.sqrt(), scatter).unwrap_or(0.0)
            * (n * (n - 1.0)).sqrt()
            / (n - 2.0);
        n >= 28.0 + 25.0 * skewness * skewness
    }

    pub fn margin(&mut self) -> Value {
        let margin = statistics::margin(self.spread.count.to_f64() as u64, self.spread.scatter());
        margin.filter(|_| self.has_normal_mean()).into()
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
        x.zip(y).inspect(|&(x, y)| self.products.add([x, y, sign.into()]));
        Ok(())
    }
}

impl Pairs {
    fn joint_scatter(&self) -> f64 {
        difference([&self.x.count, &self.products], [&self.x.sum, &self.y.sum])
    }

    /// `top` over the scatter of `x`.
    fn coefficient(&self, top: f64) -> Value {
        ratio(top, self.x.scatter()).filter(|_| self.y.infinite == 0).into()
    }

    pub fn correlation(&mut self) -> Value {
        let most = self.x.scatter().sqrt() * self.y.scatter().sqrt();
        Value::from(ratio(self.joint_scatter(), most).map(|it| it.clamp(-1.0, 1.0)))
    }

    pub fn r_squared(&mut self) -> Value {
        Value::from(self.correlation().number().map(|it| it * it))
    }

    pub fn slope(&mut self) -> Value {
        self.coefficient(self.joint_scatter())
    }

    pub fn intercept(&mut self) -> Value {
        self.coefficient(difference([&self.y.sum, &self.x.squares], [&self.x.sum, &self.products]))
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

#[derive(Default)]
pub struct TwoValues {
    first: Option<Value>,
    differs: bool,
}

impl Tally for TwoValues {
    const SKIPS_EMPTY: bool = false;

    fn take(&mut self, row: &[ValueRef], _: i64) -> Checked<()> {
        match &self.first {
            Some(first) => self.differs |= !first.is_same_as(row[0]),
            None => self.first = Some(row[0].into()),
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        self.first.as_ref().map_or(0, Value::heap_bytes)
    }
}

impl TwoValues {
    pub fn differ(&mut self) -> Value {
        Value::Whole(self.differs.into())
    }

    pub fn first(&mut self) -> Value {
        self.first.take().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Count(i64);

impl Tally for Count {
    fn take(&mut self, _: &[ValueRef], sign: i64) -> Checked<()> {
        self.0 += sign;
        Ok(())
    }
}

impl Count {
    pub fn count(&mut self) -> Value {
        Value::Whole(self.0)
    }
}

/// The least or the greatest value. It cannot take a row away, so it serves no window.
#[derive(Default)]
pub struct Extreme<const IS_GREATEST: bool>(Value);

impl<const IS_GREATEST: bool> Tally for Extreme<IS_GREATEST> {
    fn take(&mut self, row: &[ValueRef], _: i64) -> Checked<()> {
        let order = self.0.compare_with(row[0]);
        if matches!(self.0, Value::Empty) || if IS_GREATEST { order.is_lt() } else { order.is_gt() }
        {
            self.0 = row[0].into();
        }
        Ok(())
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

impl<const IS_GREATEST: bool> Extreme<IS_GREATEST> {
    pub fn value(&mut self) -> Value {
        std::mem::take(&mut self.0)
    }
}

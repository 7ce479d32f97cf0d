//! `stdev`, `margin` and linear regression, from exact sums of powers.

use rusqlite::types::ValueRef;

use super::{Tally, exactly, ratio, times};
use crate::query::engine::arguments::Checked;
use crate::query::engine::exact::{Exact, Small, Sum};
use crate::query::value::Value;
use crate::statistics;

/// `a·b − c·d`, rounded only at the end.
fn difference([a, b]: [&Sum; 2], [c, d]: [&Sum; 2]) -> f64 {
    (a.exact() * b.exact() - c.exact() * d.exact()).to_f64()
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

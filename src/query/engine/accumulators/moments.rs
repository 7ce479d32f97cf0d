//! `stdev`, `margin` and linear regression, from exact sums of powers.

use rusqlite::types::ValueRef;

use super::{Accumulator, ratio, row_weight, to_exact};
use crate::query::engine::arguments::ArgumentResult;
use crate::query::engine::exact::{BigDyadic, ExactSum, SmallDyadic};
use crate::query::value::Value;
use crate::statistics;

/// `a·b − c·d`, rounded only at the end.
fn difference_of_products([a, b]: [&ExactSum; 2], [c, d]: [&ExactSum; 2]) -> f64 {
    (a.exact() * b.exact() - c.exact() * d.exact()).to_f64()
}

#[derive(Default)]
pub struct Variance {
    count: ExactSum,
    sum: ExactSum,
    squares: ExactSum,
    infinite: i64,
}

impl Accumulator for Variance {
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        self.add(to_exact(row[0])?, row_weight(row, 1)? * sign);
        Ok(())
    }
}

impl Variance {
    /// `None` is infinity.
    fn add(&mut self, x: Option<SmallDyadic>, weight: i64) {
        let Some(x) = x else { return self.infinite += weight.signum() };
        self.count.add([weight.into()]);
        self.sum.add([x, weight.into()]);
        self.squares.add([x, x, weight.into()]);
    }

    /// The sum of the squared distances from the mean, times the count. Infinity makes it NaN.
    fn scatter(&self) -> f64 {
        match self.infinite {
            0 => difference_of_products([&self.count, &self.squares], [&self.sum, &self.sum]),
            _ => f64::NAN,
        }
    }

    /// The sample standard deviation.
    pub fn standard_deviation(&mut self) -> Value {
        let count = self.count.to_f64();
        Value::from(ratio(self.scatter(), count * (count - 1.0)).map(f64::sqrt))
    }
}

#[derive(Default)]
pub struct MarginOfError {
    variance: Variance,
    cubes: ExactSum,
}

impl Accumulator for MarginOfError {
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        let x = to_exact(row[0])?;
        self.variance.add(x, sign);
        x.inspect(|&x| self.cubes.add([x, x, x, sign.into()]));
        Ok(())
    }

    fn warning(&self) -> Option<&'static str> {
        if self.variance.infinite > 0 {
            return Some("`margin` is empty where a value, and so the mean, is infinite");
        }
        (self.variance.count.to_f64() > 0.0 && !self.has_normal_mean()).then_some(
            "`margin` is empty where the values are too few or too skewed for it to hold: it needs \
             28 + 25 × skewness² of them. Draw a larger sample, or use the median",
        )
    }
}

impl MarginOfError {
    /// Cochran's rule, with the skewness as a spreadsheet's `SKEW` gives it.
    fn has_normal_mean(&self) -> bool {
        let Variance { count, sum, squares, .. } = &self.variance;
        let product = |factor: i64, sums: [&ExactSum; 3]| {
            sums.into_iter()
                .fold(BigDyadic::from(SmallDyadic::from(factor)), |total, it| total * it.exact())
        };
        let third_moment = product(1, [count, count, &self.cubes])
            - product(3, [count, sum, squares])
            + product(2, [sum, sum, sum]);
        let (n, scatter) = (count.to_f64(), self.variance.scatter());
        let skewness = ratio(third_moment.to_f64() / scatter.sqrt(), scatter).unwrap_or(0.0)
            * (n * (n - 1.0)).sqrt()
            / (n - 2.0);
        n >= 28.0 + 25.0 * skewness * skewness
    }

    pub fn margin(&mut self) -> Value {
        let margin = statistics::margin_of_error(
            self.variance.count.to_f64() as u64,
            self.variance.scatter(),
        );
        margin.filter(|_| self.has_normal_mean()).into()
    }
}

/// Its arguments are `y` and `x`, as in a spreadsheet's `SLOPE`.
#[derive(Default)]
pub struct Regression {
    y: Variance,
    x: Variance,
    products: ExactSum,
}

impl Accumulator for Regression {
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        let (y, x) = (to_exact(row[0])?, to_exact(row[1])?);
        self.y.add(y, sign);
        self.x.add(x, sign);
        x.zip(y).inspect(|&(x, y)| self.products.add([x, y, sign.into()]));
        Ok(())
    }
}

impl Regression {
    fn cross_scatter(&self) -> f64 {
        difference_of_products([&self.x.count, &self.products], [&self.x.sum, &self.y.sum])
    }

    /// `numerator` divided by the scatter of `x`.
    fn coefficient(&self, numerator: f64) -> Value {
        ratio(numerator, self.x.scatter()).filter(|_| self.y.infinite == 0).into()
    }

    pub fn correlation(&mut self) -> Value {
        let bound = self.x.scatter().sqrt() * self.y.scatter().sqrt();
        Value::from(ratio(self.cross_scatter(), bound).map(|r| r.clamp(-1.0, 1.0)))
    }

    pub fn r_squared(&mut self) -> Value {
        Value::from(self.correlation().number().map(|r| r * r))
    }

    pub fn slope(&mut self) -> Value {
        self.coefficient(self.cross_scatter())
    }

    pub fn intercept(&mut self) -> Value {
        self.coefficient(difference_of_products(
            [&self.y.sum, &self.x.squares],
            [&self.x.sum, &self.products],
        ))
    }
}

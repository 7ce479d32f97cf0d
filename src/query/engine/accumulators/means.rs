//! `sum`, `mean` and `geomean`.

use rusqlite::types::ValueRef;

use super::{Accumulator, ratio, to_exact};
use crate::query::engine::arguments::{ArgumentResult, as_integer, expect_number};
use crate::query::engine::exact::ExactSum;
use crate::query::puzzles::messages;
use crate::query::value::Value;

#[derive(Default)]
pub struct WeightedSum {
    sum: ExactSum,
    weights: ExactSum,
    decimals: i64,
    /// The rows at −∞ and at +∞. One whose weight is infinite counts as both.
    infinities: [i64; 2],
}

impl Accumulator for WeightedSum {
    #[inline]
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        let weight = row.get(1).map_or(Ok(Some(1.into())), |&weight| to_exact(weight))?;
        match (to_exact(row[0])?, weight) {
            (Some(x), Some(_)) if row.len() == 1 => self.sum.add([x, sign.into()]),
            (Some(x), Some(weight)) => self.sum.add([x, weight, sign.into()]),
            (None, Some(weight)) => {
                let product = expect_number(row[0])? * weight.to_f64();
                self.infinities[usize::from(product > 0.0)] += sign * i64::from(!product.is_nan());
            }
            (_, None) => self.infinities = self.infinities.map(|rows| rows + sign),
        }
        match weight {
            Some(weight) if row.len() > 1 => self.weights.add([weight, sign.into()]),
            _ => self.weights.add([sign.into()]),
        }
        self.decimals += sign * i64::from(as_integer(row[0]).is_none());
        Ok(())
    }
}

impl WeightedSum {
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
            0 if let Some(sum) = self.sum.to_i64() => Value::Integer(sum),
            _ => Some(self.total()).into(),
        }
    }

    pub fn mean(&mut self) -> Value {
        ratio(self.total(), self.weights.to_f64()).into()
    }
}

#[derive(Default)]
pub struct GeometricMean {
    sum: ExactSum,
    positive: i64,
    infinite: i64,
    non_positive: i64,
}

impl Accumulator for GeometricMean {
    fn update(&mut self, row: &[ValueRef], sign: i64) -> ArgumentResult<()> {
        match expect_number(row[0])? {
            ..=0.0 => self.non_positive += sign,
            f64::INFINITY => self.infinite += sign,
            x => {
                self.positive += sign;
                self.sum.add([libm::log(x).into(), sign.into()]);
            }
        }
        Ok(())
    }

    fn warning(&self) -> Option<&'static str> {
        (self.non_positive > 0).then_some(messages::NO_GEOMEAN)
    }
}

impl GeometricMean {
    pub fn mean(&mut self) -> Value {
        match (self.non_positive, self.infinite) {
            (1.., _) => Value::Empty,
            (_, 1..) => Value::Decimal(f64::INFINITY),
            _ => ratio(self.sum.to_f64(), self.positive as f64).map(libm::exp).into(),
        }
    }
}

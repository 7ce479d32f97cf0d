//! `sum`, `mean` and `geomean`.

use rusqlite::types::ValueRef;

use super::{Tally, exactly, ratio};
use crate::query::engine::arguments::{Checked, integer_of, number_of};
use crate::query::engine::exact::Sum;
use crate::query::puzzles::messages;
use crate::query::value::Value;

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
        self.decimals += sign * i64::from(integer_of(row[0]).is_none());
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
        (self.others > 0).then_some(messages::NO_GEOMEAN)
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

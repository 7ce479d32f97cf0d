//! A range of integer results, and the operands that can give one.
//!
//! Given one operand, inverting the operator confines the other to an interval. That is computed in
//! floating point, and errs on the wide side.

use std::ops::RangeInclusive;

use super::{Division, Operator, Rational, Rules};

pub const EVERYTHING: RangeInclusive<f64> = f64::NEG_INFINITY..=f64::INFINITY;

/// The relative error allowed for, which is far more than a few roundings of an `f64`.
const SLACK: f64 = 1e-10;

/// An inclusive range of integers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    pub low: i64,
    pub high: i64,
}

/// Which operand of a step.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

impl Window {
    pub const ALL: Self = Self { low: i64::MIN, high: i64::MAX };

    /// From the first of some ascending targets to the last.
    pub fn spanning(targets: &[i64]) -> Self {
        Self { low: targets[0], high: targets[targets.len() - 1] }
    }

    #[inline]
    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    #[inline]
    pub fn min_magnitude(self) -> u64 {
        self.low.max(0).unsigned_abs().max(self.high.min(0).unsigned_abs())
    }

    pub fn max_magnitude(self) -> u64 {
        self.low.unsigned_abs().max(self.high.unsigned_abs())
    }

    /// An interval with every value that gives a step into the window, when `known` is on `side`.
    #[inline(always)]
    pub fn other_operands(
        self,
        rules: &Rules,
        known: Rational,
        side: Side,
        operator: Operator,
    ) -> Option<RangeInclusive<f64>> {
        let x = known.to_f64();
        let (mut low, mut high) = (self.low as f64, self.high as f64);
        if operator == Operator::Divide && rules.division == Division::Truncate {
            // The exact quotient is up to 1 further from zero.
            low -= f64::from(self.low <= 0);
            high += f64::from(self.high >= 0);
        }
        // A sum may cancel, so its error goes by the magnitude of its terms.
        let error = (x.abs() + low.abs() + high.abs()) * SLACK;
        let (sum_low, sum_high) = (low - error, high + error);
        let min_magnitude = self.min_magnitude();
        match (operator, side) {
            (Operator::Add, _) => Some(sum_low - x..=sum_high - x),
            (Operator::Subtract, Side::Left) => Some(x - sum_high..=x - sum_low),
            (Operator::Subtract, Side::Right) => Some(sum_low + x..=sum_high + x),
            (Operator::Multiply, _) if x == 0.0 => self.contains(0).then_some(EVERYTHING),
            (Operator::Multiply, _) => between(low / x, high / x),
            (Operator::Divide, Side::Left) if self.contains(0) => Some(EVERYTHING),
            (Operator::Divide, Side::Left) => between(x / low, x / high),
            (Operator::Divide, Side::Right) => between(low * x, high * x),
            // A remainder is no larger than either operand, and has the sign of the left one.
            (Operator::Remainder, _) if known.as_integer()?.unsigned_abs() < min_magnitude => None,
            (Operator::Remainder, Side::Right) if self.low > 0 => between(low, f64::MAX),
            (Operator::Remainder, _) => Some(EVERYTHING),
            (Operator::Power, Side::Right) => self.bases(x),
            (Operator::Root, Side::Left) => self.bases(1.0 / x),
            // The known value is the base. Any power of these three is again one of them.
            _ if matches!(known.as_integer(), Some(-1..=1)) => {
                (min_magnitude <= 1).then_some(EVERYTHING)
            }
            // Otherwise the result is 1, from an exponent of 0, or is at least 2 in magnitude.
            _ if known.as_integer().is_none() && known.numerator().unsigned_abs() != 1 => {
                between(0.0, 0.0)
            }
            (Operator::Power, _) => symmetric(self.max_bits() / bits(x)),
            (Operator::Root, _) => symmetric(bits(x)),
        }
    }

    /// An interval with every base whose power of `exponent` is in the window.
    fn bases(self, exponent: f64) -> Option<RangeInclusive<f64>> {
        if exponent == 0.0 {
            self.contains(1).then_some(EVERYTHING)
        } else {
            symmetric(libm::exp2(self.max_bits() / exponent).max(1.0))
        }
    }

    fn max_bits(self) -> f64 {
        bits(self.max_magnitude().max(1) as f64)
    }
}

/// The absolute value of `log2 |number|`.
fn bits(number: f64) -> f64 {
    libm::log2(number.abs()).abs()
}

/// From `a` to `b` or from `b` to `a`, with room for their rounding.
#[inline]
fn between(a: f64, b: f64) -> Option<RangeInclusive<f64>> {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    Some(low - low.abs() * SLACK..=high + high.abs() * SLACK)
}

fn symmetric(radius: f64) -> Option<RangeInclusive<f64>> {
    between(-radius, radius)
}

//! Exact arithmetic on fractions whose numerator and denominator fit 64 bits.

use num_integer::{Integer, Roots};

use super::Operator;

/// A fraction in lowest terms with a positive denominator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value {
    numerator: i64,
    denominator: i64,
}

/// Why a step is not legal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    #[error("it divides by zero")]
    ByZero,
    #[error("its value does not fit 64 bits")]
    TooLarge,
    #[error("its value is not whole, which only division = \"fraction\" allows")]
    NotWhole,
    #[error("% needs whole numbers")]
    RemainderOfFraction,
    #[error("its value is not rational")]
    Irrational,
    #[error("zero has no power of zero or less")]
    PowerOfZero,
    #[error("a negative base has no fractional exponent")]
    NegativeBase,
    #[error("positive_steps requires every step to be above zero")]
    NotPositive,
}

impl From<i64> for Value {
    fn from(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }
}

impl Value {
    pub fn numerator(self) -> i64 {
        self.numerator
    }

    #[inline]
    pub fn whole(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub(super) fn denominator(self) -> i64 {
        self.denominator
    }

    /// False only if the step cannot give a whole number. This spares reducing the result.
    #[inline]
    pub(super) fn may_give_whole(self, operator: Operator, right: Self) -> bool {
        let divides = |a: i64, b: i64| b.unsigned_abs().is_multiple_of(a.unsigned_abs());
        match operator {
            _ if self.denominator == 1 && right.denominator == 1 => true,
            Operator::Add | Operator::Subtract => self.denominator == right.denominator,
            Operator::Multiply => {
                divides(self.denominator, right.numerator)
                    && divides(right.denominator, self.numerator)
            }
            Operator::Divide => {
                divides(self.denominator, right.denominator)
                    && divides(right.numerator, self.numerator)
            }
            Operator::Remainder | Operator::Power | Operator::Root => true,
        }
    }

    /// The exact result of a step, before the rules restrict it.
    pub(super) fn exact(self, operator: Operator, right: Self) -> Result<Self, Illegal> {
        let (a, b) = (i128::from(self.numerator), i128::from(self.denominator));
        let (c, d) = (i128::from(right.numerator), i128::from(right.denominator));
        match operator {
            Operator::Add => Self::reduced(a * d + c * b, b * d),
            Operator::Subtract => Self::reduced(a * d - c * b, b * d),
            Operator::Multiply => Self::reduced(a * c, b * d),
            Operator::Divide => Self::reduced(a * d, b * c),
            Operator::Remainder if b != 1 || d != 1 => Err(Illegal::RemainderOfFraction),
            Operator::Remainder => Self::reduced(a.checked_rem(c).ok_or(Illegal::ByZero)?, 1),
            Operator::Power => self.power(c, d),
            Operator::Root if a == 0 => Err(Illegal::ByZero),
            Operator::Root => right.power(b * a.signum(), a.abs()),
        }
    }

    fn reduced(top: i128, bottom: i128) -> Result<Self, Illegal> {
        let negative = (top < 0) != (bottom < 0);
        let (top, bottom) = (top.unsigned_abs(), bottom.unsigned_abs());
        let (top, bottom) = match (u64::try_from(top), u64::try_from(bottom)) {
            (_, Ok(0)) => return Err(Illegal::ByZero),
            (_, Ok(1)) => (top, 1),
            // 128-bit division is several times slower, and seldom needed.
            (Ok(top), Ok(bottom)) => {
                let common = top.gcd(&bottom);
                ((top / common).into(), (bottom / common).into())
            }
            _ => {
                let common = top.gcd(&bottom);
                (top / common, bottom / common)
            }
        };
        let fit = |n: i128| i64::try_from(n).map_err(|_| Illegal::TooLarge);
        let top = if negative { -(top as i128) } else { top as i128 };
        Ok(Self { numerator: fit(top)?, denominator: fit(bottom as i128)? })
    }

    /// `self` to the power `times / root`, a fraction in lowest terms with `root` positive.
    fn power(self, times: i128, root: i128) -> Result<Self, Illegal> {
        match self.whole() {
            Some(0) if times <= 0 => return Err(Illegal::PowerOfZero),
            _ if self.numerator < 0 && root != 1 => return Err(Illegal::NegativeBase),
            Some(0 | 1) => return Ok(self),
            Some(-1) => return Ok(Self::from(if times % 2 == 0 { 1 } else { -1 })),
            _ => {}
        }
        // From here one part of the base is at least 2 in size, so 64 bounds both exponents.
        let root = u32::try_from(root).ok().filter(|&n| n < 64).ok_or(Illegal::Irrational)?;
        let raise = |part: i64| {
            let base = if root == 1 { part } else { part.nth_root(root) };
            if base.checked_pow(root) != Some(part) {
                return Err(Illegal::Irrational);
            }
            let times = u32::try_from(times.abs().min(128)).unwrap_or(128);
            let raised = i128::from(base).checked_pow(times);
            raised.filter(|n| n.unsigned_abs() <= 1 << 63).ok_or(Illegal::TooLarge)
        };
        let (top, bottom) = (raise(self.numerator)?, raise(self.denominator)?);
        if times < 0 { Self::reduced(bottom, top) } else { Self::reduced(top, bottom) }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.whole() {
            Some(whole) => write!(f, "{whole}"),
            None => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}

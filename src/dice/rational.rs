//! Exact arithmetic on fractions whose numerator and denominator fit 64 bits.

use num_integer::{Integer, Roots};

use super::Operator;

/// A fraction in lowest terms with a positive denominator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rational {
    numerator: i64,
    denominator: i64,
}

/// Why a step is not legal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum IllegalStep {
    #[error("it divides by zero")]
    ByZero,
    #[error("its value does not fit 64 bits")]
    TooLarge,
    #[error("its value is not whole, which only division = \"fraction\" allows")]
    NotInteger,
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

impl From<i64> for Rational {
    fn from(numerator: i64) -> Self {
        Self { numerator, denominator: 1 }
    }
}

impl Rational {
    pub fn numerator(self) -> i64 {
        self.numerator
    }

    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        (self.denominator == 1).then_some(self.numerator)
    }

    pub(super) fn denominator(self) -> i64 {
        self.denominator
    }

    /// Within a few roundings of the value.
    #[inline]
    pub(super) fn to_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// False only if the step cannot give an integer. This avoids reducing the result.
    #[inline(always)]
    pub(super) fn may_give_integer(self, operator: Operator, right: Self) -> bool {
        let divides = |a: i64, b: i64| b.unsigned_abs().is_multiple_of(a.unsigned_abs());
        match operator {
            Operator::Power => self.may_have_integer_power(right.numerator, right.denominator),
            Operator::Root => right.may_have_integer_power(
                self.denominator * self.numerator.signum(),
                self.numerator.saturating_abs(),
            ),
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
            Operator::Remainder => false,
        }
    }

    /// False only if `self` to the power `exponent / root`, in lowest terms, is not an integer.
    #[inline]
    fn may_have_integer_power(self, exponent: i64, root: i64) -> bool {
        let (numerator, denominator) = (self.numerator.unsigned_abs(), self.denominator as u64);
        let (numerator, denominator) =
            if exponent < 0 { (denominator, numerator) } else { (numerator, denominator) };
        // A base above 1 must have a root of 2 or more, and its power must fit.
        let may_fit = || root < 64 && numerator >> root > 0 && exponent.unsigned_abs() < 64;
        exponent == 0 || denominator == 1 && (numerator <= 1 || may_fit())
    }

    /// The exact result of a step, before the rules restrict it.
    #[inline(always)]
    pub(super) fn exact(self, operator: Operator, right: Self) -> Result<Self, IllegalStep> {
        match self.exact_if_small(operator, right) {
            Some(value) => Ok(value),
            None => self.exact_in_128_bits(operator, right),
        }
    }

    /// A legal step of `+ - * /` whose parts all fit 31 bits, so that no product can overflow.
    #[inline(always)]
    fn exact_if_small(self, operator: Operator, right: Self) -> Option<Self> {
        let [a, b, c, d] = [self.numerator, self.denominator, right.numerator, right.denominator];
        if (a.unsigned_abs() | c.unsigned_abs() | (b | d) as u64) >> 31 != 0 {
            return None;
        }
        let (numerator, denominator) = match operator {
            Operator::Add => (a * d + c * b, b * d),
            Operator::Subtract => (a * d - c * b, b * d),
            Operator::Multiply => (a * c, b * d),
            Operator::Divide if c != 0 => (a * d * c.signum(), b * c.abs()),
            _ => return None,
        };
        // Adding an integer leaves a fraction in lowest terms.
        if matches!(operator, Operator::Add | Operator::Subtract) && (b == 1 || d == 1) {
            return Some(Self { numerator, denominator });
        }
        let divisor = gcd(numerator.unsigned_abs(), denominator as u64) as i64;
        Some(Self { numerator: numerator / divisor, denominator: denominator / divisor })
    }

    fn exact_in_128_bits(self, operator: Operator, right: Self) -> Result<Self, IllegalStep> {
        let (a, b) = (i128::from(self.numerator), i128::from(self.denominator));
        let (c, d) = (i128::from(right.numerator), i128::from(right.denominator));
        match operator {
            Operator::Add => Self::reduced(a * d + c * b, b * d),
            Operator::Subtract => Self::reduced(a * d - c * b, b * d),
            Operator::Multiply => Self::reduced(a * c, b * d),
            Operator::Divide => Self::reduced(a * d, b * c),
            Operator::Remainder if b != 1 || d != 1 => Err(IllegalStep::RemainderOfFraction),
            Operator::Remainder => Self::reduced(a.checked_rem(c).ok_or(IllegalStep::ByZero)?, 1),
            Operator::Power => self.power(c, d),
            Operator::Root if a == 0 => Err(IllegalStep::ByZero),
            Operator::Root => right.power(b * a.signum(), a.abs()),
        }
    }

    fn reduced(numerator: i128, denominator: i128) -> Result<Self, IllegalStep> {
        let negative = (numerator < 0) != (denominator < 0);
        let (numerator, denominator) = (numerator.unsigned_abs(), denominator.unsigned_abs());
        let (numerator, denominator) = match (u64::try_from(numerator), u64::try_from(denominator))
        {
            (_, Ok(0)) => return Err(IllegalStep::ByZero),
            (_, Ok(1)) => (numerator, 1),
            // 128-bit division is several times slower, and seldom needed.
            (Ok(numerator), Ok(denominator)) => {
                let divisor = numerator.gcd(&denominator);
                ((numerator / divisor).into(), (denominator / divisor).into())
            }
            _ => {
                let divisor = numerator.gcd(&denominator);
                (numerator / divisor, denominator / divisor)
            }
        };
        let fit = |n: i128| i64::try_from(n).map_err(|_| IllegalStep::TooLarge);
        let numerator = if negative { -(numerator as i128) } else { numerator as i128 };
        Ok(Self { numerator: fit(numerator)?, denominator: fit(denominator as i128)? })
    }

    /// `self` to the power `exponent / root`, a fraction in lowest terms with `root` positive.
    fn power(self, exponent: i128, root: i128) -> Result<Self, IllegalStep> {
        match self.as_integer() {
            Some(0) if exponent <= 0 => return Err(IllegalStep::PowerOfZero),
            _ if self.numerator < 0 && root != 1 => return Err(IllegalStep::NegativeBase),
            Some(0 | 1) => return Ok(self),
            Some(-1) => return Ok(Self::from(if exponent % 2 == 0 { 1 } else { -1 })),
            _ => {}
        }
        // The base's numerator or denominator now has magnitude 2 or more, so 64 bounds both
        // exponents.
        let root = u32::try_from(root).ok().filter(|&n| n < 64).ok_or(IllegalStep::Irrational)?;
        let raise = |part: i64| {
            let base = if root == 1 { part } else { part.nth_root(root) };
            if base.checked_pow(root) != Some(part) {
                return Err(IllegalStep::Irrational);
            }
            let exponent = u32::try_from(exponent.abs().min(128)).unwrap_or(128);
            let raised = i128::from(base).checked_pow(exponent);
            raised.filter(|n| n.unsigned_abs() <= 1 << 63).ok_or(IllegalStep::TooLarge)
        };
        let (numerator, denominator) = (raise(self.numerator)?, raise(self.denominator)?);
        if exponent < 0 {
            Self::reduced(denominator, numerator)
        } else {
            Self::reduced(numerator, denominator)
        }
    }
}

/// Euclid's algorithm, with its last rounds looked up, as their branches are hard to predict.
#[inline]
fn gcd(a: u64, b: u64) -> u64 {
    const SIZE: usize = 128;
    static SMALL: [[u8; SIZE]; SIZE] = {
        let mut table = [[0; SIZE]; SIZE];
        let mut cell = 0;
        while cell < SIZE * SIZE {
            let (a, b) = (cell / SIZE, cell % SIZE);
            table[a][b] = if a == 0 { b as u8 } else { table[b % a][a] };
            cell += 1;
        }
        table
    };
    let (mut low, mut high) = (a.min(b), a.max(b));
    while low >= SIZE as u64 {
        (low, high) = (high % low, low);
    }
    high.checked_rem(low).map_or(high, |rest| SMALL[low as usize][rest as usize].into())
}

impl std::fmt::Display for Rational {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.as_integer() {
            Some(integer) => write!(f, "{integer}"),
            None => write!(f, "{}/{}", self.numerator, self.denominator),
        }
    }
}

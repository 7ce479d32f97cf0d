//! Sums with no rounding error. Every float is a dyadic rational, an integer times a power of two,
//! and so is any sum of their products. So a sum does not depend on the order of its rows, and a
//! row that leaves a moving window leaves no trace.

use std::ops::{Add, Mul, Sub};

use num_bigint::BigInt;

/// `mantissa` × 2^`exponent`.
#[derive(Clone, Copy, Default)]
pub struct Dyadic<D> {
    mantissa: D,
    exponent: i32,
}

pub type SmallDyadic = Dyadic<i128>;
pub type BigDyadic = Dyadic<BigInt>;

impl From<i64> for SmallDyadic {
    #[inline]
    fn from(number: i64) -> Self {
        Self { mantissa: number.into(), exponent: 0 }
    }
}

impl From<f64> for SmallDyadic {
    #[inline]
    fn from(number: f64) -> Self {
        let (fraction, exponent) = libm::frexp(number);
        let mantissa = (fraction * (1u64 << 53) as f64) as i64;
        let zeros = mantissa.trailing_zeros().min(53);
        Self { mantissa: (mantissa >> zeros).into(), exponent: exponent - 53 + zeros as i32 }
    }
}

impl SmallDyadic {
    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        let (fine, coarse) =
            if self.exponent <= other.exponent { (self, other) } else { (other, self) };
        let shift = coarse.exponent.abs_diff(fine.exponent);
        if shift >= coarse.mantissa.unsigned_abs().leading_zeros() {
            return None;
        }
        Some(Self { mantissa: fine.mantissa.checked_add(coarse.mantissa << shift)?, ..fine })
    }

    #[inline]
    fn checked_mul(self, other: Self) -> Option<Self> {
        Some(Self {
            mantissa: self.mantissa.checked_mul(other.mantissa)?,
            exponent: self.exponent + other.exponent,
        })
    }

    pub fn to_f64(self) -> f64 {
        libm::ldexp(self.mantissa as f64, self.exponent)
    }
}

impl From<SmallDyadic> for BigDyadic {
    fn from(SmallDyadic { mantissa, exponent }: SmallDyadic) -> Self {
        Self { mantissa: mantissa.into(), exponent }
    }
}

impl Add for BigDyadic {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (fine, coarse) =
            if self.exponent <= other.exponent { (self, other) } else { (other, self) };
        let shifted = coarse.mantissa << coarse.exponent.abs_diff(fine.exponent);
        Self { mantissa: fine.mantissa + shifted, ..fine }
    }
}

impl Sub for BigDyadic {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { mantissa: -other.mantissa, ..other })
    }
}

impl Mul for BigDyadic {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { mantissa: self.mantissa * other.mantissa, exponent: self.exponent + other.exponent }
    }
}

impl BigDyadic {
    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        let dropped = self.mantissa.bits().saturating_sub(100);
        // A sticky bit stands for all that was dropped, so that rounding sees no false tie.
        let has_dropped = self.mantissa.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let kept = i128::try_from(&self.mantissa >> dropped).unwrap_or_default();
        SmallDyadic {
            mantissa: kept | i128::from(has_dropped),
            exponent: self.exponent + dropped as i32,
        }
        .to_f64()
    }
}

/// Adds in 128 bits, and spills into a big integer only on overflow.
#[derive(Default)]
pub struct ExactSum {
    small: SmallDyadic,
    overflow: Option<Box<BigDyadic>>,
}

impl ExactSum {
    /// Adds the product of the `factors`.
    #[inline]
    pub fn add<const N: usize>(&mut self, factors: [SmallDyadic; N]) {
        let product = factors[1..]
            .iter()
            .try_fold(factors[0], |product, &factor| product.checked_mul(factor));
        match product.and_then(|product| self.small.checked_add(product)) {
            Some(sum) => self.small = sum,
            None => {
                let product = factors.map(BigDyadic::from).into_iter().reduce(BigDyadic::mul);
                self.overflow = Some(Box::new(self.exact() + product.unwrap_or_default()));
                self.small = SmallDyadic::default();
            }
        }
    }

    pub fn exact(&self) -> BigDyadic {
        self.overflow.as_deref().cloned().unwrap_or_default() + self.small.into()
    }

    pub fn to_f64(&self) -> f64 {
        if self.overflow.is_none() { self.small.to_f64() } else { self.exact().to_f64() }
    }

    /// A sum of integers, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        // The exponent is at most 0, as that of an empty sum is.
        let BigDyadic { mantissa, exponent } = self.exact();
        (mantissa >> exponent.unsigned_abs()).try_into().ok()
    }
}

#[cfg(test)]
#[test]
fn nothing_is_lost_beside_a_large_number() {
    let mut sum = ExactSum::default();
    for x in [1e300, 0.1, -1e300, 5e-324, -0.1] {
        sum.add([x.into(), 3.into()]);
    }
    assert_eq!(sum.to_f64(), 3.0 * 5e-324);
    sum.add([(-5e-324).into(), 3.into()]);
    sum.add([i64::MIN.into()]);
    assert_eq!((sum.to_i64(), sum.to_f64()), (Some(i64::MIN), i64::MIN as f64));
}

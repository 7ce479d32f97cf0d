//! Sums with no rounding error. Every float is a whole number times a power of two, and so is any
//! sum of their products. So a sum does not depend on the order of its rows, and a row that leaves
//! a moving window leaves no trace.

use std::ops::{Add, Mul, Sub};

use num_bigint::BigInt;

/// `digits` × 2^`power`.
#[derive(Clone, Copy, Default)]
pub struct Scaled<D> {
    digits: D,
    power: i32,
}

pub type Small = Scaled<i128>;
pub type Exact = Scaled<BigInt>;

impl From<i64> for Small {
    #[inline]
    fn from(number: i64) -> Self {
        Self { digits: number.into(), power: 0 }
    }
}

impl From<f64> for Small {
    #[inline]
    fn from(number: f64) -> Self {
        let (fraction, power) = libm::frexp(number);
        let digits = (fraction * (1u64 << 53) as f64) as i64;
        let zeros = digits.trailing_zeros().min(53);
        Self { digits: (digits >> zeros).into(), power: power - 53 + zeros as i32 }
    }
}

impl Small {
    #[inline]
    fn plus(self, other: Self) -> Option<Self> {
        let (fine, coarse) = if self.power <= other.power { (self, other) } else { (other, self) };
        let shift = coarse.power.abs_diff(fine.power);
        if shift >= coarse.digits.unsigned_abs().leading_zeros() {
            return None;
        }
        Some(Self { digits: fine.digits.checked_add(coarse.digits << shift)?, ..fine })
    }

    #[inline]
    fn times(self, other: Self) -> Option<Self> {
        Some(Self {
            digits: self.digits.checked_mul(other.digits)?,
            power: self.power + other.power,
        })
    }

    pub fn to_f64(self) -> f64 {
        libm::ldexp(self.digits as f64, self.power)
    }
}

impl From<Small> for Exact {
    fn from(Small { digits, power }: Small) -> Self {
        Self { digits: digits.into(), power }
    }
}

impl Add for Exact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (fine, coarse) = if self.power <= other.power { (self, other) } else { (other, self) };
        let shifted = coarse.digits << coarse.power.abs_diff(fine.power);
        Self { digits: fine.digits + shifted, ..fine }
    }
}

impl Sub for Exact {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Self { digits: -other.digits, ..other })
    }
}

impl Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self { digits: self.digits * other.digits, power: self.power + other.power }
    }
}

impl Exact {
    /// The nearest float.
    pub fn to_f64(&self) -> f64 {
        let dropped = self.digits.bits().saturating_sub(100);
        // An odd last digit stands for all that was dropped, so that it is no tie.
        let has_dropped = self.digits.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let kept = i128::try_from(&self.digits >> dropped).unwrap_or_default();
        Small { digits: kept | i128::from(has_dropped), power: self.power + dropped as i32 }
            .to_f64()
    }
}

/// It works in 128 bits for as long as it can.
#[derive(Default)]
pub struct Sum {
    recent: Small,
    earlier: Option<Box<Exact>>,
}

impl Sum {
    /// Adds the product of the `factors`.
    #[inline]
    pub fn add<const N: usize>(&mut self, factors: [Small; N]) {
        let product = factors[1..].iter().try_fold(factors[0], |all, &one| all.times(one));
        match product.and_then(|product| self.recent.plus(product)) {
            Some(sum) => self.recent = sum,
            None => {
                let product = factors.map(Exact::from).into_iter().reduce(Exact::mul);
                self.earlier = Some(Box::new(self.exact() + product.unwrap_or_default()));
                self.recent = Small::default();
            }
        }
    }

    pub fn exact(&self) -> Exact {
        self.earlier.as_deref().cloned().unwrap_or_default() + self.recent.into()
    }

    pub fn to_f64(&self) -> f64 {
        if self.earlier.is_none() { self.recent.to_f64() } else { self.exact().to_f64() }
    }

    /// A sum of whole numbers, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        // Its power is at most 0, as that of an empty sum is.
        let Exact { digits, power } = self.exact();
        (digits >> power.unsigned_abs()).try_into().ok()
    }
}

#[cfg(test)]
#[test]
fn nothing_is_lost_beside_a_large_number() {
    let mut sum = Sum::default();
    for x in [1e300, 0.1, -1e300, 5e-324, -0.1] {
        sum.add([x.into(), 3.into()]);
    }
    assert_eq!(sum.to_f64(), 3.0 * 5e-324);
    sum.add([(-5e-324).into(), 3.into()]);
    sum.add([i64::MIN.into()]);
    assert_eq!((sum.to_i64(), sum.to_f64()), (Some(i64::MIN), i64::MIN as f64));
}

//! Fixed-point numbers for the tables, which round alike on every platform.

use num_bigint::BigUint;

/// A non-negative number with four decimal places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal {
    integer: u128,
    ten_thousandths: u16,
}

impl Decimal {
    pub fn from_ten_thousandths(scaled: u128) -> Self {
        Self { integer: scaled / 10_000, ten_thousandths: (scaled % 10_000) as u16 }
    }

    /// `None` if it is too large.
    pub fn from_f64(number: f64) -> Option<Self> {
        let scaled = (number * 10_000.0).round();
        (scaled < u128::MAX as f64).then(|| Self::from_ten_thousandths(scaled as u128))
    }

    /// Reads digits, a point and at least four places, rounding any more.
    pub fn parse(text: &str) -> Option<Self> {
        let (integer, fraction) = text.split_once('.')?;
        let rounds_up = fraction.as_bytes().get(4).is_some_and(|&digit| digit >= b'5');
        let fraction_digits = fraction.get(..4)?.parse::<u16>().ok()? + u16::from(rounds_up);
        let integer =
            integer.parse::<u128>().ok()?.checked_add((fraction_digits / 10_000).into())?;
        Some(Self { integer, ten_thousandths: fraction_digits % 10_000 })
    }

    /// Formats it without trailing zeros.
    pub fn to_trimmed_string(self) -> String {
        self.to_string().trim_end_matches('0').trim_end_matches('.').to_owned()
    }

    pub fn to_f64(self) -> f64 {
        (self.integer as f64 * 10_000.0 + f64::from(self.ten_thousandths)) / 10_000.0
    }

    /// `numerator / denominator`, rounded half up; `None` if the denominator is zero.
    pub fn ratio(numerator: u128, denominator: u128) -> Option<Self> {
        Self::scaled_ratio(numerator, 1, denominator)
    }

    /// `part` as a percentage of `whole`.
    pub fn percent(part: u128, whole: u128) -> Option<Self> {
        Self::scaled_ratio(part, 100, whole)
    }

    fn scaled_ratio(numerator: u128, scale: u128, denominator: u128) -> Option<Self> {
        if denominator == 0 {
            return None;
        }
        if numerator.max(denominator) < 1 << 100 {
            return Some(Self::from_ten_thousandths(
                (numerator * scale * 20_000 + denominator) / (2 * denominator),
            ));
        }
        let scaled =
            (BigUint::from(numerator) * scale * 20_000u32 + denominator) / denominator / 2u32;
        Some(Self {
            integer: (&scaled / 10_000u32).try_into().ok()?,
            ten_thousandths: (scaled % 10_000u32).try_into().ok()?,
        })
    }
}

impl std::fmt::Display for Decimal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}.{:04}", self.integer, self.ten_thousandths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_round_half_up_exactly() {
        let formatted =
            |numerator, denominator| Decimal::ratio(numerator, denominator).unwrap().to_string();
        assert_eq!(
            [
                formatted(1, 8),
                formatted(1, 20_000),
                formatted(1, 20_001),
                formatted(199_999, 200_000)
            ],
            ["0.1250", "0.0001", "0.0000", "1.0000"]
        );
        assert_eq!(formatted(u128::MAX, 2), format!("{}.5000", u128::MAX / 2));
        assert_eq!(Decimal::percent(u128::MAX / 3, u128::MAX).unwrap().to_string(), "33.3333");
        assert_eq!(Decimal::ratio(0, 0), None);
        assert_eq!(Decimal::parse("1.99995"), Decimal::ratio(2, 1));
    }
}

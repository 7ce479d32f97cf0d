//! The values that a filter lets through.

use std::ops::RangeInclusive;

use crate::results::Decimal;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ranges(pub Vec<RangeInclusive<i64>>);

impl Ranges {
    pub fn contains(&self, number: i64) -> bool {
        self.0.iter().any(|range| range.contains(&number))
    }

    pub fn starts(&self) -> impl Iterator<Item = i64> {
        self.0.iter().map(|range| *range.start())
    }

    pub fn min(&self) -> i64 {
        self.starts().min().unwrap_or(0)
    }

    pub fn max(&self) -> i64 {
        self.0.iter().map(|range| *range.end()).max().unwrap_or(0)
    }

    pub fn format(&self, number: impl Fn(i64) -> String) -> String {
        let one_range =
            |range: &RangeInclusive<i64>| match (number(*range.start()), number(*range.end())) {
                (first, last) if first == last => first,
                (first, last) => format!("{first}..{last}"),
            };
        self.0.iter().map(one_range).collect::<Vec<_>>().join(", ")
    }
}

/// A percentage in ten-thousandths, without trailing zeros.
pub fn format_percentage(scaled: i64) -> String {
    Decimal::from_ten_thousandths(scaled.unsigned_abs().into()).to_trimmed_string()
}

/// A rating in hundredths, without trailing zeros.
pub fn format_rating(hundredths: i64) -> String {
    format_percentage(100 * hundredths)
}

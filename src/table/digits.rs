//! Rounding numbers for display.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::query::{decimal_exponent, format_fixed};
use crate::text::parse::excerpt;

const MAX_DIGITS: u8 = 15;
/// Values that agree in this many digits may be shown as equal.
const MAX_DISTINGUISHING_DIGITS: i32 = 7;

/// The value of the `digits` key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Digits {
    Significant(u8),
    /// A fraction as a percentage, with this many decimal places.
    Percent(u8),
    #[serde(untagged)]
    Places(u8),
}

impl std::str::FromStr for Digits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.trim().to_lowercase();
        let (number, unit) =
            lower.split_at(lower.find(|c: char| !c.is_ascii_digit()).unwrap_or(lower.len()));
        match (number.parse(), unit.trim()) {
            (Ok(decimals @ 0..=MAX_DIGITS), "") => Ok(Self::Places(decimals)),
            (Ok(decimals @ 0..=MAX_DIGITS), "%") => Ok(Self::Percent(decimals)),
            (Ok(digits @ 1..=MAX_DIGITS), "sig") => Ok(Self::Significant(digits)),
            _ => Err(format!(
                "{:?} is no number of digits; give places from 0 to {MAX_DIGITS}, significant digits like \
                 \"3 sig\", or a percentage's places like \"1%\"",
                excerpt(text)
            )),
        }
    }
}

/// How a column's numbers are rounded.
#[derive(Clone, Copy)]
pub(super) enum Rounding {
    Requested(Digits),
    /// This many decimal places, but more for a number that would look like 0.
    Automatic(usize),
}

/// How one number is shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct NumberFormat {
    pub decimals: usize,
    pub is_percent: bool,
}

fn decimals_for(significant: i32, number: f64) -> usize {
    (significant - 1 - decimal_exponent(number)).max(0) as usize
}

/// The decimal places that a number has in its file, without trailing zeros.
fn stored_decimals(number: f64) -> usize {
    let digits = format_fixed(number, decimals_for(12, number));
    digits.split_once('.').map_or(0, |(_, fraction)| fraction.trim_end_matches('0').len())
}

impl Rounding {
    /// Enough decimal places for the largest number of these `columns` to have `significant`
    /// digits, for the smallest to have two, and for the numbers of each column to stay distinct.
    pub fn automatic(columns: &[Vec<f64>], significant: i32) -> Self {
        let numbers = columns.concat();
        let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
        let stored = numbers.iter().map(|&number| stored_decimals(number)).max().unwrap_or(0);
        let max = decimals_for(MAX_DISTINGUISHING_DIGITS, largest).min(stored);
        let small = numbers.iter().filter(|number| **number != 0.0 && number.abs() < 1.0);
        let min = small
            .map(|&number| decimals_for(2, number))
            .chain([decimals_for(significant, largest)]);
        let min = min.max().unwrap_or(0).min(max);
        let distinct_count = |decimals| {
            let formatted = columns.iter().enumerate().flat_map(|(index, column)| {
                column.iter().map(move |&number| (index, format_fixed(number, decimals)))
            });
            formatted.collect::<HashSet<_>>().len()
        };
        let all = distinct_count(max);
        Self::Automatic((min..max).find(|&decimals| distinct_count(decimals) == all).unwrap_or(max))
    }

    /// Formats a number, without thousands separators.
    pub fn apply(self, number: f64, is_count: bool) -> (String, NumberFormat) {
        let plain = |decimals| {
            (format_fixed(number, decimals), NumberFormat { decimals, is_percent: false })
        };
        match self {
            Self::Automatic(decimals) if format_fixed(number, decimals).parse() == Ok(0.0) => {
                plain(decimals_for(2, number).min(stored_decimals(number)).max(decimals))
            }
            Self::Automatic(decimals) => plain(decimals),
            Self::Requested(Digits::Places(decimals)) => plain(decimals.into()),
            Self::Requested(Digits::Percent(decimals)) => {
                let decimals = decimals.into();
                (
                    format_fixed(number * 100.0, decimals),
                    NumberFormat { decimals, is_percent: true },
                )
            }
            Self::Requested(Digits::Significant(digits)) => {
                let zeros = decimal_exponent(number) + 1 - i32::from(digits);
                let kept = format_fixed(number / libm::pow(10.0, zeros.into()), 0);
                // 9.996 gains a digit as it becomes 10.0.
                let has_grown = kept.trim_start_matches('-').len() > digits.into();
                match zeros {
                    1.. => (kept + &"0".repeat(zeros as usize), NumberFormat::default()),
                    _ if is_count => plain(0),
                    _ => plain((-zeros - i32::from(has_grown)).max(0) as usize),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn formatted(rounding: Rounding, numbers: &[f64]) -> String {
        numbers.iter().map(|&number| rounding.apply(number, false).0).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_column_has_the_places_that_its_values_need() {
        for (numbers, expected) in [
            (&[8.25, 301_423_987.051_5][..], "8 301423987"),
            (&[0.000_152_4, 0.221_9], "0.00015 0.22190"),
            (&[0.000_021, 0.0, 4e9], "0.000021 0 4000000000"),
            (&[26.5, 2_021.5, 26.6], "26.5 2021.5 26.6"),
            (&[0.5, 2.0], "0.5 2.0"),
            (&[7.909_23, 2.251_1], "7.909 2.251"),
        ] {
            assert_eq!(formatted(Rounding::automatic(&[numbers.to_vec()], 4), numbers), expected);
        }
    }

    #[test]
    fn digits_are_places_significant_or_a_percentage() {
        let numbers = [4_492_211_160.6, 9.996, -0.012_345, 0.0];
        let requested =
            |text: &str| formatted(Rounding::Requested(text.parse().unwrap()), &numbers);
        assert_eq!(requested("3 sig"), "4490000000 10.0 -0.0123 0.00");
        assert_eq!(requested("1"), "4492211160.6 10.0 0.0 0.0");
        assert_eq!(requested("1%"), "449221116060.0 999.6 -1.2 0.0");
        assert!(
            ["0 sig", "16", "sig", "-1", "2.5"].iter().all(|text| text.parse::<Digits>().is_err())
        );
    }
}

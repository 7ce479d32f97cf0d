//! A typed SQL value: its conversions, order and formatting.

use std::cmp::Ordering;

use rusqlite::types::{Assign, ToSql, ValueRef};

use crate::results::{CellType, TableCell};
use crate::text::order::natural_cmp;

/// The precision of a float in a file: enough that a table which reads another loses nothing.
const SIGNIFICANT_DIGITS: i32 = 12;
const MIN_DECIMALS: usize = 4;

#[derive(Debug, Clone, Default)]
pub enum Value {
    #[default]
    Empty,
    Integer(i64),
    /// Perhaps infinite, but never NaN.
    Decimal(f64),
    Text(String),
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Option<f64>> for Value {
    fn from(number: Option<f64>) -> Self {
        number.filter(|number| !number.is_nan()).map_or(Self::Empty, Self::Decimal)
    }
}

impl From<ValueRef<'_>> for Value {
    #[inline]
    fn from(value: ValueRef) -> Self {
        match value {
            ValueRef::Null => Self::Empty,
            ValueRef::Integer(number) => Self::Integer(number),
            ValueRef::Real(number) => Some(number).into(),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                Self::Text(String::from_utf8_lossy(bytes).into_owned())
            }
        }
    }
}

impl ToSql for Value {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.as_value_ref().to_sql(assign)
    }
}

impl Value {
    /// An integer if `number` is one, up to rounding error.
    pub fn from_f64(number: f64) -> Self {
        let is_integer =
            number.abs() < 1e15 && (number - number.round()).abs() <= number.abs() * 1e-13;
        if is_integer { Self::Integer(number.round() as i64) } else { Some(number).into() }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Decimal(number) => Some(number),
            Self::Empty | Self::Text(_) => None,
        }
    }

    pub fn is_infinite(&self) -> bool {
        matches!(self, Self::Decimal(number) if number.is_infinite())
    }

    #[inline]
    pub(super) fn as_value_ref(&self) -> ValueRef<'_> {
        match self {
            Self::Empty => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(*number),
            Self::Decimal(number) => ValueRef::Real(*number),
            Self::Text(text) => ValueRef::Text(text.as_bytes()),
        }
    }

    /// Like `cmp`, without copying any text.
    #[inline]
    pub(super) fn cmp_value_ref(&self, other: ValueRef) -> Ordering {
        match (self, other) {
            (Self::Text(a), ValueRef::Text(b)) => natural_cmp(a.as_bytes(), b),
            _ => self.cmp(&other.into()),
        }
    }

    #[inline]
    pub(super) fn eq_value_ref(&self, other: ValueRef) -> bool {
        match (self, other) {
            (Self::Integer(a), ValueRef::Integer(b)) => *a == b,
            (Self::Text(a), ValueRef::Text(b)) => a.as_bytes() == b,
            _ => self.cmp_value_ref(other).is_eq(),
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        if let Self::Text(text) = self { text.len() + 16 } else { 0 }
    }

    /// Infinity counts as an integer, so that it does not change the type of a column of counts.
    pub(super) fn cell_type(&self) -> CellType {
        match self {
            Self::Empty | Self::Integer(_) => CellType::Integer,
            Self::Decimal(number) if number.is_infinite() => CellType::Integer,
            Self::Decimal(_) => CellType::Decimal,
            Self::Text(_) => CellType::Text,
        }
    }

    /// Formats it for a column of that type.
    pub(super) fn to_cell(&self, cell_type: CellType) -> TableCell {
        let text = match (self, cell_type) {
            (Self::Integer(number), CellType::Decimal) => format!("{number}.0000"),
            (&Self::Decimal(number), CellType::Decimal) => format_decimal(number),
            _ => self.to_string(),
        };
        TableCell { text, number: if cell_type == CellType::Text { None } else { self.number() } }
    }
}

/// Without trailing zeros.
impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Decimal(number) => {
                f.write_str(format_decimal(*number).trim_end_matches('0').trim_end_matches('.'))
            }
            Self::Text(text) => f.write_str(text),
        }
    }
}

/// As tables and figures sort: empty cells, then numbers, then text.
impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| (matches!(value, Self::Text(_)), value.number());
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => natural_cmp(a.as_bytes(), b.as_bytes()),
            _ => rank(self).partial_cmp(&rank(other)).unwrap_or(Ordering::Equal),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

fn format_decimal(number: f64) -> String {
    if number.is_infinite() {
        return number.to_string();
    }
    let decimals =
        (SIGNIFICANT_DIGITS - 1 - decimal_exponent(number)).max(MIN_DECIMALS as i32) as usize;
    let mut text = format_fixed(number, decimals);
    text.truncate(text.trim_end_matches('0').len().max(text.len() - decimals + MIN_DECIMALS));
    text
}

/// The symbol for an infinite number. Files write `inf` instead.
pub fn infinity_sign(number: f64) -> Option<&'static str> {
    number.is_infinite().then_some(if number > 0.0 { "∞" } else { "−∞" })
}

/// The power of ten of a number's first digit.
pub fn decimal_exponent(number: f64) -> i32 {
    if number == 0.0 { 0 } else { (libm::log10(number.abs()) + 1e-13).floor() as i32 }
}

/// Rounds as a spreadsheet does: to 15 digits first, so that 2.675 is a tie, and then away from 0.
pub fn format_fixed(number: f64, decimals: usize) -> String {
    let scientific = format!("{:.14e}", number.abs());
    let (digits, power) = scientific.split_once('e').unwrap_or_default();
    let digits: u64 = digits.replace('.', "").parse().unwrap_or_default();
    let shift = power.parse::<i32>().unwrap_or_default() - 14 + decimals as i32;
    let scaled = match 10u64.checked_pow(shift.unsigned_abs()) {
        _ if shift >= 0 => format!("{digits}{}", "0".repeat(shift as usize)),
        Some(unit) => ((digits + unit / 2) / unit).to_string(),
        None => String::new(),
    };
    let scaled = scaled.trim_start_matches('0');
    let sign = if number < 0.0 && !scaled.is_empty() { "-" } else { "" };
    let mut text = format!("{sign}{scaled:0>0$}", decimals + 1);
    if decimals > 0 {
        text.insert(text.len() - decimals, '.');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_rounded_as_a_spreadsheet_rounds_them() {
        let rounded = [(2.675, 2), (-0.5, 0), (0.031_25, 4), (-0.004, 2), (0.0, 4), (1e20, 1)];
        assert_eq!(
            rounded.map(|(number, decimals)| format_fixed(number, decimals)),
            ["2.68", "-1", "0.0313", "0.00", "0.0000", "100000000000000000000.0"]
        );
        assert_eq!(
            [3.0 / 19_683.0, -1e-7, 0.1 + 0.2, 0.0, 26.5, 1e10 / 3.0].map(format_decimal),
            ["0.000152415790276", "-0.0000001", "0.3000", "0.0000", "26.5000", "3333333333.3333"]
        );
    }
}

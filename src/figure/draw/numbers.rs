//! Rounds and formats numbers for ticks and labels.

use crate::query::{format_fixed, infinity_sign};
use crate::text::format::with_thousands_separators;

/// The smallest of 1, 2 and 5 times a power of ten that is at least `rough`.
pub fn round_step(rough: f64) -> f64 {
    let power = libm::pow(10.0, exponent_of(rough));
    [1.0, 2.0, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|&step| step >= rough * (1.0 - 1e-9))
        .unwrap_or(10.0 * power)
}

fn exponent_of(number: f64) -> f64 {
    (libm::log10(number.abs()) + 1e-9).floor()
}

/// The decimal places that a round `step` has.
pub fn decimal_places(step: f64) -> usize {
    (-exponent_of(step)).clamp(0.0, 15.0) as usize
}

/// Formats a tick of a linear axis whose greatest magnitude is `largest`.
pub(super) fn format_tick(tick: f64, step: f64, largest: f64) -> String {
    match largest {
        _ if tick == 0.0 => "0".into(),
        ..1e-4 | 1e15.. => format_scientific(tick, step),
        1e5.. if step * 1e3 >= largest => format_with_suffix(tick, step, largest),
        _ => format_decimal(tick, decimal_places(step)),
    }
}

pub fn format_decimal(number: f64, decimals: usize) -> String {
    with_thousands_separators(format_fixed(number, decimals)).replace('-', "−")
}

/// Formats a point's value, with thousands separators and few decimals.
pub fn format_value(value: f64, decimals: usize) -> String {
    match value.abs() {
        _ if let Some(sign) = infinity_sign(value) => sign.into(),
        size if size >= 1e21 || size > 0.0 && size < 1e-4 => {
            format_scientific(value, value / 100.0)
        }
        size if size >= 1e4 || size.fract() == 0.0 => format_decimal(value, 0),
        size @ ..0.1 => format_decimal(value, decimal_places(size) + 1),
        _ => format_decimal(value, decimals),
    }
}

/// Three significant digits, or all those before the decimal point.
pub fn format_significant(value: f64) -> String {
    match value.abs() {
        size @ 1e-4..1e15 => format_decimal(value, decimal_places(size / 100.0)),
        _ => format_value(value, 0),
    }
}

/// `10k`, `1.5M`.
pub(super) fn format_with_suffix(number: f64, step: f64, largest: f64) -> String {
    let thousands = (exponent_of(largest) / 3.0).floor().clamp(1.0, 4.0);
    let unit = libm::pow(1e3, thousands);
    format_decimal(number / unit, decimal_places(step / unit))
        + ["k", "M", "B", "T"][thousands as usize - 1]
}

/// `10¹⁵`, `2.5×10⁻⁶`.
pub(super) fn format_scientific(number: f64, step: f64) -> String {
    let power = exponent_of(number);
    let unit = libm::pow(10.0, power);
    let raise = |c: char| {
        c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻')
    };
    let raised: String = (power as i32).to_string().chars().map(raise).collect();
    match format_decimal(number / unit, decimal_places(step / unit)).as_str() {
        "1" => format!("10{raised}"),
        times => format!("{times}×10{raised}"),
    }
}

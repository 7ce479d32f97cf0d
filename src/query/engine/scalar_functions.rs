//! The scalar SQL functions.

use std::sync::Arc;

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;

use super::arguments::{Checked, Function, for_a_message, misuse, number, whole};
use super::puzzle_functions::PUZZLE_FUNCTIONS;
use super::state::{Stop, Watch};
use crate::query::puzzles::messages;
use crate::query::sql::{AS_NUMBER, REFUSE, REMAINDER};
use crate::query::value::{Value, format_fixed};
use crate::spreadsheet;
use crate::spreadsheet::number::Digits;

pub fn define(connection: &Connection, watch: &Arc<Watch>) -> rusqlite::Result<()> {
    let functions: [(&str, i32, Function); 14] = [
        ("bin", 2, bin),
        ("round", 1, round),
        ("round", 2, round),
        ("pow", 2, pow),
        ("mod", 2, modulo),
        (AS_NUMBER, 1, as_number),
        (REMAINDER, 2, remainder),
        ("exp", 1, |call| Ok(Value::Decimal(libm::exp(number(call, 0)?)))),
        ("sqrt", 1, |call| Ok(Value::Decimal(number(call, 0)?.sqrt()))),
        ("ln", 1, |call| logarithm(call, libm::log)),
        ("log2", 1, |call| logarithm(call, libm::log2)),
        ("log10", 1, |call| logarithm(call, libm::log10)),
        ("floor", 1, |call| to_whole(call, f64::floor)),
        ("ceil", 1, |call| to_whole(call, f64::ceil)),
    ];
    for (name, arguments, function) in PUZZLE_FUNCTIONS.into_iter().chain(functions) {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        let watch = watch.clone();
        connection.create_scalar_function(name, arguments, flags, move |call| {
            if (0..call.len()).any(|place| call.get_raw(place) == ValueRef::Null) {
                return Ok(Value::Empty);
            }
            let value = function(call).map_err(|cause| misuse(name, &cause))?;
            if matches!(value, Value::Empty) && ["ln", "log2", "log10"].contains(&name) {
                watch.warn(messages::NO_LOGARITHM);
            }
            Ok(value)
        })?;
    }
    let watch = watch.clone();
    connection.create_scalar_function(REFUSE, 1, FunctionFlags::SQLITE_UTF8, move |call| {
        Err::<Value, _>(watch.stop(Stop::MixedGroup(call.get::<u32>(0)? as usize)))
    })
}

/// As in a spreadsheet, it has the sign of the divisor.
fn modulo(call: &Context) -> Checked<Value> {
    let (x, divisor) = (number(call, 0)?, number(call, 1)?);
    Ok(match (whole(call, 0), whole(call, 1)) {
        _ if divisor == 0.0 => Value::Empty,
        (Some(x), Some(divisor)) => {
            let [x, divisor] = [x, divisor].map(i128::from);
            Value::Whole(((x % divisor + divisor) % divisor) as i64)
        }
        _ => Value::Decimal(x - divisor * (x / divisor).floor()),
    })
}

/// Reads `1.250,5` as a spreadsheet's user would, but not `1.250`, which may be either.
fn as_number(call: &Context) -> Checked<Value> {
    let Ok(text) = call.get_raw(0).as_str() else { return Ok(call.get_raw(0).into()) };
    let is_certain = spreadsheet::number::ambiguous_mark(text).is_none() && !text.contains('%');
    match spreadsheet::number::read(text, false) {
        Some(Digits { whole, fraction, .. }) if is_certain => Ok(match whole.parse() {
            Ok(number) if fraction.is_empty() => Value::Whole(number),
            _ => format!("{whole}.{fraction}").parse().ok().into(),
        }),
        _ => Err(format!(
            "is needed, but a cell has the text '{}'; write it as a plain number such as 1250.5, or \
             leave its row out with a condition",
            for_a_message(call.get_raw(0))
        )),
    }
}

/// As in SQL, it has the sign of what is divided.
fn remainder(call: &Context) -> Checked<Value> {
    let (x, divisor) = (number(call, 0)?, number(call, 1)?);
    Ok(match (whole(call, 0), whole(call, 1)) {
        _ if divisor == 0.0 => Value::Empty,
        (Some(x), Some(divisor)) => Value::Whole(x.wrapping_rem(divisor)),
        _ => Value::Decimal(libm::fmod(x, divisor)),
    })
}

/// A number that has no fraction, as a whole one if it fits.
fn as_whole(number: f64) -> Value {
    if number.abs() < 9e18 { Value::Whole(number as i64) } else { Value::Decimal(number) }
}

/// 0.3 / 0.1 falls just short of 3, and must not be rounded down for that.
fn without_rounding_error(number: f64) -> f64 {
    if (number - number.round()).abs() <= number.abs() * 4e-15 { number.round() } else { number }
}

fn to_whole(call: &Context, round: fn(f64) -> f64) -> Checked<Value> {
    let rounded = round(without_rounding_error(number(call, 0)?));
    Ok(whole(call, 0).map_or(as_whole(rounded), Value::Whole))
}

fn logarithm(call: &Context, of: fn(f64) -> f64) -> Checked<Value> {
    number(call, 0).map(|x| if x > 0.0 { Value::Decimal(of(x)) } else { Value::Empty })
}

fn pow(call: &Context) -> Checked<Value> {
    let exact = || whole(call, 0)?.checked_pow(whole(call, 1)?.try_into().ok()?);
    Ok(exact().map_or(Value::Decimal(libm::pow(number(call, 0)?, number(call, 1)?)), Value::Whole))
}

fn round(call: &Context) -> Checked<Value> {
    let x = number(call, 0)?;
    let places = if call.len() > 1 { number(call, 1)?.trunc().clamp(-30.0, 30.0) } else { 0.0 };
    let rounded = |x: f64, places: f64| format_fixed(x, places as usize).parse().unwrap_or(x);
    let unit = libm::pow(10.0, -places);
    Ok(match whole(call, 0) {
        Some(x) if places >= 0.0 => Value::Whole(x),
        _ if !x.is_finite() => Value::Decimal(x),
        _ if places > 0.0 => Value::Decimal(rounded(x, places)),
        _ => as_whole(rounded(x / unit, 0.0) * unit),
    })
}

fn bin(call: &Context) -> Checked<Value> {
    let (x, width) = (number(call, 0)?, number(call, 1)?);
    if width <= 0.0 {
        return Err(messages::BAD_BIN_WIDTH.into());
    }
    let exact = || whole(call, 0)?.checked_sub(whole(call, 0)?.rem_euclid(whole(call, 1)?));
    let start = without_rounding_error(x / width).floor() * width;
    Ok(match exact() {
        Some(start) => Value::Whole(start),
        None if width.fract() == 0.0 => as_whole(start),
        // So that three bins of 0.1 make the 0.3 that somebody would type.
        None => Value::Decimal(format!("{start:.14e}").parse().unwrap_or(start) + 0.0),
    })
}

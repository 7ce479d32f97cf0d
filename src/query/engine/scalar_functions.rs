//! The scalar SQL functions.

use std::sync::Arc;

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::ValueRef;

use super::arguments::{
    ArgumentResult, ScalarFunction, argument_error, format_for_error, integer_argument,
    number_argument,
};
use super::puzzle_functions::PUZZLE_FUNCTIONS;
use super::state::{QueryState, StopReason};
use crate::query::puzzles::messages;
use crate::query::sql::{AS_NUMBER, RAISE_MIXED_GROUP, REMAINDER};
use crate::query::value::{Value, format_fixed};
use crate::spreadsheet;
use crate::spreadsheet::number::DecimalDigits;

pub fn define(connection: &Connection, state: &Arc<QueryState>) -> rusqlite::Result<()> {
    let functions: [(&str, i32, ScalarFunction); 14] = [
        ("bin", 2, bin),
        ("round", 1, round),
        ("round", 2, round),
        ("pow", 2, pow),
        ("mod", 2, modulo),
        (AS_NUMBER, 1, as_number),
        (REMAINDER, 2, remainder),
        ("exp", 1, |call| Ok(Value::Decimal(libm::exp(number_argument(call, 0)?)))),
        ("sqrt", 1, |call| Ok(Value::Decimal(number_argument(call, 0)?.sqrt()))),
        ("ln", 1, |call| logarithm(call, libm::log)),
        ("log2", 1, |call| logarithm(call, libm::log2)),
        ("log10", 1, |call| logarithm(call, libm::log10)),
        ("floor", 1, |call| round_with(call, f64::floor)),
        ("ceil", 1, |call| round_with(call, f64::ceil)),
    ];
    for (name, arity, function) in PUZZLE_FUNCTIONS.into_iter().chain(functions) {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        let state = state.clone();
        connection.create_scalar_function(name, arity, flags, move |call| {
            if (0..call.len()).any(|index| call.get_raw(index) == ValueRef::Null) {
                return Ok(Value::Empty);
            }
            let value = function(call).map_err(|cause| argument_error(name, &cause))?;
            if matches!(value, Value::Empty) && ["ln", "log2", "log10"].contains(&name) {
                state.warn(messages::NO_LOGARITHM);
            }
            Ok(value)
        })?;
    }
    let state = state.clone();
    connection.create_scalar_function(
        RAISE_MIXED_GROUP,
        1,
        FunctionFlags::SQLITE_UTF8,
        move |call| {
            Err::<Value, _>(state.stop(StopReason::MixedGroup(call.get::<u32>(0)? as usize)))
        },
    )
}

/// As in a spreadsheet, the result has the sign of the divisor.
fn modulo(call: &Context) -> ArgumentResult<Value> {
    let (x, divisor) = (number_argument(call, 0)?, number_argument(call, 1)?);
    Ok(match (integer_argument(call, 0), integer_argument(call, 1)) {
        _ if divisor == 0.0 => Value::Empty,
        (Some(x), Some(divisor)) => {
            let [x, divisor] = [x, divisor].map(i128::from);
            Value::Integer(((x % divisor + divisor) % divisor) as i64)
        }
        _ => Value::Decimal(x - divisor * (x / divisor).floor()),
    })
}

/// Reads `1.250,5` as a spreadsheet's user would, but not `1.250`, which may be either.
fn as_number(call: &Context) -> ArgumentResult<Value> {
    let Ok(text) = call.get_raw(0).as_str() else { return Ok(call.get_raw(0).into()) };
    let is_unambiguous =
        spreadsheet::number::ambiguous_separator(text).is_none() && !text.contains('%');
    match spreadsheet::number::parse(text, false) {
        Some(DecimalDigits { integer, fraction, .. }) if is_unambiguous => {
            Ok(match integer.parse() {
                Ok(number) if fraction.is_empty() => Value::Integer(number),
                _ => format!("{integer}.{fraction}").parse().ok().into(),
            })
        }
        _ => Err(format!(
            "is needed, but a cell has the text '{}'; write it as a plain number such as 1250.5, or \
             leave its row out with a condition",
            format_for_error(call.get_raw(0))
        )),
    }
}

/// As in SQL, the result has the sign of the dividend.
fn remainder(call: &Context) -> ArgumentResult<Value> {
    let (x, divisor) = (number_argument(call, 0)?, number_argument(call, 1)?);
    Ok(match (integer_argument(call, 0), integer_argument(call, 1)) {
        _ if divisor == 0.0 => Value::Empty,
        (Some(x), Some(divisor)) => Value::Integer(x.wrapping_rem(divisor)),
        _ => Value::Decimal(libm::fmod(x, divisor)),
    })
}

/// Converts a float with no fraction to an integer, if it fits.
fn to_integer_value(number: f64) -> Value {
    if number.abs() < 9e18 { Value::Integer(number as i64) } else { Value::Decimal(number) }
}

/// 0.3 / 0.1 falls just short of 3, and must not be rounded down for that.
fn without_rounding_error(number: f64) -> f64 {
    if (number - number.round()).abs() <= number.abs() * 4e-15 { number.round() } else { number }
}

fn round_with(call: &Context, round: fn(f64) -> f64) -> ArgumentResult<Value> {
    let rounded = round(without_rounding_error(number_argument(call, 0)?));
    Ok(integer_argument(call, 0).map_or(to_integer_value(rounded), Value::Integer))
}

fn logarithm(call: &Context, log: fn(f64) -> f64) -> ArgumentResult<Value> {
    number_argument(call, 0).map(|x| if x > 0.0 { Value::Decimal(log(x)) } else { Value::Empty })
}

fn pow(call: &Context) -> ArgumentResult<Value> {
    let exact =
        || integer_argument(call, 0)?.checked_pow(integer_argument(call, 1)?.try_into().ok()?);
    Ok(exact().map_or(
        Value::Decimal(libm::pow(number_argument(call, 0)?, number_argument(call, 1)?)),
        Value::Integer,
    ))
}

fn round(call: &Context) -> ArgumentResult<Value> {
    let x = number_argument(call, 0)?;
    let decimals =
        if call.len() > 1 { number_argument(call, 1)?.trunc().clamp(-30.0, 30.0) } else { 0.0 };
    let rounded = |x: f64, decimals: f64| format_fixed(x, decimals as usize).parse().unwrap_or(x);
    let unit = libm::pow(10.0, -decimals);
    Ok(match integer_argument(call, 0) {
        Some(x) if decimals >= 0.0 => Value::Integer(x),
        _ if !x.is_finite() => Value::Decimal(x),
        _ if decimals > 0.0 => Value::Decimal(rounded(x, decimals)),
        _ => to_integer_value(rounded(x / unit, 0.0) * unit),
    })
}

fn bin(call: &Context) -> ArgumentResult<Value> {
    let (x, width) = (number_argument(call, 0)?, number_argument(call, 1)?);
    if width <= 0.0 {
        return Err(messages::BAD_BIN_WIDTH.into());
    }
    let exact = || {
        integer_argument(call, 0)?
            .checked_sub(integer_argument(call, 0)?.rem_euclid(integer_argument(call, 1)?))
    };
    let start = without_rounding_error(x / width).floor() * width;
    Ok(match exact() {
        Some(start) => Value::Integer(start),
        None if width.fract() == 0.0 => to_integer_value(start),
        // So that three bins of 0.1 make the 0.3 that somebody would type.
        None => Value::Decimal(format!("{start:.14e}").parse().unwrap_or(start) + 0.0),
    })
}

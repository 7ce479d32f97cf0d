//! Reading the arguments of SQL functions, and reporting bad ones.

use rusqlite::Error;
use rusqlite::functions::Context;
use rusqlite::types::ValueRef;

use crate::query::sql::AS_NUMBER;
use crate::query::value::Value;
use crate::text::lines::single_line;
use crate::text::parse::excerpt;

/// An error says what is wrong with the arguments.
pub type ArgumentResult<T> = Result<T, String>;
/// It is never called with a null argument.
pub type ScalarFunction = fn(&Context) -> ArgumentResult<Value>;

pub fn argument_error(function: &str, cause: &str) -> Error {
    let subject = if function == AS_NUMBER { "a number".into() } else { format!("`{function}`") };
    Error::UserFunctionError(format!("{subject} {cause}").into())
}

pub fn format_for_error(value: ValueRef) -> String {
    single_line(&excerpt(&Value::from(value).to_string()))
}

pub fn number_argument(call: &Context, index: usize) -> ArgumentResult<f64> {
    expect_number(call.get_raw(index))
}

#[inline]
pub fn expect_number(value: ValueRef) -> ArgumentResult<f64> {
    match value {
        ValueRef::Integer(number) => Ok(number as f64),
        ValueRef::Real(number) => Ok(number),
        other => Err(format!(
            "needs a number, but was given the text '{}'; name a column of numbers, with no quotes",
            format_for_error(other)
        )),
    }
}

pub fn integer_argument(call: &Context, index: usize) -> Option<i64> {
    as_integer(call.get_raw(index))
}

#[inline]
pub fn as_integer(value: ValueRef) -> Option<i64> {
    if let ValueRef::Integer(number) = value { Some(number) } else { None }
}

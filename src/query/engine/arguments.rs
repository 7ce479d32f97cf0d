//! Reading the arguments of SQL functions, and reporting bad ones.

use rusqlite::Error;
use rusqlite::functions::Context;
use rusqlite::types::ValueRef;

use crate::query::sql::AS_NUMBER;
use crate::query::value::Value;
use crate::text::lines::single_line;
use crate::text::parse::excerpt;

/// A value, or what is wrong with the arguments.
pub type Checked<T> = Result<T, String>;
/// None of its arguments is empty.
pub type Function = fn(&Context) -> Checked<Value>;

pub fn misuse(function: &str, cause: &str) -> Error {
    let subject = if function == AS_NUMBER { "a number".into() } else { format!("`{function}`") };
    Error::UserFunctionError(format!("{subject} {cause}").into())
}

pub fn for_a_message(value: ValueRef) -> String {
    single_line(&excerpt(&Value::from(value).to_string()))
}

pub fn number(call: &Context, place: usize) -> Checked<f64> {
    number_of(call.get_raw(place))
}

#[inline]
pub fn number_of(value: ValueRef) -> Checked<f64> {
    match value {
        ValueRef::Integer(number) => Ok(number as f64),
        ValueRef::Real(number) => Ok(number),
        other => Err(format!(
            "needs a number, but was given the text '{}'; name a column of numbers, with no quotes",
            for_a_message(other)
        )),
    }
}

pub fn whole(call: &Context, place: usize) -> Option<i64> {
    integer_of(call.get_raw(place))
}

#[inline]
pub fn integer_of(value: ValueRef) -> Option<i64> {
    if let ValueRef::Integer(number) = value { Some(number) } else { None }
}

//! Parsing of lists of dice and operator codes.

use super::{Error, Operator};
use crate::text::parse::{ParseIntegerError, normalize_lookalikes, parse_integer};

/// The number that a playing card's letter stands for.
pub(super) fn card(word: &str) -> Option<i64> {
    match word {
        "A" | "a" => Some(1),
        "J" | "j" => Some(11),
        "Q" | "q" => Some(12),
        "K" | "k" => Some(13),
        _ => None,
    }
}

/// Reads `1 2 3`, `1,2,3`, `[1 2 3]`, `{1, 2, 3}` or `A J Q K`.
pub fn parse_dice(text: &str) -> Result<Vec<i64>, Error> {
    parse_list(text, |word| card(word).map_or_else(|| parse_integer(word), Ok))
        .map_err(|cause| Error::BadInput(format!("{cause}; write dice like 1 2 3")))
}

/// Reads operator codes, which are listed like dice: `1,3`, `{PLUS, TIMES}` or `[+, *]`.
pub fn parse_codes(text: &str) -> Result<Vec<i64>, Error> {
    parse_list(text, |word| {
        named_operator(word).map_or_else(|| parse_integer(word), |operator| Ok(operator.code()))
    })
    .map_err(|cause| Error::BadInput(format!("{cause}; write codes like 1,3")))
}

/// An operator by its sign, or by the name of a program's constant, such as `Operator.PLUS`.
fn named_operator(word: &str) -> Option<Operator> {
    let word = word.trim_matches(['\'', '"']).rsplit('.').next()?.to_lowercase();
    Some(match word.as_str() {
        "plus" | "add" | "addition" => Operator::Add,
        "minus" | "sub" | "subtract" | "subtraction" => Operator::Subtract,
        "times" | "mul" | "mult" | "multiply" | "multiplication" => Operator::Multiply,
        "divide" | "div" | "division" | "divided_by" => Operator::Divide,
        "modulo" | "modulus" | "rem" | "remainder" => Operator::Remainder,
        "power" | "pow" => Operator::Power,
        sign => Operator::strip_prefix(sign).filter(|(_, rest)| rest.is_empty())?.0,
    })
}

fn parse_list(
    text: &str,
    read: impl Fn(&str) -> Result<i64, ParseIntegerError>,
) -> Result<Vec<i64>, ParseIntegerError> {
    let text = normalize_lookalikes(text);
    let words = text.split(|c: char| c.is_whitespace() || ",;[]{}()".contains(c));
    words.filter(|word| !word.is_empty()).map(read).collect()
}

//! The tokens as text for SQLite, in which `/` and `%` do what a spreadsheet's user expects.

use super::operands::{after_joined, is_at, starts_value};
use super::tokens::{Kind, Token};

/// Takes the place of `/`, at the same precedence, so that `7 / 2` is 3.5.
const DIVISION: &str = "*1.0/**//";
/// A function that takes the place of `%`, for which SQLite drops fractions.
pub const REMAINDER: &str = "%";
/// The pieces of a call of it. Adding 0 reads text as other arithmetic does.
const OPEN: &str = "\"%\"(";
const BETWEEN: &str = "/*%*/+0,";
const CLOSE: &str = "/*%*/+0)";

/// What the calls of [`REMAINDER`] do to one token.
#[derive(Clone, Default)]
struct Calls {
    opened: usize,
    is_parted: bool,
    closed: usize,
}

fn calls_of_remainder(tokens: &[Token]) -> Vec<Calls> {
    let mut calls = vec![Calls::default(); tokens.len()];
    let mut is_joined = vec![false; tokens.len()];
    for start in (0..tokens.len()).filter(|&place| starts_value(tokens, place)) {
        let mut sign = after_joined(tokens, start, "||");
        while is_at(tokens, sign, "* / %") && starts_value(tokens, sign + 1) && !is_joined[sign] {
            let end = after_joined(tokens, sign + 1, "||");
            is_joined[sign] = true;
            if tokens[sign].is("%") {
                calls[start].opened += 1;
                calls[sign].is_parted = true;
                calls[end - 1].closed += 1;
            }
            sign = end;
        }
    }
    calls
}

/// The statement for SQLite, and where each token starts in it.
pub fn render(tokens: &[Token]) -> (String, Vec<usize>) {
    let mut statement = String::new();
    let mut starts = Vec::new();
    for (token, calls) in tokens.iter().zip(calls_of_remainder(tokens)) {
        statement += if token.follows_space { " " } else { "" };
        starts.push(statement.len());
        statement += &OPEN.repeat(calls.opened);
        match token.kind {
            Kind::Name if !token.text.starts_with(['"', '`']) => {
                statement += &format!("/**/`{}`/**/", token.text);
            }
            _ if calls.is_parted => statement += BETWEEN,
            _ if token.is("/") => statement += DIVISION,
            _ => statement += &token.text,
        }
        statement += &CLOSE.repeat(calls.closed);
    }
    (statement, starts)
}

/// Undoes [`render`] in the text by which SQLite names a column.
pub fn as_typed(rendered: &str) -> String {
    let pieces = [(BETWEEN, "%"), (CLOSE, ""), (OPEN, ""), (DIVISION, "/")];
    let mut typed =
        pieces.iter().fold(rendered.to_owned(), |text, (from, to)| text.replace(from, to));
    if typed.contains("`/**/") {
        typed = typed.replace("/**/", "").replace('`', "");
    }
    typed.trim().to_owned()
}

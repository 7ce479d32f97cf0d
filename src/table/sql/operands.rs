//! Where a value starts and ends among the tokens, however it is written.

use super::tokens::{BEFORE_A_VALUE, Kind, Token, after_brackets};

pub const ARITHMETIC: &str = "+ - * / %";

pub fn is_at(tokens: &[Token], place: usize, any: &str) -> bool {
    tokens.get(place).is_some_and(|token| token.is(any))
}

/// Whether the token before `place` is one of these.
pub fn follows(tokens: &[Token], place: usize, any: &str) -> bool {
    place > 0 && is_at(tokens, place - 1, any)
}

pub fn starts_value(tokens: &[Token], place: usize) -> bool {
    let is_keyword = |token: &Token| {
        token.is(BEFORE_A_VALUE) || token.is("all from in glob escape limit offset")
    };
    let can_start = tokens.get(place).is_some_and(|token| match token.kind {
        Kind::Sign => token.is("( + -"),
        _ => token.is("case") || !is_keyword(token),
    });
    let is_awaited =
        tokens[..place.min(tokens.len())].last().is_none_or(|before| match before.kind {
            Kind::Sign => !before.is(") ."),
            _ => is_keyword(before),
        });
    can_start && is_awaited
}

/// The place after the name, constant, call, `case` or brackets at `place`, with any sign before it.
fn after_value(tokens: &[Token], mut place: usize) -> usize {
    let is = |place, any| is_at(tokens, place, any);
    while is(place, "+ -") {
        place += 1;
    }
    place = match place {
        _ if is(place, "case") => parts_of_case(tokens, place).last().unwrap_or(place) + 1,
        _ if is(place, "(") => after_brackets(tokens, place),
        _ if is(place + 1, "(") => after_brackets(tokens, place + 1),
        _ if is(place + 1, ".") => place + 3,
        _ => place + 1,
    };
    while is(place, "filter over collate") {
        place = if is(place + 1, "(") { after_brackets(tokens, place + 1) } else { place + 2 };
    }
    place.min(tokens.len())
}

/// The place after the values from `place` on that these signs join.
pub fn after_joined(tokens: &[Token], place: usize, signs: &str) -> usize {
    let mut end = after_value(tokens, place);
    while is_at(tokens, end, signs) {
        end = after_value(tokens, end + 1);
    }
    end
}

/// One side of a comparison.
pub fn operand(tokens: &[Token], place: usize) -> &[Token] {
    &tokens[place.min(tokens.len())..after_joined(tokens, place, "+ - * / % ||")]
}

/// The places of each `when` of the `case` at `place`, and of its `end`.
pub fn parts_of_case(tokens: &[Token], place: usize) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    let inside = (place..tokens.len()).map_while(move |at| {
        let has_ended = depth == 0 && at > place;
        let is_part = depth == 1 && tokens[at].is("when end");
        depth += i32::from(tokens[at].is("case")) - i32::from(tokens[at].is("end"));
        (!has_ended).then_some(is_part.then_some(at))
    });
    inside.flatten()
}

/// Without any brackets round the whole.
pub fn bare(mut tokens: &[Token]) -> &[Token] {
    while is_at(tokens, 0, "(") && tokens.len() > 2 && after_brackets(tokens, 0) == tokens.len() {
        tokens = &tokens[1..tokens.len() - 1];
    }
    tokens
}

//! The tokenizer, which also checks an equation's syntax.

use super::{Equation, Token};
use crate::dice::notation::card;
use crate::dice::operator::Precedence;
use crate::dice::{Error, Operator, Rules};
use crate::text::parse::{excerpt, normalize_lookalikes, parse_integer};

const MAX_NESTING: usize = 100;
/// How much of the preceding text an error quotes, to locate itself.
const QUOTED_CHARACTERS: usize = 20;
const OPENING: [char; 3] = ['(', '[', '{'];

fn bad_input(message: impl Into<String>) -> Error {
    Error::BadInput(message.into())
}

/// Reads the card, or the number, perhaps signed, that starts `text`.
fn strip_number(text: &str) -> Option<Result<(i64, &str), Error>> {
    if let Some(die) = text.get(..1).and_then(card)
        && (!text[1..].starts_with(char::is_alphabetic)
            || Operator::strip_prefix(&text[1..]).is_some())
    {
        return Some(Ok((die, &text[1..])));
    }
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &text[..text.len() - rest.len()];
    (rest.len() < unsigned.len())
        .then(|| Ok((parse_integer(number).map_err(|e| bad_input(e.to_string()))?, rest)))
}

impl Equation {
    /// Reads one side of an equation.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let lower = normalize_lookalikes(text).to_lowercase();
        let mut tokens = Vec::new();
        let mut depth = 0;
        let mut after_bracket = false;
        let mut rest = lower.trim_start();
        loop {
            let expects_operand = !matches!(tokens.last(), Some(Token::Die(_) | Token::Close));
            let follows_bracket = std::mem::take(&mut after_bracket);
            if expects_operand && let Some(number) = strip_number(rest) {
                let (die, after) = number?;
                tokens.push(Token::Die(die));
                rest = after;
            } else if expects_operand && let Some(after) = rest.strip_prefix(OPENING) {
                depth += 1;
                tokens.push(Token::Open);
                rest = after;
            } else if expects_operand
                && tokens.last() != Some(&Token::Negate)
                && let Some(after) = rest.strip_prefix('-')
            {
                tokens.push(Token::Negate);
                rest = after;
            } else if !expects_operand && let Some((operator, after)) = Operator::strip_prefix(rest)
            {
                tokens.push(Token::Operator(operator));
                rest = after;
            } else if !expects_operand
                && depth > 0
                && let Some(after) = rest.strip_prefix([')', ']', '}'])
            {
                depth -= 1;
                after_bracket = true;
                // Brackets around one die, as in `(-3)`, group nothing and are allowed under any
                // rules.
                match tokens[..] {
                    [.., Token::Open, Token::Die(_)] => drop(tokens.remove(tokens.len() - 2)),
                    _ => tokens.push(Token::Close),
                }
                rest = after;
            } else if !expects_operand && depth == 0 && rest.is_empty() {
                return Self(tokens).within_limits();
            } else if !expects_operand
                && (rest.starts_with(OPENING) || follows_bracket && strip_number(rest).is_some())
            {
                if ends_in_divisor(&tokens) {
                    return Err(bad_input(format!(
                        "it is not clear whether {:?} multiplies or is part of the divisor; \
                         write * before it, or add brackets",
                        excerpt(rest)
                    )));
                }
                tokens.push(Token::Operator(Operator::Multiply));
            } else if rest
                .strip_prefix('.')
                .is_some_and(|decimals| decimals.starts_with(|c: char| c.is_ascii_digit()))
            {
                return Err(bad_input("decimals are not read; write a fraction, such as 1/5"));
            } else {
                let read = lower[..lower.len() - rest.len()].trim();
                let start =
                    read.char_indices().rev().nth(QUOTED_CHARACTERS - 1).map_or(0, |(at, _)| at);
                let location = match read {
                    "" => String::new(),
                    _ => format!(" after {:?}", &read[start..]),
                };
                let expected = match (expects_operand, depth) {
                    (true, _) => "a whole number",
                    (false, 0) => "an operator",
                    (false, _) => "an operator or a closing bracket",
                };
                let found =
                    if rest.is_empty() { "the end".into() } else { format!("{:?}", excerpt(rest)) };
                return Err(bad_input(format!(
                    "expected {expected}{location}, found {found}; write it like \"1 + 2 * 3\""
                )));
            }
            rest = rest.trim_start();
        }
    }

    /// Refuses more dice, or deeper brackets, than an equation may have.
    fn within_limits(self) -> Result<Self, Error> {
        let mut depth = 0;
        for token in &self.0 {
            depth += usize::from(*token == Token::Open);
            depth -= usize::from(*token == Token::Close);
            if depth > MAX_NESTING {
                return Err(bad_input(format!(
                    "brackets are nested more than {MAX_NESTING} deep; remove some"
                )));
            }
        }
        Rules::CLASSROOM.check_count(self.dice().len()).map(|()| self)
    }
}

/// Whether the operand that ends `tokens` divides what stands before it.
fn ends_in_divisor(tokens: &[Token]) -> bool {
    let mut depth = 0;
    for token in tokens.iter().rev() {
        match token {
            Token::Close => depth += 1,
            Token::Open if depth == 0 => break,
            Token::Open => depth -= 1,
            Token::Operator(operator)
                if depth == 0 && operator.precedence() != Precedence::Power =>
            {
                return matches!(operator, Operator::Divide | Operator::Remainder);
            }
            _ => {}
        }
    }
    false
}

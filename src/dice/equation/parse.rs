//! Text to tokens, and tokens to an expression under a rule of grouping.

use super::{Equation, Expression, Token};
use crate::dice::operator::Binding;
use crate::dice::{Error, Grouping, Operator, Rules};
use crate::text::typed::{excerpt, whole_number};

const MAX_NESTING: usize = 100;

fn bad(message: impl Into<String>) -> Error {
    Error::BadInput(message.into())
}

/// Reads the number, perhaps signed, that starts `text`.
fn strip_number(text: &str) -> Option<Result<(i64, &str), Error>> {
    let unsigned = text.strip_prefix(['-', '−', '–']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = &text[..text.len() - rest.len()];
    (rest.len() < unsigned.len())
        .then(|| Ok((whole_number(number).map_err(|e| bad(e.to_string()))?, rest)))
}

impl Equation {
    /// Reads the left side of an equation.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let lower = text.to_lowercase();
        let mut tokens = Vec::new();
        let mut depth = 0;
        let mut rest = lower.trim_start();
        loop {
            let wants_die = !matches!(tokens.last(), Some(Token::Die(_) | Token::Close));
            if wants_die && let Some(number) = strip_number(rest) {
                let (die, after) = number?;
                tokens.push(Token::Die(die));
                rest = after;
            } else if wants_die && let Some(after) = rest.strip_prefix(['(', '[', '{']) {
                depth += 1;
                if depth > MAX_NESTING {
                    return Err(bad(format!(
                        "brackets are nested more than {MAX_NESTING} deep; remove some"
                    )));
                }
                tokens.push(Token::Open);
                rest = after;
            } else if !wants_die && let Some((operator, after)) = Operator::strip(rest) {
                tokens.push(Token::Operator(operator));
                rest = after;
            } else if !wants_die
                && depth > 0
                && let Some(after) = rest.strip_prefix([')', ']', '}'])
            {
                depth -= 1;
                // Brackets round one die, as in `(-3)`, group nothing and suit any rules.
                match tokens[..] {
                    [.., Token::Open, Token::Die(_)] => drop(tokens.remove(tokens.len() - 2)),
                    _ => tokens.push(Token::Close),
                }
                rest = after;
            } else if !wants_die && depth == 0 && rest.is_empty() {
                let equation = Self(tokens);
                Rules::CLASSROOM.check_count(equation.dice().len())?;
                return Ok(equation);
            } else {
                let column = lower.chars().count() - rest.chars().count() + 1;
                let wanted = match (wants_die, depth) {
                    (true, _) => "a whole number",
                    (false, 0) => "an operator",
                    (false, _) => "an operator or a closing bracket",
                };
                let found =
                    if rest.is_empty() { "the end".into() } else { format!("{:?}", excerpt(rest)) };
                return Err(bad(format!(
                    "expected {wanted} at character {column} of the equation, found {found}; \
                     write it like \"1 + 2 * 3\""
                )));
            }
            rest = rest.trim_start();
        }
    }

    pub(in crate::dice) fn expression(&self, rules: &Rules) -> Result<Expression, Error> {
        for token in &self.0 {
            match token {
                Token::Operator(operator) if !rules.operators.contains(*operator) => {
                    return Err(bad(format!(
                        "{} (code {}) is not among these rules' operators, {}; change `operators` \
                         or `rules`",
                        operator.symbol(),
                        operator.code(),
                        rules.operators
                    )));
                }
                Token::Open if rules.grouping != Grouping::Brackets => {
                    return Err(bad(format!(
                        "brackets are not allowed where grouping is {}; remove them, or set \
                         `grouping` to brackets",
                        rules.grouping
                    )));
                }
                _ => {}
            }
        }
        Ok(Reader { rest: &self.0, grouping: rules.grouping }.steps(None))
    }
}

/// Reads tokens that are known to be well formed.
struct Reader<'a> {
    rest: &'a [Token],
    grouping: Grouping,
}

impl Reader<'_> {
    /// Reads the right side of an operator of binding `after`, or a whole expression.
    fn steps(&mut self, after: Option<Binding>) -> Expression {
        let mut left = self.operand();
        while let [Token::Operator(operator), rest @ ..] = self.rest {
            let binding = operator.binding();
            let goes_first = after.is_none()
                || (self.grouping != Grouping::LeftToRight
                    && (Some(binding) > after || binding == Binding::Power));
            if !goes_first {
                break;
            }
            self.rest = rest;
            left = Expression::step(left, *operator, self.steps(Some(binding)));
        }
        left
    }

    fn operand(&mut self) -> Expression {
        let first = self.rest[0];
        self.rest = &self.rest[1..];
        if let Token::Die(die) = first {
            return Expression::Die(die);
        }
        let inner = self.steps(None);
        self.rest = &self.rest[1..];
        inner
    }
}

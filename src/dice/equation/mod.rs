//! Parsing, evaluating and writing equations.
//!
//! An [`Equation`] is the left side as written: a list of dice, operators and brackets. An
//! [`Expression`] is its syntax tree under one rule of grouping.

mod expression;
mod form;
mod parse;
mod signs;
mod step;
mod structure;
mod worked_answer;
mod write;

pub use expression::Expression;
pub use form::AlgebraicForm;
pub use step::{Operation, RuleViolation, Step};
pub use worked_answer::{FalseClaim, Interpretation, WorkedAnswer};

use super::{Error, Operator, Rational, Rules};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token {
    Die(i64),
    Operator(Operator),
    /// A minus sign before a bracket or a card.
    Negate,
    Open,
    Close,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Equation(Vec<Token>);

impl Equation {
    /// Dice with one operator code between each pair.
    pub fn from_codes(dice: &[i64], codes: &[i64]) -> Result<Self, Error> {
        Rules::CLASSROOM.check_count(dice.len())?;
        let Some((&first, rest)) = dice.split_first() else {
            return Err(Error::BadInput("there are no dice; give at least one".into()));
        };
        if codes.len() != rest.len() {
            return Err(Error::BadInput(format!(
                "there must be one operator code between each pair of dice: give {}, not {}",
                rest.len(),
                codes.len()
            )));
        }
        let mut tokens = vec![Token::Die(first)];
        for (&code, &die) in codes.iter().zip(rest) {
            let operator = Operator::ALL.into_iter().find(|operator| operator.code() == code);
            let operator = operator.ok_or_else(|| {
                Error::BadInput(format!(
                    "{code} is not an operator code; use 1 for +, 2 for -, 3 for *, 4 for /, 5 \
                     for %, 6 for ^ or 7 for root"
                ))
            })?;
            tokens.extend([Token::Operator(operator), Token::Die(die)]);
        }
        Ok(Self(tokens))
    }

    pub fn evaluate(&self, rules: &Rules) -> Result<Rational, Error> {
        Ok(self.expression(rules)?.evaluate(rules)?)
    }

    /// The steps in evaluation order, each like `3 - (8/3) = 1/3`.
    pub fn steps(&self, rules: &Rules) -> Result<Vec<String>, Error> {
        let mut steps = Vec::new();
        self.expression(rules)?.evaluate_with(rules, &mut |step| steps.push(step.to_string()))?;
        Ok(steps)
    }

    pub fn dice(&self) -> Vec<i64> {
        let die = |token: &Token| if let Token::Die(die) = token { Some(*die) } else { None };
        self.0.iter().filter_map(die).collect()
    }

    pub fn codes(&self) -> Vec<i64> {
        let code = |token: &Token| {
            if let Token::Operator(operator) = token { Some(operator.code()) } else { None }
        };
        self.0.iter().filter_map(code).collect()
    }
}

impl std::fmt::Display for Equation {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let is_negated = |index: usize| self.0[..index].ends_with(&[Token::Negate]);
        self.0.iter().enumerate().try_for_each(|(index, token)| match token {
            // Without the brackets, the sign would read back as part of the die.
            Token::Die(die) if is_negated(index) => write!(f, "({die})"),
            Token::Die(die @ ..0) => write!(f, "({die})"),
            Token::Die(die) => write!(f, "{die}"),
            Token::Operator(operator) => write!(f, " {} ", operator.symbol()),
            Token::Negate => f.write_str("-"),
            Token::Open => f.write_str("("),
            Token::Close => f.write_str(")"),
        })
    }
}

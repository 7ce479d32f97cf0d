//! Tokens to an expression, under a rule of grouping.

use super::{Breach, Equation, Expression, Token};
use crate::dice::operator::Binding;
use crate::dice::{Grouping, Operator, Rules};

impl Equation {
    /// The structure, if the rules allow its operators and brackets. Brackets that only spell out
    /// the rules' own order of steps are always allowed.
    pub(in crate::dice) fn expression(&self, rules: &Rules) -> Result<Expression, Breach> {
        for token in &self.0 {
            let used = match token {
                Token::Operator(operator) => *operator,
                Token::Negate => Operator::Subtract,
                _ => continue,
            };
            if !rules.operators.contains(used) {
                return Err(Breach::Operator { used, allowed: rules.operators });
            }
        }
        let expression = self.structure(rules.grouping);
        if rules.grouping != Grouping::Brackets && self.0.contains(&Token::Open) {
            let mut bare = self.clone();
            bare.0.retain(|token| !matches!(token, Token::Open | Token::Close));
            if bare.structure(rules.grouping) != expression {
                return Err(Breach::Brackets(rules.grouping));
            }
        }
        Ok(expression)
    }

    pub(super) fn structure(&self, grouping: Grouping) -> Expression {
        Reader { rest: &self.0, grouping }.steps(None)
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
        match first {
            Token::Die(die) => Expression::Die(die),
            // As at school, a power comes before the sign.
            Token::Negate => Expression::Negated(self.steps(Some(Binding::Power)).into()),
            _ => {
                let inner = self.steps(None);
                self.rest = &self.rest[1..];
                inner
            }
        }
    }
}

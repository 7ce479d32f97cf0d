//! Builds the syntax tree from the tokens, by precedence climbing.

use super::{Equation, Expression, RuleViolation, Token};
use crate::dice::operator::Precedence;
use crate::dice::{Grouping, Operator, Rules};

impl Equation {
    /// The syntax tree, if the rules allow its operators and brackets. Brackets that only restate
    /// the rules' order of evaluation are always allowed.
    pub(in crate::dice) fn expression(&self, rules: &Rules) -> Result<Expression, RuleViolation> {
        for token in &self.0 {
            let used = match token {
                Token::Operator(operator) => *operator,
                Token::Negate => Operator::Subtract,
                _ => continue,
            };
            if !rules.operators.contains(used) {
                return Err(RuleViolation::Operator { used, allowed: rules.operators });
            }
        }
        let expression = self.to_tree(rules.grouping);
        if rules.grouping != Grouping::Brackets && self.0.contains(&Token::Open) {
            let mut unbracketed = self.clone();
            unbracketed.0.retain(|token| !matches!(token, Token::Open | Token::Close));
            if unbracketed.to_tree(rules.grouping) != expression {
                return Err(RuleViolation::Brackets(rules.grouping));
            }
        }
        Ok(expression)
    }

    pub(super) fn to_tree(&self, grouping: Grouping) -> Expression {
        TreeBuilder { rest: &self.0, grouping }.expression(None)
    }
}

/// Reads tokens that are known to be well formed.
struct TreeBuilder<'a> {
    rest: &'a [Token],
    grouping: Grouping,
}

impl TreeBuilder<'_> {
    /// Reads the right operand of an operator of precedence `after`, or else a complete expression.
    fn expression(&mut self, after: Option<Precedence>) -> Expression {
        let mut left = self.operand();
        while let [Token::Operator(operator), rest @ ..] = self.rest {
            let precedence = operator.precedence();
            let goes_first = after.is_none()
                || (self.grouping != Grouping::LeftToRight
                    && (Some(precedence) > after || precedence == Precedence::Power));
            if !goes_first {
                break;
            }
            self.rest = rest;
            left = Expression::step(left, *operator, self.expression(Some(precedence)));
        }
        left
    }

    fn operand(&mut self) -> Expression {
        let first = self.rest[0];
        self.rest = &self.rest[1..];
        match first {
            Token::Die(die) => Expression::Die(die),
            // As at school, a power comes before the sign.
            Token::Negate => Expression::Negated(self.expression(Some(Precedence::Power)).into()),
            _ => {
                let inner = self.expression(None);
                self.rest = &self.rest[1..];
                inner
            }
        }
    }
}

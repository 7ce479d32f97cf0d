//! An equation's structure: which step feeds which.

use std::rc::Rc;

use super::Token;
use super::step::{Breach, Operation, Step};
use crate::dice::operator::Binding;
use crate::dice::{Grouping, Operator, Rational, Rules};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expression {
    Die(i64),
    /// Only people write this: no solver negates.
    Negated(Rc<Expression>),
    Step(Rc<(Expression, Operator, Expression)>),
}

impl Expression {
    pub fn step(left: Self, operator: Operator, right: Self) -> Self {
        Self::Step(Rc::new((left, operator, right)))
    }

    pub fn evaluate(&self, rules: &Rules) -> Result<Rational, Breach> {
        self.work_out(rules, &mut |_| {})
    }

    /// Evaluates, and shows `visit` each step in the order of working.
    pub fn work_out(
        &self,
        rules: &Rules,
        visit: &mut impl FnMut(Step),
    ) -> Result<Rational, Breach> {
        let (left, operator, right) = match self {
            Self::Die(die) => return Ok(Rational::from(*die)),
            Self::Negated(inner) => (0.into(), Operator::Subtract, inner.work_out(rules, visit)?),
            Self::Step(step) => {
                (step.0.work_out(rules, visit)?, step.1, step.2.work_out(rules, visit)?)
            }
        };
        let operation = Operation { left, operator, right };
        let value =
            rules.apply(left, operator, right).map_err(|cause| Breach::Step(operation, cause))?;
        visit(Step { operation, value });
        Ok(value)
    }

    /// Appends the tokens that read back as this very structure.
    pub(super) fn write(&self, grouping: Grouping, tokens: &mut Vec<Token>) {
        let (left, operator, right) = match self {
            Self::Die(die) => return tokens.push(Token::Die(*die)),
            Self::Negated(inner) => {
                tokens.extend([Token::Open, Token::Negate, Token::Open]);
                inner.write(grouping, tokens);
                return tokens.extend([Token::Close, Token::Close]);
            }
            Self::Step(step) => &**step,
        };
        let outer = operator.binding();
        let write_side = |side: &Self, runs_on: bool, tokens: &mut Vec<Token>| {
            let bracketed = match side {
                Self::Step(inner) if grouping == Grouping::Brackets => {
                    inner.1.binding() < outer || (inner.1.binding() == outer && !runs_on)
                }
                _ => false,
            };
            if bracketed {
                tokens.push(Token::Open);
            }
            side.write(grouping, tokens);
            if bracketed {
                tokens.push(Token::Close);
            }
        };
        write_side(left, outer != Binding::Power, tokens);
        tokens.push(Token::Operator(*operator));
        write_side(right, outer == Binding::Power, tokens);
    }
}

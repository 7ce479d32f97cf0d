//! The syntax tree of an equation.

use std::rc::Rc;

use super::step::{Operation, RuleViolation, Step};
use crate::dice::{Operator, Rational, Rules};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expression {
    Die(i64),
    /// Only in submitted answers: no solver negates.
    Negated(Rc<Expression>),
    Step(Rc<(Expression, Operator, Expression)>),
}

impl Expression {
    pub fn step(left: Self, operator: Operator, right: Self) -> Self {
        Self::Step(Rc::new((left, operator, right)))
    }

    pub fn evaluate(&self, rules: &Rules) -> Result<Rational, RuleViolation> {
        self.evaluate_with(rules, &mut |_| {})
    }

    /// Evaluates, calling `visit` with each step in order.
    pub fn evaluate_with(
        &self,
        rules: &Rules,
        visit: &mut impl FnMut(Step),
    ) -> Result<Rational, RuleViolation> {
        let (left, operator, right) = match self {
            Self::Die(die) => return Ok(Rational::from(*die)),
            Self::Negated(inner) => {
                (0.into(), Operator::Subtract, inner.evaluate_with(rules, visit)?)
            }
            Self::Step(step) => {
                (step.0.evaluate_with(rules, visit)?, step.1, step.2.evaluate_with(rules, visit)?)
            }
        };
        let operation = Operation { left, operator, right };
        let value = rules
            .apply(left, operator, right)
            .map_err(|cause| RuleViolation::Step(operation, cause))?;
        visit(Step { operation, value });
        Ok(value)
    }
}

//! An equation's structure: which step feeds which.

use std::rc::Rc;

use super::Token;
use crate::dice::operator::Binding;
use crate::dice::value::Illegal;
use crate::dice::{Division, Grouping, Operator, Rules, Value};

#[derive(Debug, Clone)]
pub enum Expression {
    Die(i64),
    Step(Rc<(Expression, Operator, Expression)>),
}

#[derive(Debug)]
pub struct IllegalStep {
    left: Value,
    operator: Operator,
    right: Value,
    cause: Illegal,
}

impl std::fmt::Display for IllegalStep {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = |value: Value| match value.whole() {
            Some(0..) => value.to_string(),
            _ => format!("({value})"),
        };
        let (left, right) = (shown(self.left), shown(self.right));
        write!(f, "the step {left} {} {right} is not legal: {}", self.operator.symbol(), self.cause)
    }
}

/// What is left of an expression when the order and bracketing within each sum and each product
/// are forgotten. Solutions with equal shapes count as the same.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Die(i64),
    /// The terms of a sum or a product, sorted, each flagged if it is subtracted or divided by.
    Terms(Binding, Vec<(bool, Shape)>),
    Step(Operator, Box<(Shape, Shape)>),
}

impl Expression {
    pub fn step(left: Self, operator: Operator, right: Self) -> Self {
        Self::Step(Rc::new((left, operator, right)))
    }

    pub fn evaluate(&self, rules: &Rules) -> Result<Value, IllegalStep> {
        match self {
            Self::Die(die) => Ok(Value::from(*die)),
            Self::Step(step) => {
                let left = step.0.evaluate(rules)?;
                let operator = step.1;
                let right = step.2.evaluate(rules)?;
                rules.apply(left, operator, right).map_err(|cause| IllegalStep {
                    left,
                    operator,
                    right,
                    cause,
                })
            }
        }
    }

    /// Appends the tokens that read back as this very structure.
    pub(super) fn write(&self, grouping: Grouping, tokens: &mut Vec<Token>) {
        let (left, operator, right) = match self {
            Self::Die(die) => return tokens.push(Token::Die(*die)),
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
            tokens.extend(bracketed.then_some(Token::Open));
            side.write(grouping, tokens);
            tokens.extend(bracketed.then_some(Token::Close));
        };
        write_side(left, outer != Binding::Power, tokens);
        tokens.push(Token::Operator(*operator));
        write_side(right, outer == Binding::Power, tokens);
    }

    pub fn shape(&self, rules: &Rules) -> Shape {
        let (left, operator, right) = match self {
            Self::Die(die) => return Shape::Die(*die),
            Self::Step(step) => (step.0.shape(rules), step.1, step.2.shape(rules)),
        };
        let inverts = match operator {
            Operator::Add | Operator::Multiply => false,
            Operator::Subtract => true,
            // A truncating division does not undo a product, so it cannot move within one.
            Operator::Divide if rules.division != Division::Truncate => true,
            _ => return Shape::Step(operator, Box::new((left, right))),
        };
        let mut terms = Vec::new();
        for (side, inverted) in [(left, false), (right, inverts)] {
            match side {
                Shape::Terms(binding, inner) if binding == operator.binding() => {
                    terms.extend(inner.into_iter().map(|(flag, term)| (flag != inverted, term)));
                }
                term => terms.push((inverted, term)),
            }
        }
        terms.sort();
        Shape::Terms(operator.binding(), terms)
    }
}

//! One step of an equation, and the ways in which an equation can break the rules.

use std::fmt::{Display, Formatter};

use crate::dice::rational::IllegalStep;
use crate::dice::{Error, Grouping, Operator, Operators, Rational};

/// The operands and operator of a step.
#[derive(Debug, Clone, Copy)]
pub struct Operation {
    pub left: Rational,
    pub operator: Operator,
    pub right: Rational,
}

/// A legal step.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub operation: Operation,
    pub value: Rational,
}

impl Display for Operation {
    fn fmt(&self, f: &mut Formatter) -> std::fmt::Result {
        let format_operand = |value: Rational| match value.as_integer() {
            Some(0..) => value.to_string(),
            _ => format!("({value})"),
        };
        write!(
            f,
            "{} {} {}",
            format_operand(self.left),
            self.operator.symbol(),
            format_operand(self.right)
        )
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter) -> std::fmt::Result {
        write!(f, "{} = {}", self.operation, self.value)
    }
}

/// Why a well-formed equation has no value under the rules.
#[derive(Debug)]
pub enum RuleViolation {
    Operator { used: Operator, allowed: Operators },
    Brackets(Grouping),
    Step(Operation, IllegalStep),
}

impl RuleViolation {
    /// A short message for the equation's author, who cannot change the rules.
    pub fn note(&self) -> String {
        match self {
            Self::Operator { used, .. } => format!("uses {}, which is not allowed", used.symbol()),
            Self::Brackets(Grouping::LeftToRight) => "does not work from left to right".into(),
            Self::Brackets(_) => "needs brackets, which are not allowed".into(),
            Self::Step(operation, cause) => {
                let reason = match cause {
                    IllegalStep::NotInteger if operation.operator == Operator::Divide => {
                        "leaves a remainder"
                    }
                    IllegalStep::NotInteger => "is not whole",
                    IllegalStep::ByZero => "divides by zero",
                    IllegalStep::TooLarge => "is too large",
                    IllegalStep::RemainderOfFraction => "needs whole numbers",
                    IllegalStep::Irrational => "is not rational",
                    IllegalStep::PowerOfZero | IllegalStep::NegativeBase => "has no value",
                    IllegalStep::NotPositive => "is not above zero",
                };
                format!("{operation} {reason}")
            }
        }
    }
}

impl From<RuleViolation> for Error {
    fn from(violation: RuleViolation) -> Self {
        match violation {
            RuleViolation::Operator { used, allowed } => Self::BadInput(format!(
                "{} (code {}) is not among these rules' operators, {allowed}; change `operators` \
                 or `rules`",
                used.symbol(),
                used.code()
            )),
            RuleViolation::Brackets(grouping) => Self::BadInput(format!(
                "brackets are not allowed where grouping is {grouping}; remove them, or set \
                 `grouping` to brackets"
            )),
            RuleViolation::Step(operation, cause) => {
                Self::IllegalStep(format!("the step {operation} is not legal: {cause}"))
            }
        }
    }
}

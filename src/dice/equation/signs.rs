//! Elimination of unary minus.
//!
//! No rules let a player negate a value, yet people write `-(2 - 8)` for `8 - 2`, and `-3 + 27` for
//! `27 - 3`. Such an equation is accepted if the same dice give an equivalent one without the sign.

use super::{Equation, Expression};
use crate::dice::{Operator, Order, Rules};

/// Rewrites without unary minus of an expression and of its negation, where they exist.
struct Unsigned {
    same: Option<Expression>,
    opposite: Option<Expression>,
}

impl Unsigned {
    fn negated(self) -> Self {
        Self { same: self.opposite, opposite: self.same }
    }
}

impl Expression {
    /// An equation that the rules allow and that means the same, with no sign but those of `dice`.
    pub(in crate::dice) fn without_signs(&self, rules: &Rules, dice: &[i64]) -> Option<Equation> {
        let unsigned = self.unsigned(rules, dice).same?;
        let equation = Equation::from_expression(&unsigned, rules);
        let reads_back = equation.to_tree(rules.grouping) == unsigned;
        (reads_back && unsigned.evaluate(rules).is_ok()).then_some(equation)
    }

    fn unsigned(&self, rules: &Rules, dice: &[i64]) -> Unsigned {
        let (left, operator, right) = match self {
            &Self::Die(die) => {
                let has_sign = die < 0 && !dice.contains(&die);
                return match die
                    .checked_neg()
                    .filter(|magnitude| has_sign && dice.contains(magnitude))
                {
                    Some(magnitude) => {
                        Unsigned { same: None, opposite: Some(Self::Die(magnitude)) }
                    }
                    None => Unsigned { same: Some(self.clone()), opposite: None },
                };
            }
            Self::Negated(inner) => return inner.unsigned(rules, dice).negated(),
            Self::Step(step) => {
                (step.0.unsigned(rules, dice), step.1, step.2.unsigned(rules, dice))
            }
        };
        let join = |left: &Option<Self>, operator, right: &Option<Self>| {
            let step = Self::step(left.clone()?, operator, right.clone()?);
            rules.operators.contains(operator).then_some(step)
        };
        let swapped = |left: &Option<Self>, right: &Option<Self>| {
            if rules.order == Order::Any { join(right, Operator::Subtract, left) } else { None }
        };
        // The step, given its left side and that side's negative.
        let with_left = |left: &Option<Self>, opposite_left: &Option<Self>, right: &Unsigned| {
            let as_written = join(left, operator, &right.same);
            match operator {
                Operator::Add => as_written
                    .or_else(|| join(left, Operator::Subtract, &right.opposite))
                    .or_else(|| swapped(opposite_left, &right.same)),
                Operator::Subtract => as_written
                    .or_else(|| join(left, Operator::Add, &right.opposite))
                    .or_else(|| swapped(opposite_left, &right.opposite)),
                Operator::Multiply | Operator::Divide => {
                    as_written.or_else(|| join(opposite_left, operator, &right.opposite))
                }
                Operator::Remainder => as_written.or_else(|| join(left, operator, &right.opposite)),
                Operator::Power | Operator::Root => as_written,
            }
        };
        let same = with_left(&left.same, &left.opposite, &right);
        let opposite = match operator {
            Operator::Add | Operator::Subtract => {
                with_left(&left.opposite, &left.same, &right.negated())
            }
            Operator::Multiply | Operator::Divide | Operator::Remainder => {
                with_left(&left.opposite, &left.same, &right)
            }
            Operator::Power | Operator::Root => None,
        };
        Unsigned { same, opposite }
    }
}

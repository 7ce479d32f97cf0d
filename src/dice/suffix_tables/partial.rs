//! The state of an equation after its first dice: all that affects what the rest can make.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::dice::operator::Precedence;
use crate::dice::{Operator, Rational, Rules};

pub trait PartialEquation: Clone + Eq + Hash + Send + Sync {
    fn first(die: i64) -> Self;

    /// `None` if that takes an illegal step.
    fn extended(&self, rules: &Rules, operator: Operator, die: i64) -> Option<Self>;

    /// The equation's value if it ends here, where that is legal and an integer.
    fn result(&self, rules: &Rules) -> Option<i64>;

    /// The result after one last die.
    fn result_with(&self, rules: &Rules, operator: Operator, die: i64) -> Option<i64>;

    /// Smaller ones are likelier to lead to a target.
    fn magnitude(&self) -> u64;
}

/// From left to right, that is the value so far.
impl PartialEquation for Rational {
    fn first(die: i64) -> Self {
        die.into()
    }

    #[inline]
    fn extended(&self, rules: &Rules, operator: Operator, die: i64) -> Option<Self> {
        rules.apply(*self, operator, die.into()).ok()
    }

    #[inline]
    fn result(&self, _: &Rules) -> Option<i64> {
        self.as_integer()
    }

    #[inline]
    fn result_with(&self, rules: &Rules, operator: Operator, die: i64) -> Option<i64> {
        self.may_give_integer(operator, die.into())
            .then(|| self.extended(rules, operator, die))??
            .as_integer()
    }

    fn magnitude(&self) -> u64 {
        self.numerator().unsigned_abs().saturating_mul(self.denominator().unsigned_abs())
    }
}

/// A step's left side and its operator.
type PendingStep = (Rational, Operator);

/// With precedence, some steps wait for their right side.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct OperatorStack {
    /// Lowest precedence first.
    pending: SmallVec<[PendingStep; 2]>,
    last: Rational,
}

impl OperatorStack {
    /// Evaluates the steps that precede the `next` operator. Returns the steps still pending, and
    /// its left operand.
    #[inline]
    fn reduced(&self, rules: &Rules, next: Operator) -> Option<(&[PendingStep], Rational)> {
        // Powers go from right to left, so none comes before another.
        let waits = |(_, operator): &PendingStep| {
            operator.precedence() < next.precedence() || next.precedence() == Precedence::Power
        };
        let (pending, due) = self.pending.split_at(self.pending.partition_point(waits));
        Some((pending, evaluate(rules, due, self.last)?))
    }
}

#[inline]
fn evaluate(rules: &Rules, pending: &[PendingStep], last: Rational) -> Option<Rational> {
    pending
        .iter()
        .try_rfold(last, |right, &(left, operator)| rules.apply(left, operator, right).ok())
}

impl PartialEquation for OperatorStack {
    fn first(die: i64) -> Self {
        Self { pending: SmallVec::new(), last: die.into() }
    }

    #[inline]
    fn extended(&self, rules: &Rules, operator: Operator, die: i64) -> Option<Self> {
        let (pending, left) = self.reduced(rules, operator)?;
        let mut pending = SmallVec::from_slice(pending);
        // A product that no power can interrupt is taken at once, so that equal ones merge.
        if operator.precedence() == Precedence::Product && !rules.operators.has_powers() {
            return Some(Self { pending, last: left.extended(rules, operator, die)? });
        }
        pending.push((left, operator));
        Some(Self { pending, last: die.into() })
    }

    #[inline]
    fn result(&self, rules: &Rules) -> Option<i64> {
        evaluate(rules, &self.pending, self.last)?.as_integer()
    }

    #[inline]
    fn result_with(&self, rules: &Rules, operator: Operator, die: i64) -> Option<i64> {
        let (pending, left) = self.reduced(rules, operator)?;
        evaluate(rules, pending, left.extended(rules, operator, die)?)?.as_integer()
    }

    fn magnitude(&self) -> u64 {
        self.pending.iter().map(|(left, _)| left.magnitude()).fold(self.last.magnitude(), u64::max)
    }
}

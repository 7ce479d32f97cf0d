//! All that matters of an equation's first dice to what the rest can make.

use std::hash::Hash;

use smallvec::SmallVec;

use crate::dice::operator::Binding;
use crate::dice::{Operator, Rational, Rules};

pub trait Partial: Clone + Eq + Hash + Send + Sync {
    fn first(die: i64) -> Self;

    /// `None` if that takes an illegal step.
    fn then(&self, rules: &Rules, operator: Operator, die: i64) -> Option<Self>;

    /// The equation's value if it ends here, where that is legal and whole.
    fn result(&self, rules: &Rules) -> Option<i64>;

    /// The result after one last die.
    fn result_with(&self, rules: &Rules, operator: Operator, die: i64) -> Option<i64>;

    /// Smaller ones are likelier to lead to a target.
    fn size(&self) -> u64;
}

/// From left to right, that is the value so far.
impl Partial for Rational {
    fn first(die: i64) -> Self {
        die.into()
    }

    #[inline]
    fn then(&self, rules: &Rules, operator: Operator, die: i64) -> Option<Self> {
        rules.apply(*self, operator, die.into()).ok()
    }

    #[inline]
    fn result(&self, _: &Rules) -> Option<i64> {
        self.whole()
    }

    #[inline]
    fn result_with(&self, rules: &Rules, operator: Operator, die: i64) -> Option<i64> {
        self.may_give_whole(operator, die.into()).then(|| self.then(rules, operator, die))??.whole()
    }

    fn size(&self) -> u64 {
        self.numerator().unsigned_abs().saturating_mul(self.denominator().unsigned_abs())
    }
}

/// A step's left side and its operator.
type Waiting = (Rational, Operator);

/// With precedence, some steps wait for their right side.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stack {
    /// Loosest first.
    waiting: SmallVec<[Waiting; 2]>,
    last: Rational,
}

impl Stack {
    /// Takes the steps that come before the `next` operator. Returns the others, and its left side.
    #[inline]
    fn reduced(&self, rules: &Rules, next: Operator) -> Option<(&[Waiting], Rational)> {
        // Powers go from right to left, so none comes before another.
        let waits = |(_, operator): &Waiting| {
            operator.binding() < next.binding() || next.binding() == Binding::Power
        };
        let (waiting, due) = self.waiting.split_at(self.waiting.partition_point(waits));
        Some((waiting, evaluate(rules, due, self.last)?))
    }
}

#[inline]
fn evaluate(rules: &Rules, waiting: &[Waiting], last: Rational) -> Option<Rational> {
    waiting
        .iter()
        .try_rfold(last, |right, &(left, operator)| rules.apply(left, operator, right).ok())
}

impl Partial for Stack {
    fn first(die: i64) -> Self {
        Self { waiting: SmallVec::new(), last: die.into() }
    }

    #[inline]
    fn then(&self, rules: &Rules, operator: Operator, die: i64) -> Option<Self> {
        let (waiting, left) = self.reduced(rules, operator)?;
        let mut waiting = SmallVec::from_slice(waiting);
        // A product that no power can interrupt is taken at once, so that equal ones merge.
        if operator.binding() == Binding::Product && !rules.operators.has_powers() {
            return Some(Self { waiting, last: left.then(rules, operator, die)? });
        }
        waiting.push((left, operator));
        Some(Self { waiting, last: die.into() })
    }

    #[inline]
    fn result(&self, rules: &Rules) -> Option<i64> {
        evaluate(rules, &self.waiting, self.last)?.whole()
    }

    #[inline]
    fn result_with(&self, rules: &Rules, operator: Operator, die: i64) -> Option<i64> {
        let (waiting, left) = self.reduced(rules, operator)?;
        evaluate(rules, waiting, left.then(rules, operator, die)?)?.whole()
    }

    fn size(&self) -> u64 {
        self.waiting.iter().map(|(left, _)| left.size()).fold(self.last.size(), u64::max)
    }
}

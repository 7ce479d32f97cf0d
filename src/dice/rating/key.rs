//! The solution for an answer key, where the rules have no codes.
//!
//! It has the fewest dice, then the fewest fractional steps, then the fewest negative steps, then
//! the greatest product of ease. Each of these adds or multiplies over the steps, so the best
//! derivation of a value is made of the best derivations of its operands. Ties go to the first in
//! the plan.

use super::memo::{Hit, Memo, NodeCache, PlannedSet, Summary};
use super::score::{Score, ease};
use crate::dice::answer::NearMisses;
use crate::dice::equation::{Expression, Step};
use crate::dice::split_search::LastStep;
use crate::dice::window::Window;
use crate::dice::{Answer, Equation, Error};

pub fn keys(
    set: PlannedSet,
    targets: &[i64],
    cache: Option<&NodeCache<BestDerivation>>,
) -> Result<Vec<Answer>, Error> {
    let memo = Memo::fill(set, cache)?;
    let span = Window::spanning(targets);
    // A row's values are never binary-searched, and a wide span gains too little to risk a second
    // pass.
    let is_narrow = !set.rules.is_row() && span.high.abs_diff(span.low) < 32;
    for margin in [2, 64].into_iter().filter(|_| is_narrow) {
        let (low, high) = (span.low.saturating_sub(margin), span.high.saturating_add(margin));
        let answers = keys_within(Window { low, high }, set, &memo, targets);
        // A nearest miss is final if no value outside the window can be as near.
        let is_certain = |(&target, answer): (&i64, &Answer)| match *answer {
            Answer::Solved(_) => true,
            Answer::Missed { nearest } => nearest.is_some_and(|nearest| {
                nearest.abs_diff(target) <= target.abs_diff(low).min(target.abs_diff(high))
            }),
        };
        if targets.iter().zip(&answers).all(is_certain) {
            return Ok(answers);
        }
    }
    Ok(keys_within(Window::ALL, set, &memo, targets))
}

/// Each target's key, or else its nearest miss in `window`.
fn keys_within(
    window: Window,
    set: PlannedSet,
    memo: &Memo<BestDerivation>,
    targets: &[i64],
) -> Vec<Answer> {
    let mut misses = NearMisses::new(targets);
    let hits = memo.hits(window, targets.len(), |value| misses.locate(targets, value));
    let dice_count = |hit: &Hit<BestDerivation>| set.plan.nodes[hit.node].dice_count;
    let mut best: Vec<Option<&Hit<BestDerivation>>> = vec![None; targets.len()];
    for hit in &hits {
        let is_better = |other: &Hit<BestDerivation>| {
            dice_count(hit) < dice_count(other)
                || dice_count(hit) == dice_count(other)
                    && hit.summary.is_simpler_than(&other.summary)
        };
        if best[hit.target].is_none_or(is_better) {
            best[hit.target] = Some(hit);
        }
    }
    let write = |hit: &Hit<BestDerivation>| {
        Equation::from_expression(&expression(memo, (hit.node, &hit.summary)), set.rules)
    };
    misses.into_answers(targets, best.into_iter().map(|hit| hit.map(write)).collect())
}

fn expression(
    memo: &Memo<BestDerivation>,
    (node, derivation): (usize, &BestDerivation),
) -> Expression {
    let Some(last_step) = derivation.last_step else { return Expression::Die(memo.die(node)) };
    let [left, right] = memo.operands(node, last_step).map(|id| expression(memo, memo.read(id)));
    Expression::step(left, last_step.operator, right)
}

/// The simplest derivation of a value.
#[derive(Clone)]
pub struct BestDerivation {
    fractional_steps: u8,
    negative_steps: u8,
    score: Score,
    last_step: Option<LastStep>,
}

impl BestDerivation {
    #[inline]
    fn is_simpler_than(&self, other: &Self) -> bool {
        let complexity =
            |derivation: &Self| (derivation.fractional_steps, derivation.negative_steps);
        complexity(self) < complexity(other)
            || complexity(self) == complexity(other) && self.score.exceeds(other.score)
    }
}

impl Summary for BestDerivation {
    fn for_die() -> Self {
        Self { fractional_steps: 0, negative_steps: 0, score: Score::for_die(), last_step: None }
    }

    #[inline(always)]
    fn for_step(step: &Step, last_step: LastStep, left: &Self, right: &Self) -> Self {
        let is_fractional = step.value.as_integer().is_none();
        let is_negative = step.value.numerator() < 0;
        Self {
            fractional_steps: left.fractional_steps
                + right.fractional_steps
                + u8::from(is_fractional),
            negative_steps: left.negative_steps + right.negative_steps + u8::from(is_negative),
            score: left.score.times(right.score, ease(step)),
            last_step: Some(last_step),
        }
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        if other.is_simpler_than(self)
            || other.last_step < self.last_step && !self.is_simpler_than(&other)
        {
            *self = other;
        }
    }
}

//! The solution for an answer key, where the rules have no codes.
//!
//! It has the fewest dice, then the fewest fractional steps, then the fewest negative steps, then
//! the greatest product of ease. Each of these adds or multiplies over the steps, so the best way
//! to a value is made of the best ways to its sides. On a tie the first way in the plan stays.

use super::memo::{Hit, Ledger, Note, Origin, PageCache, Set};
use super::score::{Score, ease};
use crate::dice::answer::Misses;
use crate::dice::equation::{Expression, Step};
use crate::dice::window::Window;
use crate::dice::{Answer, Equation, Error};

pub fn keys(
    set: Set,
    targets: &[i64],
    cache: Option<&PageCache<Way>>,
) -> Result<Vec<Answer>, Error> {
    let ledger = Ledger::fill(set, cache)?;
    let span = Window::spanning(targets);
    // A row is never searched by size, and a long span gains too little to risk a second pass.
    let is_narrow = !set.rules.is_row() && span.high.abs_diff(span.low) < 32;
    for margin in [2, 64].into_iter().filter(|_| is_narrow) {
        let (low, high) = (span.low.saturating_sub(margin), span.high.saturating_add(margin));
        let answers = keys_within(Window { low, high }, set, &ledger, targets);
        // A miss stands if no value outside the window can be as near.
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
    Ok(keys_within(Window::ALL, set, &ledger, targets))
}

/// Each target's key, or else its nearest miss in `window`.
fn keys_within(window: Window, set: Set, ledger: &Ledger<Way>, targets: &[i64]) -> Vec<Answer> {
    let mut misses = Misses::new(targets);
    let hits = ledger.hits(window, targets.len(), |value| misses.place(targets, value));
    let dice_count = |hit: &Hit<Way>| set.plan.nodes[hit.node].dice_count;
    let mut best: Vec<Option<&Hit<Way>>> = vec![None; targets.len()];
    for hit in &hits {
        let is_better = |other: &Hit<Way>| {
            dice_count(hit) < dice_count(other)
                || dice_count(hit) == dice_count(other) && hit.note.is_plainer_than(&other.note)
        };
        if best[hit.target].is_none_or(is_better) {
            best[hit.target] = Some(hit);
        }
    }
    let write = |hit: &Hit<Way>| {
        Equation::write_exactly(&expression(ledger, (hit.node, &hit.note)), set.rules)
    };
    misses.into_answers(targets, best.into_iter().map(|hit| hit.map(write)).collect())
}

fn expression(ledger: &Ledger<Way>, (node, way): (usize, &Way)) -> Expression {
    let Some(origin) = way.origin else { return Expression::Die(ledger.die(node)) };
    let [left, right] =
        ledger.operands(node, origin).map(|entry| expression(ledger, ledger.read(entry)));
    Expression::step(left, origin.operator, right)
}

/// The plainest way to a value.
#[derive(Clone)]
pub struct Way {
    fractional_steps: u8,
    negative_steps: u8,
    score: Score,
    origin: Option<Origin>,
}

impl Way {
    #[inline]
    fn is_plainer_than(&self, other: &Self) -> bool {
        let awkward = |way: &Self| (way.fractional_steps, way.negative_steps);
        awkward(self) < awkward(other)
            || awkward(self) == awkward(other) && self.score.exceeds(other.score)
    }
}

impl Note for Way {
    fn of_die() -> Self {
        Self { fractional_steps: 0, negative_steps: 0, score: Score::of_die(), origin: None }
    }

    #[inline(always)]
    fn of_step(step: &Step, origin: Origin, left: &Self, right: &Self) -> Self {
        let is_fractional = step.value.whole().is_none();
        let is_negative = step.value.numerator() < 0;
        Self {
            fractional_steps: left.fractional_steps
                + right.fractional_steps
                + u8::from(is_fractional),
            negative_steps: left.negative_steps + right.negative_steps + u8::from(is_negative),
            score: left.score.times(right.score, ease(step)),
            origin: Some(origin),
        }
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        if other.is_plainer_than(self)
            || other.origin < self.origin && !self.is_plainer_than(&other)
        {
            *self = other;
        }
    }
}

//! The solution for an answer key, where the rules have no codes.
//!
//! It has the fewest dice, then the fewest fractional steps, then the fewest negative steps, then
//! the greatest product of ease. Each of these adds or multiplies over the steps, so the best way
//! to a value is made of the best ways to its sides. On a tie the first way in the plan stays.

use super::ledger::{Entry, Hit, Ledger, Note, Origin, Set};
use super::score::{Score, ease};
use crate::dice::equation::{Expression, Step};
use crate::dice::findings::Misses;
use crate::dice::{Answer, Equation, Error};

pub fn keys(set: Set, targets: &[i64]) -> Result<Vec<Answer>, Error> {
    let mut misses = Misses::new(targets);
    let ledger = Ledger::<Way>::fill(set, |value| misses.place(targets, value))?;
    let way = |hit: &Hit| &ledger.notes[hit.entry as usize];
    let mut best: Vec<Option<&Hit>> = vec![None; targets.len()];
    for hit in &ledger.hits {
        let is_better = |other: &Hit| {
            hit.dice_count < other.dice_count
                || hit.dice_count == other.dice_count && way(hit).is_plainer_than(way(other))
        };
        if best[hit.target].is_none_or(is_better) {
            best[hit.target] = Some(hit);
        }
    }
    let write = |hit: &Hit| Equation::write_exactly(&expression(&ledger, hit.entry), set.rules);
    Ok(misses.into_answers(targets, best.into_iter().map(|hit| hit.map(write)).collect()))
}

fn expression(ledger: &Ledger<Way>, entry: Entry) -> Expression {
    match ledger.notes[entry as usize].origin {
        None => Expression::Die(ledger.values[entry as usize].numerator()),
        Some(Origin { left, operator, right }) => {
            Expression::step(expression(ledger, left), operator, expression(ledger, right))
        }
    }
}

/// The plainest way to a value.
struct Way {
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

    #[inline]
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
        if other.is_plainer_than(self) {
            *self = other;
        }
    }
}

//! One chunk's work: rating problems, filtering them, and tallying and writing those that stay.

use std::ops::Range;

use super::group::{Size, keeps_solutions};
use super::rows::Measured;
use super::tally::{Sums, Totals};
use crate::error::Result;
use crate::experiment::{Problem, ProblemsPlan};
use crate::results::format::problems::ProblemRow;
use crate::results::{Record, RowBuffer};

pub struct Chunk<'a> {
    pub plan: &'a ProblemsPlan,
    pub size: &'a Size,
    pub number: u64,
}

impl Chunk<'_> {
    /// Every problem of the sets with these ranks. A set's targets share their work.
    pub fn whole_sets(
        &self,
        ranks: Range<u64>,
        mut rows: Option<&mut RowBuffer>,
    ) -> Result<Totals> {
        let ProblemsPlan { game, filters, .. } = self.plan;
        let rater = &self.size.rater;
        let targets = game.targets.values();
        let mut totals = Totals::default();
        let mut sums = vec![Sums::default(); targets.len()];
        for rank in ranks {
            let dice = game.supply.dice(&self.size.space.nth(rank.into()));
            let ratings = rater.ratings(&dice)?;
            if !ratings.iter().any(|&rating| self.size.keeps(filters, rating)) {
                continue;
            }
            let needs_solutions = rows.is_some() || filters.solutions.is_some();
            let solutions = if needs_solutions { rater.solution_counts(&dice)? } else { None };
            let keys = if rows.is_some() { rater.keys(&dice)? } else { Vec::new() };
            for (place, (&target, &rating)) in targets.iter().zip(&ratings).enumerate() {
                let solutions = solutions.as_ref().map(|counts| &counts[place]);
                if !(self.size.keeps(filters, rating) && keeps_solutions(filters, solutions)) {
                    continue;
                }
                totals.add(&mut sums[place], self.number, &dice, target, rating);
                if let Some(rows) = &mut rows {
                    Measured {
                        dice: &dice,
                        target,
                        rating,
                        solutions: solutions.cloned(),
                        key: &keys[place],
                    }
                    .into_row(&game.rules, self.size)
                    .write(rows);
                }
            }
        }
        totals.by_target = targets.iter().copied().zip(sums).collect();
        Ok(totals)
    }

    /// One problem. Its row comes back if it passes the filters and `needs_row`.
    pub fn one(
        &self,
        problem: &Problem,
        needs_row: bool,
        totals: &mut Totals,
    ) -> Result<Option<ProblemRow>> {
        let ProblemsPlan { game, filters, .. } = self.plan;
        let rater = &self.size.rater;
        let (dice, target) = (&problem.dice[..], problem.target);
        let rating = rater.rating(dice, target)?;
        if !self.size.keeps(filters, rating) {
            return Ok(None);
        }
        let needs_solutions = needs_row || filters.solutions.is_some();
        let solutions = if needs_solutions { rater.solutions(dice, target)? } else { None };
        if !keeps_solutions(filters, solutions.as_ref()) {
            return Ok(None);
        }
        let mut sums = Sums::default();
        totals.add(&mut sums, self.number, dice, target, rating);
        totals.by_target.entry(target).or_default().merge(sums);
        if !needs_row {
            return Ok(None);
        }
        let key = &rater.key(dice, target)?;
        Ok(Some(Measured { dice, target, rating, solutions, key }.into_row(&game.rules, self.size)))
    }
}

//! One chunk's work: rating problems, filtering them, and tallying and writing those that stay.

use std::ops::Range;

use super::group::{ProblemGroup, accepts_solutions};
use super::rows::RatedProblem;
use super::tally::{ProblemTotals, Sums};
use crate::error::Result;
use crate::experiment::{Problem, ProblemsPlan};
use crate::results::format::problems::ProblemRow;
use crate::results::{Record, RowBuffer};

pub struct ProblemsChunk<'a> {
    pub plan: &'a ProblemsPlan,
    pub group: &'a ProblemGroup,
    pub number: u64,
}

impl ProblemsChunk<'_> {
    /// Adds every problem of the sets with these ranks. A set's targets share their work.
    pub fn add_sets(
        &self,
        ranks: Range<u64>,
        mut rows: Option<&mut RowBuffer>,
    ) -> Result<ProblemTotals> {
        let ProblemsPlan { game, filters, .. } = self.plan;
        let rater = &self.group.rater;
        let targets = game.targets.values();
        let mut totals = ProblemTotals::default();
        let mut sums = vec![Sums::default(); targets.len()];
        for rank in ranks {
            let dice = game.supply.dice(&self.group.space.nth(rank.into()));
            let ratings = rater.ratings(&dice)?;
            if !ratings.iter().any(|&rating| self.group.accepts_rating(filters, rating)) {
                continue;
            }
            let needs_solutions = rows.is_some() || filters.solutions.is_some();
            let solutions = if needs_solutions { rater.solution_counts(&dice)? } else { None };
            let keys = if rows.is_some() { rater.best_answers(&dice)? } else { Vec::new() };
            for (index, (&target, &rating)) in targets.iter().zip(&ratings).enumerate() {
                let solutions = solutions.as_ref().map(|counts| &counts[index]);
                if !(self.group.accepts_rating(filters, rating)
                    && accepts_solutions(filters, solutions))
                {
                    continue;
                }
                totals.add(&mut sums[index], self.number, &dice, target, rating);
                if let Some(rows) = &mut rows {
                    RatedProblem {
                        dice: &dice,
                        target,
                        rating,
                        solutions: solutions.cloned(),
                        key: &keys[index],
                    }
                    .into_row(&game.rules, self.group)
                    .write(rows);
                }
            }
        }
        totals.by_target = targets.iter().copied().zip(sums).collect();
        Ok(totals)
    }

    /// Adds one problem. Returns its row if it passes the filters and `needs_row`.
    pub fn add_problem(
        &self,
        problem: &Problem,
        needs_row: bool,
        totals: &mut ProblemTotals,
    ) -> Result<Option<ProblemRow>> {
        let ProblemsPlan { game, filters, .. } = self.plan;
        let rater = &self.group.rater;
        let (dice, target) = (&problem.dice[..], problem.target);
        let rating = rater.rating(dice, target)?;
        if !self.group.accepts_rating(filters, rating) {
            return Ok(None);
        }
        let needs_solutions = needs_row || filters.solutions.is_some();
        let solutions = if needs_solutions { rater.solution_count(dice, target)? } else { None };
        if !accepts_solutions(filters, solutions.as_ref()) {
            return Ok(None);
        }
        let mut sums = Sums::default();
        totals.add(&mut sums, self.number, dice, target, rating);
        totals.by_target.entry(target).or_default().merge(sums);
        if !needs_row {
            return Ok(None);
        }
        let key = &rater.best_answer(dice, target)?;
        Ok(Some(
            RatedProblem { dice, target, rating, solutions, key }.into_row(&game.rules, self.group),
        ))
    }
}

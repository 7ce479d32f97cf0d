//! Exact totals over problems. Ratings are summed as integer hundredths.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::dice::Rating;
use crate::error::Result;
use crate::experiment::{Problem, Tally, add_each};

/// The totals for each dice count.
#[derive(Default, Serialize, Deserialize)]
pub struct ProblemsTally(pub BTreeMap<usize, ProblemTotals>);

#[derive(Default, Serialize, Deserialize)]
pub struct ProblemTotals {
    /// Solvable problems by their rating.
    pub histogram: Vec<u64>,
    pub by_target: BTreeMap<i64, Sums>,
    pub easiest: Option<ExtremeProblem>,
    pub hardest: Option<ExtremeProblem>,
}

#[derive(Default, Clone, Copy, Serialize, Deserialize)]
pub struct Sums {
    pub problems: u64,
    pub solvable: u64,
    pub ratings: u128,
}

#[derive(Serialize, Deserialize)]
pub struct ExtremeProblem {
    pub rating: Rating,
    /// Breaks ties: each chunk offers only its first.
    chunk: u64,
    pub problem: Problem,
}

impl Sums {
    pub fn merge(&mut self, other: Self) {
        self.problems += other.problems;
        self.solvable += other.solvable;
        self.ratings += other.ratings;
    }
}

impl ProblemTotals {
    /// Counts a problem here and in `sums`, which the caller merges into its target's.
    #[inline]
    pub fn add(
        &mut self,
        sums: &mut Sums,
        chunk: u64,
        dice: &[i64],
        target: i64,
        rating: Option<Rating>,
    ) {
        sums.problems += 1;
        let Some(rating) = rating else { return };
        let hundredths = rating.hundredths() as usize;
        sums.solvable += 1;
        sums.ratings += hundredths as u128;
        if self.histogram.len() <= hundredths {
            self.histogram.resize(hundredths + 1, 0);
        }
        self.histogram[hundredths] += 1;
        let example = || {
            Some(ExtremeProblem { rating, chunk, problem: Problem { dice: dice.to_vec(), target } })
        };
        if self.easiest.as_ref().is_none_or(|easiest| rating < easiest.rating) {
            self.easiest = example();
        }
        if self.hardest.as_ref().is_none_or(|hardest| rating > hardest.rating) {
            self.hardest = example();
        }
    }
}

impl Tally for ProblemsTally {
    /// The experiment has checked that no total can overflow.
    fn merge(&mut self, other: Self) -> Result<()> {
        for (count, other) in other.0 {
            let totals = self.0.entry(count).or_default();
            add_each(&mut totals.histogram, other.histogram);
            for (target, sums) in other.by_target {
                totals.by_target.entry(target).or_default().merge(sums);
            }
            let easiest = totals.easiest.take().into_iter().chain(other.easiest);
            totals.easiest = easiest.min_by_key(|example| (example.rating, example.chunk));
            let hardest = totals.hardest.take().into_iter().chain(other.hardest);
            totals.hardest = hardest.min_by_key(|example| (Reverse(example.rating), example.chunk));
        }
        Ok(())
    }
}

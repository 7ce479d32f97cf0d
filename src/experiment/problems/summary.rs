//! The summary tables of a problems experiment.

use std::collections::BTreeMap;

use super::group::ProblemGroup;
use super::rows::rating_cell;
use super::tally::{ExtremeProblem, ProblemTotals, ProblemsTally, Sums};
use crate::dice::{Bracketed, Rating};
use crate::results::format::problems::{HistogramRow, SummaryRow, TargetRow};
use crate::results::{Decimal, PlannedTable, Record, RowBuffer};

/// Ratings seldom pass 100, so this many are enough to plan for.
const RATINGS_PER_COUNT: u128 = 10_000;

/// `target_rows` bounds the pairs of a count and a target.
pub fn planned(counts: usize, problems: u64, target_rows: u128) -> Vec<PlannedTable> {
    vec![
        PlannedTable::of::<SummaryRow>(counts as u128),
        PlannedTable::of::<HistogramRow>((counts as u128 * RATINGS_PER_COUNT).min(problems.into())),
        PlannedTable::of::<TargetRow>(target_rows),
    ]
}

impl Sums {
    fn mean_rating(&self) -> Option<Decimal> {
        Decimal::ratio(self.ratings, 100 * u128::from(self.solvable))
    }
}

/// Fills one buffer per planned table. Each of `targets` gets a row, even if it has no problems.
pub fn write(
    groups: &BTreeMap<usize, ProblemGroup>,
    targets: &[i64],
    tally: &ProblemsTally,
    tables: &mut [RowBuffer],
) {
    let [summary, histogram, target_rows] = tables else { return };
    let no_problems = ProblemTotals::default();
    for (&dice_count, group) in groups {
        let totals = tally.0.get(&dice_count).unwrap_or(&no_problems);
        let mut by_target: BTreeMap<_, _> =
            targets.iter().map(|&target| (target, Sums::default())).collect();
        by_target.extend(&totals.by_target);
        let mut all = Sums::default();
        for (target, sums) in by_target {
            all.merge(sums);
            let Sums { problems, solvable, .. } = sums;
            TargetRow { dice_count, target, problems, solvable, mean_rating: sums.mean_rating() }
                .write(target_rows);
        }
        for (hundredths, &problems) in
            (0..).zip(&totals.histogram).filter(|&(_, &problems)| problems > 0)
        {
            let rating = Rating::from_hundredths(hundredths);
            HistogramRow {
                dice_count,
                rating: rating_cell(rating),
                tier: group.tier(rating),
                problems,
            }
            .write(histogram);
        }
        let [easiest, hardest] = [&totals.easiest, &totals.hardest].map(Option::as_ref);
        let dice = |example: &ExtremeProblem| Bracketed(&example.problem.dice).to_string();
        SummaryRow {
            dice_count,
            problems: all.problems,
            solvable: all.solvable,
            mean_rating: all.mean_rating(),
            min_rating: easiest.map(|example| rating_cell(example.rating)),
            max_rating: hardest.map(|example| rating_cell(example.rating)),
            easiest: easiest.map(dice),
            easiest_target: easiest.map(|example| example.problem.target),
            hardest: hardest.map(dice),
            hardest_target: hardest.map(|example| example.problem.target),
        }
        .write(summary);
    }
}

//! The summary tables of a jewels experiment.

use super::tally::{EFFORT_SCALE, JewelsTally, Solved, Totals, UNKNOWN_LENGTH};
use crate::error::Result;
use crate::experiment::JewelsPlan;
use crate::jewels::{Solver, Strategy, branching_factor};
use crate::results::format::jewels::{BranchingRow, EffortRow, LengthRow, SummaryRow};
use crate::results::{Decimal, PlannedTable, Record, RowBuffer};
use crate::statistics::{margin, scaled_sum_of_squares};

/// With fewer starts, or for a tree search, a margin would miss more than once in ten.
const MIN_FOR_A_MARGIN: u64 = 30;

pub fn planned(plan: &JewelsPlan, starts: u64) -> Vec<PlannedTable> {
    let strategies = plan.strategies.len() as u128;
    let longest = plan.puzzle.board.cells() as u128 * u128::from(plan.puzzle.jewels.count() - 1);
    // A length may also be 0, or unknown.
    let lengths = (longest + 2).min(starts.into());
    vec![
        PlannedTable::of::<SummaryRow>(strategies),
        PlannedTable::of::<LengthRow>(strategies * lengths),
        PlannedTable::of::<EffortRow>(strategies * EFFORT_SCALE.len() as u128),
        PlannedTable::of::<BranchingRow>(strategies * lengths),
    ]
}

impl Solved {
    fn mean(&self, total: u128) -> Option<Decimal> {
        Decimal::ratio(total, self.count.into())
    }

    /// A figure that means nothing unless some start was solved.
    fn known<T>(&self, figure: T) -> Option<T> {
        (self.count > 0).then_some(figure)
    }
}

fn branching_row(
    solver: &Solver,
    strategy: Strategy,
    length: u32,
    solved: &Solved,
) -> BranchingRow {
    let mean_generated =
        if solved.generated < u128::MAX { solved.mean(solved.generated) } else { None };
    let factor = |_| {
        let factor = branching_factor(solved.generated as f64 / solved.count as f64, length);
        Decimal::from_ten_thousandths((factor * 1e4).round() as u128)
    };
    let bounds = solver.expanded_bounds(strategy, length);
    BranchingRow {
        strategy,
        optimal_length: length,
        mean_generated,
        branching_factor: mean_generated.map(factor),
        expanded_at_least: bounds.as_ref().map(|bounds| *bounds.start()),
        expanded_at_most: bounds.as_ref().map(|bounds| *bounds.end()),
    }
}

/// Fills one `Rows` per planned table. `letters` gives a start by its number.
pub fn write(
    plan: &JewelsPlan,
    solver: &Solver,
    is_sample: bool,
    tally: &JewelsTally,
    letters: impl Fn(u64) -> String,
    tables: &mut [RowBuffer],
) -> Result<()> {
    let [summary, by_length, effort, branching] = tables else { return Ok(()) };
    let no_starts = Totals::default();
    let steps = tally.0.iter().map(|totals| totals.effort.len()).max().unwrap_or(0).max(1);
    for (place, &strategy) in plan.strategies.iter().enumerate() {
        let totals = tally.0.get(place).unwrap_or(&no_starts);
        let mut all = Solved::NONE;
        for (&length, some) in &totals.by_length {
            all.merge(some)?;
            LengthRow {
                strategy,
                optimal_length: (length != UNKNOWN_LENGTH).then_some(length),
                solved: some.count,
                mean_length: some.mean(some.length),
                mean_expanded: some.mean(some.expanded),
                min_expanded: some.known(some.min_expanded),
                max_expanded: some.known(some.max_expanded),
                mean_stored: some.mean(some.stored),
                max_stored: some.known(some.max_stored),
                example: some.known(some.first).map(&letters),
            }
            .write(by_length);
            if length != 0 && length != UNKNOWN_LENGTH {
                branching_row(solver, strategy, length, some).write(branching);
            }
        }
        SummaryRow {
            strategy,
            starts: totals.starts,
            solved: all.count,
            optimal: totals.optimal,
            unsolvable: totals.unsolvable,
            cutoff: totals.cutoff,
            limit: totals.limit,
            mean_length: all.mean(all.length),
            total_expanded: all.known(all.expanded),
            mean_expanded: all.mean(all.expanded),
            max_expanded: all.known(all.max_expanded),
            mean_stored: all.mean(all.stored),
            max_stored: all.known(all.max_stored),
            hardest: all.known(all.hardest).map(&letters),
            mean_margin: (is_sample && !strategy.is_tree_search() && all.count >= MIN_FOR_A_MARGIN)
                .then(|| {
                    Decimal::rounded(margin(
                        all.count,
                        scaled_sum_of_squares(all.count, all.expanded, &totals.squares),
                    )?)
                })
                .flatten(),
        }
        .write(summary);
        let mut solved = 0;
        for (step, &expanded_up_to) in EFFORT_SCALE[..steps].iter().enumerate() {
            solved += totals.effort.get(step).unwrap_or(&0);
            EffortRow { strategy, expanded_up_to, solved }.write(effort);
        }
    }
    Ok(())
}

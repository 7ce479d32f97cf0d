//! The summary tables of a jewels experiment.

use super::tally::{EFFORT_SCALE, JewelsTally, SolvedTotals, StrategyTotals, UNKNOWN_LENGTH};
use crate::error::Result;
use crate::experiment::JewelsPlan;
use crate::jewels::{Solver, Strategy, branching_factor};
use crate::results::format::jewels::{BranchingRow, EffortRow, LengthRow, SummaryRow};
use crate::results::{Decimal, PlannedTable, Record, RowBuffer};
use crate::statistics::{margin_of_error, scaled_sum_of_squares};

/// With fewer starts, or for a tree search, a margin would miss more than once in ten.
const MIN_STARTS_FOR_MARGIN: u64 = 30;

pub fn planned(plan: &JewelsPlan, starts: u64) -> Vec<PlannedTable> {
    let strategies = plan.strategies.len() as u128;
    let longest = u128::from(plan.puzzle.max_solution_length());
    // A length may also be 0, or unknown.
    let lengths = (longest + 2).min(starts.into());
    vec![
        PlannedTable::of::<SummaryRow>(strategies),
        PlannedTable::of::<LengthRow>(strategies * lengths),
        PlannedTable::of::<EffortRow>(strategies * EFFORT_SCALE.len() as u128),
        PlannedTable::of::<BranchingRow>(strategies * lengths),
    ]
}

impl SolvedTotals {
    fn mean(&self, total: u128) -> Option<Decimal> {
        Decimal::ratio(total, self.count.into())
    }

    /// `None` unless some start was solved.
    fn if_any<T>(&self, value: T) -> Option<T> {
        (self.count > 0).then_some(value)
    }
}

fn branching_row(
    solver: &Solver,
    strategy: Strategy,
    length: u32,
    solved: &SolvedTotals,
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

/// Fills one buffer per planned table. `letters` formats a start, given its number.
pub fn write(
    plan: &JewelsPlan,
    solver: &Solver,
    is_sample: bool,
    tally: &JewelsTally,
    letters: impl Fn(u64) -> String,
    tables: &mut [RowBuffer],
) -> Result<()> {
    let [summary, by_length, effort, branching] = tables else { return Ok(()) };
    let no_starts = StrategyTotals::default();
    let steps = tally.0.iter().map(|totals| totals.effort.len()).max().unwrap_or(0).max(1);
    for (index, &strategy) in plan.strategies.iter().enumerate() {
        let totals = tally.0.get(index).unwrap_or(&no_starts);
        let mut all = SolvedTotals::NONE;
        for (&length, group) in &totals.by_length {
            all.merge(group)?;
            LengthRow {
                strategy,
                optimal_length: (length != UNKNOWN_LENGTH).then_some(length),
                solved: group.count,
                mean_length: group.mean(group.length),
                mean_expanded: group.mean(group.expanded),
                min_expanded: group.if_any(group.min_expanded),
                max_expanded: group.if_any(group.max_expanded),
                mean_stored: group.mean(group.stored),
                max_stored: group.if_any(group.max_stored),
                example: group.if_any(group.first).map(&letters),
            }
            .write(by_length);
            if length != 0 && length != UNKNOWN_LENGTH {
                branching_row(solver, strategy, length, group).write(branching);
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
            total_expanded: all.if_any(all.expanded),
            mean_expanded: all.mean(all.expanded),
            max_expanded: all.if_any(all.max_expanded),
            mean_stored: all.mean(all.stored),
            max_stored: all.if_any(all.max_stored),
            hardest: all.if_any(all.hardest).map(&letters),
            mean_margin: (is_sample
                && !strategy.is_tree_search()
                && all.count >= MIN_STARTS_FOR_MARGIN)
                .then(|| {
                    Decimal::from_f64(margin_of_error(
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

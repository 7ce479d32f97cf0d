//! The summary tables of a dice experiment.

use num_bigint::BigUint;

use super::tally::{DiceTally, ExtremeSet, SetTotals};
use crate::dice::{Bracketed, Order};
use crate::experiment::DicePlan;
use crate::results::format::dice::{FaceRow, HistogramRow, SummaryRow, TargetRow};
use crate::results::{Decimal, PlannedTable, Record, RowBuffer};
use crate::statistics::{PercentileRank, margin_of_error, scaled_sum_of_squares};

/// `max_sets` bounds the sets of each dice count.
pub fn planned(plan: &DicePlan, max_sets: impl Iterator<Item = u128>) -> Vec<PlannedTable> {
    let game = &plan.game;
    let counts = plan.counts.len() as u128;
    let levels = u128::from(game.targets.total()) + 1;
    let mut tables = vec![
        PlannedTable::of::<SummaryRow>(counts),
        PlannedTable::of::<HistogramRow>(max_sets.map(|sets| sets.min(levels)).sum()),
        PlannedTable::of::<TargetRow>(counts * game.targets.values().len() as u128),
    ];
    if game.rules.order == Order::Fixed {
        let positions: usize = plan.counts.iter().sum();
        tables.push(PlannedTable::of::<FaceRow>((positions * game.supply.faces.len()) as u128));
    }
    tables
}

/// Fills one buffer per planned table.
pub fn write(plan: &DicePlan, is_sample: bool, tally: &DiceTally, tables: &mut [RowBuffer]) {
    let [summary, histogram, targets, faces @ ..] = tables else { return };
    let game = &plan.game;
    let no_sets = SetTotals::default();
    let per_set = u128::from(game.targets.total());
    for &dice_count in &plan.counts {
        let totals = tally.0.get(&dice_count).unwrap_or(&no_sets);
        let levels = levels(totals);
        summary_row(plan, is_sample, dice_count, totals, &levels).write(summary);
        for &(unsolvable_targets, sets) in &levels {
            let difficulty_pct = Decimal::percent(unsolvable_targets, per_set);
            HistogramRow { dice_count, unsolvable_targets, difficulty_pct, sets }.write(histogram);
        }
        for (index, &target) in game.targets.values().iter().enumerate() {
            let sets_solving = totals.sets - totals.missed.get(index).unwrap_or(&0);
            let sets_solving_pct = Decimal::percent(sets_solving.into(), totals.sets.into());
            TargetRow { dice_count, target, sets_solving, sets_solving_pct }.write(targets);
        }
        let Some(faces) = faces.first_mut() else { continue };
        let position_faces = (1..=dice_count)
            .flat_map(|position| game.supply.faces.iter().map(move |&face| (position, face)));
        for (index, (position, face)) in position_faces.enumerate() {
            let sets = *totals.face_sets.get(index).unwrap_or(&0);
            let unsolvable = *totals.face_unsolvable.get(index).unwrap_or(&0);
            let mean_difficulty_pct = Decimal::percent(unsolvable, u128::from(sets) * per_set);
            FaceRow { dice_count, position, face, sets, mean_difficulty_pct }.write(faces);
        }
    }
}

/// Each number of unsolvable targets that occurs, ascending, with its number of sets.
fn levels(totals: &SetTotals) -> Vec<(u128, u128)> {
    let imperfect = (0..)
        .zip(&totals.histogram)
        .skip(1)
        .map(|(unsolvable, &sets)| (unsolvable, u128::from(sets)));
    let perfect = u128::from(totals.sets) - imperfect.clone().map(|(_, sets)| sets).sum::<u128>();
    [(0, perfect)].into_iter().chain(imperfect).filter(|&(_, sets)| sets > 0).collect()
}

/// Whether a margin of error would hold nine times in ten. If many sets share one level, the mean
/// depends on the few others.
fn is_margin_reliable(levels: &[(u128, u128)]) -> bool {
    let sets: u128 = levels.iter().map(|&(_, sets)| sets).sum();
    let modal_sets = levels.iter().map(|&(_, sets)| sets).max().unwrap_or(0);
    if 3 * modal_sets > sets { sets - modal_sets >= 30 } else { sets >= 10 }
}

fn summary_row(
    plan: &DicePlan,
    is_sample: bool,
    dice_count: usize,
    totals: &SetTotals,
    levels: &[(u128, u128)],
) -> SummaryRow {
    let sets = u128::from(totals.sets);
    let per_set = u128::from(plan.game.targets.total());
    let perfect = levels.first().filter(|(unsolvable, _)| *unsolvable == 0);
    let unsolvable: u128 = levels.iter().map(|(unsolvable, sets)| unsolvable * sets).sum();
    let squares: BigUint =
        levels.iter().map(|(unsolvable, sets)| unsolvable * unsolvable * sets).sum();
    let unsolvable_at = |index: u64| {
        let mut so_far = 0;
        let level = levels.iter().find(|(_, at_level)| {
            so_far += at_level;
            so_far > index.into()
        });
        level.map_or(0, |&(unsolvable, _)| unsolvable)
    };
    let middle = PercentileRank::of(50.0, totals.sets).map(|rank| rank.indices.map(unsolvable_at));
    let margin =
        margin_of_error(totals.sets, scaled_sum_of_squares(totals.sets, unsolvable, &squares));
    let difficulty = |level: Option<&(u128, u128)>| Decimal::percent(level?.0, per_set);
    let dice = |example: &ExtremeSet| Bracketed(&plan.game.supply.dice(&example.set)).to_string();
    SummaryRow {
        dice_count,
        sets,
        perfect_sets: perfect.map_or(0, |&(_, sets)| sets),
        solvable_total: sets * per_set - unsolvable,
        unsolvable_total: unsolvable,
        mean_difficulty_pct: Decimal::percent(unsolvable, sets * per_set),
        weighted_mean_difficulty_pct: Decimal::percent(
            totals.weighted_unsolvable,
            totals.weight * per_set,
        ),
        min_difficulty_pct: difficulty(levels.first()),
        median_difficulty_pct: middle.and_then(|[a, b]| Decimal::percent(a + b, 2 * per_set)),
        max_difficulty_pct: difficulty(levels.last()),
        easiest: totals.easiest.as_ref().map(dice),
        hardest: totals.hardest.as_ref().map(dice),
        mean_margin: match margin {
            Some(margin) if is_sample && is_margin_reliable(levels) => {
                Decimal::from_f64(margin * (100.0 / per_set as f64))
            }
            _ => None,
        },
    }
}

//! The summary tables of a dice experiment.

use num_bigint::BigUint;

use super::tally::{DiceTally, Example, Totals};
use crate::config::DicePlan;
use crate::dice::{Bracketed, Order};
use crate::experiment::margin::margin;
use crate::store::CellType::{Decimal as Fraction, Text, Whole};
use crate::store::{Decimal, Rows, Schema};

pub fn schemas(plan: &DicePlan) -> Vec<Schema> {
    let count = ("dice_count", Whole);
    let summary = [
        count,
        ("sets", Whole),
        ("perfect_sets", Whole),
        ("solvable_total", Whole),
        ("unsolvable_total", Whole),
        ("mean_difficulty_pct", Fraction),
        ("weighted_mean_difficulty_pct", Fraction),
        ("min_difficulty_pct", Fraction),
        ("median_difficulty_pct", Fraction),
        ("max_difficulty_pct", Fraction),
        ("easiest", Text),
        ("hardest", Text),
        ("mean_margin", Fraction),
    ];
    let mut schemas = vec![
        Schema::new("summary", &summary),
        Schema::new(
            "histogram",
            &[count, ("unsolvable_targets", Whole), ("difficulty_pct", Fraction), ("sets", Whole)],
        ),
        Schema::new(
            "targets",
            &[count, ("target", Whole), ("sets_solving", Whole), ("sets_solving_pct", Fraction)],
        ),
    ];
    if plan.game.rules.order == Order::Fixed {
        schemas.push(Schema::new(
            "faces",
            &[
                count,
                ("position", Whole),
                ("face", Whole),
                ("sets", Whole),
                ("mean_difficulty_pct", Fraction),
            ],
        ));
    }
    schemas
}

/// Fills one `Rows` per schema.
pub fn write(plan: &DicePlan, tally: &DiceTally, tables: &mut [Rows]) {
    let [summary, histogram, targets, faces @ ..] = tables else { return };
    let game = &plan.game;
    let no_sets = Totals::default();
    let per_set = u128::from(game.targets.total());
    for &count in &plan.counts {
        let totals = tally.0.get(&count).unwrap_or(&no_sets);
        let levels = levels(totals);
        write_summary(plan, totals, &levels, summary.number(count));
        for &(unsolvable, sets) in &levels {
            histogram
                .number(count)
                .number(unsolvable)
                .decimal(Decimal::percent(unsolvable, per_set))
                .number(sets)
                .end();
        }
        for (place, &target) in game.targets.values().iter().enumerate() {
            let solving = totals.sets - totals.missed.get(place).unwrap_or(&0);
            targets
                .number(count)
                .number(target)
                .number(solving)
                .decimal(Decimal::percent(solving.into(), totals.sets.into()))
                .end();
        }
        let Some(faces) = faces.first_mut() else { continue };
        let places = (1..=count)
            .flat_map(|position| game.supply.faces.iter().map(move |&face| (position, face)));
        for (place, (position, face)) in places.enumerate() {
            let sets = *totals.face_sets.get(place).unwrap_or(&0);
            let unsolvable = *totals.face_unsolvable.get(place).unwrap_or(&0);
            faces
                .number(count)
                .number(position)
                .number(face)
                .number(sets)
                .decimal(Decimal::percent(unsolvable, u128::from(sets) * per_set))
                .end();
        }
    }
}

/// Each number of unsolvable targets that occurs, ascending, with its number of sets.
fn levels(totals: &Totals) -> Vec<(u128, u128)> {
    let imperfect = (0..)
        .zip(&totals.histogram)
        .skip(1)
        .map(|(unsolvable, &sets)| (unsolvable, u128::from(sets)));
    let perfect = u128::from(totals.sets) - imperfect.clone().map(|(_, sets)| sets).sum::<u128>();
    [(0, perfect)].into_iter().chain(imperfect).filter(|&(_, sets)| sets > 0).collect()
}

fn write_summary(plan: &DicePlan, totals: &Totals, levels: &[(u128, u128)], row: &mut Rows) {
    let sets = u128::from(totals.sets);
    let per_set = u128::from(plan.game.targets.total());
    let perfect =
        levels.first().filter(|(unsolvable, _)| *unsolvable == 0).map_or(0, |&(_, sets)| sets);
    let unsolvable: u128 = levels.iter().map(|(unsolvable, sets)| unsolvable * sets).sum();
    row.number(sets).number(perfect).number(sets * per_set - unsolvable).number(unsolvable);
    row.decimal(Decimal::percent(unsolvable, sets * per_set))
        .decimal(Decimal::percent(totals.weighted_unsolvable, totals.weight * per_set));
    let mut so_far = 0;
    let median = levels.iter().find(|(_, at_level)| {
        so_far += at_level;
        2 * so_far >= sets
    });
    for level in [levels.first(), median, levels.last()] {
        row.decimal(level.and_then(|&(unsolvable, _)| Decimal::percent(unsolvable, per_set)));
    }
    for example in [&totals.easiest, &totals.hardest] {
        match example {
            Some(Example { set, .. }) => row.shown(Bracketed(&plan.game.supply.dice(set))),
            None => row.empty(),
        };
    }
    let squares: BigUint =
        levels.iter().map(|(unsolvable, sets)| unsolvable * unsolvable * sets).sum();
    let margin = plan
        .narrowing
        .draw
        .as_ref()
        .and_then(|_| margin(totals.sets, unsolvable, &squares, 100.0 / per_set as f64));
    row.decimal(margin).end();
}

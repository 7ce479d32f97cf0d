//! Several dice experiments in one chart. It shows weighted means, since only those compare fairly
//! between fixed and free order.

use std::collections::BTreeSet;

use super::data::DiceData;
use super::histograms::NARROW_AXIS;
use super::strips::span_colours;
use crate::figure::{Extras, Figure, MOST_PANELS, Mark};
use crate::report::built_in::{
    BuiltIn, PERCENT, bars_by_count, expression, expressions, in_order, select,
};
use crate::report::family_chart::{Measure, shared};
use crate::report::game;
use crate::report::scope::{SAMPLE_NOTE, comparison_subtitle};
use crate::table::Number;

const MEAN: [&str; 2] = ["weighted_mean_difficulty_pct", "Mean difficulty, weighted by chance (%)"];
/// Up to this many figures are bars, even if some could be joined.
const FEW_BARS: usize = 4;
/// Lines within this many points would leave most of the whole scale empty.
const NARROW: f64 = 50.0;

fn means(experiments: &[DiceData]) -> impl Iterator<Item = f64> + Clone {
    experiments
        .iter()
        .flat_map(|data| &data.summary)
        .filter_map(|row| row.weighted_mean_difficulty_pct.value())
}

pub fn chart(experiments: &[DiceData]) -> BuiltIn {
    let samples = experiments.iter().filter(|data| data.settings.coverage.is_sample());
    let mut extras = Extras {
        rows: select("select * from dice_comparison"),
        title: "Difficulty in each experiment".into(),
        subtitle: comparison_subtitle(
            experiments.len(),
            &Vec::from_iter(samples.map(|data| data.name)),
        ),
        notes: notes(experiments),
        labels: in_order(experiments.iter().map(|data| data.name)),
        ..Extras::default()
    };
    let rows: usize = experiments.iter().map(|data| data.summary.len()).sum();
    let by_count = Figure { x: expression("dice_count"), ..Figure::default() };
    let (figure, caption) = if rows <= experiments.len().max(FEW_BARS) {
        let bars = bars_by_count(
            MEAN[0],
            MEAN[1],
            ["%", "no sets"],
            Extras { y_reach: PERCENT, ..extras },
        );
        (bars, "Each bar is a mean difficulty. Longer is harder.")
    } else if experiments.len() <= MOST_PANELS {
        let Measure { reach, notes, .. } = measure(experiments);
        let extras = Extras { y_reach: reach, notes, ..extras };
        let lines = Figure {
            mark: Some(Mark::Line),
            y: expression(MEAN[0]),
            series: expressions(["experiment"]),
            extras,
            ..by_count
        };
        (lines, "A line follows one experiment’s mean difficulty. Higher is harder.")
    } else {
        span_colours(&mut extras, means(experiments), 0.0);
        let cells =
            Figure { y: expression("experiment"), colour: expression(MEAN[0]), extras, ..by_count };
        (cells, "Each row is an experiment, and each cell a mean difficulty. Darker is harder.")
    };
    BuiltIn::new("dice_comparison", caption, means(experiments).next().is_some(), figure)
}

/// For lines, whose axis need not start at 0.
pub fn measure(experiments: &[DiceData]) -> Measure {
    let span = means(experiments).fold(0.0, f64::max) - means(experiments).fold(100.0, f64::min);
    let is_narrow = experiments.len() > 1 && span > 0.0 && span < NARROW;
    let rows = |data: &DiceData| {
        data.summary
            .iter()
            .map(|row| (row.dice_count.to_string(), row.weighted_mean_difficulty_pct.value()))
            .collect()
    };
    Measure {
        title: "Difficulty",
        y: MEAN,
        is_log: false,
        reach: PERCENT.filter(|_| !is_narrow),
        series: ["dice_count", "count"],
        condition: "true",
        rows: experiments.iter().map(rows).collect(),
        least_solved: None,
        shared: shared(experiments.iter().map(|data| {
            let [rules, targets] = game::phrases(&data.settings.game);
            [rules, targets, data.scope()]
        })),
        notes: notes(experiments)
            .into_iter()
            .chain(is_narrow.then(|| NARROW_AXIS.to_owned()))
            .collect(),
    }
}

/// What to know before comparing these experiments.
fn notes(experiments: &[DiceData]) -> Vec<String> {
    let any = |test: fn(&DiceData) -> bool| experiments.iter().any(test);
    let targets = BTreeSet::from_iter(experiments.iter().map(|data| &data.settings.game.targets));
    let notes = [
        (
            true,
            "Difficulty is the share of targets with no solution. Each set counts by its chance.",
        ),
        (
            targets.len() > 1,
            "The targets are not the same throughout, so part of a gap may come from them.",
        ),
        (
            any(|data| data.settings.difficulty.is_some()),
            "Where sets were filtered by difficulty, the mean reflects the filter.",
        ),
        (any(|data| data.settings.coverage.is_sample()), SAMPLE_NOTE),
        (
            any(|data| data.is_selection() && !data.settings.coverage.is_sample()),
            "Where the sets were listed, the mean holds for those sets alone.",
        ),
    ];
    notes.into_iter().filter(|&(applies, _)| applies).map(|(_, note)| note.to_owned()).collect()
}

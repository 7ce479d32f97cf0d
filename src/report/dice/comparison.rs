//! Several dice experiments in one chart. It shows weighted means, since only those compare fairly
//! between fixed and free order.

use std::collections::BTreeSet;

use super::data::DiceData;
use super::histograms::NARROW_AXIS;
use super::strips::narrow_note;
use crate::chart::{Axis, BLUE, Block, Chart, Heat, MOST_PANELS, Pen, Row, Scale};
use crate::format::dice::SummaryRow;
use crate::report::family_chart::{Measure, Outcome, shared};
use crate::report::game;
use crate::report::scope::{SAMPLE_NOTE, comparison_subtitle};
use crate::table::{Number, points};
use crate::text::words::counted;

const MEAN: &str = "Mean difficulty, weighted by chance (%)";
/// Up to this many figures are bars, even if some could be joined.
const FEW_BARS: usize = 4;
/// Lines within this many points would leave most of the whole scale empty.
const NARROW: f64 = 50.0;

pub fn chart(experiments: &[DiceData]) -> Chart {
    let samples = experiments.iter().filter(|data| data.settings.coverage.is_sample());
    let mut chart = Chart::new(
        "dice_comparison",
        "Difficulty in each experiment",
        comparison_subtitle(experiments.len(), &Vec::from_iter(samples.map(|data| data.name))),
        Axis::new("Dice in a set", Scale::Whole),
        Axis::new(MEAN, Scale::Percent),
    );
    chart.footnotes = notes(experiments);
    chart.is_telling = experiments.iter().any(|data| !data.filled().is_empty());
    let figures: usize = experiments.iter().map(|data| data.summary.len()).sum();
    if figures <= experiments.len().max(FEW_BARS) {
        let rows =
            experiments.iter().flat_map(|data| data.summary.iter().map(|row| bar(data, row)));
        chart.x = chart.y.clone();
        chart.set_rows(&Vec::from_iter(rows));
        chart.caption = "Each bar is a mean difficulty. Longer is harder.".into();
    } else if experiments.len() <= MOST_PANELS {
        for (number, data) in experiments.iter().enumerate() {
            let means =
                data.summary.iter().map(|row| (row.dice_count, row.weighted_mean_difficulty_pct));
            chart.add_line(data.name, Pen::numbered(number), points(means));
        }
        let measure = measure(experiments);
        chart.y = measure.axis;
        chart.footnotes = measure.footnotes;
        chart.caption = "A line follows one experiment’s mean difficulty. Higher is harder.".into();
        chart.untangle();
    } else {
        fill_with_cells(&mut chart, experiments);
    }
    chart
}

/// For lines, whose axis need not start at 0.
pub fn measure(experiments: &[DiceData]) -> Measure {
    let rows = experiments.iter().flat_map(|data| &data.summary);
    let means = rows.filter_map(|row| row.weighted_mean_difficulty_pct.value());
    let span = means.clone().fold(0.0, f64::max) - means.fold(100.0, f64::min);
    let is_narrow = experiments.len() > 1 && span > 0.0 && span < NARROW;
    let mut footnotes = notes(experiments);
    footnotes.extend(is_narrow.then(|| NARROW_AXIS.to_owned()));
    let axis = Axis::new(MEAN, if is_narrow { Scale::SomePercent } else { Scale::Percent });
    let shared = shared(experiments.iter().map(|data| {
        let [rules, targets] = game::phrases(&data.settings.game);
        [rules, targets, data.scope()]
    }));
    Measure { title: "Difficulty", axis, series_key: "count", shared, footnotes }
}

pub fn outcomes(data: &DiceData) -> Vec<Outcome> {
    let outcome = |row: &SummaryRow| Outcome {
        series: counted(row.dice_count, "die"),
        pen: None,
        value: row.weighted_mean_difficulty_pct.value(),
        solved_percent: None,
    };
    data.summary.iter().map(outcome).collect()
}

fn bar(data: &DiceData, row: &SummaryRow) -> Row {
    let mean = row.weighted_mean_difficulty_pct;
    Row {
        name: format!("{} ({})", data.name, counted(row.dice_count, "die")),
        colour: BLUE,
        value: mean.value(),
        text: mean.map_or("no sets".into(), |mean| mean.figure() + "%"),
    }
}

fn fill_with_cells(chart: &mut Chart, experiments: &[DiceData]) {
    let rows = experiments.iter().flat_map(|data| &data.summary);
    let counts = Vec::from_iter(BTreeSet::from_iter(rows.map(|row| row.dice_count)));
    let mut cells = Vec::new();
    for (line, data) in experiments.iter().enumerate() {
        for row in &data.summary {
            let column = counts.partition_point(|&count| count < row.dice_count);
            let mean = row.weighted_mean_difficulty_pct.value();
            cells.extend(mean.map(|mean| (Block::cell(column..column + 1, line), mean)));
        }
    }
    chart.x = Axis::names("Dice in a set", counts);
    chart.y = Axis::names("", experiments.iter().map(|data| data.name));
    let heat = Heat::new("Mean\ndifficulty", cells, 0.0);
    chart.footnotes.extend(narrow_note(&heat));
    chart.heat = Some(heat);
    chart.caption =
        "Each row is an experiment, and each cell a mean difficulty. Darker is harder.".into();
}

/// What to know before comparing these experiments.
fn notes(experiments: &[DiceData]) -> Vec<String> {
    let any = |test: fn(&DiceData) -> bool| experiments.iter().any(test);
    let targets = BTreeSet::from_iter(experiments.iter().map(|data| &data.settings.game.targets));
    let notes = [
        (
            true,
            "Difficulty is the share of targets with no solution. Each set counts by its chance of \
             being rolled or drawn.",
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

//! Charts of ratings.

use std::collections::BTreeMap;

use super::data::ProblemsData;
use crate::chart::{Axis, BLUE, Bars, Block, Chart, Colour, Pen, Row, Scale};
use crate::format::problems::{HistogramRow, SummaryRow};
use crate::report::family_chart::{Measure, Outcome, shared};
use crate::report::game;
use crate::report::scope::SAMPLE_NOTE;
use crate::table::Number;
use crate::text::words::{counted, grouped};

const RATING: &str = "Rating (higher is harder)";
/// From pale to dark, so that they keep their order in grey.
const TIERS: [(&str, Colour); 5] = [
    ("tier 1 (easiest)", Colour(0xC6, 0xDF, 0xB0)),
    ("tier 2", Colour(0x7F, 0xC4, 0xBB)),
    ("tier 3", Colour(0x3A, 0x9B, 0xC0)),
    ("tier 4", Colour(0x28, 0x62, 0xA6)),
    ("tier 5 (hardest)", Colour(0x14, 0x23, 0x64)),
];
/// More targets than this are averaged in groups.
const MOST_POINTS: usize = 150;

pub fn all(data: &ProblemsData) -> Vec<Chart> {
    let subtitle = format!(
        "{}: {}; {}",
        data.name,
        game::phrases(&data.settings.game).join("; "),
        data.scope()
    );
    let counts = &data.settings.game.count;
    let mut charts = Vec::from_iter(counts.iter().map(|&count| histogram(data, count, &subtitle)));
    let settings = &data.settings;
    let brings_targets = settings.problems.is_some() || settings.coverage.lists_a_file();
    charts.extend(
        (settings.game.target_count > 1 || brings_targets).then(|| targets(data, subtitle)),
    );
    charts
}

fn histogram(data: &ProblemsData, count: usize, subtitle: &str) -> Chart {
    let rows = Vec::from_iter(data.histogram.iter().filter(|row| row.dice_count == count));
    let width = bar_width(&rows);
    let mut stacks: BTreeMap<(u64, Option<u32>), f64> = BTreeMap::new();
    for row in &rows {
        *stacks.entry(((row.rating.to_f64() / width) as u64, row.tier)).or_default() +=
            row.problems as f64;
    }
    let mut heights: BTreeMap<u64, f64> = BTreeMap::new();
    let mut blocks: BTreeMap<Option<u32>, Vec<Block>> = BTreeMap::new();
    for ((bar, tier), problems) in stacks {
        let height = heights.entry(bar).or_default();
        let x = [bar as f64 * width, (bar + 1) as f64 * width];
        blocks.entry(tier).or_default().push(Block { x, y: [*height, *height + problems] });
        *height += problems;
    }
    let bars = |(tier, blocks): (Option<u32>, Vec<Block>)| {
        let style = tier.and_then(|tier| TIERS.get((tier as usize).wrapping_sub(1)));
        Bars {
            label: style.map(|style| style.0),
            colour: style.map_or(BLUE, |style| style.1),
            blocks,
        }
    };
    let summary = data.summary.iter().find(|row| row.dice_count == count);
    let unsolvable = summary.map_or(0, |row| row.problems.saturating_sub(row.solvable));
    let subtitle = match unsolvable {
        0 => subtitle.to_owned(),
        _ => format!("{subtitle}; leaves out {} with no solution", grouped(unsolvable)),
    };
    Chart {
        caption: format!(
            "Each bar counts the solvable problems in a band of ratings {width} wide, and its \
             colours show their tiers."
        ),
        is_telling: rows.len() > 1,
        bars: blocks.into_iter().rev().map(bars).collect(),
        ..Chart::new(
            format!("histogram_{count}"),
            format!("How hard are problems of {}?", counted(count, "die")),
            subtitle,
            Axis::new(RATING, Scale::Whole),
            Axis::new("Problems", Scale::FromZero),
        )
    }
}

/// A round width that gives a few problems few bars, and many problems up to 60.
fn bar_width(rows: &[&HistogramRow]) -> f64 {
    let ratings = rows.iter().map(|row| row.rating.to_f64());
    let span = ratings.clone().fold(0.0, f64::max) - ratings.fold(f64::MAX, f64::min);
    let problems: f64 = rows.iter().map(|row| row.problems as f64).sum();
    let most_bars = (2.0 * problems.sqrt()).clamp(12.0, 60.0);
    [0.25, 0.5, 1.0, 2.0, 5.0].into_iter().find(|width| span / width <= most_bars).unwrap_or(10.0)
}

fn targets(data: &ProblemsData, subtitle: String) -> Chart {
    let most = data.target_means.values().map(Vec::len).max().unwrap_or(0);
    let group = most.div_ceil(MOST_POINTS).max(1);
    let label = match group {
        1 => "Target".to_owned(),
        _ => format!("Target (averaged in groups of {group})"),
    };
    let x = Axis::new(&label, Scale::Whole);
    let y = Axis::new("Mean rating of its solvable problems", Scale::FromZero);
    let mut chart = Chart::new("targets", "How hard is each target?", subtitle, x, y);
    chart.caption = "The higher its point, the harder a target is, where it can be made at all. \
                     A target that no problem makes is left out."
        .into();
    let mean = |points: &[(f64, f64)]| {
        let (x, y) =
            points.iter().fold((0.0, 0.0), |sums, point| (sums.0 + point.0, sums.1 + point.1));
        (x / points.len() as f64, y / points.len() as f64)
    };
    for (number, (count, means)) in data.target_means.iter().enumerate() {
        chart.add_line(
            &counted(count, "die"),
            Pen::numbered(number),
            means.chunks(group).map(mean).collect(),
        );
    }
    chart.is_telling = most > 1;
    if data.target_means.len() > 1 {
        chart.footnotes.push(
            "Ratings compare only along one line: those for different numbers of dice do not."
                .into(),
        );
    }
    if data.settings.coverage.seed.is_some() {
        chart
            .footnotes
            .push("The problems are a random draw, so a target may have only one or two.".into());
    }
    chart.untangle();
    chart
}

pub fn comparison(experiments: &[ProblemsData]) -> Chart {
    let rows =
        experiments.iter().flat_map(|data| data.summary.iter().map(move |row| (data.name, row)));
    let bar = |(name, row): (&str, &SummaryRow)| Row {
        name: format!("{name} ({})", counted(row.dice_count, "die")),
        colour: BLUE,
        value: row.mean_rating.value(),
        text: row.mean_rating.map_or_else(|| "none solvable".into(), Number::figure),
    };
    let mut chart = Chart::new(
        "problems_comparison",
        "Mean rating in each experiment",
        "Ratings compare only under the same rules and number of dice".to_owned(),
        Axis::new(RATING, Scale::FromZero),
        Axis::new("Experiment", Scale::Whole),
    );
    let has_rating = |data: &&ProblemsData| data.summary.iter().any(|row| row.solvable > 0);
    chart.is_telling = experiments.iter().filter(has_rating).count() > 1;
    chart.caption = "Each bar is the mean rating of an experiment’s solvable problems.".into();
    chart.set_rows(&Vec::from_iter(rows.map(bar)));
    chart
}

pub fn measure(members: &[ProblemsData]) -> Measure {
    let mut footnotes =
        vec!["Ratings compare only under the same rules and number of dice.".to_owned()];
    if members.iter().flat_map(|data| &data.summary).any(|row| row.solvable < row.problems) {
        footnotes.push("Problems with no solution have no rating, and enter no mean.".into());
    }
    if members.iter().any(|data| data.settings.coverage.is_sample()) {
        footnotes.push(SAMPLE_NOTE.into());
    }
    let axis = Axis::new("Mean rating (higher is harder)", Scale::FromZero);
    let shared = shared(members.iter().map(|data| {
        let [rules, targets] = game::phrases(&data.settings.game);
        [rules, targets, data.scope()]
    }));
    Measure { title: "Mean rating", axis, series_key: "count", shared, footnotes }
}

pub fn outcomes(data: &ProblemsData) -> Vec<Outcome> {
    let outcome = |row: &SummaryRow| Outcome {
        series: counted(row.dice_count, "die"),
        pen: None,
        value: row.mean_rating.value(),
        solved_percent: None,
    };
    data.summary.iter().map(outcome).collect()
}

//! Charts of difficulty.

use std::collections::BTreeMap;

use super::{counts, rows_of};
use crate::chart::{Axis, BLUE, Bars, Block, Chart, LIGHT_BLUE, PALE_BLUE, Pen, Scale};
use crate::report::comparison::subtitle_of;
use crate::report::results::{Results, figure, points};
use crate::text::words::counted;

const DIFFICULTY: &str = "Difficulty (% of targets with no solution)";
const MOST_BARS: f64 = 150.0;

pub fn histogram(results: &Results, count: i64, subtitle: &str) -> Chart {
    let targets = results.text("target_count").parse().unwrap_or(1.0f64).max(1.0);
    let levels_per_bar = (targets / MOST_BARS).ceil();
    let mut bars: BTreeMap<u64, f64> = BTreeMap::new();
    for (unsolvable, sets) in
        points(rows_of(results, "histogram", count), "unsolvable_targets", "sets")
    {
        *bars.entry((unsolvable / levels_per_bar) as u64).or_default() += sets;
    }
    let width = (100.0 * levels_per_bar / targets).min(10.0);
    let block = |(&bar, &sets): (&u64, &f64)| {
        let middle = (bar as f64 * levels_per_bar + (levels_per_bar - 1.0) / 2.0).min(targets);
        Block::bar(100.0 * middle / targets, width, sets)
    };
    // Beside one towering bar, the rest would vanish on a plain scale.
    let is_lopsided =
        bars.len() > 5 && bars.values().any(|&sets| sets > 0.5 * bars.values().sum::<f64>());
    let mean =
        rows_of(results, "summary", count).find(|row| row.number("mean_difficulty_pct").is_some());
    let subtitle = subtitle.to_owned()
        + &mean
            .map(|row| format!("; mean {}%", figure(row, "mean_difficulty_pct")))
            .unwrap_or_default();
    let (x, y) = (
        Axis::new(DIFFICULTY, Scale::Percent),
        Axis::new("Sets", if is_lopsided { Scale::Log } else { Scale::FromZero }),
    );
    Chart {
        caption: "Each bar counts the sets of one difficulty, or of a narrow band. Sets further \
                  right leave more targets unsolved."
            .into(),
        bars: vec![Bars { label: None, colour: BLUE, blocks: bars.iter().map(block).collect() }],
        ..Chart::new(
            format!("histogram_{count}"),
            format!("How hard are sets of {}?", counted(count, "die")),
            subtitle,
            x,
            y,
        )
    }
}

pub fn difficulty_by_count(results: &Results, subtitle: &str) -> Chart {
    let spread = |count: i64, [low, high]: [f64; 2]| {
        let levels = points(rows_of(results, "histogram", count), "difficulty_pct", "sets");
        let total: f64 = levels.iter().map(|&(_, sets)| sets).sum();
        let quantile = |share: f64| {
            let mut so_far = 0.0;
            let reached = levels.iter().find(|&&(_, sets)| {
                so_far += sets;
                so_far >= share * total
            });
            reached.filter(|_| share < 1.0).or(levels.last()).map(|&(difficulty, _)| difficulty)
        };
        Some(Block { y: [quantile(low)?, quantile(high)?], ..Block::bar(count as f64, 0.45, 0.0) })
    };
    let band = |label, colour, shares| Bars {
        label: Some(label),
        colour,
        blocks: counts(results).into_iter().filter_map(|count| spread(count, shares)).collect(),
    };
    let (x, y) = (Axis::new("Dice in a set", Scale::Whole), Axis::new(DIFFICULTY, Scale::Percent));
    let mut chart = Chart::new(
        "difficulty_by_count",
        "Difficulty against the number of dice",
        subtitle.to_owned(),
        x,
        y,
    );
    chart.caption = "The line follows the mean. Each pale bar runs from the easiest set to the \
                     hardest, and the darker part holds the middle half of the sets."
        .into();
    chart.bars = vec![
        band("easiest to hardest", PALE_BLUE, [0.0, 1.0]),
        band("middle half", LIGHT_BLUE, [0.25, 0.75]),
    ];
    chart.add_line(
        "mean",
        Pen::numbered(1),
        points(results.rows("summary"), "dice_count", "mean_difficulty_pct"),
    );
    chart
}

/// Weighted means, since only those compare fairly between fixed and free order.
pub fn comparison(experiments: &[&Results]) -> Chart {
    const MEAN: &str = "Mean difficulty, weighted by chance (%)";
    let means = |results: &Results| {
        points(results.rows("summary"), "dice_count", "weighted_mean_difficulty_pct")
    };
    let name = "dice_comparison";
    let title = "Difficulty in each experiment";
    let subtitle = subtitle_of(experiments);
    let caption = "Each set counts by its chance of being rolled or drawn, so the figure is the \
                   chance that a random problem has no solution."
        .into();
    if experiments.iter().any(|results| counts(results).len() > 1) {
        let mut chart = Chart {
            caption,
            ..Chart::new(
                name,
                title,
                subtitle,
                Axis::new("Dice in a set", Scale::Whole),
                Axis::new(MEAN, Scale::Percent),
            )
        };
        for (number, results) in experiments.iter().enumerate() {
            chart.add_line(results.name(), Pen::numbered(number), means(results));
        }
        return chart;
    }
    // With one count each, lines would be single points on top of one another.
    let bar = |(row, results): (usize, &&Results)| {
        Some(Block {
            x: [0.0, means(results).first()?.1],
            y: [row as f64 - 0.35, row as f64 + 0.35],
        })
    };
    let label = |results: &&Results| {
        let mean = results
            .rows("summary")
            .next()
            .map(|row| figure(row, "weighted_mean_difficulty_pct"))
            .unwrap_or_default();
        format!("{} ({}): {mean}%", results.name(), counted(results.text("count"), "die"))
    };
    let names = experiments.iter().map(label);
    Chart {
        caption,
        bars: vec![Bars {
            label: None,
            colour: BLUE,
            blocks: experiments.iter().enumerate().filter_map(bar).collect(),
        }],
        ..Chart::new(
            name,
            title,
            subtitle,
            Axis::new(MEAN, Scale::Percent),
            Axis::names("Experiment", names),
        )
    }
}

//! Charts of difficulty.

use std::collections::BTreeMap;

use super::data::DiceData;
use crate::chart::{Axis, BLUE, Bars, Block, Chart, LIGHT_BLUE, PALE_BLUE, Pen, Scale};
use crate::report::comparison;
use crate::report::number::{Number, points};
use crate::text::words::counted;

const DIFFICULTY: &str = "Difficulty (% of targets with no solution)";
const MOST_BARS: f64 = 150.0;

pub fn histogram(data: &DiceData, count: usize, subtitle: &str) -> Chart {
    let targets = f64::from(data.settings.game.target_count.max(1));
    let levels_per_bar = (targets / MOST_BARS).ceil();
    let mut bars: BTreeMap<u64, f64> = BTreeMap::new();
    for level in data.levels(count) {
        *bars.entry((level.unsolvable / levels_per_bar) as u64).or_default() += level.sets;
    }
    let width = (100.0 * levels_per_bar / targets).min(10.0);
    let block = |(&bar, &sets): (&u64, &f64)| {
        let middle = (bar as f64 * levels_per_bar + (levels_per_bar - 1.0) / 2.0).min(targets);
        Block::bar(100.0 * middle / targets, width, sets)
    };
    // Beside one towering bar, the rest would vanish on a plain scale.
    let is_lopsided =
        bars.len() > 5 && bars.values().any(|&sets| sets > 0.5 * bars.values().sum::<f64>());
    let mean = data
        .summary
        .iter()
        .find(|row| row.dice_count == count)
        .and_then(|row| row.mean_difficulty_pct);
    let subtitle = subtitle.to_owned()
        + &mean.map(|mean| format!("; mean {}%", mean.figure())).unwrap_or_default();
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

pub fn difficulty_by_count(data: &DiceData, subtitle: &str) -> Chart {
    let spread = |count: usize, [low, high]: [f64; 2]| {
        let levels = data.levels(count);
        let total: f64 = levels.iter().map(|level| level.sets).sum();
        let quantile = |share: f64| {
            let mut so_far = 0.0;
            let reached = levels.iter().find(|level| {
                so_far += level.sets;
                so_far >= share * total
            });
            reached.filter(|_| share < 1.0).or(levels.last()).map(|level| level.difficulty)
        };
        Some(Block { y: [quantile(low)?, quantile(high)?], ..Block::bar(count as f64, 0.45, 0.0) })
    };
    let band = |label, colour, shares| Bars {
        label: Some(label),
        colour,
        blocks: data
            .settings
            .game
            .count
            .iter()
            .filter_map(|&count| spread(count, shares))
            .collect(),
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
        points(data.summary.iter().map(|row| (row.dice_count, row.mean_difficulty_pct))),
    );
    chart
}

/// Weighted means, since only those compare fairly between fixed and free order.
pub fn comparison(experiments: &[DiceData]) -> Chart {
    const MEAN: &str = "Mean difficulty, weighted by chance (%)";
    let means = |data: &DiceData| {
        points(data.summary.iter().map(|row| (row.dice_count, row.weighted_mean_difficulty_pct)))
    };
    let name = "dice_comparison";
    let title = "Difficulty in each experiment";
    let samples = experiments.iter().filter(|data| data.settings.coverage.is_sample());
    let subtitle =
        comparison::subtitle(experiments.len(), &Vec::from_iter(samples.map(|data| data.name)));
    let caption = "Each set counts by its chance of being rolled or drawn, so the figure is the \
                   chance that a random problem has no solution."
        .into();
    if experiments.iter().any(|data| data.settings.game.count.len() > 1) {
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
        for (number, data) in experiments.iter().enumerate() {
            chart.add_line(data.name, Pen::numbered(number), means(data));
        }
        return chart;
    }
    // With one count each, lines would be single points on top of one another.
    let bar = |(row, data): (usize, &DiceData)| {
        Some(Block { x: [0.0, means(data).first()?.1], y: [row as f64 - 0.35, row as f64 + 0.35] })
    };
    let label = |data: &DiceData| {
        let mean = data.summary.first().and_then(|row| row.weighted_mean_difficulty_pct).figure();
        let count = data.settings.game.count.first().unwrap_or(&0);
        format!("{} ({}): {mean}%", data.name, counted(count, "die"))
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

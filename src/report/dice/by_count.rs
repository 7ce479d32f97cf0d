//! Difficulty against the number of dice.

use super::data::{DiceData, is_weighted};
use super::histograms::{DIFFICULTY, NARROW_AXIS};
use crate::chart::{Axis, BLUE, Bars, Block, Chart, LIGHT_BLUE, PALE_BLUE, Pen, Row, Scale};
use crate::format::dice::SummaryRow;
use crate::store::Decimal;
use crate::table::{Number, points};
use crate::text::words::counted;

const NAME: &str = "difficulty_by_count";
/// Difficulties within this many points would be one flat line on the whole scale.
const NARROW: f64 = 20.0;

pub fn chart(data: &DiceData) -> Chart {
    let label = match data.only_target() {
        Some(target) => format!("Sets that cannot make {target} (%)"),
        None => DIFFICULTY.to_owned(),
    };
    let difficulty = Axis::new(&label, Scale::Percent);
    let mut chart = match data.filled()[..] {
        [row] => of_one_count(data, row, difficulty),
        _ => of_several_counts(data, difficulty),
    };
    let empty = data.summary.len() - data.filled().len();
    if empty > 0 {
        chart.footnotes.push(format!("No set is left for {}.", counted(empty, "dice count")));
    }
    chart
}

/// The findings give the same few figures.
fn of_one_count(data: &DiceData, row: &SummaryRow, difficulty: Axis) -> Chart {
    let bar = |name: &str, colour, value: Option<Decimal>| Row {
        name: name.to_owned(),
        colour,
        value: value.value(),
        text: value.figure() + "%",
    };
    let mut mean =
        bar(if row.sets == 1 { "the one set" } else { "mean" }, BLUE, row.mean_difficulty_pct);
    mean.text.extend(row.mean_margin.map(|margin| format!(" ± {} (95%)", margin.figure())));
    let mut rows = vec![mean];
    if is_weighted(row) {
        rows.push(bar(
            "mean, if sets count by their chance",
            BLUE,
            row.weighted_mean_difficulty_pct,
        ));
    }
    if data.only_target().is_none() && row.min_difficulty_pct != row.max_difficulty_pct {
        rows.push(bar("easiest set", LIGHT_BLUE, row.min_difficulty_pct));
        rows.push(bar("median", LIGHT_BLUE, row.median_difficulty_pct));
        rows.push(bar("hardest set", LIGHT_BLUE, row.max_difficulty_pct));
    }
    let title = format!("Difficulty with {}", counted(row.dice_count, "die"));
    let mut chart = data.chart(NAME, &title, difficulty.clone(), difficulty);
    chart.set_rows(&rows);
    chart.caption = "Each bar is one figure of the summary. Longer is harder.".into();
    chart.is_telling = false;
    chart
}

fn of_several_counts(data: &DiceData, difficulty: Axis) -> Chart {
    let rows = data.filled();
    let title = "Difficulty against the number of dice";
    let mut chart = data.chart(NAME, title, Axis::new("Dice in a set", Scale::Whole), difficulty);
    chart.is_telling = !rows.is_empty();
    chart.caption = "The line follows the mean.".into();
    let means = points(rows.iter().map(|row| (row.dice_count, row.mean_difficulty_pct)));
    chart.add_line("mean", Pen::numbered(1), means);
    if rows.iter().any(|row| is_weighted(row)) {
        let means = rows.iter().map(|row| (row.dice_count, row.weighted_mean_difficulty_pct));
        chart.add_line("mean, if sets count by their chance", Pen::numbered(7), points(means));
        chart.caption = "One line follows the mean of the different sets, and one counts each \
                         set by its chance."
            .into();
    }
    if data.only_target().is_none() && rows.iter().any(|row| data.levels(row.dice_count).len() > 1)
    {
        let band = |label, colour, shares| Bars {
            label: Some(label),
            colour,
            blocks: rows.iter().filter_map(|row| spread(data, row.dice_count, shares)).collect(),
        };
        chart.bars = vec![
            band("easiest to hardest set", PALE_BLUE, [0.0, 1.0]),
            band("middle half of the sets", LIGHT_BLUE, [0.25, 0.75]),
        ];
        chart.caption += " Each pale bar runs from the easiest set to the hardest, and the darker \
                          part holds the middle half of the sets.";
    }
    chart.whiskers = rows.iter().filter_map(|row| whisker(row)).collect();
    if !chart.whiskers.is_empty() {
        chart.footnotes.push(
            "Black strokes give the 95% interval of each sampled mean. Sets outside the sample \
             may be easier or harder than any here."
                .into(),
        );
    }
    let lowest = rows.iter().filter_map(|row| row.min_difficulty_pct.value()).fold(100.0, f64::min);
    let highest = rows.iter().filter_map(|row| row.max_difficulty_pct.value()).fold(0.0, f64::max);
    if highest > lowest && highest - lowest < NARROW {
        chart.y.scale = Scale::SomePercent;
        chart.footnotes.push(NARROW_AXIS.into());
    }
    chart
}

fn whisker(row: &SummaryRow) -> Option<Block> {
    let mean = row.mean_difficulty_pct.value()?;
    let margin = row.mean_margin.value()?;
    let y = [(mean - margin).max(0.0), (mean + margin).min(100.0)];
    Some(Block { x: [row.dice_count as f64; 2], y })
}

/// The bar between two quantiles of a count's difficulty.
fn spread(data: &DiceData, count: usize, [low, high]: [f64; 2]) -> Option<Block> {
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
    let width = if data.summary.len() > 20 { 0.9 } else { 0.45 };
    Some(Block { y: [quantile(low)?, quantile(high)?], ..Block::bar(count as f64, width, 0.0) })
}

//! How many sets have each difficulty.

use std::collections::BTreeMap;

use super::data::{DiceData, Level};
use crate::chart::{
    Axis, BLUE, Bars, Block, Chart, LIGHT_BLUE, Label, MOST_PANELS, Place, Row, Scale,
};
use crate::format::dice::SummaryRow;
use crate::table::Number;
use crate::text::words::{counted, grouped};

pub const NARROW_AXIS: &str =
    "The axis covers only the difficulties that occur, not all of 0 to 100%.";
pub const DIFFICULTY: &str = "Difficulty (% of targets with no solution)";
const MOST_BARS: f64 = 150.0;
/// More panels than this go in two columns.
const MOST_STACKED: usize = 6;

/// Bands of difficulty, each of a whole number of targets.
struct Bands {
    targets: f64,
    targets_in_each: f64,
    /// From the lowest number of unsolvable targets to the highest.
    levels: f64,
}

impl Bands {
    fn covering<'a>(data: &DiceData, levels: impl Iterator<Item = &'a Level> + Clone) -> Self {
        let unsolvable = levels.map(|level| level.unsolvable);
        let lowest = unsolvable.clone().reduce(f64::min).unwrap_or(0.0);
        let levels = unsolvable.fold(lowest, f64::max) - lowest + 1.0;
        let targets = data.settings.game.target_count.max(1).into();
        Self { targets, targets_in_each: (levels / MOST_BARS).ceil(), levels }
    }

    /// A bar for each band that has sets, as tall as `unit` for each of them.
    fn bars(&self, levels: &[Level], unit: f64) -> Bars {
        let each = self.targets_in_each;
        let mut bands: BTreeMap<u64, f64> = BTreeMap::new();
        for level in levels {
            *bands.entry((level.unsolvable / each) as u64).or_default() += level.sets;
        }
        let width = (100.0 * each / self.targets).min(10.0);
        let block = |(band, sets): (u64, f64)| {
            let middle = (band as f64 * each + (each - 1.0) / 2.0).min(self.targets);
            Block::bar(100.0 * middle / self.targets, width, sets * unit)
        };
        Bars { label: None, colour: BLUE, blocks: bands.into_iter().map(block).collect() }
    }

    /// An axis for the bands, which is the whole scale unless most of that would be empty.
    fn chart(&self, data: &DiceData, name: &str, title: &str, y: Axis) -> Chart {
        let is_narrow = self.levels > 1.0 && self.levels < 0.6 * self.targets;
        let x = Axis::new(DIFFICULTY, if is_narrow { Scale::SomePercent } else { Scale::Percent });
        let mut chart = data.chart(name, title, x, y);
        if is_narrow {
            chart.footnotes.push(NARROW_AXIS.into());
        }
        chart
    }

    fn noun(&self) -> &'static str {
        if self.targets_in_each > 1.0 { "a narrow band of difficulty" } else { "one difficulty" }
    }
}

fn mean(row: &SummaryRow) -> String {
    format!("{}, mean {}%", counted(row.sets, "set"), row.mean_difficulty_pct.figure())
}

/// What the bars of these counts could be mistaken for.
fn notes(data: &DiceData, rows: &[&SummaryRow]) -> impl Iterator<Item = String> + use<> {
    let is_small = data.settings.coverage.is_sample() && rows.iter().any(|row| row.sets < 1_000);
    let noise = match data.only_target() {
        Some(_) => "In a sample this small, the shares may be off by several points by chance.",
        None => "In a sample this small, gaps and spikes between neighbouring bars may be chance.",
    };
    DiceData::chance_note(rows).into_iter().chain(is_small.then(|| noise.to_owned()))
}

pub fn alone(data: &DiceData, count: usize) -> Chart {
    let levels = data.levels(count);
    let name = format!("histogram_{count}");
    let dice = counted(count, "die");
    let row = data.summary.iter().find(|row| row.dice_count == count && row.sets > 0);
    let mut chart = match (row, data.only_target(), levels) {
        (Some(row), Some(target), _) => {
            let title = format!("Can a set of {dice} make {target}?");
            let mut chart = yes_or_no(data, &name, &title, "Sets", row.perfect_sets, row.sets);
            chart.caption =
                format!("The bars count the sets that can make {target}, and the rest.");
            chart
        }
        (Some(row), None, [level]) => {
            let which = if row.sets == 1 { "this set" } else { "each set here" };
            let title = format!("With {dice}, how many targets can {which} make?");
            let targets = u128::from(data.settings.game.target_count);
            let made = targets.saturating_sub(level.unsolvable as u128);
            let mut chart = yes_or_no(data, &name, &title, "Targets", made, targets);
            chart.caption = format!("The bars count the targets that {which} makes, and the rest.");
            chart
        }
        _ => {
            let mut chart =
                of_levels(data, &name, &format!("How hard are sets of {dice}?"), levels);
            chart.subtitle.extend(row.map(|row| format!("; {}", mean(row))));
            chart
        }
    };
    if levels.len() > 1 {
        chart.footnotes.extend(notes(data, row.as_slice()));
    }
    chart.is_telling = levels.len() > 1 && data.filled().len() == 1;
    chart
}

fn yes_or_no(data: &DiceData, name: &str, title: &str, noun: &str, yes: u128, all: u128) -> Chart {
    let axis = Axis::new(noun, Scale::FromZero);
    let row = |name: &str, colour, number: u128| Row {
        name: name.to_owned(),
        colour,
        value: number.value(),
        text: format!("{} ({:.2}%)", grouped(number), 100.0 * number as f64 / all.max(1) as f64),
    };
    let mut chart = data.chart(name, title, axis.clone(), axis);
    chart.set_rows(&[row("can", BLUE, yes), row("cannot", LIGHT_BLUE, all.saturating_sub(yes))]);
    chart
}

fn of_levels(data: &DiceData, name: &str, title: &str, levels: &[Level]) -> Chart {
    let bands = Bands::covering(data, levels.iter());
    let bars = bands.bars(levels, 1.0);
    let heights = bars.blocks.iter().map(|block| block.y[1]);
    // Beside one towering bar, the rest would vanish on a plain scale.
    let tallest = heights.clone().fold(0.0, f64::max);
    let is_lopsided =
        bars.blocks.len() > 5 && tallest > 100.0 && tallest > 0.5 * heights.sum::<f64>();
    let y = Axis::new("Sets", if is_lopsided { Scale::Log } else { Scale::FromZero });
    let label = |Block { x, y }: &Block| Label {
        at: (x[0].midpoint(x[1]), y[1]),
        place: Place::Above,
        text: grouped(y[1]),
    };
    Chart {
        caption: format!(
            "Each bar counts the sets of {}. Sets further right leave more targets unsolved.",
            bands.noun()
        ),
        labels: bars.blocks.iter().map(label).collect(),
        bars: vec![bars],
        ..bands.chart(data, name, title, y)
    }
}

/// A panel for each count, over the same difficulties.
pub fn together(data: &DiceData) -> Chart {
    let all = data.filled();
    let shown = all.len().min(MOST_PANELS);
    let place = |number: usize| number * (all.len() - 1) / (shown - 1).max(1);
    let rows = Vec::from_iter((0..shown).map(|number| all[place(number)]));
    let bands = Bands::covering(data, rows.iter().flat_map(|row| data.levels(row.dice_count)));
    let title = "How hard are the sets, for each number of dice?";
    let has_own_heights = data.only_target().is_none();
    let y = Axis::new(
        "Share of the sets (%)",
        if has_own_heights { Scale::OwnHeight } else { Scale::Percent },
    );
    let mut chart = bands.chart(data, "histograms", title, y);
    let panel = |row: &&SummaryRow| Chart {
        bars: vec![bands.bars(data.levels(row.dice_count), 100.0 / row.sets as f64)],
        ..chart.panel(format!("{}: {}", counted(row.dice_count, "die"), mean(row)))
    };
    chart.panels = rows.iter().map(panel).collect();
    chart.panels_across = if shown > MOST_STACKED { shown.div_ceil(4) } else { 1 };
    if shown > 1 && has_own_heights {
        chart
            .footnotes
            .push("The panels share the difficulty axis, but each has a height of its own.".into());
    }
    if shown < all.len() {
        chart.footnotes.push(format!(
            "These are {shown} of the {} dice counts, evenly spread. Each count also has a \
             histogram of its own.",
            all.len()
        ));
    }
    chart.footnotes.extend(notes(data, &rows));
    chart.caption = format!(
        "Each panel is one number of dice, and each bar the share of its sets that have {}. \
         Further right is harder.",
        bands.noun()
    );
    let has_spread = rows.iter().any(|row| data.levels(row.dice_count).len() > 1);
    chart.is_telling = shown > 1 && has_spread && data.only_target().is_none();
    chart
}

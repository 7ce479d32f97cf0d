//! How many sets have each difficulty.

use super::data::{DiceData, Level};
use crate::figure::{BLUE, Extras, Figure, LIGHT_BLUE, Log, Mark};
use crate::report::built_in::{BuiltIn, PERCENT, expression, expressions, select, table};
use crate::store::format::dice::SummaryRow;
use crate::table::Number;
use crate::text::words::counted;

pub const NARROW_AXIS: &str =
    "The axis covers only the difficulties that occur, not all of 0 to 100%.";
pub const DIFFICULTY: &str = "Difficulty (% of targets with no solution)";

/// Over the whole scale of difficulty, unless most of that would be empty.
fn histogram<'a>(
    levels: impl Iterator<Item = &'a Level> + Clone,
    y: &str,
    mut extras: Extras,
) -> Figure {
    let difficulties = levels.map(|level| level.difficulty);
    let span = difficulties.clone().fold(0.0, f64::max) - difficulties.fold(100.0, f64::min);
    if span > 0.0 && span < 60.0 {
        extras.notes.push(NARROW_AXIS.into());
    } else {
        extras.x_reach = PERCENT;
    }
    Figure {
        mark: Some(Mark::Histogram),
        x: expression(format!("difficulty_pct as '{DIFFICULTY}'")),
        y: expression(y),
        extras,
        ..Figure::default()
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

pub fn alone(data: &DiceData, count: usize) -> BuiltIn {
    let (levels, dice) = (data.levels(count), counted(count, "die"));
    let row = data.summary.iter().find(|row| row.dice_count == count && row.sets > 0);
    let (mut figure, caption) = match (row, data.only_target(), levels) {
        (Some(row), Some(target), _) => (
            yes_or_no(
                data,
                format!("Can a set of {dice} make {target}?"),
                "Sets",
                row.perfect_sets,
                row.sets,
            ),
            format!("The bars count the sets that can make {target}, and the rest."),
        ),
        (Some(row), None, [level]) => {
            let which = if row.sets == 1 { "this set" } else { "each set here" };
            let targets = u128::from(data.settings.game.target_count);
            let title = format!("With {dice}, how many targets can {which} make?");
            (
                yes_or_no(
                    data,
                    title,
                    "Targets",
                    targets.saturating_sub(level.unsolvable),
                    targets,
                ),
                format!("The bars count the targets that {which} makes, and the rest."),
            )
        }
        _ => {
            let mut extras = data.extras(format!("How hard are sets of {dice}?"));
            extras.rows = select(format!(
                "select * from {} where dice_count = {count}",
                table(data.name, "histogram")
            ));
            extras.subtitle.extend(row.map(|row| format!("; {}", mean(row))));
            // Beside one towering bar, the rest would vanish on a plain scale.
            let tallest = levels.iter().map(|level| level.sets).fold(0.0, f64::max);
            let is_lopsided = levels.len() > 5
                && tallest > 100.0
                && tallest > 0.5 * levels.iter().map(|level| level.sets).sum::<f64>();
            let shape = if is_lopsided { "dot" } else { "bar" };
            (
                Figure {
                    log: Log::of(false, is_lopsided),
                    ..histogram(levels.iter(), "sets", extras)
                },
                format!(
                    "Each {shape} counts the sets of about one difficulty. Sets further right leave more targets unsolved."
                ),
            )
        }
    };
    figure.extras.notes.extend(notes(data, row.as_slice()).filter(|_| levels.len() > 1));
    BuiltIn::new(
        format!("histogram_{count}"),
        caption,
        levels.len() > 1 && data.filled().len() == 1,
        figure,
    )
}

fn yes_or_no(data: &DiceData, title: String, noun: &str, yes: u128, all: u128) -> Figure {
    Figure {
        mark: Some(Mark::Bars),
        x: expression("answer"),
        x_label: Some(String::new()),
        y: expression(format!("number as '{noun}'")),
        extras: Extras {
            rows: select(format!(
                "select 'can' as answer, {yes} as number union all select 'cannot', {all} - {yes}"
            )),
            text: expression(format!("printf('# (%.2f%%)', 100 * number / {all})")),
            colours: vec![("can".into(), BLUE), ("cannot".into(), LIGHT_BLUE)],
            ..data.extras(title)
        },
        ..Figure::default()
    }
}

/// A panel for each count, over the same difficulties.
pub fn together(data: &DiceData) -> BuiltIn {
    let rows = data.filled();
    let has_levels = data.only_target().is_none();
    let title = |row: &&SummaryRow| {
        (row.dice_count.to_string(), format!("{}: {}", counted(row.dice_count, "die"), mean(row)))
    };
    let extras = Extras {
        rows: select(format!(
            "select *, 100 * sets / sum(sets) over (partition by dice_count) as share from {}",
            table(data.name, "histogram")
        )),
        labels: rows.iter().map(title).collect(),
        has_own_heights: has_levels,
        y_reach: PERCENT.filter(|_| !has_levels),
        ..data.extras("How hard are the sets, for each number of dice?")
    };
    let levels = rows.iter().flat_map(|row| data.levels(row.dice_count));
    let mut figure = Figure {
        panel: expressions(["dice_count"]),
        ..histogram(levels, "share as 'Share of the sets (%)'", extras)
    };
    figure.extras.notes.extend(notes(data, &rows));
    let caption = "Each panel is one number of dice, and each bar the share of its sets that have about \
                   one difficulty. Further right is harder.";
    let has_spread = rows.iter().any(|row| data.levels(row.dice_count).len() > 1);
    BuiltIn::new("histograms", caption, rows.len() > 1 && has_spread && has_levels, figure)
}

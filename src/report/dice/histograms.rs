//! How many sets have each difficulty.

use super::{DIFFICULTY, DiceReport, span, weighting_note};
use crate::error::Result;
use crate::figure::{Figure, Log, Mark};
use crate::report::chart_spec::{BLUE, BuiltInChart, LIGHT_BLUE, NARROW_AXIS, PERCENT};
use crate::results::format::dice::SummaryRow;
use crate::table::{Labels, Number};
use crate::text::format::pluralize;

/// Difficulties that span fewer percentage points would leave most of a 0 to 100% axis empty.
const NARROW_SPAN: f64 = 60.0;

/// With a bin for each difficulty, as far as they can be told apart.
fn histogram(figure: Figure, rows: &[&SummaryRow]) -> Figure {
    let figure =
        figure.mark(Mark::Histogram).x(format!("difficulty_pct as '{DIFFICULTY}'")).bins(150_u16);
    match span(rows) {
        span if span > 0.0 && span < NARROW_SPAN => figure.with_remarks([NARROW_AXIS]),
        _ => figure.x_reach(PERCENT),
    }
}

fn mean(row: &SummaryRow) -> String {
    format!("{}, mean {}%", pluralize(row.sets, "set"), row.mean_difficulty_pct.format_short())
}

/// Caveats on the histograms of these rows.
fn notes(dice: &DiceReport, rows: &[&SummaryRow], single_target: Option<i64>) -> Vec<String> {
    let is_small = dice.settings.coverage.is_sample() && rows.iter().any(|row| row.sets < 1_000);
    let noise = match single_target {
        Some(_) => "In a sample this small, the shares may be off by several points by chance.",
        None => "In a sample this small, gaps and spikes between neighbouring bars may be chance.",
    };
    weighting_note(rows).into_iter().chain(is_small.then(|| noise.to_owned())).collect()
}

pub fn for_count(
    dice: &DiceReport,
    count: usize,
    single_target: Option<i64>,
) -> Result<BuiltInChart> {
    let row = dice.summary.iter().find(|row| row.dice_count == count && row.sets > 0);
    let (has_spread, size) = (span(row.as_slice()) > 0.0, pluralize(count, "die"));
    let summary = format!("{} where dice_count = {count}", dice.tables.sql_name("summary"));
    let yes_or_no = |title: String, noun: &str, yes: &str, all: &str| {
        let sql = format!(
            "select 'can' as answer, {yes} as number, * from {summary}
             union all select 'cannot', {all} - {yes}, * from {summary}"
        );
        dice.figure(title, sql)
            .labelled_bars(
                "answer",
                format!("printf('%,d (%.2f%%)', number, 100 * number / ({all}))"),
            )
            .y(format!("number as '{noun}'"))
            .colours(&[("can", BLUE), ("cannot", LIGHT_BLUE)][..])
    };
    let (figure, caption) = match (row, single_target) {
        (Some(_), Some(target)) => (
            yes_or_no(
                format!("Can a set of {size} make {target}?"),
                "Sets",
                "perfect_sets",
                "sets",
            ),
            format!("The bars count the sets that can make {target}, and the rest."),
        ),
        (Some(row), None) if !has_spread => {
            let which = if row.sets == 1 { "this set" } else { "each set here" };
            let title = format!("With {size}, how many targets can {which} make?");
            let all = dice.settings.game.target_count.to_string();
            (
                yes_or_no(title, "Targets", "cast(solvable_total / sets as integer)", &all),
                format!("The bars count the targets that {which} makes, and the rest."),
            )
        }
        _ => {
            let rows = format!("{} where dice_count = {count}", dice.tables.sql_name("histogram"));
            // Beside one very tall bar, the rest would be invisible on a linear scale.
            let test = "count(*) > 5 and max(sets) > 100 and max(sets) > sum(sets) / 2";
            let is_lopsided =
                dice.tables.first_numeric_row(&format!("select {test} from {rows}"))?
                    == Some([1.0]);
            let mut figure = dice
                .figure(format!("How hard are sets of {size}?"), format!("select * from {rows}"));
            figure
                .subtitle
                .get_or_insert_default()
                .extend(row.map(|row| format!("; {}", mean(row))));
            let shape = if is_lopsided { "dot" } else { "bar" };
            (
                histogram(figure, row.as_slice()).y("sets").log(Log::of(false, is_lopsided)),
                format!(
                    "Each {shape} counts the sets of about one difficulty. Sets further right leave more targets unsolved."
                ),
            )
        }
    };
    let notes = if has_spread { notes(dice, row.as_slice(), single_target) } else { Vec::new() };
    let show_in_report = has_spread && dice.nonempty_rows().len() == 1;
    Ok(BuiltInChart::new(
        format!("histogram_{count}"),
        caption,
        show_in_report,
        figure.with_remarks(notes),
    ))
}

/// A panel for each count, over the same difficulties.
pub fn for_all_counts(dice: &DiceReport, single_target: Option<i64>) -> BuiltInChart {
    let (rows, has_levels) = (dice.nonempty_rows(), single_target.is_none());
    let title = |row: &&SummaryRow| {
        (row.dice_count.to_string(), format!("{}: {}", pluralize(row.dice_count, "die"), mean(row)))
    };
    let sql = format!(
        "select *, 100 * sets / sum(sets) over (partition by dice_count) as share from {}",
        dice.tables.sql_name("histogram")
    );
    let figure = dice.figure("How hard are the sets, for each number of dice?", sql);
    let figure = histogram(figure, &rows)
        .y("share as 'Share of the sets (%)'")
        .panel("dice_count")
        .labels(rows.iter().map(title).collect::<Labels>())
        .own_scales(has_levels)
        .y_reach(if has_levels { &[] } else { PERCENT })
        .with_remarks(notes(dice, &rows, single_target));
    let caption = "Each panel is one number of dice, and each bar the share of its sets that have about \
                   one difficulty. Further right is harder.";
    let has_spread = rows.iter().any(|row| span(&[row]) > 0.0);
    BuiltInChart::new("histograms", caption, rows.len() > 1 && has_spread && has_levels, figure)
}

//! Difficulty against the number of dice.

use super::{DIFFICULTY, DiceReport, is_weighted, span};
use crate::figure::{Figure, Mark};
use crate::report::chart_spec::{
    BLUE, BuiltInChart, LIGHT_BLUE, NARROW_AXIS, PERCENT, format_number_sql, labels,
};
use crate::report::phrases::notes_if;
use crate::results::format::dice::SummaryRow;
use crate::text::format::pluralize;

/// Difficulties that span fewer percentage points would look flat on a 0 to 100% axis.
const NARROW_SPAN: f64 = 20.0;
const ALL: &str = "easiest to hardest set";
const HALF: &str = "middle half of the sets";
const MEAN: &str = "mean";
const WEIGHTED: &str = "mean, if sets count by their chance";

pub fn chart(dice: &DiceReport, single_target: Option<i64>) -> BuiltInChart {
    let rows = dice.nonempty_rows();
    let has_spread = single_target.is_none() && rows.iter().any(|row| span(&[row]) > 0.0);
    let (figure, caption) = match rows[..] {
        [row] => (
            of_one_count(dice, row, has_spread),
            "Each bar is one figure of the summary. Longer is harder.",
        ),
        _ if has_spread => (
            of_several_counts(dice, true),
            "A line follows the mean. The pale band runs from the easiest set to the hardest, and \
             the darker one holds the middle half of the sets.",
        ),
        _ => (of_several_counts(dice, false), "A line follows the mean."),
    };
    let label =
        single_target.map_or(DIFFICULTY.into(), |it| format!("Sets that cannot make {it} (%)"));
    let names = [ALL, HALF, MEAN, WEIGHTED].map(|name| (name, name));
    let [all, half, mean, weighted] = names;
    let names =
        labels([all, half, mean, weighted, ("difficulty_pct", &label), ("low", ""), ("high", "")]);
    let empty = dice.summary.len() - rows.len();
    let figure = figure.y("difficulty_pct").labels(names).with_remarks(notes_if([(
        empty > 0,
        &format!("No set is left for {}.", pluralize(empty, "dice count")),
    )]));
    // With one count, the findings give the same few figures.
    BuiltInChart::new("difficulty_by_count", caption, rows.len() > 1, figure)
}

fn of_one_count(dice: &DiceReport, row: &SummaryRow, has_spread: bool) -> Figure {
    let spread = [("easiest set", "min"), ("median", "median"), ("hardest set", "max")];
    let mut bars = vec![(if row.sets == 1 { "the one set" } else { MEAN }, "mean")];
    if is_weighted(row) {
        bars.push((WEIGHTED, "weighted_mean"));
    }
    bars.extend(if has_spread { &spread[..] } else { &[] });
    let summary = dice.tables.sql_name("summary");
    let bar = |(name, average): &(&str, &str)| {
        format!(
            "select '{name}' as figure, {average}_difficulty_pct as difficulty_pct, * from {summary} where sets > 0"
        )
    };
    let margin = format!(
        "if(figure = '{MEAN}' and mean_margin is not null, printf(' ± %.2f', mean_margin), '')"
    );
    let title = format!("Difficulty with {}", pluralize(row.dice_count, "die"));
    dice.figure(title, bars.iter().map(bar).collect::<Vec<_>>().join(" union all "))
        .labelled_bars(
            "figure",
            format!("{} || '%' || {margin}", format_number_sql("difficulty_pct")),
        )
        .y_reach(PERCENT)
        .colours(&spread.map(|(name, _)| (name, LIGHT_BLUE))[..])
}

fn of_several_counts(dice: &DiceReport, has_spread: bool) -> Figure {
    let rows = dice.nonempty_rows();
    let [summary, histogram] = ["summary", "histogram"].map(|name| dice.tables.sql_name(name));
    let mut parts = vec![format!(
        "select 1 as place, '{MEAN}' as part, dice_count, mean_difficulty_pct as difficulty_pct,
           max(mean_difficulty_pct - mean_margin, 0.0) as low, min(mean_difficulty_pct + mean_margin, 100.0) as high
         from {summary}"
    )];
    if rows.iter().any(|row| is_weighted(row)) {
        parts.push(format!("select 2, '{WEIGHTED}', dice_count, weighted_mean_difficulty_pct, null, null from {summary}"));
    }
    if has_spread {
        parts.push(format!("select 3, '{ALL}', dice_count, null, min_difficulty_pct, max_difficulty_pct from {summary}"));
        parts.push(format!(
            "select 4, '{HALF}', dice_count, null, percentile(difficulty_pct, 25, sets), percentile(difficulty_pct, 75, sets)
             from {histogram} group by dice_count"
        ));
    }
    let parts = parts.join(" union all ");
    let sql = format!(
        "select * from ({parts}) join {summary} using (dice_count) where sets > 0 order by dice_count, place"
    );
    let is_narrow = span(&rows) > 0.0 && span(&rows) < NARROW_SPAN;
    dice.figure("Difficulty against the number of dice", sql)
        .mark(Mark::Line)
        .x("dice_count")
        .band(vec!["low", "high"])
        .series("part")
        .y_reach(if is_narrow { &[] } else { PERCENT })
        .colours(&[(ALL, "#d5e8f5"), (HALF, LIGHT_BLUE), (MEAN, "#d55e00"), (WEIGHTED, BLUE)][..])
        .with_remarks(notes_if([
            (
                rows.iter().any(|row| row.mean_margin.is_some()),
                "The band round the mean is its margin of error. Sets outside the sample may be easier or harder.",
            ),
            (is_narrow, NARROW_AXIS),
        ]))
}

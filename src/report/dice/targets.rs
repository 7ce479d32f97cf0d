//! How many sets can make each target.

use super::heat_map::{GroupedAxis, MARGINS_IN_SPAN, with_colour_range};
use super::{DiceReport, is_weighted, weighting_note};
use crate::error::Result;
use crate::figure::{Figure, Mark};
use crate::report::chart_spec::{BuiltInChart, LIGHT_BLUE, PERCENT, format_number_sql, labels};
use crate::results::format::dice::SummaryRow;
use crate::text::format::{pluralize, with_thousands_separators};

const SHARE: (&str, &str) = ("sets_solving_pct", "Sets that can make it (%)");
/// A share of one in millions is rounded to 0 in the table, but 0 is to mean that no set makes it.
const SHADE: &str = "if(sets_solving = 0, 0.0, max(sets_solving_pct, 0.00001))";
const DARKER: &str =
    "The darker a cell, the more sets can make that target. No set makes a white one.";

pub fn chart(dice: &DiceReport, single_target: Option<i64>) -> Result<BuiltInChart> {
    let rows = dice.nonempty_rows();
    let source = format!("{} where sets_solving_pct is not null", dice.tables.sql_name("targets"));
    let axis = GroupedAxis::new(dice, "target", &source, rows.len())?;
    let is_run = axis.step == Some(1.0) && (25..=2_500).contains(&axis.numbers);
    let (figure, caption) = match (&rows[..], single_target) {
        ([_, ..], Some(target)) => of_one_target(dice, target),
        ([row], _) if is_run => grid(dice, row, &source, axis.numbers)?,
        _ => side_by_side(dice, source.clone(), axis)?,
    };
    let figure =
        figure.with_remarks(weighting_note(&rows)).with_remarks(margin(dice, 50.0).map(|margin| {
            format!(
                "In this sample, any one share may be off by up to about {margin:.0$} points by \
             chance.",
                usize::from(margin < 3.0)
            )
        }));
    let differ = dice.tables.first_numeric_row(&format!(
        "select min(sets_solving_pct) < max(sets_solving_pct) from {source}"
    ))?;
    // With one target, the chart of difficulty has the same figures.
    Ok(BuiltInChart::new(
        "targets",
        caption,
        single_target.is_none() && differ == Some([1.0]),
        figure,
    ))
}

/// For a sample, half the 95% interval of a share. It is widest at 50%.
fn margin(dice: &DiceReport, percent: f64) -> Option<f64> {
    let min_sets = dice.nonempty_rows().iter().map(|row| row.sets).min()?;
    let variance = percent * (100.0 - percent) / min_sets as f64;
    dice.settings.coverage.is_sample().then(|| 1.96 * variance.sqrt())
}

/// The minimum and maximum share that a figure draws, and how near any share comes to 50%.
fn shares(dice: &DiceReport, sql: &str) -> Result<[f64; 3]> {
    let share = SHARE.0;
    let sql =
        format!("select min({share}), max({share}), max(min({share}, 100 - {share})) from ({sql})");
    Ok(dice.tables.first_numeric_row(&sql)?.unwrap_or_default())
}

fn colour_by_share(
    dice: &DiceReport,
    figure: Figure,
    [lowest, highest, nearest_half]: [f64; 3],
) -> Figure {
    let min_span = margin(dice, nearest_half).unwrap_or(0.0) * MARGINS_IN_SPAN;
    with_colour_range(figure, [lowest, highest], min_span)
        .colour(SHARE.0)
        .zero(["no set makes it".into()])
}

fn title(rows: &[&SummaryRow]) -> String {
    match rows {
        [SummaryRow { sets: 1, easiest: Some(dice), dice_count: ..=8, .. }] => {
            format!("Which targets can {dice} make?")
        }
        [row] => format!("How solvable is each target with {}?", pluralize(row.dice_count, "die")),
        _ => "How solvable is each target?".into(),
    }
}

fn of_one_target(dice: &DiceReport, target: i64) -> (Figure, String) {
    const WEIGHTED: &str = "if sets count by their chance";
    let [targets, summary] = ["targets", "summary"].map(|name| dice.tables.sql_name(name));
    let source = format!(
        "dice_count, target, sets_solving from {targets} join {summary} using (dice_count) where sets > 0"
    );
    let mut sql = format!(
        "select dice_count || if(dice_count = 1, ' die', ' dice') as dice, sets_solving_pct,
           printf(' (%,d of %,d)', sets_solving, sets) as more, {source}"
    );
    if matches!(dice.nonempty_rows()[..], [row] if is_weighted(row)) {
        sql += &format!(
            " union all select '{WEIGHTED}', 100 - weighted_mean_difficulty_pct, '', {source}"
        );
    }
    let figure = dice
        .figure(format!("How many sets can make {target}?"), sql)
        .labelled_bars("dice", format!("{} || '%' || ifnull(more, '')", format_number_sql(SHARE.0)))
        .y(SHARE.0)
        .labels(labels([SHARE]))
        .y_reach(PERCENT)
        .colours(&[(WEIGHTED, LIGHT_BLUE)][..]);
    (figure, format!("Each bar is the share of the sets that can make {target}."))
}

/// A single long run of targets, folded into a grid.
fn grid(
    dice: &DiceReport,
    row: &SummaryRow,
    source: &str,
    targets: usize,
) -> Result<(Figure, String)> {
    let width = match targets {
        ..=144 => 12,
        145..=400 => 20,
        _ => 50,
    };
    let sql = format!(
        "select place % {width} as \"offset\", target - place % {width} as first_target,
           dice_count, target, sets_solving, {SHADE} as sets_solving_pct
         from (select *, row_number() over (order by target) - 1 as place from {source}) order by target"
    );
    let names = [
        ("offset", "Add this to the row’s first target"),
        ("first_target", "First target in the row"),
        SHARE,
    ];
    let shares = shares(dice, &sql)?;
    let figure =
        dice.figure(title(&[row]), sql).x("\"offset\"").y("first_target").labels(labels(names));
    let figure = colour_by_share(dice, figure, shares);
    if row.sets > 1 {
        return Ok((figure, DARKER.into()));
    }
    let tiles = figure.text("target").zero(["cannot be made".into(), "can be made".into()]);
    Ok((tiles, "Each tile is a target, and the set can make the coloured ones.".into()))
}

/// Bars for one dice count, or a row of cells for each of several. If there are very many targets,
/// drops those at either end that hardly any set makes, to leave room for the rest.
fn side_by_side(
    dice: &DiceReport,
    mut source: String,
    mut axis: GroupedAxis,
) -> Result<(Figure, String)> {
    let rows = dice.nonempty_rows();
    let groups = |axis: &GroupedAxis, source: &str| {
        match axis.group {
        1 => format!("select dice_count, target, sets_solving, {SHADE} as sets_solving_pct from {source} order by 1, 2"),
        _ => axis.grouped(
            source,
            "dice_count",
            &format!("max(target) as last_target, mean(sets_solving) as sets_solving, mean({SHADE}) as sets_solving_pct"),
        ),
    }
    };
    let mut note = None;
    if axis.group > 1 {
        let reached = format!(
            "select min(target), max(last_target) from (
               select *, max(sets_solving_pct) over () as highest from ({})
             ) where sets_solving_pct > highest / 100",
            groups(&axis, &source)
        );
        for [first, last] in dice.tables.numeric_rows(&reached)? {
            let some = format!("{source} and target between {first} and {last}");
            let fewer = GroupedAxis::new(dice, "target", &some, rows.len())?;
            if fewer.numbers < axis.numbers / 2 {
                let [all, first, last] =
                    [axis.numbers as f64, first, last].map(with_thousands_separators);
                note = Some(format!(
                    "Of the {all} targets, only those from {first} to {last} are drawn. Hardly any set makes the rest."
                ));
                (source, axis) = (some, fewer);
            }
        }
    }
    let sql = groups(&axis, &source);
    let shares = shares(dice, &sql)?;
    let figure = axis.along(dice.figure(title(&rows), sql).with_remarks(note), SHARE);
    if rows.len() != 1 {
        let caption = format!("Each row is one number of dice. {DARKER}");
        return Ok((colour_by_share(dice, figure, shares).y("dice_count"), caption));
    }
    let which = if axis.group == 1 { "that target" } else { "a target of that group, on average" };
    Ok((
        figure.mark(Mark::Bars).y(SHARE.0).y_reach(if shares[1] >= 50.0 { PERCENT } else { &[] }),
        format!(
            "Each bar is the share of the sets that can make {which}. Short bars are the hard targets."
        ),
    ))
}

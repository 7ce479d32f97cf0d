//! How many sets can make each target.

use std::ops::Range;

use super::data::{DiceData, Share, is_weighted};
use super::strips::{MARGINS_IN_SPAN, Strip, span_colours};
use crate::failure::Result;
use crate::figure::{Extras, Figure, LIGHT_BLUE, Mark};
use crate::report::built_in::{BuiltIn, PERCENT, computed_rows, expression};
use crate::store::format::dice::SummaryRow;
use crate::table::{Number, Value};
use crate::text::words::{counted, grouped};

const SHARE: (&str, &str) = ("sets_solving_pct", "Sets that can make it (%)");
const DARKER: &str =
    "The darker a cell, the more sets can make that target. No set makes a white one.";
/// As many targets as can each be named along the bottom.
const MOST_ABREAST: usize = 60;

pub fn chart(data: &DiceData) -> Result<BuiltIn> {
    let rows = data.filled();
    let first = rows.first().map_or(&[][..], |row| data.targets(row.dice_count));
    let numbers = Vec::from_iter(first.iter().map(|share| share.of));
    let is_run = (25..=2_500).contains(&numbers.len())
        && numbers.windows(2).all(|pair| pair[1].abs_diff(pair[0]) == 1);
    let (mut figure, caption) = match (&rows[..], &numbers[..]) {
        (_, &[target]) => of_one_target(data, target)?,
        ([row], _) if is_run => calendar(data, row)?,
        _ => side_by_side(data, &numbers)?,
    };
    figure.extras.notes.extend(DiceData::chance_note(&rows));
    figure.extras.notes.extend(margin(data, 50.0).map(|margin| {
        format!("In this sample, any one share may be off by up to about {margin:.0$} points by chance.", usize::from(margin < 3.0))
    }));
    let mut percents =
        rows.iter().flat_map(|row| data.targets(row.dice_count)).map(|share| share.percent);
    let first = percents.next();
    // With one target, the chart of difficulty has the same figures.
    Ok(BuiltIn::new(
        "targets",
        caption,
        numbers.len() > 1 && percents.any(|percent| Some(percent) != first),
        figure,
    ))
}

/// For a sample, half the 95% interval of a share. It is widest at 50%.
fn margin(data: &DiceData, percent: f64) -> Option<f64> {
    let fewest = data.filled().iter().map(|row| row.sets).min()?;
    let variance = percent * (100.0 - percent) / fewest as f64;
    data.settings.coverage.is_sample().then(|| 1.96 * variance.sqrt())
}

fn heat(
    data: &DiceData,
    [x, y]: [&str; 2],
    percents: impl Iterator<Item = f64> + Clone,
    mut extras: Extras,
) -> Figure {
    let nearest_half =
        percents.clone().map(|percent| percent.min(100.0 - percent)).fold(0.0, f64::max);
    span_colours(
        &mut extras,
        percents,
        margin(data, nearest_half).unwrap_or(0.0) * MARGINS_IN_SPAN,
    );
    extras.zero_label = extras.zero_label.or(Some("no set makes it"));
    Figure {
        x: expression(x),
        y: expression(y),
        colour: expression(SHARE.0),
        extras,
        ..Figure::default()
    }
}

fn mean(shares: &[Share]) -> f64 {
    shares.iter().map(|share| share.shade()).sum::<f64>() / shares.len() as f64
}

/// The places of the targets to draw. Of very many, those at either end that hardly any set makes
/// would leave no room for the rest.
fn within_reach(data: &DiceData, all: &[i64]) -> Range<usize> {
    let rows = data.filled();
    let size = Strip::new("", all, rows.len()).group;
    let groups =
        rows.iter().flat_map(|row| data.targets(row.dice_count).chunks(size).map(mean).enumerate());
    let highest = groups.clone().map(|(_, percent)| percent).fold(0.0, f64::max);
    let reached =
        groups.filter(|&(_, percent)| percent > highest / 100.0).map(|(number, _)| number * size);
    match reached.clone().min().zip(reached.max()) {
        Some((start, last)) if size > 1 && last + size - start < all.len() / 2 => {
            start..(last + size).min(all.len())
        }
        _ => 0..all.len(),
    }
}

fn title(rows: &[&SummaryRow]) -> String {
    match rows {
        [SummaryRow { sets: 1, easiest: Some(dice), dice_count: ..=8, .. }] => {
            format!("Which targets can {dice} make?")
        }
        [row] => format!("How solvable is each target with {}?", counted(row.dice_count, "die")),
        _ => "How solvable is each target?".into(),
    }
}

fn of_one_target(data: &DiceData, target: i64) -> Result<(Figure, String)> {
    const WEIGHTED: &str = "if sets count by their chance";
    let bar = |row: &SummaryRow| {
        let share = data.targets(row.dice_count).first().map(|share| share.percent);
        let text = format!("#% ({} of {})", row.perfect_sets.figure(), row.sets.figure());
        [counted(row.dice_count, "die").into(), share.into(), text.into()]
    };
    let mut bars = Vec::from_iter(data.filled().into_iter().map(bar));
    if let [row] = data.filled()[..]
        && is_weighted(row)
    {
        bars.push([
            WEIGHTED.into(),
            row.weighted_mean_difficulty_pct.value().map(|unsolved| 100.0 - unsolved).into(),
            "#%".into(),
        ]);
    }
    let extras = Extras {
        rows: computed_rows([("dice", ""), SHARE, ("words", "")], bars)?,
        text: expression("words"),
        y_reach: PERCENT,
        colours: vec![(WEIGHTED.into(), LIGHT_BLUE)],
        ..data.extras(format!("How many sets can make {target}?"))
    };
    let figure = Figure {
        mark: Some(Mark::Bars),
        x: expression("dice"),
        y: expression(SHARE.0),
        extras,
        ..Figure::default()
    };
    Ok((figure, format!("Each bar is the share of the sets that can make {target}.")))
}

/// A single long run of targets, folded into a grid.
fn calendar(data: &DiceData, row: &SummaryRow) -> Result<(Figure, String)> {
    let shares = data.targets(row.dice_count);
    let width = match shares.len() {
        ..=144 => 12,
        145..=400 => 20,
        _ => 50,
    };
    let cells = shares.chunks(width).flat_map(|line| {
        line.iter().map(|share| {
            [
                Value::Whole(share.of - line[0].of),
                Value::Whole(line[0].of),
                Value::Whole(share.of),
                Some(share.shade()).into(),
            ]
        })
    });
    let columns = [
        ("offset", "Add this to the row’s first target"),
        ("first_target", "First target in the row"),
        ("target", ""),
        SHARE,
    ];
    let mut extras = Extras { rows: computed_rows(columns, cells)?, ..data.extras(title(&[row])) };
    if row.sets == 1 {
        (extras.text, extras.zero_label, extras.full_label) =
            (expression("target"), Some("cannot be made"), Some("can be made"));
    }
    let figure = heat(
        data,
        [r#""offset""#, "first_target"],
        shares.iter().map(|share| share.percent),
        extras,
    );
    Ok((
        figure,
        if row.sets == 1 {
            "Each tile is a target, and the set can make the coloured ones."
        } else {
            DARKER
        }
        .into(),
    ))
}

/// Bars for one count, and a row of cells for each of several. Uneven targets cannot be counted
/// off, so they go on in further panels if that lets each be named.
fn side_by_side(data: &DiceData, all: &[i64]) -> Result<(Figure, String)> {
    let (rows, drawn) = (data.filled(), within_reach(data, all));
    let numbers = &all[drawn.clone()];
    let strip = Strip::new("Target", numbers, rows.len());
    let groups = rows.iter().flat_map(|row| {
        let shares = data.targets(row.dice_count).get(drawn.clone()).unwrap_or_default();
        shares.chunks(strip.group).map(|group| (row.dice_count, group[0].of, mean(group)))
    });
    let cells = groups.clone().map(|(count, first, percent)| {
        [Value::Whole(count as i64), strip.column(first), Some(percent).into()]
    });
    let folds = numbers.len().div_ceil(MOST_ABREAST);
    let mut extras = Extras {
        rows: computed_rows(
            [("dice_count", "Dice in a set"), ("target", &strip.label()), SHARE],
            cells,
        )?,
        fold: (!strip.is_even && folds <= 3 && folds * rows.len() <= 18).then_some(MOST_ABREAST),
        ..data.extras(title(&rows))
    };
    if let [first, .., last] = numbers
        && numbers.len() < all.len()
    {
        let [all, first, last] = [grouped(all.len()), grouped(first), grouped(last)];
        extras.notes.push(format!("Of the {all} targets, only those from {first} to {last} are drawn. Hardly any set makes the rest."));
    }
    extras.notes.extend(strip.note());
    let percents = groups.map(|(.., percent)| percent);
    if rows.len() != 1 {
        return Ok((
            heat(data, ["target", "dice_count"], percents, extras),
            format!("Each row is one number of dice. {DARKER}"),
        ));
    }
    extras.y_reach = PERCENT.filter(|_| percents.clone().any(|percent| percent >= 50.0));
    let figure = Figure {
        mark: Some(Mark::Bars),
        x: expression("target"),
        y: expression(SHARE.0),
        extras,
        ..Figure::default()
    };
    let which = if strip.group == 1 { "that target" } else { "a target of that group, on average" };
    Ok((
        figure,
        format!(
            "Each bar is the share of the sets that can make {which}. Short bars are the hard targets."
        ),
    ))
}

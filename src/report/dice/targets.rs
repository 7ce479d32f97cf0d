//! How many sets can make each target.

use std::ops::Range;

use super::data::{DiceData, Share, is_weighted};
use super::strips::{self, MARGINS_IN_SPAN};
use crate::chart::{
    Axis, BLUE, Bars, Block, Chart, Colour, Heat, LIGHT_BLUE, Label, Place, Row, Scale,
};
use crate::format::dice::SummaryRow;
use crate::table::Number;
use crate::text::words::{counted, grouped};

const NAME: &str = "targets";
const SHARE: &str = "Sets that can make it (%)";
const DARKER: &str = "The darker a cell, the more sets can make that target. Pale cells are the \
                      hard targets.";
/// As many targets as can each be named along the bottom.
const MOST_ABREAST: usize = 60;
const MOST_STACKED: usize = 3;
const GREY: Colour = Colour(0xF0, 0xF0, 0xF0);

pub fn chart(data: &DiceData) -> Chart {
    let rows = data.filled();
    let first = rows.first().map_or(&[][..], |row| data.targets(row.dice_count));
    let numbers = Vec::from_iter(first.iter().map(|share| share.of));
    let is_run = (25..=2_500).contains(&numbers.len())
        && numbers.windows(2).all(|pair| pair[1].abs_diff(pair[0]) == 1);
    let mut chart = match (&rows[..], &numbers[..]) {
        (_, &[target]) => of_one_target(data, target),
        ([row], _) if is_run => calendar(data, row),
        _ => side_by_side(data, &numbers),
    };
    chart.footnotes.extend(DiceData::chance_note(&rows));
    if let Some(margin) = margin(data, 50.0) {
        chart.footnotes.push(format!(
            "These shares come from a sample: by chance alone, any one may be off by up to about \
             {margin:.0$} points.",
            usize::from(margin < 3.0)
        ));
    }
    let shares = rows.iter().flat_map(|row| data.targets(row.dice_count));
    let mut percents = shares.map(|share| share.percent);
    let first = percents.next();
    // With one target, the chart of difficulty has the same figures.
    chart.is_telling = numbers.len() > 1 && percents.any(|percent| Some(percent) != first);
    chart
}

/// For a sample, half the 95% interval of a share. It is widest at 50%.
fn margin(data: &DiceData, percent: f64) -> Option<f64> {
    let fewest = data.filled().iter().map(|row| row.sets).min()?;
    let variance = percent * (100.0 - percent) / fewest as f64;
    data.settings.coverage.is_sample().then(|| 1.96 * variance.sqrt())
}

fn heat(data: &DiceData, cells: Vec<(Block, f64)>) -> Heat {
    let nearest_half =
        cells.iter().map(|&(_, percent)| percent.min(100.0 - percent)).fold(0.0, f64::max);
    let least_span = margin(data, nearest_half).unwrap_or(0.0) * MARGINS_IN_SPAN;
    Heat::new("Sets that\ncan make it", cells, least_span)
}

/// The places of the targets to draw. Of very many, those at either end that hardly any set makes
/// would leave no room for the rest.
fn within_reach(data: &DiceData, targets: usize) -> Range<usize> {
    let rows = data.filled();
    let size = strips::group_size(targets, rows.len());
    let groups =
        Vec::from_iter(rows.iter().flat_map(|row| cells(data.targets(row.dice_count), size, 0)));
    let highest = groups.iter().map(|&(_, percent)| percent).fold(0.0, f64::max);
    let reached = groups.iter().filter(|&&(_, percent)| percent > highest / 100.0);
    let edges = reached.flat_map(|(cell, _)| cell.x.map(|edge| (edge + 0.5) as usize));
    match edges.clone().min().zip(edges.max()) {
        Some((start, end)) if size > 1 && end - start < targets / 2 => start..end.min(targets),
        _ => 0..targets,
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

fn cells(shares: &[Share], group_size: usize, row: usize) -> impl Iterator<Item = (Block, f64)> {
    strips::groups(shares, group_size, row).filter_map(|(cell, shares)| {
        let total: Option<f64> = shares.iter().map(|share| share.percent).sum();
        Some((cell, total? / shares.len() as f64))
    })
}

fn of_one_target(data: &DiceData, target: i64) -> Chart {
    let bar = |row: &SummaryRow| {
        let value = data.targets(row.dice_count).first().and_then(|share| share.percent);
        let [made, sets] = [row.perfect_sets, row.sets].map(Number::figure);
        let text = format!("{:.2}% ({made} of {sets})", value.unwrap_or(0.0));
        Row { name: counted(row.dice_count, "die"), colour: BLUE, value, text }
    };
    let axis = Axis::new(SHARE, Scale::Percent);
    let mut chart =
        data.chart(NAME, &format!("How many sets can make {target}?"), axis.clone(), axis);
    let mut bars = Vec::from_iter(data.filled().into_iter().map(bar));
    if let [row] = data.filled()[..]
        && is_weighted(row)
    {
        let value = row.weighted_mean_difficulty_pct.value().map(|unsolved| 100.0 - unsolved);
        let text = format!("{:.2}%", value.unwrap_or(0.0));
        bars.push(Row {
            name: "if sets count by their chance".into(),
            colour: LIGHT_BLUE,
            value,
            text,
        });
    }
    chart.set_rows(&bars);
    chart.caption = format!("Each bar is the share of the sets that can make {target}.");
    chart
}

/// A single long run of targets, folded into a grid.
fn calendar(data: &DiceData, row: &SummaryRow) -> Chart {
    let shares = data.targets(row.dice_count);
    let width = match shares.len() {
        ..=144 => 12,
        145..=400 => 20,
        _ => 50,
    };
    let x = Axis::names("Add this to the row’s first target", 0..width);
    let firsts = shares.iter().step_by(width).map(|share| share.of);
    let mut chart =
        data.chart(NAME, &title(&[row]), x, Axis::names("First target in the row", firsts));
    let lines = shares.chunks(width).enumerate();
    let cells = Vec::from_iter(lines.flat_map(|(line, shares)| cells(shares, 1, line)));
    if row.sets > 1 {
        let heat = heat(data, cells);
        chart.footnotes.extend(strips::narrow_note(&heat));
        return Chart { caption: DARKER.into(), heat: Some(heat), ..chart };
    }
    let tiles = |label, colour, is_made: bool| {
        let chosen = cells.iter().filter(|(_, percent)| (*percent > 0.0) == is_made);
        let blocks = chosen.map(|&(Block { x, y }, _)| Block { x, y: [y[0] + 0.03, y[1] - 0.03] });
        Bars { label: Some(label), colour, blocks: blocks.collect() }
    };
    let label = |(place, share): (usize, &Share)| Label {
        at: ((place % width) as f64, (place / width) as f64),
        place: Place::Centre,
        text: share.of.to_string(),
    };
    Chart {
        caption: "Each tile is a target, and the set can make the blue ones.".into(),
        bars: vec![tiles("cannot be made", GREY, false), tiles("can be made", LIGHT_BLUE, true)],
        labels: shares.iter().enumerate().map(label).collect(),
        ..chart
    }
}

/// Bars for one count, and a row of cells for each of several. Uneven targets cannot be counted
/// off, so they go on in further panels if that lets each be named.
fn side_by_side(data: &DiceData, all: &[i64]) -> Chart {
    let rows = data.filled();
    let drawn = within_reach(data, all.len());
    let numbers = all.get(drawn.clone()).unwrap_or(all);
    let group_size = strips::group_size(numbers.len(), rows.len());
    let stacked = numbers.len().div_ceil(MOST_ABREAST).max(1);
    let can_name_each = stacked <= MOST_STACKED && stacked * rows.len() <= 18;
    let panels = if can_name_each && !strips::is_even(numbers) { stacked } else { 1 };
    let abreast = numbers.len().div_ceil(panels).max(1);
    let y = match rows[..] {
        [_] => Axis::new(SHARE, Scale::Percent),
        _ => Axis::names("Dice in a set", rows.iter().map(|row| row.dice_count)),
    };
    let mut chart = data.chart(NAME, &title(&rows), Axis::new("Target", Scale::Whole), y);
    let cells_of = |panel: usize| {
        let strip = |(line, row): (usize, &&SummaryRow)| {
            let shares = data.targets(row.dice_count).get(drawn.clone()).unwrap_or_default();
            let shares = shares.chunks(abreast).nth(panel);
            cells(shares.unwrap_or_default(), group_size, line)
        };
        Vec::from_iter(rows.iter().enumerate().flat_map(strip))
    };
    let whole = heat(data, (0..panels).flat_map(cells_of).collect());
    if rows.len() == 1 && whole.cells.iter().all(|&(_, percent)| percent < 50.0) {
        chart.y.scale = Scale::FromZero;
    }
    if let [first, .., last] = numbers
        && numbers.len() < all.len()
    {
        chart.footnotes.push(format!(
            "Of the {} targets, only those from {} to {} are drawn. Beyond them, the average share \
             is under a hundredth of the highest here.",
            grouped(all.len()),
            grouped(first),
            grouped(last)
        ));
    }
    for (number, some) in numbers.chunks(abreast).enumerate() {
        let mut panel = Chart { x: strips::axis("Target", some, group_size), ..chart.panel("") };
        match rows[..] {
            [_] => add_bars(&mut panel, &cells_of(number)),
            _ => panel.heat = Some(Heat { cells: cells_of(number), ..whole }),
        }
        chart.panels.push(panel);
    }
    chart.footnotes.extend(strips::uneven_note("targets", numbers));
    if let [_] = rows[..] {
        let which =
            if group_size == 1 { "that target" } else { "a target of that group, on average" };
        chart.caption = format!(
            "Each bar is the share of the sets that can make {which}. Short bars are the hard \
             targets."
        );
    } else {
        chart.caption = format!("Each row is one number of dice. {DARKER}");
        chart.footnotes.extend(strips::narrow_note(&whole));
    }
    chart
}

fn add_bars(panel: &mut Chart, cells: &[(Block, f64)]) {
    let bar = |&(Block { x, .. }, percent): &(Block, f64)| {
        Block::bar(x[0].midpoint(x[1]), (x[1] - x[0]) * 0.85, percent)
    };
    panel.bars = vec![Bars { label: None, colour: BLUE, blocks: cells.iter().map(bar).collect() }];
    let label = |&(Block { x, .. }, percent): &(Block, f64)| Label {
        at: (x[0].midpoint(x[1]), percent),
        place: Place::Above,
        text: format!("{percent:.1}"),
    };
    panel.labels = cells.iter().map(label).collect();
}

//! What a dice experiment found, in sentences.

use super::data::{DiceData, Level, is_weighted};
use crate::report::kind_report::{Finding, KeyFinding, Picture, among_ties};
use crate::store::Decimal;
use crate::store::format::dice::SummaryRow;
use crate::table::Number;
use crate::text::words::{counted, grouped, listed};

/// Of the counts at which some targets are never made.
const MOST_COUNTS_NAMED: usize = 4;

/// Phrases that say how many sets tie as the easiest, and as the hardest.
fn ties(data: &DiceData, row: &SummaryRow) -> [String; 2] {
    let levels = data.levels(row.dice_count);
    [levels.first(), levels.last()].map(|level| among_ties(level.map_or(0.0, |it: &Level| it.sets)))
}

pub fn of_count(data: &DiceData, row: &SummaryRow) -> Finding {
    let dice = counted(row.dice_count, "die");
    if row.sets == 0 {
        return format!("No set of {dice} passed the filter.").into();
    }
    let mut text =
        format!("With {dice} the mean difficulty is {}%", row.mean_difficulty_pct.figure());
    text.extend(
        row.mean_margin.map(|margin| format!(", with a margin of error of {}", margin.figure())),
    );
    if is_weighted(row) {
        text += &format!(
            ", or {}% if sets count by their chance",
            row.weighted_mean_difficulty_pct.figure()
        );
    }
    text += &format!(
        ". Sets that make every target: {} of {}.",
        row.perfect_sets.figure(),
        row.sets.figure()
    );
    let picture = |label: &str, dice: &Option<String>, difficulty: Option<Decimal>, ties: &str| {
        Some((format!("{label}, {}%{ties}", difficulty.figure()), Picture::dice(dice.as_ref()?)))
    };
    let [easy, hard] = ties(data, row);
    let pictures = [
        picture("Easiest", &row.easiest, row.min_difficulty_pct, &easy),
        picture("Hardest", &row.hardest, row.max_difficulty_pct, &hard),
    ];
    Finding { text, pictures: pictures.into_iter().flatten().collect() }
}

pub fn key(data: &DiceData) -> Vec<KeyFinding> {
    let rows = data.filled();
    let [.., last] = rows[..] else {
        return vec![KeyFinding::new("No set passed the filter.".into(), "")];
    };
    // What follows holds only for the sets that were tried.
    let here = match &data.settings {
        settings if settings.coverage.is_sample() => " in this sample",
        settings if data.is_selection() || settings.difficulty.is_some() => " of those chosen",
        _ => "",
    };
    let histogram =
        if rows.len() > 1 { "histograms".into() } else { format!("histogram_{}", last.dice_count) };
    let chart = if rows.len() > 1 { "difficulty_by_count" } else { &histogram };
    let ends = if rows.len() > 1 { vec![rows[0], last] } else { vec![last] };
    if let Some(target) = data.only_target() {
        let share = |row: &&SummaryRow| {
            format!(
                "{} of {} of {}",
                row.perfect_sets.figure(),
                counted(row.sets, "set"),
                counted(row.dice_count, "die")
            )
        };
        return vec![KeyFinding::new(
            format!("The target {target} can be made by {}{here}.", listed(ends.iter().map(share))),
            chart,
        )];
    }
    let falls = rows.len() > 1
        && rows.windows(2).all(|pair| pair[1].mean_difficulty_pct < pair[0].mean_difficulty_pct);
    let mean = |row: &&SummaryRow| {
        format!("{}% with {}", row.mean_difficulty_pct.figure(), counted(row.dice_count, "die"))
    };
    let opening = if falls { "The fewer the dice, the harder. " } else { "" };
    let means = format!(
        "{opening}The share of the targets that a set{here} cannot make is on average {}.",
        listed(ends.iter().map(mean))
    );
    let [easy, hard] = ties(data, last);
    let extremes = last
        .hardest
        .as_ref()
        .zip(last.easiest.as_ref())
        .filter(|(hardest, easiest)| hardest != easiest && last.dice_count <= 20);
    let extremes = extremes.map(|(hardest, easiest)| {
        let text = format!(
            "With {}, the hardest set{here} is {hardest}{hard}, which misses {}% of the targets. The easiest is {easiest}{easy}, which misses {}%.",
            counted(last.dice_count, "die"),
            last.max_difficulty_pct.figure(),
            last.min_difficulty_pct.figure()
        );
        KeyFinding::new(text, &histogram)
    });
    [Some(KeyFinding::new(means, chart)), extremes, never_made(data, here)]
        .into_iter()
        .flatten()
        .collect()
}

fn never_made(data: &DiceData, here: &str) -> Option<KeyFinding> {
    let rows = data.filled();
    let never = rows.iter().map(|row| {
        (row.dice_count, data.targets(row.dice_count).iter().filter(|it| it.is_never_made).count())
    });
    let (some, none): (Vec<_>, Vec<_>) = never.partition(|&(_, targets)| targets > 0);
    let all = counted(data.targets(some.first()?.0).len(), "target");
    let named = some
        .iter()
        .take(MOST_COUNTS_NAMED)
        .map(|(count, targets)| format!("{} with {}", grouped(targets), counted(count, "die")));
    let more = (some.len() > MOST_COUNTS_NAMED).then(|| "some with more dice".to_owned());
    let rest = none.first().map_or(String::new(), |(count, _)| {
        format!(" With {}, some set makes each.", counted(count, "die"))
    });
    Some(KeyFinding::new(
        format!(
            "Of the {all}, some are made by no set{here}: {}.{rest}",
            listed(named.chain(more))
        ),
        "targets",
    ))
}

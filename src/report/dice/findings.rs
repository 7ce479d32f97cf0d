//! What a dice experiment found, in sentences.

use super::{DiceReport, is_weighted};
use crate::error::Result;
use crate::report::kind_report::{Finding, Illustration, KeyFinding};
use crate::results::Decimal;
use crate::results::format::dice::SummaryRow;
use crate::table::Number;
use crate::text::format::{join_list, pluralize, with_thousands_separators};

/// Limits the dice counts named in the finding about targets that no set makes.
const MAX_COUNTS_NAMED: usize = 4;

/// Phrases that say how many sets tie as the easiest, and as the hardest.
fn ties(report: &DiceReport, row: &SummaryRow) -> Result<[String; 2]> {
    let levels =
        format!("{} where dice_count = {}", report.tables.sql_name("histogram"), row.dice_count);
    let first = |order| {
        report.tables.query_tie_note(&format!(
            "select sets from {levels} order by unsolvable_targets {order} limit 1"
        ))
    };
    Ok([first("asc")?, first("desc")?])
}

pub fn of_count(report: &DiceReport, row: &SummaryRow) -> Result<Finding> {
    let dice = pluralize(row.dice_count, "die");
    if row.sets == 0 {
        return Ok(format!("No set of {dice} passed the filter.").into());
    }
    let mut text =
        format!("With {dice} the mean difficulty is {}%", row.mean_difficulty_pct.format_short());
    text.extend(
        row.mean_margin
            .map(|margin| format!(", with a margin of error of {}", margin.format_short())),
    );
    if is_weighted(row) {
        text += &format!(
            " if each different set counts once, or {}% weighted by chance",
            row.weighted_mean_difficulty_pct.format_short()
        );
    }
    text += &format!(
        ". Sets that make every target: {} of {}.",
        row.perfect_sets.format_short(),
        row.sets.format_short()
    );
    if row.sets > 1 && row.min_difficulty_pct == row.max_difficulty_pct {
        return Ok(format!("{text} All are equally hard.").into());
    }
    let picture = |label: &str, dice: &Option<String>, difficulty: Option<Decimal>, ties: &str| {
        Some((
            format!("{label}, {}%{ties}", difficulty.format_short()),
            Illustration::dice(dice.as_ref()?),
        ))
    };
    let [easy, hard] = ties(report, row)?;
    let pictures = [
        picture(
            if row.sets == 1 { "The set" } else { "Easiest" },
            &row.easiest,
            row.min_difficulty_pct,
            &easy,
        ),
        picture("Hardest", &row.hardest, row.max_difficulty_pct, &hard),
    ];
    Ok(Finding {
        text,
        pictures: pictures.into_iter().flatten().take(row.sets.min(2) as usize).collect(),
    })
}

pub fn key(report: &DiceReport) -> Result<Vec<KeyFinding>> {
    let rows = report.nonempty_rows();
    let [.., last] = rows[..] else {
        return Ok(vec![KeyFinding::from_details("No set passed the filter.".into(), "")]);
    };
    // What follows holds only for the sets that were tried.
    let here = match &report.settings {
        settings if settings.coverage.is_sample() => " in this sample",
        settings if report.is_selection() || settings.difficulty.is_some() => " of those chosen",
        _ => "",
    };
    let histogram =
        if rows.len() > 1 { "histograms".into() } else { format!("histogram_{}", last.dice_count) };
    let chart = if rows.len() > 1 { "difficulty_by_count" } else { &histogram };
    let ends = if rows.len() > 1 { vec![rows[0], last] } else { vec![last] };
    if let Some(target) = report.single_target()? {
        let share = |row: &&SummaryRow| {
            format!(
                "{} of {} of {}",
                row.perfect_sets.format_short(),
                pluralize(row.sets, "set"),
                pluralize(row.dice_count, "die")
            )
        };
        let text = format!(
            "The target {target} can be made by {}{here}.",
            join_list(ends.iter().map(share))
        );
        return Ok(vec![KeyFinding::from_details(text, chart)]);
    }
    // Sets that were picked say nothing about their number of dice.
    let is_picked = report.settings.difficulty.is_some()
        || report.is_selection() && !report.settings.coverage.is_sample();
    let falls = !is_picked
        && rows.len() > 1
        && rows.windows(2).all(|pair| {
            pair[1].mean_difficulty_pct < pair[0].mean_difficulty_pct
                && pair[1].weighted_mean_difficulty_pct < pair[0].weighted_mean_difficulty_pct
        });
    let at_ends = |mean: fn(&SummaryRow) -> Option<Decimal>| {
        join_list(ends.iter().map(|row| {
            format!("{}% with {}", mean(row).format_short(), pluralize(row.dice_count, "die"))
        }))
    };
    let opening = if falls { "The fewer the dice, the harder. " } else { "" };
    let mut means = format!(
        "{opening}The share of the targets that a set{here} cannot make is on average {}",
        at_ends(|row| row.mean_difficulty_pct)
    );
    if ends.iter().any(|row| is_weighted(row)) {
        means += &format!(
            ", if each different set counts once. The mean weighted by chance is {}",
            at_ends(|row| row.weighted_mean_difficulty_pct)
        );
    }
    let means = KeyFinding::from_details(means + ".", chart);
    let [easy, hard] = ties(report, last)?;
    let extremes = last
        .hardest
        .as_ref()
        .zip(last.easiest.as_ref())
        .filter(|(hardest, easiest)| hardest != easiest && last.dice_count <= 20);
    let extremes = extremes.map(|(hardest, easiest)| {
        let text = format!(
            "With {}, the hardest set{here} is {hardest}{hard}, which misses {}% of the targets. The easiest is {easiest}{easy}, which misses {}%.",
            pluralize(last.dice_count, "die"),
            last.max_difficulty_pct.format_short(),
            last.min_difficulty_pct.format_short()
        );
        KeyFinding::from_details(text, &histogram)
    });
    let never_made = never_made(report, here)?.map(|text| KeyFinding::new(text, "targets"));
    Ok([means].into_iter().chain(extremes).chain(never_made).collect())
}

fn never_made(report: &DiceReport, here: &str) -> Result<Option<String>> {
    let counts = report.tables.numeric_rows(&format!(
        "select dice_count, sum(sets_solving = 0), count(*) from {} where sets_solving_pct is not null group by 1 order by 1",
        report.tables.sql_name("targets")
    ))?;
    let (some, none): (Vec<[f64; 3]>, Vec<_>) = counts.into_iter().partition(|it| it[1] > 0.0);
    let named = some.iter().take(MAX_COUNTS_NAMED);
    let named = named.map(|[count, never, _]| {
        format!("{} with {}", with_thousands_separators(never), pluralize(count, "die"))
    });
    let more = (some.len() > MAX_COUNTS_NAMED).then(|| "some with more dice".to_owned());
    let rest = none.first().map_or(String::new(), |[count, ..]| {
        format!(" With {}, some set makes each.", pluralize(count, "die"))
    });
    Ok(some.first().map(|[.., all]| {
        // Different rolls may give the same target.
        let has_repeats = *all < f64::from(report.settings.game.target_count);
        let all = pluralize(all, if has_repeats { "different target" } else { "target" });
        format!(
            "Of the {all}, some are made by no set{here}: {}.{rest}",
            join_list(named.chain(more))
        )
    }))
}

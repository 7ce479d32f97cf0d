//! Charts of ratings.

use super::ProblemsReport;
use crate::error::Result;
use crate::figure::{Figure, Mark};
use crate::report::chart_spec::{BuiltInChart, ZERO, labels};
use crate::report::game;
use crate::report::phrases::notes_if;
use crate::text::format::{pluralize, with_thousands_separators};

const TIERS: [(&str, &str); 6] = [
    ("1", "tier 1 (easiest)"),
    ("2", "tier 2"),
    ("3", "tier 3"),
    ("4", "tier 4"),
    ("5", "tier 5 (hardest)"),
    ("", ""),
];
/// From pale to dark, so that they keep their order in grey.
const COLOURS: &[(&str, &str)] =
    &[("1", "#c6dfb0"), ("2", "#7fc4bb"), ("3", "#3a9bc0"), ("4", "#2862a6"), ("5", "#142364")];
/// More targets than this are averaged in groups.
const MAX_POINTS: usize = 150;

pub fn all(problems: &ProblemsReport) -> Result<Vec<BuiltInChart>> {
    let (settings, name) = (&problems.settings, problems.tables.results.name());
    let subtitle =
        format!("{name}: {}; {}", game::phrases(&settings.game).join("; "), problems.scope());
    let counts = settings.game.count.iter();
    let mut charts: Vec<_> =
        counts.map(|&count| histogram(problems, count, subtitle.clone())).collect();
    if settings.game.target_count > 1
        || settings.problems.is_some()
        || settings.coverage.has_instance_file()
    {
        charts.push(targets(problems, subtitle)?);
    }
    Ok(charts)
}

fn histogram(problems: &ProblemsReport, count: usize, mut subtitle: String) -> BuiltInChart {
    let summary = problems.summary.iter().find(|row| row.dice_count == count);
    let (solvable, all) = summary.map_or((0, 0), |row| (row.solvable, row.problems));
    if all > solvable {
        subtitle +=
            &format!("; leaves out {} with no solution", with_thousands_separators(all - solvable));
    }
    let span = summary.and_then(|row| Some(row.max_rating?.to_f64() - row.min_rating?.to_f64()));
    let span = span.unwrap_or(0.0);
    // A round width that gives a few problems few bars, and many problems up to 60.
    let max_bars = (2.0 * (solvable as f64).sqrt()).clamp(12.0, 60.0);
    let width = [0.25, 0.5, 1.0, 2.0, 5.0].into_iter().find(|width| span / width <= max_bars);
    let width = width.unwrap_or(10.0);
    let figure = Figure::default()
        .sql(format!(
            "select * from {} where dice_count = {count}",
            problems.tables.sql_name("histogram")
        ))
        .mark(Mark::Histogram)
        .x(format!("bin(rating, {width}) as 'Rating (higher is harder)'"))
        .y("problems")
        .series("tier")
        .stack(true)
        .title(format!("How hard are problems of {}?", pluralize(count, "die")))
        .subtitle(subtitle)
        .labels(labels(TIERS))
        .colours(COLOURS);
    let caption = format!(
        "Each bar counts the solvable problems in a band of ratings {width} wide, and its colours show their tiers."
    );
    BuiltInChart::new(format!("histogram_{count}"), caption, span > 0.0, figure)
}

fn targets(problems: &ProblemsReport, subtitle: String) -> Result<BuiltInChart> {
    let rated = format!("{} where mean_rating is not null", problems.tables.sql_name("targets"));
    let counts = problems
        .tables
        .numeric_rows(&format!("select count(*) from {rated} group by dice_count"))?;
    let max_targets = counts.iter().map(|&[targets]| targets as usize).max().unwrap_or(0);
    let group = max_targets.div_ceil(MAX_POINTS).max(1);
    let label = if group == 1 {
        "Target".into()
    } else {
        format!("Target (averaged in groups of {group})")
    };
    let figure = Figure::default()
        .sql(format!("select *, row_number() over (partition by dice_count order by target) as place from {rated}"))
        .mark(Mark::Line)
        .x(format!("mean(target) as '{label}'"))
        .y("mean(mean_rating) as 'Mean rating of its solvable problems'")
        .by(format!("bin(place - 1, {group})"))
        .series("dice_count")
        .y_reach(ZERO)
        .title("How hard is each target?")
        .subtitle(subtitle)
        .remarks(notes_if([
            (counts.len() > 1, "Ratings compare only along one line: those for different numbers of dice do not."),
            (problems.settings.coverage.is_sample(), "The problems are a random draw, so a target may have only one or two."),
        ]));
    let caption = "The higher its point, the harder a target is, where it can be made at all. A target \
         that no problem makes is left out.";
    Ok(BuiltInChart::new("targets", caption, max_targets > 1, figure))
}

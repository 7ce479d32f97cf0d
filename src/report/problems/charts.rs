//! Charts of ratings.

use super::data::ProblemsData;
use crate::figure::{Colour, Extras, Figure, Mark};
use crate::report::built_in::{
    BuiltIn, INCLUDE_ZERO, bars_by_count, expression, expressions, select, table,
};
use crate::report::family_chart::{Measure, shared};
use crate::report::game;
use crate::report::scope::SAMPLE_NOTE;
use crate::table::Number;
use crate::text::words::{counted, grouped};

const RATING: &str = "Rating (higher is harder)";
/// From pale to dark, so that they keep their order in grey.
const TIERS: [(&str, Colour); 5] = [
    ("tier 1 (easiest)", Colour(0xC6, 0xDF, 0xB0)),
    ("tier 2", Colour(0x7F, 0xC4, 0xBB)),
    ("tier 3", Colour(0x3A, 0x9B, 0xC0)),
    ("tier 4", Colour(0x28, 0x62, 0xA6)),
    ("tier 5 (hardest)", Colour(0x14, 0x23, 0x64)),
];
/// More targets than this are averaged in groups.
const MOST_POINTS: usize = 150;

pub fn all(data: &ProblemsData) -> Vec<BuiltIn> {
    let settings = &data.settings;
    let subtitle =
        format!("{}: {}; {}", data.name, game::phrases(&settings.game).join("; "), data.scope());
    let mut charts = Vec::from_iter(
        settings.game.count.iter().map(|&count| histogram(data, count, subtitle.clone())),
    );
    let brings_targets = settings.problems.is_some() || settings.coverage.lists_a_file();
    charts.extend(
        (settings.game.target_count > 1 || brings_targets).then(|| targets(data, subtitle)),
    );
    charts
}

fn histogram(data: &ProblemsData, count: usize, mut subtitle: String) -> BuiltIn {
    let summary = data.summary.iter().find(|row| row.dice_count == count);
    let (solvable, all) = summary.map_or((0, 0), |row| (row.solvable, row.problems));
    if all > solvable {
        subtitle += &format!("; leaves out {} with no solution", grouped(all - solvable));
    }
    let span = summary
        .and_then(|row| Some(row.max_rating?.to_f64() - row.min_rating?.to_f64()))
        .unwrap_or(0.0);
    // A round width that gives a few problems few bars, and many problems up to 60.
    let most_bars = (2.0 * (solvable as f64).sqrt()).clamp(12.0, 60.0);
    let width = [0.25, 0.5, 1.0, 2.0, 5.0]
        .into_iter()
        .find(|width| span / width <= most_bars)
        .unwrap_or(10.0);
    let tiers = (1..).map(|tier: u8| tier.to_string()).zip(TIERS);
    let figure = Figure {
        mark: Some(Mark::Histogram),
        x: expression(format!("bin(rating, {width}) as '{RATING}'")),
        y: expression("problems"),
        series: expressions(["tier"]),
        extras: Extras {
            rows: select(format!(
                "select * from {} where dice_count = {count}",
                table(data.name, "histogram")
            )),
            title: format!("How hard are problems of {}?", counted(count, "die")),
            subtitle,
            labels: tiers
                .clone()
                .map(|(tier, (label, _))| (tier, label.into()))
                .chain([Default::default()])
                .collect(),
            colours: tiers.map(|(tier, (_, colour))| (tier, colour)).collect(),
            is_stacked: true,
            ..Extras::default()
        },
        ..Figure::default()
    };
    let caption = format!(
        "Each bar counts the solvable problems in a band of ratings {width} wide, and its colours show their tiers."
    );
    BuiltIn::new(format!("histogram_{count}"), caption, span > 0.0, figure)
}

fn targets(data: &ProblemsData, subtitle: String) -> BuiltIn {
    let most = data.rated_targets.values().copied().max().unwrap_or(0);
    let group = most.div_ceil(MOST_POINTS).max(1);
    let label = if group == 1 {
        "Target".to_owned()
    } else {
        format!("Target (averaged in groups of {group})")
    };
    let notes = [
        (
            data.rated_targets.len() > 1,
            "Ratings compare only along one line: those for different numbers of dice do not.",
        ),
        (
            data.settings.coverage.is_sample(),
            "The problems are a random draw, so a target may have only one or two.",
        ),
    ];
    let figure = Figure {
        mark: Some(Mark::Line),
        x: expression(format!("mean(target) as '{label}'")),
        y: expression("mean(mean_rating) as 'Mean rating of its solvable problems'"),
        by: expressions([format!("bin(place - 1, {group})")]),
        series: expressions(["dice_count"]),
        extras: Extras {
            rows: select(format!(
                "select *, row_number() over (partition by dice_count order by target) as place from {} where mean_rating is not null",
                table(data.name, "targets")
            )),
            title: "How hard is each target?".into(),
            subtitle,
            notes: notes
                .into_iter()
                .filter(|&(applies, _)| applies)
                .map(|(_, note)| note.into())
                .collect(),
            y_reach: INCLUDE_ZERO,
            ..Extras::default()
        },
        ..Figure::default()
    };
    let caption = "The higher its point, the harder a target is, where it can be made at all. A target that no problem makes is left out.";
    BuiltIn::new("targets", caption, most > 1, figure)
}

pub fn comparison(experiments: &[ProblemsData]) -> BuiltIn {
    let extras = Extras {
        rows: select("select * from problems_comparison"),
        title: "Mean rating in each experiment".into(),
        subtitle: "Ratings compare only under the same rules and number of dice".into(),
        ..Extras::default()
    };
    let has_rating = |data: &&ProblemsData| data.summary.iter().any(|row| row.solvable > 0);
    BuiltIn::new(
        "problems_comparison",
        "Each bar is the mean rating of an experiment’s solvable problems.",
        experiments.iter().filter(has_rating).count() > 1,
        bars_by_count("mean_rating", RATING, ["", "none solvable"], extras),
    )
}

pub fn measure(members: &[ProblemsData]) -> Measure {
    let mut notes =
        vec!["Ratings compare only under the same rules and number of dice.".to_owned()];
    if members.iter().flat_map(|data| &data.summary).any(|row| row.solvable < row.problems) {
        notes.push("Problems with no solution have no rating, and enter no mean.".into());
    }
    if members.iter().any(|data| data.settings.coverage.is_sample()) {
        notes.push(SAMPLE_NOTE.into());
    }
    let rows = |data: &ProblemsData| {
        data.summary
            .iter()
            .map(|row| (row.dice_count.to_string(), row.mean_rating.value()))
            .collect()
    };
    Measure {
        title: "Mean rating",
        y: ["mean_rating", "Mean rating (higher is harder)"],
        is_log: false,
        reach: INCLUDE_ZERO,
        series: ["dice_count", "count"],
        condition: "true",
        rows: members.iter().map(rows).collect(),
        least_solved: None,
        shared: shared(members.iter().map(|data| {
            let [rules, targets] = game::phrases(&data.settings.game);
            [rules, targets, data.scope()]
        })),
        notes,
    }
}

//! Dice experiments in words and charts.

mod charts;
mod heat_maps;

use super::results::{Results, figure, sorted, spoken_ranges};
use super::subject::{Finding, Picture, Subject};
use crate::chart::Chart;
use crate::store::Row;
use crate::text::words::{counted, grouped, runs};

pub struct Dice;

fn counts(results: &Results) -> Vec<i64> {
    results.list("count").iter().filter_map(|count| count.parse().ok()).collect()
}

fn rows_of<'a>(
    results: &'a Results,
    table: &'a str,
    count: i64,
) -> impl Iterator<Item = Row<'a>> + Clone {
    results.rows(table).filter(move |row| row.number("dice_count") == Some(count as f64))
}

fn scope(results: &Results) -> String {
    let per_count =
        if results.is_sample() && counts(results).len() > 1 { " per dice count" } else { "" };
    results.scope("set", "sets") + per_count
}

impl Subject for Dice {
    fn settings(&self, results: &Results) -> Vec<String> {
        let choose = |key: &str, options: &[(&str, &'static str)]| {
            options
                .iter()
                .find(|(value, _)| *value == results.text(key))
                .map_or("", |(_, words)| words)
        };
        let supply = match results.setting("faces") {
            Some(faces) => format!("each rolled from the faces {}", spoken_ranges(&faces)),
            None => {
                format!("drawn without replacement from {}", spoken_ranges(&results.text("pool")))
            }
        };
        let targets = results.text("targets");
        let total = results.text("target_count");
        let targets = match targets.contains('d') {
            true => format!("the {} equally likely rolls of {targets}", grouped(total)),
            false => format!("the {}: {}", counted(total, "target"), spoken_ranges(&targets)),
        };
        let order = choose(
            "order",
            &[("fixed", "Dice keep their order"), ("any", "Dice may be reordered")],
        );
        let usage =
            choose("use", &[("all", "all must be used"), ("some", "any of them may be left out")]);
        let grouping = [
            ("left-to-right", "apply strictly left to right"),
            ("precedence", "follow the usual precedence, without brackets"),
            ("brackets", "may be bracketed freely"),
        ];
        let division = [
            ("truncate", "Division drops any remainder."),
            ("exact", "A division must leave no remainder."),
            ("fraction", "Steps may be exact fractions."),
        ];
        let positive = choose("positive_steps", &[("true", " Every step must be above zero.")]);
        vec![
            format!("Sets of {} dice, {supply}.", spoken_ranges(&runs(&counts(results)))),
            format!("The experiment covers {}.", scope(results)),
            format!(
                "{order}, and {usage}. The operators are {}, and they {}.",
                results.text("operators"),
                choose("grouping", &grouping)
            ),
            format!("{}{positive}", choose("division", &division)),
            format!("A set’s difficulty is the share that it cannot make of {targets}."),
        ]
    }

    fn findings(&self, results: &Results) -> Vec<Finding> {
        let finding = |(_, row): (f64, Row)| {
            let dice = counted(row.text("dice_count"), "die");
            if row.number("mean_difficulty_pct").is_none() {
                return format!("No set of {dice} passed the filter.").into();
            }
            let margin = row
                .number("mean_margin")
                .map(|_| format!(" ± {} (95% interval)", figure(row, "mean_margin")))
                .unwrap_or_default();
            let mut text = format!(
                "With {dice} the mean difficulty is {}%{margin}",
                figure(row, "mean_difficulty_pct")
            );
            if row.text("weighted_mean_difficulty_pct") != row.text("mean_difficulty_pct") {
                text += &format!(
                    ", or {}% if sets count by their chance",
                    figure(row, "weighted_mean_difficulty_pct")
                );
            }
            text += &format!(
                ". Sets that make every target: {} of {}.",
                figure(row, "perfect_sets"),
                figure(row, "sets")
            );
            let picture = |(label, example, difficulty): (&str, &str, &str)| {
                let dice = row
                    .text(example)
                    .trim_matches(['[', ']'])
                    .split_whitespace()
                    .map(String::from)
                    .collect();
                (format!("{label}, {}%", figure(row, difficulty)), Picture::Dice(dice))
            };
            Finding {
                text,
                pictures: [
                    ("Easiest", "easiest", "min_difficulty_pct"),
                    ("Hardest", "hardest", "max_difficulty_pct"),
                ]
                .map(picture)
                .into(),
            }
        };
        sorted(results.rows("summary"), "dice_count").into_iter().map(finding).collect()
    }

    fn charts(&self, results: &Results) -> Vec<Chart> {
        let subtitle = format!("{}: {}", results.name(), scope(results));
        let mut all = vec![charts::difficulty_by_count(results, &subtitle)];
        all.extend(
            counts(results).into_iter().map(|count| charts::histogram(results, count, &subtitle)),
        );
        all.push(heat_maps::targets(results, &subtitle));
        all.extend(
            (results.text("order") == "fixed").then(|| heat_maps::faces(results, &subtitle)),
        );
        all
    }

    fn comparison_chart(&self, experiments: &[&Results]) -> Chart {
        charts::comparison(experiments)
    }

    fn headline(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("dice_count", "dice"),
            ("sets", "sets"),
            ("perfect_sets", "perfect"),
            ("mean_difficulty_pct", "mean difficulty %"),
            ("mean_margin", "± (95%)"),
            ("easiest", "easiest"),
            ("hardest", "hardest"),
        ]
    }
}

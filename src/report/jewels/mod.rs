//! Jewels experiments in words and charts.

mod charts;

use super::results::{Results, figure, sorted};
use super::subject::{Finding, Picture, Subject};
use crate::chart::Chart;
use crate::store::Row;
use crate::text::words::{counted, grouped, listed};

/// A larger board is not drawn jewel by jewel.
const MOST_CELLS_DRAWN: usize = 400;

pub struct Jewels;

fn rows_of<'a>(
    results: &'a Results,
    table: &'a str,
    strategy: &'a str,
) -> impl Iterator<Item = Row<'a>> + Clone {
    results.rows(table).filter(move |row| row.text("strategy").eq_ignore_ascii_case(strategy))
}

/// The summary row of each strategy, in the config's order.
fn summaries<'a>(results: &'a Results) -> Vec<Row<'a>> {
    let row_of = |strategy: &String| {
        results.rows("summary").find(|row| row.text("strategy").eq_ignore_ascii_case(strategy))
    };
    results.list("strategies").iter().filter_map(row_of).collect()
}

/// The summary row of the first strategy that solved the most starts.
fn most_successful<'a>(results: &'a Results) -> Option<Row<'a>> {
    sorted(summaries(results).into_iter().rev(), "solved").pop().map(|(_, row)| row)
}

fn bfs_counts_as_ucs(results: &Results) -> bool {
    results.text("goal_test") == "expand"
        && results.list("strategies").iter().any(|strategy| strategy == "bfs")
}

fn picture(results: &Results, label: String, letters: &str) -> Option<(String, Picture)> {
    let columns =
        results.text("board").split_once('x')?.1.parse().ok().filter(|&columns| columns > 0)?;
    let pendant = Picture::Pendant {
        letters: letters.to_uppercase(),
        columns,
        cycle: results.text("jewels"),
    };
    (1..=MOST_CELLS_DRAWN).contains(&letters.len()).then_some((label, pendant))
}

fn cost_findings(results: &Results) -> Vec<String> {
    let most_solved = most_successful(results).and_then(|row| row.number("solved"));
    // A strategy that gave up on the hard starts would look cheap.
    let is_comparable =
        |row: &Row| row.text("strategy") != "algebra" && row.number("solved") == most_solved;
    let searches = sorted(summaries(results).into_iter().filter(is_comparable), "mean_expanded");
    let Some((&(least, cheapest), dearer)) = searches.split_first() else { return Vec::new() };
    let against = |&(cost, row): &(f64, Row)| match cost / least {
        _ if cost == least => format!("{} just as many", row.text("strategy")),
        times if !times.is_finite() => {
            format!("{} {}", row.text("strategy"), figure(row, "mean_expanded"))
        }
        times @ 100.0.. => {
            format!("{} {} times as many", row.text("strategy"), grouped(times.round()))
        }
        times => format!("{} {times:.2} times as many", row.text("strategy")),
    };
    let name = cheapest.text("strategy");
    let nodes = figure(cheapest, "mean_expanded");
    let margin = cheapest
        .number("mean_margin")
        .map(|_| format!(" ± {}", figure(cheapest, "mean_margin")))
        .unwrap_or_default();
    vec![match dearer {
        [] => format!("{name} expands {nodes}{margin} nodes per solved start, on average."),
        _ => format!(
            "The cheapest search is {name}, which expands {nodes}{margin} nodes on average; {}.",
            listed(dearer.iter().map(against))
        ),
    }]
}

fn outcome_findings(results: &Results) -> Vec<String> {
    let mut findings = Vec::new();
    let has = |row: Row, column: &str| row.number(column).is_some_and(|number| number > 0.0);
    if let Some((_, row)) = sorted(summaries(results).into_iter(), "unsolvable")
        .pop()
        .filter(|&(_, row)| has(row, "unsolvable"))
    {
        findings.push(format!(
            "Starts with no solution: {} of {}. They enter no mean.",
            figure(row, "unsolvable"),
            figure(row, "starts")
        ));
    }
    for row in summaries(results) {
        let strategy = row.text("strategy");
        if strategy == "algebra" {
            findings.push(
                "algebra expands no nodes at all: it solves the puzzle as a system of equations."
                    .into(),
            );
        }
        if row.number("optimal") < row.number("solved") {
            let optimal = figure(row, "optimal");
            let solved = figure(row, "solved");
            let length = figure(row, "mean_length");
            findings.push(format!(
                "{strategy} gave a solution known to be shortest for only {optimal} of the \
                 {solved} starts that it solved. Its solutions average {length} spells."
            ));
        }
        for (column, cause) in
            [("cutoff", "ran out of depth"), ("limit", "reached its limit of nodes")]
                .into_iter()
                .filter(|(column, _)| has(row, column))
        {
            findings.push(format!(
                "{strategy} {cause} on {}, which its means leave out.",
                counted(row.text(column), "start")
            ));
        }
    }
    findings
}

fn hardest_findings(results: &Results) -> Vec<Finding> {
    let Some(best) = most_successful(results).filter(|row| row.number("solved") > Some(0.0)) else {
        return vec!["No start was solved.".to_owned().into()];
    };
    let solved = rows_of(results, "by_length", best.text("strategy"))
        .filter(|row| row.number("solved") > Some(0.0));
    let deepest = sorted(solved, "optimal_length").pop().map(|(_, row)| {
        let spells = counted(row.text("optimal_length"), "spell");
        Finding {
            text: format!(
                "No solved start needs more than {spells}, and that many is the fewest for {}.",
                counted(row.text("solved"), "start")
            ),
            pictures: Vec::from_iter(picture(results, spells, row.text("example"))),
        }
    });
    let costliest = |row: Row| {
        picture(
            results,
            format!("{}: {}", row.text("strategy"), figure(row, "max_expanded")),
            row.text("hardest"),
        )
    };
    let pictures: Vec<_> = summaries(results)
        .into_iter()
        .filter(|row| row.text("strategy") != "algebra")
        .filter_map(costliest)
        .collect();
    let hardest = (!pictures.is_empty()).then(|| Finding {
        text: "The hardest pendant for each search, with the nodes expanded:".into(),
        pictures,
    });
    deepest.into_iter().chain(hardest).collect()
}

impl Subject for Jewels {
    fn settings(&self, results: &Results) -> Vec<String> {
        let cycle: Vec<String> = results
            .text("jewels")
            .chars()
            .chain(results.text("jewels").chars().take(1))
            .map(String::from)
            .collect();
        let wrap =
            if results.text("wrap") == "true" { " whose opposite edges are joined" } else { "" };
        let goal = match results.text("goal").as_str() {
            "any" => "all jewels equal, of any kind".to_owned(),
            letter if letter.len() == 1 => format!("every jewel {letter}"),
            pattern => format!("the pattern {}", crate::text::typed::excerpt(pattern)),
        };
        let strategies = results.list("strategies");
        let mut settings = vec![
            format!(
                "A {} board{wrap}. A spell advances a cell and its edge neighbours along {}. The \
                 goal is {goal}.",
                results.text("board"),
                cycle.join(" → ")
            ),
            format!(
                "The experiment covers {}, with {}.",
                results.scope("start", "starts"),
                listed(&strategies)
            ),
            match results.text("method").as_str() {
                "auto" => "Counts are derived exactly where they can be, and otherwise searched.",
                _ => "Every search is really run.",
            }
            .to_owned()
                + &format!(
                    " A real search gives up after generating {} nodes.",
                    grouped(results.text("max_nodes"))
                ),
        ];
        settings.extend(strategies.iter().any(|name| name == "dls").then(|| {
            format!("dls goes no deeper than {}.", counted(results.text("depth_limit"), "spell"))
        }));
        if strategies.iter().any(|name| name.starts_with("bfs")) {
            settings.push(match results.text("goal_test").as_str() {
                "generate" => {
                    "Breadth-first searches test for the goal as each child is made.".into()
                }
                "expand" => "Breadth-first searches test for the goal as a node leaves the \
                             frontier, so bfs counts exactly as ucs."
                    .into(),
                _ => "bfs tests for the goal as each child is made; bfs-tree, as a node leaves \
                      the frontier."
                    .into(),
            });
        }
        settings
    }

    fn findings(&self, results: &Results) -> Vec<Finding> {
        let sentences = cost_findings(results).into_iter().chain(outcome_findings(results));
        sentences.map(Finding::from).chain(hardest_findings(results)).collect()
    }

    fn charts(&self, results: &Results) -> Vec<Chart> {
        charts::all(results)
    }

    fn comparison_chart(&self, experiments: &[&Results]) -> Chart {
        charts::comparison(experiments)
    }

    fn headline(&self) -> &'static [(&'static str, &'static str)] {
        &[
            ("strategy", "strategy"),
            ("starts", "starts"),
            ("solved", "solved"),
            ("optimal", "shortest"),
            ("mean_length", "mean length"),
            ("mean_expanded", "mean expanded"),
            ("mean_margin", "± (95%)"),
            ("mean_stored", "mean stored"),
        ]
    }
}

//! The metric that compares jewels experiments, and its caveats.

use std::collections::BTreeSet;

use super::caveats::{self, ALGEBRA, EARLY, LATE, Quantity};
use super::{JewelsReport, SEARCHES, bar_text_sql, cost_sql};
use crate::jewels::Strategy::{Algebra, Bfs, BfsTree, Dls, Ids, Ucs};
use crate::report::metric::{Metric, Observation, Share, Unit, common_phrases};
use crate::report::phrases::{SAMPLE_NOTE, notes_if};
use crate::results::format::jewels::{GoalTestSetting, SummaryRow};
use crate::table::Number;
use crate::text::format::{join_list, pluralize, with_thousands_separators};

pub fn metric(all: &[JewelsReport]) -> Metric {
    let observations = |jewels: &JewelsReport| {
        let observation = |row: &SummaryRow| Observation {
            series: row.strategy.to_string(),
            label: jewels.label(row.strategy),
            value: row.mean_expanded.value(),
            solved: Some(Share { count: row.solved, of: jewels.solvable }),
            shortest: Some(Share { count: row.optimal, of: row.solved }),
        };
        jewels.searches().map(observation).collect()
    };
    Metric {
        title: "Search cost",
        columns: format!("*, {} as solvable", solvable_sql(all)),
        value: cost_sql("mean_expanded"),
        label: "Mean nodes expanded",
        noun: "mean number of nodes expanded",
        unit: Unit::Nodes,
        condition: SEARCHES,
        bar_text: bar_text_sql("mean_expanded", Quantity::Expanded),
        observations: all.iter().map(observations).collect(),
        is_sampled: all.iter().map(|jewels| jewels.settings.coverage.is_sample()).collect(),
        has_unsolvable: all.iter().any(JewelsReport::has_unsolvable),
        shared: common_phrases(
            all.iter().map(|it| [format!("{} board", it.settings.board), it.scope()]),
        ),
        notes: notes(all),
    }
}

/// SQL for the number of solvable starts in each row of the experiments' summaries, in turn.
fn solvable_sql(all: &[JewelsReport]) -> String {
    /// A statement may have 10,000 tokens, and each case takes eight.
    const MAX_CASES: usize = 1_000;
    let (mut cases, mut last_row) = (Vec::new(), 0);
    for alike in all.chunk_by(|a, b| a.solvable == b.solvable) {
        let rows = alike.iter().flat_map(|jewels| &jewels.summary);
        let (first_row, solvable) = (last_row + 1, alike[0].solvable);
        last_row += rows.clone().count();
        if rows.clone().any(|row| row.starts != solvable + row.unsolvable)
            && cases.len() < MAX_CASES
        {
            cases.push(format!("when _rowid_ between {first_row} and {last_row} then {solvable}"));
        }
    }
    format!("case {} when true then starts - unsolvable end", cases.join(" "))
}

/// Which experiment tests for the goal when, if that is not the same throughout.
fn goal_tests(experiments: &[JewelsReport]) -> Vec<String> {
    let breadth_first = experiments.iter().filter(|jewels| jewels.has(Bfs) || jewels.has(BfsTree));
    let sentence = |(test, when): (GoalTestSetting, String)| {
        let chosen = breadth_first.clone().filter(|jewels| jewels.settings.goal_test == test);
        let names = match chosen.map(|jewels| jewels.tables.results.name()).collect::<Vec<_>>()[..]
        {
            [] => return None,
            ref names if names.len() == breadth_first.clone().count() => {
                return Some(format!("Throughout, {when}."));
            }
            [first, ref rest @ .., _, _, _] => format!("{first} and {} more", rest.len() + 3),
            ref names => join_list(names),
        };
        Some(format!("In {names}, {when}."))
    };
    let tests = [
        (GoalTestSetting::Generate, format!("breadth-first search tests for the goal {EARLY}")),
        (GoalTestSetting::Expand, format!("breadth-first search tests for the goal {LATE}")),
        (
            GoalTestSetting::ByStrategy,
            format!("bfs tests for the goal {EARLY}, and bfs-tree {LATE}"),
        ),
    ];
    let sentences: Vec<_> = tests.into_iter().filter_map(sentence).collect();
    let is_mixed = |jewels: &JewelsReport| {
        jewels.settings.goal_test == GoalTestSetting::ByStrategy
            && jewels.has(Bfs)
            && jewels.has(BfsTree)
    };
    // A family that varies `goal_test` already shows it as a key of the chart.
    let is_family = !experiments[0].tables.results.record.varied.is_empty();
    let is_reported =
        if sentences.len() > 1 { !is_family } else { experiments.iter().any(is_mixed) };
    if is_reported { sentences } else { Vec::new() }
}

/// The most important first.
fn notes(experiments: &[JewelsReport]) -> Vec<String> {
    let any_gap = |costlier, cheaper, unless| {
        experiments.iter().any(|jewels| {
            jewels.settings.goal_test != unless
                && caveats::gap(jewels, Quantity::Expanded, costlier, cheaper).is_some()
        })
    };
    let with_dls = experiments.iter().filter(|jewels| jewels.has(Dls));
    let limits = with_dls.map(|jewels| jewels.settings.depth_limit);
    let depth = limits.clone().min().zip(limits.max()).map(|(min, max)| {
        if min == max {
            format!("dls goes no deeper than {}.", pluralize(max, "spell"))
        } else {
            format!(
                "The limit of dls runs from {} to {}.",
                with_thousands_separators(min),
                pluralize(max, "spell")
            )
        }
    });
    let suboptimal: BTreeSet<_> =
        experiments.iter().flat_map(|jewels| jewels.suboptimal.clone()).collect();
    let choices = experiments.iter().map(|JewelsReport { settings, .. }| {
        (
            &settings.optimal_length,
            &settings.starts,
            &settings.coverage.from,
            settings.coverage.spread,
        )
    });
    let are_chosen_alike = choices.collect::<Vec<_>>().windows(2).all(|pair| pair[0] == pair[1]);
    let informed = experiments
        .iter()
        .filter(|jewels| jewels.settings.strategies.iter().any(|strategy| strategy.is_informed()));
    let mut heuristics: Vec<_> = informed.map(|jewels| jewels.settings.heuristic).collect();
    heuristics.dedup();
    let heuristic =
        (heuristics.len() == 1).then(|| format!("The heuristic is “{}”.", heuristics[0]));
    let limits = experiments.iter().find_map(caveats::unequal_limits);
    let cause = "on the same starts, it is only because";
    let mut notes = notes_if([(
        !are_chosen_alike,
        "The starts are not chosen alike throughout, so part of a gap may come from them.",
    )]);
    notes.extend(limits.into_iter().chain(goal_tests(experiments)));
    notes.extend(notes_if([
        (
            !suboptimal.is_empty(),
            &caveats::longer_than_shortest(&suboptimal.into_iter().collect::<Vec<_>>()),
        ),
        (experiments.iter().any(|jewels| jewels.settings.coverage.is_sample()), SAMPLE_NOTE),
        (
            any_gap(BfsTree, Ids, GoalTestSetting::Generate),
            &format!("Where ids beats bfs-tree {cause} bfs-tree tests for the goal later."),
        ),
        (
            any_gap(Ucs, Bfs, GoalTestSetting::Expand),
            &format!("Where bfs beats ucs {cause} bfs tests for the goal sooner."),
        ),
        (
            experiments.iter().any(JewelsReport::has_unsolvable),
            "Starts with no solution enter no mean.",
        ),
        (experiments.iter().any(|jewels| jewels.has(Algebra)), ALGEBRA),
    ]));
    notes.extend(depth.into_iter().chain(heuristic));
    notes
}

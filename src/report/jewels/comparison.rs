//! Several jewels experiments in one chart.

use std::collections::BTreeSet;

use super::caveats::{self, ALGEBRA, EARLY, LATE, Topic};
use super::charts::{SEARCHES, labelled_bars};
use super::data::{JewelsData, missed};
use crate::figure::{Extras, Figure, Log, Mark};
use crate::jewels::Strategy::{self, Algebra, Bfs, BfsTree, Dls, Ids, Ucs};
use crate::report::built_in::{BuiltIn, expression, expressions, select};
use crate::report::family_chart::{Measure, shared};
use crate::report::scope::{SAMPLE_NOTE, comparison_subtitle};
use crate::store::format::jewels::{GoalTests, SummaryRow};
use crate::table::Number;
use crate::text::named::Named;
use crate::text::words::{counted, grouped, listed};

const MEAN: &str = "Mean nodes expanded";
/// Up to this many figures are labelled bars.
const MOST_BARS: usize = 14;

pub fn chart(experiments: &[JewelsData]) -> BuiltIn {
    let samples = experiments.iter().filter(|data| data.settings.coverage.is_sample());
    let extras = Extras {
        rows: select(format!("select * from jewels_comparison where {SEARCHES}")),
        title: "Search cost in each experiment".into(),
        subtitle: comparison_subtitle(
            experiments.len(),
            &Vec::from_iter(samples.map(|data| &*data.name)),
        ),
        notes: goal_tests(experiments).into_iter().chain(notes(experiments)).collect(),
        ..Extras::default()
    };
    let rows = experiments.iter().flat_map(|data| data.searches().map(move |row| (data, row)));
    let (figure, caption) = if rows.clone().count() <= MOST_BARS {
        let label = |(data, row): (&JewelsData, &SummaryRow)| {
            [row.strategy.to_string(), data.label(row.strategy)]
                .map(|strategy| format!("{}: {strategy}", data.name))
                .into()
        };
        let extras = Extras { labels: rows.clone().map(label).collect(), ..extras };
        let bars = labelled_bars(
            "mean_expanded",
            MEAN,
            rows.clone().map(|(_, row)| row.mean_expanded),
            extras,
        );
        let figure = Figure {
            x: expression("experiment || ': ' || strategy"),
            series: expressions(["strategy"]),
            ..bars
        };
        (figure, "Each row is one strategy in one experiment. Further right is dearer.")
    } else {
        let hollow = expression("cutoff + limit > 0")
            .map(|it| (it, "A hollow point is a strategy that failed on some of its starts."));
        let figure = Figure {
            mark: Some(Mark::Line),
            x: expression("experiment"),
            y: expression("mean_expanded"),
            series: expressions(["strategy"]),
            log: Some(Log::Y),
            extras: Extras { hollow, ..extras },
            ..Figure::default()
        };
        (figure, "A line follows one strategy from experiment to experiment. Higher is dearer.")
    };
    BuiltIn::new(
        "jewels_comparison",
        caption,
        rows.filter(|(_, row)| row.solved > 0).count() > 1,
        figure,
    )
}

pub fn measure(members: &[JewelsData]) -> Measure {
    // Where the goal test varies, it is a key of the chart, which names it better.
    let goal_test = Some(goal_tests(members)).filter(|sentences| sentences.len() == 1);
    let rows = |data: &JewelsData| {
        data.searches().map(|row| (row.strategy.to_string(), row.mean_expanded.value())).collect()
    };
    let failing = members.iter().flat_map(JewelsData::searches).filter(|row| missed(row) > 0);
    Measure {
        title: "Search cost",
        y: ["mean_expanded", MEAN],
        is_log: true,
        reach: None,
        series: ["strategy", "strategies"],
        condition: SEARCHES,
        rows: members.iter().map(rows).collect(),
        least_solved: failing
            .map(|row| 100.0 * row.solved as f64 / (row.solved + missed(row)) as f64)
            .reduce(f64::min),
        shared: shared(
            members.iter().map(|data| [format!("{} board", data.settings.board), data.scope()]),
        ),
        notes: goal_test.into_iter().flatten().chain(notes(members)).collect(),
    }
}

/// Which experiment tests for the goal when, if that is not the same throughout.
fn goal_tests(experiments: &[JewelsData]) -> Vec<String> {
    let breadth_first = experiments.iter().filter(|data| data.has(Bfs) || data.has(BfsTree));
    let sentence = |(test, when): (GoalTests, String)| {
        let chosen = breadth_first.clone().filter(|data| data.settings.goal_test == test);
        let names = match Vec::from_iter(chosen.map(|data| &*data.name))[..] {
            [] => return None,
            ref names if names.len() == breadth_first.clone().count() => {
                return Some(format!("Throughout, {when}."));
            }
            [first, ref rest @ .., _, _, _] => format!("{first} and {} more", rest.len() + 3),
            ref names => listed(names),
        };
        Some(format!("In {names}, {when}."))
    };
    let tests = [
        (GoalTests::Generate, format!("breadth-first search tests for the goal {EARLY}")),
        (GoalTests::Expand, format!("breadth-first search tests for the goal {LATE}")),
        (GoalTests::ByStrategy, format!("bfs tests for the goal {EARLY}, and bfs-tree {LATE}")),
    ];
    let sentences = Vec::from_iter(tests.into_iter().filter_map(sentence));
    let is_mixed = |data: &JewelsData| {
        data.settings.goal_test == GoalTests::ByStrategy && data.has(Bfs) && data.has(BfsTree)
    };
    if sentences.len() > 1 || experiments.iter().any(is_mixed) { sentences } else { Vec::new() }
}

/// What to know before comparing these experiments.
fn notes(experiments: &[JewelsData]) -> Vec<String> {
    let any = |test: &dyn Fn(&JewelsData) -> bool| experiments.iter().any(test);
    let any_row = |test: fn(&SummaryRow) -> bool| any(&|data| data.summary.iter().any(test));
    let any_gap = |dear, cheap, unless| {
        any(&|data| {
            data.settings.goal_test != unless
                && caveats::gap(data, Topic::Expanded, dear, cheap).is_some()
        })
    };
    let with_dls = experiments.iter().filter(|data| data.has(Dls));
    let limits = BTreeSet::from_iter(with_dls.map(|data| data.settings.depth_limit));
    let depth = limits.first().zip(limits.last()).map(|(least, most)| match limits.len() {
        1 => format!("dls goes no deeper than {}.", counted(most, "spell")),
        _ => {
            format!("The limit of dls runs from {} to {}.", grouped(least), counted(most, "spell"))
        }
    });
    let wanders = |&strategy: &Strategy| any(&|data| data.wanders(strategy));
    let wandering = Vec::from_iter(Strategy::ALL.iter().copied().filter(wanders));
    let choices = experiments.iter().map(|JewelsData { settings, .. }| {
        (&settings.optimal_length, &settings.starts, &settings.coverage.from)
    });
    let are_chosen_alike = BTreeSet::from_iter(choices).len() <= 1;
    let informed = experiments
        .iter()
        .filter(|data| data.settings.strategies.iter().any(|strategy| strategy.is_informed()));
    let mut heuristics = Vec::from_iter(informed.map(|data| data.settings.heuristic));
    heuristics.dedup();
    let heuristic =
        (heuristics.len() == 1).then(|| format!("The heuristic is “{}”.", heuristics[0]));
    let limits = experiments.iter().find_map(caveats::unequal_limits);
    let mut notes = Vec::from_iter(depth.into_iter().chain(heuristic).chain(limits));
    let mut add_if = |applies: bool, note: &str| notes.extend(applies.then(|| note.to_owned()));
    let cause = "on the same starts, it is only because";
    add_if(
        any_gap(BfsTree, Ids, GoalTests::Generate),
        &format!("Where ids beats bfs-tree {cause} bfs-tree tests for the goal later."),
    );
    add_if(
        any_gap(Ucs, Bfs, GoalTests::Expand),
        &format!("Where bfs beats ucs {cause} bfs tests for the goal sooner."),
    );
    add_if(!wandering.is_empty(), &caveats::longer_than_shortest(&wandering));
    add_if(
        any_row(|row| missed(row) > 0),
        "A mean leaves out the starts that its strategy failed on, so it can look too cheap.",
    );
    add_if(any_row(|row| row.unsolvable > 0), "Starts with no solution enter no mean.");
    add_if(
        !are_chosen_alike,
        "The starts are not chosen alike throughout, so part of a gap may come from them.",
    );
    add_if(any(&|data| data.settings.coverage.is_sample()), SAMPLE_NOTE);
    add_if(any(&|data| data.has(Algebra)), ALGEBRA);
    notes.extend(experiments.iter().find_map(caveats::skewed_sample));
    notes
}

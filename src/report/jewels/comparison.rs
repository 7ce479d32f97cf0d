//! Several jewels experiments in one chart.

use std::collections::BTreeSet;

use super::caveats::{self, ALGEBRA, EARLY, LATE, Topic};
use super::data::JewelsData;
use super::series::{self, missed, pen};
use crate::chart::{Axis, Chart, Line, Scale};
use crate::format::jewels::{GoalTests, SummaryRow};
use crate::jewels::Strategy::{self, Algebra, Bfs, BfsTree, Dls, Ids, Ucs};
use crate::report::family_chart::{Measure, Outcome, shared};
use crate::report::scope::{SAMPLE_NOTE, comparison_subtitle};
use crate::table::{Number, points};
use crate::text::named::Named;
use crate::text::words::{counted, grouped, listed};

const MEAN: &str = "Mean nodes expanded";
/// Up to this many figures are labelled bars.
const MOST_BARS: usize = 14;

pub fn chart(experiments: &[JewelsData]) -> Chart {
    let samples = experiments.iter().filter(|data| data.settings.coverage.is_sample());
    let mut chart = Chart::new(
        "jewels_comparison",
        "Search cost in each experiment",
        comparison_subtitle(experiments.len(), &Vec::from_iter(samples.map(|data| data.name))),
        Axis::names("Experiment", experiments.iter().map(|data| data.name)),
        Axis::new(MEAN, Scale::Log),
    );
    chart.footnotes = goal_tests(experiments).into_iter().chain(notes(experiments)).collect();
    let figures = experiments.iter().flat_map(|data| data.searches().map(move |row| (data, row)));
    chart.is_telling = figures.clone().filter(|(_, row)| row.solved > 0).count() > 1;
    if figures.clone().count() <= MOST_BARS {
        let bar = |(data, row): (&JewelsData, &SummaryRow)| {
            let name = format!("{}: {}", data.name, series::name(data, row.strategy));
            series::bar(name, row, row.mean_expanded)
        };
        chart.caption = "Each bar is one strategy in one experiment. Longer is dearer.".into();
        series::set_bars(&mut chart, MEAN, &Vec::from_iter(figures.map(bar)));
        return chart;
    }
    for &strategy in Strategy::ALL.iter().filter(|&&strategy| strategy != Algebra) {
        let rows = experiments.iter().enumerate();
        let rows = rows.filter_map(|(place, data)| Some((place, data.summary_of(strategy)?)));
        if rows.clone().next().is_some() {
            let partial = rows.clone().filter(|(_, row)| missed(row) > 0 && row.solved > 0);
            chart.add(Line {
                label: strategy.to_string(),
                pen: pen(strategy),
                hollow: partial.filter_map(|(place, _)| place.value()).collect(),
                points: points(rows.map(|(place, row)| (place, row.mean_expanded))),
            });
        }
    }
    if chart.lines.iter().any(|line| !line.hollow.is_empty()) {
        chart
            .footnotes
            .push("A hollow point is a strategy that failed on some of its starts.".into());
    }
    chart.caption =
        "A line follows one strategy from experiment to experiment. Higher is dearer.".into();
    chart.untangle();
    chart
}

pub fn measure(members: &[JewelsData]) -> Measure {
    // Where the goal test varies, it is a key of the chart, which names it better.
    let goal_test = Some(goal_tests(members)).filter(|sentences| sentences.len() == 1);
    Measure {
        title: "Search cost",
        axis: Axis::new(MEAN, Scale::Log),
        series_key: "strategies",
        shared: shared(
            members.iter().map(|data| [format!("{} board", data.settings.board), data.scope()]),
        ),
        footnotes: goal_test.into_iter().flatten().chain(notes(members)).collect(),
    }
}

pub fn outcomes(data: &JewelsData) -> Vec<Outcome> {
    let outcome = |row: &SummaryRow| {
        let tried = row.solved + missed(row);
        Outcome {
            series: row.strategy.to_string(),
            pen: Some(pen(row.strategy)),
            value: row.mean_expanded.value(),
            solved_percent: (tried > 0).then(|| 100.0 * row.solved as f64 / tried as f64),
        }
    };
    data.searches().map(outcome).collect()
}

/// Which experiment tests for the goal when, if that is not the same throughout.
fn goal_tests(experiments: &[JewelsData]) -> Vec<String> {
    let breadth_first = experiments.iter().filter(|data| data.has(Bfs) || data.has(BfsTree));
    let sentence = |(test, when): (GoalTests, String)| {
        let chosen = breadth_first.clone().filter(|data| data.settings.goal_test == test);
        let names = match Vec::from_iter(chosen.map(|data| data.name))[..] {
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
        &format!("Where ids beats bfs-tree {cause} bfs-tree tests for the goal {LATE}."),
    );
    add_if(
        any_gap(Ucs, Bfs, GoalTests::Expand),
        &format!("Where bfs beats ucs {cause} bfs tests for the goal {EARLY}."),
    );
    add_if(!wandering.is_empty(), &caveats::longer_than_shortest(&wandering));
    add_if(
        any_row(|row| missed(row) > 0),
        "A mean leaves out the starts that its strategy failed on, so it can look cheap by \
         solving only the easy ones.",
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

//! Charts of search cost.

use super::data::JewelsData;
use crate::chart::{Axis, BLUE, Bars, Block, Chart, Pen, Scale};
use crate::format::jewels::{GoalTests, LengthRow};
use crate::jewels::Strategy;
use crate::report::comparison;
use crate::report::number::{Number, points};
use crate::store::Decimal;
use crate::text::named::Named;
use crate::text::words::counted;

const SHORTEST: &str = "Spells in the shortest solution";

/// A strategy keeps its colour and marker in every chart.
fn pen(strategy: Strategy) -> Pen {
    Pen::numbered(strategy as usize)
}

pub fn all(data: &JewelsData) -> Vec<Chart> {
    let note = if data.settings.goal_test == GoalTests::Expand && data.has(Strategy::Bfs) {
        "; bfs tests on expansion, so it counts exactly as ucs"
    } else {
        ""
    };
    let subtitle = format!("{} ({}): {}", data.name, data.settings.board, data.scope());
    let strategies = &data.settings.strategies;
    let by_length = |name, title, caption: &str, y, mean: fn(&LengthRow) -> Option<Decimal>| {
        let x = Axis::new(SHORTEST, Scale::Whole);
        let mut chart = Chart::new(name, title, subtitle.clone() + note, x, y);
        chart.caption = caption.into();
        for &strategy in strategies {
            let means = data.by_length(strategy).map(|row| (row.optimal_length, mean(row)));
            chart.add_line(strategy.name(), pen(strategy), points(means));
        }
        chart
    };
    let longest = |length: fn(&LengthRow) -> Option<f64>| {
        let rows = strategies.iter().flat_map(|&strategy| data.by_length(strategy));
        rows.filter_map(length).fold(1.0, f64::max)
    };
    let wanders_far =
        longest(|row| row.mean_length.value()) > 10.0 * longest(|row| row.optimal_length.value());
    let length_scale = if wanders_far { Scale::Log } else { Scale::FromZero };
    vec![
        starts_by_length(data, &subtitle),
        by_length(
            "expanded",
            "Nodes expanded against the shortest solution",
            "The time that a search takes. On this scale a straight rising line is exponential \
             growth, and a flat one does not care how near the goal is.",
            Axis::new("Mean nodes expanded", Scale::Log),
            |row| row.mean_expanded,
        ),
        by_length(
            "stored",
            "Nodes stored against the shortest solution",
            "The memory that a search holds when it stops. Lower is leaner.",
            Axis::new("Mean nodes stored", Scale::Log),
            |row| row.mean_stored,
        ),
        effort(data, subtitle.clone() + note),
        by_length(
            "found_length",
            "Length found against the shortest solution",
            "Strategies that always find a shortest solution share the lowest line; the others \
             wander above it.",
            Axis::new("Mean spells in the solution found", length_scale),
            |row| row.mean_length,
        ),
    ]
}

fn effort(data: &JewelsData, subtitle: String) -> Chart {
    let x = Axis::new("N, the nodes expanded", Scale::Log);
    let y = Axis::new("Starts solved", Scale::FromZero);
    let mut chart = Chart::new("effort", "Starts solved within N expansions", subtitle, x, y);
    chart.caption = "Pick a budget along the bottom and read off how many starts each strategy \
                     solves within it. Further left is cheaper."
        .into();
    for &strategy in &data.settings.strategies {
        let solved = data.effort(strategy).map(|row| (row.expanded_up_to, row.solved));
        chart.add_line(strategy.name(), pen(strategy), points(solved));
    }
    chart
}

fn starts_by_length(data: &JewelsData, subtitle: &str) -> Chart {
    let best = data.most_successful();
    let rows = best.into_iter().flat_map(|best| data.by_length(best.strategy));
    let bars = points(rows.map(|row| (row.optimal_length, row.solved)));
    let shown: f64 = bars.iter().map(|&(_, starts)| starts).sum();
    let left_out = best.map_or(0, |row| row.starts).saturating_sub(shown as u64);
    let subtitle = if left_out == 0 {
        subtitle.to_owned()
    } else if best.is_some_and(|row| row.unsolvable == left_out) {
        format!("{subtitle}; leaves out {}", counted(left_out, "unsolvable start"))
    } else {
        format!(
            "{subtitle}; leaves out {} with no shortest solution found",
            counted(left_out, "start")
        )
    };
    let blocks = bars.into_iter().map(|(length, starts)| Block::bar(length, 0.8, starts)).collect();
    Chart {
        caption: "Each bar counts the starts that need that many spells, and no fewer.".into(),
        bars: vec![Bars { label: None, colour: BLUE, blocks }],
        ..Chart::new(
            "starts_by_length",
            "Starts by their shortest solution",
            subtitle,
            Axis::new(SHORTEST, Scale::Whole),
            Axis::new("Starts", Scale::FromZero),
        )
    }
}

pub fn comparison(experiments: &[JewelsData]) -> Chart {
    let samples = experiments.iter().filter(|data| data.settings.coverage.is_sample());
    let mut chart = Chart::new(
        "jewels_comparison",
        "Search cost in each experiment",
        comparison::subtitle(experiments.len(), &Vec::from_iter(samples.map(|data| data.name))),
        Axis::new("Mean nodes expanded per solved start", Scale::Log),
        Axis::names("Experiment", experiments.iter().map(|data| data.name)),
    );
    chart.caption = "Each line follows one strategy from experiment to experiment. Further right \
                     is dearer."
        .into();
    for &strategy in Strategy::ALL {
        let point = |(row, data): (usize, &JewelsData)| {
            Some((data.summary_of(strategy)?.mean_expanded.value()?, row as f64))
        };
        if experiments.iter().any(|data| data.has(strategy)) {
            let points = experiments.iter().enumerate().filter_map(point).collect();
            chart.add_line(strategy.name(), pen(strategy), points);
        }
    }
    chart
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_strategy_has_its_own_colour() {
        let colours = Strategy::ALL.iter().map(|&strategy| format!("{:?}", pen(strategy).colour));
        assert_eq!(HashSet::<String>::from_iter(colours).len(), Strategy::ALL.len());
    }
}

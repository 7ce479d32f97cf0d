//! Charts of search cost.

use super::{bfs_counts_as_ucs, most_successful, rows_of};
use crate::chart::{Axis, BLUE, Bars, Block, Chart, Pen, Scale};
use crate::jewels::Strategy;
use crate::report::comparison::subtitle_of;
use crate::report::results::{Results, points};
use crate::text::named::Named;
use crate::text::words::counted;

const SHORTEST: &str = "Spells in the shortest solution";

/// A strategy keeps its colour and marker in every chart.
fn pen(strategy: &str) -> Pen {
    Pen::numbered(Strategy::from_name(strategy).map_or(0, |strategy| strategy as usize))
}

pub fn all(results: &Results) -> Vec<Chart> {
    let note = if bfs_counts_as_ucs(results) {
        "; bfs tests on expansion, so it counts exactly as ucs"
    } else {
        ""
    };
    let subtitle = format!(
        "{} ({}): {}",
        results.name(),
        results.text("board"),
        results.scope("start", "starts")
    );
    let by_strategy = |name: &str,
                       title: &str,
                       caption: &str,
                       table: &str,
                       (x_column, x): (&str, Axis),
                       (y_column, y): (&str, Axis)| {
        let mut chart = Chart {
            caption: caption.into(),
            ..Chart::new(name, title, subtitle.clone() + note, x, y)
        };
        for strategy in results.list("strategies") {
            chart.add_line(
                &strategy,
                pen(&strategy),
                points(rows_of(results, table, &strategy), x_column, y_column),
            );
        }
        chart
    };
    let by_length = |name, title, caption, column, label, scale| {
        by_strategy(
            name,
            title,
            caption,
            "by_length",
            ("optimal_length", Axis::new(SHORTEST, Scale::Whole)),
            (column, Axis::new(label, scale)),
        )
    };
    let longest =
        |column| results.rows("by_length").filter_map(|row| row.number(column)).fold(1.0, f64::max);
    let length_scale = if longest("mean_length") > 10.0 * longest("optimal_length") {
        Scale::Log
    } else {
        Scale::FromZero
    };
    vec![
        starts_by_length(results, &subtitle),
        by_length(
            "expanded",
            "Nodes expanded against the shortest solution",
            "The time that a search takes. On this scale a straight rising line is exponential \
             growth, and a flat one does not care how near the goal is.",
            "mean_expanded",
            "Mean nodes expanded",
            Scale::Log,
        ),
        by_length(
            "stored",
            "Nodes stored against the shortest solution",
            "The memory that a search holds when it stops. Lower is leaner.",
            "mean_stored",
            "Mean nodes stored",
            Scale::Log,
        ),
        by_strategy(
            "effort",
            "Starts solved within N expansions",
            "Pick a budget along the bottom and read off how many starts each strategy solves \
             within it. Further left is cheaper.",
            "effort",
            ("expanded_up_to", Axis::new("N, the nodes expanded", Scale::Log)),
            ("solved", Axis::new("Starts solved", Scale::FromZero)),
        ),
        by_length(
            "found_length",
            "Length found against the shortest solution",
            "Strategies that always find a shortest solution share the lowest line; the others \
             wander above it.",
            "mean_length",
            "Mean spells in the solution found",
            length_scale,
        ),
    ]
}

fn starts_by_length(results: &Results, subtitle: &str) -> Chart {
    let best = most_successful(results);
    let bars = best
        .map(|row| {
            points(rows_of(results, "by_length", row.text("strategy")), "optimal_length", "solved")
        })
        .unwrap_or_default();
    let left_out = best.and_then(|row| row.number("starts")).unwrap_or(0.0)
        - bars.iter().map(|&(_, starts)| starts).sum::<f64>();
    let subtitle = match best.and_then(|row| row.number("unsolvable")) {
        _ if left_out <= 0.0 => subtitle.to_owned(),
        Some(unsolvable) if unsolvable == left_out => {
            format!("{subtitle}; leaves out {}", counted(left_out, "unsolvable start"))
        }
        _ => format!(
            "{subtitle}; leaves out {} with no shortest solution found",
            counted(left_out, "start")
        ),
    };
    Chart {
        caption: "Each bar counts the starts that need that many spells, and no fewer.".into(),
        bars: vec![Bars {
            label: None,
            colour: BLUE,
            blocks: bars
                .into_iter()
                .map(|(length, starts)| Block::bar(length, 0.8, starts))
                .collect(),
        }],
        ..Chart::new(
            "starts_by_length",
            "Starts by their shortest solution",
            subtitle,
            Axis::new(SHORTEST, Scale::Whole),
            Axis::new("Starts", Scale::FromZero),
        )
    }
}

pub fn comparison(experiments: &[&Results]) -> Chart {
    let (x, y) = (
        Axis::new("Mean nodes expanded per solved start", Scale::Log),
        Axis::names("Experiment", experiments.iter().map(|results| results.name())),
    );
    let mut chart = Chart::new(
        "jewels_comparison",
        "Search cost in each experiment",
        subtitle_of(experiments),
        x,
        y,
    );
    chart.caption = "Each line follows one strategy from experiment to experiment. Further right \
                     is dearer."
        .into();
    for strategy in Strategy::ALL.iter().map(|strategy| strategy.name()) {
        let point = |(row, results): (usize, &&Results)| {
            Some((
                rows_of(results, "summary", strategy).next()?.number("mean_expanded")?,
                row as f64,
            ))
        };
        if experiments.iter().any(|results| rows_of(results, "summary", strategy).next().is_some())
        {
            chart.add_line(
                strategy,
                pen(strategy),
                experiments.iter().enumerate().filter_map(point).collect(),
            );
        }
    }
    chart
}

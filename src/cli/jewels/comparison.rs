//! Counts beside those of other strategies, and of other people's programs.

use super::show::{Found, LINE_WIDTH};
use crate::jewels::{BOUNDS_CONDITIONS, Counts, Solver, Status, Strategy, branching_factor};
use crate::text::columns::Align::{Left, Right};
use crate::text::columns::{Column, lines, wrapped};
use crate::text::words::grouped;

fn bounds(solver: &Solver, found: &Found) -> Option<String> {
    let length = found.shortest.spells().filter(|&length| length > 0)?;
    let bounds = solver.expanded_bounds(found.strategy, length)?;
    Some(format!("{} to {}", grouped(bounds.start()), grouped(bounds.end())))
}

/// What a right program may report, if that is known.
pub fn bounds_sentence(solver: &Solver, found: &Found) -> Option<String> {
    let which = match found.strategy {
        Strategy::Bfs => " that drops repeats (else see bfs-tree)",
        _ => "",
    };
    Some(format!(
        "A right {} program{which} expands {} nodes for this pendant.\n{}",
        found.strategy,
        bounds(solver, found)?,
        wrapped(BOUNDS_CONDITIONS, LINE_WIDTH)
    ))
}

fn branching(found: &Found) -> Option<String> {
    let length = found.shortest.spells().filter(|&length| length > 0)?;
    let generated = found.outcome.counts?.generated;
    let is_meaningful = generated > 0 && found.outcome.status == Status::Solved;
    is_meaningful.then(|| format!("{:.2}", branching_factor(generated as f64, length)))
}

pub fn side_by_side(solver: &Solver, findings: &[Found]) -> String {
    let count = |heading, count: fn(Counts) -> u128| {
        Column::new(heading, Right, findings, |found| found.outcome.counts.map(count).map(grouped))
    };
    let table = lines([
        Column::new("strategy", Left, findings, |found| Some(found.strategy.to_string())),
        Column::new("status", Left, findings, |found| Some(found.outcome.status.to_string())),
        Column::new("length", Right, findings, |found| {
            Some(grouped(found.outcome.solution.as_ref()?.length))
        }),
        count("expanded", |counts| counts.expanded),
        count("generated", |counts| counts.generated),
        count("frontier", |counts| counts.frontier),
        count("stored", |counts| counts.stored),
        Column::new("peak_stored", Right, findings, |found| found.peak_stored.map(grouped)),
        Column::new("branching", Right, findings, branching),
        Column::new("bounds", Left, findings, |found| bounds(solver, found)),
    ]);
    let mut heading = "Side by side.".to_owned();
    if findings.iter().any(|found| branching(found).is_some()) {
        heading += " `branching` is the effective branching factor.";
    }
    if findings.iter().any(|found| bounds(solver, found).is_some()) {
        heading +=
            &format!(" `bounds` says how many nodes a right program expands. {BOUNDS_CONDITIONS}");
    }
    format!("{}\n\n{}", wrapped(&heading, LINE_WIDTH), table.join("\n"))
}

//! Counts beside those of other strategies, and of other people's programs.

use super::output::{Found, LINE_WIDTH};
use crate::jewels::{Counts, Program, Solver, Status, branching_factor};
use crate::table::Listing;
use crate::text::format::with_thousands_separators;
use crate::text::lines::wrap_text;

/// What each kind of right program may report, for the strategies that have such ranges.
pub fn possible_counts(solver: &Solver, findings: &[Found]) -> Option<String> {
    let length = findings.first()?.shortest.spells().filter(|&length| length > 0)?;
    let is_wanted = |program: &Program| findings.iter().any(|it| program.is_like(it.strategy));
    let paragraph = |program: Program| {
        let (least, most) = solver.counts_of(program, length)?.into_inner();
        let words = wrap_text(program.description(), LINE_WIDTH - 4).replace('\n', "\n    ");
        Some(format!(
            "\n  {} to {}\n    {words}.",
            with_thousands_separators(least),
            with_thousands_separators(most)
        ))
    };
    let ranges =
        String::from_iter(Program::ALL.into_iter().filter(is_wanted).filter_map(paragraph));
    (!ranges.is_empty())
        .then(|| format!("What a right program may report as nodes expanded:\n{ranges}"))
}

fn branching(found: &Found) -> Option<String> {
    let length = found.shortest.spells().filter(|&length| length > 0)?;
    let generated = found.outcome.counts?.generated;
    let is_meaningful = generated > 0 && found.outcome.status == Status::Solved;
    is_meaningful.then(|| format!("{:.2}", branching_factor(generated as f64, length)))
}

pub fn side_by_side(findings: &[Found]) -> String {
    let count = |count: fn(Counts) -> u128| {
        move |it: &Found| it.outcome.counts.map(count).map(with_thousands_separators)
    };
    let table = Listing::of(findings)
        .text("strategy", |found| Some(found.strategy.to_string()))
        .text("status", |found| Some(found.outcome.status.to_string()))
        .digits("length", |found| {
            Some(with_thousands_separators(found.outcome.solution.as_ref()?.length))
        })
        .digits("expanded", count(|counts| counts.expanded))
        .digits("generated", count(|counts| counts.generated))
        .digits("frontier", count(|counts| counts.frontier))
        .digits("stored", count(|counts| counts.stored))
        .digits("peak_stored", |found| found.peak_stored.map(with_thousands_separators))
        .digits("branching", branching)
        .uncut();
    let mut heading = "Side by side.".to_owned();
    if findings.iter().any(|found| branching(found).is_some()) {
        heading += " `branching` is the effective branching factor.";
    }
    format!("{}\n\n{}", wrap_text(&heading, LINE_WIDTH), table.to_string().trim_end())
}

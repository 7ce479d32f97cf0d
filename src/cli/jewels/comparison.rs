//! Counts beside those of other strategies, and of other people's programs.

use super::output::{LINE_WIDTH, SearchResult};
use crate::jewels::{Counts, ProgramKind, Solver, Status, branching_factor};
use crate::table::Listing;
use crate::text::format::with_thousands_separators;
use crate::text::lines::wrap_text;

/// The node counts that each kind of correct program may report, for strategies with such ranges.
pub fn possible_counts(solver: &Solver, results: &[SearchResult]) -> Option<String> {
    let length = results.first()?.shortest.spells().filter(|&length| length > 0)?;
    let is_wanted =
        |program: &ProgramKind| results.iter().any(|result| program.may_implement(result.strategy));
    let paragraph = |program: ProgramKind| {
        let (min, max) = solver.program_bounds(program, length)?.into_inner();
        let description = wrap_text(program.description(), LINE_WIDTH - 4).replace('\n', "\n    ");
        Some(format!(
            "\n  {} to {}\n    {description}.",
            with_thousands_separators(min),
            with_thousands_separators(max)
        ))
    };
    let ranges: String =
        ProgramKind::ALL.into_iter().filter(is_wanted).filter_map(paragraph).collect();
    (!ranges.is_empty())
        .then(|| format!("What a right program may report as nodes expanded:\n{ranges}"))
}

fn branching(result: &SearchResult) -> Option<String> {
    let length = result.shortest.spells().filter(|&length| length > 0)?;
    let generated = result.outcome.counts?.generated;
    let is_meaningful = generated > 0 && result.outcome.status == Status::Solved;
    is_meaningful.then(|| format!("{:.2}", branching_factor(generated as f64, length)))
}

pub fn side_by_side(results: &[SearchResult]) -> String {
    let count = |count: fn(Counts) -> u128| {
        move |result: &SearchResult| result.outcome.counts.map(count).map(with_thousands_separators)
    };
    let table = Listing::builder(results)
        .text("strategy", |result| Some(result.strategy.to_string()))
        .text("status", |result| Some(result.outcome.status.to_string()))
        .formatted_number("length", |result| {
            Some(with_thousands_separators(result.outcome.solution.as_ref()?.length))
        })
        .formatted_number("expanded", count(|counts| counts.expanded))
        .formatted_number("generated", count(|counts| counts.generated))
        .formatted_number("frontier", count(|counts| counts.frontier))
        .formatted_number("stored", count(|counts| counts.stored))
        .formatted_number("peak_stored", |result| result.peak_stored.map(with_thousands_separators))
        .formatted_number("branching", branching)
        .finish_untruncated();
    let mut heading = "Side by side.".to_owned();
    if results.iter().any(|result| branching(result).is_some()) {
        heading += " `branching` is the effective branching factor.";
    }
    format!("{}\n\n{}", wrap_text(&heading, LINE_WIDTH), table.to_string().trim_end())
}

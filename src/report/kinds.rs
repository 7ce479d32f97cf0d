//! Which subject speaks for each kind of experiment.

use super::comparison::Comparison;
use super::results::Results;
use super::subject::Subject;
use super::{dice, jewels, problems};
use crate::chart::Chart;
use crate::failure::Result;
use crate::format::Kind;
use crate::text::named::Named;

pub fn subject_of(results: &Results) -> Result<&'static dyn Subject> {
    Ok(match results.kind()? {
        Kind::Dice => &dice::Dice,
        Kind::Problems => &problems::Problems,
        Kind::Jewels => &jewels::Jewels,
    })
}

/// A table and a chart for each kind that has several experiments.
pub fn comparisons(all: &[Results]) -> Result<Vec<(Comparison, Chart)>> {
    let mut comparisons = Vec::new();
    for &kind in Kind::ALL {
        let experiments =
            Vec::from_iter(all.iter().filter(|results| results.record.kind == kind.name()));
        if let [first, _, ..] = experiments[..] {
            let chart = subject_of(first)?.comparison_chart(&experiments)?;
            comparisons.push((Comparison::new(kind, &experiments)?, chart));
        }
    }
    Ok(comparisons)
}

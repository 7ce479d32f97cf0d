//! Which subject speaks for each kind of experiment.

use super::comparison::Comparison;
use super::family::Topic;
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

/// A table and a chart for each kind that has several experiments, and then for each family.
pub fn comparisons<'a>(topics: &[Topic<'a>]) -> Result<Vec<(Comparison<'a>, Chart)>> {
    let mut comparisons = Vec::new();
    for &kind in Kind::ALL {
        let of_kind = |topic: &Topic<'a>| {
            topic.experiment().filter(|results| results.record.kind == kind.name())
        };
        let experiments = Vec::from_iter(topics.iter().filter_map(of_kind));
        if let [first, _, ..] = experiments[..] {
            let chart = subject_of(first)?.comparison_chart(&experiments)?;
            comparisons.push((Comparison::of_kind(kind, &experiments)?, chart));
        }
    }
    for topic in topics {
        if let Topic::Family(family) = *topic {
            comparisons.push((Comparison::of_family(family)?, family.chart()?));
        }
    }
    Ok(comparisons)
}

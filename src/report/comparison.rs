//! The chart of each comparison table.

use super::family::Topic;
use super::kinds::subject_of;
use crate::chart::Chart;
use crate::failure::Result;
use crate::format::Kind;
use crate::text::named::Named;

/// In the order of [`comparisons`](crate::table::comparisons).
pub fn charts<'a>(topics: &[Topic<'a>]) -> Result<Vec<Chart>> {
    let mut charts = Vec::new();
    for &kind in Kind::ALL {
        let of_kind = |topic: &Topic<'a>| {
            topic.experiment().filter(|results| results.record.kind == kind.name())
        };
        let experiments = Vec::from_iter(topics.iter().filter_map(of_kind));
        if let [first, _, ..] = experiments[..] {
            charts.push(subject_of(first)?.comparison_chart(&experiments)?);
        }
    }
    for topic in topics {
        if let Topic::Family(family) = *topic {
            charts.push(family.chart()?);
        }
    }
    Ok(charts)
}

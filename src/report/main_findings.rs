//! The few findings that the report and the workbook open with.

use super::comparison::Compared;
use super::family::Topic;
use super::kind_report::{KeyFinding, report_of};
use crate::classroom::{AssignmentSummary, is_assignment};
use crate::failure::Result;
use crate::store::format::Kind;
use crate::store::path_in;
use crate::table::Catalog;
use crate::text::named::Named;

const MOST_FINDINGS: usize = 5;

pub struct MainFinding {
    /// The experiment or family that it is about, unless it compares several.
    pub topic: Option<String>,
    pub text: String,
    /// The path of its chart, without the ending.
    pub chart: String,
}

/// Comparisons come first. Each topic then has its main finding before any has a second. The rest
/// stand in their own sections.
pub fn findings(topics: &[Topic], catalog: &Catalog) -> Result<Vec<MainFinding>> {
    let of_comparison = |compared: &Compared| -> Result<_> {
        Ok(compared.finding(catalog)?.map(|text| KeyFinding::new(text, &compared.name())))
    };
    let mut all = Vec::new();
    for mut compared in Compared::all(topics).into_iter().filter(|it| it.family.is_none()) {
        // A class's puzzles stand for nothing, and ratings under different rules do not compare.
        compared.members.retain(|it| !is_assignment(it) && it.record.kind != Kind::Problems.name());
        if compared.members.len() > 1 {
            all.extend(of_comparison(&compared)?.map(|finding| (0, None, finding)));
        }
    }
    for topic in topics.iter().take(MOST_FINDINGS) {
        let own = match *topic {
            Topic::Experiment(results) if is_assignment(results) => {
                vec![KeyFinding::new(AssignmentSummary::read(results, 0)?.counts().join(" "), "")]
            }
            Topic::Experiment(results) => report_of(results, catalog)?.key_findings()?,
            Topic::Family(family) => Vec::from_iter(of_comparison(&family.compared())?),
        };
        all.extend((1..).zip(own).map(|(rank, finding)| (rank, Some(topic.name()), finding)));
    }
    let mut places = Vec::from_iter(0..all.len());
    places.sort_by_cached_key(|&place| all[place].0);
    places.truncate(MOST_FINDINGS);
    let kept = all.into_iter().enumerate().filter(|(place, _)| places.contains(place));
    let opening = |(_, (_, topic, finding)): (_, (_, Option<&str>, KeyFinding))| MainFinding {
        chart: path_in(topic, &finding.chart),
        topic: topic.map(String::from),
        text: finding.text,
    };
    Ok(kept.map(opening).collect())
}

//! The few findings that the report and the workbook open with.

use std::collections::HashMap;

use super::comparison::Compared;
use super::family::Topic;
use super::kind_report::KeyFinding;
use super::kinds::{measure_of, report_of};
use crate::classroom::{AssignmentSummary, is_assignment};
use crate::error::Result;
use crate::query::Catalog;
use crate::results::record_path;

const MAX_FINDINGS: usize = 5;
/// Of one kind, counting their comparison as one. More would repeat the same sentences.
const MAX_EXPERIMENTS_OF_A_KIND: usize = 2;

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
    let mut all = Vec::new();
    let mut told: HashMap<&str, usize> = HashMap::new();
    for compared in Compared::all(topics).into_iter().filter(|it| it.family.is_none()) {
        let texts = compared.findings(&measure_of(&compared.members, catalog)?);
        told.insert(&compared.members[0].record.kind, texts.len().min(1));
        let findings = texts.into_iter().map(|text| KeyFinding::new(text, &compared.name()));
        all.extend((0..).zip(findings).map(|(rank, finding)| (rank, None, finding)));
    }
    let fresh = topics.iter().filter(|topic| {
        topic.experiment().filter(|it| !is_assignment(it)).is_none_or(|results| {
            let count = told.entry(&results.record.kind).or_default();
            *count += 1;
            *count <= MAX_EXPERIMENTS_OF_A_KIND
        })
    });
    for topic in fresh.take(MAX_FINDINGS) {
        let own = match *topic {
            Topic::Experiment(results) if is_assignment(results) => {
                vec![KeyFinding::new(AssignmentSummary::read(results, 0)?.counts().join(" "), "")]
            }
            Topic::Experiment(results) => report_of(results, catalog)?.key_findings()?,
            Topic::Family(family) => {
                family.key_findings(&measure_of(family.members, catalog)?, catalog)?
            }
        };
        all.extend((1..).zip(own).map(|(rank, finding)| (rank, Some(topic.name()), finding)));
    }
    let mut places: Vec<_> = (0..all.len()).collect();
    places.sort_by_key(|&place| all[place].0);
    places.truncate(MAX_FINDINGS);
    let kept = all.into_iter().enumerate().filter(|(place, _)| places.contains(place));
    let opening = |(_, (_, topic, finding)): (_, (_, Option<&str>, KeyFinding))| MainFinding {
        chart: record_path(topic, &finding.chart),
        topic: topic.map(String::from),
        text: finding.text,
    };
    Ok(kept.map(opening).collect())
}

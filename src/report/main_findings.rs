//! The few findings that the report and the workbook open with.

use std::collections::HashMap;

use super::comparison::ComparisonGroup;
use super::kind_report::KeyFinding;
use super::kinds::{kind_report_for, metric_for};
use super::topic::Topic;
use crate::classroom::{AssignmentSummary, is_assignment};
use crate::error::Result;
use crate::query::Catalog;
use crate::results::record_path;

const MAX_FINDINGS: usize = 5;
/// A comparison counts as one experiment. More would repeat the same sentences.
const MAX_EXPERIMENTS_OF_A_KIND: usize = 2;

pub struct MainFinding {
    /// The experiment or family that it is about, unless it compares several.
    pub topic: Option<String>,
    pub text: String,
    /// The path of its chart, without the extension.
    pub chart: String,
}

/// Comparisons rank first, then every topic's first finding, then every second one, and so on.
/// Findings that miss the cut appear in their topics' sections.
pub fn findings(topics: &[Topic], catalog: &Catalog) -> Result<Vec<MainFinding>> {
    let mut all = Vec::new();
    let mut count_by_kind: HashMap<&str, usize> = HashMap::new();
    for group in ComparisonGroup::all(topics).into_iter().filter(|group| group.family.is_none()) {
        let metric = metric_for(&group.members, catalog)?;
        let texts = group.findings(&metric);
        count_by_kind.insert(&group.members[0].record.kind, texts.len().min(1));
        let findings = texts.into_iter().map(|text| KeyFinding::new(text, &group.name()));
        let findings =
            findings.chain(group.shortest_finding(&metric).map(|text| KeyFinding::new(text, "")));
        all.extend((0..).zip(findings).map(|(rank, finding)| (rank, None, finding)));
    }
    let eligible = topics.iter().filter(|topic| {
        topic.experiment().filter(|results| !is_assignment(results)).is_none_or(|results| {
            let count = count_by_kind.entry(&results.record.kind).or_default();
            *count += 1;
            *count <= MAX_EXPERIMENTS_OF_A_KIND
        })
    });
    for topic in eligible.take(MAX_FINDINGS) {
        let findings = match *topic {
            Topic::Experiment(results) if is_assignment(results) => {
                vec![KeyFinding::new(AssignmentSummary::read(results, 0)?.counts().join(" "), "")]
            }
            Topic::Experiment(results) => kind_report_for(results, catalog)?.key_findings()?,
            Topic::Family(family) => {
                family.key_findings(&metric_for(family.members, catalog)?, catalog)?
            }
        };
        all.extend((1..).zip(findings).map(|(rank, finding)| (rank, Some(topic.name()), finding)));
    }
    let mut indexes: Vec<_> = (0..all.len()).collect();
    indexes.sort_by_key(|&index| all[index].0);
    indexes.truncate(MAX_FINDINGS);
    let kept = all.into_iter().enumerate().filter(|(index, _)| indexes.contains(index));
    let to_main_finding =
        |(_, (_, topic, finding)): (_, (_, Option<&str>, KeyFinding))| MainFinding {
            chart: record_path(topic, &finding.chart),
            topic: topic.map(String::from),
            text: finding.text,
        };
    Ok(kept.map(to_main_finding).collect())
}

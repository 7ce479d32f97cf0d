//! Groups the experiments into the topics of a report, and into comparisons.

use super::comparison::ComparisonGroup;
use super::family::Family;
use crate::query::ExperimentResults;
use crate::results::format::ExperimentKind;
use crate::text::named::Named;

/// An experiment or a family. Each has one section in the reports.
#[derive(Clone, Copy)]
pub enum Topic<'a> {
    Experiment(&'a ExperimentResults<'a>),
    Family(Family<'a>),
}

impl<'a> Topic<'a> {
    pub fn all(experiments: &'a [ExperimentResults<'a>]) -> Vec<Self> {
        let topic = |same: &'a [ExperimentResults<'a>]| match same {
            [single] if single.record.varied.is_empty() => Self::Experiment(single),
            members => Self::Family(Family { name: members[0].record.family(), members }),
        };
        experiments.chunk_by(|a, b| a.record.family() == b.record.family()).map(topic).collect()
    }

    pub fn experiment(self) -> Option<&'a ExperimentResults<'a>> {
        if let Self::Experiment(results) = self { Some(results) } else { None }
    }

    pub fn name(self) -> &'a str {
        match self {
            Self::Experiment(results) => results.name(),
            Self::Family(family) => family.name,
        }
    }
}

impl<'a> ComparisonGroup<'a> {
    /// In the order of [`comparisons`](crate::query::comparisons).
    pub fn all(topics: &[Topic<'a>]) -> Vec<Self> {
        let of_kind = |kind: &ExperimentKind| {
            let experiments = topics.iter().filter_map(|topic| topic.experiment());
            let members =
                experiments.filter(|results| results.record.kind == kind.name()).cloned().collect();
            Some(Self { family: None, members }).filter(|group| group.members.len() > 1)
        };
        let of_family = |topic: &Topic<'a>| match *topic {
            Topic::Family(family) => Some(family.comparison_group()),
            Topic::Experiment(_) => None,
        };
        ExperimentKind::ALL
            .iter()
            .filter_map(of_kind)
            .chain(topics.iter().filter_map(of_family))
            .collect()
    }
}

//! A comparison in a sentence: its least and its greatest result.

use std::collections::BTreeMap;

use super::{Compared, Measure, Scale, times};
use crate::failure::Result;
use crate::report::kind_report::{applying, measure_of};
use crate::store::Varied;
use crate::table::Catalog;
use crate::text::words::grouped;

/// The settings that say which instances there are. A plain sample stands for them all.
const INSTANCE_SETTINGS: [&str; 19] = [
    "from",
    "spread",
    "faces",
    "pool",
    "targets",
    "sets",
    "difficulty",
    "problems",
    "solvable",
    "tier",
    "rating",
    "solutions",
    "board",
    "jewels",
    "wrap",
    "goal",
    "starts",
    "optimal_length",
    "distinct",
];

#[derive(Clone, Copy)]
struct Found<'a> {
    value: f64,
    member: usize,
    series: &'a str,
}

impl Compared<'_> {
    /// The groups of results that may be compared, each from the least. They are of like instances,
    /// or of a family, whose keys say how they differ. A search that gave up on some starts is in none.
    fn alike<'m>(&self, measure: &'m Measure) -> Vec<Vec<Found<'m>>> {
        // Where a family's members have a series each, the series may be what differs.
        let is_pooled = self.family.is_some() && measure.outcomes.iter().all(|own| own.len() <= 1);
        let keys = if self.family.is_some() { &[] } else { &INSTANCE_SETTINGS[..] };
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (member, (results, own)) in self.members.iter().zip(&measure.outcomes).enumerate() {
            let setting = |key: &&str| results.record.settings.get(*key).map(ToString::to_string);
            for outcome in own.iter().filter(|it| it.solved.is_none()) {
                let (series, instances) =
                    (&*outcome.series, Vec::from_iter(keys.iter().map(setting)));
                let group =
                    groups.entry((instances, if is_pooled { "" } else { series })).or_default();
                group.extend(outcome.value.map(|value| Found { value, member, series }));
            }
        }
        groups.values_mut().for_each(|same| same.sort_by(|a, b| a.value.total_cmp(&b.value)));
        groups.into_values().filter(|same| same.len() > 1).collect()
    }

    /// For the series in which the results are furthest apart.
    pub fn finding(&self, catalog: &Catalog) -> Result<Option<String>> {
        let measure = measure_of(&self.members, catalog)?;
        let groups = self.alike(&measure);
        let gap = |[low, high]: &[Found; 2]| match measure.scale {
            Scale::Nodes => (high.value + 1.0) / (low.value + 1.0),
            Scale::Percent | Scale::Rating => high.value - low.value,
        };
        let ends = groups.iter().map(|same| [same[0], same[same.len() - 1]]);
        let Some([low, high]) = ends.max_by(|a, b| gap(a).total_cmp(&gap(b))) else {
            return Ok(None);
        };
        let (noun, unit) = (measure.noun, if measure.scale == Scale::Percent { "%" } else { "" });
        let spelled = |value: f64| grouped(format!("{value:.0$}", if value < 1e3 { 2 } else { 0 }));
        let is_one_series = low.series == high.series;
        let [from, to] = [low, high].map(|Found { value, member, series }| {
            let whose = match self.family {
                Some(_) => format!("with {}", Varied::spoken(&self.members[member].record.varied)),
                None => format!("in {}", self.members[member].name()),
            };
            let series = if is_one_series { String::new() } else { format!(" ({series})") };
            format!("{}{unit} {whose}{series}", spelled(value))
        });
        let subject = match groups.len() {
            _ if !is_one_series => format!("The {noun}"),
            1 => format!("For {}, the {noun}", low.series),
            _ => format!("For {}, where the change is largest, the {noun}", low.series),
        };
        let change = match (measure.scale, high.value - low.value) {
            (_, 0.0) => format!("is {from}, and also {to}"),
            (Scale::Nodes, _) => {
                format!("runs from {from} to {to}{}", times(high.value, low.value))
            }
            (_, gap) => format!("runs from {from} to {to}, a gap of {} points", spelled(gap)),
        };
        let has_sample = measure.samples[low.member] || measure.samples[high.member];
        let doubts = applying([
            (measure.least_solved().is_some(), " This leaves out each search that gave up."),
            (has_sample, " A mean from a sample is an estimate."),
        ]);
        Ok(Some(format!("{subject} {change}.{}", doubts.concat())))
    }
}

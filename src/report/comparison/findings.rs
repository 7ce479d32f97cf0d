//! A comparison in sentences: what changes most, between which settings, and what that leaves out.

use std::collections::{BTreeMap, HashSet};

use super::ComparisonGroup;
use super::settings::{ALL_GROUPS, RULES, SAMPLING, SELECTION, SERIES, differing, setting};
use crate::classroom::is_assignment;
use crate::report::metric::{Metric, Observation, Share, Unit};
use crate::report::phrases::{notes_if, ratio_phrase, tie_note};
use crate::results::VariedSetting;
use crate::results::format::ExperimentKind;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::named::Named;

/// Limits the excluded experiments, and the single settings, that a finding names.
const MAX_NAMED: usize = 3;
/// Limits the search for single settings' effects, which tries every pair of experiments.
const MAX_PAIRED: usize = 50;
const ESTIMATE: &str = " A figure from a sample is an estimate.";

#[derive(Clone, Copy)]
struct ComparedValue<'a> {
    value: f64,
    member: usize,
    observation: &'a Observation,
}

/// The group of comparable values with the widest range.
struct Change<'a> {
    /// In the config's order.
    group: Vec<ComparedValue<'a>>,
    low: ComparedValue<'a>,
    high: ComparedValue<'a>,
    /// How many times greater the high end is. For percentages, by how many points.
    size: f64,
    has_other_groups: bool,
}

impl<'a> Change<'a> {
    fn new(
        group: Vec<ComparedValue<'a>>,
        size: impl Fn(f64, f64) -> f64,
        has_other_groups: bool,
    ) -> Option<Self> {
        // Of several that tie, both name the first.
        let low = *group.iter().min_by(|a, b| a.value.total_cmp(&b.value))?;
        let high = *group.iter().min_by(|a, b| b.value.total_cmp(&a.value))?;
        Some(Self { size: size(low.value, high.value), group, low, high, has_other_groups })
    }
}

struct FindingWriter<'a> {
    comparison: &'a ComparisonGroup<'a>,
    metric: &'a Metric,
}

impl ComparisonGroup<'_> {
    /// The largest change first, which may be in the share solved.
    pub fn findings(&self, metric: &Metric) -> Vec<String> {
        // Ratings under different rules do not compare.
        if self.family.is_none() && self.members[0].record.kind == ExperimentKind::Problems.name() {
            return Vec::new();
        }
        let writer = FindingWriter { comparison: self, metric };
        let result = writer.largest_change(
            |observation| observation.value.filter(|_| !metric.gave_up(observation)),
            |low, high| metric.unit.distance(low, high),
        );
        let solved = writer.largest_change(|observation| observation.solved?.percent(), ratio);
        let mut by_size: Vec<_> =
            result.iter().map(|change| (change.size, writer.describe_result(change))).collect();
        let solved = solved.iter().filter(|change| change.low.value < change.high.value);
        by_size.extend(solved.map(|change| (change.size, writer.describe_share_solved(change))));
        by_size.sort_by(|a, b| b.0.total_cmp(&a.0));
        let single_settings = result.and_then(|change| writer.describe_single_settings(&change));
        by_size.into_iter().map(|(_, text)| text).chain(single_settings).collect()
    }

    /// A sentence for each search that has solutions not known to be shortest, if there is any.
    pub fn shortest_finding(&self, metric: &Metric) -> Option<String> {
        let mut by_series: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for member in self.comparable_members() {
            for observation in &metric.observations[member] {
                if let Some(value) = observation.shortest.and_then(Share::percent) {
                    let group = by_series.entry(&observation.series).or_default();
                    group.push(ComparedValue { value, member, observation });
                }
            }
        }
        let writer = FindingWriter { comparison: self, metric };
        let sentences: Vec<_> = by_series
            .into_values()
            .filter_map(|group| Change::new(group, ratio, false))
            .filter(|change| change.low.value < 100.0)
            .map(|change| writer.describe_share_shortest(&change))
            .collect();
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The members' indexes. Outside a family, skips assignments, whose instances are not
    /// representative.
    fn comparable_members(&self) -> impl Iterator<Item = usize> {
        (0..self.members.len())
            .filter(|&index| self.family.is_some() || !is_assignment(&self.members[index]))
    }
}

/// Adds 1 to both, so that the ratio is finite when `low` is zero.
fn ratio(low: f64, high: f64) -> f64 {
    (high + 1.0) / (low + 1.0)
}

/// Such as "165 of 243" or "all 243".
fn format_share(share: Option<Share>) -> String {
    match share {
        Some(Share { count, of }) if count < of => {
            format!("{} of {}", with_thousands_separators(count), with_thousands_separators(of))
        }
        all => format!("all {}", with_thousands_separators(all.map_or(0, |share| share.of))),
    }
}

impl Unit {
    fn distance(self, low: f64, high: f64) -> f64 {
        match self {
            Self::Percent => high - low,
            Self::Rating => (high - low).exp2(),
            Self::Nodes => ratio(low, high),
        }
    }

    fn format(self, value: f64, decimals: usize) -> String {
        let is_integer = self == Self::Nodes && (value >= 1e3 || value.fract() == 0.0);
        let suffix = if self == Self::Percent { "%" } else { "" };
        with_thousands_separators(format!("{value:.0$}", if is_integer { 0 } else { decimals }))
            + suffix
    }
}

impl<'a> FindingWriter<'a> {
    /// A group holds one series, either over experiments that select their instances alike or over
    /// a whole family, whose keys show how its members differ.
    fn largest_change(
        &self,
        value: impl Fn(&Observation) -> Option<f64>,
        size: impl Fn(f64, f64) -> f64,
    ) -> Option<Change<'a>> {
        let is_family = self.comparison.family.is_some();
        // Where a family's members have a series each, the series may be what differs.
        let is_pooled = is_family
            && self.metric.observations.iter().all(|observations| observations.len() <= 1);
        let keys = if is_family { &[] } else { SELECTION };
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for member in self.comparison.comparable_members() {
            let results = &self.comparison.members[member];
            let selection: Vec<_> = keys.iter().map(|key| setting(results, key)).collect();
            for observation in &self.metric.observations[member] {
                let series = if is_pooled { "" } else { &observation.series };
                let group = groups.entry((selection.clone(), series)).or_default();
                group.extend(value(observation).map(|value| ComparedValue {
                    value,
                    member,
                    observation,
                }));
            }
        }
        groups.retain(|_, group| group.len() > 1);
        let has_other_groups = groups.len() > 1;
        let change = |group| Change::new(group, &size, has_other_groups);
        groups.into_values().filter_map(change).max_by(|a, b| a.size.total_cmp(&b.size))
    }

    fn describe_result(&self, change: &Change) -> String {
        let (Change { low, high, .. }, Metric { unit, noun, .. }) = (change, self.metric);
        let decimals = if high.value - low.value < 0.01 && low.value < high.value { 4 } else { 2 };
        let [from, to] = [low, high].map(|end| unit.format(end.value, decimals));
        let mut text = self.subject(change, noun);
        if low.value == high.value {
            let members = pluralize(change.group.len(), self.member_noun());
            let others = if change.has_other_groups {
                " It does not change for the others either."
            } else {
                ""
            };
            text += &format!(" is {from} in each of {members}.{others}");
        } else {
            // Subtracts the rounded values, so that the gap agrees with the numbers shown.
            let rounded = |value: f64| format!("{value:.decimals$}").parse().unwrap_or(value);
            let amount = match unit {
                Unit::Nodes => ratio_phrase(high.value, low.value),
                _ => format!(
                    ", a gap of {:.decimals$} points",
                    rounded(high.value) - rounded(low.value)
                ),
            };
            text += &format!(" {}{amount}.", self.range(change, [from, to]));
        }
        let keys = self.keys_between(low, high, &[SERIES, RULES]);
        let are_rules_unlike = *unit == Unit::Rating && !keys.is_empty();
        let unsolvable = format!(" It leaves out the {}s with no solution.", self.instance_noun());
        let caveats = notes_if([
            (self.metric.has_unsolvable, &unsolvable),
            (
                are_rules_unlike,
                " But ratings compare only under the same rules and number of dice.",
            ),
        ]);
        [
            text,
            self.differences(change),
            self.gave_up_note(),
            caveats.concat(),
            self.sampling_note(change),
        ]
        .concat()
    }

    fn describe_share_solved(&self, change: &Change) -> String {
        let noun = match self.metric.unit {
            Unit::Nodes => "share of the solvable starts that are solved",
            Unit::Percent | Unit::Rating => "share of the problems that can be solved",
        };
        let ends = [change.low, change.high].map(|end| format_share(end.observation.solved));
        let (subject, range) = (self.subject(change, noun), self.range(change, ends));
        format!("{subject} {range}.{}{}", self.differences(change), self.sampling_note(change))
    }

    fn describe_share_shortest(&self, change: &Change) -> String {
        let Change { group, low, high, .. } = change;
        let subject = self.subject(change, "share of its solutions that are known to be shortest");
        let ends = [low, high].map(|end| format_share(end.observation.shortest));
        let range = if low.value < high.value {
            self.range(change, ends)
        } else {
            let ties = tie_note(group.len() as u64);
            format!("is only {} {}{ties}", ends[0], self.member_phrase(low.member))
        };
        // A family's keys already show how its members differ.
        let are_unlike = self.comparison.family.is_none()
            && !self.keys_between(low, high, &[SELECTION]).is_empty();
        let unlike =
            if are_unlike { " The starts of those two are chosen differently." } else { "" };
        format!("{subject} {range}.{unlike}{}", self.sampling_note(change))
    }

    /// For each setting, its largest effect between two experiments that differ in nothing else.
    fn describe_single_settings(&self, Change { group, low, .. }: &Change) -> Option<String> {
        if self.comparison.family.is_some() || group.len() > MAX_PAIRED {
            return None;
        }
        let mut steps = Vec::new();
        for (index, after) in group.iter().enumerate() {
            for before in &group[..index] {
                if let [key] = self.keys_between(before, after, &[RULES])[..] {
                    steps.push((key, [before.member, after.member], [before.value, after.value]));
                }
            }
        }
        steps.retain(|(.., [before, after])| before != after);
        let unit = self.metric.unit;
        let size = |[a, b]: [f64; 2]| unit.distance(a.min(b), a.max(b));
        steps.sort_by(|a, b| size(b.2).total_cmp(&size(a.2)));
        let mut seen = HashSet::new();
        steps.retain(|(key, ..)| seen.insert(*key));
        steps.truncate(MAX_NAMED);
        let effects = steps.iter().map(|(key, members, values)| {
            let [from, to] = [0, 1].map(|end| {
                format!("{} {}", unit.format(values[end], 2), self.member_phrase(members[end]))
            });
            format!("{key}, from {from} to {to}")
        });
        let effects = effects.collect::<Vec<_>>().join("; ");
        let has_sample = steps.iter().flat_map(|it| it.1).any(|it| self.metric.is_sampled[it]);
        let (series, noun) = (&low.observation.series, self.metric.noun);
        let caveat = if has_sample { ESTIMATE } else { "" };
        (steps.len() > 1).then(|| {
            format!(
                "For {series}, these settings change the {noun} most on their own: {effects}.{caveat}"
            )
        })
    }

    fn subject(&self, change: &Change, noun: &str) -> String {
        let series = &change.low.observation.series;
        if change.group.iter().any(|other| other.observation.series != *series) {
            format!("The {noun}")
        } else if change.has_other_groups && change.low.value < change.high.value {
            format!("For {series}, where the change is largest, the {noun}")
        } else {
            format!("For {series}, the {noun}")
        }
    }

    /// "runs from … to …", naming the member that has each of the two `values`.
    fn range(&self, Change { group, low, high, .. }: &Change, values: [String; 2]) -> String {
        let is_one_series = group.iter().all(|it| it.observation.series == low.observation.series);
        let [from, to] = [low, high].map(|end| {
            let varied = &self.comparison.members[end.member].record.varied;
            let is_named = is_one_series || varied.iter().any(|it| SERIES.contains(&&*it.key));
            let series =
                if is_named { String::new() } else { format!(" ({})", end.observation.series) };
            let ties = tie_note(group.iter().filter(|it| it.value == end.value).count() as u64);
            format!("{}{series}{ties}", self.member_phrase(end.member))
        });
        format!("runs from {} {from} to {} {to}", values[0], values[1])
    }

    fn member_phrase(&self, member: usize) -> String {
        let results = &self.comparison.members[member];
        match self.comparison.family {
            Some(_) => format!("with {}", VariedSetting::describe(&results.record.varied)),
            None => format!("in {}", results.name()),
        }
    }

    fn member_noun(&self) -> &'static str {
        if self.comparison.family.is_some() { "combination" } else { "experiment" }
    }

    fn instance_noun(&self) -> &'static str {
        match self.metric.unit {
            Unit::Percent => "set",
            Unit::Rating => "problem",
            Unit::Nodes => "start",
        }
    }

    fn keys_between(
        &self,
        a: &ComparedValue,
        b: &ComparedValue,
        groups: &[&[&'static str]],
    ) -> Vec<&'static str> {
        differing(&[a, b].map(|it| &self.comparison.members[it.member]), groups)
    }

    /// Outside a family: how the two ends differ, and which experiments are unlike them.
    fn differences(&self, Change { low, high, .. }: &Change) -> String {
        if self.comparison.family.is_some() {
            return String::new();
        }
        let keys = join_list(self.keys_between(low, high, &[RULES, SAMPLING]));
        let like = &self.comparison.members[low.member];
        let members = self.comparison.members.iter();
        let unlike = members.filter(|it| !differing(&[like, it], &[SELECTION]).is_empty());
        let unlike: Vec<_> = unlike.map(|it| it.name()).collect();
        let names = match unlike.len() {
            ..=MAX_NAMED => join_list(&unlike),
            count => pluralize(count, "experiment"),
        };
        let noun = self.instance_noun();
        notes_if([
            (!keys.is_empty(), &format!(" The two differ in {keys}.")),
            (
                !unlike.is_empty(),
                &format!(" This leaves out {names}, whose {noun}s are chosen differently."),
            ),
        ])
        .concat()
    }

    /// The searches that have no mean to compare.
    fn gave_up_note(&self) -> String {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for observation in self.metric.all().filter(|observation| self.metric.gave_up(observation))
        {
            *counts.entry(&observation.series).or_default() += 1;
        }
        let means = match counts.len() {
            0 => return String::new(),
            1 => "its mean is",
            _ => "their means are",
        };
        let all = pluralize(self.comparison.members.len(), self.member_noun());
        let each = join_list(counts.iter().enumerate().map(|(index, (series, count))| {
            let count = with_thousands_separators(count);
            if index == 0 {
                format!("{series} gave up on some starts in {count} of the {all}")
            } else {
                format!("{series} in {count}")
            }
        }));
        format!(" {each}, so {means} not compared there.")
    }

    fn sampling_note(&self, Change { low, high, .. }: &Change) -> String {
        let keys = self.keys_between(low, high, ALL_GROUPS);
        if !self.metric.is_sampled[low.member] && !self.metric.is_sampled[high.member] {
            String::new()
        } else if !keys.is_empty() && keys.iter().all(|key| SAMPLING.contains(key)) {
            " Only the sample differs, so the gap is chance alone.".into()
        } else {
            ESTIMATE.into()
        }
    }
}

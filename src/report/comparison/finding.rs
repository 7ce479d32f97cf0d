//! A comparison in sentences: what changes most, between which settings, and what that leaves out.

use std::collections::{BTreeMap, HashSet};

use super::Compared;
use super::settings::{RULES, SAMPLING, SELECTION, SERIES, differing, setting};
use crate::classroom::is_assignment;
use crate::report::kind_report::{applying, one_of_ties};
use crate::report::measure::{Measure, Outcome, Scale, Share, times};
use crate::results::VariedSetting;
use crate::results::format::ExperimentKind;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::named::Named;

/// Of the experiments that a finding leaves out, and of the settings whose effects it gives.
const MAX_NAMED: usize = 3;
/// Single settings are looked for in every pair of experiments.
const MAX_PAIRED: usize = 50;
const ESTIMATE: &str = " A figure from a sample is an estimate.";

#[derive(Clone, Copy)]
struct Found<'a> {
    value: f64,
    member: usize,
    outcome: &'a Outcome,
}

/// Among groups of results that may be compared, the one whose ends are furthest apart.
struct Change<'a> {
    /// In the config's order.
    group: Vec<Found<'a>>,
    low: Found<'a>,
    high: Found<'a>,
    /// How many times greater the high end is. For percentages, by how many points.
    size: f64,
    /// Whether there were other groups.
    has_rivals: bool,
}

struct Findings<'a> {
    compared: &'a Compared<'a>,
    measure: &'a Measure,
}

impl Compared<'_> {
    /// The largest change first, which may be in the share solved.
    pub fn findings(&self, measure: &Measure) -> Vec<String> {
        // Ratings under different rules do not compare.
        if self.family.is_none() && self.members[0].record.kind == ExperimentKind::Problems.name() {
            return Vec::new();
        }
        let findings = Findings { compared: self, measure };
        let result = findings.largest_change(
            |outcome| outcome.value.filter(|_| !measure.gave_up(outcome)),
            |low, high| measure.scale.distance(low, high),
        );
        let solved = findings.largest_change(|outcome| outcome.solved?.percent(), ratio);
        let mut sized: Vec<_> = result.iter().map(|it| (it.size, findings.of_result(it))).collect();
        let solved = solved.iter().filter(|it| it.low.value < it.high.value);
        sized.extend(solved.map(|it| (it.size, findings.of_solved(it))));
        sized.sort_by(|a, b| b.0.total_cmp(&a.0));
        let single_settings = result.and_then(|it| findings.of_single_settings(&it));
        sized.into_iter().map(|(_, text)| text).chain(single_settings).collect()
    }
}

/// Finite even from zero.
fn ratio(low: f64, high: f64) -> f64 {
    (high + 1.0) / (low + 1.0)
}

impl Scale {
    fn distance(self, low: f64, high: f64) -> f64 {
        match self {
            Self::Percent => high - low,
            Self::Rating => (high - low).exp2(),
            Self::Nodes => ratio(low, high),
        }
    }

    fn format(self, value: f64, places: usize) -> String {
        let is_whole = self == Self::Nodes && (value >= 1e3 || value.fract() == 0.0);
        let unit = if self == Self::Percent { "%" } else { "" };
        with_thousands_separators(format!("{value:.0$}", if is_whole { 0 } else { places })) + unit
    }
}

impl<'a> Findings<'a> {
    /// A group has one series, over like instances or over a family, whose keys say how they differ.
    fn largest_change(
        &self,
        value: impl Fn(&Outcome) -> Option<f64>,
        size: impl Fn(f64, f64) -> f64,
    ) -> Option<Change<'a>> {
        let is_family = self.compared.family.is_some();
        // Where a family's members have a series each, the series may be what differs.
        let is_pooled = is_family && self.measure.outcomes.iter().all(|own| own.len() <= 1);
        let keys = if is_family { &[] } else { SELECTION };
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        // A class's puzzles stand for nothing.
        let members = self.compared.members.iter().enumerate();
        for (member, results) in members.filter(|(_, it)| is_family || !is_assignment(it)) {
            let selection: Vec<_> = keys.iter().map(|key| setting(results, key)).collect();
            for outcome in &self.measure.outcomes[member] {
                let series = if is_pooled { "" } else { &outcome.series };
                let group = groups.entry((selection.clone(), series)).or_default();
                group.extend(value(outcome).map(|value| Found { value, member, outcome }));
            }
        }
        groups.retain(|_, group| group.len() > 1);
        let has_rivals = groups.len() > 1;
        let change = |group: Vec<Found<'a>>| {
            // Of several that tie, both name the first.
            let low = *group.iter().min_by(|a, b| a.value.total_cmp(&b.value))?;
            let high = *group.iter().min_by(|a, b| b.value.total_cmp(&a.value))?;
            Some(Change { size: size(low.value, high.value), group, low, high, has_rivals })
        };
        groups.into_values().filter_map(change).max_by(|a, b| a.size.total_cmp(&b.size))
    }

    fn of_result(&self, change: &Change) -> String {
        let (Change { low, high, .. }, Measure { scale, noun, .. }) = (change, self.measure);
        let places = if high.value - low.value < 0.01 && low.value < high.value { 4 } else { 2 };
        let [from, to] = [low, high].map(|end| scale.format(end.value, places));
        let mut text = self.subject(change, noun);
        if low.value == high.value {
            let members = pluralize(change.group.len(), self.member_noun());
            let others =
                if change.has_rivals { " It does not change for the others either." } else { "" };
            text += &format!(" is {from} in each of {members}.{others}");
        } else {
            // As a reader would subtract the two figures.
            let rounded = |value: f64| format!("{value:.places$}").parse().unwrap_or(value);
            let amount = match scale {
                Scale::Nodes => times(high.value, low.value),
                _ => format!(
                    ", a gap of {:.places$} points",
                    rounded(high.value) - rounded(low.value)
                ),
            };
            text += &format!(" {}{amount}.", self.range(change, [from, to]));
        }
        let keys = self.keys_between(low, high, &[SERIES, RULES]);
        let are_rules_unlike = *scale == Scale::Rating && !keys.is_empty();
        let unsolvable = format!(" It leaves out the {}s with no solution.", self.instance_noun());
        let doubts = applying([
            (self.measure.has_unsolvable, &unsolvable),
            (
                are_rules_unlike,
                " But ratings compare only under the same rules and number of dice.",
            ),
        ]);
        [text, self.differences(change), self.given_up(), doubts.concat(), self.chance(change)]
            .concat()
    }

    fn of_solved(&self, change: &Change) -> String {
        let noun = match self.measure.scale {
            Scale::Nodes => "share of the solvable starts that are solved",
            Scale::Percent | Scale::Rating => "share of the problems that can be solved",
        };
        let ends = [change.low, change.high].map(|end| match end.outcome.solved {
            Some(Share { count, of }) if count < of => {
                format!("{} of {}", with_thousands_separators(count), with_thousands_separators(of))
            }
            all => format!("all {}", with_thousands_separators(all.map_or(0, |it| it.of))),
        });
        let (subject, range) = (self.subject(change, noun), self.range(change, ends));
        format!("{subject} {range}.{}{}", self.differences(change), self.chance(change))
    }

    /// For each setting, its largest effect between two experiments that differ in nothing else.
    fn of_single_settings(&self, Change { group, low, .. }: &Change) -> Option<String> {
        if self.compared.family.is_some() || group.len() > MAX_PAIRED {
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
        let scale = self.measure.scale;
        let size = |[a, b]: [f64; 2]| scale.distance(a.min(b), a.max(b));
        steps.sort_by(|a, b| size(b.2).total_cmp(&size(a.2)));
        let mut seen = HashSet::new();
        steps.retain(|(key, ..)| seen.insert(*key));
        steps.truncate(MAX_NAMED);
        let effects = steps.iter().map(|(key, members, values)| {
            let [from, to] = [0, 1].map(|end| {
                format!("{} {}", scale.format(values[end], 2), self.whose(members[end]))
            });
            format!("{key}, from {from} to {to}")
        });
        let effects = effects.collect::<Vec<_>>().join("; ");
        let has_sample = steps.iter().flat_map(|it| it.1).any(|it| self.measure.samples[it]);
        let (series, noun) = (&low.outcome.series, self.measure.noun);
        let doubt = if has_sample { ESTIMATE } else { "" };
        (steps.len() > 1).then(|| {
            format!(
                "For {series}, these settings change the {noun} most on their own: {effects}.{doubt}"
            )
        })
    }

    fn subject(&self, change: &Change, noun: &str) -> String {
        let series = &change.low.outcome.series;
        if change.group.iter().any(|it| it.outcome.series != *series) {
            format!("The {noun}")
        } else if change.has_rivals && change.low.value < change.high.value {
            format!("For {series}, where the change is largest, the {noun}")
        } else {
            format!("For {series}, the {noun}")
        }
    }

    /// "runs from … to …", with whose each of the two `figures` is.
    fn range(&self, Change { group, low, high, .. }: &Change, figures: [String; 2]) -> String {
        let is_one_series = group.iter().all(|it| it.outcome.series == low.outcome.series);
        let [from, to] = [low, high].map(|end| {
            let varied = &self.compared.members[end.member].record.varied;
            let is_named = is_one_series || varied.iter().any(|it| SERIES.contains(&&*it.key));
            let series =
                if is_named { String::new() } else { format!(" ({})", end.outcome.series) };
            let ties = one_of_ties(group.iter().filter(|it| it.value == end.value).count() as u64);
            format!("{}{series}{ties}", self.whose(end.member))
        });
        format!("runs from {} {from} to {} {to}", figures[0], figures[1])
    }

    fn whose(&self, member: usize) -> String {
        let results = &self.compared.members[member];
        match self.compared.family {
            Some(_) => format!("with {}", VariedSetting::describe(&results.record.varied)),
            None => format!("in {}", results.name()),
        }
    }

    fn member_noun(&self) -> &'static str {
        if self.compared.family.is_some() { "combination" } else { "experiment" }
    }

    fn instance_noun(&self) -> &'static str {
        match self.measure.scale {
            Scale::Percent => "set",
            Scale::Rating => "problem",
            Scale::Nodes => "start",
        }
    }

    fn keys_between(&self, a: &Found, b: &Found, groups: &[&[&'static str]]) -> Vec<&'static str> {
        differing(&[a, b].map(|it| &self.compared.members[it.member]), groups)
    }

    /// Outside a family: how the two ends differ, and which experiments are unlike them.
    fn differences(&self, Change { low, high, .. }: &Change) -> String {
        if self.compared.family.is_some() {
            return String::new();
        }
        let keys = join_list(self.keys_between(low, high, &[RULES, SAMPLING]));
        let like = &self.compared.members[low.member];
        let members = self.compared.members.iter();
        let unlike = members.filter(|it| !differing(&[like, it], &[SELECTION]).is_empty());
        let unlike: Vec<_> = unlike.map(|it| it.name()).collect();
        let names = match unlike.len() {
            ..=MAX_NAMED => join_list(&unlike),
            count => pluralize(count, "experiment"),
        };
        let noun = self.instance_noun();
        applying([
            (!keys.is_empty(), &format!(" The two differ in {keys}.")),
            (
                !unlike.is_empty(),
                &format!(" This leaves out {names}, whose {noun}s are chosen differently."),
            ),
        ])
        .concat()
    }

    /// The searches that have no mean to compare.
    fn given_up(&self) -> String {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for outcome in self.measure.all().filter(|it| self.measure.gave_up(it)) {
            *counts.entry(&outcome.series).or_default() += 1;
        }
        if counts.is_empty() {
            return String::new();
        }
        let each =
            join_list(counts.iter().map(|(series, count)| {
                format!("{series} in {}", with_thousands_separators(count))
            }));
        let all = pluralize(self.compared.members.len(), self.member_noun());
        format!(
            " This leaves out a search wherever it gave up on some starts: {each} of the {all}."
        )
    }

    fn chance(&self, Change { low, high, .. }: &Change) -> String {
        let keys = self.keys_between(low, high, &[SERIES, RULES, SELECTION, SAMPLING]);
        if !self.measure.samples[low.member] && !self.measure.samples[high.member] {
            String::new()
        } else if !keys.is_empty() && keys.iter().all(|key| SAMPLING.contains(key)) {
            " Only the sample differs, so the gap is chance alone.".into()
        } else {
            ESTIMATE.into()
        }
    }
}

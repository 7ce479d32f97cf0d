//! The settings in which compared experiments differ. The keys are an allowlist, so that a class's
//! private settings, such as its gradebook, are never shown.

use toml::Value;

use super::ComparisonGroup;
use crate::jewels::{Heuristic, SpellOrder, Strategy};
use crate::query::ExperimentResults;
use crate::results::format::ExperimentKind;
use crate::table::Listing;
use crate::text::named::Named;
use crate::text::parse::excerpt;

/// The keys whose values are measured side by side within one experiment.
pub const SERIES: &[&str] = &["count", "strategies"];
/// The puzzle, and how it is searched.
pub const RULES: &[&str] = &[
    "faces",
    "pool",
    "targets",
    "operators",
    "order",
    "grouping",
    "division",
    "use",
    "positive_steps",
    "board",
    "jewels",
    "wrap",
    "goal",
    "depth_limit",
    "max_nodes",
    "goal_test",
    "heuristic",
    "spell_order",
    "method",
];
/// Which of the puzzle's instances are kept.
pub const SELECTION: &[&str] = &[
    "from",
    "spread",
    "sets",
    "difficulty",
    "problems",
    "solvable",
    "tier",
    "rating",
    "solutions",
    "starts",
    "optimal_length",
    "distinct",
];
/// Apart from [`SELECTION`], since a simple random sample represents all the instances.
pub const SAMPLING: &[&str] = &["sample", "seed"];
/// Every key that a comparison may show. A test in `config/` checks that none is forgotten.
pub const ALL_GROUPS: &[&[&str]] = &[SERIES, RULES, SELECTION, SAMPLING];

fn format_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(format_value).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

pub fn setting(results: &ExperimentResults, key: &str) -> Option<String> {
    // A record of an earlier release lacks the keys that were added since.
    let default = || match key {
        _ if results.record.kind != ExperimentKind::Jewels.name() => None,
        "heuristic" => Some(Heuristic::default().to_string()),
        "spell_order" => Some(SpellOrder::READING.into()),
        _ => None,
    };
    results.record.settings.get(key).map(format_value).or_else(default)
}

/// The keys of these `groups` whose values are not the same in all the `members`.
pub fn differing(members: &[&ExperimentResults], groups: &[&[&'static str]]) -> Vec<&'static str> {
    let differs = |key: &&str| {
        // Where a key has no effect, its value is only a default.
        let has_effect = |member: &&&ExperimentResults| match *key {
            "depth_limit" => setting(member, "strategies")
                .is_some_and(|names| names.contains(Strategy::Dls.name())),
            "seed" => member.record.settings.contains_key(*key),
            _ => true,
        };
        let mut values = members.iter().filter(has_effect).map(|member| setting(member, key));
        values.next().is_some_and(|first| values.any(|other| other != first))
    };
    groups.concat().into_iter().filter(differs).collect()
}

impl ComparisonGroup<'_> {
    pub fn differing_keys(&self) -> Vec<&'static str> {
        differing(&self.members.iter().collect::<Vec<_>>(), ALL_GROUPS)
    }

    /// A row for each member, and a column for each setting that differs, if any does.
    pub fn differences(&self) -> Option<Listing> {
        let keys = self.differing_keys();
        let names = Listing::builder(&self.members)
            .text("experiment", |member| Some(member.name().to_owned()));
        let columns = keys.iter().fold(names, |columns, key| {
            columns.text(key, |member| setting(member, key).map(|value| excerpt(&value)))
        });
        (!keys.is_empty()).then(|| columns.finish())
    }
}

//! The settings that decide what is drawn. A deal stands for as long as they do.

use toml::{Table, Value};

const DRAWING_KEYS: [&str; 26] = [
    "seed",
    "spread",
    "count",
    "faces",
    "pool",
    "targets",
    "operators",
    "order",
    "grouping",
    "division",
    "use",
    "positive_steps",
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

/// The first such key that differs between two experiments' recorded settings.
pub fn changed_key(old: &Table, new: &Table) -> Option<&'static str> {
    let differs = |key: &&str| match (old.get(*key), new.get(*key)) {
        (Some(Value::String(old)), Some(Value::String(new)))
            if ["optimal_length", "tier", "solutions"].contains(key) =>
        {
            old != new && merged_ranges(old).is_none_or(|old| Some(old) != merged_ranges(new))
        }
        (old, new) => old != new,
    };
    DRAWING_KEYS.into_iter().find(differs)
}

/// `5, 6, 7` is the same filter as `5..7`.
fn merged_ranges(text: &str) -> Option<Vec<(i64, i64)>> {
    let range = |item: &str| {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        first.parse().ok().zip(last.parse().ok())
    };
    let mut ranges: Vec<(i64, i64)> = text.split(", ").map(range).collect::<Option<_>>()?;
    ranges.sort_unstable();
    ranges.dedup_by(|next, merged| {
        let touches = next.0 <= merged.1.saturating_add(1);
        if touches {
            merged.1 = merged.1.max(next.1);
        }
        touches
    });
    Some(ranges)
}

#[cfg(test)]
#[test]
fn every_key_either_ends_a_deal_or_is_known_not_to() {
    // A preset, `like` and `vary` are recorded as the keys that they set.
    let leave_a_deal = "rules like vary from sample each title instructions overrides gradebook columns sheet encoding handout answers points \
                        tables first_cell strategies depth_limit max_nodes goal_test heuristic method";
    for &kind in <crate::store::format::Kind as crate::text::named::Named>::ALL {
        for key in crate::config::keys_of(kind) {
            let changed = Table::from_iter([(key.to_owned(), true.into())]);
            let ends_a_deal = changed_key(&Table::new(), &changed).is_some();
            assert_ne!(ends_a_deal, leave_a_deal.split(' ').any(|other| other == key), "{key}");
        }
    }
}

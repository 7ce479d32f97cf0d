//! Whether a change of settings draws other instances.

use toml::Value;

use super::keys::{self, Effect, RangeInVary};

/// The first key that decides what is drawn, and differs between two experiments' recorded settings.
pub fn changed_key(old: &toml::Table, new: &toml::Table) -> Option<&'static str> {
    let differs = |key: &&keys::ConfigKey| match (old.get(key.name), new.get(key.name)) {
        (Some(Value::String(old)), Some(Value::String(new)))
            if key.range_in_vary == RangeInVary::ExpandUnlessList =>
        {
            old != new && merged_ranges(old).is_none_or(|old| Some(old) != merged_ranges(new))
        }
        (old, new) => old != new,
    };
    keys::ALL
        .iter()
        .filter(|key| key.effect == Effect::ChangesInstances)
        .find(differs)
        .map(|key| key.name)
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

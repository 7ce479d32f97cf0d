//! Finding the people of a roster in the earlier deal.

use std::collections::HashMap;

use super::earlier::DealRows;
use crate::classroom::people::{Form, Key, People, links};
use crate::sheet::Table;

/// One person of the earlier deal, by their rows there, in the order of their questions.
pub type Holder = Vec<usize>;

pub struct Recognised {
    /// For each person on the roster.
    pub holders: Vec<Option<Holder>>,
    pub leavers: Vec<Holder>,
    /// The roster's key and the deal's, unless rows count by place.
    pub keys: Option<(Key, Key)>,
    /// Whether some people could be told apart only by their order, and the roster has changed.
    pub is_doubtful: bool,
}

pub fn recognise(people: &People, roster: &Table, deal: &DealRows) -> Recognised {
    let links = links(&people.keys, roster, &deal.people, None);
    let most_shared = links.iter().map(|link| link.shared).max().unwrap_or(0);
    // Names share more than numbers do if a newcomer is a leaver's namesake, so the better key wins.
    let link = links.into_iter().find(|link| 2 * link.shared >= most_shared);
    let keys = link.map(|link| (link.own, link.other));
    let by_rows = |table: &Table, row: usize| {
        let value = |column: usize| Key::of(column, Form::Code).value(table, row);
        Vec::from_iter((0..table.columns.len()).map(value)).join("\n")
    };
    let value_in_deal = |row: usize| {
        let value = keys.as_ref().map(|(_, key)| key.value(&deal.people, row));
        value.filter(|value| !value.is_empty()).unwrap_or_else(|| by_rows(&deal.people, row))
    };
    let value_on_roster = |row: usize| {
        let value = keys.as_ref().map(|(key, _)| key.value(roster, row));
        value.filter(|value| !value.is_empty()).unwrap_or_else(|| by_rows(roster, row))
    };
    let (mut holders, by_value) = group(deal, value_in_deal);
    let rows = 0..roster.rows.len();
    let mut times_met: HashMap<String, usize> = HashMap::new();
    let mut found = Vec::from_iter(rows.clone().map(|row| {
        let value = value_on_roster(row);
        let namesakes = by_value.get(&value);
        let times = times_met.entry(value).or_default();
        *times += 1;
        // "Bo Li" and "Li Bo" have one value, but are two people.
        let is_written_alike = |&&holder: &&usize| {
            keys.as_ref().is_some_and(|(own, other)| {
                own.text(roster, row).to_lowercase()
                    == other.text(&deal.people, holders[holder][0]).to_lowercase()
            })
        };
        match Vec::from_iter(namesakes?.iter().filter(is_written_alike))[..] {
            [&only] if namesakes?.len() > 1 => Some(only),
            _ => namesakes?.get(*times - 1).copied(),
        }
    }));
    let enrolled =
        (0..holders.len()).filter(|&holder| deal.entries[holders[holder][0]].was_enrolled);
    let is_unchanged = found.iter().all(Option::is_some) && found.len() == enrolled.count();
    let by_place = people.keys.is_empty() && !is_unchanged;
    if by_place {
        found = rows.map(|row| (row < holders.len()).then_some(row)).collect();
    }
    let has_namesakes =
        times_met.values().any(|&times| times > 1) || by_value.values().any(|same| same.len() > 1);
    let is_reordered = !found.is_sorted();
    let mut take =
        |holder: usize| Some(std::mem::take(&mut holders[holder])).filter(|rows| !rows.is_empty());
    Recognised {
        holders: found.into_iter().map(|holder| take(holder?)).collect(),
        leavers: holders.into_iter().filter(|rows| !rows.is_empty()).collect(),
        is_doubtful: !deal.entries.is_empty()
            && (by_place || (has_namesakes && (!is_unchanged || is_reordered))),
        keys,
    }
}

/// The deal's people in order, and their places there by value. Rows with one value are one
/// person's, until a question comes again.
fn group(
    deal: &DealRows,
    value: impl Fn(usize) -> String,
) -> (Vec<Holder>, HashMap<String, Vec<usize>>) {
    let mut holders: Vec<Holder> = Vec::new();
    let mut by_value: HashMap<String, Vec<usize>> = HashMap::new();
    let mut times_met: HashMap<(usize, (usize, u64)), usize> = HashMap::new();
    for (row, entry) in deal.entries.iter().enumerate() {
        let namesakes = by_value.entry(value(row)).or_default();
        let first = namesakes.first().copied().unwrap_or(holders.len());
        let times = times_met.entry((first, entry.slot)).or_default();
        if *times == namesakes.len() {
            namesakes.push(holders.len());
            holders.push(Holder::new());
        }
        holders[namesakes[*times]].push(row);
        *times += 1;
    }
    holders.iter_mut().for_each(|rows| rows.sort_by_key(|&row| deal.entries[row].slot));
    (holders, by_value)
}

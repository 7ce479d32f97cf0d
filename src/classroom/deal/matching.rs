//! Matches the people of a roster to those of the previous deal.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::previous::DealRows;
use crate::input::people::{IdentityKey, Link, Normalization, People, links};
use crate::spreadsheet::{PersonField, TextTable};

/// One person's rows in the previous deal, in question order.
pub type Holder = Vec<usize>;

/// A person's normalized key, and, if that is a name, the name with its accents and word order.
type MatchKey = (String, String);

pub struct RosterMatch {
    /// For each person on the roster.
    pub holders: Vec<Option<Holder>>,
    pub leavers: Vec<Holder>,
    /// The roster's key and the deal's. `None` if no columns are linked.
    pub keys: Option<(IdentityKey, IdentityKey)>,
    /// Whether some people could be told apart only by their order, and the roster has changed.
    pub is_doubtful: bool,
    /// The roster rows of newcomers who have the same name as a new leaver.
    pub namesakes_of_leavers: Vec<usize>,
}

pub fn match_roster(people: &People, roster: &TextTable, deal: &DealRows) -> RosterMatch {
    let links = links(&people.keys, roster, &deal.people, None);
    let max_shared = links.iter().map(|link| link.shared).max().unwrap_or(0);
    // Names share more than numbers do if a newcomer is a leaver's namesake, so the better key wins.
    let link = links.iter().find(|link| 2 * link.shared >= max_shared);
    let keys = link.map(|link| (link.left.clone(), link.right.clone()));
    // A deal may have columns that are no longer kept.
    let in_deal = deal.column_map(roster, keys.as_ref());
    let on_roster: Vec<_> = (0..roster.columns.len()).map(Some).collect();
    let (roster_key, deal_key) =
        keys.as_ref().map(|(roster_key, deal_key)| (roster_key, deal_key)).unzip();
    let (mut holders, by_key) =
        group_holders(deal, |row| match_key(&deal.people, row, deal_key, &in_deal));
    let rows = 0..roster.rows.len();
    let match_keys: Vec<_> =
        rows.clone().map(|row| match_key(roster, row, roster_key, &on_roster)).collect();
    let (mut found, has_namesakes) = find_by_key(&match_keys, &by_key);
    let mut namesakes_of_leavers = Vec::new();
    for link in &links {
        if found.contains(&None) {
            namesakes_of_leavers.extend(find_by_link(link, roster, deal, &holders, &mut found));
        }
    }
    let enrolled =
        (0..holders.len()).filter(|&holder| deal.entries[holders[holder][0]].was_enrolled);
    let is_unchanged = found.iter().all(Option::is_some) && found.len() == enrolled.count();
    let by_position = people.keys.is_empty() && !is_unchanged;
    if by_position {
        found = rows.map(|row| (row < holders.len()).then_some(row)).collect();
    }
    let is_reordered = !found.is_sorted();
    let mut take =
        |holder: usize| Some(std::mem::take(&mut holders[holder])).filter(|rows| !rows.is_empty());
    RosterMatch {
        holders: found.into_iter().map(|holder| take(holder?)).collect(),
        leavers: holders.into_iter().filter(|rows| !rows.is_empty()).collect(),
        is_doubtful: !deal.entries.is_empty()
            && (by_position || (has_namesakes && (!is_unchanged || is_reordered))),
        keys,
        namesakes_of_leavers,
    }
}

/// Somebody with a blank key is identified by their cells in all the `columns`.
fn match_key(
    table: &TextTable,
    row: usize,
    key: Option<&IdentityKey>,
    columns: &[Option<usize>],
) -> MatchKey {
    let cell = |column: &Option<usize>| {
        column
            .map(|index| IdentityKey::of(index, Normalization::Code).value(table, row))
            .unwrap_or_default()
    };
    let value = key.map(|key| key.value(table, row)).filter(|value| !value.is_empty());
    let value = value.unwrap_or_else(|| columns.iter().map(cell).collect::<Vec<_>>().join("\n"));
    // "Bo Li" and "Li Bo" have one value, but are two people, as are "Jose" and "José".
    let name = key.filter(|key| key.normalization == Normalization::UnaccentedName);
    (
        value,
        name.map(|key| key.value_as(Normalization::OrderedName, table, row)).unwrap_or_default(),
    )
}

/// Each person's index among the holders, and whether any people share a value.
fn find_by_key(
    match_keys: &[MatchKey],
    by_key: &HashMap<MatchKey, Vec<usize>>,
) -> (Vec<Option<usize>>, bool) {
    let mut occurrences: HashMap<&MatchKey, usize> = HashMap::new();
    let mut found: Vec<_> = match_keys
        .iter()
        .map(|match_key| {
            let times = occurrences.entry(match_key).or_default();
            *times += 1;
            by_key.get(match_key)?.get(*times - 1).copied()
        })
        .collect();
    let mut by_value: HashMap<&str, BTreeSet<usize>> = HashMap::new();
    for ((value, _), namesakes) in by_key {
        by_value.entry(value).or_default().extend(namesakes);
    }
    let has_namesakes = occurrences.values().any(|&times| times > 1)
        || by_value.values().any(|same| same.len() > 1);
    // Somebody whose name is now spelled differently takes an unclaimed holder with the same value.
    let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
    by_value
        .values_mut()
        .for_each(|namesakes| namesakes.retain(|holder| !claimed.contains(holder)));
    for (holder, (value, _)) in
        found.iter_mut().zip(match_keys).filter(|(holder, _)| holder.is_none())
    {
        *holder = by_value.get_mut(value.as_str()).and_then(BTreeSet::pop_first);
    }
    (found, has_namesakes)
}

/// Matches people whose id changed by another id. A matching name alone may be a namesake's, so
/// those rows are returned instead.
fn find_by_link(
    Link { left, right, .. }: &Link,
    roster: &TextTable,
    deal: &DealRows,
    holders: &[Holder],
    found: &mut [Option<usize>],
) -> Vec<usize> {
    let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
    let leaves = |&holder: &usize| {
        !claimed.contains(&holder) && deal.entries[holders[holder][0]].was_enrolled
    };
    let value = |holder: usize| (right.value(&deal.people, holders[holder][0]), holder);
    let mut leaving: HashMap<String, usize> =
        (0..holders.len()).filter(leaves).map(value).collect();
    leaving.remove("");
    let is_id = left.normalization != Normalization::UnaccentedName
        && PersonField::of(&roster.columns[left.columns[0]]).is_some();
    let mut namesakes = Vec::new();
    for (row, holder) in found.iter_mut().enumerate().filter(|(_, holder)| holder.is_none()) {
        match leaving.remove(&left.value(roster, row)) {
            Some(leaver) if is_id => *holder = Some(leaver),
            Some(_) if left.normalization == Normalization::UnaccentedName => namesakes.push(row),
            _ => {}
        }
    }
    namesakes
}

/// Groups the deal's rows into holders, and indexes those by key. Rows with one key belong to one
/// person until a question number repeats.
fn group_holders(
    deal: &DealRows,
    value: impl Fn(usize) -> MatchKey,
) -> (Vec<Holder>, HashMap<MatchKey, Vec<usize>>) {
    let mut holders: Vec<Holder> = Vec::new();
    let mut by_value: HashMap<MatchKey, Vec<usize>> = HashMap::new();
    let mut occurrences: HashMap<(usize, (usize, u64)), usize> = HashMap::new();
    for (row, entry) in deal.entries.iter().enumerate() {
        let namesakes = by_value.entry(value(row)).or_default();
        let first = namesakes.first().copied().unwrap_or(holders.len());
        let times = occurrences.entry((first, entry.slot)).or_default();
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

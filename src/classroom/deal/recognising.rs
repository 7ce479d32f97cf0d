//! Finding the people of a roster in the earlier deal.

use std::collections::{HashMap, HashSet};

use super::earlier::DealRows;
use crate::lists::people::{Form, Key, Link, People, links};
use crate::sheet::{Heading, Table};

/// One person of the earlier deal, by their rows there, in the order of their questions.
pub type Holder = Vec<usize>;

/// The value of a person's key, and how it is written if it is a name.
type Spelling = (String, String);

pub struct Recognised {
    /// For each person on the roster.
    pub holders: Vec<Option<Holder>>,
    pub leavers: Vec<Holder>,
    /// The roster's key and the deal's, unless rows count by place.
    pub keys: Option<(Key, Key)>,
    /// Whether some people could be told apart only by their order, and the roster has changed.
    pub is_doubtful: bool,
    /// The newcomers who have the name of somebody who leaves now.
    pub namesakes_of_leavers: Vec<usize>,
}

pub fn recognise(people: &People, roster: &Table, deal: &DealRows) -> Recognised {
    let links = links(&people.keys, roster, &deal.people, None);
    let most_shared = links.iter().map(|link| link.shared).max().unwrap_or(0);
    // Names share more than numbers do if a newcomer is a leaver's namesake, so the better key wins.
    let link = links.iter().find(|link| 2 * link.shared >= most_shared);
    let keys = link.map(|link| (link.own.clone(), link.other.clone()));
    // A deal may have columns that are no longer kept.
    let in_deal = deal.places_of(roster, keys.as_ref());
    let on_roster = Vec::from_iter((0..roster.columns.len()).map(Some));
    let by_rows = |table: &Table, places: &[Option<usize>], row: usize| {
        let value = |column: &Option<usize>| {
            column.map(|it| Key::of(it, Form::Code).value(table, row)).unwrap_or_default()
        };
        Vec::from_iter(places.iter().map(value)).join("\n")
    };
    let value_in_deal = |row: usize| {
        let value = keys.as_ref().map(|(_, key)| key.value(&deal.people, row));
        value
            .filter(|value| !value.is_empty())
            .unwrap_or_else(|| by_rows(&deal.people, &in_deal, row))
    };
    let value_on_roster = |row: usize| {
        let value = keys.as_ref().map(|(key, _)| key.value(roster, row));
        value.filter(|value| !value.is_empty()).unwrap_or_else(|| by_rows(roster, &on_roster, row))
    };
    // "Bo Li" and "Li Bo" have one value, but are two people, as are "Jose" and "José".
    let written = |key: Option<&Key>, table: &Table, row: usize| {
        let name = key.filter(|key| key.form == Form::BareName);
        name.map(|key| key.value_as(Form::Written, table, row)).unwrap_or_default()
    };
    let (own, other) = keys.as_ref().map(|(own, other)| (own, other)).unzip();
    let (mut holders, by_spelling) =
        group(deal, |row| (value_in_deal(row), written(other, &deal.people, row)));
    let mut by_value: HashMap<&str, Vec<usize>> = HashMap::new();
    for ((value, _), namesakes) in &by_spelling {
        by_value.entry(value).or_default().extend(namesakes);
    }
    by_value.values_mut().for_each(|namesakes| namesakes.sort_unstable());
    let rows = 0..roster.rows.len();
    let spellings =
        Vec::from_iter(rows.clone().map(|row| (value_on_roster(row), written(own, roster, row))));
    let mut times_met: HashMap<&Spelling, usize> = HashMap::new();
    let mut found = Vec::from_iter(spellings.iter().map(|spelling| {
        let times = times_met.entry(spelling).or_default();
        *times += 1;
        by_spelling.get(spelling)?.get(*times - 1).copied()
    }));
    // Whoever is now spelled otherwise takes a namesake's puzzles that nobody has claimed.
    let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
    let has_namesakes =
        times_met.values().any(|&times| times > 1) || by_value.values().any(|same| same.len() > 1);
    let unclaimed = |(value, namesakes): (_, Vec<usize>)| {
        (value, namesakes.into_iter().filter(|it| !claimed.contains(it)))
    };
    let mut unclaimed: HashMap<&str, _> = by_value.into_iter().map(unclaimed).collect();
    for (holder, (value, _)) in found.iter_mut().zip(&spellings).filter(|(it, _)| it.is_none()) {
        *holder = unclaimed.get_mut(value.as_str()).and_then(Iterator::next);
    }
    // Whoever has a new id is still known by another one. A name alone may be a namesake's.
    let mut namesakes_of_leavers = Vec::new();
    for Link { own, other, .. } in
        links.iter().filter(|_| found.contains(&None)).collect::<Vec<_>>()
    {
        let claimed: HashSet<usize> = found.iter().flatten().copied().collect();
        let leaves = |&holder: &usize| {
            !claimed.contains(&holder) && deal.entries[holders[holder][0]].was_enrolled
        };
        let value = |holder: usize| (other.value(&deal.people, holders[holder][0]), holder);
        let mut leaving: HashMap<String, usize> =
            (0..holders.len()).filter(leaves).map(value).collect();
        leaving.remove("");
        let is_id =
            own.form != Form::BareName && Heading::of(&roster.columns[own.columns[0]]).is_some();
        for (row, holder) in found.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            match leaving.remove(&own.value(roster, row)) {
                Some(leaver) if is_id => *holder = Some(leaver),
                Some(_) if own.form == Form::BareName => namesakes_of_leavers.push(row),
                _ => {}
            }
        }
    }
    let enrolled =
        (0..holders.len()).filter(|&holder| deal.entries[holders[holder][0]].was_enrolled);
    let is_unchanged = found.iter().all(Option::is_some) && found.len() == enrolled.count();
    let by_place = people.keys.is_empty() && !is_unchanged;
    if by_place {
        found = rows.map(|row| (row < holders.len()).then_some(row)).collect();
    }
    let is_reordered = !found.is_sorted();
    let mut take =
        |holder: usize| Some(std::mem::take(&mut holders[holder])).filter(|rows| !rows.is_empty());
    Recognised {
        holders: found.into_iter().map(|holder| take(holder?)).collect(),
        leavers: holders.into_iter().filter(|rows| !rows.is_empty()).collect(),
        is_doubtful: !deal.entries.is_empty()
            && (by_place || (has_namesakes && (!is_unchanged || is_reordered))),
        keys,
        namesakes_of_leavers,
    }
}

/// The deal's people in order, and their places there by value. Rows with one value are one
/// person's, until a question comes again.
fn group(
    deal: &DealRows,
    value: impl Fn(usize) -> Spelling,
) -> (Vec<Holder>, HashMap<Spelling, Vec<usize>>) {
    let mut holders: Vec<Holder> = Vec::new();
    let mut by_value: HashMap<Spelling, Vec<usize>> = HashMap::new();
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

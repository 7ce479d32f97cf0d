//! Whose is each submission?

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::classroom::lists::Submissions;
use crate::classroom::people::{Key, Link, People, links};
use crate::failure::{Failure, Result};
use crate::sheet::Table;
use crate::text::words::some_of;

pub struct Joined {
    /// For each submission, the person whose it is.
    pub owners: Vec<Option<usize>>,
    /// The submissions' column that told.
    pub key: Option<Key>,
    pub notice: String,
    /// The submissions in which another column names somebody else.
    pub contested: BTreeSet<usize>,
}

/// Joins submissions to the rows of `table`, one for each person.
pub fn to_class(people: &People, table: &Table, submissions: &Submissions) -> Result<Joined> {
    let file = &submissions.file;
    if submissions.table.rows.len() == 0 {
        return Ok(Joined {
            owners: Vec::new(),
            key: None,
            notice: format!("{file} has no submissions."),
            contested: BTreeSet::new(),
        });
    }
    let candidates = best_links(people, table, submissions);
    let Some((best, rivals)) = candidates.split_first() else {
        let which = submissions.id_column.map_or_else(
            || format!("no column of {file} has"),
            |id| format!("`{}` in {file} has none of", submissions.table.columns[id]),
        );
        let cause = format!("{which} the values that tell the class apart");
        return Err(cannot_tell(&cause, table, submissions));
    };
    let owners_by = |link: &Link| owners(link, table, &submissions.table);
    let owners = owners_by(best);
    let title = best.other.title(&submissions.table);
    if let Some(rival) = rivals.iter().find(|rival| mostly_differ(&owners, &owners_by(rival))) {
        let rival = rival.other.title(&submissions.table);
        let cause = format!("{title} and {rival} name different people");
        return Err(cannot_tell(&cause, table, submissions));
    }
    let witnesses = telling_links(&people.every_key(), table, submissions);
    let others = witnesses.iter().filter(|link| link.other != best.other).map(owners_by);
    // A column that mostly differs names a partner or a tutor, not the author.
    let others = Vec::from_iter(others.filter(|other| !mostly_differ(&owners, other)));
    let notice = format!(
        "Submissions are joined by their {title} to the class's {}.",
        best.own.title(table)
    );
    let mut joined =
        Joined { owners, key: Some(best.other.clone()), notice, contested: BTreeSet::new() };
    let findable: HashSet<usize> = holders(&best.own, table).into_values().flatten().collect();
    // Namesakes and blanks are no mistake, as an unknown value is.
    let is_open = |row: usize, person: usize| {
        !findable.contains(&person) || best.other.value(&submissions.table, row).is_empty()
    };
    others.iter().for_each(|other| joined.compare(other, is_open));
    Ok(joined)
}

impl Joined {
    /// Notes where another column's owners disagree, and takes them where `is_open` allows.
    fn compare(&mut self, others: &[Option<usize>], is_open: impl Fn(usize, usize) -> bool) {
        for (row, (owner, &other)) in self.owners.iter_mut().zip(others).enumerate() {
            match (*owner, other) {
                (Some(owner), Some(other)) => {
                    self.contested.extend((owner != other).then_some(row))
                }
                (None, Some(other)) if is_open(row, other) => *owner = Some(other),
                _ => {}
            }
        }
    }
}

/// Without a class, the people are those whom the submissions name.
pub fn among_themselves(submissions: &Submissions) -> Joined {
    let key = submissions.people.keys.first();
    let notice = match key {
        Some(key) => format!("People are recognised by {}.", key.title(&submissions.table)),
        None => "No column tells people apart, so each submission counts as a person's.".to_owned(),
    };
    let (_, owners) = group(key, &submissions.table);
    Joined {
        owners: owners.into_iter().map(Some).collect(),
        key: key.cloned(),
        notice,
        contested: BTreeSet::new(),
    }
}

/// The ways to join that find the most people.
fn best_links(people: &People, table: &Table, submissions: &Submissions) -> Vec<Link> {
    let mut candidates = match submissions.id_column {
        Some(id) => links(&people.keys, table, &submissions.table, Some(id)),
        None => telling_links(&people.keys, table, submissions),
    };
    let most_shared = candidates.iter().map(|link| link.shared).max().unwrap_or(0);
    candidates.retain(|link| link.shared == most_shared);
    candidates
}

fn cannot_tell(cause: &str, table: &Table, submissions: &Submissions) -> Failure {
    Failure::at(
        &submissions.label,
        format!(
            "cannot tell whose submissions are whose: {cause}; name a column of each file with \
             columns = {{ id = [\"...\", \"...\"] }}. The class has {}, and {} has {}",
            some_of(&table.columns),
            submissions.file,
            some_of(&submissions.table.columns)
        ),
    )
}

/// Over the submissions that both give an owner.
fn mostly_differ(owners: &[Option<usize>], others: &[Option<usize>]) -> bool {
    let pairs = owners.iter().zip(others).filter_map(|(&owner, &other)| owner.zip(other));
    2 * pairs.clone().filter(|(owner, other)| owner != other).count() > pairs.count()
}

fn telling_links(keys: &[Key], table: &Table, submissions: &Submissions) -> Vec<Link> {
    let mut links = links(keys, table, &submissions.table, None);
    links.retain(|link| is_telling(link, submissions));
    links
}

/// Whether a link is more than a few numbers that happen to agree.
fn is_telling(link: &Link, submissions: &Submissions) -> bool {
    let table = &submissions.table;
    let values: HashSet<String> =
        (0..table.rows.len().min(5_000)).map(|row| link.other.value(table, row)).collect();
    let identifies = submissions.people.keys.iter().any(|key| key.columns == link.other.columns);
    !link.other.is_row_count(table) && (identifies || 2 * link.shared >= values.len())
}

/// Whose each value is. One that two people share is nobody's.
fn holders(key: &Key, table: &Table) -> HashMap<String, Option<usize>> {
    let mut by_value = HashMap::new();
    for row in 0..table.rows.len() {
        by_value
            .entry(key.value(table, row))
            .and_modify(|holder| *holder = None)
            .or_insert(Some(row));
    }
    by_value.remove("");
    by_value
}

fn owners(link: &Link, table: &Table, submissions: &Table) -> Vec<Option<usize>> {
    let holders = holders(&link.own, table);
    (0..submissions.rows.len())
        .map(|row| *holders.get(&link.other.value(submissions, row))?)
        .collect()
}

/// The first row of each person, and each row's person. A row without the key is a person of its own.
pub fn group(key: Option<&Key>, table: &Table) -> (Vec<usize>, Vec<usize>) {
    let mut first_rows = Vec::new();
    let mut by_value = HashMap::new();
    let person = |row: usize| {
        let value = key.map(|key| key.value(table, row)).filter(|value| !value.is_empty());
        let person = value
            .map_or(first_rows.len(), |value| *by_value.entry(value).or_insert(first_rows.len()));
        first_rows.extend((person == first_rows.len()).then_some(row));
        person
    };
    let people = (0..table.rows.len()).map(person).collect();
    (first_rows, people)
}

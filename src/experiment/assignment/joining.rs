//! Whose is each submission?

use std::collections::{HashMap, HashSet};

use crate::config::Submissions;
use crate::failure::{Failure, Result};
use crate::people::{Key, Link, People, links};
use crate::sheet::Table;
use crate::text::words::some_of;

pub struct Joined {
    /// For each submission, the person whose it is.
    pub owners: Vec<Option<usize>>,
    /// The submissions' column that told.
    pub key: Option<Key>,
    pub notice: String,
}

/// Joins submissions to the rows of `table`, one for each person.
pub fn to_class(people: &People, table: &Table, submissions: &Submissions) -> Result<Joined> {
    let file = &submissions.file;
    if submissions.table.rows.len() == 0 {
        return Ok(Joined {
            owners: Vec::new(),
            key: None,
            notice: format!("{file} has no submissions."),
        });
    }
    let mut links = links(people, table, &submissions.table, submissions.id_column);
    if submissions.id_column.is_none() {
        links.retain(|link| is_telling(link, submissions));
    }
    let most_shared = links.iter().map(|link| link.shared).max().unwrap_or(0);
    links.retain(|link| link.shared == most_shared);
    let cannot_tell = |cause: String| {
        Failure::at(
            &submissions.label,
            format!(
                "cannot tell whose submissions are whose: {cause}; name a column of each file with \
                 columns = {{ id = [\"...\", \"...\"] }}. The class has {}, and {file} has {}",
                some_of(&table.columns),
                some_of(&submissions.table.columns)
            ),
        )
    };
    let Some((best, rivals)) = links.split_first() else {
        return Err(cannot_tell(format!(
            "no column of {file} matches one that tells the class apart"
        )));
    };
    let owners = owners(best, table, &submissions.table);
    let contradicts = |rival: &&Link| {
        let others = self::owners(rival, table, &submissions.table);
        owners
            .iter()
            .zip(others)
            .any(|(owner, other)| owner.zip(other).is_some_and(|(owner, other)| owner != other))
    };
    let title = best.other.title(&submissions.table);
    if let Some(rival) = rivals.iter().find(contradicts) {
        return Err(cannot_tell(format!(
            "{title} and {} name different people",
            rival.other.title(&submissions.table)
        )));
    }
    let notice = format!(
        "Submissions are joined by their {title} to the class's {}.",
        best.own.title(table)
    );
    Ok(Joined { owners, key: Some(best.other.clone()), notice })
}

/// Whether a link is more than a few numbers that happen to agree.
fn is_telling(link: &Link, submissions: &Submissions) -> bool {
    let table = &submissions.table;
    let values: HashSet<String> =
        (0..table.rows.len().min(5_000)).map(|row| link.other.value(table, row)).collect();
    let identifies = submissions.people.keys.iter().any(|key| key.columns == link.other.columns);
    !link.other.is_row_count(table) && (identifies || 2 * link.shared >= values.len())
}

/// A value that two people share is nobody's.
fn owners(link: &Link, table: &Table, submissions: &Table) -> Vec<Option<usize>> {
    let mut by_value: HashMap<String, Option<usize>> = HashMap::new();
    for row in 0..table.rows.len() {
        by_value
            .entry(link.own.value(table, row))
            .and_modify(|owner| *owner = None)
            .or_insert(Some(row));
    }
    by_value.remove("");
    (0..submissions.rows.len())
        .map(|row| *by_value.get(&link.other.value(submissions, row))?)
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

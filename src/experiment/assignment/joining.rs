//! Whose is each submission?

use std::collections::{BTreeSet, HashMap, HashSet};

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
    let telling = |keys: &[Key]| {
        let mut links = links(keys, table, &submissions.table, None);
        links.retain(|link| is_telling(link, submissions));
        links
    };
    let mut candidates = match submissions.id_column {
        Some(id) => links(&people.keys, table, &submissions.table, Some(id)),
        None => telling(&people.keys),
    };
    let most_shared = candidates.iter().map(|link| link.shared).max().unwrap_or(0);
    candidates.retain(|link| link.shared == most_shared);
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
    let Some((best, rivals)) = candidates.split_first() else {
        let which = submissions.id_column.map_or_else(
            || format!("no column of {file} has"),
            |id| format!("`{}` in {file} has none of", submissions.table.columns[id]),
        );
        return Err(cannot_tell(format!("{which} the values that tell the class apart")));
    };
    let mut owners = owners(best, table, &submissions.table);
    let title = best.other.title(&submissions.table);
    let both = |link: &Link, owners: &[Option<usize>]| {
        let pairs = owners.iter().zip(self::owners(link, table, &submissions.table));
        Vec::from_iter(pairs.map(|(&owner, other)| owner.zip(other)))
    };
    let mostly_differs = |link: &Link| {
        let pairs = Vec::from_iter(both(link, &owners).into_iter().flatten());
        2 * pairs.iter().filter(|(owner, other)| owner != other).count() > pairs.len()
    };
    if let Some(rival) = rivals.iter().find(|rival| mostly_differs(rival)) {
        return Err(cannot_tell(format!(
            "{title} and {} name different people",
            rival.other.title(&submissions.table)
        )));
    }
    // A column that mostly differs names a partner or a tutor, not the author.
    let mut witnesses = telling(&people.every_key());
    witnesses.retain(|link| link.other != best.other && !mostly_differs(link));
    let mut contested = BTreeSet::new();
    let findable: HashSet<usize> = holders(&best.own, table).into_values().flatten().collect();
    for witness in &witnesses {
        for (row, other) in self::owners(witness, table, &submissions.table).into_iter().enumerate()
        {
            let Some(other) = other else { continue };
            match owners[row] {
                Some(owner) => contested.extend((owner != other).then_some(row)),
                // Namesakes and blanks are no mistake, as an unknown value is.
                None if !findable.contains(&other)
                    || best.other.value(&submissions.table, row).is_empty() =>
                {
                    owners[row] = Some(other)
                }
                None => {}
            }
        }
    }
    let notice = format!(
        "Submissions are joined by their {title} to the class's {}.",
        best.own.title(table)
    );
    Ok(Joined { owners, key: Some(best.other.clone()), notice, contested })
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

//! Who the people of an assignment are, for its tables, and which rows are whose.

use std::collections::{BTreeMap, BTreeSet};

use super::marks::joining::{among_themselves, group};
use crate::config::Assignment;
use crate::lists::people::{People, name_columns};
use crate::lists::{Class, question_number};
use crate::sheet::{Table, column_key, place_of_header};
use crate::store::format::assignment::{ENROLLED, QUESTION, Role};

/// For each row of a list, its person, from 0, and its question, from 1.
pub fn slots(class: Option<&Class>, carried: &Table) -> Vec<(usize, u32)> {
    let (key, question_column) = match class {
        Some(Class::Deal { people, question_column }) => (people.keys.first(), *question_column),
        _ => (None, None),
    };
    if key.is_none() && question_column.is_none() {
        return (0..carried.rows.len()).map(|row| (row, 1)).collect();
    }
    let (first_rows, people) = group(key, carried, 0..carried.rows.len());
    let written = |row: usize| question_number(carried.rows.cell(row, question_column?));
    let mut rows = Vec::from_iter(0..people.len());
    rows.sort_by_cached_key(|&row| written(row));
    let mut counts = vec![0; first_rows.len()];
    let mut slots = vec![(0, 0); people.len()];
    for row in rows {
        counts[people[row]] += 1;
        slots[row] = (people[row], counts[people[row]]);
    }
    // Where the file numbers the questions from 1, a deleted row must not renumber the later ones.
    let longest = counts.into_iter().max().unwrap_or(0) as usize;
    let as_written = |row: usize| {
        Some((people[row], written(row).filter(|it| (1..=longest).contains(it))? as u32))
    };
    let as_written = (0..people.len()).map(as_written).collect::<Option<Vec<_>>>();
    as_written.filter(|it| BTreeSet::from_iter(it).len() == it.len()).unwrap_or(slots)
}

/// The people that `marks.csv` and `scores.csv` show, and how to tell them apart if they are a class.
pub fn marked_people(assignment: &Assignment) -> (Table, Option<People>) {
    let carried = &*assignment.rows;
    let own = [QUESTION, ENROLLED];
    let answer = assignment.inline.as_ref().map(|inline| inline.answer_column);
    let question = assignment.class.as_ref().and_then(|class| match class {
        Class::Deal { question_column, .. } => *question_column,
        Class::Roster { .. } => None,
    });
    let is_shown = |place: usize| {
        Some(place) != answer
            && Some(place) != question
            && !own.contains(&&*column_key(&carried.columns[place]))
    };
    let shown = || {
        let mut table = carried.clone();
        table.keep_columns(is_shown);
        table
    };
    match (&assignment.class, &assignment.submissions) {
        (Some(Class::Roster { people, .. }), _) => (carried.clone(), Some(people.clone())),
        (_, None) => (shown(), None),
        (Some(Class::Deal { people, .. }), Some(_)) => {
            let (first_rows, _) = group(people.keys.first(), carried, 0..carried.rows.len());
            let mut table = shown();
            table.keep_rows(|row| first_rows.binary_search(&row).is_ok());
            (table, Some(people.among_columns(is_shown)))
        }
        (None, Some(submissions)) => {
            let (_, first_rows) = among_themselves(submissions);
            let columns = submissions.people.columns();
            let mut table = Table::default();
            table
                .columns
                .extend(columns.iter().map(|&place| submissions.table().columns[place].clone()));
            table.columns.extend(columns.is_empty().then(|| "line".to_owned()));
            for row in first_rows {
                let line = submissions.rows.lines[row].to_string();
                let cells = columns.iter().map(|&place| submissions.table().rows.cell(row, place));
                table.rows.push(cells.chain(columns.is_empty().then_some(line.as_str())));
            }
            (table, None)
        }
    }
}

/// The columns that say who a row is about.
pub fn names(headers: &[String], given: &BTreeMap<Role, Vec<String>>) -> Vec<usize> {
    let given = |role: Role| {
        let mut given = given.get(&role)?.iter();
        given.find_map(|name| place_of_header(headers, name))
    };
    match given(Role::Name).map_or_else(|| name_columns(headers), |place| vec![place]) {
        names if names.is_empty() => {
            given(Role::Id).map_or_else(|| (0..headers.len().min(2)).collect(), |id| vec![id])
        }
        names => names,
    }
}

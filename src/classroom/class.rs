//! Who the people of an assignment are, for its tables, and which rows are whose.

use super::Assignment;
use super::lists::Class;
use super::marks::joining::group;
use crate::classroom::people::People;
use crate::format::assignment::{ENROLLED, QUESTION};
use crate::sheet::{Table, column_key, number};

/// For each row of a list, its person, from 0, and its question, from 1.
pub fn slots(class: Option<&Class>, carried: &Table) -> Vec<(usize, u32)> {
    let (key, question_column) = match class {
        Some(Class::Deal { people, question_column }) => (people.keys.first(), *question_column),
        _ => (None, None),
    };
    let (first_rows, people) = group(key, carried);
    let written = |row: usize| {
        number::plain_whole(carried.rows.cell(row, question_column?)).parse::<u32>().ok()
    };
    let mut rows = Vec::from_iter(0..people.len());
    rows.sort_by_cached_key(|&row| written(row));
    let mut counts = vec![0; first_rows.len()];
    let mut slots = vec![(0, 0); people.len()];
    for row in rows {
        counts[people[row]] += 1;
        slots[row] = (people[row], counts[people[row]]);
    }
    slots
}

/// The people that `marks.csv` and `scores.csv` show, and how to tell them apart if they are a class.
pub fn marked_people(assignment: &Assignment) -> (Table, Option<People>) {
    let carried = &*assignment.rows;
    let own = [QUESTION, ENROLLED];
    let answer = assignment.inline.as_ref().map(|inline| inline.answer_column);
    let is_shown = |place: usize| {
        Some(place) != answer && !own.contains(&&*column_key(&carried.columns[place]))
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
            let (first_rows, _) = group(people.keys.first(), carried);
            let mut table = shown();
            table.keep_rows(|row| first_rows.binary_search(&row).is_ok());
            (table, Some(people.among_columns(is_shown)))
        }
        (None, Some(submissions)) => {
            let (first_rows, _) = group(submissions.people.keys.first(), &submissions.table);
            let columns = submissions.people.columns();
            let mut table = Table::default();
            table
                .columns
                .extend(columns.iter().map(|&place| submissions.table.columns[place].clone()));
            table.columns.extend(columns.is_empty().then(|| "line".to_owned()));
            for row in first_rows {
                let line = submissions.lines[row].to_string();
                let cells = columns.iter().map(|&place| submissions.table.rows.cell(row, place));
                table.rows.push(cells.chain(columns.is_empty().then_some(line.as_str())));
            }
            (table, None)
        }
    }
}

//! The people whose answers are marked, and which rows of the `from` file belong to each.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::join::{group_by_person, without_class};
use crate::classroom::Assignment;
use crate::input::people::{IdentityKey, Normalization, People, name_columns};
use crate::input::{AnswerFile, ClassList, LINE, question_number};
use crate::results::format::assignment::{ColumnRole, ENROLLED, QUESTION};
use crate::spreadsheet::{TextTable, column_key, header_index};

/// For each row of a list of instances: its person, from 0, and its question, from 1.
pub fn slots(class: Option<&ClassList>, carried: &TextTable) -> Vec<(usize, u32)> {
    let (key, question_column) = match class {
        Some(ClassList::Deal { people, question_column }) => {
            (people.keys.first(), *question_column)
        }
        _ => (None, None),
    };
    if key.is_none() && question_column.is_none() {
        return (0..carried.rows.len()).map(|row| (row, 1)).collect();
    }
    let (first_rows, people) = group_by_person(key, carried, 0..carried.rows.len());
    let stated_number = |row: usize| question_number(carried.rows.cell(row, question_column?));
    let mut rows: Vec<_> = (0..people.len()).collect();
    rows.sort_by_cached_key(|&row| stated_number(row));
    let mut counts = vec![0; first_rows.len()];
    let mut slots = vec![(0, 0); people.len()];
    for row in rows {
        counts[people[row]] += 1;
        slots[row] = (people[row], counts[people[row]]);
    }
    // Where the file numbers the questions from 1, a deleted row must not renumber the later ones.
    let longest = counts.into_iter().max().unwrap_or(0) as usize;
    let stated_slot = |row: usize| {
        Some((
            people[row],
            stated_number(row).filter(|number| (1..=longest).contains(number))? as u32,
        ))
    };
    let stated = (0..people.len()).map(stated_slot).collect::<Option<Vec<_>>>();
    stated
        .filter(|stated| stated.iter().collect::<HashSet<_>>().len() == stated.len())
        .unwrap_or(slots)
}

/// The people whose answers are marked.
pub struct Participants {
    /// A row for each, with the columns that `marks.csv` and `scores.csv` show.
    pub table: TextTable,
    /// The columns of `table` that identify them.
    pub identifying: Vec<usize>,
    /// The columns that name somebody in a message.
    names: Vec<usize>,
    /// If submissions are joined to a class list: the same rows with all of its columns.
    pub class: Option<(Arc<TextTable>, People)>,
}

impl Participants {
    /// `None` if there are no answers.
    pub fn of(assignment: &Assignment) -> Option<Self> {
        let Assignment { rows, class, inline, submissions, is_kept, .. } = assignment;
        let replaced = match class {
            Some(ClassList::Roster { .. }) => Vec::new(),
            _ => replaced_columns(assignment),
        };
        let is_shown = |column: usize| is_kept[column] && !replaced.contains(&column);
        let class = match (class, submissions) {
            (_, None) => {
                return inline.as_ref().map(|_| Self::new(rows.with_columns(is_shown), assignment));
            }
            (None, Some(submissions)) => return Some(Self::new(authors(submissions), assignment)),
            (Some(class), Some(_)) => class,
        };
        let (people, mut list) = (class.people(), rows.clone());
        if let ClassList::Deal { .. } = class {
            let (first_rows, _) = group_by_person(people.keys.first(), rows, 0..rows.rows.len());
            Arc::make_mut(&mut list).keep_rows(|row| first_rows.binary_search(&row).is_ok());
        }
        let mut participants = Self::new(list.with_columns(is_shown), assignment);
        let shown = people.project(is_shown);
        // An id tells namesakes apart.
        if !(IdentityKey {
            columns: participants.names.clone(),
            normalization: Normalization::Name,
        })
        .is_unique(&participants.table)
        {
            let id = shown.keys.first().into_iter().flat_map(|key| &key.columns);
            let id: Vec<_> = id.filter(|column| !participants.names.contains(column)).collect();
            participants.names.extend(id);
        }
        Some(Self {
            identifying: shown.columns(),
            class: Some((list, people.clone())),
            ..participants
        })
    }

    fn new(table: TextTable, assignment: &Assignment) -> Self {
        let names = names(&table.columns, &assignment.headers);
        Self { identifying: (0..table.columns.len()).collect(), names, table, class: None }
    }

    pub fn count(&self) -> usize {
        self.table.rows.len()
    }

    pub fn name_of(&self, person: usize) -> String {
        let cells = self.names.iter().map(|&column| self.table.rows.cell(person, column));
        cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// The columns of a list of instances that `marks.csv` replaces with its own.
fn replaced_columns(assignment: &Assignment) -> Vec<usize> {
    let headers = &assignment.rows.columns;
    let is_replaced =
        |&column: &usize| [QUESTION, ENROLLED].contains(&&*column_key(&headers[column]));
    let mut replaced: Vec<_> = (0..headers.len()).filter(is_replaced).collect();
    replaced.extend(assignment.inline.as_ref().map(|inline| inline.answer_column));
    if let Some(ClassList::Deal { question_column, .. }) = assignment.class {
        replaced.extend(question_column);
    }
    replaced
}

/// The people whom the submissions name.
fn authors(submissions: &AnswerFile) -> TextTable {
    let (_, first_rows) = without_class(submissions);
    let columns = submissions.people.columns();
    let mut table = TextTable::default();
    table.columns.extend(columns.iter().map(|&column| submissions.table().columns[column].clone()));
    if columns.is_empty() {
        table.columns.push(LINE.to_owned());
    }
    for row in first_rows {
        let line = submissions.rows.lines[row].to_string();
        let cells = columns.iter().map(|&column| submissions.table().rows.cell(row, column));
        table.rows.push(cells.chain(columns.is_empty().then_some(line.as_str())));
    }
    table
}

/// The columns to name a person by: the name, or else the id, or else the first two.
fn names(headers: &[String], given: &BTreeMap<ColumnRole, Vec<String>>) -> Vec<usize> {
    let given = |role: ColumnRole| {
        let mut given = given.get(&role)?.iter();
        given.find_map(|name| header_index(headers, name))
    };
    match given(ColumnRole::Name).map_or_else(|| name_columns(headers), |column| vec![column]) {
        names if names.is_empty() => {
            given(ColumnRole::Id).map_or_else(|| (0..headers.len().min(2)).collect(), |id| vec![id])
        }
        names => names,
    }
}

//! An `answers` or `overrides` file: a row for each submission.

use std::path::PathBuf;

use super::file::{FileRows, InputFile, NamedFile, ReadOptions};
use super::lints;
use crate::error::Result;
use crate::input::Notation;
use crate::input::people::{IdentityKey, Normalization, People, Repeats};
use crate::input::row_status::{Reason, RowStatus};
use crate::results::Checksum;
use crate::results::format::assignment::ColumnRole;
use crate::spreadsheet::{TextTable, letters_and_digits, number, timestamp};

/// The columns of an `overrides` file.
pub const ANSWER: &str = "answer";
pub const POINTS: &str = "points";
pub const NOTE: &str = "note";
/// Columns of `review.csv`, whose rows may be copied into `overrides`.
pub const WHO: &str = "who";
pub const LINE: &str = "line";

/// What course systems and forms call these columns, best first.
const ATTEMPT_HEADERS: &str = "attempt attemptnumber attemptno attemptnr versuch tentative intento";
const TIME_HEADERS: &str = "submitted submittedat submittedon submissiondate submissiontime \
    datesubmitted timesubmitted lastmodifiedsubmission completiontime completed attemptend \
    attemptdate recordeddate enddate timestamp zeitstempel horodateur marcatemporal beendet \
    fertigstellungszeit datetime started startedon starttime attemptstart startdate";
const QUESTION_HEADERS: &str = "questionnumber questionno qno q question questionid frage";

pub struct AnswerFile {
    /// The name as written in the config.
    pub name: String,
    pub path: PathBuf,
    /// The key that names the file, and its location.
    pub label: String,
    /// Every row, including those that are not people.
    pub rows: FileRows,
    /// Each row's status, judged from this file alone.
    pub row_statuses: Vec<RowStatus>,
    /// The column that `columns.id` names.
    pub id_column: Option<usize>,
    /// The identity keys found in this file alone.
    pub people: People,
    /// The headers that `columns.answer` gives.
    pub answer_headers: Vec<String>,
    /// A column to suggest if those are missing.
    pub likely_answer_column: Option<usize>,
    /// The columns whose cells mostly look like answers, unlike a column of comments.
    pub columns_with_answers: Vec<usize>,
    pub question_column: Option<QuestionColumn>,
    /// The columns that order submissions in time. Each breaks the ties of those before.
    pub order_columns: Vec<usize>,
    /// For each cell of an instance, the column in which submissions repeat it.
    pub quoted: Vec<Option<usize>>,
    pub checksum: Checksum,
    pub notice: String,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct QuestionColumn {
    pub index: usize,
    /// Whether the config names it.
    pub is_given: bool,
}

/// The number in `2`, `2.00`, `Q2` or `Question 2`.
pub fn question_number(cell: &str) -> Option<usize> {
    let rest = cell.trim_start_matches(|c: char| c.is_alphabetic() || matches!(c, ' ' | '#' | '.'));
    // "Make 24" is a question's text.
    let label = letters_and_digits(&cell[..cell.len() - rest.len()]);
    let labels = " q question questionid no nr attempt task problem puzzle frage aufgabe";
    labels.split(' ').find(|known| *known == label)?;
    number::normalize_integer(rest.trim_end_matches(['.', ')'])).parse().ok()
}

impl AnswerFile {
    /// Reads the file. The headers in `known` help to find its header row.
    pub fn read<N: Notation>(
        file: &NamedFile,
        notation: &N,
        options: &ReadOptions,
        known: &[&str],
    ) -> Result<Self> {
        let columns = &options.columns;
        let input = InputFile::read(file, options, known)?;
        let InputFile { sheet, rows, .. } = &input;
        let table = &rows.table;
        if !sheet.has_header {
            let fix = "add a first line that names the columns, one of them `answer`";
            return Err(sheet.header_error(format!("the file has no header; {fix}")));
        }
        let id_column = columns.find_given(ColumnRole::Id, sheet)?;
        let name_column = columns.find_given(ColumnRole::Name, sheet)?;
        let people = People::recognise(table, id_column, name_column, Repeats::Allowed);
        let mut quoted =
            N::ROLES.iter().map(|&role| columns.find(role, sheet)).collect::<Result<Vec<_>>>()?;
        let taken: Vec<_> = quoted.iter().flatten().copied().chain(people.columns()).collect();
        let likely_answer_column = lints::likely_answer_column(&input, &taken, notation);
        // A list of operator codes looks like dice, so only pendants are detected by content.
        if N::ROLES == [ColumnRole::Start] && quoted[0].is_none() {
            quoted[0] = (0..table.columns.len())
                .find(|&column| table.mostly(column, |cell| notation.is_unmistakable(cell)));
        }
        let mut row_statuses = input.classify_rows(id_column, |_| false);
        for (row, status) in row_statuses.iter_mut().enumerate() {
            let has_answer = || {
                likely_answer_column
                    .is_some_and(|column| notation.looks_like_answer(rows.typed(row, column)))
            };
            if *status != RowStatus::Used
                && *status != RowStatus::LeftOut(Reason::SystemRow)
                && has_answer()
            {
                *status = RowStatus::Used;
            }
        }
        let is_numbered =
            |column: usize| table.mostly(column, |cell| question_number(cell).is_some());
        let given = columns.find_given(ColumnRole::Question, sheet)?;
        let question = given
            .or_else(|| columns_named(table, QUESTION_HEADERS).find(|&column| is_numbered(column)));
        let attempt = columns_named(table, ATTEMPT_HEADERS).find(|&column| is_numbered(column));
        let is_dated = |&column: &usize| {
            table.mostly(column, |cell| cell.contains(|c: char| c.is_ascii_digit()))
        };
        let holds_times = |&column: &usize| {
            Some(column) != likely_answer_column && table.mostly(column, timestamp::is_unmistakable)
        };
        // The header chooses among several times, such as a quiz's start and its submission.
        let times = match columns_named(table, TIME_HEADERS).find(is_dated) {
            Some(column) => vec![column],
            None => (0..table.columns.len()).filter(holds_times).collect(),
        };
        let usual = attempt.into_iter().chain(times);
        let holds_answers = |&column: &usize| {
            !taken.contains(&column)
                && table.mostly(column, |cell| notation.looks_like_answer(cell))
        };
        Ok(Self {
            columns_with_answers: (0..table.columns.len()).filter(holds_answers).collect(),
            name: file.name.clone(),
            path: file.path.clone(),
            label: file.label.clone(),
            answer_headers: columns.given(ColumnRole::Answer).to_vec(),
            question_column: question
                .map(|column| QuestionColumn { index: column, is_given: given.is_some() }),
            order_columns: columns
                .find_given(ColumnRole::Time, sheet)?
                .map_or_else(|| usual.collect(), |column| vec![column]),
            notice: input.notice(),
            checksum: input.checksum,
            warnings: input.warnings,
            rows: input.rows,
            row_statuses,
            id_column,
            people,
            likely_answer_column,
            quoted,
        })
    }

    pub fn table(&self) -> &TextTable {
        &self.rows.table
    }

    /// The key's values in the used rows, if all are small enough to be a row counter's.
    pub fn small_numbers(&self, key: &IdentityKey) -> Option<Vec<usize>> {
        let rows = (0..self.row_statuses.len()).filter(|&row| self.row_statuses[row].is_used());
        let values = rows.map(|row| key.value(self.table(), row)).filter(|value| !value.is_empty());
        let is_small = |&number: &usize| number < 1_000 + 2 * self.row_statuses.len();
        values.map(|value| value.parse().ok().filter(is_small)).collect()
    }

    /// Whether a key is a form's response number, which identifies nobody.
    pub fn is_counter(&self, key: &IdentityKey) -> bool {
        let Some(mut numbers) = self.small_numbers(key) else { return false };
        numbers.sort_unstable();
        let is_from_form =
            key.columns == [0] && columns_named(self.table(), TIME_HEADERS).next().is_some();
        self.id_column.is_none_or(|id| key.columns != [id])
            && numbers.is_sorted_by(|a, b| a < b)
            && (is_from_form || key.is_row_number(self.table()))
    }

    /// The key that identifies people when there is no class list.
    pub fn fallback_key(&self) -> Option<&IdentityKey> {
        let mut keys = self.people.keys.iter().filter(|key| !self.is_counter(key));
        let first = keys.next();
        // Numbers that never repeat may be a counter's, so anything else is better.
        let is_unsure = first
            .is_some_and(|key| self.small_numbers(key).is_some() && key.is_unique(self.table()));
        keys.next().filter(|key| is_unsure && key.normalization != Normalization::Name).or(first)
    }
}

/// The columns that have one of these space-separated headers, in that order.
fn columns_named(table: &TextTable, headers: &str) -> impl Iterator<Item = usize> {
    let keys: Vec<_> = table.columns.iter().map(|header| letters_and_digits(header)).collect();
    headers.split(' ').filter_map(move |header| keys.iter().position(|key| key == header))
}

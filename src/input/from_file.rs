//! A `from` file: a list of instances, a roster of people to deal them to, or both together.

use std::collections::{BTreeMap, HashMap};

use super::file::{InputFile, NamedFile, ReadOptions};
use super::instances::{InstanceColumns, UnreadableInstance};
use super::kept_columns::kept_columns;
use super::lints;
use crate::error::{BadRows, Result};
use crate::input::Notation;
use crate::input::people::{People, Repeats};
use crate::input::row_status::{Messages, Reason, RowStatus};
use crate::results::Checksum;
use crate::results::format::assignment::{ColumnRole, ENROLLED, QUESTION};
use crate::spreadsheet::{PersonField, TextTable, is_blank, letters_and_digits, number};
use crate::text::parse::excerpt;

pub struct FromFile<I> {
    /// `None` for a roster.
    pub instances: Option<Vec<I>>,
    /// The file's other columns.
    pub carried: TextTable,
    /// For each carried column, whether the results keep it.
    pub is_kept: Vec<bool>,
    /// For each carried column, its cell in Canvas's "Points Possible" row, if there is one.
    pub points_possible: Vec<String>,
    pub class: Option<ClassList>,
    pub inline: Option<InlineAnswers>,
    pub checksum: Checksum,
    /// Describes how the file was interpreted.
    pub notice: String,
    pub row_messages: Messages,
    pub warnings: Vec<String>,
}

/// The people in the carried rows.
pub enum ClassList {
    Roster {
        people: People,
        /// Each person's index among all the file's rows, including those left out. Decides their
        /// draw.
        positions: Vec<usize>,
    },
    /// People who already have their instances, with a row per instance.
    Deal { people: People, question_column: Option<usize> },
}

impl ClassList {
    pub fn people(&self) -> &People {
        let (Self::Roster { people, .. } | Self::Deal { people, .. }) = self;
        people
    }
}

/// Answers in the same rows as their instances.
pub struct InlineAnswers {
    pub answer_column: usize,
    pub lines: Vec<u64>,
    /// By carried row: the typed text of answers that a workbook evaluated.
    formulas: HashMap<usize, String>,
    /// By carried row. These rows have no entry in `instances`.
    pub unreadable: BTreeMap<usize, UnreadableInstance>,
}

impl InlineAnswers {
    /// The answer as it was typed.
    pub fn answer<'a>(&'a self, carried: &'a TextTable, row: usize) -> &'a str {
        self.formulas
            .get(&row)
            .map_or_else(|| carried.rows.cell(row, self.answer_column), String::as_str)
    }
}

impl<I> FromFile<I> {
    pub fn read<N: Notation<Instance = I>>(
        named: &NamedFile,
        notation: &N,
        options: &ReadOptions,
        has_answers: bool,
        has_handout: bool,
    ) -> Result<Self> {
        let mut input =
            InputFile::read(named, options, &InstanceColumns::headers::<N>(&options.columns))?;
        let columns = InstanceColumns::find::<N>(&input.sheet, &options.columns)?;
        lints::reject_misnamed(&input, columns.is_some(), notation)?;
        if input.rows.lines.is_empty() {
            return Err(input.sheet.header_error("there are no rows below this header; add some"));
        }
        let mut file = Self {
            instances: None,
            carried: TextTable::default(),
            is_kept: Vec::new(),
            points_possible: Vec::new(),
            class: None,
            inline: None,
            checksum: input.checksum.clone(),
            notice: input.notice(),
            row_messages: Messages::default(),
            warnings: std::mem::take(&mut input.warnings),
        };
        let answer = if N::IS_MARKED {
            options.columns.find(ColumnRole::Answer, &input.sheet)?
        } else {
            None
        };
        let mut is_carried = vec![true; input.rows.table.columns.len()];
        columns
            .iter()
            .flat_map(InstanceColumns::indices)
            .for_each(|column| is_carried[column] = false);
        file.points_possible = points_possible(&input.rows.table, &is_carried);
        let carried_index =
            |column: usize| is_carried[..column].iter().filter(|&&is_carried| is_carried).count();
        let if_carried =
            |column: Option<usize>| column.filter(|&index| is_carried[index]).map(carried_index);
        let id_column = options.columns.find_given(ColumnRole::Id, &input.sheet)?;
        let id = if_carried(id_column);
        let name = if_carried(options.columns.find_given(ColumnRole::Name, &input.sheet)?);
        let question_column =
            if_carried(options.columns.find(ColumnRole::Question, &input.sheet).unwrap_or(None));
        let positions = match &columns {
            Some(columns) => {
                let unreadable =
                    file.read_list(&mut input, columns, notation, id_column, answer)?;
                let is_marked = answer.is_some() || has_answers;
                file.warnings.extend(lints::list_warnings(&input, columns, is_marked, notation));
                file.warnings.extend(lints::unreadable_warning(&input, &unreadable));
                file.inline = answer.map(|answer| InlineAnswers {
                    answer_column: carried_index(answer),
                    lines: input.rows.lines.clone(),
                    formulas: input.rows.formulas_in(answer),
                    unreadable,
                });
                None
            }
            None => {
                input.rows.restore_percentages();
                Some(file.read_roster(&mut input, notation, id_column)?)
            }
        };
        input.rows.table.keep_columns(|column| is_carried[column]);
        if let Some(positions) = positions {
            let people = People::recognise(&input.rows.table, id, name, Repeats::Forbidden);
            check_ids(&input, &people, id, options)?;
            file.warnings.extend(lints::header_warning(&input, id.or(name).is_some()));
            file.notice += &format!(
                "; its columns ({}) include no `{}`, so it is taken as a class list",
                excerpt(&input.rows.table.columns.join(", ")),
                N::ROLES[0]
            );
            file.class = Some(ClassList::Roster { people, positions });
        } else {
            let people = People::recognise(&input.rows.table, id, name, Repeats::Allowed);
            file.class =
                (!people.keys.is_empty()).then_some(ClassList::Deal { people, question_column });
        }
        file.carried = input.rows.table;
        file.is_kept = file.choose_kept([id, name], has_answers || has_handout, options)?;
        Ok(file)
    }

    /// For each carried column, whether the results keep it. `given` are the configured id and name
    /// columns.
    fn choose_kept(
        &self,
        given: [Option<usize>; 2],
        has_sheets: bool,
        options: &ReadOptions,
    ) -> Result<Vec<bool>> {
        let columns = &self.carried.columns;
        // A list of puzzles may have an `id` too, but puzzles that are handed out or marked belong
        // to people.
        let is_assigned = has_sheets || self.inline.is_some() || self.instances.is_none();
        let is_personal =
            |&column: &usize| PersonField::of(&columns[column]) != Some(PersonField::Id);
        let people = match self.class.as_ref().map(ClassList::people) {
            Some(people) if is_assigned || people.columns().iter().any(is_personal) => people,
            _ => return Ok(vec![true; columns.len()]),
        };
        let mut read: Vec<_> = given.into_iter().flatten().collect();
        read.extend(self.inline.as_ref().map(|inline| inline.answer_column));
        if let Some(ClassList::Deal { question_column, .. }) = &self.class {
            read.extend(question_column);
        }
        read.retain(|&column| column < columns.len());
        kept_columns(&self.carried, people, &read, options)
    }

    /// Reads the instances. If there are answers to mark, bad rows are returned instead of being an
    /// error.
    fn read_list<N: Notation<Instance = I>>(
        &mut self,
        input: &mut InputFile,
        columns: &InstanceColumns,
        notation: &N,
        id: Option<usize>,
        answer: Option<usize>,
    ) -> Result<BTreeMap<usize, UnreadableInstance>> {
        let has_answers = answer.is_some();
        let table = &input.rows.table;
        let read = |row: usize| match input.rows.row_errors.get(&row) {
            Some(cause) => Err(cause.clone()),
            None => columns.read(table, row, notation),
        };
        let mut rows: Vec<_> = (0..table.rows.len()).map(read).collect();
        let mut statuses = input
            .classify_rows(id, |row| rows[row].is_ok() || input.rows.row_errors.contains_key(&row));
        let column = |name| input.sheet.column(name).unwrap_or(None);
        let enrolled = column(QUESTION).and(column(ENROLLED));
        for (row, status) in statuses.iter_mut().enumerate() {
            *status = match *status {
                _ if enrolled.is_some_and(|index| {
                    number::normalize_integer(table.rows.cell(row, index)) == "0"
                }) =>
                {
                    RowStatus::LeftOut(Reason::NotEnrolled)
                }
                // The row has no instance, so it is either not a person or a bad row.
                RowStatus::InDoubt(Reason::Remark) => RowStatus::Used,
                RowStatus::InDoubt(reason) => RowStatus::LeftOut(reason),
                status => status,
            };
        }
        self.row_messages = input.drop_unused_rows(&statuses, |rows, row| {
            answer.is_some_and(|column| !is_blank(rows.typed(row, column)))
        });
        let mut statuses = statuses.iter();
        rows.retain(|_| statuses.next().is_some_and(|status| status.is_used()));
        let mut instances = Vec::new();
        let mut unreadable = BTreeMap::new();
        let mut bad_rows = BadRows::default();
        for (row, (read, &line)) in rows.into_iter().zip(&input.rows.lines).enumerate() {
            match read {
                Ok(instance) => instances.push(instance),
                Err(cause) => {
                    bad_rows.add(input.sheet.path(), line, &cause);
                    if has_answers {
                        unreadable.insert(
                            row,
                            UnreadableInstance {
                                text: columns.text(&input.rows.table, row),
                                cause,
                            },
                        );
                    }
                }
            }
        }
        if !has_answers || instances.is_empty() {
            bad_rows.finish(input.sheet.path())?;
        }
        if instances.is_empty() {
            return Err(input
                .sheet
                .header_error("no row below this header is of an enrolled person; add some"));
        }
        self.instances = Some(instances);
        Ok(unreadable)
    }

    /// Returns each person's index among all the rows.
    fn read_roster<N: Notation>(
        &mut self,
        input: &mut InputFile,
        notation: &N,
        id: Option<usize>,
    ) -> Result<Vec<usize>> {
        let mut bad_rows = BadRows::default();
        input.rows.row_errors.iter().for_each(|(&row, cause)| {
            bad_rows.add(input.sheet.path(), input.rows.lines[row], cause)
        });
        bad_rows.finish(input.sheet.path())?;
        let statuses = input.classify_rows(id, |_| false);
        let positions: Vec<_> =
            (0..statuses.len()).filter(|&row| statuses[row].is_used()).collect();
        self.row_messages = input.drop_unused_rows(&statuses, |_, _| false);
        if positions.is_empty() {
            return Err(input.sheet.header_error("no row below this header is a person; add some"));
        }
        self.warnings.extend(lints::roster_warnings(input, notation));
        Ok(positions)
    }
}

/// The carried cells of Canvas's row "Points Possible", if there is one.
fn points_possible(table: &TextTable, is_carried: &[bool]) -> Vec<String> {
    let is_that_row =
        |&row: &usize| table.cells(row).any(|cell| letters_and_digits(cell) == "pointspossible");
    let Some(row) = (0..table.rows.len().min(3)).find(is_that_row) else { return Vec::new() };
    let cells = table.cells(row).zip(is_carried).filter(|(_, is_carried)| **is_carried);
    cells.map(|(cell, _)| cell.to_owned()).collect()
}

/// Checks that a configured id column exists and has no duplicates.
fn check_ids(
    input: &InputFile,
    people: &People,
    id: Option<usize>,
    options: &ReadOptions,
) -> Result<()> {
    let (Some(_), [key]) = (id, &people.keys[..]) else {
        return options
            .columns
            .missing_error(ColumnRole::Id, input.sheet.path().display(), &input.sheet.header.cells)
            .map_or(Ok(()), Err);
    };
    let mut first_lines = BTreeMap::new();
    let mut bad_rows = BadRows::default();
    let title = key.title(&input.rows.table);
    for (row, &line) in input.rows.lines.iter().enumerate() {
        let value = key.value(&input.rows.table, row);
        // Somebody with no id yet is identified by the rest of their row.
        if !value.is_empty()
            && let Some(first) = first_lines.insert(value, line)
        {
            bad_rows.add(
                input.sheet.path(),
                line,
                format!("{title} is the same as on line {first}"),
            );
        }
    }
    bad_rows.finish(input.sheet.path())
}

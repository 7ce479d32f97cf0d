//! Reads a whole input file into memory, enforcing size limits and collecting warnings.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use encoding_rs::Encoding;

use super::Labelled;
use super::columns::ColumnMapping;
use super::sheet_selector::SheetSelector;
use crate::error::{Error, Result};
use crate::input::people::{classify_rows, strip_text_guard};
use crate::input::row_status::{self, Messages, RowStatus};
use crate::results::Checksum;
use crate::spreadsheet::{
    Formulas, MAX_FILE_BYTES, ReadHints, Row, SheetReader, TextGrid, TextTable,
};
use crate::text::format::{format_ranges, pluralize, with_thousands_separators};
use crate::text::parse::excerpt;

const MAX_ROWS: usize = 1_000_000;
/// Leaves room for the program's own columns in a spreadsheet.
const MAX_COLUMNS: usize = 1_000;
const MAX_ROW_BYTES: usize = 1 << 20;

/// How an experiment reads its files.
pub struct ReadOptions {
    pub columns: ColumnMapping,
    pub sheets: SheetSelector,
    pub encoding: Option<&'static Encoding>,
    /// Extra columns of a class list to keep in the results.
    pub keep: Option<Labelled<Vec<String>>>,
}

/// A file named by a config key.
#[derive(Clone)]
pub struct NamedFile {
    /// As written in the config.
    pub name: String,
    pub path: PathBuf,
    /// The key, and its location.
    pub label: String,
}

pub struct InputFile {
    /// The reader, already consumed. Its header has the same columns as the table.
    pub sheet: SheetReader,
    pub rows: FileRows,
    pub checksum: Checksum,
    pub warnings: Vec<String>,
    /// The dropped lines that start a later section: its title and a repeated header.
    section_lines: Vec<u64>,
    /// The lines just above a repeated header.
    lines_above_headers: BTreeSet<u64>,
}

/// A file's rows, without the columns that have neither a name nor a cell.
#[derive(Default)]
pub struct FileRows {
    pub table: TextTable,
    pub lines: Vec<u64>,
    /// By row, the error for having more cells than the header.
    pub row_errors: BTreeMap<usize, String>,
    formulas: Formulas,
}

impl InputFile {
    /// Reads a file. The column names in `known` help to find its header.
    pub fn read(file: &NamedFile, options: &ReadOptions, known: &[&str]) -> Result<Self> {
        let path = &file.path;
        if !path.exists() {
            return Err(Error::at(
                &file.label,
                format!(
                    "there is no file {}; check the name, and note that paths in a config start at \
                 the config's folder",
                    path.display()
                ),
            ));
        }
        if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            return Err(Error::at(
                path.display(),
                "the file is larger than the limit of 1 GiB; split it, or remove columns",
            ));
        }
        let likely: Vec<_> = options.columns.all_given().collect();
        let sheets = options.sheets.names_for(path);
        let hints = ReadHints {
            sheets: &sheets,
            known,
            likely: &likely,
            encoding: options.encoding,
            max_row_bytes: MAX_ROW_BYTES,
        };
        let mut sheet = SheetReader::open(path, &hints)?;
        let warnings = options.sheets.check(&sheet)?.into_iter().collect();
        let formulas = sheet.take_formulas();
        let header = &sheet.header.cells;
        let name = |(index, name): (usize, &String)| {
            if name.is_empty() { format!("column_{}", index + 1) } else { name.clone() }
        };
        let columns = header.iter().enumerate().map(name).collect();
        let rows = FileRows {
            table: TextTable { columns, ..TextTable::default() },
            formulas,
            ..FileRows::default()
        };
        let checksum = Checksum::of_file(path).map_err(Error::cannot_read(path))?;
        let mut input = Self {
            sheet,
            rows,
            checksum,
            warnings,
            section_lines: Vec::new(),
            lines_above_headers: BTreeSet::new(),
        };
        input.read_rows()?;
        input.warnings.extend(input.encoding_warning());
        Ok(input)
    }

    fn read_rows(&mut self) -> Result<()> {
        let mut is_used = Vec::new();
        let mut repeated_headers = Vec::new();
        while let Some(row) = self.sheet.next_row()? {
            if self.rows.lines.len() == MAX_ROWS {
                let limit = with_thousands_separators(MAX_ROWS);
                let cause =
                    format!("there are more rows than the limit of {limit}; split the file");
                return Err(Error::on_line(self.sheet.path(), row.line, cause));
            }
            if self.sheet.has_header && row.filled().eq(self.sheet.header.filled()) {
                repeated_headers.push(self.rows.lines.len());
            } else if let Some(cause) = self.sheet.overflow_error(&row) {
                self.rows.row_errors.insert(self.rows.lines.len(), cause);
            }
            is_used.resize(is_used.len().max(row.cells.len()), false);
            row.filled().for_each(|(column, _)| is_used[column] = true);
            self.rows.table.rows.push(row.cells.iter().map(|cell| strip_text_guard(cell)));
            self.rows.lines.push(row.line);
        }
        self.name_poll_columns(is_used.iter().rposition(|&used| used).map_or(0, |last| last + 1));
        self.join_sections(&repeated_headers);
        let header = &self.sheet.header.cells;
        is_used.resize(header.len(), false);
        is_used.iter_mut().zip(header).for_each(|(is_used, name)| *is_used |= !name.is_empty());
        if is_used.iter().filter(|&&is_used| is_used).count() > MAX_COLUMNS {
            let limit = with_thousands_separators(MAX_COLUMNS);
            return Err(self.sheet.header_error(format!(
                "there are more columns than the limit of {limit}; remove some"
            )));
        }
        if is_used.contains(&false) {
            self.keep_columns(&is_used);
        }
        Ok(())
    }

    /// A poll's report names no column for its answers: each row has the question, and then the
    /// answer. `width` is that of the widest row.
    fn name_poll_columns(&mut self, width: usize) {
        let (header, table) = (&mut self.sheet.header, &mut self.rows.table);
        let named = header.filled().last().map_or(0, |(last, _)| last + 1);
        let is_question = |column: usize| {
            let mut texts = table.rows.column(column).filter(|text| !text.is_empty());
            let first = texts.next().unwrap_or_default();
            let is_word = |word: &&str| word.len() > 1 && word.chars().all(char::is_alphabetic);
            first.split(' ').filter(is_word).count() > 1 && texts.all(|text| text == first)
        };
        let has_unnamed = (1..header.cells.len()).contains(&named) && width > named + 1;
        if !has_unnamed || !(named..width).step_by(2).all(is_question) {
            return;
        }
        let pairs = 1..=(width - named).div_ceil(2);
        let names =
            pairs.flat_map(|number| [format!("asked {number}"), format!("answer {number}")]);
        header.cells.splice(named.., names.clone());
        table.columns.splice(named.., names);
        self.rows.row_errors.clear();
    }

    /// Drops the rows that repeat the header, and those above them that resemble the first
    /// section's title.
    fn join_sections(&mut self, repeated_headers: &[usize]) {
        let table = &self.rows.table;
        let first_word = |text: &str| text.split(' ').next().map(str::to_lowercase);
        let is_like = |&(row, title): &(usize, &Row)| {
            let filled = table.cells(row).filter(|cell| !cell.is_empty()).count();
            let opening = title.filled().next().map_or("", |(_, cell)| cell);
            filled == title.filled().count()
                && (first_word(self.rows.first_cell(row)) == first_word(opening)
                    || (filled == 1 && self.sheet.header.filled().count() > 2))
        };
        let mut dropped = BTreeSet::new();
        for &header in repeated_headers {
            let above = (0..header).rev().zip(self.sheet.titles.iter().rev());
            dropped.extend(above.take_while(is_like).map(|(row, _)| row).chain([header]));
        }
        let above = repeated_headers.iter().filter_map(|header| header.checked_sub(1));
        self.lines_above_headers = above.map(|row| self.rows.lines[row]).collect();
        self.section_lines = dropped.iter().map(|&row| self.rows.lines[row]).collect();
        if !dropped.is_empty() {
            self.rows.keep_rows(|row| !dropped.contains(&row));
        }
    }

    fn keep_columns(&mut self, is_kept: &[bool]) {
        let kept: Vec<_> = (0..is_kept.len()).filter(|&column| is_kept[column]).collect();
        self.rows.table.keep_columns(|column| is_kept[column]);
        let header = &mut self.sheet.header.cells;
        *header = kept.iter().map(|&column| header[column].clone()).collect();
        let reindex =
            |((line, column), formula)| Some(((line, kept.binary_search(&column).ok()?), formula));
        self.rows.formulas = self.rows.formulas.drain().filter_map(reindex).collect();
    }

    fn encoding_warning(&self) -> Option<String> {
        let cells = (0..self.rows.lines.len()).flat_map(|row| self.rows.table.cells(row));
        let mut cells = cells.chain(self.rows.table.columns.iter().map(String::as_str));
        let Some(guess) = self.sheet.guessed_encoding else {
            let damaged = cells.find(|cell| cell.contains(char::REPLACEMENT_CHARACTER))?;
            return Some(format!(
                "{} has bytes that are no letters in its encoding, as in \"{}\"; save it again as \
                 UTF-8, or change `encoding`",
                self.sheet.path().display(),
                excerpt(damaged)
            ));
        };
        let example = cells.find(|cell| !cell.is_ascii())?;
        Some(format!(
            "{} is not in Unicode, so it was read as {}, which gives \"{}\"; if that is right, set \
             encoding = \"{1}\", and otherwise try another, such as \"windows-1250\" or \
             \"macintosh\"",
            self.sheet.path().display(),
            guess.name().to_lowercase(),
            excerpt(example)
        ))
    }

    /// Describes how the file was interpreted.
    pub fn notice(&self) -> String {
        let sheet = &self.sheet;
        let name = sheet.sheet_names.first().map(|name| format!(", sheet `{}`", excerpt(name)));
        let rows = format!(
            "{}{}: {}",
            sheet.path().display(),
            name.unwrap_or_default(),
            pluralize(self.rows.lines.len(), "row")
        );
        let title = match sheet.titles.len() {
            0 => String::new(),
            rows => format!(" ({} above it taken as a title)", pluralize(rows, "row")),
        };
        let lines: Vec<_> = self.section_lines.iter().map(|&line| line as i64).collect();
        let sections = if lines.is_empty() {
            String::new()
        } else {
            format!(", without the lines that open a later section ({})", format_ranges(&lines))
        };
        if sheet.has_header {
            format!("{rows} below the header on line {}{title}{sections}", sheet.header.line)
        } else {
            format!("{rows} and no header")
        }
    }

    /// See [`classify_rows`].
    pub fn classify_rows(
        &self,
        id: Option<usize>,
        is_known_person: impl Fn(usize) -> bool,
    ) -> Vec<RowStatus> {
        let is_above_header = |row: usize| self.lines_above_headers.contains(&self.rows.lines[row]);
        classify_rows(&self.rows.table, id, is_known_person, is_above_header)
    }

    /// Drops the rows that are left out, and reports them.
    pub fn drop_unused_rows(
        &mut self,
        statuses: &[RowStatus],
        holds_answer: impl Fn(&FileRows, usize) -> bool,
    ) -> Messages {
        let describe = |row: usize| (self.rows.lines[row], self.rows.first_cell(row).to_owned());
        let file = self.sheet.path().file_name().unwrap_or_default().to_string_lossy();
        let messages =
            row_status::report(&file, statuses, describe, |row| holds_answer(&self.rows, row));
        if !statuses.iter().all(|status| status.is_used()) {
            self.rows.keep_rows(|row| statuses[row].is_used());
        }
        messages
    }
}

impl FileRows {
    /// A cell as it was typed: `=8/(3-8/3)` is an answer, though a workbook shows 24.
    pub fn typed(&self, row: usize, column: usize) -> &str {
        let formula = self.formulas.get(&(self.lines[row], column));
        formula.map_or_else(|| self.table.rows.cell(row, column), String::as_str)
    }

    /// Replaces a workbook's 0.9 with `90%`, since it would pass for a low grade.
    pub fn restore_percentages(&mut self) {
        self.formulas.retain(|_, typed| typed.ends_with('%'));
        if self.formulas.is_empty() {
            return;
        }
        let mut rows = TextGrid::default();
        for row in 0..self.lines.len() {
            rows.push((0..self.table.columns.len()).map(|column| self.typed(row, column)));
        }
        self.table.rows = rows;
    }

    /// By row, the typed text of a column's cells, where it differs from their value.
    pub fn formulas_in(&self, column: usize) -> HashMap<usize, String> {
        let in_column = self.formulas.iter().filter(|((_, index), _)| *index == column);
        in_column
            .filter_map(|((line, _), text)| {
                Some((self.lines.binary_search(line).ok()?, text.clone()))
            })
            .collect()
    }

    pub fn first_cell(&self, row: usize) -> &str {
        self.table.cells(row).find(|cell| !cell.is_empty()).unwrap_or_default()
    }

    fn keep_rows(&mut self, is_kept: impl Fn(usize) -> bool) {
        let kept: Vec<_> = (0..self.lines.len()).filter(|&row| is_kept(row)).collect();
        self.table.keep_rows(is_kept);
        self.lines = kept.iter().map(|&row| self.lines[row]).collect();
        for (row, cause) in std::mem::take(&mut self.row_errors) {
            if let Ok(index) = kept.binary_search(&row) {
                self.row_errors.insert(index, cause);
            }
        }
    }
}

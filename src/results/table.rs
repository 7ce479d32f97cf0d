//! Reading tables back, row by row, perhaps after a spreadsheet has saved them again.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::csv_cells::strip_formula_guard;
use super::{CellType, Checksum, Dialect, FileRecord, ReadRecord, RowBuffer, Schema, TableCell};
use crate::error::{BadRows, Error, Result};
use crate::spreadsheet::{self, Coercion, ReadHints, Row, SheetReader};
use crate::text::named::Named;
use crate::text::parse::excerpt;

const RESTORE_ADVICE: &str = "or `puzzlelab run` the config that wrote it, with --force";

/// One file of a table in a results folder.
#[derive(Clone, Copy)]
pub struct TableFile<'a> {
    pub dir: &'a Path,
    pub schema: &'a Schema,
    pub record: &'a FileRecord,
}

impl TableFile<'_> {
    pub fn path(&self) -> PathBuf {
        self.dir.join(&self.record.path)
    }

    /// Visits every row as an `R`. Each of `R`'s columns must be there, but for those that a release
    /// added at the end after this table was written: they read as empty.
    pub fn for_each_record<R: ReadRecord>(
        &self,
        mut visit: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        let is_added = |(name, _): &&(&str, CellType)| {
            R::ADDED_COLUMNS.contains(name)
                && !self.schema.columns.iter().any(|column| column == name)
        };
        let written = R::COLUMNS.len() - R::COLUMNS.iter().rev().take_while(is_added).count();
        let schema = Schema::new(R::TABLE, &R::COLUMNS[..written]);
        let mut reader = TableFile { schema: &schema, ..*self }.open()?;
        while let Some(mut cells) = reader.next_row()? {
            cells.resize_with(R::COLUMNS.len(), TableCell::default);
            match R::read(&cells) {
                Ok(record) => visit(record)?,
                Err(column) => reader.reject_row(
                    column,
                    &format!(
                        "which that column cannot hold; put back what was there, {RESTORE_ADVICE}"
                    ),
                ),
            }
        }
        Ok(())
    }

    /// Warnings about changes since the file was written. Saving a table again from a spreadsheet
    /// changes only its formatting, which is not reported.
    pub fn change_warnings(&self) -> Result<Vec<String>> {
        let path = self.path();
        if self.record.matches(&path) {
            return Ok(Vec::new());
        }
        let candidates_for = |&dialect: &Dialect| {
            [false, true].map(|needs_bom| {
                let mut hasher = Xxh3::new();
                hasher.update(&self.schema.with_bom(needs_bom).header(dialect));
                (RowBuffer::new(dialect), hasher)
            })
        };
        let mut candidates: Vec<_> = Dialect::ALL.iter().flat_map(candidates_for).collect();
        let mut rows = 0;
        let mut reader = self.open()?;
        while let Some(cells) = reader.next_row()? {
            rows += 1;
            for (row, hasher) in &mut candidates {
                row.clear();
                cells.iter().for_each(|cell| cell.write(row));
                row.end();
                hasher.update(row.bytes());
            }
        }
        let is_as_written = candidates
            .iter()
            .any(|(_, hasher)| Checksum::from_hasher(hasher) == self.record.checksum);
        let change = match self.record.rows {
            Some(written) if written != rows => {
                Some(format!("it has {rows} rows, but was written with {written}"))
            }
            _ if is_as_written => None,
            _ => Some("its values or their order are not those that were written".to_owned()),
        };
        let change = change.map(|change| {
            format!(
                "{}: {change}; the reports show it as it is now. To restore it, run the config \
                 that wrote it, with --force",
                self.record.path
            )
        });
        Ok(reader.rounding_warning.into_iter().chain(change).collect())
    }

    pub fn open(&self) -> Result<TableReader> {
        let path = self.path();
        if !path.exists() {
            return Err(Error::at(
                path.display(),
                "this table is missing; `puzzlelab run` its config to write it again",
            ));
        }
        let known: Vec<_> = self.schema.columns.iter().map(String::as_str).collect();
        let sheet = SheetReader::open(&path, &ReadHints { known: &known, ..ReadHints::NONE })?;
        let column = |(name, cell_type): (&String, CellType)| {
            let found = sheet.column(name)?.or(sheet.column(&format!("'{name}"))?);
            let index = found.ok_or_else(|| {
                sheet.header_error(format!(
                    "the column `{name}` is missing; put it back, {RESTORE_ADVICE}"
                ))
            })?;
            Ok(Column { name: name.clone(), cell_type, index })
        };
        let columns = self.schema.columns.iter().zip(self.schema.cell_types()).map(column);
        Ok(TableReader {
            name: self.record.path.clone(),
            columns: columns.collect::<Result<_>>()?,
            sheet,
            row: Row { line: 0, cells: Vec::new() },
            bad_rows: BadRows::default(),
            rounding_warning: None,
            decimal_mark: OnceCell::new(),
        })
    }
}

/// Yields the valid rows of a file, and fails at its end if any were invalid.
pub struct TableReader {
    /// The file's path in its results folder.
    name: String,
    columns: Vec<Column>,
    sheet: SheetReader,
    row: Row,
    bad_rows: BadRows,
    /// A warning, once some number has lost digits.
    rounding_warning: Option<String>,
    /// Inferred from the whole file, and only once some number is ambiguous.
    decimal_mark: OnceCell<Option<char>>,
}

struct Column {
    name: String,
    cell_type: CellType,
    /// Its index in the file, whose columns may have been reordered.
    index: usize,
}

impl TableReader {
    pub fn next_row(&mut self) -> Result<Option<Vec<TableCell>>> {
        while let Some(row) = self.sheet.next_row()? {
            self.row = row;
            if let Some(cause) = self.sheet.overflow_error(&self.row) {
                self.bad_rows.add(self.sheet.path(), self.row.line, cause);
            } else if let Some(cells) = (0..self.columns.len()).map(|at| self.cell(at)).collect() {
                return Ok(Some(cells));
            }
        }
        std::mem::take(&mut self.bad_rows).finish(self.sheet.path()).map(|()| None)
    }

    fn cell(&mut self, column: usize) -> Option<TableCell> {
        let Column { name, cell_type, index } = &self.columns[column];
        let text = self.row.cell(*index);
        let ambiguous_mark = if *cell_type == CellType::Decimal {
            spreadsheet::number::ambiguous_separator(text)
        } else {
            None
        };
        let decimal_mark = ambiguous_mark
            .and_then(|_| *self.decimal_mark.get_or_init(|| self.find_decimal_mark()));
        let read = match (ambiguous_mark, decimal_mark) {
            (Some(','), None) => Err(format!(
                "whose comma may group thousands or begin a fraction; save it without thousands separators, {RESTORE_ADVICE}"
            )),
            (Some(mark), Some(decimal)) if mark != decimal => {
                read_cell(&text.replace(mark, ""), *cell_type)
            }
            _ => read_cell(text, *cell_type),
        };
        if matches!(read, Ok((_, true))) && self.rounding_warning.is_none() {
            self.rounding_warning = Some(format!(
                "{}:{}: a spreadsheet turned `{name}` into the rounded number {text}; the reports \
                 show it so. For exact figures, run the config that wrote it, with --force",
                self.name, self.row.line
            ));
        }
        read.map(|(cell, _)| cell).map_err(|cause| self.reject_row(column, &cause)).ok()
    }

    fn find_decimal_mark(&self) -> Option<char> {
        let known: Vec<_> = self.columns.iter().map(|column| column.name.as_str()).collect();
        let mut sheet =
            SheetReader::open(self.sheet.path(), &ReadHints { known: &known, ..ReadHints::NONE })
                .ok()?;
        while let Some(row) = sheet.next_row().ok()? {
            let mark = |column: &Column| {
                spreadsheet::number::decimal_separator(
                    row.cell(column.index),
                    column.cell_type == CellType::Integer,
                )
            };
            let mut numbers =
                self.columns.iter().filter(|column| column.cell_type != CellType::Text);
            if let Some(mark) = numbers.find_map(mark) {
                return Some(mark);
            }
        }
        // Locales with a decimal comma separate cells with semicolons.
        (sheet.delimiter == Some(b';')).then_some(',')
    }

    /// Records the current row as invalid because of one cell.
    fn reject_row(&mut self, column: usize, cause: &str) {
        let Column { name, index, .. } = &self.columns[column];
        let cause = format!("`{name}` is {:?}, {cause}", excerpt(self.row.cell(*index)));
        self.bad_rows.add(self.sheet.path(), self.row.line, cause);
    }
}

/// The cell, and whether it has lost digits.
fn read_cell(text: &str, cell_type: CellType) -> Result<(TableCell, bool), String> {
    if text.is_empty() || cell_type == CellType::Text {
        return Ok((TableCell { text: strip_formula_guard(text).to_owned(), number: None }, false));
    }
    if let "inf" | "-inf" = text {
        return Ok((TableCell { text: text.to_owned(), number: text.parse().ok() }, false));
    }
    if let (CellType::Integer, Ok(number)) = (cell_type, text.parse::<i64>()) {
        return Ok((TableCell { text: number.to_string(), number: Some(number as f64) }, false));
    }
    let digits = spreadsheet::number::parse(text, cell_type == CellType::Integer)
        .filter(|digits| digits.integer.len() <= 100);
    let digits = digits.ok_or_else(|| match spreadsheet::detect_coercion(text) {
        Some(damage) if damage != Coercion::Number => {
            format!(
                "which a spreadsheet turned into {damage}; type the number again, {RESTORE_ADVICE}"
            )
        }
        _ => "which is not a number".to_owned(),
    })?;
    let text = match cell_type {
        CellType::Decimal => format!("{}.{:0<4}", digits.integer, digits.fraction),
        _ if digits.fraction.is_empty() => digits.integer,
        _ => return Err("which is not a whole number".into()),
    };
    Ok((TableCell { number: text.parse().ok(), text }, digits.is_rounded))
}

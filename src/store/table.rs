//! Reading tables back, row by row, perhaps after a spreadsheet has saved them again.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::cells::unguarded;
use super::{CellType, Checksum, Dialect, FileRecord, ReadRecord, Rows, Schema};
use crate::failure::{BadRows, Failure, Result};
use crate::sheet::{self, Damage, Hints, Sheet};
use crate::text::named::Named;
use crate::text::typed::excerpt;

const RESTORE: &str = "or `puzzlelab run` the config with --force";

/// A cell in the program's own spelling, with a decimal point.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub number: Option<f64>,
}

/// One file of a table in a results folder.
#[derive(Clone, Copy)]
pub struct TableFile<'a> {
    pub dir: &'a Path,
    pub schema: &'a Schema,
    pub record: &'a FileRecord,
}

/// What a reader makes of a row.
enum Taken {
    Next,
    Enough,
    /// The cell at this place holds what its column cannot.
    Unfit(usize),
}

impl TableFile<'_> {
    pub fn path(&self) -> PathBuf {
        self.dir.join(&self.record.path)
    }

    /// Visits every row, with its cells in the schema's order.
    pub fn each_row(&self, mut visit: impl FnMut(&[Cell]) -> Result<()>) -> Result<()> {
        self.read(self.schema, |cells| visit(cells).map(|()| Taken::Next)).map(drop)
    }

    pub fn first_rows(&self, most: usize) -> Result<Vec<Vec<Cell>>> {
        let mut rows = Vec::new();
        self.read(self.schema, |cells| {
            rows.push(cells.to_vec());
            Ok(if rows.len() < most { Taken::Next } else { Taken::Enough })
        })?;
        Ok(rows)
    }

    /// Visits every row as an `R`. Each of `R`'s columns must be there.
    pub fn each_record<R: ReadRecord>(&self, mut visit: impl FnMut(R) -> Result<()>) -> Result<()> {
        let take = |cells: &[Cell]| match R::read(cells) {
            Ok(record) => visit(record).map(|()| Taken::Next),
            Err(place) => Ok(Taken::Unfit(place)),
        };
        self.read(&R::schema(), take).map(drop)
    }

    /// Warnings about what has changed since the file was written. Saving a table again changes
    /// only its spelling, which deserves no word.
    pub fn changes(&self) -> Result<Vec<String>> {
        let path = self.path();
        if self.record.matches(&path) {
            return Ok(Vec::new());
        }
        let respelling = |&dialect: &Dialect| {
            [false, true].map(|needs_bom| {
                let mut hasher = Xxh3::new();
                hasher.update(&self.schema.with_bom(needs_bom).header(dialect));
                (Rows::new(dialect), hasher)
            })
        };
        let mut respellings = Vec::from_iter(Dialect::ALL.iter().flat_map(respelling));
        let mut rows = 0;
        let rounded = self.read(self.schema, |cells| {
            rows += 1;
            for (row, hasher) in &mut respellings {
                row.clear();
                cells.iter().for_each(|cell| cell.write(row));
                row.end();
                hasher.update(row.bytes());
            }
            Ok(Taken::Next)
        })?;
        let is_as_written =
            respellings.iter().any(|(_, hasher)| Checksum::so_far(hasher) == self.record.checksum);
        let change = match self.record.rows {
            Some(written) if written != rows => {
                Some(format!("it has {rows} rows, but was written with {written}"))
            }
            _ if is_as_written => None,
            _ => Some("its values or their order are not those that were written".to_owned()),
        };
        let change = change.map(|change| {
            format!(
                "{}: {change}; the reports show it as it is now. Run the config with --force to \
                 restore it",
                self.record.path
            )
        });
        Ok(rounded.into_iter().chain(change).collect())
    }

    /// Returns a warning if some number has lost digits.
    fn read(
        &self,
        schema: &Schema,
        mut take: impl FnMut(&[Cell]) -> Result<Taken>,
    ) -> Result<Option<String>> {
        let path = self.path();
        let (mut sheet, places) = open(&path, schema)?;
        let cell_types = schema.cell_types();
        let mut bad_rows = BadRows::default();
        let mut rounded = None;
        while let Some(row) = sheet.next_row()? {
            let quoted = |column: usize| {
                format!("`{}` is {:?}", schema.columns[column], excerpt(row.cell(places[column])))
            };
            let read = |column: usize| {
                let text = row.cell(places[column]);
                let (cell, is_rounded) = read_cell(text, cell_types[column])
                    .map_err(|cause| format!("{}, {cause}", quoted(column)))?;
                if is_rounded && rounded.is_none() {
                    rounded = Some(format!(
                        "{}:{}: a spreadsheet turned `{}` into the rounded number {text}; the \
                         reports show it so. Run the config with --force for exact figures",
                        self.record.path, row.line, schema.columns[column]
                    ));
                }
                Ok(cell)
            };
            let cells: std::result::Result<Vec<Cell>, String> =
                sheet.overflow(&row).map_or_else(|| (0..places.len()).map(read).collect(), Err);
            match cells.map(|cells| take(&cells)) {
                Ok(Ok(Taken::Next)) => {}
                Ok(Ok(Taken::Enough)) => break,
                Ok(Ok(Taken::Unfit(column))) => {
                    let cause = "which that column cannot hold; put back what was there,";
                    bad_rows.add(&path, row.line, format!("{}, {cause} {RESTORE}", quoted(column)));
                }
                Ok(Err(failure)) => return Err(failure),
                Err(cause) => bad_rows.add(&path, row.line, cause),
            }
        }
        bad_rows.finish(&path).map(|()| rounded)
    }
}

/// The file at its header, and where it has each of the schema's columns.
fn open(path: &Path, schema: &Schema) -> Result<(Sheet, Vec<usize>)> {
    if !path.exists() {
        return Err(Failure::at(
            path.display(),
            "this table is missing; `puzzlelab run` its config to write it again",
        ));
    }
    let known = Vec::from_iter(schema.columns.iter().map(String::as_str));
    let sheet = Sheet::open(path, &Hints { known: &known, ..Hints::NONE })?;
    let place_of = |column: &String| {
        let found = sheet.column(column)?.or(sheet.column(&format!("'{column}"))?);
        found.ok_or_else(|| {
            sheet.at_header(format!("the column `{column}` is missing; put it back, {RESTORE}"))
        })
    };
    let places = schema.columns.iter().map(place_of).collect::<Result<_>>()?;
    Ok((sheet, places))
}

impl Cell {
    pub fn write(&self, rows: &mut Rows) {
        if self.number.is_some() {
            rows.plain_decimal(&self.text);
        } else {
            rows.user_text(&self.text);
        }
    }
}

/// The cell, and whether it has lost digits.
fn read_cell(text: &str, cell_type: CellType) -> std::result::Result<(Cell, bool), String> {
    if text.is_empty() || cell_type == CellType::Text {
        return Ok((Cell { text: unguarded(text).to_owned(), number: None }, false));
    }
    if let (CellType::Whole, Ok(number)) = (cell_type, text.parse::<i64>()) {
        return Ok((Cell { text: number.to_string(), number: Some(number as f64) }, false));
    }
    let digits = sheet::number::read(text, cell_type == CellType::Whole)
        .filter(|digits| digits.whole.len() <= 100);
    let digits = digits.ok_or_else(|| match sheet::turned_into(text) {
        Some(damage) if damage != Damage::Number => {
            format!("which a spreadsheet turned into {damage}; type the number again, {RESTORE}")
        }
        _ => "which is not a number".to_owned(),
    })?;
    let text = match cell_type {
        CellType::Decimal => format!("{}.{:0<4}", digits.whole, digits.fraction),
        _ if digits.fraction.is_empty() => digits.whole,
        _ => return Err("which is not a whole number".into()),
    };
    Ok((Cell { number: text.parse().ok(), text }, digits.is_rounded))
}

//! Reading tables back, perhaps after a spreadsheet has saved them again.

use std::path::Path;

use super::cells::unguarded;
use super::{CellType, Checksum, Dialect, FileRecord, Role, Rows, Schema};
use crate::console;
use crate::failure::{BadRows, Failure, Result};
use crate::sheet::{self, Sheet};
use crate::text::named::Named;
use crate::text::typed::excerpt;

/// A cell in the program's own spelling, with a decimal point.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cell {
    pub text: String,
    pub number: Option<f64>,
}

/// Visits the rows of one file, with cells in the schema's order.
pub fn each_row(
    dir: &Path,
    schema: &Schema,
    file: &FileRecord,
    mut visit: impl FnMut(Vec<Cell>) -> Result<()>,
) -> Result<()> {
    let path = dir.join(&file.path);
    if !path.exists() {
        return Err(Failure::at(
            path.display(),
            "this table is missing; `puzzlelab run` its config to write it again",
        ));
    }
    let mut sheet =
        Sheet::open(&path, &schema.columns.iter().map(String::as_str).collect::<Vec<_>>())?;
    let place_of = |column: &String| {
        let found = sheet.column(column)?.or(sheet.column(&format!("'{column}"))?);
        found.ok_or_else(|| {
            sheet.at_header(format!(
                "the column `{column}` is missing; put it back, or `puzzlelab run` the config \
                 with --force"
            ))
        })
    };
    let places = schema.columns.iter().map(place_of).collect::<Result<Vec<_>>>()?;
    let cell_types = schema.cell_types();
    let mut bad_rows = BadRows::default();
    let mut rows = 0;
    let mut rounded = None;
    while let Some(row) = sheet.next_row()? {
        rows += 1;
        let read = |column: usize| {
            let name = &schema.columns[column];
            let text = row.cell(places[column]);
            let (cell, is_rounded) = read_cell(text, cell_types[column])
                .map_err(|cause| format!("`{name}` is {:?}, {cause}", excerpt(text)))?;
            if is_rounded && rounded.is_none() {
                rounded = Some(format!(
                    "{}:{}: a spreadsheet turned `{name}` into the rounded number {text}",
                    path.display(),
                    row.line
                ));
            }
            Ok(cell)
        };
        match sheet.overflow(&row).map_or_else(|| (0..places.len()).map(read).collect(), Err) {
            Ok(cells) => visit(cells)?,
            Err(cause) => bad_rows.add(&path, row.line, cause),
        }
    }
    bad_rows.finish(&path)?;
    if let Some(rounded) = rounded {
        console::warn(format!(
            "{rounded}; the reports show it so. Run the config with --force for exact figures"
        ));
    }
    if let Some(written) =
        file.rows.filter(|&written| written != rows && file.role == Role::LongTable)
    {
        warn_of_edit(&path, &format!("it has {rows} rows, but was written with {written}"));
    }
    Ok(())
}

fn warn_of_edit(path: &Path, change: &str) {
    console::warn(format!(
        "{}: {change}; the reports show it as it is now. Run the config with --force to restore it",
        path.display()
    ));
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
        .filter(|digits| digits.whole.len() <= 40);
    let digits = digits.ok_or_else(|| match sheet::turned_into(text) {
        Some(kind) if kind != "a number" => format!(
            "which a spreadsheet turned into {kind}; type the number again, or run the config \
             with --force"
        ),
        _ => "which is not a number".to_owned(),
    })?;
    let text = match cell_type {
        CellType::Decimal => format!("{}.{:0<4}", digits.whole, digits.fraction),
        _ if digits.fraction.is_empty() => digits.whole,
        _ => return Err("which is not a whole number".into()),
    };
    Ok((Cell { number: text.parse().ok(), text }, digits.is_rounded))
}

/// A summary table, in memory.
#[derive(Debug, Clone, Default)]
pub struct Table {
    pub schema: Schema,
    pub cells: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    schema: &'a Schema,
    cells: &'a [Cell],
}

impl Table {
    pub fn read(dir: &Path, schema: &Schema, file: &FileRecord) -> Result<Self> {
        let mut table = Self { schema: schema.clone(), cells: Vec::new() };
        each_row(dir, schema, file, |row| {
            table.cells.push(row);
            Ok(())
        })?;
        // Saving a table again changes only its spelling. Anything more deserves a word.
        let is_as_written = |&dialect: &Dialect| {
            Checksum::of([&schema.header(dialect), table.to_rows(dialect).bytes()].concat())
                == file.checksum
        };
        if !Dialect::ALL.iter().any(is_as_written) {
            warn_of_edit(
                &dir.join(&file.path),
                "its values or their order are not those that were written",
            );
        }
        Ok(table)
    }

    pub fn to_rows(&self, dialect: Dialect) -> Rows {
        let mut rows = Rows::new(dialect);
        for cells in &self.cells {
            for cell in cells {
                if cell.number.is_some() {
                    rows.plain_decimal(&cell.text)
                } else {
                    rows.user_text(&cell.text)
                };
            }
            rows.end();
        }
        rows
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        self.cells.iter().map(|cells| Row { schema: &self.schema, cells })
    }
}

impl<'a> Row<'a> {
    fn cell(self, column: &str) -> Option<&'a Cell> {
        self.cells.get(self.schema.columns.iter().position(|name| name == column)?)
    }

    pub fn text(self, column: &str) -> &'a str {
        self.cell(column).map_or("", |cell| &cell.text)
    }

    pub fn number(self, column: &str) -> Option<f64> {
        self.cell(column)?.number
    }
}

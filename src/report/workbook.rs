//! `report.xlsx`: the tables as sheets, with real numbers and with text that stays text.

use std::collections::HashSet;
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::comparison::Comparison;
use super::contain::contain;
use super::results::Results;
use crate::failure::{Failure, Result};
use crate::store::{Cell, CellType, Manifest, Role, SPREADSHEET_ROWS, Schema, Table, each_row};
use crate::text::words::{counted, grouped};

const MOST_LONG_ROWS: u64 = 200_000;
/// What a spreadsheet holds: digits in a number, characters in a cell and in a sheet's name.
const MOST_DIGITS: usize = 15;
const MOST_CHARACTERS: usize = 32_767;
const MOST_NAME_CHARACTERS: usize = 31;
const WIDEST_COLUMN: usize = 60;

fn unwritable(cause: impl std::fmt::Display) -> Failure {
    Failure::at(
        super::WORKBOOK,
        format!(
            "cannot write it: {cause}; check that the disk has room, or set reports = [\"html\"]"
        ),
    )
}

impl From<XlsxError> for Failure {
    fn from(error: XlsxError) -> Self {
        unwritable(error)
    }
}

pub fn write(
    path: &Path,
    dir: &Path,
    manifest: &Manifest,
    all: &[Results],
    comparisons: &[Comparison],
) -> Result<()> {
    let bytes = contain(|| assemble(path.parent().unwrap_or(dir), dir, manifest, all, comparisons));
    std::fs::write(path, bytes.map_err(unwritable)??).map_err(Failure::writing(path))
}

fn assemble(
    scratch: &Path,
    dir: &Path,
    manifest: &Manifest,
    all: &[Results],
    comparisons: &[Comparison],
) -> Result<Vec<u8>> {
    let mut book = Book {
        workbook: Workbook::new(),
        names: HashSet::from(["about".into()]),
        contents: Vec::new(),
    };
    book.workbook.set_tempdir(scratch)?;
    // A fixed date keeps the file the same on every run.
    book.workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    book.workbook.add_worksheet().set_name("About")?;
    for comparison in comparisons {
        book.add_summary("", &comparison.table)?;
    }
    for results in all {
        results.summaries.iter().try_for_each(|table| book.add_summary(results.name(), table))?;
        for schema in &results.record.tables {
            let parts = manifest
                .parts(results.name(), &schema.name)
                .filter(|file| file.role == Role::LongTable);
            match parts.clone().map(|file| file.rows.unwrap_or(0)).reduce(|a, b| a + b) {
                None => {}
                Some(rows) if rows > MOST_LONG_ROWS => {
                    book.leave_out(results.name(), schema, &too_long(rows, MOST_LONG_ROWS))
                }
                Some(_) if parts.clone().any(|file| !dir.join(&file.path).exists()) => {
                    book.leave_out(results.name(), schema, "its file is missing")
                }
                Some(_) => book.add(results.name(), schema, Role::LongTable, |sheet| {
                    parts.clone().try_for_each(|file| {
                        each_row(dir, schema, file, |cells| sheet.add_row(&cells))
                    })
                })?,
            }
        }
    }
    book.fill_about(&manifest.title)?;
    Ok(book.workbook.save_to_buffer()?)
}

fn too_long(rows: u64, limit: u64) -> String {
    format!(
        "it has {}, and the limit here is {}; open the CSV file",
        counted(rows, "row"),
        grouped(limit)
    )
}

struct Book {
    workbook: Workbook,
    names: HashSet<String>,
    /// For the first sheet: each table's file, its sheet, and a note.
    contents: Vec<[String; 3]>,
}

fn file_of(experiment: &str, schema: &Schema) -> String {
    crate::store::path_in(Some(experiment).filter(|name| !name.is_empty()), &schema.file_name(1))
}

impl Book {
    fn add_summary(&mut self, experiment: &str, table: &Table) -> Result<()> {
        if table.cells.len() as u64 > SPREADSHEET_ROWS {
            self.leave_out(
                experiment,
                &table.schema,
                &too_long(table.cells.len() as u64, SPREADSHEET_ROWS),
            );
            return Ok(());
        }
        self.add(experiment, &table.schema, Role::Summary, |sheet| {
            table.cells.iter().try_for_each(|cells| sheet.add_row(cells))
        })
    }

    fn leave_out(&mut self, experiment: &str, schema: &Schema, reason: &str) {
        self.contents.push([file_of(experiment, schema), "left out".into(), reason.to_owned()]);
    }

    fn add(
        &mut self,
        experiment: &str,
        schema: &Schema,
        role: Role,
        fill: impl FnOnce(&mut Sheet) -> Result<()>,
    ) -> Result<()> {
        let name = self.unused_name(experiment, &schema.name);
        let worksheet = if role == Role::LongTable {
            self.workbook.add_worksheet_with_constant_memory()?
        } else {
            self.workbook.add_worksheet()
        };
        let mut sheet = Sheet::new(worksheet.set_name(&name)?, schema)?;
        fill(&mut sheet)?;
        let note = sheet.finish()?;
        self.contents.push([file_of(experiment, schema), name, note]);
        Ok(())
    }

    fn unused_name(&mut self, experiment: &str, table: &str) -> String {
        let name = |attempt: u32| {
            let ending =
                if attempt == 1 { format!(" {table}") } else { format!("~{attempt} {table}") };
            let start: String = experiment
                .chars()
                .take(MOST_NAME_CHARACTERS.saturating_sub(ending.len()))
                .collect();
            (start + &ending).trim().to_owned()
        };
        (1..).map(name).find(|name| self.names.insert(name.to_lowercase())).unwrap_or_default()
    }

    fn fill_about(&mut self, title: &str) -> Result<()> {
        let about = self.workbook.worksheet_from_index(0)?;
        let bold = Format::new().set_bold();
        about.write_string_with_format(0, 0, fitted(title), &bold.clone().set_font_size(16))?;
        about.write_string(
            1,
            0,
            "A spreadsheet rounds numbers of more than 15 digits, so those are stored as text.",
        )?;
        about.write_row_with_format(3, 0, ["table", "sheet", "note"], &bold)?;
        for (row, cells) in (4..).zip(&self.contents) {
            about.write_row(row, 0, cells)?;
        }
        for column in 0..3 {
            let widest =
                self.contents.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
            about.set_column_width(column as u16, (widest + 4) as f64)?;
        }
        Ok(())
    }
}

fn fitted(text: &str) -> &str {
    text.char_indices().nth(MOST_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

struct Sheet<'a> {
    worksheet: &'a mut Worksheet,
    widths: Vec<usize>,
    rows: u32,
    is_cut: bool,
}

impl<'a> Sheet<'a> {
    fn new(worksheet: &'a mut Worksheet, schema: &Schema) -> Result<Self> {
        let header = Format::new().set_bold().set_background_color("#DDEBF5");
        for ((column, name), cell_type) in (0..).zip(&schema.columns).zip(schema.cell_types()) {
            let pattern = match cell_type {
                CellType::Whole => "0",
                CellType::Decimal => "0.0000",
                CellType::Text => "@",
            };
            worksheet.set_column_format(column, &Format::new().set_num_format(pattern))?;
            worksheet.write_string_with_format(0, column, fitted(name), &header)?;
        }
        worksheet.set_freeze_panes(1, 0)?;
        // The extra room is for the filter's button.
        Ok(Self {
            worksheet,
            widths: schema.columns.iter().map(|name| name.chars().count() + 3).collect(),
            rows: 0,
            is_cut: false,
        })
    }

    fn add_row(&mut self, cells: &[Cell]) -> Result<()> {
        self.rows += 1;
        for ((column, cell), width) in (0..).zip(cells).zip(&mut self.widths) {
            let significant =
                if cell.text.contains('.') { cell.text.trim_end_matches('0') } else { &cell.text };
            match cell.number {
                _ if cell.text.is_empty() => continue,
                Some(number)
                    if significant.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS =>
                {
                    self.worksheet.write_number(self.rows, column, number)?
                }
                _ => self.worksheet.write_string(self.rows, column, fitted(&cell.text))?,
            };
            let length = cell.text.chars().count();
            // Capitals, which pendants are made of, are wider than digits.
            *width = (*width).max(if cell.number.is_some() { length } else { length * 5 / 4 });
            self.is_cut |= length > MOST_CHARACTERS;
        }
        Ok(())
    }

    /// Returns the sheet's note.
    fn finish(self) -> Result<String> {
        self.worksheet.autofilter(0, 0, self.rows, self.widths.len().saturating_sub(1) as u16)?;
        for (column, &width) in (0..).zip(&self.widths) {
            self.worksheet.set_column_width(column, (width.min(WIDEST_COLUMN) + 2) as f64)?;
        }
        Ok(counted(self.rows, "row")
            + if self.is_cut {
                "; text too long for a cell is cut, and is whole in the CSV file"
            } else {
                ""
            })
    }
}

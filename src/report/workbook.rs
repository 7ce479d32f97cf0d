//! `report.xlsx`: the tables as sheets, with real numbers and with text that stays text.

use std::collections::HashSet;
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::Contents;
use super::contain::contain;
use super::family::Topic;
use crate::failure::{Failure, Result};
use crate::store::ReportFormat;
use crate::store::{Cell, CellType, Role, SPREADSHEET_ROWS, path_in};
use crate::table::Comparison;
use crate::table::{FOLDER, OwnTable, Style, Table};
use crate::text::words::{counted, grouped};

const MOST_LONG_ROWS: u64 = 200_000;
/// What a spreadsheet holds: digits in a number, and UTF-16 units in a cell and in a sheet's name.
const MOST_DIGITS: usize = 15;
const MOST_UNITS: usize = 32_767;
const MOST_NAME_UNITS: usize = 31;
const WIDEST_COLUMN: usize = 60;

/// A sheet waits in memory, or in a file that stays open until the workbook is saved. A Mac lets a
/// program have only 256 files open.
const MOST_MEMORY: u64 = 150 << 20;
const MOST_OPEN_FILES: u32 = 100;
/// A sheet that would take more memory than this prefers a file.
const LARGE_SHEET: u64 = 2 << 20;

fn unwritable(cause: impl std::fmt::Display, is_about_disk: bool) -> Failure {
    let check = if is_about_disk { "check that the disk has room, or " } else { "" };
    Failure::at(
        ReportFormat::Xlsx.file_name(),
        format!("cannot write it: {cause}; {check}set reports = [\"html\"] under [output]"),
    )
}

impl From<XlsxError> for Failure {
    fn from(error: XlsxError) -> Self {
        unwritable(&error, matches!(error, XlsxError::IoError(_) | XlsxError::ZipError(_)))
    }
}

/// Returns warnings about the long tables that it read.
pub fn write(path: &Path, contents: &Contents, topics: &[Topic]) -> Result<Vec<String>> {
    contain(|| assemble(path, contents, topics)).map_err(|cause| unwritable(cause, true))?
}

fn assemble(path: &Path, contents: &Contents, topics: &[Topic]) -> Result<Vec<String>> {
    // Excel keeps the name "History" for itself.
    let mut book =
        Book { names: HashSet::from(["about", "history"].map(String::from)), ..Book::default() };
    book.workbook.set_tempdir(path.parent().unwrap_or(path))?;
    // A fixed date keeps the file the same on every run.
    book.workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    book.workbook.add_worksheet().set_name("About")?;
    for OwnTable { spec, table } in contents.tables {
        book.add(Some(FOLDER), ("", &spec.name), table, &spec.style, MOST_LONG_ROWS)?;
    }
    let plain = Style::default();
    for Comparison { family, name, table } in contents.comparisons {
        let family = family.as_deref();
        book.add(family, (family.unwrap_or_default(), name), table, &plain, SPREADSHEET_ROWS)?;
    }
    for topic in topics {
        let Some(results) = topic.experiment() else {
            let note = "the tables of each combination are CSV files in a folder of its own";
            book.contents.push([format!("{}/…", topic.name()), "left out".into(), note.into()]);
            continue;
        };
        let mut files = Vec::from_iter(results.files());
        files.sort_by_key(|file| file.record.role == Role::LongTable);
        files.dedup_by_key(|file| &file.schema.name);
        for file in files {
            let (experiment, name) = (results.name(), &*file.schema.name);
            let Some(table) = results.table(name) else { continue };
            let is_long = file.record.role == Role::LongTable;
            let most_rows = if is_long { MOST_LONG_ROWS } else { SPREADSHEET_ROWS };
            if book.add(Some(experiment), (experiment, name), &table, &plain, most_rows)? {
                book.warnings.extend(table.changes()?);
            }
        }
    }
    book.fill_about(&contents.manifest.title)?;
    book.workbook.save(path)?;
    Ok(book.warnings)
}

/// Roughly what a sheet takes in memory, its XML included.
fn memory_of(table: &Table) -> u64 {
    20_000 + 150 * table.rows() * table.columns.len() as u64 + 4 * table.bytes()
}

fn too_long(rows: u64, limit: u64) -> String {
    format!(
        "it has {}, and the limit here is {}; open the CSV file",
        counted(rows, "row"),
        grouped(limit)
    )
}

#[derive(Default)]
struct Book {
    workbook: Workbook,
    names: HashSet<String>,
    /// For the first sheet: each table's file, its sheet, and a note.
    contents: Vec<[String; 3]>,
    warnings: Vec<String>,
    memory: u64,
    open_files: u32,
}

impl Book {
    /// Gives the table in `folder` a sheet, which is named after its `owner` and itself, and returns
    /// whether there was room for it.
    fn add(
        &mut self,
        folder: Option<&str>,
        (owner, name): (&str, &str),
        table: &Table,
        style: &Style,
        most_rows: u64,
    ) -> Result<bool> {
        let file = path_in(folder, &format!("{name}.csv"));
        let memory = memory_of(table);
        let fits_memory = self.memory + memory <= MOST_MEMORY;
        let takes_file =
            self.open_files < MOST_OPEN_FILES && (memory > LARGE_SHEET || !fits_memory);
        let obstacle = if table.rows() > most_rows {
            Some(too_long(table.rows(), most_rows))
        } else if table.lacks_a_file() {
            Some("its file is missing".into())
        } else {
            (!takes_file && !fits_memory).then(|| "the workbook is full; open the CSV file".into())
        };
        if let Some(reason) = obstacle {
            self.contents.push([file, "left out".into(), reason]);
            return Ok(false);
        }
        let name = if owner.is_empty() {
            self.unused_name(name, "")
        } else {
            self.unused_name(owner, name)
        };
        let worksheet = if takes_file {
            self.open_files += 1;
            self.workbook.add_worksheet_with_constant_memory()?
        } else {
            self.memory += memory;
            self.workbook.add_worksheet()
        };
        let mut sheet = Sheet::new(worksheet.set_name(&name)?, table, style)?;
        let mut scan = table.scan();
        while scan.advance()? {
            sheet.add_row((0..table.columns.len()).map(|at| style.cell(table, &mut scan, at)))?;
        }
        let note = sheet.finish()?;
        self.contents.push([file, name, note]);
        Ok(true)
    }

    fn unused_name(&mut self, experiment: &str, table: &str) -> String {
        let name = |attempt: u32| {
            let ending =
                if attempt == 1 { format!(" {table}") } else { format!("~{attempt} {table}") };
            let ending = ending.trim_end();
            let start = first_units(experiment, MOST_NAME_UNITS.saturating_sub(ending.len()));
            format!("{start}{ending}")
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
    first_units(text, MOST_UNITS)
}

/// As much of `text` as has at most this many UTF-16 units, which are what Excel counts.
fn first_units(text: &str, most: usize) -> &str {
    let mut units = 0;
    let too_many = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > most
    });
    too_many.map_or(text, |(end, _)| &text[..end])
}

struct Sheet<'a> {
    worksheet: &'a mut Worksheet,
    widths: Vec<usize>,
    rows: u32,
    is_cut: bool,
}

impl<'a> Sheet<'a> {
    fn new(worksheet: &'a mut Worksheet, table: &Table, style: &Style) -> Result<Self> {
        let header = Format::new().set_bold().set_background_color("#DDEBF5");
        let headings = Vec::from_iter(table.columns.iter().map(|it| style.heading(&it.name)));
        let places = "0".repeat(style.digits.unwrap_or(4).into());
        for ((column, heading), described) in (0..).zip(&headings).zip(&table.columns) {
            let pattern = match described.cell_type {
                CellType::Decimal if !places.is_empty() => &format!("0.{places}"),
                CellType::Whole | CellType::Decimal => "0",
                CellType::Text => "@",
            };
            worksheet.set_column_format(column, &Format::new().set_num_format(pattern))?;
            worksheet.write_string_with_format(0, column, fitted(heading), &header)?;
        }
        worksheet.set_freeze_panes(1, 0)?;
        // The extra room is for the filter's button.
        Ok(Self {
            worksheet,
            widths: headings.iter().map(|name| name.chars().count() + 3).collect(),
            rows: 0,
            is_cut: false,
        })
    }

    fn add_row(&mut self, cells: impl Iterator<Item = Cell>) -> Result<()> {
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
            self.is_cut |= fitted(&cell.text).len() < cell.text.len();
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

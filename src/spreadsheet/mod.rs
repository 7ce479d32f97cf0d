//! Parses CSV files and workbooks into rows of text, however people saved them: with any delimiter,
//! encoding and line ending, title rows, empty rows and stray spaces.
//!
//! This is file syntax only. `input/` builds on it to interpret the rows as people, instances and
//! answers. `results/` owns the files that puzzlelab writes, and uses this to reread any that a
//! spreadsheet has saved again.

mod coercion;
mod column_names;
mod csv_normalizer;
pub mod encoding;
mod file_type;
mod grid;
mod header;
pub mod number;
mod table;
pub mod timestamp;
mod workbook;

#[cfg(test)]
mod tests;

pub use coercion::{Damage, turned_into};
pub use column_names::{Heading, is_email, letters_and_digits};
pub use grid::Grid;
pub use table::{TextTable, is_blank};
pub use workbook::Formulas;

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use self::csv_normalizer::{CsvNormalizer, LineError};
use self::workbook::{Workbook, Worksheet};
use crate::error::{Error, Result};

/// The size limit for an input file, or for a workbook once decompressed.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// Excel's column limit.
const MAX_ROW_CELLS: usize = 16_384;

/// What is known about a file before it is read.
pub struct Hints<'a> {
    /// Column names that identify the header row. `likely` is tried if no row has a `known` one.
    pub known: &'a [&'a str],
    pub likely: &'a [&'a str],
    /// Sheet names, best first. The first that a workbook has is read.
    pub sheets: &'a [&'a str],
    /// For text that is not Unicode.
    pub encoding: Option<&'static Encoding>,
    pub max_row_bytes: usize,
}

impl Hints<'_> {
    pub const NONE: Self =
        Self { known: &[], likely: &[], sheets: &[], encoding: None, max_row_bytes: usize::MAX };
}

/// Also trims Ctrl-Z, with which old Windows programs end a file.
fn trim_cell(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\x1A'))
}

/// A non-empty row, with trimmed cells.
#[derive(Debug)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The cells that are not empty, with their columns.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells.iter().map(String::as_str).enumerate().filter(|(_, cell)| !cell.is_empty())
    }
}

/// Normalizes a column name: lower case, with underscores for spaces.
pub fn column_key(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_")
}

/// The index of the first header with the same [`column_key`] as `name`.
pub fn header_index(headers: &[String], name: &str) -> Option<usize> {
    let wanted = column_key(name);
    headers.iter().position(|header| column_key(header) == wanted)
}

struct RowReader<R> {
    reader: csv::Reader<CsvNormalizer<R>>,
    record: csv::ByteRecord,
}

impl<R: BufRead> RowReader<R> {
    fn new(text: R, delimiter: u8, max_row_bytes: usize) -> Self {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true);
        Self {
            reader: format.from_reader(CsvNormalizer::new(text, delimiter, max_row_bytes)),
            record: csv::ByteRecord::new(),
        }
    }

    fn next(&mut self) -> csv::Result<Option<Row>> {
        while self.reader.read_byte_record(&mut self.record)? {
            let cells: Vec<String> = self
                .record
                .iter()
                .map(|cell| trim_cell(&String::from_utf8_lossy(cell)).to_owned())
                .collect();
            if cells.iter().any(|cell| !cell.is_empty()) {
                // A record's own position points at the blank lines before it, so count back.
                let line_ends =
                    self.record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64 + 1;
                return Ok(Some(Row { line: self.reader.position().line() - line_ends, cells }));
            }
        }
        Ok(None)
    }
}

enum RowSource {
    Text(Box<RowReader<Box<dyn BufRead>>>),
    /// With the index of the next row.
    Workbook(Worksheet, usize),
}

/// A streaming reader of one table: a CSV file, or one sheet of a workbook.
pub struct Sheet {
    /// The header row. If the file has none, it has a blank for each column.
    pub header: Row,
    pub has_header: bool,
    /// The rows above the header.
    pub titles: Vec<Row>,
    pub guessed_encoding: Option<&'static Encoding>,
    /// `None` for a workbook.
    pub delimiter: Option<u8>,
    /// For a workbook: this sheet's name, then those of the other non-empty sheets.
    pub sheet_names: Vec<String>,
    path: PathBuf,
    source: RowSource,
    /// The first data row, already read, of a file with no header.
    pending_row: Option<Row>,
}

/// Ranks the non-empty sheets: requested ones, then those with a known header, then the rest.
fn best_sheets_first(workbook: &mut Workbook, hints: &Hints) -> Result<Vec<String>> {
    let mut ranked = Vec::new();
    for (name, is_visible) in workbook.sheets() {
        let requested =
            hints.sheets.iter().position(|requested| column_key(requested) == column_key(&name));
        if !is_visible && requested.is_none() {
            continue;
        }
        let rows = workbook.preview(&name, header::SAMPLE_ROWS)?;
        if !rows.is_empty() || requested.is_some() {
            let is_recognised =
                header::find(&[(b',', rows)], hints).is_some_and(|start| start.is_recognised);
            ranked.push(((requested.unwrap_or(usize::MAX), !is_recognised), name));
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    Ok(ranked.into_iter().map(|(_, name)| name).collect())
}

impl Sheet {
    /// Opens a file and reads up to its header.
    pub fn open(path: &Path, hints: &Hints) -> Result<Self> {
        let mut guessed_encoding = None;
        let mut sheet_names = Vec::new();
        let (source, start) = if let Some(mut workbook) = Workbook::open(path)? {
            sheet_names = best_sheets_first(&mut workbook, hints)?;
            let sheet = sheet_names.first().map(|name| workbook.read(name));
            let sheet = sheet.transpose()?.unwrap_or_default();
            let first_rows = (0..header::SAMPLE_ROWS).map_while(|index| sheet.row(index)).collect();
            (RowSource::Workbook(sheet, 0), header::find(&[(b',', first_rows)], hints))
        } else {
            let mut text = encoding::open(path, hints.encoding).map_err(Error::reading(path))?;
            file_type::reject_non_table(path)?;
            guessed_encoding = text.guessed;
            let mut first_bytes = Vec::new();
            text.reader
                .by_ref()
                .take(1 << 20)
                .read_to_end(&mut first_bytes)
                .map_err(Error::reading(path))?;
            if first_bytes.contains(&0) {
                return Err(Error::at(
                    path.display(),
                    "it is not a text file as it stands, since it has NUL bytes; save it again as \
                     UTF-8, or for a table in UTF-16 set encoding = \"utf-16le\" or \"utf-16be\"",
                ));
            }
            let start = header::find(&header::candidates(&first_bytes), hints);
            let delimiter = start.as_ref().map_or(b',', |start| start.delimiter);
            let reader: Box<dyn BufRead> =
                Box::new(BufReader::new(Cursor::new(first_bytes).chain(text.reader)));
            (
                RowSource::Text(Box::new(RowReader::new(reader, delimiter, hints.max_row_bytes))),
                start,
            )
        };
        let mut sheet = Self {
            header: Row { line: 0, cells: Vec::new() },
            has_header: start.as_ref().is_none_or(|start| start.is_header),
            titles: Vec::new(),
            delimiter: match &start {
                Some(start) if sheet_names.is_empty() => Some(start.delimiter),
                _ => None,
            },
            guessed_encoding,
            sheet_names,
            path: path.to_owned(),
            source,
            pending_row: None,
        };
        sheet.read_header(start.map_or(0, |start| start.line)).map(|()| sheet)
    }

    fn read_header(&mut self, line: u64) -> Result<()> {
        const EMPTY: &str = "the file is empty; it needs a header line and rows below it";
        let row = loop {
            match self.next_row()? {
                Some(row) if row.line < line => {
                    if !header::is_delimiter_hint(&row) {
                        self.titles.push(row);
                    }
                }
                Some(row) => break row,
                None => return Err(Error::at(self.path.display(), EMPTY)),
            }
        };
        if self.has_header {
            self.header = row;
        } else {
            self.header = Row { line: row.line, cells: vec![String::new(); row.cells.len()] };
            self.pending_row = Some(row);
        }
        if let RowSource::Workbook(sheet, _) = &self.source {
            self.header.cells.resize(sheet.width(), String::new());
        }
        Ok(())
    }

    pub fn take_formulas(&mut self) -> Formulas {
        match &mut self.source {
            RowSource::Workbook(sheet, _) => std::mem::take(&mut sheet.formulas),
            RowSource::Text(_) => Formulas::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The index of the column called `name`, if any. Fails if there are two.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let key = column_key(name);
        let mut matches = (0..self.header.cells.len())
            .filter(|&column| column_key(self.header.cell(column)) == key);
        match (matches.next(), matches.next()) {
            (column, None) => Ok(column),
            _ => {
                let cause = format!("two columns are called `{name}`; rename or delete one");
                Err(self.at_header(cause))
            }
        }
    }

    pub fn at_header(&self, message: impl std::fmt::Display) -> Error {
        Error::on_line(&self.path, self.header.line, message)
    }

    /// An error message if the row has more cells than the header.
    pub fn overflow(&self, row: &Row) -> Option<String> {
        let width = self.header.cells.len();
        let used = row.cells.iter().rposition(|cell| !cell.is_empty())? + 1;
        (used > width).then(|| {
            format!(
                "the row has {used} cells but the header has {width}; put double quotes round a \
                 cell that holds the separator, or name the extra column"
            )
        })
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        let rows = match &mut self.source {
            _ if self.pending_row.is_some() => return Ok(self.pending_row.take()),
            RowSource::Workbook(sheet, next) => {
                *next += 1;
                return Ok(sheet.row(*next - 1));
            }
            RowSource::Text(rows) => rows,
        };
        rows.next().map_err(|error| {
            let bad = match error.kind() {
                csv::ErrorKind::Io(error) => {
                    error.get_ref().and_then(|cause| cause.downcast_ref::<LineError>())
                }
                _ => None,
            };
            match bad {
                Some(bad) => Error::on_line(&self.path, bad.line, bad),
                None => Error::reading(&self.path)(error.into()),
            }
        })
    }
}

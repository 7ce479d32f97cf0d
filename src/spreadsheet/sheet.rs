//! Opens a file in any supported format, and streams the rows below its header.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::column_names::column_key;
use super::csv_normalizer::LineError;
use super::header::{self, ReadHints};
use super::row::{Row, RowReader};
use super::workbook::{Formulas, Workbook, Worksheet};
use super::{encoding, file_type};
use crate::error::{Error, Result};

enum RowSource {
    Text(Box<RowReader<Box<dyn BufRead>>>),
    /// With the index of the next row.
    Workbook(Worksheet, usize),
}

/// A streaming reader of one table: a CSV file, or one sheet of a workbook.
pub struct SheetReader {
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
fn best_sheets_first(workbook: &mut Workbook, hints: &ReadHints) -> Result<Vec<String>> {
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

impl SheetReader {
    /// Opens a file and reads up to its header.
    pub fn open(path: &Path, hints: &ReadHints) -> Result<Self> {
        let mut guessed_encoding = None;
        let mut sheet_names = Vec::new();
        let (source, start) = if let Some(mut workbook) = Workbook::open(path)? {
            sheet_names = best_sheets_first(&mut workbook, hints)?;
            let sheet = sheet_names.first().map(|name| workbook.read(name));
            let sheet = sheet.transpose()?.unwrap_or_default();
            let first_rows = (0..header::SAMPLE_ROWS).map_while(|index| sheet.row(index)).collect();
            (RowSource::Workbook(sheet, 0), header::find(&[(b',', first_rows)], hints))
        } else {
            let mut text =
                encoding::open(path, hints.encoding).map_err(Error::cannot_read(path))?;
            file_type::reject_non_table(path)?;
            guessed_encoding = text.guessed;
            let mut first_bytes = Vec::new();
            text.reader
                .by_ref()
                .take(1 << 20)
                .read_to_end(&mut first_bytes)
                .map_err(Error::cannot_read(path))?;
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
                Err(self.header_error(cause))
            }
        }
    }

    pub fn header_error(&self, message: impl std::fmt::Display) -> Error {
        Error::on_line(&self.path, self.header.line, message)
    }

    /// An error message if the row has more cells than the header.
    pub fn overflow_error(&self, row: &Row) -> Option<String> {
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
                None => Error::cannot_read(&self.path)(error.into()),
            }
        })
    }
}

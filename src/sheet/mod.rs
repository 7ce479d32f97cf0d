//! Reading CSV files as people really save them: any delimiter, encoding and line end, with
//! title rows, empty rows and stray spaces. Class lists and saved-again tables both come this way.

mod damage;
pub mod encoding;
mod grid;
mod header;
pub mod number;
mod tidy;

#[cfg(test)]
mod tests;

pub use damage::{Damage, turned_into};
pub use grid::Grid;

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use self::tidy::{BadLine, Tidy};
use crate::failure::{Failure, Result};

/// A row with something in it. Cells have no spaces at their ends.
#[derive(Debug)]
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// A column's name without regard to letter case, or to spaces in place of underscores.
pub fn column_key(name: &str) -> String {
    name.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_")
}

struct RowReader<R> {
    reader: csv::Reader<Tidy<R>>,
    record: csv::ByteRecord,
}

impl<R: BufRead> RowReader<R> {
    fn new(text: R, delimiter: u8) -> Self {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true);
        Self {
            reader: format.from_reader(Tidy::new(text, delimiter)),
            record: csv::ByteRecord::new(),
        }
    }

    fn next(&mut self) -> csv::Result<Option<Row>> {
        // Old Windows programs end a file with Ctrl-Z.
        let is_padding =
            |c: char| c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{200B}' | '\x1A');
        while self.reader.read_byte_record(&mut self.record)? {
            let cells: Vec<String> = self
                .record
                .iter()
                .map(|cell| String::from_utf8_lossy(cell).trim_matches(is_padding).to_owned())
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

pub struct Sheet {
    pub header: Row,
    /// How many rows above the header were taken for a title.
    pub title_rows: usize,
    path: PathBuf,
    rows: RowReader<Box<dyn BufRead>>,
}

impl Sheet {
    /// Opens a file at its header, which is the row with the most of the `known` column names,
    /// if any has one.
    pub fn open(path: &Path, known: &[&str]) -> Result<Self> {
        let mut text = encoding::open(path).map_err(Failure::reading(path))?;
        let mut start = Vec::new();
        text.by_ref().take(1 << 20).read_to_end(&mut start).map_err(Failure::reading(path))?;
        let known: Vec<String> = known.iter().map(|name| column_key(name)).collect();
        let (delimiter, header_line) = header::find(&start, &known).unwrap_or((b',', 0));
        let text: Box<dyn BufRead> = Box::new(BufReader::new(Cursor::new(start).chain(text)));
        let header = Row { line: 0, cells: Vec::new() };
        let mut sheet = Self {
            header,
            title_rows: 0,
            path: path.to_owned(),
            rows: RowReader::new(text, delimiter),
        };
        loop {
            match sheet.next_row()? {
                Some(row) if row.line < header_line => sheet.title_rows += 1,
                Some(header) => return Ok(Self { header, ..sheet }),
                None => {
                    return Err(Failure::at(
                        path.display(),
                        "the file is empty; it needs a header line and rows below it",
                    ));
                }
            }
        }
    }

    /// Where the column called `name` is, if there is one.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        let key = column_key(name);
        let mut places = (0..self.header.cells.len())
            .filter(|&place| column_key(self.header.cell(place)) == key);
        match (places.next(), places.next()) {
            (place, None) => Ok(place),
            _ => {
                Err(self
                    .at_header(format!("two columns are called `{name}`; rename or delete one")))
            }
        }
    }

    pub fn at_header(&self, message: impl std::fmt::Display) -> Failure {
        Failure::at(format!("{}:{}", self.path.display(), self.header.line), message)
    }

    /// Why a row does not fit under the header, if it does not.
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
        self.rows.next().map_err(|error| {
            let bad = match error.kind() {
                csv::ErrorKind::Io(error) => {
                    error.get_ref().and_then(|cause| cause.downcast_ref::<BadLine>())
                }
                _ => None,
            };
            match bad {
                Some(bad) => Failure::at(format!("{}:{}", self.path.display(), bad.line), bad),
                None => Failure::reading(&self.path)(error.into()),
            }
        })
    }
}

//! A row of text cells, and reading rows from CSV.

use std::io::BufRead;

use super::csv_normalizer::CsvNormalizer;

/// Also trims Ctrl-Z, with which old Windows programs end a file.
pub fn trim_cell(cell: &str) -> &str {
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

pub struct RowReader<R> {
    reader: csv::Reader<CsvNormalizer<R>>,
    record: csv::ByteRecord,
}

impl<R: BufRead> RowReader<R> {
    pub fn new(text: R, delimiter: u8, max_row_bytes: usize) -> Self {
        let mut format = csv::ReaderBuilder::new();
        format.delimiter(delimiter).has_headers(false).flexible(true);
        Self {
            reader: format.from_reader(CsvNormalizer::new(text, delimiter, max_row_bytes)),
            record: csv::ByteRecord::new(),
        }
    }

    pub fn next(&mut self) -> csv::Result<Option<Row>> {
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

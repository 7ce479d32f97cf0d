//! Normalizes CSV text before it is parsed: one line ending, and no spaces before a cell's opening
//! quote. Also rejects an unclosed quote, which a lenient parser lets swallow whole rows.

use std::io::{self, BufRead, Read};

use super::MAX_ROW_CELLS;

#[derive(Debug, thiserror::Error)]
#[error("{kind}")]
pub struct LineError {
    pub line: u64,
    kind: LineErrorKind,
}

#[derive(Debug, thiserror::Error)]
enum LineErrorKind {
    #[error("a quotation mark opens a cell that is never properly closed; close it, or remove it")]
    StrayQuote,
    #[error("the row passes the limit of 16,384 cells or 1 MiB; shorten it, or remove it")]
    TooLarge,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    CellStart,
    Unquoted,
    Quoted,
    /// Just after a quote that either closes the cell or is the first of a pair.
    QuoteSeen,
}

pub struct CsvNormalizer<R> {
    text: R,
    delimiter: u8,
    state: State,
    previous: u8,
    line: u64,
    quote_line: u64,
    row_bytes: usize,
    max_row_bytes: usize,
    row_delimiters: usize,
}

impl<R: BufRead> CsvNormalizer<R> {
    pub fn new(text: R, delimiter: u8, max_row_bytes: usize) -> Self {
        Self {
            text,
            delimiter,
            state: State::CellStart,
            previous: b'\n',
            line: 1,
            quote_line: 0,
            row_bytes: 0,
            max_row_bytes,
            row_delimiters: 0,
        }
    }

    fn stray_quote(&self) -> io::Error {
        io::Error::other(LineError { line: self.quote_line, kind: LineErrorKind::StrayQuote })
    }

    fn measure_row(&mut self, byte: u8) -> io::Result<()> {
        self.row_bytes += 1;
        match (self.state, byte) {
            (State::CellStart, b'\n') => (self.row_bytes, self.row_delimiters) = (0, 0),
            (State::CellStart, _) => self.row_delimiters += 1,
            _ => {}
        }
        if self.row_bytes <= self.max_row_bytes && self.row_delimiters < MAX_ROW_CELLS {
            Ok(())
        } else if self.state == State::Quoted && self.line > self.quote_line {
            Err(self.stray_quote())
        } else {
            Err(io::Error::other(LineError { line: self.line, kind: LineErrorKind::TooLarge }))
        }
    }

    /// The byte to pass on, if any.
    fn step(&mut self, byte: u8) -> io::Result<Option<u8>> {
        let byte = match (std::mem::replace(&mut self.previous, byte), byte) {
            (b'\r', b'\n') => return Ok(None),
            (_, b'\r') => b'\n',
            _ => byte,
        };
        self.state = match (self.state, byte) {
            (State::Quoted, b'"') => State::QuoteSeen,
            (State::Quoted, _) | (State::QuoteSeen, b'"') => State::Quoted,
            _ if byte == self.delimiter || byte == b'\n' => State::CellStart,
            (State::CellStart, b' ') => return Ok(None),
            (State::CellStart, b'"') => {
                self.quote_line = self.line;
                State::Quoted
            }
            (State::QuoteSeen, _) if byte != b' ' && self.line > self.quote_line => {
                return Err(self.stray_quote());
            }
            _ => State::Unquoted,
        };
        self.measure_row(byte)?;
        self.line += u64::from(byte == b'\n');
        Ok(Some(byte))
    }
}

impl<R: BufRead> Read for CsvNormalizer<R> {
    /// Reads at most one line, so that the rows before an error are still delivered.
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length < out.len() {
            let byte = match self.text.fill_buf()?.first().copied() {
                Some(byte) => {
                    self.text.consume(1);
                    byte
                }
                None if self.state == State::Quoted => return Err(self.stray_quote()),
                None if matches!(self.previous, b'\n' | b'\r') => break,
                None => b'\n',
            };
            if let Some(byte) = self.step(byte)? {
                out[length] = byte;
                length += 1;
                if byte == b'\n' {
                    break;
                }
            }
        }
        Ok(length)
    }
}

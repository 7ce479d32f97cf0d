//! A fast reader for a table that is byte for byte what [`RowBuffer`](super::RowBuffer) wrote.
//!
//! Such a file needs none of the tolerance of [`TableReader`](super::TableReader), which is the
//! reference: each line end outside quotes ends a row, and the cells are in the schema's order.
//! So a row is only split as far as the last cell that is asked for, and nothing is copied.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::Dialect;

const BLOCK_SIZE: usize = 1 << 16;

pub struct QuickReader {
    file: File,
    delimiter: u8,
    buffer: Vec<u8>,
    /// Where the next row starts in the buffer.
    next: usize,
    /// Where the row's cells start, as far as is known, and where the row ends.
    starts: Vec<usize>,
    end: usize,
    has_quotes: bool,
    unquoted: Vec<u8>,
}

impl QuickReader {
    /// Opens a file, and reads past its header.
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut reader = Self {
            file: File::open(path)?,
            delimiter: Dialect::Comma.delimiter(),
            buffer: Vec::new(),
            next: 0,
            starts: Vec::new(),
            end: 0,
            has_quotes: false,
            unquoted: Vec::new(),
        };
        reader.advance()?;
        // Only semicolon tables end their rows in CRLF.
        if reader.buffer[..reader.next].ends_with(b"\r\n") {
            reader.delimiter = Dialect::Semicolon.delimiter();
        }
        Ok(reader)
    }

    /// Moves to the next row, if there is one.
    #[inline]
    pub fn advance(&mut self) -> io::Result<bool> {
        let mut at = self.next;
        let mut is_quoted = false;
        self.has_quotes = false;
        loop {
            let Some(distance) = memchr::memchr2(b'\n', b'"', &self.buffer[at..]) else {
                self.buffer.drain(..std::mem::take(&mut self.next));
                at = self.buffer.len();
                self.buffer.reserve(BLOCK_SIZE);
                match (&self.file).take(BLOCK_SIZE as u64).read_to_end(&mut self.buffer)? {
                    0 => return Ok(false),
                    _ => continue,
                }
            };
            at += distance + 1;
            if self.buffer[at - 1] == b'"' {
                (is_quoted, self.has_quotes) = (!is_quoted, true);
            } else if !is_quoted {
                break;
            }
        }
        self.end = at - 1 - usize::from(self.buffer[..at].ends_with(b"\r\n"));
        self.starts.clear();
        self.starts.push(std::mem::replace(&mut self.next, at));
        Ok(true)
    }

    /// A cell of the current row, unquoted.
    #[inline]
    pub fn cell(&mut self, column: usize) -> &[u8] {
        if self.starts.len() <= column + 1 {
            self.split_past(column);
        }
        let Some(&[start, next]) = self.starts.get(column..column + 2) else { return &[] };
        let [b'"', quoted @ .., b'"'] = &self.buffer[start..next - 1] else {
            return &self.buffer[start..next - 1];
        };
        self.unquoted.clear();
        let mut is_second = true;
        self.unquoted.extend(quoted.iter().filter(|&&byte| {
            is_second ^= byte == b'"';
            is_second
        }));
        &self.unquoted
    }

    fn split_past(&mut self, column: usize) {
        let mut from = self.starts[self.starts.len() - 1];
        while !self.has_quotes
            && let Some(&word) = self.buffer.get(from..self.end).and_then(<[u8]>::first_chunk)
        {
            let mut mask = match_mask(self.delimiter, word);
            while mask != 0 {
                self.starts.push(from + mask.trailing_zeros() as usize / 8 + 1);
                mask &= mask - 1;
            }
            if self.starts.len() > column + 1 {
                return;
            }
            from += word.len();
        }
        let Some(rest) = self.buffer.get(from..self.end) else { return };
        let mut is_quoted = false;
        for (next, &byte) in (from + 1..).zip(rest) {
            is_quoted ^= byte == b'"';
            if byte == self.delimiter && !is_quoted {
                self.starts.push(next);
                if self.starts.len() > column + 1 {
                    return;
                }
            }
        }
        self.starts.push(self.end + 1);
    }
}

/// Compares eight bytes at once: the top bit of each is set where it equals `needle`.
#[inline]
fn match_mask(needle: u8, word: [u8; 8]) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7F; 8]);
    let differences = u64::from_le_bytes(word) ^ u64::from_le_bytes([needle; 8]);
    !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
}

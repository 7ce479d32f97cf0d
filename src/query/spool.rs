//! Temporary storage for an answer's rows: in memory if they are few, or else in an unnamed file.

use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;

use super::value::Value;
use crate::error::{Error, Result};

const MAX_BYTES_IN_MEMORY: usize = 256 << 10;

/// Each value is one of these tags, then eight bytes for a number or a length, and then any text.
const EMPTY: u8 = 0;
const INTEGER: u8 = 1;
const DECIMAL: u8 = 2;
const TEXT: u8 = 3;

pub(super) struct Spool {
    file: Arc<Mutex<SpooledTempFile>>,
    width: usize,
    pub rows: u64,
    pub bytes: u64,
}

pub(super) struct SpoolWriter {
    file: BufWriter<SpooledTempFile>,
    width: usize,
    pub rows: u64,
    pub bytes: u64,
}

fn temp_file_error(error: io::Error) -> Error {
    Error::new(format!(
        "cannot keep the answer in {}: {error}; make room there, or ask for fewer rows",
        std::env::temp_dir().display()
    ))
}

impl SpoolWriter {
    pub fn new(width: usize) -> Self {
        let file = BufWriter::new(SpooledTempFile::new(MAX_BYTES_IN_MEMORY));
        Self { file, width, rows: 0, bytes: 0 }
    }

    pub fn add(&mut self, row: &[Value]) -> Result<()> {
        self.rows += 1;
        for value in row.iter().take(self.width) {
            let (tag, number, text): (u8, &[u8], &str) = match value {
                Value::Empty => (EMPTY, &[], ""),
                Value::Integer(number) => (INTEGER, &number.to_le_bytes(), ""),
                Value::Decimal(number) => (DECIMAL, &number.to_le_bytes(), ""),
                Value::Text(text) => (TEXT, &(text.len() as u64).to_le_bytes(), text),
            };
            for bytes in [&[tag], number, text.as_bytes()] {
                self.file.write_all(bytes).map_err(temp_file_error)?;
                self.bytes += bytes.len() as u64;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Spool> {
        let Self { file, width, rows, bytes } = self;
        let file = file.into_inner().map_err(|error| temp_file_error(error.into_error()))?;
        Ok(Spool { file: Arc::new(Mutex::new(file)), width, rows, bytes })
    }
}

/// Reads a shared file from an offset of its own.
struct SharedCursor {
    file: Arc<Mutex<SpooledTempFile>>,
    offset: u64,
}

impl Read for SharedCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&length| self.offset += length as u64)
    }
}

pub(super) struct SpoolReader {
    bytes: BufReader<SharedCursor>,
    rows_left: u64,
    pub row: Vec<Value>,
}

impl SpoolReader {
    pub fn new(spool: &Spool) -> Self {
        Self {
            bytes: BufReader::new(SharedCursor { file: spool.file.clone(), offset: 0 }),
            rows_left: spool.rows,
            row: vec![Value::Empty; spool.width],
        }
    }

    pub fn advance(&mut self) -> Result<bool> {
        let Some(left) = self.rows_left.checked_sub(1) else { return Ok(false) };
        self.rows_left = left;
        for value in &mut self.row {
            *value = read_value(&mut self.bytes).map_err(temp_file_error)?;
        }
        Ok(true)
    }
}

fn read_value(bytes: &mut impl Read) -> io::Result<Value> {
    let (mut tag, mut number) = ([0], [0; 8]);
    bytes.read_exact(&mut tag)?;
    if tag == [EMPTY] {
        return Ok(Value::Empty);
    }
    bytes.read_exact(&mut number)?;
    Ok(match tag {
        [INTEGER] => Value::Integer(i64::from_le_bytes(number)),
        [DECIMAL] => Value::Decimal(f64::from_le_bytes(number)),
        _ => {
            let mut text = vec![0; u64::from_le_bytes(number) as usize];
            bytes.read_exact(&mut text)?;
            Value::Text(String::from_utf8(text).map_err(io::Error::other)?)
        }
    })
}

//! Where a table's rows are stored: in a CSV file, or in a spool.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::spool::{Spool, SpoolReader};
use super::value::Value;
use crate::error::{Error, Result};
use crate::results::{
    Checksum, FileRecord, QuickReader, Schema, TableCell, TableFile, TableReader,
    strip_formula_guard,
};

pub(super) enum Storage {
    File(Box<StoredFile>),
    Spool(Spool),
}

pub(super) struct StoredFile {
    dir: PathBuf,
    pub schema: Schema,
    pub record: FileRecord,
    checksum: OnceLock<Option<Checksum>>,
}

impl StoredFile {
    pub fn new(TableFile { dir, schema, record }: TableFile) -> Self {
        let (dir, schema, record) = (dir.to_owned(), schema.clone(), record.clone());
        Self { dir, schema, record, checksum: OnceLock::new() }
    }

    pub fn file(&self) -> TableFile<'_> {
        TableFile { dir: &self.dir, schema: &self.schema, record: &self.record }
    }

    pub fn checksum(&self) -> Option<&Checksum> {
        self.checksum.get_or_init(|| Checksum::of_file(&self.file().path()).ok()).as_ref()
    }

    /// Whether the file is unchanged since it was written.
    pub fn is_intact(&self) -> bool {
        self.checksum() == Some(&self.record.checksum)
    }
}

/// Reads the rows of one [`Storage`] as they are stored.
pub(super) enum RowReader {
    Closed,
    Intact(QuickReader),
    /// For a file that has changed since it was written. Holds the current row.
    Edited(Box<TableReader>, Vec<TableCell>),
    Spool(SpoolReader),
}

pub(super) enum RawCell<'a> {
    /// Unparsed, as in a CSV file.
    Text(&'a [u8]),
    Value(&'a Value),
}

impl RowReader {
    pub fn open(storage: &Storage) -> Result<Self> {
        Ok(match storage {
            Storage::File(stored) if stored.is_intact() => {
                let path = stored.file().path();
                Self::Intact(QuickReader::open(&path).map_err(Error::cannot_read(&path))?)
            }
            Storage::File(stored) => Self::Edited(Box::new(stored.file().open()?), Vec::new()),
            Storage::Spool(spool) => Self::Spool(SpoolReader::new(spool)),
        })
    }

    /// Moves to the next row, if there is one. `table_name` is for errors.
    #[inline(always)]
    pub fn advance(&mut self, table_name: &str) -> Result<bool> {
        match self {
            Self::Intact(reader) => reader.advance().map_err(|error| Error::at(table_name, error)),
            Self::Edited(reader, row) => Ok(reader.next_row()?.map(|cells| *row = cells).is_some()),
            Self::Spool(reader) => reader.advance(),
            Self::Closed => Ok(false),
        }
    }

    #[inline(always)]
    pub fn cell(&mut self, index: usize) -> RawCell<'_> {
        match self {
            Self::Intact(reader) => RawCell::Text(match reader.cell(index) {
                bytes @ [b'\'', ..] => {
                    str::from_utf8(bytes).map_or(bytes, |text| strip_formula_guard(text).as_bytes())
                }
                bytes => bytes,
            }),
            Self::Edited(_, row) => RawCell::Text(row[index].text.as_bytes()),
            Self::Spool(reader) => RawCell::Value(&reader.row[index]),
            Self::Closed => RawCell::Text(&[]),
        }
    }

    /// The text of a cell. It is empty unless the row comes from a file.
    #[inline]
    pub fn bytes(&mut self, index: usize) -> &[u8] {
        if let RawCell::Text(bytes) = self.cell(index) { bytes } else { &[] }
    }
}

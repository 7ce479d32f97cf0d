//! Where a table's rows are stored: in a CSV file, or in a spool.

use std::path::PathBuf;
use std::sync::OnceLock;

use super::spool::Spool;
use crate::results::{Checksum, FileRecord, Schema, TableFile};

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

    /// Whether it is, to the byte, what was written.
    pub fn is_intact(&self) -> bool {
        self.checksum() == Some(&self.record.checksum)
    }
}

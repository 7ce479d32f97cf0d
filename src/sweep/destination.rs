//! Where a sweep's rows go: into the tables, or for a shard into a spool that `merge` reads.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::SweepContext;
use super::shard::{self, Shard};
use crate::error::{Error, Result};
use crate::experiment::Outline;
use crate::results::{Draft, DraftPosition, RowBuffer, TableDraft};

const SPOOL: &str = "rows";

pub enum Destination {
    Tables(Vec<TableDraft>),
    /// For each chunk and table: the row count and the length, as eight bytes each, then the rows.
    Spool(Box<Draft>),
}

impl Destination {
    pub fn create(context: &SweepContext, outline: &Outline, shard: Option<Shard>) -> Result<Self> {
        let folder = shard::folder(context, shard);
        crate::results::recreate_dir(&folder)?;
        if shard.is_some() {
            return Ok(Self::Spool(Box::new(Draft::create(folder.join(SPOOL))?)));
        }
        let tables = outline.long_tables.iter().map(|table| {
            TableDraft::create(&folder, &table.schema, context.dialect, context.split_rows)
        });
        tables.collect::<Result<_>>().map(Self::Tables)
    }

    /// Reopens the destination truncated to `marks`, if it is intact up to there.
    pub fn resume(
        context: &SweepContext,
        outline: &Outline,
        shard: Option<Shard>,
        marks: &[Vec<DraftPosition>],
    ) -> Option<Self> {
        let folder = shard::folder(context, shard);
        if shard.is_some() {
            return Some(Self::Spool(Box::new(Draft::resume(
                folder.join(SPOOL),
                marks.first()?.first()?,
            )?)));
        }
        let tables = outline.long_tables.iter().zip(marks);
        let resumed = tables.map(|(table, marks)| {
            TableDraft::resume(&folder, &table.schema, context.dialect, context.split_rows, marks)
        });
        resumed.collect::<Option<_>>().map(Self::Tables)
    }

    pub fn append(&mut self, chunk: &[RowBuffer]) -> Result<()> {
        match self {
            Self::Tables(tables) => tables
                .iter_mut()
                .zip(chunk)
                .try_for_each(|(table, rows)| table.append(rows.bytes(), rows.count())),
            Self::Spool(spool) => chunk.iter().try_for_each(|rows| {
                spool.append(
                    [rows.count(), rows.bytes().len() as u64].map(u64::to_le_bytes).as_flattened(),
                    0,
                )?;
                spool.append(rows.bytes(), rows.count())
            }),
        }
    }

    pub fn marks(&self) -> Vec<Vec<DraftPosition>> {
        match self {
            Self::Tables(tables) => tables.iter().map(TableDraft::positions).collect(),
            Self::Spool(spool) => vec![vec![spool.position()]],
        }
    }

    pub fn into_tables(self) -> Vec<TableDraft> {
        if let Self::Tables(tables) = self { tables } else { Vec::new() }
    }
}

/// Reads a spool chunk by chunk. It holds no file open, as there may be thousands of shards.
pub struct SpoolReader {
    path: PathBuf,
    offset: u64,
}

impl SpoolReader {
    pub fn new(folder: &Path) -> Self {
        Self { path: folder.join(SPOOL), offset: 0 }
    }

    /// The next table's rows of the next chunk, and their count.
    pub fn next(&mut self, bytes: &mut Vec<u8>) -> Result<u64> {
        let mut read = || {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(self.offset))?;
            let mut head = [[0; 8]; 2];
            file.read_exact(head.as_flattened_mut())?;
            let [rows, length] = head.map(u64::from_le_bytes);
            bytes.resize(length as usize, 0);
            file.read_exact(bytes)?;
            Ok((rows, 16 + length))
        };
        let (rows, length) = read().map_err(Error::cannot_read(&self.path))?;
        self.offset += length;
        Ok(rows)
    }
}

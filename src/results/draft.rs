//! Append-only files under `.work/`, which can be resumed after the process is killed.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::checksum::hash;
use super::csv_cells::byte_length_of_rows;
use super::{Checksum, Dialect, RowBuffer, Schema};
use crate::error::{Error, Result};

/// A draft's length and checksum at some point, from which it can be resumed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DraftPosition {
    pub bytes: u64,
    pub rows: u64,
    pub checksum: Checksum,
}

/// An append-only file with a running checksum.
pub struct Draft {
    path: PathBuf,
    file: File,
    hasher: Xxh3,
    bytes: u64,
    rows: u64,
}

impl Draft {
    pub fn create(path: PathBuf) -> Result<Self> {
        let file = File::create(&path).map_err(Error::cannot_write(&path))?;
        Ok(Self { path, file, hasher: Xxh3::new(), bytes: 0, rows: 0 })
    }

    /// Truncates a draft to `position`. `None` unless it is intact up to there.
    pub fn resume(path: PathBuf, position: &DraftPosition) -> Option<Self> {
        let file = File::options().read(true).write(true).open(&path).ok()?;
        let hasher = hash((&file).take(position.bytes))
            .ok()
            .filter(|hasher| Checksum::from_hasher(hasher) == position.checksum)?;
        file.set_len(position.bytes).ok()?;
        Some(Self { path, file, hasher, bytes: position.bytes, rows: position.rows })
    }

    pub fn append(&mut self, bytes: &[u8], rows: u64) -> Result<()> {
        self.file.write_all(bytes).map_err(Error::cannot_write(&self.path))?;
        self.hasher.update(bytes);
        self.bytes += bytes.len() as u64;
        self.rows += rows;
        Ok(())
    }

    pub fn position(&self) -> DraftPosition {
        DraftPosition {
            bytes: self.bytes,
            rows: self.rows,
            checksum: Checksum::from_hasher(&self.hasher),
        }
    }
}

/// A table being written, in as many parts as `split_rows` asks for.
pub struct TableDraft {
    folder: PathBuf,
    schema: Schema,
    header: Vec<u8>,
    rows_per_part: u64,
    full_parts: Vec<DraftPosition>,
    part: Draft,
}

impl TableDraft {
    pub fn create(
        folder: &Path,
        schema: &Schema,
        dialect: Dialect,
        split_rows: Option<u64>,
    ) -> Result<Self> {
        let mut part = Draft::create(folder.join(schema.file_name(1)))?;
        part.append(&schema.header(dialect), 0)?;
        Ok(Self::with_parts(folder, schema, dialect, split_rows, Vec::new(), part))
    }

    /// Writes a table that is never split.
    pub fn write_unsplit(
        folder: &Path,
        schema: &Schema,
        rows: &RowBuffer,
    ) -> Result<FinishedTable> {
        let mut table =
            Self::create(folder, &schema.with_bom(!rows.bytes().is_ascii()), rows.dialect(), None)?;
        table.append(rows.bytes(), rows.count())?;
        Ok(table.finish())
    }

    pub fn resume(
        folder: &Path,
        schema: &Schema,
        dialect: Dialect,
        split_rows: Option<u64>,
        positions: &[DraftPosition],
    ) -> Option<Self> {
        let mut parts = (1..)
            .zip(positions)
            .map(|(part, position)| Draft::resume(folder.join(schema.file_name(part)), position));
        let last = parts.try_fold(None, |_, part| part.map(Some))??;
        Some(Self::with_parts(
            folder,
            schema,
            dialect,
            split_rows,
            positions[..positions.len() - 1].to_vec(),
            last,
        ))
    }

    fn with_parts(
        folder: &Path,
        schema: &Schema,
        dialect: Dialect,
        split_rows: Option<u64>,
        full_parts: Vec<DraftPosition>,
        part: Draft,
    ) -> Self {
        let header = schema.header(dialect);
        let rows_per_part = split_rows.unwrap_or(u64::MAX);
        Self {
            folder: folder.to_owned(),
            schema: schema.clone(),
            header,
            rows_per_part,
            full_parts,
            part,
        }
    }

    pub fn append(&mut self, mut bytes: &[u8], mut rows: u64) -> Result<()> {
        while rows > self.rows_per_part - self.part.rows {
            let remaining = self.rows_per_part - self.part.rows;
            let (head, rest) = bytes.split_at(byte_length_of_rows(bytes, remaining));
            self.part.append(head, remaining)?;
            self.full_parts.push(self.part.position());
            self.part = Draft::create(
                self.folder.join(self.schema.file_name(self.full_parts.len() as u64 + 1)),
            )?;
            self.part.append(&self.header, 0)?;
            (bytes, rows) = (rest, rows - remaining);
        }
        self.part.append(bytes, rows)
    }

    /// The current position in each part.
    pub fn positions(&self) -> Vec<DraftPosition> {
        self.full_parts.iter().cloned().chain([self.part.position()]).collect()
    }

    pub fn finish(self) -> FinishedTable {
        FinishedTable { parts: self.positions(), folder: self.folder, schema: self.schema }
    }
}

/// A complete table that is not yet under its final name.
pub struct FinishedTable {
    pub folder: PathBuf,
    pub schema: Schema,
    pub parts: Vec<DraftPosition>,
}

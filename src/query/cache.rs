//! A disk cache of short answers over long tables. The key is a checksum of the statement and of
//! the files that it reads, so no entry can be stale.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::table::Table;
use super::table_writer::TableWriter;
use super::value::Value;
use crate::results::Checksum;
use crate::results::manifest::VERSION;

/// A shorter table is read about as quickly as a cache entry.
const MIN_ROWS_READ: u64 = 10_000;
const MAX_ANSWER_BYTES: u64 = 1 << 20;

/// I/O errors are ignored: they only cause a cache miss.
pub struct AnswerCache {
    folder: PathBuf,
    used: Mutex<HashSet<PathBuf>>,
}

/// The path of one answer, which may not exist yet.
pub(super) struct CacheEntry(PathBuf);

#[derive(Serialize, Deserialize)]
struct CachedAnswer {
    warnings: Vec<String>,
    rows: Vec<Vec<CachedValue>>,
}

#[derive(Serialize, Deserialize)]
enum CachedValue {
    Empty,
    Whole(i64),
    /// Its bits, since JSON has no infinity.
    Decimal(u64),
    Text(String),
}

/// Identifies a question, and all that it can see of its tables.
pub(super) fn checksum(question: &str, tables: &[&Table]) -> Option<Checksum> {
    let tables: Vec<Checksum> =
        tables.iter().map(|table| table.checksum()).collect::<Option<_>>()?;
    Some(Checksum::of(format!("{:?}", (VERSION, question, tables))))
}

impl AnswerCache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, used: Mutex::default() }
    }

    pub(super) fn entry(&self, statement: &str, tables: &[&Table]) -> Option<CacheEntry> {
        tables.iter().find(|table| table.row_count() >= MIN_ROWS_READ)?;
        let path = self.folder.join(checksum(statement, tables)?.to_string());
        self.used.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone());
        Some(CacheEntry(path))
    }

    /// Removes the answers that nothing has asked for since it was opened.
    pub fn remove_unused(&self) {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        for entry in std::fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if !used.contains(&entry.path()) {
                let _ = std::fs::remove_file(entry.path());
            }
        }
    }
}

impl CacheEntry {
    /// `columns` has the name and meaning of each column of the answer.
    pub fn load(&self, columns: Vec<(String, Option<String>)>) -> Option<Table> {
        let text = std::fs::read_to_string(&self.0).ok()?;
        let (checksum, json) = text.split_once('\n')?;
        if checksum != Checksum::of(json).to_string() {
            return None;
        }
        let CachedAnswer { warnings, rows } = serde_json::from_str(json).ok()?;
        let value = |cell| match cell {
            CachedValue::Empty => Value::Empty,
            CachedValue::Whole(number) => Value::Integer(number),
            CachedValue::Decimal(bits) => Value::Decimal(f64::from_bits(bits)),
            CachedValue::Text(text) => Value::Text(text),
        };
        let mut answer = TableWriter::new(columns);
        for row in rows {
            answer.add(&row.into_iter().map(value).collect::<Vec<_>>()).ok()?;
        }
        Some(Table { warnings, ..answer.finish().ok()? })
    }

    pub fn store(&self, answer: &Table) {
        if answer.byte_count() <= MAX_ANSWER_BYTES {
            write(&self.0, answer);
        }
    }
}

fn write(path: &Path, answer: &Table) -> Option<()> {
    let cell = |value| match value {
        Value::Empty => CachedValue::Empty,
        Value::Integer(number) => CachedValue::Whole(number),
        Value::Decimal(number) => CachedValue::Decimal(number.to_bits()),
        Value::Text(text) => CachedValue::Text(text),
    };
    let rows = answer.all_rows().ok()?.into_iter().map(|row| row.into_iter().map(cell).collect());
    let contents = CachedAnswer { warnings: answer.warnings.clone(), rows: rows.collect() };
    let json = serde_json::to_string(&contents).ok()?;
    std::fs::create_dir_all(path.parent()?).ok()?;
    std::fs::write(path, format!("{}\n{json}", Checksum::of(&json))).ok()
}

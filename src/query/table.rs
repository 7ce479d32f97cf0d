//! A table: named columns over rows that stay on disk, in one part or in many.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::column::Column;
use super::puzzles::Searches;
use super::storage::{Storage, StoredFile};
use crate::error::Result;
use crate::results::format::{ExperimentKind, meaning_of_table};
use crate::results::{Checksum, FileRecord};

#[derive(Clone, Default)]
pub struct Table {
    pub name: String,
    /// For an experiment's table: the kind of experiment, and which of its tables it is.
    pub kind: Option<(ExperimentKind, String)>,
    pub columns: Vec<Column>,
    /// How many leading columns are group keys.
    pub key_columns: usize,
    /// How many of the key columns are implicit: see `pooling.rs`.
    pub implicit_key_columns: usize,
    /// Whether the experiment's summary has one row, so that there is nothing to keep apart.
    pub(super) has_single_series: bool,
    pub warnings: Vec<String>,
    /// The columns of its class list that the results do not keep.
    pub private_columns: Vec<String>,
    pub(super) parts: Vec<Part>,
}

/// A run of rows from one file or spool.
#[derive(Clone)]
pub(super) struct Part {
    pub storage: Arc<Storage>,
    /// One for each of the table's columns.
    pub slots: Vec<Slot>,
    /// The results folder that it is from, as the config names it. `None` for the current folder.
    pub other_folder: Option<PathBuf>,
    /// For the slots that depend on how a search ended.
    pub searches: Option<Arc<Searches>>,
}

/// Where a column's cells come from. Its `Debug` text is part of [`Table::checksum`], which results
/// folders record.
#[derive(Debug, Clone)]
pub(super) enum Slot {
    /// The cell at this index in each stored row.
    Stored(usize),
    /// The same in every row of the part.
    Constant(String),
    /// The stored count at this index, as the cost of solving the row's start.
    Cost(usize),
    SolvedByAll,
}

impl Table {
    pub(super) fn new(
        name: &str,
        columns: Vec<Column>,
        storages: impl IntoIterator<Item = Storage>,
    ) -> Self {
        let slots: Vec<_> = (0..columns.len()).map(Slot::Stored).collect();
        let part = |storage| Part {
            storage: Arc::new(storage),
            slots: slots.clone(),
            other_folder: None,
            searches: None,
        };
        let parts = storages.into_iter().map(part).collect();
        Self { name: name.to_owned(), columns, parts, ..Self::default() }
    }

    /// Adds a first column that has the same value in every row.
    pub(super) fn with_leading_column(mut self, column: Column, value: &str) -> Self {
        self.columns.insert(0, column);
        self.key_columns += 1;
        self.parts.iter_mut().for_each(|part| part.slots.insert(0, Slot::Constant(value.into())));
        self
    }

    /// Keeps only the columns at `indices`, in that order.
    pub fn select_columns(mut self, indices: &[usize]) -> Self {
        self.columns = indices.iter().map(|&index| self.columns[index].clone()).collect();
        for part in &mut self.parts {
            part.slots = indices.iter().map(|&index| part.slots[index].clone()).collect();
        }
        self
    }

    /// Concatenates the tables' rows. A column that a table lacks is empty in its rows.
    pub(super) fn stacked(name: &str, tables: Vec<Self>) -> Self {
        let mut all = Self { name: name.to_owned(), ..Self::default() };
        let mut indices = HashMap::new();
        // The key columns of all the tables come first.
        let keys = tables.iter().flat_map(|table| &table.columns[..table.key_columns]);
        let others = tables.iter().flat_map(|table| &table.columns[table.key_columns..]);
        for (is_key, column) in
            keys.map(|key| (true, key)).chain(others.map(|column| (false, column)))
        {
            let index = *indices.entry(column.name.to_lowercase()).or_insert_with(|| {
                all.key_columns += usize::from(is_key);
                all.columns.push(column.clone());
                all.columns.len() - 1
            });
            all.columns[index].cell_type = all.columns[index].cell_type.max(column.cell_type);
            all.columns[index].has_survivorship_bias |= column.has_survivorship_bias;
        }
        for table in tables {
            all.kind = all.kind.or(table.kind);
            all.warnings.extend(table.warnings);
            all.private_columns.extend(table.private_columns);
            for part in table.parts {
                let mut slots = vec![Slot::Constant(String::new()); all.columns.len()];
                for (column, slot) in table.columns.iter().zip(&part.slots) {
                    slots[indices[&column.name.to_lowercase()]] = slot.clone();
                }
                all.parts.push(Part { slots, ..part });
            }
        }
        all.warnings.dedup();
        all
    }

    /// What a row stands for, if that is known.
    pub fn meaning(&self) -> Option<&'static str> {
        self.kind.as_ref().and_then(|(kind, table)| meaning_of_table(*kind, table))
    }

    /// Ignores case, as SQL does.
    pub fn column(&self, name: &str) -> Option<&Column> {
        self.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }

    pub fn visible_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|column| !column.is_hidden)
    }

    /// The values of a column that is the same throughout each part, such as a varied key.
    pub(super) fn constants(&self, column: usize) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(move |part| match &part.slots[column] {
            Slot::Constant(value) => Some(&**value),
            _ => None,
        })
    }

    /// The number of rows when it was written.
    pub fn row_count(&self) -> u64 {
        let rows = |part: &Part| match &*part.storage {
            Storage::File(file) => file.record.rows.unwrap_or(0),
            Storage::Spool(spool) => spool.rows,
        };
        self.parts.iter().map(rows).fold(0, u64::saturating_add)
    }

    pub fn byte_count(&self) -> u64 {
        let bytes = |part: &Part| match &*part.storage {
            Storage::File(file) => file.record.bytes,
            Storage::Spool(spool) => spool.bytes,
        };
        self.parts.iter().map(bytes).fold(0, u64::saturating_add)
    }

    fn files(&self) -> impl Iterator<Item = &StoredFile> {
        self.parts.iter().filter_map(|part| match &*part.storage {
            Storage::File(file) => Some(&**file),
            Storage::Spool(_) => None,
        })
    }

    /// The manifest's record of each of its files.
    pub fn file_records(&self) -> impl Iterator<Item = &FileRecord> {
        self.files().map(|file| &file.record)
    }

    pub fn is_intact(&self) -> bool {
        self.files().all(StoredFile::is_intact)
    }

    pub fn has_missing_file(&self) -> bool {
        self.files().any(|file| !file.file().path().exists())
    }

    /// Warnings about the files that were edited.
    pub fn edit_warnings(&self) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for Part { storage, other_folder, .. } in &self.parts {
            if let Storage::File(file) = &**storage
                && !file.is_intact()
            {
                let prefix = other_folder
                    .as_ref()
                    .map(|folder| format!("in the other folder {}, ", folder.display()));
                let changes = file.file().change_warnings()?.into_iter();
                warnings.extend(changes.map(|change| prefix.clone().unwrap_or_default() + &change));
            }
        }
        Ok(warnings)
    }

    /// A checksum of all that a query can see of it, with its files as they now are. `None` unless
    /// all its rows are in files.
    pub fn checksum(&self) -> Option<Checksum> {
        let part = |part: &Part| {
            let Storage::File(file) = &*part.storage else { return None };
            let searches = part.searches.as_ref().map(|searches| &searches.settings);
            let contents = (file.checksum()?, &file.record.checksum, &file.schema.columns);
            Some(format!("{:?}", (contents, &part.slots, &part.other_folder, searches)))
        };
        let parts: Vec<String> = self.parts.iter().map(part).collect::<Option<_>>()?;
        let columns: Vec<_> = self
            .columns
            .iter()
            .map(|column| (&column.name, column.cell_type, &column.meaning, &column.origin))
            .collect();
        Some(Checksum::of(format!("{:?}", (&self.name, columns, parts, &self.warnings))))
    }

    /// Makes the column names unique, as a CSV header needs.
    pub(super) fn number_repeated_names(&mut self) {
        let mut taken = std::collections::HashSet::new();
        for Column { name, .. } in &mut self.columns {
            let numbered = (2..).map(|number| format!("{name}_{number}"));
            let mut names = [name.clone()].into_iter().chain(numbered);
            *name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        }
    }
}

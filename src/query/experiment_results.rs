//! One experiment as the reports see it: its recorded settings and its tables on disk.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::results::format::ExperimentKind;
use crate::results::manifest::ManifestError;
use crate::results::{ExperimentRecord, FileRecord, FileRole, ReadRecord, TableFile};
use crate::text::named::Named;

/// An experiment, with the files of its tables.
#[derive(Clone)]
pub struct ExperimentResults<'a> {
    pub dir: &'a Path,
    pub record: &'a ExperimentRecord,
    pub files: Vec<&'a FileRecord>,
}

impl<'a> ExperimentResults<'a> {
    /// The experiment with empty tables, which is enough to list its charts.
    pub fn without_rows(self) -> Self {
        Self { files: Vec::new(), ..self }
    }

    pub fn name(&self) -> &'a str {
        &self.record.name
    }

    pub fn kind(&self) -> Result<ExperimentKind> {
        let kind = &self.record.kind;
        ExperimentKind::from_name(kind).ok_or_else(|| {
            let cause = format!("this puzzlelab does not know the puzzle `{kind}`");
            Error::at(self.name(), format!("{cause}; install a newer one"))
        })
    }

    pub fn settings<S: DeserializeOwned>(&self) -> Result<S> {
        let settings = self.record.settings.clone().try_into::<S>();
        settings.map_err(|error| self.damaged(error.message().trim()))
    }

    fn damaged(&self, cause: &str) -> Error {
        ManifestError::Damaged(format!("in `{}`, {cause}", self.name())).into_error(self.dir)
    }

    /// Every file of every table, in order.
    pub fn files(&self) -> impl Iterator<Item = TableFile<'a>> + Clone {
        self.record.tables.iter().flat_map(move |schema| {
            let parts = self.files.iter().filter(|file| file.table.as_ref() == Some(&schema.name));
            parts.map(move |&record| TableFile { dir: self.dir, schema, record })
        })
    }

    pub fn summaries(&self) -> impl Iterator<Item = TableFile<'a>> + Clone {
        self.files().filter(|file| file.record.role == FileRole::Summary)
    }

    pub fn has_table<R: ReadRecord>(&self) -> bool {
        self.record.tables.iter().any(|schema| schema.name == R::TABLE)
    }

    /// The rows that a table was written with, if all its files are there.
    pub fn row_count<R: ReadRecord>(&self) -> Option<u64> {
        let parts = self.files().filter(|file| file.schema.name == R::TABLE);
        parts
            .map(|file| if file.path().exists() { file.record.rows } else { None })
            .reduce(|a, b| Some(a? + b?))?
    }

    /// Visits the rows of a table, which the experiment must have.
    pub fn for_each_row<R: ReadRecord>(
        &self,
        mut visit: impl FnMut(R) -> Result<()>,
    ) -> Result<()> {
        if !self.has_table::<R>() {
            return Err(self.damaged(&format!("the table `{}` is missing", R::TABLE)));
        }
        let mut parts = self.files().filter(|file| file.schema.name == R::TABLE);
        parts.try_for_each(|file| file.for_each_record(&mut visit))
    }

    pub fn rows<R: ReadRecord>(&self) -> Result<Vec<R>> {
        let mut rows = Vec::new();
        self.for_each_row(|row| {
            rows.push(row);
            Ok(())
        })?;
        Ok(rows)
    }
}

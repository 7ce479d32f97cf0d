//! Writing a table as CSV, in the same format as the experiments' tables.

use std::path::Path;

use super::table::Table;
use crate::error::Result;
use crate::results::{
    CellType, DefinitionRecord, Dialect, FileRole, FinishedTable, OutputSettings, RowBuffer,
    Schema, StagedFile, StagingArea, TableDraft, record_path,
};

const ROWS_PER_BATCH: u64 = 256;

impl Table {
    pub fn schema(&self, name: &str) -> Result<Schema> {
        let mut schema = Schema::new(name, &[]);
        self.columns.iter().for_each(|column| schema.push(&column.name, column.cell_type));
        let is_text = |&index: &usize| self.columns[index].cell_type == CellType::Text;
        let text_columns: Vec<_> = (0..self.columns.len()).filter(is_text).collect();
        let mut scan = self.scan();
        while !text_columns.is_empty() && !schema.needs_bom && scan.advance()? {
            schema.needs_bom =
                text_columns.iter().any(|&column| !scan.cell(column).text.is_ascii());
        }
        Ok(schema)
    }

    /// Passes the data rows to `write` in batches.
    pub fn write_rows(
        &self,
        dialect: Dialect,
        mut write: impl FnMut(&RowBuffer) -> Result<()>,
    ) -> Result<()> {
        let mut rows = RowBuffer::new(dialect);
        let mut scan = self.scan();
        while scan.advance()? {
            match &scan.cells()[..] {
                // Most CSV readers would skip an empty line.
                [only] if only.text.is_empty() => drop(rows.text("\"\"")),
                cells => cells.iter().for_each(|cell| cell.write(&mut rows)),
            }
            rows.end();
            if rows.count() == ROWS_PER_BATCH {
                write(&rows)?;
                rows.clear();
            }
        }
        write(&rows)
    }

    /// Writes `NAME.csv` into a new `folder`.
    pub fn draft(
        &self,
        folder: &Path,
        name: &str,
        dialect: Dialect,
        split_rows: Option<u64>,
    ) -> Result<FinishedTable> {
        crate::results::recreate_dir(folder)?;
        let mut draft = TableDraft::create(folder, &self.schema(name)?, dialect, split_rows)?;
        self.write_rows(dialect, |rows| draft.append(rows.bytes(), rows.count()))?;
        Ok(draft.finish())
    }

    /// Drafts `folder/NAME.csv`, in as many parts as `output` asks for. Returns a table backed by
    /// those files, its manifest record, and the files.
    pub fn draft_csv(
        &self,
        drafts: &StagingArea,
        folder: &str,
        output: &OutputSettings,
    ) -> Result<(Self, DefinitionRecord, Vec<StagedFile>)> {
        let drafted =
            self.draft(&drafts.path(&self.name), &self.name, output.csv, output.split_rows)?;
        let mut staged = StagedFile::table(&drafted, FileRole::Drawn, None);
        let meanings = self.columns.iter().map(|column| column.meaning.clone());
        let files = staged.iter().map(|staged| &staged.record);
        let stored = Self {
            key_columns: self.key_columns,
            implicit_key_columns: self.implicit_key_columns,
            columns: self.columns.clone(),
            ..Self::from_files(&drafted.folder, &drafted.schema, meanings.clone(), files)
        };
        for StagedFile { record, .. } in &mut staged {
            record.path = record_path(Some(folder), &record.path);
        }
        let record = DefinitionRecord {
            name: self.name.clone(),
            warnings: self.warnings.clone(),
            meanings: meanings.map(Option::unwrap_or_default).collect(),
            origins: self.columns.iter().map_while(|column| column.origin.clone()).collect(),
            key_columns: self.key_columns,
            added_columns: self.implicit_key_columns,
            schema: Some(drafted.schema),
            ..DefinitionRecord::default()
        };
        Ok((stored, record, staged))
    }
}

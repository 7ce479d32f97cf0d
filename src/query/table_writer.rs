//! Building a table row by row.

use super::column::Column;
use super::spool::SpoolWriter;
use super::storage::Storage;
use super::table::Table;
use super::value::Value;
use crate::error::Result;
use crate::results::CellType;

/// Collects rows into a table, and infers each column's type from its values.
pub struct TableWriter {
    pub(super) spool: SpoolWriter,
    columns: Vec<Column>,
}

impl TableWriter {
    /// Takes each column's name and meaning.
    pub fn new(columns: impl IntoIterator<Item = (String, Option<String>)>) -> Self {
        let column = |(name, meaning)| Column::new(name, CellType::Integer, meaning);
        let columns: Vec<Column> = columns.into_iter().map(column).collect();
        Self { spool: SpoolWriter::new(columns.len()), columns }
    }

    pub fn add(&mut self, row: &[Value]) -> Result<()> {
        for (value, column) in row.iter().zip(&mut self.columns) {
            column.cell_type = column.cell_type.max(value.cell_type());
        }
        self.spool.add(row)
    }

    pub fn finish(self) -> Result<Table> {
        let mut table = Table::new("", self.columns, [Storage::Spool(self.spool.finish()?)]);
        table.number_repeated_names();
        Ok(table)
    }
}

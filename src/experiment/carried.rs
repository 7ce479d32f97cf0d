//! A `from` file's other columns, which come last in the long tables.

use std::collections::HashSet;

use crate::config::Carried;
use crate::runner::PlannedTable;
use crate::sheet::column_key;
use crate::store::{CellType, Rows};

/// A chunk has about this many rows at most, so that they stay in the processor's cache.
const ROWS_PER_CHUNK: u64 = 16_384;
/// It has fewer where they would carry more than this.
const CARRIED_BYTES_PER_CHUNK: u64 = 4 << 20;

impl Carried {
    pub(super) fn add_columns(&self, table: &mut PlannedTable) {
        let schema = &mut table.schema;
        let mut taken: HashSet<String> =
            schema.columns.iter().map(|column| column_key(column)).collect();
        for column in &self.columns {
            let mut name = column.clone();
            while !taken.insert(column_key(&name)) {
                name.insert_str(0, "input_");
            }
            schema.push(&name, CellType::Text);
        }
        schema.needs_bom = !self.rows.is_ascii();
        table.bytes_per_row += self.bytes_per_row();
    }

    /// Ends a table's row with the cells of one of the file's, if the instance has one.
    #[inline]
    pub(super) fn end_row(&self, row: Option<usize>, rows: &mut Rows) {
        if let Some(row) = row.filter(|_| !self.columns.is_empty()) {
            for cell in self.cells(row) {
                rows.user_text(cell);
            }
        }
        rows.end();
    }

    pub(super) fn rows_per_chunk(&self) -> u64 {
        (CARRIED_BYTES_PER_CHUNK / self.bytes_per_row().max(1)).clamp(1, ROWS_PER_CHUNK)
    }

    fn bytes_per_row(&self) -> u64 {
        (self.rows.bytes() / self.rows.len().max(1)) as u64
    }
}

//! The extra columns of a `from` file, which are copied into the long tables.

use std::collections::HashSet;

use crate::results::{CellType, PlannedTable, RowBuffer};
use crate::spreadsheet::{TextTable, column_key};

/// A chunk has about this many rows at most, so that they stay in the processor's cache.
const ROWS_PER_CHUNK: u64 = 16_384;
/// A chunk has fewer rows if their extra cells would exceed this.
const CARRIED_BYTES_PER_CHUNK: u64 = 4 << 20;

impl TextTable {
    /// The column names, prefixed with `input_` where they clash with a `reserved` name or with
    /// each other.
    pub fn unique_names<'a>(&self, reserved: impl Iterator<Item = &'a str>) -> Vec<String> {
        let mut taken: HashSet<String> = reserved.map(column_key).collect();
        let unused = |column: &String| {
            let mut name = column.clone();
            while !taken.insert(column_key(&name)) {
                name.insert_str(0, "input_");
            }
            name
        };
        self.columns.iter().map(unused).collect()
    }

    /// Adds the columns to the end of a long table.
    pub fn add_columns(&self, table: &mut PlannedTable) {
        for name in self.unique_names(table.schema.columns.iter().map(String::as_str)) {
            table.schema.push(&name, CellType::Text);
        }
        table.schema.needs_bom = !self.rows.is_ascii();
        table.bytes_per_row += self.bytes_per_row();
    }

    pub fn write_cells(&self, row: usize, rows: &mut RowBuffer) {
        for cell in self.cells(row) {
            rows.user_text(cell);
        }
    }

    /// Ends a long table's row, first appending the extra cells of the file's `row`, if any.
    #[inline]
    pub fn end_row(&self, row: Option<usize>, rows: &mut RowBuffer) {
        if let Some(row) = row
            && !self.columns.is_empty()
        {
            self.write_cells(row, rows);
        }
        rows.end();
    }

    pub fn rows_per_chunk(&self) -> u64 {
        (CARRIED_BYTES_PER_CHUNK / self.bytes_per_row().max(1)).clamp(1, ROWS_PER_CHUNK)
    }

    pub fn bytes_per_row(&self) -> u64 {
        (self.rows.byte_len() / self.rows.len().max(1)) as u64
    }
}

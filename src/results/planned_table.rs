//! The estimated size of a table that is yet to be written.

use super::{Record, Schema};

#[derive(Clone)]
pub struct PlannedTable {
    pub schema: Schema,
    pub rows: u128,
    pub bytes_per_row: u64,
}

impl PlannedTable {
    /// A table of `R`s, whose cells are taken to be short.
    pub fn of<R: Record>(rows: u128) -> Self {
        Self { schema: R::schema(), rows, bytes_per_row: 5 * R::COLUMNS.len() as u64 }
    }
}

//! A `from` file's other columns, which come last in the long tables.

use std::collections::HashSet;

use crate::config::Carried;
use crate::sheet::column_key;
use crate::store::{CellType, Rows, Schema};

pub fn add_columns(carried: Option<&Carried>, schema: &mut Schema) {
    let Some(carried) = carried else { return };
    let mut taken: HashSet<String> =
        schema.columns.iter().map(|column| column_key(column)).collect();
    for column in &carried.columns {
        let mut name = column.clone();
        while !taken.insert(column_key(&name)) {
            name.insert_str(0, "input_");
        }
        schema.push(&name, CellType::Text);
    }
    schema.needs_bom = carried.rows.iter().flatten().any(|cell| !cell.is_ascii());
}

/// The cells of one of the file's rows, if the instance has one.
pub fn cells(carried: Option<&Carried>, row: Option<usize>) -> &[String] {
    carried.zip(row).map_or(&[], |(carried, row)| &carried.rows[row])
}

#[inline]
pub fn end_row(cells: &[String], rows: &mut Rows) {
    for cell in cells {
        rows.user_text(cell);
    }
    rows.end();
}

pub fn bytes_per_row(carried: Option<&Carried>) -> u64 {
    carried.map_or(0, |carried| {
        (carried.rows.iter().flatten().map(|cell| cell.len() + 1).sum::<usize>()
            / carried.rows.len()) as u64
    })
}

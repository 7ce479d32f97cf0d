//! Parses CSV files and workbooks into rows of text, however people saved them: with any delimiter,
//! encoding and line ending, title rows, empty rows and stray spaces.
//!
//! This is file syntax only. `input/` builds on it to interpret the rows as people, instances and
//! answers. `results/` owns the files that puzzlelab writes, and uses this to reread any that a
//! spreadsheet has saved again.

mod coercion;
mod column_names;
mod csv_normalizer;
pub mod encoding;
mod file_type;
mod grid;
mod header;
pub mod number;
mod row;
mod sheet;
mod table;
pub mod timestamp;
mod workbook;

#[cfg(test)]
mod tests;

pub use coercion::{Coercion, detect_coercion};
pub use column_names::{PersonField, column_key, header_index, is_email, letters_and_digits};
pub use grid::TextGrid;
pub use header::ReadHints;
pub use row::Row;
pub use sheet::SheetReader;
pub use table::{TextTable, is_blank};
pub use workbook::Formulas;

/// The size limit for an input file, or for a workbook once decompressed.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// Excel's column limit.
const MAX_ROW_CELLS: usize = 16_384;

//! The results folder: how tables are spelled, written, recorded and read back. Knows no puzzle.

mod cells;
mod checksum;
mod draft;
mod folder;
mod journal;
mod lock;
pub mod manifest;
mod schema;
mod table;

#[cfg(test)]
mod tests;

pub use cells::{Decimal, Dialect, Rows, SPREADSHEET_ROWS};
pub use checksum::Checksum;
pub use draft::{Draft, DraftedTable, Mark, TableDraft, fresh_folder, remove_folder};
pub use folder::{Edits, Folder, Ready, path_in};
pub use lock::{Access, Lock};
pub use manifest::{
    ChartFormat, ExperimentRecord, FileRecord, Manifest, Output, ReportFormat, Role,
};
pub use schema::{CellType, Schema};
pub use table::{Cell, Row, Table, each_row};

/// The program's own folder inside a results folder.
const WORK: &str = ".work";

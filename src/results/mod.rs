//! The results folder: writing its tables, recording them in the manifest, replacing them safely
//! and reading them back. It handles files that this program wrote; `input` reads the user's files,
//! `spreadsheet` parses CSV and workbooks for both, and `table` formats query results for display.
//! Only `format` knows the puzzles.

mod cells;
mod chart_size;
mod checksum;
mod decimal;
mod disk;
mod draft;
mod folder;
pub mod format;
mod journal;
mod lock;
pub mod manifest;
mod output;
mod planned_table;
mod previous_run;
mod quick_reader;
mod record;
mod schema;
mod staging;
mod table;

#[cfg(test)]
mod tests;

pub use cells::{Cell, Dialect, RowBuffer, SPREADSHEET_ROWS, looks_like_formula, unguarded};
pub use chart_size::{ChartSize, FontSize};
pub use checksum::Checksum;
pub use decimal::Decimal;
pub use disk::{fresh_folder, remove_folder, rename};
pub use draft::{Bookmark, Draft, DraftedTable, TableDraft};
pub use folder::{EditPolicy, Folder, default_dir};
pub use lock::{Access, Lock};
pub use manifest::{
    Across, AnswerRecord, Captions, ColumnOrigin, DefinitionRecord, ExperimentRecord, FileRecord,
    FileRole, Manifest, Varied, family_of,
};
pub use output::{ChartFormat, Output, ReportFormat};
pub use planned_table::PlannedTable;
pub use previous_run::PreviousRun;
pub use quick_reader::QuickReader;
pub(crate) use record::record;
pub use record::{Description, Field, ReadField, ReadRecord, Record};
pub use schema::{CellType, Schema};
pub use staging::{Drafts, StagedFile, path_in};
pub use table::{TableFile, TableReader};

/// Holds drafts, checkpoints and locks, inside a results folder.
const WORK_DIR: &str = ".work";

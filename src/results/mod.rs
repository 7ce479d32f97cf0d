//! The results folder: writing its tables, recording them in the manifest, replacing them safely
//! and reading them back. It handles files that this program wrote; `input` reads the user's files,
//! `spreadsheet` parses CSV and workbooks for both, and `table` formats query results for display.
//! Only `format` knows the puzzles.

mod chart_size;
mod checksum;
mod csv_cells;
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

pub use chart_size::{ChartSize, FontSize};
pub use checksum::Checksum;
pub use csv_cells::{
    Dialect, MAX_SPREADSHEET_ROWS, RowBuffer, TableCell, formula_guard, looks_like_formula,
    strip_formula_guard,
};
pub use decimal::Decimal;
pub use disk::{recreate_dir, remove_dir_if_exists, rename};
pub use draft::{Draft, DraftPosition, FinishedTable, TableDraft};
pub use folder::{EditPolicy, ResultsFolder, default_dir};
pub use lock::{Lock, LockMode};
pub use manifest::{
    Across, AnswerRecord, Captions, ColumnOrigin, DefinitionRecord, ExperimentRecord, FileRecord,
    FileRole, Manifest, VariedSetting, family_of,
};
pub use output::{ChartFormat, OutputSettings, ReportFormat};
pub use planned_table::PlannedTable;
pub use previous_run::PreviousRun;
pub use quick_reader::QuickReader;
pub(crate) use record::record;
pub use record::{Field, ReadField, ReadRecord, Record, TableDescription};
pub use schema::{CellType, Schema};
pub use staging::{StagedFile, StagingArea, record_path};
pub use table::{TableFile, TableReader};

/// Holds drafts, checkpoints and locks, inside a results folder.
const WORK_DIR: &str = ".work";

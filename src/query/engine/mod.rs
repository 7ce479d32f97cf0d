//! Runs one `SELECT` in an empty SQLite database that can only read the tables it names.
//!
//! `sql/` analyses and rewrites a statement, and never opens a database. This folder has the
//! connection, its limits, the virtual tables and the SQL functions. Start at `run.rs`.

mod accumulators;
mod aggregates;
mod arguments;
mod database;
mod exact;
mod groups;
mod limits;
mod options;
mod puzzle_functions;
mod registered_table;
mod run;
mod scalar_functions;
mod state;
mod virtual_table;

pub use limits::MAX_COLUMNS;
pub use options::{QueryMode, QueryOptions};
pub use run::run;
#[cfg(test)]
pub use run::run_with;

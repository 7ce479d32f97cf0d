//! What a caller passes to the engine besides the statement.

use crate::console::Verbosity;
use crate::query::catalog::Catalog;
use crate::query::table::Table;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QueryMode {
    /// Find the errors that the columns alone reveal, and read no rows.
    Check,
    Answer,
}

#[derive(Clone, Copy)]
pub struct QueryOptions<'a> {
    pub catalog: &'a Catalog<'a>,
    pub mode: QueryMode,
    pub verbosity: Verbosity,
    /// Its name in progress messages.
    pub name: &'a str,
}

impl<'a> QueryOptions<'a> {
    /// For a query that shows no progress.
    pub fn quiet(catalog: &'a Catalog<'a>, effort: QueryMode) -> Self {
        Self { catalog, mode: effort, verbosity: Verbosity::Quiet, name: "" }
    }
}

/// A table that is not in the catalog, with its name in the statement.
pub type ExtraTable<'a> = Option<(&'a str, &'a Table)>;

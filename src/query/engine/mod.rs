//! Running one `SELECT` in an empty SQLite database that can only read the tables it names.

mod aggregates;
mod database;
mod exact;
mod functions;
mod groups;
mod limits;
mod registered;
mod tallies;
mod virtual_table;

pub use functions::FUNCTIONS;
pub use limits::MAX_COLUMNS;

use std::sync::{PoisonError, RwLock};

use self::database::{Database, Outcome};
use super::catalog::Catalog;
use super::source::Table;
use super::spool::TableWriter;
use super::sql::{
    SqlText, Statement, Tactics, Term, Token, {self},
};
use crate::console::Verbosity;
use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QueryMode {
    /// Find what faults the columns alone reveal, and read no rows.
    Check,
    Answer,
}

#[derive(Clone, Copy)]
pub struct QueryOptions<'a> {
    pub catalog: &'a Catalog<'a>,
    pub effort: QueryMode,
    pub verbosity: Verbosity,
    /// What the news of its progress calls it.
    pub name: &'a str,
}

impl<'a> QueryOptions<'a> {
    /// For a query that shows no progress.
    pub fn quiet(catalog: &'a Catalog<'a>, effort: QueryMode) -> Self {
        Self { catalog, effort, verbosity: Verbosity::Quiet, name: "" }
    }
}

/// A table that the catalog lacks, under the name that a statement has for it.
pub type Source<'a> = Option<(&'a str, &'a Table)>;

pub fn run(tokens: Vec<Token>, source: Source, options: QueryOptions) -> Result<Table> {
    run_with(tokens, source, options, Tactics { hashes_groups: true, copied: Vec::new() })
}

/// Starts with these `tactics`, and changes them as the rows demand.
pub(super) fn run_with(
    tokens: Vec<Token>,
    source: Source,
    options: QueryOptions,
    tactics: Tactics,
) -> Result<Table> {
    let mut statement = Statement::parse(tokens)?;
    let mut database = Database::open(&mut statement, source, options.catalog)?;
    let mut warnings = sql::lint(&statement, &database.tables())?;
    let plain = sql::rewrite(&statement, &Tactics::default())?.tokens;
    let names = database.column_names(&plain)?;
    let tables = database.tables();
    let meaning = |name: &str| {
        let term = |table: &&Table| Term::one(&name.into(), table).ok()?.meaning;
        if statement.has_alias(name) { None } else { tables.iter().find_map(term) }
    };
    let columns: Vec<_> = names.iter().map(|name| (name.clone(), meaning(name))).collect();
    if options.effort == QueryMode::Check {
        return TableWriter::new(columns).finish();
    }
    for table in &tables {
        warnings.extend(table.warnings.iter().cloned().chain(table.changes()?));
    }
    let entry = options.catalog.cache().and_then(|it| it.entry(&SqlText::of(&plain).sql, &tables));
    let mut answer = match entry.as_ref().and_then(|entry| entry.load(columns.clone())) {
        Some(answer) => answer,
        None => {
            let answer =
                sharing_memory(|| database.answer(&statement, &columns, &tactics, options))?;
            entry.inspect(|entry| entry.store(&answer));
            answer
        }
    };
    answer.warnings.splice(..0, warnings);
    Ok(answer)
}

/// SQLite has one limit on memory for all the queries under way. So one that passes it tries again
/// alone, and whether it fails does not depend on the others.
fn sharing_memory(mut attempt: impl FnMut() -> Result<Outcome>) -> Result<Table> {
    static MEMORY: RwLock<()> = RwLock::new(());
    let shared = MEMORY.read().unwrap_or_else(PoisonError::into_inner);
    if let Outcome::Answered(answer) = attempt()? {
        return Ok(answer);
    }
    drop(shared);
    let _alone = MEMORY.write().unwrap_or_else(PoisonError::into_inner);
    match attempt()? {
        Outcome::Answered(answer) => Ok(answer),
        Outcome::OutOfMemory(error) => Err(error),
    }
}

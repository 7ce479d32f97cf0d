//! The steps of a query: parse, resolve, lint, check with SQLite, then load or compute the answer.

use std::sync::{PoisonError, RwLock};

use super::database::{Attempt, Database};
use super::options::{ExtraTable, QueryMode, QueryOptions};
use crate::error::Result;
use crate::query::sql::{self, PhysicalPlan, SqlText, Statement, Term, Token};
use crate::query::table::Table;
use crate::query::table_writer::TableWriter;

pub fn run(tokens: Vec<Token>, extra_table: ExtraTable, options: QueryOptions) -> Result<Table> {
    run_with(
        tokens,
        extra_table,
        options,
        PhysicalPlan { hash_groups: true, materialized: Vec::new() },
    )
}

/// Starts with this plan, and changes it if the data require.
pub fn run_with(
    tokens: Vec<Token>,
    extra_table: ExtraTable,
    options: QueryOptions,
    physical_plan: PhysicalPlan,
) -> Result<Table> {
    let mut statement = Statement::parse(tokens)?;
    let mut database = Database::open(&mut statement, extra_table, options.catalog)?;
    let mut warnings = sql::lint(&statement, &database.tables())?;
    let plain = sql::rewrite(&statement, &PhysicalPlan::default())?.tokens;
    let names = database.column_names(&plain)?;
    let tables = database.tables();
    let meaning = |name: &str| {
        let term = |table: &&Table| Term::parse_one(&name.into(), table).ok()?.meaning;
        if statement.has_alias(name) { None } else { tables.iter().find_map(term) }
    };
    let columns: Vec<_> = names.iter().map(|name| (name.clone(), meaning(name))).collect();
    if options.mode == QueryMode::Check {
        return TableWriter::new(columns).finish();
    }
    for table in &tables {
        warnings.extend(table.warnings.iter().cloned().chain(table.edit_warnings()?));
    }
    let entry =
        options.catalog.cache().and_then(|cache| cache.entry(&SqlText::of(&plain).sql, &tables));
    let mut answer = match entry.as_ref().and_then(|entry| entry.load(columns.clone())) {
        Some(answer) => answer,
        None => {
            let answer = retry_alone_if_out_of_memory(|| {
                database.answer(&statement, &columns, &physical_plan, options)
            })?;
            entry.inspect(|entry| entry.store(&answer));
            answer
        }
    };
    answer.warnings.splice(..0, warnings);
    Ok(answer)
}

/// SQLite has one memory limit for all running queries. So one that exceeds it is retried alone,
/// and whether it fails does not depend on the others.
fn retry_alone_if_out_of_memory(mut attempt: impl FnMut() -> Result<Attempt>) -> Result<Table> {
    static MEMORY: RwLock<()> = RwLock::new(());
    let shared = MEMORY.read().unwrap_or_else(PoisonError::into_inner);
    if let Attempt::Answered(answer) = attempt()? {
        return Ok(answer);
    }
    drop(shared);
    let _exclusive = MEMORY.write().unwrap_or_else(PoisonError::into_inner);
    match attempt()? {
        Attempt::Answered(answer) => Ok(answer),
        Attempt::OutOfMemory(error) => Err(error),
    }
}

//! Running one `SELECT` in an empty SQLite database that can only read the tables it names.

mod aggregates;
mod exact;
mod functions;
mod limits;
mod sorting;
mod tallies;
mod virtual_table;

pub use functions::FUNCTIONS;
pub use limits::{MOST_COLUMNS, ONLY_READING};

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use self::limits::{Stop, Watch};
use self::virtual_table::Registered;
use super::catalog::Catalog;
use super::gave_up::BlindCounts;
use super::source::Table;
use super::spool::TableWriter;
use super::sql::{self, NATURAL, Token, quoted};
use super::value::Value;
use crate::console::Verbosity;
use crate::failure::{Failure, Result};
use crate::text::order::natural_order;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// Find what faults the columns alone reveal, and read no rows.
    Check,
    Answer,
}

#[derive(Clone, Copy)]
pub struct QueryOptions<'a> {
    pub catalog: &'a Catalog<'a>,
    pub effort: Effort,
    pub verbosity: Verbosity,
    /// What the news of its progress calls it.
    pub name: &'a str,
}

impl<'a> QueryOptions<'a> {
    /// For a query that shows no progress.
    pub fn quiet(catalog: &'a Catalog<'a>, effort: Effort) -> Self {
        Self { catalog, effort, verbosity: Verbosity::Quiet, name: "" }
    }
}

/// `source` is a table that the catalog lacks, under the name that the statement has for it.
pub fn run(
    mut tokens: Vec<Token>,
    source: Option<(&str, &Table)>,
    options: QueryOptions,
) -> Result<Table> {
    limits::check_statement(&mut tokens)?;
    let mut database = Database::new(source).map_err(unexpected)?;
    let columns = database.columns_of(&tokens, options.catalog)?;
    let mut warnings = sql::lint(&mut tokens, &database.tables())?;
    let is_valid = |tokens: &[Token]| database.connection.prepare(&sql::render(tokens).0).is_ok();
    let guarded = sql::guard_groups(&mut tokens, is_valid)?;
    if options.effort == Effort::Check {
        return TableWriter::new(columns).finish();
    }
    let tables = database.tables();
    sql::sort_naturally(&mut tokens, |name| {
        tables.iter().any(|it| it.column(&name.unquoted()).is_some())
    });
    for table in tables {
        warnings.extend(table.warnings.iter().cloned().chain(table.changes()?));
    }
    let query = Query { statement: sql::render(&tokens).0, columns, guarded, options };
    for (_, registered) in &database.registered {
        if let Some(blind) = BlindCounts::of(&registered.table, &registered.used(), &tokens) {
            registered.hidden.get_or_init(|| blind);
        }
    }
    let mut answer = database.answer(&query)?;
    let hiding = database.hiding();
    if !hiding.is_empty() {
        let mut unhidden = Database::new(source).map_err(unexpected)?;
        unhidden.columns_of(&tokens, options.catalog)?;
        let whole = unhidden.answer(&query)?;
        if !whole.has_rows_of(&answer)? {
            for (table, counts) in hiding {
                warnings.push(counts.warn_or_refuse(table, source.is_none())?);
            }
            answer = whole;
        }
    }
    warnings.extend(database.watch.take_warnings());
    answer.warnings = warnings;
    Ok(answer)
}

/// A statement that has passed its checks.
struct Query<'a> {
    statement: String,
    /// Their names and meanings.
    columns: Vec<(String, Option<String>)>,
    /// The values that must be the same throughout a group.
    guarded: Vec<Vec<Token>>,
    options: QueryOptions<'a>,
}

fn unexpected(error: rusqlite::Error) -> Failure {
    Failure::new(format!("SQLite failed: {error}"))
}

struct Database {
    connection: Connection,
    watch: Arc<Watch>,
    registered: Vec<(String, Arc<Registered>)>,
    /// Whether to copy the tables into the database, where a join can index them.
    wants_copies: bool,
}

impl Database {
    fn new(source: Option<(&str, &Table)>) -> rusqlite::Result<Self> {
        let mut connection = Connection::open_in_memory()?;
        let watch = Arc::new(Watch::default());
        connection.create_collation(NATURAL, |a, b| natural_order(a.as_bytes(), b.as_bytes()))?;
        functions::define(&connection, &watch)?;
        aggregates::define(&connection, &watch)?;
        limits::impose(&mut connection, &watch)?;
        let mut database = Self { connection, watch, registered: Vec::new(), wants_copies: false };
        if let Some((name, table)) = source {
            database.register(name, table.clone())?;
        }
        Ok(database)
    }

    fn tables(&self) -> Vec<&Table> {
        self.registered.iter().map(|(_, registered)| &registered.table).collect()
    }

    /// The tables that hid counts from the last answer.
    fn hiding(&self) -> Vec<(&Table, &BlindCounts)> {
        let blind =
            self.registered.iter().filter_map(|(_, it)| Some((&it.table, it.hidden.get()?)));
        blind.filter(|(_, counts)| counts.was_any_hidden.load(Relaxed)).collect()
    }

    fn register(&mut self, name: &str, table: Table) -> rusqlite::Result<()> {
        let registered = Arc::new(Registered::new(table, self.watch.clone()));
        self.watch.trusting(|| registered.define(&self.connection, name))?;
        self.watch.allow_reading(name);
        self.registered.push((name.to_owned(), registered));
        Ok(())
    }

    /// The names and meanings of a statement's columns. SQLite says which tables it lacks, one at
    /// a time.
    fn columns_of(
        &mut self,
        tokens: &[Token],
        catalog: &Catalog,
    ) -> Result<Vec<(String, Option<String>)>> {
        let (statement, starts) = sql::render(tokens);
        let names = loop {
            let (complaint, offset) = match self.connection.prepare(&statement) {
                Ok(prepared) => {
                    break Vec::from_iter(prepared.column_names().map(sql::as_typed));
                }
                Err(rusqlite::Error::SqlInputError { msg, offset, .. }) => {
                    (msg, offset.try_into().ok())
                }
                Err(error) => (error.to_string(), None),
            };
            let lacking = complaint.strip_prefix("no such table: ");
            let Some(name) = lacking.filter(|name| self.registered.iter().all(|it| it.0 != *name))
            else {
                let place =
                    offset.map(|at: usize| starts.partition_point(|&start| start <= at).max(1) - 1);
                return Err(sql::explain(&complaint, place, tokens, &self.tables()));
            };
            let table = catalog.find(name).map_err(|failure| {
                match (tokens.iter().find(|token| token.unquoted() == name), failure) {
                    (Some(token), Failure::Problem(cause)) => token.fail(cause),
                    (_, failure) => failure,
                }
            })?;
            self.register(name, table).map_err(unexpected)?;
        };
        let meaning = |name: &str| {
            let is_alias = tokens.windows(2).any(|it| it[0].is("as") && it[1].unquoted() == name);
            let term = |table| sql::Term::one(&name.into(), table).ok()?.meaning;
            if is_alias { None } else { self.tables().into_iter().find_map(term) }
        };
        Ok(names.into_iter().map(|name| (name.clone(), meaning(&name))).collect())
    }

    fn answer(&mut self, query: &Query) -> Result<Table> {
        loop {
            let mut rows = TableWriter::new(query.columns.clone());
            let ended = self.fill(&mut rows, &query.statement, query.options);
            match (self.watch.take_stop(), ended) {
                (Some(Stop::Rereading), _) => self.wants_copies = true,
                (Some(Stop::MixedGroup(number)), _)
                    if let Some(value) = query.guarded.get(number) =>
                {
                    return Err(sql::mixed_group(value));
                }
                (Some(Stop::Failed(failure)), _) => return Err(failure),
                (_, Err(error)) => return Err(limits::explain(&error)),
                (_, Ok(())) => return rows.finish(),
            }
        }
    }

    fn fill(
        &mut self,
        rows: &mut TableWriter,
        statement: &str,
        options: QueryOptions,
    ) -> rusqlite::Result<()> {
        let budget = limits::Budget::of(&self.tables());
        budget.impose(&mut self.connection, &self.watch, options)?;
        let copied = if self.wants_copies { &self.registered[..] } else { &[] };
        for (name, registered) in copied {
            let (name, columns, used) =
                (quoted(name), registered.declaration(), registered.used_columns());
            let copy = format!(
                "create temp table {name} {columns}; insert into temp.{name} select {used} from main.{name}"
            );
            registered.scans.store(0, Relaxed);
            self.watch.trusting(|| self.connection.execute_batch(&copy))?;
        }
        self.watch.is_answering.store(true, Relaxed);
        let mut prepared = self.connection.prepare(statement)?;
        let mut values = vec![Value::Empty; prepared.column_count()];
        let mut found = prepared.raw_query();
        while let Some(row) = found.next()? {
            for (column, value) in values.iter_mut().enumerate() {
                *value = match row.get_ref(column)? {
                    ValueRef::Text([]) => Value::Empty,
                    other => self.watch.noting_size(other).into(),
                };
            }
            rows.add(&values)
                .and_then(|()| budget.check_answer(rows))
                .map_err(|it| self.watch.fail(it))?;
        }
        Ok(())
    }
}

//! An SQLite connection with a statement's tables. It retries with another plan if one fails.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::{Connection, ErrorCode};

use super::limits::{self, Budget};
use super::options::{ExtraTable, QueryOptions};
use super::registered_table::RegisteredTable;
use super::state::{QueryState, StopReason};
use super::{aggregates, groups, scalar_functions};
use crate::error::{Error, Result};
use crate::query::catalog::Catalog;
use crate::query::sql::{
    self, NATURAL_COLLATION, PhysicalPlan, RewrittenStatement, SqlText, Statement, Token,
};
use crate::query::table::Table;
use crate::query::table_writer::TableWriter;
use crate::query::value::Value;
use crate::text::order::natural_cmp;

/// In a join, a table with more rows is streamed, and the others are materialized.
const MAX_ROWS_ALWAYS_MATERIALIZED: u64 = 100_000;

pub struct Database {
    connection: Connection,
    state: Arc<QueryState>,
    registered: Vec<Arc<RegisteredTable>>,
    /// The tables that were copied into the database, where SQLite can index them for a join.
    materialized: Vec<String>,
    /// The error for the first table that the catalog lacks. SQLite may not need it, or may have it
    /// itself.
    missing: Option<Error>,
}

pub enum Attempt {
    Answered(Table),
    OutOfMemory(Error),
}

fn sqlite_error(error: rusqlite::Error) -> Error {
    Error::new(format!("SQLite failed: {error}"))
}

impl Database {
    /// Resolves the statement's names, and registers the tables that it reads.
    pub fn open(
        statement: &mut Statement,
        extra_table: ExtraTable,
        catalog: &Catalog,
    ) -> Result<Self> {
        let state = Arc::new(QueryState::default());
        let (mut registered, mut missing) = (Vec::<Arc<RegisteredTable>>::new(), None);
        statement.resolve(&mut |name, token| {
            if let Some(known) =
                registered.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
            {
                return Some(known.table.columns.clone());
            }
            let given = extra_table.filter(|(extra_name, _)| extra_name.eq_ignore_ascii_case(name));
            let table = given.map_or_else(|| catalog.find(name), |(_, table)| Ok(table.clone()));
            let table = table.map_err(|error| {
                missing.get_or_insert(match error.location() {
                    Some(_) => error,
                    None => token.error(error),
                });
            });
            registered.push(Arc::new(RegisteredTable::new(name, table.ok()?, state.clone())));
            registered.last().map(|new| new.table.columns.clone())
        });
        state.has_seen_infinity.store(statement.mentions_infinity(), Relaxed);
        let connection = connect(&state, &registered).map_err(sqlite_error)?;
        Ok(Self { connection, state, registered, materialized: Vec::new(), missing })
    }

    pub fn tables(&self) -> Vec<&Table> {
        self.registered.iter().map(|registered| &registered.table).collect()
    }

    /// Prepares the statement, and fails if SQLite rejects it.
    pub fn column_names(&mut self, tokens: &[Token]) -> Result<Vec<String>> {
        let text = SqlText::of(tokens);
        let error = match self.connection.prepare(&text.sql) {
            Ok(prepared) => {
                return Ok(prepared.column_names().map(|name| name.trim().into()).collect());
            }
            Err(error) => error,
        };
        let is_forbidden =
            error.sqlite_error_code() == Some(ErrorCode::AuthorizationForStatementDenied);
        Err(match (self.missing.take().filter(|_| !is_forbidden), error) {
            (Some(missing), _) => missing,
            (None, rusqlite::Error::SqlInputError { msg, offset, .. }) => {
                let index = offset.try_into().ok().map(|offset| text.token_at(offset));
                sql::explain(&msg, index, tokens, &self.tables())
            }
            (None, error) => sql::explain(&error.to_string(), None, tokens, &self.tables()),
        })
    }

    /// `columns` has the name and meaning of each column of the answer.
    pub fn answer(
        &mut self,
        statement: &Statement,
        columns: &[(String, Option<String>)],
        physical_plan: &PhysicalPlan,
        options: QueryOptions,
    ) -> Result<Attempt> {
        let mut physical_plan =
            PhysicalPlan { materialized: self.materialized.clone(), ..physical_plan.clone() };
        if statement.has_join() && self.materialized.is_empty() {
            physical_plan.materialized = self.all_but_the_longest();
        }
        loop {
            let rewritten = sql::rewrite(statement, &physical_plan)?;
            let mut rows = TableWriter::new(columns.to_vec());
            let result = self.execute(&mut rows, &rewritten, &physical_plan, options);
            let warnings = self.state.take_warnings().collect();
            match (self.state.take_stop(), result) {
                (Some(StopReason::Rescan), _) => {
                    let shorter = self.all_but_the_longest();
                    let all = || self.registered.iter().map(|entry| entry.name.clone()).collect();
                    physical_plan.materialized =
                        if shorter.len() > self.materialized.len() { shorter } else { all() };
                }
                (Some(StopReason::TooManyGroups), _) => physical_plan.hash_groups = false,
                (Some(StopReason::MixedGroup(index)), _)
                    if let Some(value) = rewritten.guarded.get(index) =>
                {
                    return Err(sql::mixed_group_error(value));
                }
                (Some(StopReason::Failed(error)), _) => return Err(error),
                (_, Err(error)) if error.sqlite_error_code() == Some(ErrorCode::OutOfMemory) => {
                    return Ok(Attempt::OutOfMemory(limits::explain(&error)));
                }
                (_, Err(error)) => return Err(limits::explain(&error)),
                (_, Ok(())) => return Ok(Attempt::Answered(Table { warnings, ..rows.finish()? })),
            }
        }
    }

    /// The names of all the tables but the longest, if that one is worth streaming.
    fn all_but_the_longest(&self) -> Vec<String> {
        let longest = self.registered.iter().max_by_key(|entry| entry.table.row_count());
        let Some(longest) =
            longest.filter(|entry| entry.table.row_count() > MAX_ROWS_ALWAYS_MATERIALIZED)
        else {
            return Vec::new();
        };
        let others = self.registered.iter().filter(|entry| !Arc::ptr_eq(entry, longest));
        others.map(|entry| entry.name.clone()).collect()
    }

    fn execute(
        &mut self,
        rows: &mut TableWriter,
        rewritten: &RewrittenStatement,
        physical_plan: &PhysicalPlan,
        options: QueryOptions,
    ) -> rusqlite::Result<()> {
        let budget = Budget::of(&self.tables());
        budget.install(&mut self.connection, &self.state, options)?;
        for registered in &self.registered {
            registered.scans.store(0, Relaxed);
            if physical_plan.materialized.contains(&registered.name)
                && !self.materialized.contains(&registered.name)
            {
                self.state.run_trusted(|| registered.materialize(&self.connection))?;
                self.materialized.push(registered.name.clone());
            }
        }
        for plan in &rewritten.group_plans {
            self.state.run_trusted(|| groups::define(&self.connection, plan, &self.state))?;
        }
        self.state.is_executing.store(true, Relaxed);
        let mut prepared = self.connection.prepare(&SqlText::of(&rewritten.tokens).sql)?;
        let mut values = vec![Value::Empty; prepared.column_count()];
        let mut results = prepared.raw_query();
        while let Some(row) = results.next()? {
            for (column, value) in values.iter_mut().enumerate() {
                *value = self.state.result_value(row.get_ref(column)?);
            }
            rows.add(&values)
                .and_then(|()| budget.check_answer(rows))
                .map_err(|error| self.state.fail(error))?;
        }
        Ok(())
    }
}

fn connect(
    state: &Arc<QueryState>,
    tables: &[Arc<RegisteredTable>],
) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    connection
        .create_collation(NATURAL_COLLATION, |a, b| natural_cmp(a.as_bytes(), b.as_bytes()))?;
    scalar_functions::define(&connection, state)?;
    aggregates::define(&connection, state)?;
    limits::install(&mut connection, state)?;
    for registered in tables {
        state.run_trusted(|| registered.define(&connection))?;
        state.allow(&registered.name);
    }
    Ok(connection)
}

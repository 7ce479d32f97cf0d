//! A connection with a statement's tables, and the attempts at its answer.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use rusqlite::{Connection, ErrorCode};

use super::limits::{self, Budget};
use super::options::{QueryOptions, Source};
use super::registered_table::Registered;
use super::state::{Stop, Watch};
use super::{aggregates, groups, scalar_functions};
use crate::error::{Error, Result};
use crate::query::catalog::Catalog;
use crate::query::sql::{self, NATURAL, Rewritten, SqlText, Statement, Tactics, Token};
use crate::query::table::Table;
use crate::query::table_writer::TableWriter;
use crate::query::value::Value;
use crate::text::order::natural_cmp;

/// In a join, a table with more rows is streamed past copies of the others.
const MAX_ROWS_ALWAYS_COPIED: u64 = 100_000;

pub struct Database {
    connection: Connection,
    watch: Arc<Watch>,
    registered: Vec<Arc<Registered>>,
    /// The names of those that have a copy, which SQLite can index for a join.
    copied: Vec<String>,
    /// About the first table that the catalog lacks. SQLite may not need it, or have it itself.
    missing: Option<Error>,
}

pub enum Outcome {
    Answered(Table),
    OutOfMemory(Error),
}

fn unexpected(error: rusqlite::Error) -> Error {
    Error::new(format!("SQLite failed: {error}"))
}

impl Database {
    /// Resolves the statement's names, and registers the tables that it reads.
    pub fn open(statement: &mut Statement, source: Source, catalog: &Catalog) -> Result<Self> {
        let watch = Arc::new(Watch::default());
        let (mut registered, mut missing) = (Vec::<Arc<Registered>>::new(), None);
        statement.resolve(&mut |name, token| {
            if let Some(known) = registered.iter().find(|it| it.name.eq_ignore_ascii_case(name)) {
                return Some(known.table.columns.clone());
            }
            let given = source.filter(|(own, _)| own.eq_ignore_ascii_case(name));
            let table = given.map_or_else(|| catalog.find(name), |(_, table)| Ok(table.clone()));
            let table = table.map_err(|error| {
                missing.get_or_insert(match error {
                    Error::Unlocated(cause) => token.fail(cause),
                    located => located,
                });
            });
            registered.push(Arc::new(Registered::new(name, table.ok()?, watch.clone())));
            registered.last().map(|new| new.table.columns.clone())
        });
        watch.knows_infinity.store(statement.mentions_infinity(), Relaxed);
        let connection = connect(&watch, &registered).map_err(unexpected)?;
        Ok(Self { connection, watch, registered, copied: Vec::new(), missing })
    }

    pub fn tables(&self) -> Vec<&Table> {
        self.registered.iter().map(|registered| &registered.table).collect()
    }

    /// Fails if SQLite finds fault with the statement.
    pub fn column_names(&mut self, tokens: &[Token]) -> Result<Vec<String>> {
        let text = SqlText::of(tokens);
        let error = match self.connection.prepare(&text.sql) {
            Ok(prepared) => {
                return Ok(prepared.column_names().map(|it| it.trim().into()).collect());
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

    /// `columns` has the names and meanings of the answer's.
    pub fn answer(
        &mut self,
        statement: &Statement,
        columns: &[(String, Option<String>)],
        tactics: &Tactics,
        options: QueryOptions,
    ) -> Result<Outcome> {
        let mut tactics = Tactics { copied: self.copied.clone(), ..tactics.clone() };
        if statement.has_join() && self.copied.is_empty() {
            tactics.copied = self.beside_a_long_table();
        }
        loop {
            let rewritten = sql::rewrite(statement, &tactics)?;
            let mut rows = TableWriter::new(columns.to_vec());
            let ended = self.fill(&mut rows, &rewritten, &tactics, options);
            let warnings = self.watch.take_warnings().collect();
            match (self.watch.take_stop(), ended) {
                (Some(Stop::Rereading), _) => {
                    let shorter = self.beside_a_long_table();
                    let all = || self.registered.iter().map(|it| it.name.clone()).collect();
                    tactics.copied =
                        if shorter.len() > self.copied.len() { shorter } else { all() };
                }
                (Some(Stop::TooManyGroups), _) => tactics.hashes_groups = false,
                (Some(Stop::MixedGroup(index)), _)
                    if let Some(value) = rewritten.guarded.get(index) =>
                {
                    return Err(sql::mixed_group(value));
                }
                (Some(Stop::Failed(error)), _) => return Err(error),
                (_, Err(error)) if error.sqlite_error_code() == Some(ErrorCode::OutOfMemory) => {
                    return Ok(Outcome::OutOfMemory(limits::explain(&error)));
                }
                (_, Err(error)) => return Err(limits::explain(&error)),
                (_, Ok(())) => return Ok(Outcome::Answered(Table { warnings, ..rows.finish()? })),
            }
        }
    }

    /// The names of all the tables but the longest, if that one is worth streaming.
    fn beside_a_long_table(&self) -> Vec<String> {
        let longest = self.registered.iter().max_by_key(|it| it.table.rows());
        let Some(longest) = longest.filter(|it| it.table.rows() > MAX_ROWS_ALWAYS_COPIED) else {
            return Vec::new();
        };
        let others = self.registered.iter().filter(|it| !Arc::ptr_eq(it, longest));
        others.map(|it| it.name.clone()).collect()
    }

    fn fill(
        &mut self,
        rows: &mut TableWriter,
        rewritten: &Rewritten,
        tactics: &Tactics,
        options: QueryOptions,
    ) -> rusqlite::Result<()> {
        let budget = Budget::of(&self.tables());
        budget.impose(&mut self.connection, &self.watch, options)?;
        for registered in &self.registered {
            registered.scans.store(0, Relaxed);
            if tactics.copied.contains(&registered.name) && !self.copied.contains(&registered.name)
            {
                self.watch.trusting(|| registered.copy(&self.connection))?;
                self.copied.push(registered.name.clone());
            }
        }
        for plan in &rewritten.group_plans {
            self.watch.trusting(|| groups::define(&self.connection, plan, &self.watch))?;
        }
        self.watch.is_answering.store(true, Relaxed);
        let mut prepared = self.connection.prepare(&SqlText::of(&rewritten.tokens).sql)?;
        let mut values = vec![Value::Empty; prepared.column_count()];
        let mut found = prepared.raw_query();
        while let Some(row) = found.next()? {
            for (column, value) in values.iter_mut().enumerate() {
                *value = self.watch.for_answer(row.get_ref(column)?);
            }
            rows.add(&values)
                .and_then(|()| budget.check_answer(rows))
                .map_err(|it| self.watch.fail(it))?;
        }
        Ok(())
    }
}

fn connect(watch: &Arc<Watch>, tables: &[Arc<Registered>]) -> rusqlite::Result<Connection> {
    let mut connection = Connection::open_in_memory()?;
    connection.create_collation(NATURAL, |a, b| natural_cmp(a.as_bytes(), b.as_bytes()))?;
    scalar_functions::define(&connection, watch)?;
    aggregates::define(&connection, watch)?;
    limits::impose(&mut connection, watch)?;
    for registered in tables {
        watch.trusting(|| registered.define(&connection))?;
        watch.allow(&registered.name);
    }
    Ok(connection)
}

//! The sandbox for untrusted SQL: it can only read, within limits of memory, rows, steps and time.
//! sqlite.org/security.html has the reasons.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode};

use super::options::QueryOptions;
use super::state::QueryState;
use crate::console::Spinner;
use crate::error::{Error, Result};
use crate::query::sql::READ_ONLY_MESSAGE;
use crate::query::table::Table;
use crate::query::table_writer::TableWriter;
use crate::text::format::{format_duration, pluralize, with_thousands_separators};

pub const MAX_COLUMNS: usize = 1_000;
const MAX_TEXT_BYTES: i32 = 200_000;
const MAX_MEGABYTES: u64 = 400;
/// With less to read than this, SQLite sorts in memory, so that its limit also bounds the disk.
const MAX_BYTES_SORTED_IN_MEMORY: u64 = 40 << 20;
const STEPS_BETWEEN_CHECKS: u16 = 1_000;

pub fn install(connection: &mut Connection, state: &Arc<QueryState>) -> rusqlite::Result<()> {
    // Otherwise a misspelt "column" is taken for text.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_TEXT_BYTES)?;
    connection.set_limit(Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 500)?;
    connection.set_limit(Limit::SQLITE_LIMIT_EXPR_DEPTH, 500)?;
    connection.pragma_update(None, "hard_heap_limit", (MAX_MEGABYTES * 1_000_000) as i64)?;
    // SQLite would choose another folder than the one that our messages name.
    static TEMPORARY_FOLDER: Once = Once::new();
    TEMPORARY_FOLDER.call_once(|| {
        let folder = std::env::temp_dir();
        let _ = connection.pragma_update(None, "temp_store_directory", folder.to_string_lossy());
    });
    let state = state.clone();
    connection.authorizer(Some(move |context: AuthContext| {
        let is_allowed = match context.action {
            AuthAction::Select | AuthAction::Recursive => true,
            AuthAction::Read { table_name, .. } => state.may_read(table_name),
            AuthAction::Function { function_name } => state.may_call(function_name),
            _ => false,
        };
        if is_allowed || state.is_trusted.load(Relaxed) {
            Authorization::Allow
        } else {
            Authorization::Deny
        }
    }))
}

/// The limits that grow with the tables that a query reads.
#[derive(Clone, Copy)]
pub struct Budget {
    rows: u64,
    bytes: u64,
}

impl Budget {
    pub fn of(tables: &[&Table]) -> Self {
        let total =
            |size: fn(&Table) -> u64| tables.iter().map(|table| size(table).min(1 << 44)).sum();
        Self { rows: total(Table::row_count), bytes: total(Table::byte_count) }
    }

    /// Starts to count steps and time, and to show progress.
    pub fn install(
        self,
        connection: &mut Connection,
        state: &Arc<QueryState>,
        options: QueryOptions,
    ) -> rusqlite::Result<()> {
        if self.bytes <= MAX_BYTES_SORTED_IN_MEMORY {
            state.run_trusted(|| connection.pragma_update(None, "temp_store", "memory"))?;
        }
        let max_steps = 200_000_000 + 300 * self.rows;
        let max_time = Duration::from_secs(40) + Duration::from_micros(10 * self.rows);
        let (state, name, started) = (state.clone(), options.name.to_owned(), Instant::now());
        let (mut steps, mut spinner) = (0, None);
        let verbosity = options.verbosity;
        let should_interrupt = move || {
            steps += u64::from(STEPS_BETWEEN_CHECKS);
            let (read, time) = (state.rows_read.load(Relaxed), started.elapsed());
            if steps % 500_000 == 0 {
                let spinner: &mut Spinner = spinner.get_or_insert_with(|| Spinner::new(verbosity));
                spinner.set_message(format_args!(
                    "{name}: read {} of {}, in {}",
                    with_thousands_separators(read.min(self.rows)),
                    pluralize(self.rows, "row"),
                    format_duration(time.as_secs_f64())
                ));
            }
            let limit = if steps > max_steps {
                pluralize(max_steps, "step")
            } else if time > max_time {
                format_duration(max_time.as_secs_f64())
            } else {
                return false;
            };
            state.fail(Error::new(format!(
                "the query passed its limit of {limit}; look for a recursion that never ends, or \
                 a join that lacks a condition"
            )));
            true
        };
        connection.progress_handler(STEPS_BETWEEN_CHECKS.into(), Some(should_interrupt))
    }

    pub fn check_answer(self, answer: &TableWriter) -> Result<()> {
        let (max_rows, max_bytes) = (1_000_000 + self.rows, 200_000_000 + 10 * self.bytes);
        let limit = if answer.spool.rows > max_rows {
            pluralize(max_rows, "row")
        } else if answer.spool.bytes > max_bytes {
            format!("{} MB", with_thousands_separators(max_bytes / 1_000_000))
        } else {
            return Ok(());
        };
        Err(Error::new(format!(
            "the answer passed its limit of {limit}; look for a recursion that never ends, or a \
             join that lacks a condition"
        )))
    }
}

/// Translates an error from a running query.
pub fn explain(error: &rusqlite::Error) -> Error {
    Error::new(match error.sqlite_error_code() {
        Some(ErrorCode::OutOfMemory) => format!(
            "the query passed its limit of {MAX_MEGABYTES} MB of memory; keep fewer rows, or look \
             for a join that lacks a condition"
        ),
        Some(ErrorCode::TooBig) => {
            format!(
                "a text or row passed the limit of {} bytes; shorten it",
                with_thousands_separators(MAX_TEXT_BYTES)
            )
        }
        Some(ErrorCode::AuthorizationForStatementDenied) => READ_ONLY_MESSAGE.into(),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => format!(
            "SQLite cannot sort in {}: {error}; make room there, or keep fewer rows",
            std::env::temp_dir().display()
        ),
        _ => error.to_string(),
    })
}

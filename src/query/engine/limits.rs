//! What keeps a colleague's SQL harmless: it can only read, within limits of memory, rows, steps
//! and time. sqlite.org/security.html has the reasons.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};

use super::{QueryOptions, functions};
use crate::console::Spinner;
use crate::error::{Error, Result};
use crate::query::source::Table;
use crate::query::spool::TableWriter;
use crate::query::sql::ONLY_READING;
use crate::query::value::Value;
use crate::text::format::{format_duration, pluralize, with_thousands_separators};

pub const MAX_COLUMNS: usize = 1_000;
const MAX_TEXT_BYTES: i32 = 200_000;
const MAX_MEGABYTES: u64 = 400;
/// With less to read than this, SQLite sorts in memory, so that its limit also bounds the disk.
const MAX_BYTES_SORTED_IN_MEMORY: u64 = 40 << 20;
const STEPS_BETWEEN_CHECKS: u16 = 1_000;

/// Why a query was stopped from within.
pub enum Stop {
    Failed(Error),
    /// The guarded value of this number differs within a group.
    MixedGroup(usize),
    /// A table is being read again and again, as the inner one of a join is.
    Rereading,
    /// The hashed groups need too much memory.
    TooManyGroups,
}

/// What a running query shares with its tables and functions.
#[derive(Default)]
pub struct Watch {
    stop: Mutex<Option<Stop>>,
    is_trusted: AtomicBool,
    /// False while statements are only being checked.
    pub is_answering: AtomicBool,
    pub rows_read: AtomicU64,
    /// Whether the statement or a cell that it read has infinity. If not, one is an overflow.
    pub knows_infinity: AtomicBool,
    warnings: Mutex<BTreeSet<&'static str>>,
    /// The tables and functions that were defined for it, in lower case. No other table whose name
    /// is like SQLite's own may be read.
    defined: Mutex<Vec<String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watch {
    pub fn allow(&self, name: &str) {
        locked(&self.defined).push(name.to_lowercase());
    }

    fn may_read(&self, table: &str) -> bool {
        let table = table.to_lowercase();
        !["sqlite_", "pragma_"].iter().any(|start| table.starts_with(start))
            || locked(&self.defined).contains(&table)
    }

    /// A table may have the name of any function, so the program's own are allowed only once the
    /// user's statement has been checked without them.
    fn may_call(&self, function: &str) -> bool {
        functions::is_allowed(function)
            || self.is_answering.load(Relaxed)
                && locked(&self.defined).iter().any(|it| it == function)
    }

    /// Returns the error that carries the stop through SQLite.
    pub fn stop(&self, stop: Stop) -> rusqlite::Error {
        locked(&self.stop).get_or_insert(stop);
        rusqlite::Error::ModuleError("stopped".into())
    }

    pub fn fail(&self, error: Error) -> rusqlite::Error {
        self.stop(Stop::Failed(error))
    }

    pub fn has_stopped(&self) -> bool {
        locked(&self.stop).is_some()
    }

    pub fn take_stop(&self) -> Option<Stop> {
        locked(&self.stop).take()
    }

    /// Runs the program's own SQL, which may do more than read.
    pub fn trusting<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_trusted.store(true, Relaxed);
        let result = work();
        self.is_trusted.store(false, Relaxed);
        result
    }

    #[inline]
    pub fn note_read(&self, value: ValueRef) {
        match value {
            ValueRef::Real(number) if number.is_infinite() => self.knows_infinity.store(true, Relaxed),
            ValueRef::Real(number) if number.abs() >= i64::MAX as f64 => self.warn(
                "a count of more than 63 bits became a decimal, of which only the first 15 digits are right",
            ),
            _ => {}
        }
    }

    #[inline]
    pub fn for_answer(&self, value: ValueRef) -> Value {
        match value {
            ValueRef::Text([]) => Value::Empty,
            ValueRef::Real(number)
                if number.is_infinite() && !self.knows_infinity.load(Relaxed) =>
            {
                self.warn("a number is too large to hold, so its cell is empty");
                Value::Empty
            }
            _ => {
                self.note_read(value);
                value.into()
            }
        }
    }

    pub fn warn(&self, warning: &'static str) {
        locked(&self.warnings).insert(warning);
    }

    pub fn take_warnings(&self) -> impl Iterator<Item = String> {
        std::mem::take(&mut *locked(&self.warnings)).into_iter().map(String::from)
    }
}

pub fn impose(connection: &mut Connection, watch: &Arc<Watch>) -> rusqlite::Result<()> {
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
    let watch = watch.clone();
    connection.authorizer(Some(move |context: AuthContext| {
        let is_allowed = match context.action {
            AuthAction::Select | AuthAction::Recursive => true,
            AuthAction::Read { table_name, .. } => watch.may_read(table_name),
            AuthAction::Function { function_name } => watch.may_call(function_name),
            _ => false,
        };
        if is_allowed || watch.is_trusted.load(Relaxed) {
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
        let total = |size: fn(&Table) -> u64| tables.iter().map(|it| size(it).min(1 << 44)).sum();
        Self { rows: total(Table::rows), bytes: total(Table::bytes) }
    }

    /// Starts to count steps and time, and to show progress.
    pub fn impose(
        self,
        connection: &mut Connection,
        watch: &Arc<Watch>,
        options: QueryOptions,
    ) -> rusqlite::Result<()> {
        if self.bytes <= MAX_BYTES_SORTED_IN_MEMORY {
            watch.trusting(|| connection.pragma_update(None, "temp_store", "memory"))?;
        }
        let max_steps = 200_000_000 + 300 * self.rows;
        let max_time = Duration::from_secs(40) + Duration::from_micros(10 * self.rows);
        let (watch, name, began) = (watch.clone(), options.name.to_owned(), Instant::now());
        let (mut steps, mut ticker) = (0, None);
        let verbosity = options.verbosity;
        let is_over = move || {
            steps += u64::from(STEPS_BETWEEN_CHECKS);
            let (read, time) = (watch.rows_read.load(Relaxed), began.elapsed());
            if steps % 500_000 == 0 {
                let ticker: &mut Spinner = ticker.get_or_insert_with(|| Spinner::new(verbosity));
                ticker.show(format_args!(
                    "{name}: read {} of {}, in {}",
                    with_thousands_separators(read.min(self.rows)),
                    pluralize(self.rows, "row"),
                    format_duration(time.as_secs_f64())
                ));
            }
            let limit = match (steps > max_steps, time > max_time) {
                (false, false) => return false,
                (true, _) => pluralize(max_steps, "step"),
                (_, true) => format_duration(max_time.as_secs_f64()),
            };
            watch.fail(Error::new(format!(
                "the query passed its limit of {limit}; look for a recursion that never ends, or \
                 a join that lacks a condition"
            )));
            true
        };
        connection.progress_handler(STEPS_BETWEEN_CHECKS.into(), Some(is_over))
    }

    pub fn check_answer(self, answer: &TableWriter) -> Result<()> {
        let (max_rows, max_bytes) = (1_000_000 + self.rows, 200_000_000 + 10 * self.bytes);
        let limit = match (answer.rows > max_rows, answer.bytes > max_bytes) {
            (false, false) => return Ok(()),
            (true, _) => pluralize(max_rows, "row"),
            (_, true) => format!("{} MB", with_thousands_separators(max_bytes / 1_000_000)),
        };
        Err(Error::new(format!(
            "the answer passed its limit of {limit}; look for a recursion that never ends, or a \
             join that lacks a condition"
        )))
    }
}

/// What went wrong while a query ran.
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
        Some(ErrorCode::AuthorizationForStatementDenied) => ONLY_READING.into(),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure | ErrorCode::CannotOpen) => format!(
            "SQLite cannot sort in {}: {error}; make room there, or keep fewer rows",
            std::env::temp_dir().display()
        ),
        _ => error.to_string(),
    })
}

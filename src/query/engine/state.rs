//! The state that a running query shares with its virtual tables and functions.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rusqlite::types::ValueRef;

use crate::error::Error;
use crate::query::sql;
use crate::query::value::Value;

/// Why a query was stopped from within.
pub enum StopReason {
    Failed(Error),
    /// The guarded value at this index differs within a group.
    MixedGroup(usize),
    /// A table is being scanned repeatedly, as the inner one of a join is.
    Rescan,
    /// Hash aggregation needs too much memory.
    TooManyGroups,
}

#[derive(Default)]
pub struct QueryState {
    stop: Mutex<Option<StopReason>>,
    pub is_trusted: AtomicBool,
    /// False while statements are only being checked.
    pub is_executing: AtomicBool,
    pub rows_read: AtomicU64,
    /// Whether the statement or a cell that it read is infinite. If not, an infinite result is an
    /// overflow.
    pub has_seen_infinity: AtomicBool,
    warnings: Mutex<BTreeSet<&'static str>>,
    /// The tables and functions that were defined for it, in lower case. No other table whose name
    /// is like SQLite's own may be read.
    defined: Mutex<Vec<String>>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl QueryState {
    pub fn allow(&self, name: &str) {
        locked(&self.defined).push(name.to_lowercase());
    }

    pub fn may_read(&self, table: &str) -> bool {
        let table = table.to_lowercase();
        !["sqlite_", "pragma_"].iter().any(|start| table.starts_with(start))
            || locked(&self.defined).contains(&table)
    }

    /// A table may have the name of any function, so internal functions are allowed only once the
    /// user's statement has been checked without them.
    pub fn may_call(&self, function: &str) -> bool {
        sql::is_allowed(function)
            || self.is_executing.load(Relaxed)
                && locked(&self.defined).iter().any(|name| name == function)
    }

    /// Returns the error that carries the stop through SQLite.
    pub fn stop(&self, stop: StopReason) -> rusqlite::Error {
        locked(&self.stop).get_or_insert(stop);
        rusqlite::Error::ModuleError("stopped".into())
    }

    pub fn fail(&self, error: Error) -> rusqlite::Error {
        self.stop(StopReason::Failed(error))
    }

    pub fn has_stopped(&self) -> bool {
        locked(&self.stop).is_some()
    }

    pub fn take_stop(&self) -> Option<StopReason> {
        locked(&self.stop).take()
    }

    /// Runs internal SQL, which may do more than read.
    pub fn run_trusted<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_trusted.store(true, Relaxed);
        let result = work();
        self.is_trusted.store(false, Relaxed);
        result
    }

    #[inline]
    pub fn inspect_value(&self, value: ValueRef) {
        match value {
            ValueRef::Real(number) if number.is_infinite() => self.has_seen_infinity.store(true, Relaxed),
            ValueRef::Real(number) if number.abs() >= i64::MAX as f64 => self.warn(
                "a count of more than 63 bits became a decimal, of which only the first 15 digits are right",
            ),
            _ => {}
        }
    }

    #[inline]
    pub fn result_value(&self, value: ValueRef) -> Value {
        match value {
            ValueRef::Text([]) => Value::Empty,
            ValueRef::Real(number)
                if number.is_infinite() && !self.has_seen_infinity.load(Relaxed) =>
            {
                self.warn("a number is too large to hold, so its cell is empty");
                Value::Empty
            }
            _ => {
                self.inspect_value(value);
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

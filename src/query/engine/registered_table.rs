//! A [`Table`] as an SQLite virtual table: typed, streamed, and parsed only in the columns that a
//! query uses.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

use rusqlite::types::ValueRef;
use rusqlite::vtab::IndexInfo;
use rusqlite::{Connection, Result};

use super::state::{QueryState, StopReason};
use super::virtual_table::{self, RowSource, Rows, declaration};
use crate::query::column::Column;
use crate::query::scan::Scan;
use crate::query::sql::{hidden_table_name, quote_identifier};
use crate::query::table::Table;

/// A table that is scanned more often than this is materialized instead.
const MAX_SCANS: u32 = 2;

pub struct RegisteredTable {
    /// Its name in the statement.
    pub name: String,
    pub table: Table,
    pub scans: AtomicU32,
    /// A bit for each column, of which the last stands for all the rest.
    used_columns: AtomicU64,
    /// The first order that SQLite asked for, if the rows are in it already.
    stored_order: OnceLock<Option<Vec<usize>>>,
    state: Arc<QueryState>,
}

impl RegisteredTable {
    pub fn new(name: &str, table: Table, state: Arc<QueryState>) -> Self {
        Self {
            name: name.to_owned(),
            table,
            scans: AtomicU32::new(0),
            used_columns: AtomicU64::new(0),
            stored_order: OnceLock::new(),
            state,
        }
    }

    pub fn define(self: &Arc<Self>, connection: &Connection) -> Result<()> {
        virtual_table::define(connection, &self.name, self.clone())
    }

    /// Copies it into a temporary table of the same name, with nulls in the columns that no
    /// statement has used. Its hidden columns go into a second one, with the same row ids.
    pub fn materialize(&self, connection: &Connection) -> Result<()> {
        let used_columns = self.used_columns.load(Relaxed);
        let columns = self.table.columns.iter().enumerate();
        let (hidden, visible): (Vec<_>, Vec<_>) = columns
            .map(|(index, column)| (column, used_columns >> index.min(63) & 1 == 1))
            .partition(|(column, _)| column.is_hidden);
        let copy = |name: &str, columns: &[(&Column, bool)]| {
            let (declared, read): (Vec<_>, Vec<_>) = columns
                .iter()
                .map(|&(Column { name, cell_type, .. }, is_used)| {
                    (
                        declaration(name, *cell_type),
                        if is_used { quote_identifier(name) } else { "null".into() },
                    )
                })
                .unzip();
            let (copy, original) = (quote_identifier(name), quote_identifier(&self.name));
            connection.execute_batch(&format!(
                "create temp table if not exists {copy} ({}); insert into temp.{copy} select {} from main.{original}",
                declared.join(", "),
                read.join(", ")
            ))
        };
        if hidden.iter().any(|&(_, is_used)| is_used) {
            self.state.allow(&hidden_table_name(&self.name));
            copy(&hidden_table_name(&self.name), &hidden)?;
        }
        copy(&self.name, &visible)
    }

    /// A sweep writes its rows in order, which can save SQLite a long sort.
    fn is_sorted_by(&self, columns: Vec<usize>) -> crate::error::Result<bool> {
        if columns.is_empty() {
            return Ok(true);
        }
        if self.stored_order.get().is_none() {
            let is_sorted = self.table.is_sorted_by(&columns)?;
            self.stored_order.get_or_init(|| is_sorted.then(|| columns.clone()));
        }
        Ok(self.stored_order.get() == Some(&Some(columns)))
    }
}

impl RowSource for RegisteredTable {
    type Rows<'a> = MonitoredScan<'a>;

    fn declarations(&self) -> Vec<String> {
        let declared = |Column { name, cell_type, is_hidden, .. }: &Column| {
            if *is_hidden {
                format!("{} numeric hidden", quote_identifier(name))
            } else {
                declaration(name, *cell_type)
            }
        };
        self.table.columns.iter().map(declared).collect()
    }

    fn plan(&self, info: &mut IndexInfo) -> Result<bool> {
        self.used_columns.fetch_or(info.col_used(), Relaxed);
        info.set_estimated_rows(self.table.row_count() as i64);
        info.set_estimated_cost(self.table.row_count() as f64);
        let is_ascending =
            info.num_of_order_by() > 0 && info.order_bys().all(|term| !term.is_order_by_desc());
        if is_ascending && self.state.is_executing.load(Relaxed) {
            // The row id, which is column -1, is unique, so later sort keys do not matter.
            let columns = info.order_bys().map_while(|term| usize::try_from(term.column()).ok());
            let is_sorted = self.is_sorted_by(columns.collect());
            info.set_order_by_consumed(is_sorted.map_err(|error| self.state.fail(error))?);
        }
        Ok(true)
    }

    fn rows(&self) -> Result<MonitoredScan<'_>> {
        if self.scans.fetch_add(1, Relaxed) >= MAX_SCANS {
            return Err(self.state.stop(StopReason::Rescan));
        }
        Ok(MonitoredScan { scan: self.table.scan(), state: &self.state })
    }
}

pub struct MonitoredScan<'a> {
    scan: Scan<'a>,
    state: &'a QueryState,
}

impl Rows for MonitoredScan<'_> {
    #[inline]
    fn advance(&mut self) -> Result<bool> {
        let has_row = self.scan.advance().map_err(|error| self.state.fail(error))?;
        let read = &self.state.rows_read;
        read.store(read.load(Relaxed) + u64::from(has_row), Relaxed);
        Ok(has_row)
    }

    #[inline]
    fn value(&mut self, column: usize) -> ValueRef<'_> {
        let value = self.scan.as_value_ref(column);
        self.state.inspect_value(value);
        value
    }
}

//! A [`Table`] as SQLite reads it: typed, as a stream, and only in the columns that a query uses.
//!
//! Most of the time of a long `GROUP BY` goes into sorting. Sweeps write their rows in order, so
//! when SQLite asks for an order, one quick pass checks whether the rows have it already.

#![expect(unsafe_code, reason = "SQLite's interface to virtual tables is one of C structs")]

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_int};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};

use super::limits::{Stop, Watch};
use crate::store::CellType;
use crate::table::scan::Scan;
use crate::table::source::Table;
use crate::table::sql::quoted;
use crate::table::value::Value;

/// A table that is read more often than this is copied into the database instead.
const MOST_SCANS: u32 = 2;

pub struct Registered {
    pub table: Table,
    pub scans: AtomicU32,
    /// A bit for each column, of which the last stands for all the rest.
    used: AtomicU64,
    watch: Arc<Watch>,
}

impl Registered {
    pub fn new(table: Table, watch: Arc<Watch>) -> Self {
        Self { table, watch, scans: AtomicU32::new(0), used: AtomicU64::new(0) }
    }

    pub fn define(self: &Arc<Self>, connection: &Connection, name: &str) -> Result<()> {
        const MODULE: Module<VirtualTable> = Module::eponymous_only_module();
        connection.create_module(name, &MODULE, Some(self.clone()))?;
        // SQLite connects at the first use, which must not be under a query's restrictions.
        connection.prepare(&format!("select 1 from {}", quoted(name))).map(drop)
    }

    /// The columns, as `CREATE TABLE` takes them.
    pub fn declaration(&self) -> String {
        let declared = self.table.columns.iter().map(|column| {
            let affinity = if column.cell_type == CellType::Text { "text" } else { "numeric" };
            let affinity = if column.cell_type == CellType::Decimal { "real" } else { affinity };
            format!("{} {affinity}", quoted(&column.name))
        });
        format!("({})", Vec::from_iter(declared).join(", "))
    }

    /// A list for `SELECT`, with nothing in the columns that no statement has used.
    pub fn used_columns(&self) -> String {
        let used = self.used.load(Relaxed);
        let columns = self.table.columns.iter().enumerate().map(|(place, column)| {
            if used >> place.min(63) & 1 == 1 { quoted(&column.name) } else { "null".into() }
        });
        Vec::from_iter(columns).join(", ")
    }

    fn is_sorted_by(&self, columns: &[usize]) -> crate::failure::Result<bool> {
        let mut last = vec![Value::Empty; columns.len()];
        let mut scan = self.table.scan();
        while !columns.is_empty() && scan.advance()? {
            let mut order = std::cmp::Ordering::Equal;
            for (&column, last) in columns.iter().zip(&mut last) {
                let value = scan.value(column);
                order = order.then_with(|| value.cmp(last));
                *last = value;
            }
            if order.is_lt() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[repr(C)]
struct VirtualTable {
    base: ffi::sqlite3_vtab,
    registered: Arc<Registered>,
}

// SAFETY: only SQLite touches the pointers in `base`, from the thread that has the connection.
unsafe impl Send for VirtualTable {}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl VTab for VirtualTable {
    type Aux = Arc<Registered>;
    type Cursor<'a> = Cursor<'a>;

    fn connect(
        _: &mut VTabConnection,
        registered: Option<&Self::Aux>,
        _module: &str,
        _database: &str,
        _table: &str,
        _arguments: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let registered = registered.ok_or(rusqlite::Error::InvalidQuery)?.clone();
        let declaration = CString::new(format!("create table x {}", registered.declaration()))?;
        Ok((declaration.into(), Self { base: ffi::sqlite3_vtab::default(), registered }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        let Registered { table, used, watch, .. } = &*self.registered;
        used.fetch_or(info.col_used(), Relaxed);
        info.set_estimated_rows(table.rows() as i64);
        info.set_estimated_cost(table.rows() as f64);
        // The number of a row, which is column -1, settles any order.
        let columns = info.order_bys().map_while(|term| usize::try_from(term.column()).ok());
        let columns = Vec::from_iter(columns);
        let is_sorted = watch.is_answering.load(Relaxed)
            && info.num_of_order_by() > 0
            && info.order_bys().all(|term| !term.is_order_by_desc())
            && self.registered.is_sorted_by(&columns).map_err(|failure| watch.fail(failure))?;
        info.set_order_by_consumed(is_sorted);
        Ok(true)
    }

    fn open(&self) -> Result<Cursor<'_>> {
        let registered = &*self.registered;
        let scan = RefCell::new(registered.table.scan());
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), registered, scan, row: None })
    }
}

#[repr(C)]
struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    registered: &'a Registered,
    scan: RefCell<Scan<'a>>,
    /// The current row's number, or `None` at the end.
    row: Option<i64>,
}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, _: c_int, _: Option<&CStr>, _: &Filters) -> Result<()> {
        let Registered { table, scans, watch, .. } = self.registered;
        if scans.fetch_add(1, Relaxed) >= MOST_SCANS {
            return Err(watch.stop(Stop::Rereading));
        }
        (self.scan, self.row) = (RefCell::new(table.scan()), Some(0));
        self.next()
    }

    #[inline]
    fn next(&mut self) -> Result<()> {
        let watch = &self.registered.watch;
        let has_row = self.scan.get_mut().advance().map_err(|failure| watch.fail(failure))?;
        self.row = self.row.filter(|_| has_row).map(|row| row + 1);
        watch.rows_read.store(watch.rows_read.load(Relaxed) + u64::from(has_row), Relaxed);
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row.is_none()
    }

    #[inline]
    fn column(&self, context: &mut Context, column: c_int) -> Result<()> {
        let mut scan = self.scan.borrow_mut();
        context.set_result(self.registered.watch.noting_size(scan.for_sql(column as usize)))
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.row.unwrap_or_default())
    }
}

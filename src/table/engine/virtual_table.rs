//! A [`Table`] as SQLite reads it: typed, as a stream, and only in the columns that a query uses.

#![expect(unsafe_code, reason = "SQLite's interface to virtual tables is one of C structs")]

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_int};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, OnceLock};

use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};

use super::limits::{Stop, Watch};
use super::sorting::{PiledRows, Piles, is_sorted};
use crate::store::CellType;
use crate::table::gave_up::BlindCounts;
use crate::table::scan::Scan;
use crate::table::source::Table;
use crate::table::sql::{NATURAL, quoted};

/// A table that is read more often than this is copied into the database instead.
const MOST_SCANS: u32 = 2;

/// The number of the plan that reads the piles, and not the file.
const FROM_PILES: c_int = 1;

pub struct Registered {
    pub table: Table,
    pub scans: AtomicU32,
    pub hidden: OnceLock<BlindCounts>,
    /// A bit for each column, of which the last stands for all the rest.
    used: AtomicU64,
    /// The first order that SQLite asked for, and how the rows are given in it.
    ordered: OnceLock<(Vec<usize>, Ordered)>,
    watch: Arc<Watch>,
}

enum Ordered {
    AsStored,
    Piled(Piles),
    BySqlite,
}

impl Registered {
    pub fn new(table: Table, watch: Arc<Watch>) -> Self {
        let (hidden, ordered) = (OnceLock::new(), OnceLock::new());
        Self { table, watch, hidden, ordered, scans: AtomicU32::new(0), used: AtomicU64::new(0) }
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
            let name = quoted(&column.name);
            match column.cell_type {
                CellType::Whole => format!("{name} numeric"),
                CellType::Decimal => format!("{name} real"),
                CellType::Text => format!("{name} text collate {NATURAL}"),
            }
        });
        format!("({})", Vec::from_iter(declared).join(", "))
    }

    /// The places of the columns that some statement has used.
    pub fn used(&self) -> Vec<usize> {
        let used = self.used.load(Relaxed);
        (0..self.table.columns.len()).filter(|place| used >> place.min(&63) & 1 == 1).collect()
    }

    /// A list for `SELECT`, with nothing in the other columns.
    pub fn used_columns(&self) -> String {
        let mut columns = vec!["null".to_owned(); self.table.columns.len()];
        for place in self.used() {
            columns[place] = quoted(&self.table.columns[place].name);
        }
        columns.join(", ")
    }

    fn scan(&self) -> Scan<'_> {
        let mut scan = self.table.scan();
        scan.hidden = self.hidden.get();
        scan
    }

    fn ordered_by(&self, columns: &[usize]) -> crate::failure::Result<&Ordered> {
        if columns.is_empty() {
            return Ok(&Ordered::AsStored);
        }
        if let Some((first, ordered)) = self.ordered.get() {
            return Ok(if first == columns { ordered } else { &Ordered::BySqlite });
        }
        let mut others = self.used();
        others.retain(|place| !columns.contains(place));
        // Text such as `dice` would make a pile of each row, but is often in order already.
        let has_text = columns.iter().any(|&at| self.table.columns[at].cell_type == CellType::Text);
        let ordered = if has_text && is_sorted(self.scan(), columns)? {
            Ordered::AsStored
        } else {
            match Piles::deal(&self.table, self.scan(), columns, &others)? {
                Some(piles) => Ordered::Piled(piles),
                None if !has_text && is_sorted(self.scan(), columns)? => Ordered::AsStored,
                None => Ordered::BySqlite,
            }
        };
        Ok(&self.ordered.get_or_init(|| (columns.to_vec(), ordered)).1)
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
        let is_ascending =
            info.num_of_order_by() > 0 && info.order_bys().all(|term| !term.is_order_by_desc());
        if is_ascending && watch.is_answering.load(Relaxed) {
            // The number of a row, which is column -1, settles any order.
            let columns = info.order_bys().map_while(|term| usize::try_from(term.column()).ok());
            let ordered = self.registered.ordered_by(&Vec::from_iter(columns));
            let ordered = ordered.map_err(|failure| watch.fail(failure))?;
            info.set_order_by_consumed(!matches!(ordered, Ordered::BySqlite));
            info.set_idx_num(if matches!(ordered, Ordered::Piled(_)) { FROM_PILES } else { 0 });
        }
        Ok(true)
    }

    fn open(&self) -> Result<Cursor<'_>> {
        let registered = &*self.registered;
        let rows = Rows::Stored(RefCell::new(registered.scan()));
        Ok(Cursor { base: ffi::sqlite3_vtab_cursor::default(), registered, rows, row: None })
    }
}

#[repr(C)]
struct Cursor<'a> {
    base: ffi::sqlite3_vtab_cursor,
    registered: &'a Registered,
    rows: Rows<'a>,
    /// The current row's number, or `None` at the end.
    row: Option<i64>,
}

enum Rows<'a> {
    Stored(RefCell<Scan<'a>>),
    Piled(PiledRows<'a>),
}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl VTabCursor for Cursor<'_> {
    fn filter(&mut self, plan: c_int, _: Option<&CStr>, _: &Filters) -> Result<()> {
        let Registered { scans, watch, ordered, .. } = self.registered;
        if scans.fetch_add(1, Relaxed) >= MOST_SCANS {
            return Err(watch.stop(Stop::Rereading));
        }
        self.rows = match ordered.get() {
            Some((_, Ordered::Piled(piles))) if plan == FROM_PILES => Rows::Piled(piles.rows()),
            _ => Rows::Stored(RefCell::new(self.registered.scan())),
        };
        self.row = Some(0);
        self.next()
    }

    #[inline]
    fn next(&mut self) -> Result<()> {
        let watch = &self.registered.watch;
        let has_row = match &mut self.rows {
            Rows::Stored(scan) => {
                scan.get_mut().advance().map_err(|failure| watch.fail(failure))?
            }
            Rows::Piled(rows) => rows.advance(),
        };
        self.row = if has_row { self.row.map(|row| row + 1) } else { None };
        watch.rows_read.store(watch.rows_read.load(Relaxed) + u64::from(has_row), Relaxed);
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row.is_none()
    }

    #[inline]
    fn column(&self, context: &mut Context, column: c_int) -> Result<()> {
        let (watch, column) = (&self.registered.watch, column as usize);
        match &self.rows {
            Rows::Stored(scan) => {
                context.set_result(watch.noting_size(scan.borrow_mut().for_sql(column)))
            }
            Rows::Piled(rows) => context.set_result(watch.noting_size(rows.row[column])),
        }
    }

    fn rowid(&self) -> Result<i64> {
        match self.rows {
            Rows::Stored(_) => Ok(self.row.unwrap_or_default()),
            // The piles do not know where a row was, but a copy does.
            Rows::Piled(_) => Err(self.registered.watch.stop(Stop::Rereading)),
        }
    }
}

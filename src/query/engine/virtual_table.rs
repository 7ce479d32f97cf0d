//! SQLite's interface to virtual tables, behind two safe traits.

#![expect(unsafe_code, reason = "SQLite's interface to virtual tables is one of C structs")]

use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::{CStr, CString, c_int};
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use rusqlite::types::ValueRef;
use rusqlite::vtab::{Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor};
use rusqlite::{Connection, Result, ffi};

use crate::query::sql::{NATURAL_COLLATION, quote_identifier};
use crate::results::CellType;

pub trait RowSource: Send + Sync + RefUnwindSafe + 'static {
    type Rows<'a>: Rows;

    /// Each column, as `CREATE TABLE` takes it.
    fn declarations(&self) -> Vec<String>;

    /// Returns whether SQLite's proposed plan is usable.
    fn plan(&self, info: &mut IndexInfo) -> Result<bool>;

    /// Starts before the first row.
    fn rows(&self) -> Result<Self::Rows<'_>>;
}

pub trait Rows {
    /// Moves to the next row, if there is one.
    fn advance(&mut self) -> Result<bool>;

    fn value(&mut self, column: usize) -> ValueRef<'_>;
}

pub fn declaration(name: &str, cell_type: CellType) -> String {
    match cell_type {
        CellType::Integer => format!("{} numeric", quote_identifier(name)),
        CellType::Decimal => format!("{} real", quote_identifier(name)),
        CellType::Text => format!("{} text collate {NATURAL_COLLATION}", quote_identifier(name)),
    }
}

pub fn define<S: RowSource>(connection: &Connection, name: &str, source: Arc<S>) -> Result<()> {
    let module = &const { Module::<VirtualTable<S>>::eponymous_only_module() };
    connection.create_module(name, module, Some(source))?;
    // SQLite connects at the first use, which must not be under a query's restrictions.
    connection.pragma(None, "table_info", name, |_| Ok(()))
}

#[repr(C)]
struct VirtualTable<S> {
    base: ffi::sqlite3_vtab,
    source: Arc<S>,
}

// SAFETY: only SQLite touches the pointers in `base`, from the thread that has the connection.
unsafe impl<S: RowSource> Send for VirtualTable<S> {}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl<S: RowSource> VTab for VirtualTable<S> {
    type Aux = Arc<S>;
    type Cursor<'a> = Cursor<'a, S>;

    fn connect(
        _: &mut VTabConnection,
        source: Option<&Self::Aux>,
        _module: &str,
        _database: &str,
        _table: &str,
        _arguments: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let source = source.ok_or(rusqlite::Error::InvalidQuery)?.clone();
        let schema =
            CString::new(format!("create table x ({})", source.declarations().join(", ")))?;
        Ok((schema.into(), Self { base: ffi::sqlite3_vtab::default(), source }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        self.source.plan(info)
    }

    fn open(&self) -> Result<Cursor<'_, S>> {
        let base = ffi::sqlite3_vtab_cursor::default();
        Ok(Cursor { base, source: &self.source, rows: None, row_number: 0 })
    }
}

#[repr(C)]
struct Cursor<'a, S: RowSource> {
    base: ffi::sqlite3_vtab_cursor,
    source: &'a S,
    /// `None` after the last row.
    rows: Option<RefCell<S::Rows<'a>>>,
    row_number: i64,
}

// SAFETY: the struct is `repr(C)`, and starts with SQLite's own.
unsafe impl<S: RowSource> VTabCursor for Cursor<'_, S> {
    fn filter(&mut self, _: c_int, _: Option<&CStr>, _: &Filters) -> Result<()> {
        (self.rows, self.row_number) = (Some(RefCell::new(self.source.rows()?)), 0);
        self.next()
    }

    #[inline]
    fn next(&mut self) -> Result<()> {
        self.row_number += 1;
        if let Some(rows) = &mut self.rows
            && !rows.get_mut().advance()?
        {
            self.rows = None;
        }
        Ok(())
    }

    fn eof(&self) -> bool {
        self.rows.is_none()
    }

    #[inline]
    fn column(&self, context: &mut Context, column: c_int) -> Result<()> {
        match &self.rows {
            Some(rows) => context.set_result(rows.borrow_mut().value(column as usize)),
            None => Ok(()),
        }
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.row_number)
    }
}

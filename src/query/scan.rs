//! Reading a table's rows in order. A cell is parsed only when it is asked for.

use std::cmp::Ordering;
use std::sync::Arc;

use rusqlite::types::ValueRef;

use super::puzzles::{Cost, Searches};
use super::storage::{RowReader, Stored};
use super::table::{Slot, Table};
use super::value::Value;
use crate::error::Result;
use crate::results::{Cell, CellType};

pub struct Scan<'a> {
    table: &'a Table,
    parts_begun: usize,
    slots: &'a [Slot],
    reader: RowReader,
    /// For a table of searches: those of the current experiment, and the number of its rows so far.
    searches: Option<&'a Arc<Searches>>,
    rows_begun: usize,
}

impl Table {
    pub fn scan(&self) -> Scan<'_> {
        Scan {
            table: self,
            parts_begun: 0,
            slots: &[],
            reader: RowReader::Closed,
            searches: None,
            rows_begun: 0,
        }
    }

    pub fn for_each_row(&self, mut visit: impl FnMut(Vec<Value>) -> Result<()>) -> Result<()> {
        let mut scan = self.scan();
        while scan.advance()? {
            visit(scan.values())?;
        }
        Ok(())
    }

    /// For a short table.
    pub fn all_rows(&self) -> Result<Vec<Vec<Value>>> {
        let (mut scan, mut rows) = (self.scan(), Vec::new());
        while scan.advance()? {
            rows.push(scan.values());
        }
        Ok(rows)
    }

    pub(super) fn is_sorted_by(&self, columns: &[usize]) -> Result<bool> {
        let (mut scan, mut last) = (self.scan(), vec![Value::Empty; columns.len()]);
        while scan.advance()? {
            let mut order = Ordering::Equal;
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

    /// The value that a column has in every row, unless they differ.
    pub fn only_value(&self, column: usize) -> Result<Option<Value>> {
        let (mut scan, mut first) = (self.scan(), None);
        while scan.advance()? {
            let value = scan.value(column);
            if *first.get_or_insert_with(|| value.clone()) != value {
                return Ok(None);
            }
        }
        Ok(Some(first.unwrap_or_default()))
    }
}

impl Scan<'_> {
    /// Moves to the next row, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool> {
        loop {
            let has_row = self.reader.advance(&self.table.name)?;
            self.rows_begun += usize::from(has_row);
            if has_row || !self.begin_part()? {
                return Ok(has_row);
            }
        }
    }

    fn begin_part(&mut self) -> Result<bool> {
        self.reader = RowReader::Closed;
        self.searches.map_or(Ok(()), |searches| searches.check())?;
        let Some(part) = self.table.parts.get(self.parts_begun) else { return Ok(false) };
        self.parts_begun += 1;
        self.slots = &part.slots;
        if self.searches.map(Arc::as_ptr) != part.searches.as_ref().map(Arc::as_ptr) {
            (self.searches, self.rows_begun) = (part.searches.as_ref(), 0);
        }
        self.reader = RowReader::open(&part.storage)?;
        Ok(true)
    }

    #[inline(always)]
    fn stored(&mut self, column: usize) -> Stored<'_> {
        match (&self.slots[column], self.searches) {
            (Slot::Constant(text), _) => Stored::Text(text.as_bytes()),
            (&Slot::Cost(index), Some(searches)) => match searches.cost(&mut self.reader) {
                Cost::AsCounted => self.reader.cell(index),
                Cost::Infinite => Stored::Text(b"inf"),
                Cost::None => Stored::Text(b""),
            },
            (&Slot::Stored(index) | &Slot::Cost(index), _) => self.reader.cell(index),
            (Slot::SolvedByAll, searches) => {
                let is_solved = searches.is_some_and(|it| it.is_solved_by_all(self.rows_begun - 1));
                Stored::Text(if is_solved { b"1" } else { b"0" })
            }
        }
    }

    /// As SQL sees it. A count past 63 bits is a decimal.
    #[inline]
    pub(super) fn for_sql(&mut self, column: usize) -> ValueRef<'_> {
        let cell_type = self.table.columns[column].cell_type;
        match self.stored(column) {
            Stored::Text(bytes) => typed(bytes, cell_type),
            Stored::Value(value) => value.for_sql(),
        }
    }

    #[inline]
    pub fn value(&mut self, column: usize) -> Value {
        self.for_sql(column).into()
    }

    pub fn values(&mut self) -> Vec<Value> {
        (0..self.slots.len()).map(|column| self.value(column)).collect()
    }

    /// As its file has it, if it comes from one.
    #[inline]
    pub fn raw_bytes(&mut self, column: usize) -> Option<&[u8]> {
        if let Stored::Text(bytes) = self.stored(column) { Some(bytes) } else { None }
    }

    /// The current row's cell, with every digit that was stored.
    pub fn cell(&mut self, column: usize) -> Cell {
        let cell_type = self.table.columns[column].cell_type;
        match self.stored(column) {
            Stored::Value(value) => value.to_cell(cell_type),
            Stored::Text(bytes) if bytes.is_empty() || cell_type == CellType::Text => {
                Cell { text: String::from_utf8_lossy(bytes).into_owned(), number: None }
            }
            Stored::Text(bytes) if number(bytes) == ValueRef::Null => Cell::default(),
            Stored::Text(bytes) => Cell {
                text: String::from_utf8_lossy(bytes).replace(',', "."),
                number: Value::from(number(bytes)).number(),
            },
        }
    }

    pub fn cells(&mut self) -> Vec<Cell> {
        (0..self.slots.len()).map(|column| self.cell(column)).collect()
    }
}

/// A cell of a file, as SQL sees it.
#[inline]
fn typed(bytes: &[u8], cell_type: CellType) -> ValueRef<'_> {
    match cell_type {
        _ if bytes.is_empty() => ValueRef::Null,
        CellType::Text => ValueRef::Text(bytes),
        CellType::Whole | CellType::Decimal => number(bytes),
    }
}

/// Up to 15 digits and their power of ten are both exact as floats, so one division rounds right.
#[inline]
fn number(bytes: &[u8]) -> ValueRef<'_> {
    if bytes.len() > 15 {
        return any_number(bytes);
    }
    let (mut digits, mut unit) = (0, 0);
    for &byte in bytes {
        match byte {
            b'0'..=b'9' => (digits, unit) = (digits * 10 + i64::from(byte - b'0'), unit * 10),
            b'.' | b',' => unit = 1i64,
            _ => return any_number(bytes),
        }
    }
    if unit == 0 { ValueRef::Integer(digits) } else { ValueRef::Real(digits as f64 / unit as f64) }
}

fn any_number(bytes: &[u8]) -> ValueRef<'_> {
    let mut text = String::from_utf8_lossy(bytes);
    if text.contains([',', '−']) {
        text = text.replace(',', ".").replace('−', "-").into();
    }
    let number = text.parse().map(ValueRef::Integer).or_else(|_| text.parse().map(ValueRef::Real));
    number.unwrap_or(if is_none_mark(&text) { ValueRef::Null } else { ValueRef::Text(bytes) })
}

/// Whether a cell says that it has no value, as spreadsheets and R do.
pub(super) fn is_none_mark(cell: &str) -> bool {
    ["n/a", "NA", "#N/A", "-"].iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

#[cfg(test)]
#[test]
fn short_numbers_are_read_as_any_other() {
    let mut random = crate::testing::Random::new(7);
    for _ in 0..20_000 {
        let [whole, fraction] = [11, 6].map(|most| {
            let digits = random.size(1..=most);
            (0..digits).map(|_| random.int(0..=9).to_string()).collect::<String>()
        });
        for text in [format!("{whole}.{fraction}"), format!("-{whole},{fraction}"), whole] {
            assert_eq!(number(text.as_bytes()), any_number(text.as_bytes()), "{text}");
        }
    }
}

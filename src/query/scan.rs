//! Reading a table's rows in order. A cell is parsed only when it is asked for.

use std::cmp::Ordering;
use std::sync::Arc;

use rusqlite::types::ValueRef;

use super::puzzles::{Cost, Searches};
use super::storage::{RawCell, RowReader};
use super::table::{Slot, Table};
use super::value::Value;
use crate::error::Result;
use crate::results::{CellType, TableCell};

pub struct Scan<'a> {
    table: &'a Table,
    next_part: usize,
    slots: &'a [Slot],
    reader: RowReader,
    /// For a table of searches: those of the current experiment, and how many of its rows were
    /// read.
    searches: Option<&'a Arc<Searches>>,
    rows_read: usize,
}

impl Table {
    pub fn scan(&self) -> Scan<'_> {
        Scan {
            table: self,
            next_part: 0,
            slots: &[],
            reader: RowReader::Closed,
            searches: None,
            rows_read: 0,
        }
    }

    pub fn for_each_row(&self, mut visit: impl FnMut(Vec<Value>) -> Result<()>) -> Result<()> {
        let mut scan = self.scan();
        while scan.advance()? {
            visit(scan.values())?;
        }
        Ok(())
    }

    /// Loads the whole table into memory.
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
    pub fn constant_value(&self, column: usize) -> Result<Option<Value>> {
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
            self.rows_read += usize::from(has_row);
            if has_row || !self.open_next_part()? {
                return Ok(has_row);
            }
        }
    }

    fn open_next_part(&mut self) -> Result<bool> {
        self.reader = RowReader::Closed;
        self.searches.map_or(Ok(()), |searches| searches.check())?;
        let Some(part) = self.table.parts.get(self.next_part) else { return Ok(false) };
        self.next_part += 1;
        self.slots = &part.slots;
        if self.searches.map(Arc::as_ptr) != part.searches.as_ref().map(Arc::as_ptr) {
            (self.searches, self.rows_read) = (part.searches.as_ref(), 0);
        }
        self.reader = RowReader::open(&part.storage)?;
        Ok(true)
    }

    #[inline(always)]
    fn raw_cell(&mut self, column: usize) -> RawCell<'_> {
        match (&self.slots[column], self.searches) {
            (Slot::Constant(text), _) => RawCell::Text(text.as_bytes()),
            (&Slot::Cost(index), Some(searches)) => match searches.cost(&mut self.reader) {
                Cost::AsCounted => self.reader.cell(index),
                Cost::Infinite => RawCell::Text(b"inf"),
                Cost::None => RawCell::Text(b""),
            },
            (&Slot::Stored(index) | &Slot::Cost(index), _) => self.reader.cell(index),
            (Slot::SolvedByAll, searches) => {
                let is_solved =
                    searches.is_some_and(|searches| searches.is_solved_by_all(self.rows_read - 1));
                RawCell::Text(if is_solved { b"1" } else { b"0" })
            }
        }
    }

    /// The cell as SQLite takes it. An integer of more than 63 bits becomes a float.
    #[inline]
    pub(super) fn as_value_ref(&mut self, column: usize) -> ValueRef<'_> {
        let cell_type = self.table.columns[column].cell_type;
        match self.raw_cell(column) {
            RawCell::Text(bytes) => parse_cell(bytes, cell_type),
            RawCell::Value(value) => value.as_value_ref(),
        }
    }

    #[inline]
    pub fn value(&mut self, column: usize) -> Value {
        self.as_value_ref(column).into()
    }

    pub fn values(&mut self) -> Vec<Value> {
        (0..self.slots.len()).map(|column| self.value(column)).collect()
    }

    /// The unparsed cell, if it comes from a file.
    #[inline]
    pub fn raw_bytes(&mut self, column: usize) -> Option<&[u8]> {
        if let RawCell::Text(bytes) = self.raw_cell(column) { Some(bytes) } else { None }
    }

    /// The current row's cell, with every digit that was stored.
    pub fn cell(&mut self, column: usize) -> TableCell {
        let cell_type = self.table.columns[column].cell_type;
        match self.raw_cell(column) {
            RawCell::Value(value) => value.to_cell(cell_type),
            RawCell::Text(bytes) if bytes.is_empty() || cell_type == CellType::Text => {
                TableCell { text: String::from_utf8_lossy(bytes).into_owned(), number: None }
            }
            RawCell::Text(bytes) if parse_number(bytes) == ValueRef::Null => TableCell::default(),
            RawCell::Text(bytes) => TableCell {
                text: String::from_utf8_lossy(bytes).replace(',', "."),
                number: Value::from(parse_number(bytes)).number(),
            },
        }
    }

    pub fn cells(&mut self) -> Vec<TableCell> {
        (0..self.slots.len()).map(|column| self.cell(column)).collect()
    }
}

#[inline]
fn parse_cell(bytes: &[u8], cell_type: CellType) -> ValueRef<'_> {
    match cell_type {
        _ if bytes.is_empty() => ValueRef::Null,
        CellType::Text => ValueRef::Text(bytes),
        CellType::Integer | CellType::Decimal => parse_number(bytes),
    }
}

/// The fast path. Up to 15 digits and their power of ten are both exact as floats, so one division
/// rounds correctly.
#[inline]
fn parse_number(bytes: &[u8]) -> ValueRef<'_> {
    if bytes.len() > 15 {
        return parse_number_slow(bytes);
    }
    let (mut digits, mut unit) = (0, 0);
    for &byte in bytes {
        match byte {
            b'0'..=b'9' => (digits, unit) = (digits * 10 + i64::from(byte - b'0'), unit * 10),
            b'.' | b',' => unit = 1i64,
            _ => return parse_number_slow(bytes),
        }
    }
    if unit == 0 { ValueRef::Integer(digits) } else { ValueRef::Real(digits as f64 / unit as f64) }
}

fn parse_number_slow(bytes: &[u8]) -> ValueRef<'_> {
    let mut text = String::from_utf8_lossy(bytes);
    if text.contains([',', '−']) {
        text = text.replace(',', ".").replace('−', "-").into();
    }
    let number = text.parse().map(ValueRef::Integer).or_else(|_| text.parse().map(ValueRef::Real));
    number.unwrap_or(if is_missing_marker(&text) { ValueRef::Null } else { ValueRef::Text(bytes) })
}

/// Whether a cell marks a missing value, as spreadsheets and R do.
pub(super) fn is_missing_marker(cell: &str) -> bool {
    ["n/a", "NA", "#N/A", "-"].iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

#[cfg(test)]
#[test]
fn short_numbers_are_read_as_any_other() {
    let mut random = crate::testing::Random::new(7);
    for _ in 0..20_000 {
        let [integer, fraction] = [11, 6].map(|max_digits| {
            let digits = random.size(1..=max_digits);
            (0..digits).map(|_| random.int(0..=9).to_string()).collect::<String>()
        });
        for text in [format!("{integer}.{fraction}"), format!("-{integer},{fraction}"), integer] {
            assert_eq!(parse_number(text.as_bytes()), parse_number_slow(text.as_bytes()), "{text}");
        }
    }
}

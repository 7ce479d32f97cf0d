//! Giving SQLite the rows in the order that it asks for, since its own sort is most of the time of
//! a long `GROUP BY`.
//!
//! A query reads few columns, and those hold few different values. So one pass deals the rows into
//! a pile for each value of the sorted columns, keeping of each row only a number that stands for
//! its other cells. The piles are then sorted. Ties keep their order, as in SQLite's sort.

use std::cmp::Ordering;

use rusqlite::types::ValueRef;
use rustc_hash::FxHashMap;

use crate::failure::Result;
use crate::store::CellType;
use crate::table::scan::{Scan, typed};
use crate::table::source::Table;
use crate::table::value::Value;
use crate::text::order::natural_order;

/// These keep the piles to about 100 MB.
const MOST_ROWS: u64 = 20_000_000;
const MOST_PILES: usize = 300_000;
const MOST_SPELLED_BYTES: usize = 6 << 20;
/// Ends each of several cells. No text has it.
const END: u8 = 0xFF;

/// Whether the rows are in order as they stand, as a sweep writes them.
pub fn is_sorted(mut scan: Scan, columns: &[usize]) -> Result<bool> {
    let mut last = vec![Value::Empty; columns.len()];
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

/// Columns by their places, with their types.
struct Columns(Vec<(usize, CellType)>);

impl Columns {
    fn of(table: &Table, places: &[usize]) -> Self {
        Self(places.iter().map(|&place| (place, table.columns[place].cell_type)).collect())
    }

    /// `None` if the row comes from no file.
    #[inline]
    fn spell(&self, scan: &mut Scan, cells: &mut Vec<u8>) -> Option<()> {
        cells.clear();
        for &(place, _) in &self.0 {
            // For a few bytes, this is quicker than a copy.
            scan.spelled(place)?.iter().for_each(|&byte| cells.push(byte));
            cells.push(END);
        }
        Some(())
    }

    fn read<'a>(&'a self, cells: &'a [u8]) -> impl Iterator<Item = ValueRef<'a>> {
        let cells = cells.split(|&byte| byte == END).zip(&self.0);
        cells.map(|(cell, &(_, cell_type))| typed(cell, cell_type))
    }

    fn compare(&self, a: &[u8], b: &[u8]) -> Ordering {
        let mut orders = self.read(a).zip(self.read(b)).map(|pair| match pair {
            (ValueRef::Text(a), ValueRef::Text(b)) => natural_order(a, b),
            (a, b) => Value::from(a).cmp(&b.into()),
        });
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    #[inline]
    fn fill<'a>(&self, values: impl Iterator<Item = ValueRef<'a>>, row: &mut [ValueRef<'a>]) {
        self.0.iter().zip(values).for_each(|(&(place, _), value)| row[place] = value);
    }
}

pub struct Piles {
    width: usize,
    sorted: Columns,
    others: Columns,
    /// In order, each with its sorted cells, and for each of its rows a place in `other_cells`.
    piles: Vec<(Box<[u8]>, Vec<u16>)>,
    other_cells: Vec<Box<[u8]>>,
}

impl Piles {
    /// `None` if the rows are too many, or too different.
    pub fn deal(
        table: &Table,
        mut scan: Scan,
        sorted: &[usize],
        others: &[usize],
    ) -> Result<Option<Self>> {
        if table.rows() > MOST_ROWS {
            return Ok(None);
        }
        let [sorted, others] = [sorted, others].map(|places| Columns::of(table, places));
        let mut piles = FxHashMap::<Box<[u8]>, Vec<u16>>::default();
        let mut numbers = FxHashMap::<Box<[u8]>, u16>::default();
        let (mut other_cells, mut cells, mut bytes) = (Vec::new(), Vec::new(), 0);
        while scan.advance()? {
            let Some(()) = others.spell(&mut scan, &mut cells) else { return Ok(None) };
            let number = match numbers.get(&*cells) {
                Some(&number) => number,
                None => {
                    let Ok(number) = other_cells.len().try_into() else { return Ok(None) };
                    bytes += cells.len() + 4 * others.0.len();
                    other_cells.push(cells[..].into());
                    numbers.insert(cells[..].into(), number);
                    number
                }
            };
            let Some(()) = sorted.spell(&mut scan, &mut cells) else { return Ok(None) };
            match piles.get_mut(&*cells) {
                Some(pile) => pile.push(number),
                None => {
                    bytes += cells.len();
                    piles.insert(cells[..].into(), vec![number]);
                }
            }
            if piles.len() > MOST_PILES || bytes > MOST_SPELLED_BYTES {
                return Ok(None);
            }
        }
        let mut piles = Vec::from_iter(piles);
        piles.sort_unstable_by(|(a, _), (b, _)| sorted.compare(a, b).then_with(|| a.cmp(b)));
        Ok(Some(Self { width: table.columns.len(), sorted, others, piles, other_cells }))
    }

    pub fn rows(&self) -> PiledRows<'_> {
        let row = vec![ValueRef::Null; self.width];
        let others = self.other_cells.iter().flat_map(|cells| self.others.read(cells)).collect();
        PiledRows { all: self, others, piles_left: self.piles.iter(), rows_left: [].iter(), row }
    }
}

pub struct PiledRows<'a> {
    all: &'a Piles,
    /// The values of all the `other_cells`, one after another.
    others: Vec<ValueRef<'a>>,
    piles_left: std::slice::Iter<'a, (Box<[u8]>, Vec<u16>)>,
    rows_left: std::slice::Iter<'a, u16>,
    /// Empty in the columns that the query does not use.
    pub row: Vec<ValueRef<'a>>,
}

impl PiledRows<'_> {
    /// Moves to the next row, if there is one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        loop {
            if let Some(&number) = self.rows_left.next() {
                let first = usize::from(number) * self.all.others.0.len();
                self.all.others.fill(self.others[first..].iter().copied(), &mut self.row);
                return true;
            }
            let Some((cells, rows)) = self.piles_left.next() else { return false };
            self.all.sorted.fill(self.all.sorted.read(cells), &mut self.row);
            self.rows_left = rows.iter();
        }
    }
}

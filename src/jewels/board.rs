//! The grid: which cells a spell touches, and what cells are called.

use super::Error;
use crate::text::parse::excerpt;

pub const MAX_CELLS: usize = 10_000;

/// A cell's index in reading order.
pub type Cell = u16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Board {
    pub rows: usize,
    pub columns: usize,
    pub wrap: bool,
}

impl Board {
    /// Reads `4x5` as four rows of five columns, without wrapping.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let side = |text: &str| text.trim().parse::<usize>().ok().filter(|&length| length > 0);
        let sides = text
            .split_once(['x', 'X', '×', '*'])
            .and_then(|(rows, columns)| side(rows).zip(side(columns)));
        match sides {
            Some((rows, columns)) if rows.saturating_mul(columns) <= MAX_CELLS => {
                Ok(Self { rows, columns, wrap: false })
            }
            Some(_) => Err(Error::BadInput(format!(
                "a {text} board is too large: the limit is 10,000 cells; use a smaller one"
            ))),
            None => Err(Error::BadInput(format!(
                "{:?} is not a board; give rows x columns, each at least 1, like \"4x5\"",
                excerpt(text)
            ))),
        }
    }

    pub fn cells(&self) -> usize {
        self.rows * self.columns
    }

    /// The cells that a spell on `cell` advances, each once. These are also the spells that
    /// advance `cell`.
    pub fn touched(&self, cell: usize) -> Vec<usize> {
        let mut touched: Vec<_> = self.cross(cell).into_iter().flatten().collect();
        touched.sort_unstable();
        touched
    }

    /// The same cells, in no order. On a board that wraps, both sides may be one cell.
    pub(super) fn cross(&self, cell: usize) -> [Option<usize>; 5] {
        let neighbours = |index: usize, length: usize| {
            let before = index.checked_sub(1).or((self.wrap && length > 2).then(|| length - 1));
            let after = if index + 1 < length {
                Some(index + 1)
            } else {
                (self.wrap && length > 2).then_some(0)
            };
            [before, after]
        };
        let (row, column) = (cell / self.columns, cell % self.columns);
        let [up, down] = neighbours(row, self.rows).map(|row| Some(row? * self.columns + column));
        let [left, right] =
            neighbours(column, self.columns).map(|column| Some(row * self.columns + column?));
        [Some(cell), up, down, left, right]
    }

    /// [`Self::touched`] for every cell.
    pub fn neighbourhoods(&self) -> Vec<Vec<usize>> {
        (0..self.cells()).map(|cell| self.touched(cell)).collect()
    }

    pub fn cell_name(&self, cell: Cell) -> String {
        let cell = usize::from(cell);
        let mut name = (cell / self.columns + 1).to_string();
        let mut column = cell % self.columns + 1;
        while column > 0 {
            name.insert(0, char::from(b'A' + ((column - 1) % 26) as u8));
            column = (column - 1) / 26;
        }
        name
    }
}

impl std::fmt::Display for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

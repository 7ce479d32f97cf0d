//! The ways to name a cell.

use crate::jewels::{Board, Cell, Error};
use crate::text::named::{Named, named_enum};
use crate::text::parse::{excerpt, normalize_lookalikes};

named_enum! {
    /// A way to name cells, known by what it calls the top left one.
    #[derive(Default)]
    pub enum FirstCell {
        /// A letter for the column and a number for the row.
        #[default]
        A1 = "A1",
        /// One number, in reading order.
        Zero = "0",
        One = "1",
        /// The row, then the column.
        PairFromZero = "(0,0)",
        PairFromOne = "(1,1)",
    }
}

/// Whether a cell's row and column are in the notation's order, or swapped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AxisOrder {
    Usual,
    Swapped,
}

impl FirstCell {
    /// Reads a value of `first_cell`. A pair may have spaces, and lack its brackets.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let bare = |text: &str| {
            normalize_lookalikes(text).replace([' ', '(', ')', '[', ']'], "").to_uppercase()
        };
        let known = Self::ALL.iter().find(|known| bare(&known.to_string()) == bare(text));
        known.copied().ok_or_else(|| {
            let choices: Vec<_> = Self::ALL.iter().map(|known| format!("\"{known}\"")).collect();
            Error::BadInput(format!(
                "{:?} is not a known name for the top left cell; the choices are {}",
                excerpt(text),
                choices.join(", ")
            ))
        })
    }

    /// What this notation calls `cell`.
    pub fn cell_name(self, board: &Board, cell: Cell) -> String {
        let index = usize::from(cell);
        let first = self.first_number();
        match self {
            Self::A1 => board.cell_name(cell),
            Self::Zero | Self::One => (index + first).to_string(),
            Self::PairFromZero | Self::PairFromOne => {
                format!("({},{})", index / board.columns + first, index % board.columns + first)
            }
        }
    }

    /// The names of `cells`, with spaces between them.
    pub fn cell_names(self, board: &Board, cells: &[Cell]) -> String {
        cells.iter().map(|&cell| self.cell_name(board, cell)).collect::<Vec<_>>().join(" ")
    }

    /// Such as `A1 to C3`.
    pub fn cell_range(self, board: &Board) -> String {
        let [first, last] = [0, board.cells() - 1].map(|cell| self.cell_name(board, cell as Cell));
        format!("{first} to {last}")
    }

    /// The number that counting starts from.
    pub(super) fn first_number(self) -> usize {
        match self {
            Self::Zero | Self::PairFromZero => 0,
            Self::A1 | Self::One | Self::PairFromOne => 1,
        }
    }
}

//! The order in which a search generates a node's children.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{Board, Cell, Error, FirstCell};
use crate::text::named::Named;
use crate::text::parse::{excerpt, parse_integer};

/// The smallest board on which a seed that looks like a list of cells is rejected. On smaller ones,
/// an ordinary range of seeds would include such numbers.
const MIN_CELLS_TO_MISTAKE: usize = 6;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum SpellOrder {
    #[default]
    Reading,
    Reverse,
    Columns,
    /// The shuffle with this seed.
    Shuffled(u64),
    /// Every cell once.
    Listed(Vec<Cell>),
}

impl SpellOrder {
    /// The name of the default.
    pub const READING: &str = "reading";
    const NAMED: [Self; 3] = [Self::Reading, Self::Reverse, Self::Columns];

    /// Parses a name, an integer seed, or a list of the board's cells.
    pub fn parse(text: &str, board: &Board, first_cell: FirstCell) -> Result<Self, Error> {
        let text = text.trim();
        let is_named = |order: &Self| order.format(board).eq_ignore_ascii_case(text);
        if let Some(order) = Self::NAMED.into_iter().find(is_named) {
            return Ok(order);
        }
        // `1,234` is a list here, not a number with a thousands separator.
        if !text.contains([' ', ','])
            && let Ok(Ok(seed)) = parse_integer(text).map(u64::try_from)
        {
            let digits = text.chars().map(String::from).collect::<Vec<_>>().join(" ");
            return match Self::notation_of(&digits, board) {
                Some(first) if board.cells() >= MIN_CELLS_TO_MISTAKE => {
                    Err(Error::BadInput(format!(
                        "{text} would be the number of a shuffle, but has a digit for each cell; \
                         write {digits:?} with {first} as the first cell, or choose another number"
                    )))
                }
                _ => Ok(Self::Shuffled(seed)),
            };
        }
        let is_list = text.contains([' ', ',', '\n']) || board.cells() == 1;
        match board.parse_cells(text, first_cell) {
            Ok(cells) if is_list => Self::from_cells(cells, board, first_cell),
            Err(error) if let Some(first) = Self::notation_of(text, board) => {
                Err(Error::BadInput(format!(
                    "{error}, or add --first-cell \"{first}\" (in a config, first_cell = \"{first}\")"
                )))
            }
            Err(error) if is_list && text.contains(char::is_numeric) => Err(error),
            _ if text.contains("..") => Err(Error::BadInput(format!(
                "{text:?} is a range, not one order; give one number, or in a config write vary = \
                 {{ spell_order = {text:?} }}",
                text = excerpt(text)
            ))),
            _ => Err(Error::BadInput(format!(
                "{:?} is not an order of spells; give reading, reverse, columns, a whole number \
                 from 0 for a shuffle, or every cell once, from {} on in any order",
                excerpt(text),
                first_cell.name()
            ))),
        }
    }

    /// The way of naming cells, if any, under which `text` lists each once.
    fn notation_of(text: &str, board: &Board) -> Option<FirstCell> {
        FirstCell::ALL.iter().copied().find(|&first| {
            board
                .parse_cells(text, first)
                .and_then(|cells| Self::from_cells(cells, board, first))
                .is_ok()
        })
    }

    fn from_cells(cells: Vec<Cell>, board: &Board, first_cell: FirstCell) -> Result<Self, Error> {
        let error = |cell: Cell, problem: &str| {
            Error::BadInput(format!(
                "{} is {problem}; list every cell of the {board} board once",
                first_cell.cell_name(board, cell)
            ))
        };
        let mut is_listed = vec![false; board.cells()];
        for &cell in &cells {
            if std::mem::replace(&mut is_listed[usize::from(cell)], true) {
                return Err(error(cell, "listed twice"));
            }
        }
        match is_listed.iter().position(|&is_listed| !is_listed) {
            Some(cell) => Err(error(cell as Cell, "missing")),
            None => Ok(Self::Listed(cells)),
        }
    }

    /// As a config writes it, with cells named from `A1`.
    pub fn format(&self, board: &Board) -> String {
        match self {
            Self::Reading => Self::READING.into(),
            Self::Reverse => "reverse".into(),
            Self::Columns => "columns".into(),
            Self::Shuffled(seed) => seed.to_string(),
            Self::Listed(cells) => FirstCell::A1.cell_names(board, cells),
        }
    }

    /// Every cell of the board, in this order.
    pub fn cells(&self, board: &Board) -> Vec<Cell> {
        let mut cells: Vec<Cell> = (0..board.cells() as Cell).collect();
        match self {
            Self::Reading => {}
            Self::Reverse => cells.reverse(),
            Self::Columns => cells.sort_by_key(|&cell| usize::from(cell) % board.columns),
            Self::Shuffled(seed) => {
                // Only the generator's raw output is used, as `rand` may change how it shuffles.
                let mut generator = Xoshiro256PlusPlus::seed_from_u64(*seed);
                let keys: Vec<u64> = cells.iter().map(|_| generator.next_u64()).collect();
                cells.sort_by_key(|&cell| keys[usize::from(cell)]);
            }
            Self::Listed(listed) => cells.clone_from(listed),
        }
        cells
    }
}

//! A board with its jewels and its goal, and pendants on it.

use super::{Board, Cell, Error, Strategy};
use crate::text::parse::excerpt;

/// Each cell's index in the cycle of jewels, in reading order.
pub type Pendant = Vec<u8>;

/// The cycle of jewels: 2 to 9 different capital letters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Jewels(String);

impl Jewels {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let letters = text.trim().to_ascii_uppercase();
        let is_new_letter = |(index, letter): (usize, char)| {
            letter.is_ascii_uppercase() && !letters[..index].contains(letter)
        };
        if (2..=9).contains(&letters.len()) && letters.char_indices().all(is_new_letter) {
            return Ok(Self(letters));
        }
        Err(Error::BadInput(format!(
            "{:?} is not a cycle of jewels; give 2 to 9 different letters from A to Z, like \
             \"DRE\"",
            excerpt(text)
        )))
    }

    pub fn letters(&self) -> &str {
        &self.0
    }

    pub fn count(&self) -> u8 {
        self.0.len() as u8
    }

    pub(super) fn index_of(&self, letter: char) -> Option<u8> {
        self.0.find(letter.to_ascii_uppercase()).map(|index| index as u8)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Goal {
    /// All jewels equal, of any kind.
    Any,
    Pattern(Pendant),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Puzzle {
    pub board: Board,
    pub jewels: Jewels,
    pub goal: Goal,
}

impl Default for Puzzle {
    fn default() -> Self {
        Self {
            board: Board { rows: 3, columns: 3, wrap: false },
            jewels: Jewels("DRE".into()),
            goal: Goal::Any,
        }
    }
}

impl Puzzle {
    /// The number of pendants, or `None` if it overflows 128 bits.
    pub fn pendant_count(&self) -> Option<u128> {
        u128::from(self.jewels.count()).checked_pow(self.board.cells() as u32)
    }

    /// Whether every pendant has a 64-bit number, as the searches need.
    pub fn is_searchable(&self) -> bool {
        self.pendant_count().is_some_and(|pendants| pendants <= 1 << 64)
    }

    pub fn too_large_error(&self, strategy: Strategy) -> Error {
        Error::BadInput(format!(
            "{strategy} cannot search a {} board with {} jewels: the limit is 2^64 pendants; use \
             the strategy algebra, or a smaller board",
            self.board,
            self.jewels.count()
        ))
    }

    /// No shortest solution is longer, because none casts a full cycle on a cell.
    pub fn max_solution_length(&self) -> u32 {
        self.board.cells() as u32 * u32::from(self.jewels.count() - 1)
    }

    /// The pendant at `rank` in the cycle's dictionary order.
    pub fn nth(&self, mut rank: u64) -> Pendant {
        let mut pendant = vec![0; self.board.cells()];
        for jewel in pendant.iter_mut().rev() {
            *jewel = (rank % u64::from(self.jewels.count())) as u8;
            rank /= u64::from(self.jewels.count());
        }
        pendant
    }

    pub fn goals(&self) -> Vec<Pendant> {
        match &self.goal {
            Goal::Any => {
                (0..self.jewels.count()).map(|jewel| vec![jewel; self.board.cells()]).collect()
            }
            Goal::Pattern(pattern) => vec![pattern.clone()],
        }
    }

    pub fn is_goal(&self, pendant: &[u8]) -> bool {
        match &self.goal {
            Goal::Any => pendant.iter().all(|&jewel| jewel == pendant[0]),
            Goal::Pattern(pattern) => pendant == pattern,
        }
    }

    /// The pendant after a spell on each of `cells`.
    pub fn apply(&self, pendant: &[u8], cells: &[Cell]) -> Pendant {
        let mut pendant = pendant.to_vec();
        for touched in cells.iter().flat_map(|&cell| self.board.cross(cell.into())).flatten() {
            let next = pendant[touched] + 1;
            pendant[touched] = if next == self.jewels.count() { 0 } else { next };
        }
        pendant
    }

    pub(super) fn solves(&self, start: &[u8], spells: &[Cell]) -> bool {
        self.is_goal(&self.apply(start, spells))
    }

    pub fn letters(&self, pendant: &[u8]) -> String {
        pendant
            .iter()
            .map(|&jewel| char::from(self.jewels.0.as_bytes()[usize::from(jewel)]))
            .collect()
    }

    /// The goal as it is written in a config.
    pub fn goal_text(&self) -> String {
        match &self.goal {
            Goal::Any => "any".into(),
            Goal::Pattern(pattern) if pattern.iter().all(|&jewel| jewel == pattern[0]) => {
                self.letters(&pattern[..1])
            }
            Goal::Pattern(pattern) => self.letters(pattern),
        }
    }
}

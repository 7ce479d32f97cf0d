//! All that can be made of one answer in the notation that was asked for.

use super::extract::{Found, List, find_lists};
use super::spells::Refusal;
use super::{FirstCell, Order, Passage, SpellList};
use crate::jewels::{Board, Cell, Puzzle};
use crate::text::parse::excerpt;

/// More spells than an excerpt shows.
const MAX_QUOTED: usize = 40;

pub struct Reading<'a> {
    pub first_cell: FirstCell,
    pub list: SpellList<'a>,
    /// The spells, if the answer is nothing but one list.
    pub whole: Option<Vec<Cell>>,
    /// Unless no other list can hide in it.
    pub passage: Option<Passage<'a>>,
    pub found: Found<'a>,
}

impl<'a> Reading<'a> {
    /// `list` is `text` taken as one list, and `whole` is what `first_cell` makes of that.
    pub fn new(
        puzzle: &'a Puzzle,
        text: &'a str,
        list: SpellList<'a>,
        whole: Result<Vec<Cell>, Refusal<'a>>,
        first_cell: FirstCell,
    ) -> Self {
        let passage = (whole.is_err() || !list.is_plain()).then(|| Passage::new(puzzle, text));
        let mut found =
            passage.as_ref().map(|it| find_lists(it, first_cell, Order::Usual)).unwrap_or_default();
        let whole = match whole {
            Ok(spells) => Some(spells).filter(|_| !passage.as_ref().is_some_and(|it| it.has_grid)),
            // A word is not to blame.
            Err(_) if passage.as_ref().is_some_and(Passage::has_words) => None,
            Err(refusal) => {
                found.refusal = Some(refusal);
                None
            }
        };
        Self { first_cell, list, whole, passage, found }
    }

    /// Whether several spells are set out as a list among its words.
    pub fn has_list(&self) -> bool {
        self.found.lists.iter().any(|list| list.is_distinct && list.spells.len() > 1)
    }

    /// The list that was most likely meant as the answer, and its notation.
    pub fn main_list(&self, board: &Board) -> Option<(&[Cell], FirstCell)> {
        if let Some(spells) = &self.whole {
            return Some((spells, self.first_cell));
        }
        let main =
            self.found.lists.iter().rev().max_by_key(|List { spells, is_distinct, .. }| {
                let is_key = board.is_every_cell_in_order(spells);
                (!is_key, *is_distinct && spells.len() > 1, spells.len())
            })?;
        Some((&main.spells, main.first_cell))
    }

    /// The start of that list, for a note.
    pub fn quote(&self, board: &Board) -> Option<String> {
        let (spells, first_cell) = self.main_list(board)?;
        Some(excerpt(&first_cell.cell_names(board, &spells[..spells.len().min(MAX_QUOTED)])))
    }
}

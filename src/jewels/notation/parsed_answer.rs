//! Every interpretation of one answer in the configured notation.

use super::extract::{Candidate, ExtractedLists, extract_lists};
use super::spells::CellError;
use super::{AxisOrder, FirstCell, FreeText, SpellList};
use crate::jewels::{Board, Cell, Puzzle};
use crate::text::parse::excerpt;

/// More spells than an excerpt shows.
const MAX_QUOTED: usize = 40;

pub struct ParsedAnswer<'a> {
    pub first_cell: FirstCell,
    pub list: SpellList<'a>,
    /// The spells, if the answer is nothing but one list.
    pub single_list: Option<Vec<Cell>>,
    /// `None` if the answer is a flat list, which can contain no other.
    pub free_text: Option<FreeText<'a>>,
    pub extracted: ExtractedLists<'a>,
}

impl<'a> ParsedAnswer<'a> {
    /// `list` is the tokenized `text`, and `single_list` is the result of parsing it with
    /// `first_cell`.
    pub fn new(
        puzzle: &'a Puzzle,
        text: &'a str,
        list: SpellList<'a>,
        single_list: Result<Vec<Cell>, CellError<'a>>,
        first_cell: FirstCell,
    ) -> Self {
        let free_text =
            (single_list.is_err() || !list.is_flat()).then(|| FreeText::new(puzzle, text));
        let mut extracted = free_text
            .as_ref()
            .map(|free_text| extract_lists(free_text, first_cell, AxisOrder::Usual))
            .unwrap_or_default();
        let single_list = match single_list {
            Ok(spells) => Some(spells)
                .filter(|_| !free_text.as_ref().is_some_and(|free_text| free_text.has_grid)),
            // Do not report an ordinary word as a bad cell.
            Err(_) if free_text.as_ref().is_some_and(FreeText::has_words) => None,
            Err(error) => {
                extracted.error = Some(error);
                None
            }
        };
        Self { first_cell, list, single_list, free_text, extracted }
    }

    /// Whether the text contains an explicit list of several spells.
    pub fn has_explicit_list(&self) -> bool {
        self.extracted.lists.iter().any(|list| list.is_explicit && list.spells.len() > 1)
    }

    /// The list that was most likely meant as the answer, and its notation.
    pub fn main_list(&self, board: &Board) -> Option<(&[Cell], FirstCell)> {
        if let Some(spells) = &self.single_list {
            return Some((spells, self.first_cell));
        }
        let main = self.extracted.lists.iter().rev().max_by_key(
            |Candidate { spells, is_explicit, .. }| {
                let is_legend = board.is_every_cell_in_order(spells);
                (!is_legend, *is_explicit && spells.len() > 1, spells.len())
            },
        )?;
        Some((&main.spells, main.first_cell))
    }

    /// The start of that list, for a note.
    pub fn quote(&self, board: &Board) -> Option<String> {
        let (spells, first_cell) = self.main_list(board)?;
        Some(excerpt(&first_cell.cell_names(board, &spells[..spells.len().min(MAX_QUOTED)])))
    }
}

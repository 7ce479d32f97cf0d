//! Telling cells from the words, counts and pictures in a sentence or a program's output.

use std::ops::Range;

use super::spells::Reader;
use super::tokens::{Gap, Kind, Token, tokens};
use super::{FirstCell, Order};
use crate::jewels::{Board, Puzzle};
use crate::text::named::Named;

/// Words beside which a number is a statistic, not a cell.
const MEASURES: &str = "nodes node states expanded generated stored visited explored frontier \
    length depth cost time ms seconds";

/// An answer that may hold more than a list of spells.
pub struct Passage<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) lines: Vec<Span>,
    /// Whether it draws the board in cells' names or in numbers.
    pub has_grid: bool,
}

/// Indices of consecutive tokens.
pub(super) type Span = Range<usize>;

/// The tokens that are taken for cells. A program may print each spell in several of these ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Names,
    Positions,
    Numbers,
}

impl<'a> Passage<'a> {
    /// `text` must be [`plain`](super::plain).
    pub fn new(puzzle: &'a Puzzle, text: &'a str) -> Self {
        let tokens = tokens(text);
        let lines = split(0..tokens.len(), |index| tokens[index].gap == Gap::Line).collect();
        let mut passage = Self { puzzle, tokens, lines, has_grid: false };
        passage.hide_grids();
        passage
    }

    pub fn has_words(&self) -> bool {
        self.tokens.iter().any(|token| token.kind == Kind::Unknown)
    }

    /// Makes words of each block that has the board's shape, and names every cell in order or
    /// shows the jewels as numbers.
    fn hide_grids(&mut self) {
        let Board { rows, columns, .. } = self.puzzle.board;
        if rows < 2 || columns < 2 || self.lines.len() < rows {
            return;
        }
        let without_words = |line: &Span| {
            let is_value = |&index: &usize| self.tokens[index].kind != Kind::Unknown;
            Some(line.clone().find(is_value)?..line.clone().rfind(is_value)? + 1)
        };
        let lines: Vec<Span> = self.lines.iter().filter_map(without_words).collect();
        for block in lines.windows(rows) {
            let width = block[0].len();
            let is_even = || block.iter().all(|line| line.len() == width);
            if ![columns, 2 * columns].contains(&width) || !is_even() {
                continue;
            }
            let indices = block.iter().cloned().flatten();
            let tokens: Vec<Token> = indices.clone().map(|index| self.tokens[index]).collect();
            // Lines that each have a label, such as "BFS:", are lists.
            let is_bare = || block[1..].iter().all(|line| self.tokens[line.start].gap == Gap::Line);
            if is_key(self.puzzle.board, &tokens) || (is_bare() && is_pendant(self.puzzle, &tokens))
            {
                indices.for_each(|index| self.tokens[index].kind = Kind::Unknown);
                self.has_grid = true;
            }
        }
    }

    /// Whether a token may be part of a list.
    pub(super) fn is_cell(&self, index: usize, naming: Naming) -> bool {
        let token = &self.tokens[index];
        let before = self.tokens[..index].last().filter(|_| token.gap < Gap::Line);
        let next = self.tokens.get(index + 1).filter(|next| next.gap < Gap::Line);
        let board = self.puzzle.board;
        match (token.kind, naming) {
            (Kind::Unknown | Kind::Length, _) => false,
            (Kind::Repeat(_), _) => true,
            // Otherwise it is a bullet, or the star of A*.
            (Kind::Times, _) => {
                before.is_some_and(|it| it.kind != Kind::Unknown)
                    && before.into_iter().chain(next).any(Token::is_number)
            }
            _ if before.is_some() && token.is_count_after_x() => true,
            // `Q1:` and `HW3` are labels, but `D4` is a slip.
            (Kind::Name(column, _), Naming::Names) => {
                column <= board.columns || !(token.introduces || column > 26)
            }
            (Kind::Name(..), _) => false,
            (Kind::Position(..), _) => naming == Naming::Positions,
            (Kind::Number(_), Naming::Names | Naming::Positions) => {
                let is_times = |index: usize| {
                    self.tokens.get(index).is_some_and(|it| it.kind == Kind::Times)
                        && self.is_cell(index, naming)
                };
                (before.is_some() && is_times(index - 1)) || (next.is_some() && is_times(index + 1))
            }
            (Kind::Number(number), Naming::Numbers) => {
                // The end of `1,637`.
                let is_thousands = |it: &Token| {
                    it.gap == Gap::Punctuation
                        && it.text.len() == 3
                        && matches!(it.kind, Kind::Number(n) if n > board.cells())
                };
                let is_label = token.introduces && !before.is_some_and(Token::is_number);
                let is_bare_count = before.or(next).is_none() && number > board.cells();
                let has_unit = next.is_some_and(|unit| is_measure(unit) && unit.gap <= Gap::Space)
                    && !self.is_heading(index + 1);
                !(is_label
                    || is_bare_count
                    || has_unit
                    || before.is_some_and(is_measure)
                    || [token].into_iter().chain(next).any(is_thousands))
            }
        }
    }

    /// Whether the words from `index` on lead up to a colon, as "Nodes expanded:" does.
    fn is_heading(&self, index: usize) -> bool {
        let is_word = |it: &&Token| it.kind == Kind::Unknown && it.gap <= Gap::Space;
        self.tokens[index..].iter().take_while(is_word).any(|word| word.introduces)
    }

    /// The first word of a line that is no row of jewels.
    pub(super) fn first_word(&self, line: &Span) -> Option<&'a str> {
        let is_other = |c: char| c.is_alphabetic() && self.puzzle.jewels.place(c).is_none();
        let mut words = self.tokens[line.clone()].iter().filter(|it| it.kind == Kind::Unknown);
        words.find(|word| word.text.contains(is_other)).map(|word| word.text)
    }
}

/// Cuts `span` before each later index that `starts_part` accepts.
pub(super) fn split(span: Span, starts_part: impl Fn(usize) -> bool) -> impl Iterator<Item = Span> {
    let Span { mut start, end } = span;
    std::iter::from_fn(move || {
        let cut = (start + 1..end).find(|&index| starts_part(index)).unwrap_or(end);
        let part = std::mem::replace(&mut start, cut)..cut;
        (!part.is_empty()).then_some(part)
    })
}

fn is_measure(token: &Token) -> bool {
    token.kind == Kind::Unknown && MEASURES.split(' ').any(|it| token.text.eq_ignore_ascii_case(it))
}

fn is_key(board: Board, tokens: &[Token]) -> bool {
    FirstCell::ALL.iter().any(|&first_cell| {
        let spells = Reader { board, first_cell, order: Order::Usual }.read(tokens);
        spells.is_ok_and(|spells| board.is_every_cell_in_order(&spells))
    })
}

/// Whether there is a number for each cell, and all could be jewels counted from 0 or from 1.
fn is_pendant(puzzle: &Puzzle, tokens: &[Token]) -> bool {
    let are_jewels = |first: usize| {
        let jewels = first..first + usize::from(puzzle.jewels.count());
        tokens.iter().all(|it| matches!(it.kind, Kind::Number(number) if jewels.contains(&number)))
    };
    let is_row = |row: &[Token]| row[1..].iter().all(|token| token.gap == row[1].gap);
    // Lines of two numbers may be a spell each.
    puzzle.board.columns > 2
        && tokens.len() == puzzle.board.cells()
        && (are_jewels(0) || are_jewels(1))
        && tokens.chunks(puzzle.board.columns).all(is_row)
}

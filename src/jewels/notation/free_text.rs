//! Distinguishing cells from the words, statistics and grids in a sentence or a program's output.

use std::ops::Range;

use super::spells::CellParser;
use super::tokens::{Separator, Token, TokenKind, tokens};
use super::{AxisOrder, FirstCell};
use crate::jewels::{Board, Puzzle};
use crate::text::named::Named;

/// Words beside which a number is a statistic, not a cell.
const STATISTIC_WORDS: &str = "nodes node states expanded generated stored visited explored frontier \
    length depth cost time ms seconds";

/// An answer that may hold more than a list of spells.
pub struct FreeText<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) tokens: Vec<Token<'a>>,
    pub(super) lines: Vec<Span>,
    /// Whether it contains a grid of the board, in cell names or in numbers.
    pub has_grid: bool,
}

/// Indices of consecutive tokens.
pub(super) type Span = Range<usize>;

/// Which kind of token is treated as a cell. A program may print each spell in several ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CellSyntax {
    Names,
    Positions,
    Numbers,
}

impl<'a> FreeText<'a> {
    /// `text` must be [normalized](crate::text::parse::normalize_lookalikes).
    pub fn new(puzzle: &'a Puzzle, text: &'a str) -> Self {
        let tokens = tokens(text);
        let lines =
            split(0..tokens.len(), |index| tokens[index].separator == Separator::Line).collect();
        let mut passage = Self { puzzle, tokens, lines, has_grid: false };
        passage.hide_grids();
        passage
    }

    pub fn has_words(&self) -> bool {
        self.tokens.iter().any(|token| token.kind == TokenKind::Unknown)
    }

    /// Marks as unknown each block that has the board's shape, and either names every cell in order
    /// or shows the jewels as numbers.
    fn hide_grids(&mut self) {
        let Board { rows, columns, .. } = self.puzzle.board;
        if rows < 2 || columns < 2 || self.lines.len() < rows {
            return;
        }
        let without_words = |line: &Span| {
            let is_value = |&index: &usize| self.tokens[index].kind != TokenKind::Unknown;
            Some(line.clone().find(is_value)?..line.clone().rfind(is_value)? + 1)
        };
        let lines: Vec<Span> = self.lines.iter().filter_map(without_words).collect();
        for block in lines.windows(rows) {
            let width = block[0].len();
            let is_rectangular = || block.iter().all(|line| line.len() == width);
            if ![columns, 2 * columns].contains(&width) || !is_rectangular() {
                continue;
            }
            let indices = block.iter().cloned().flatten();
            let tokens: Vec<Token> = indices.clone().map(|index| self.tokens[index]).collect();
            // Lines that each have a label, such as "BFS:", are lists.
            let is_bare = || {
                block[1..].iter().all(|line| self.tokens[line.start].separator == Separator::Line)
            };
            if is_legend(self.puzzle.board, &tokens)
                || (is_bare() && is_pendant(self.puzzle, &tokens))
            {
                indices.for_each(|index| self.tokens[index].kind = TokenKind::Unknown);
                self.has_grid = true;
            }
        }
    }

    /// Whether a token may be part of a list.
    pub(super) fn is_cell(&self, index: usize, syntax: CellSyntax) -> bool {
        let token = &self.tokens[index];
        let before = self.tokens[..index].last().filter(|_| token.separator < Separator::Line);
        let next = self.tokens.get(index + 1).filter(|next| next.separator < Separator::Line);
        let board = self.puzzle.board;
        match (token.kind, syntax) {
            (TokenKind::Unknown | TokenKind::Length, _) => false,
            (TokenKind::Repeat(_), _) => true,
            // Otherwise it is a bullet, or the star of A*.
            (TokenKind::Times, _) => {
                before.is_some_and(|before| before.kind != TokenKind::Unknown)
                    && before.into_iter().chain(next).any(Token::is_number)
            }
            _ if before.is_some() && token.is_x_count() => true,
            // `Q1:` and `HW3` are labels, but `D4` is a mistyped cell.
            (TokenKind::Name(column, _), CellSyntax::Names) => {
                column <= board.columns || !(token.precedes_colon || column > 26)
            }
            (TokenKind::Name(..), _) => false,
            (TokenKind::Position(..), _) => syntax == CellSyntax::Positions,
            (TokenKind::Number(_), CellSyntax::Names | CellSyntax::Positions) => {
                let is_times = |index: usize| {
                    self.tokens.get(index).is_some_and(|sign| sign.kind == TokenKind::Times)
                        && self.is_cell(index, syntax)
                };
                (before.is_some() && is_times(index - 1)) || (next.is_some() && is_times(index + 1))
            }
            (TokenKind::Number(number), CellSyntax::Numbers) => {
                // The end of `1,637`.
                let is_thousands = |digits: &Token| {
                    digits.separator == Separator::Punctuation
                        && digits.text.len() == 3
                        && matches!(digits.kind, TokenKind::Number(n) if n > board.cells())
                };
                let is_label = token.precedes_colon && !before.is_some_and(Token::is_number);
                let is_bare_count = before.or(next).is_none() && number > board.cells();
                let has_unit = next.is_some_and(|unit| {
                    is_statistic_word(unit) && unit.separator <= Separator::Space
                }) && !self.is_heading(index + 1);
                !(is_label
                    || is_bare_count
                    || has_unit
                    || before.is_some_and(is_statistic_word)
                    || is_thousands(token)
                    || next.is_some_and(|next| is_thousands(next) && !next.follows_space))
            }
        }
    }

    /// Whether the words from `index` on lead up to a colon, as "Nodes expanded:" does.
    fn is_heading(&self, index: usize) -> bool {
        let is_word =
            |word: &&Token| word.kind == TokenKind::Unknown && word.separator <= Separator::Space;
        self.tokens[index..].iter().take_while(is_word).any(|word| word.precedes_colon)
    }

    /// The first word of a line, skipping rows of jewels.
    pub(super) fn first_word(&self, line: &Span) -> Option<&'a str> {
        let is_other = |c: char| c.is_alphabetic() && self.puzzle.jewels.index_of(c).is_none();
        let mut words =
            self.tokens[line.clone()].iter().filter(|token| token.kind == TokenKind::Unknown);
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

fn is_statistic_word(token: &Token) -> bool {
    token.kind == TokenKind::Unknown
        && STATISTIC_WORDS.split(' ').any(|word| token.text.eq_ignore_ascii_case(word))
}

fn is_legend(board: Board, tokens: &[Token]) -> bool {
    FirstCell::ALL.iter().any(|&first_cell| {
        let spells = CellParser { board, first_cell, order: AxisOrder::Usual }.read(tokens);
        spells.is_ok_and(|spells| board.is_every_cell_in_order(&spells))
    })
}

/// Whether there is a number for each cell, and all could be jewels counted from 0 or from 1.
fn is_pendant(puzzle: &Puzzle, tokens: &[Token]) -> bool {
    let are_jewels = |first: usize| {
        let jewels = first..first + usize::from(puzzle.jewels.count());
        tokens.iter().all(
            |token| matches!(token.kind, TokenKind::Number(number) if jewels.contains(&number)),
        )
    };
    let is_row = |row: &[Token]| row[1..].iter().all(|token| token.separator == row[1].separator);
    // Lines of two numbers may be a spell each.
    puzzle.board.columns > 2
        && tokens.len() == puzzle.board.cells()
        && (are_jewels(0) || are_jewels(1))
        && tokens.chunks(puzzle.board.columns).all(is_row)
}

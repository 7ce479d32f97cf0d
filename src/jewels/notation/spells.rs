//! Parsing a list of spells. The notation is given, never guessed: `4 4 5 7` is a different list
//! when cells count from 0 than when they count from 1.

use std::ops::Range;

use super::tokens::{Separator, Token, TokenKind, column_number, position, tokens};
use super::{AxisOrder, FirstCell};
use crate::jewels::{Board, Cell, Error};
use crate::text::named::Named;
use crate::text::parse::{excerpt, normalize_lookalikes};

/// `B2 x2` repeats a spell. A larger count than this is something else.
const MAX_REPEATS: usize = 99;

/// A tokenized list of spells, which can be parsed in any notation.
pub struct SpellList<'a> {
    board: Board,
    tokens: Vec<Token<'a>>,
}

impl<'a> SpellList<'a> {
    /// `text` must be [normalized](normalize_lookalikes).
    pub fn new(board: Board, text: &'a str) -> Self {
        Self { board, tokens: tokens(Self::without_heading(text)) }
    }

    /// `text` without a heading such as "Moves:" or "My solution (4 spells):".
    pub fn without_heading(text: &str) -> &str {
        let Some((heading, list)) = text.split_once(':') else { return text };
        let is_heading = heading.contains(char::is_alphabetic)
            && position(text.trim_start()).is_none()
            && (list.contains(char::is_alphanumeric)
                || ["[]", "()", "{}"].iter().any(|empty| list.contains(empty)))
            && !tokens(heading).iter().any(|token| {
                matches!(
                    token.kind,
                    TokenKind::Name(..) | TokenKind::Number(_) | TokenKind::Position(..)
                )
            });
        if is_heading { list } else { text }
    }

    pub fn read(
        &self,
        first_cell: FirstCell,
        order: AxisOrder,
    ) -> Result<Vec<Cell>, CellError<'a>> {
        CellParser { board: self.board, first_cell, order }.read(&self.tokens)
    }

    /// For a list that does not solve the pendant: a note on how else it may have been meant, if
    /// any.
    pub fn ambiguity(
        &self,
        first_cell: FirstCell,
        solves: impl Fn(&[Cell]) -> bool,
    ) -> Option<&'static str> {
        let parser = CellParser { board: self.board, first_cell, order: AxisOrder::Usual };
        let is_repeat = |token: &Token| matches!(token.kind, TokenKind::Repeat(_));
        if without_counts(parser, &self.tokens).any(|(_, spells)| solves(&spells)) {
            Some("is right if a number at one end counts the spells, and is not one of them")
        } else if self.tokens.iter().skip(2).any(is_repeat) {
            Some("does not solve it, if \"twice\" or \"thrice\" is about the one spell before")
        } else {
            None
        }
    }

    /// False if parsing in this notation is certain to fail, or to change nothing.
    pub fn may_use_notation(&self, first_cell: FirstCell, order: AxisOrder) -> bool {
        // Any notation reads names, and finds what `A1` does.
        let has = |predicate: fn(&Token) -> bool| self.tokens.iter().any(predicate);
        let has_numbers =
            has(|token| token.is_number() || matches!(token.kind, TokenKind::Position(..)));
        match first_cell {
            FirstCell::A1 => {
                has(|token| matches!(token.kind, TokenKind::Name(..)))
                    && order == AxisOrder::Swapped
            }
            FirstCell::Zero | FirstCell::One => has_numbers && order == AxisOrder::Usual,
            FirstCell::PairFromZero | FirstCell::PairFromOne => has_numbers,
        }
    }

    /// Whether it is one unbracketed row of cell names, and so contains no other list.
    pub fn is_flat(&self) -> bool {
        let is_name =
            |token: &Token| matches!(token.kind, TokenKind::Name(..)) && !token.precedes_colon;
        let is_close = |token: &Token| token.separator < Separator::Bracket;
        self.tokens.iter().all(is_name) && self.tokens.iter().skip(1).all(is_close)
    }
}

/// If a number at one or both ends of `tokens` is the length of the list between, yields that
/// list's range and spells.
pub(super) fn without_counts(
    parser: CellParser,
    tokens: &[Token],
) -> impl Iterator<Item = (Range<usize>, Vec<Cell>)> {
    let (end, last) = (tokens.len(), tokens.len().saturating_sub(1));
    [1..end, 0..last, 1..last].into_iter().filter(|inner| !inner.is_empty()).filter_map(
        move |inner| {
            let mut ends = (0..inner.start).chain(inner.end..end).map(|index| tokens[index].kind);
            let count = ends.next().filter(|&first| {
                matches!(first, TokenKind::Number(_)) && ends.all(|kind| kind == first)
            })?;
            let spells = parser.read(&tokens[inner.clone()]).ok()?;
            (count == TokenKind::Number(spells.len())).then_some((inner, spells))
        },
    )
}

/// Whether these are several groups of two numbers, as in `(1,1) (1,2)` or `1,1 1,2`.
fn are_pairs(tokens: &[Token]) -> bool {
    let is_pair = |pair: &[Token]| match pair {
        [row, column] => {
            pair.iter().all(Token::is_number)
                && (column.separator < row.separator.min(Separator::Bracket)
                    || column.separator == Separator::Punctuation
                        && row.separator == Separator::Space)
        }
        _ => false,
    };
    tokens.len() >= 4 && tokens.chunks(2).all(is_pair)
}

#[derive(Clone, Copy)]
pub(super) struct CellParser {
    pub board: Board,
    pub first_cell: FirstCell,
    pub order: AxisOrder,
}

/// A parsed value, and the remaining tokens.
type Parsed<'t, 'a, T> = (T, &'t [Token<'a>]);

impl CellParser {
    pub fn read<'a>(&self, tokens: &[Token<'a>]) -> Result<Vec<Cell>, CellError<'a>> {
        let mut rest = tokens;
        if self.uses_single_numbers() && are_pairs(tokens) {
            return Err(self.error(pair(rest[0].text, rest[1].text)));
        }
        let mut cells = Vec::new();
        // For each spell as it is written: its depth in brackets, and where its cells begin.
        let mut items = Vec::new();
        while let Some(first) = rest.first() {
            items.push((first.depth, cells.len()));
            let (times, from_cell) = self.times_before(rest).unwrap_or((1, rest));
            let (cell, after) = self.cell(from_cell)?;
            // In `2x (A1, B2)` the count may be of the first spell, or of both.
            if times > 1 && after.first().is_some_and(|next| next.depth > from_cell[0].depth) {
                return Err(self.error([first.text, rest[1].text, "", "", ""]));
            }
            cells.extend(std::iter::repeat_n(cell, times));
            rest = after;
            if let Some((times, after)) = self.times_after(rest) {
                // After a closing bracket, a count repeats all that is inside.
                let opening = items.iter().rfind(|&&(depth, _)| depth <= rest[0].depth);
                let repeated = opening.map_or(0, |&(_, start)| start)..cells.len();
                // Repeats of repeats could otherwise fill the memory.
                if repeated.start + repeated.len() * times > MAX_REPEATS * tokens.len() {
                    return Err(self.error([rest[0].text, "", "", "", ""]));
                }
                (1..times).for_each(|_| cells.extend_from_within(repeated.clone()));
                rest = after;
            }
        }
        Ok(cells)
    }

    pub fn uses_single_numbers(&self) -> bool {
        matches!(self.first_cell, FirstCell::Zero | FirstCell::One)
    }

    fn cell<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Result<Parsed<'t, 'a, Cell>, CellError<'a>> {
        let first = &tokens[0];
        let second = tokens.get(1);
        // `R2C2` is a row and a column, unless the board is so wide that R2 is a cell itself.
        if let TokenKind::Name(r, row) = first.kind
            && let Some(
                second @ &Token {
                    kind: TokenKind::Name(c, column), separator: Separator::None, ..
                },
            ) = second
            && (r, c) == (column_number("R"), column_number("C"))
            && !(self.is_cell_name(first) && self.is_cell_name(second))
        {
            let cell = self.cell_at(row, column, 1).map(|cell| (cell, &tokens[2..]));
            return cell.ok_or_else(|| self.error([first.text, second.text, "", "", ""]));
        }
        let first_number = self.first_cell.first_number();
        let cell = match (self.first_cell, first.kind, second) {
            (FirstCell::Zero | FirstCell::One, TokenKind::Number(number), _) => number
                .checked_sub(first_number)
                .filter(|&index| index < self.board.cells())
                .map(|index| index as Cell),
            (
                FirstCell::PairFromZero | FirstCell::PairFromOne,
                TokenKind::Number(row),
                Some(&Token { kind: TokenKind::Number(column), separator, text, .. }),
            ) if separator < Separator::Bracket => {
                let cell = self
                    .cell_in_axis_order(row, column, first_number)
                    .map(|cell| (cell, &tokens[2..]));
                return cell.ok_or_else(|| self.error(pair(first.text, text)));
            }
            (_, TokenKind::Position(row, column), _) => self.cell_at(row, column, first_number),
            _ => self.named_cell(first),
        };
        cell.map(|cell| (cell, &tokens[1..]))
            .ok_or_else(|| self.error([first.text, "", "", "", ""]))
    }

    /// The cell that a name such as `B2` means.
    fn named_cell(&self, token: &Token) -> Option<Cell> {
        let TokenKind::Name(column, row) = token.kind else { return None };
        self.cell_in_axis_order(row, column, 1)
    }

    /// Whether `x2` or `R2` is a cell of a wide board, rather than a count or a row.
    fn is_cell_name(&self, token: &Token) -> bool {
        self.first_cell == FirstCell::A1 && self.named_cell(token).is_some()
    }

    fn cell_in_axis_order(&self, row: usize, column: usize, first_number: usize) -> Option<Cell> {
        match self.order {
            AxisOrder::Usual => self.cell_at(row, column, first_number),
            AxisOrder::Swapped => self.cell_at(column, row, first_number),
        }
    }

    fn cell_at(&self, row: usize, column: usize, first_number: usize) -> Option<Cell> {
        let row = row.checked_sub(first_number).filter(|&row| row < self.board.rows)?;
        let column =
            column.checked_sub(first_number).filter(|&column| column < self.board.columns)?;
        Some((row * self.board.columns + column) as Cell)
    }

    /// The count of `2x B2`. In `A1 2x B2` it could belong to either cell, so that is refused.
    fn times_before<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Option<Parsed<'t, 'a, usize>> {
        let [count, sign, cell, ..] = tokens else { return None };
        let TokenKind::Number(times @ 1..=MAX_REPEATS) = count.kind else { return None };
        let is_unambiguous = (count.separator > Separator::Space
            || cell.separator == Separator::None)
            && (!self.uses_single_numbers() || sign.separator < cell.separator);
        (sign.kind == TokenKind::Times && is_unambiguous).then(|| (times, &tokens[2..]))
    }

    /// The count of `B2 x2`, `B2 * 2` or `B2 twice`. Where cells are numbers, `2x4` is refused.
    fn times_after<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Option<Parsed<'t, 'a, usize>> {
        let (sign, rest) = tokens.split_first()?;
        let is_unambiguous =
            |inner: Separator| !self.uses_single_numbers() || sign.separator > inner;
        let (times, rest) = match (sign.kind, rest) {
            (TokenKind::Repeat(times), _) => (times, rest),
            (TokenKind::Name(_, times), _)
                if sign.is_x_count()
                    && !self.is_cell_name(sign)
                    && is_unambiguous(Separator::None) =>
            {
                (times, rest)
            }
            (
                TokenKind::Times,
                [Token { kind: TokenKind::Number(times), separator, .. }, rest @ ..],
            ) if is_unambiguous(*separator) => (*times, rest),
            _ => return None,
        };
        (1..=MAX_REPEATS).contains(&times).then_some((times, rest))
    }

    fn error<'a>(&self, pieces: [&'a str; 5]) -> CellError<'a> {
        CellError { board: self.board, first_cell: self.first_cell, pieces }
    }
}

fn pair<'a>(row: &'a str, column: &'a str) -> [&'a str; 5] {
    ["(", row, ",", column, ")"]
}

/// Text that is not a cell. Marking tries every notation, so the message is formatted only on
/// demand.
pub struct CellError<'a> {
    board: Board,
    first_cell: FirstCell,
    pieces: [&'a str; 5],
}

impl CellError<'_> {
    pub fn to_error(&self) -> Error {
        Error::BadInput(format!(
            "{:?} is not a cell of this board; use {}",
            excerpt(&self.pieces.concat()),
            self.first_cell.cell_range(&self.board)
        ))
    }
}

impl Board {
    pub fn is_every_cell_in_order(&self, cells: &[Cell]) -> bool {
        cells.iter().map(|&cell| usize::from(cell)).eq(0..self.cells())
    }

    /// Reads spells such as `B2 b2, C2`, `[4, 4, 5]` or `Moves: (1,1) x2`.
    pub fn parse_cells(&self, text: &str, first_cell: FirstCell) -> Result<Vec<Cell>, Error> {
        SpellList::new(*self, &normalize_lookalikes(text))
            .read(first_cell, AxisOrder::Usual)
            .map_err(|error| error.to_error())
    }

    /// Whether `text` is unmistakably a list of this board's cells, in some notation. A number or
    /// two could be anything, and so could a date or a time.
    pub fn looks_like_spells(&self, text: &str) -> bool {
        let text = normalize_lookalikes(text);
        let list = SpellList::new(*self, &text);
        let is_bracketed = text.contains(['(', '[']);
        let numbers_are_a_list = list.tokens.len() >= if is_bracketed { 2 } else { 3 }
            && !SpellList::without_heading(&text).contains(['/', ':']);
        FirstCell::ALL.iter().any(|&first_cell| {
            (first_cell == FirstCell::A1 || numbers_are_a_list)
                && list.read(first_cell, AxisOrder::Usual).is_ok_and(|cells| !cells.is_empty())
        })
    }
}

//! Reading a list of spells. The notation is given, never guessed: `4 4 5 7` is a different list
//! when cells count from 0 than when they count from 1.

use std::ops::Range;

use super::tokens::{Gap, Kind, Token, column_number, tokens};
use super::{FirstCell, Order, plain};
use crate::jewels::{Board, Cell, Error};
use crate::text::named::Named;
use crate::text::parse::excerpt;

/// `B2 x2` repeats a spell. A larger count than this is something else.
const MAX_REPEATS: usize = 99;

/// A list of spells as it was written, which each notation reads in its own way.
pub struct SpellList<'a> {
    board: Board,
    tokens: Vec<Token<'a>>,
}

impl<'a> SpellList<'a> {
    /// `text` must be [`plain`].
    pub fn new(board: Board, text: &'a str) -> Self {
        Self { board, tokens: tokens(Self::without_heading(text)) }
    }

    /// `text` without a heading such as "Moves:" or "My solution (4 spells):".
    pub fn without_heading(text: &str) -> &str {
        let Some((heading, list)) = text.split_once(':') else { return text };
        let is_heading = heading.contains(char::is_alphabetic)
            && (list.contains(char::is_alphanumeric)
                || ["[]", "()", "{}"].iter().any(|it| list.contains(it)))
            && !tokens(heading).iter().any(|token| {
                matches!(token.kind, Kind::Name(..) | Kind::Number(_) | Kind::Position(..))
            });
        if is_heading { list } else { text }
    }

    pub fn read(&self, first_cell: FirstCell, order: Order) -> Result<Vec<Cell>, Refusal<'a>> {
        Reader { board: self.board, first_cell, order }.read(&self.tokens)
    }

    /// Why it may have been meant otherwise, if it may. As it is read, it does not solve the pendant.
    pub fn doubt(
        &self,
        first_cell: FirstCell,
        solves: impl Fn(&[Cell]) -> bool,
    ) -> Option<&'static str> {
        let reader = Reader { board: self.board, first_cell, order: Order::Usual };
        let is_repeat = |token: &Token| matches!(token.kind, Kind::Repeat(_));
        if without_counts(reader, &self.tokens).any(|(_, spells)| solves(&spells)) {
            Some("is right if a number at one end counts the spells, and is not one of them")
        } else if self.tokens.iter().skip(2).any(is_repeat) {
            Some("does not solve it, if \"twice\" or \"thrice\" is about the one spell before")
        } else {
            None
        }
    }

    /// False where reading it so would surely fail, or change nothing.
    pub fn may_be_in(&self, first_cell: FirstCell, order: Order) -> bool {
        // Any notation reads names, and finds what `A1` does.
        let has = |is_such: fn(&Token) -> bool| self.tokens.iter().any(is_such);
        let has_numbers = has(|it| it.is_number() || matches!(it.kind, Kind::Position(..)));
        match first_cell {
            FirstCell::A1 => has(|it| matches!(it.kind, Kind::Name(..))) && order == Order::Swapped,
            FirstCell::Zero | FirstCell::One => has_numbers && order == Order::Usual,
            FirstCell::PairFromZero | FirstCell::PairFromOne => has_numbers,
        }
    }

    /// Whether it is one row of cells, in which no other list can hide.
    pub fn is_plain(&self) -> bool {
        let is_name = |token: &Token| matches!(token.kind, Kind::Name(..)) && !token.introduces;
        let is_close = |token: &Token| token.gap < Gap::Bracket;
        self.tokens.iter().all(is_name) && self.tokens.iter().skip(1).all(is_close)
    }
}

/// The spells between the ends of `tokens`, and where they are, if one or both ends say how many.
pub(super) fn without_counts(
    reader: Reader,
    tokens: &[Token],
) -> impl Iterator<Item = (Range<usize>, Vec<Cell>)> {
    let (end, last) = (tokens.len(), tokens.len().saturating_sub(1));
    [1..end, 0..last, 1..last].into_iter().filter(|inner| !inner.is_empty()).filter_map(
        move |inner| {
            let mut ends = (0..inner.start).chain(inner.end..end).map(|it| tokens[it].kind);
            let count = ends
                .next()
                .filter(|&first| matches!(first, Kind::Number(_)) && ends.all(|it| it == first))?;
            let spells = reader.read(&tokens[inner.clone()]).ok()?;
            (count == Kind::Number(spells.len())).then_some((inner, spells))
        },
    )
}

/// Whether these are several groups of two numbers, as in `(1,1) (1,2)` or `1,1 1,2`.
fn are_pairs(tokens: &[Token]) -> bool {
    let is_pair = |pair: &[Token]| match pair {
        [row, column] => {
            pair.iter().all(Token::is_number)
                && (column.gap < row.gap.min(Gap::Bracket)
                    || column.gap == Gap::Punctuation && row.gap == Gap::Space)
        }
        _ => false,
    };
    tokens.len() >= 4 && tokens.chunks(2).all(is_pair)
}

#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub board: Board,
    pub first_cell: FirstCell,
    pub order: Order,
}

/// Something read, and the tokens after it.
type Read<'t, 'a, T> = (T, &'t [Token<'a>]);

impl Reader {
    pub fn read<'a>(&self, tokens: &[Token<'a>]) -> Result<Vec<Cell>, Refusal<'a>> {
        let mut rest = tokens;
        if self.is_one_number() && are_pairs(tokens) {
            return Err(self.refusal(pair(rest[0].text, rest[1].text)));
        }
        let mut cells = Vec::new();
        // For each spell as it is written: its depth in brackets, and where its cells begin.
        let mut written = Vec::new();
        while let Some(first) = rest.first() {
            written.push((first.depth, cells.len()));
            let (times, from_cell) = self.times_before(rest).unwrap_or((1, rest));
            let (cell, after) = self.cell(from_cell)?;
            // In `2x (A1, B2)` the count may be of the first spell, or of both.
            if times > 1 && after.first().is_some_and(|next| next.depth > from_cell[0].depth) {
                return Err(self.refusal([first.text, rest[1].text, "", "", ""]));
            }
            cells.extend(std::iter::repeat_n(cell, times));
            rest = after;
            if let Some((times, after)) = self.times_after(rest) {
                // After a closing bracket, a count repeats all that is inside.
                let opening = written.iter().rfind(|&&(depth, _)| depth <= rest[0].depth);
                let repeated = opening.map_or(0, |&(_, start)| start)..cells.len();
                // Repeats of repeats could otherwise fill the memory.
                if repeated.start + repeated.len() * times > MAX_REPEATS * tokens.len() {
                    return Err(self.refusal([rest[0].text, "", "", "", ""]));
                }
                (1..times).for_each(|_| cells.extend_from_within(repeated.clone()));
                rest = after;
            }
        }
        Ok(cells)
    }

    pub fn is_one_number(&self) -> bool {
        matches!(self.first_cell, FirstCell::Zero | FirstCell::One)
    }

    fn cell<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Result<Read<'t, 'a, Cell>, Refusal<'a>> {
        let first = &tokens[0];
        let second = tokens.get(1);
        // `R2C2` is a row and a column, unless the board is so wide that R2 is a cell itself.
        if let Kind::Name(r, row) = first.kind
            && let Some(second @ &Token { kind: Kind::Name(c, column), gap: Gap::None, .. }) =
                second
            && (r, c) == (column_number("R"), column_number("C"))
            && !(self.is_surely_name(first) && self.is_surely_name(second))
        {
            let cell = self.at(row, column, 1).map(|cell| (cell, &tokens[2..]));
            return cell.ok_or_else(|| self.refusal([first.text, second.text, "", "", ""]));
        }
        let first_number = self.first_cell.first_number();
        let cell = match (self.first_cell, first.kind, second) {
            (FirstCell::Zero | FirstCell::One, Kind::Number(number), _) => number
                .checked_sub(first_number)
                .filter(|&place| place < self.board.cells())
                .map(|place| place as Cell),
            (
                FirstCell::PairFromZero | FirstCell::PairFromOne,
                Kind::Number(row),
                Some(&Token { kind: Kind::Number(column), gap, text, .. }),
            ) if gap < Gap::Bracket => {
                let cell =
                    self.in_order(row, column, first_number).map(|cell| (cell, &tokens[2..]));
                return cell.ok_or_else(|| self.refusal(pair(first.text, text)));
            }
            (_, Kind::Position(row, column), _) => self.at(row, column, first_number),
            _ => self.named(first),
        };
        cell.map(|cell| (cell, &tokens[1..]))
            .ok_or_else(|| self.refusal([first.text, "", "", "", ""]))
    }

    /// The cell that a name such as `B2` means.
    fn named(&self, token: &Token) -> Option<Cell> {
        let Kind::Name(column, row) = token.kind else { return None };
        self.in_order(row, column, 1)
    }

    /// Whether `x2` or `R2` is a cell of a wide board, rather than a count or a row.
    fn is_surely_name(&self, token: &Token) -> bool {
        self.first_cell == FirstCell::A1 && self.named(token).is_some()
    }

    fn in_order(&self, row: usize, column: usize, first_number: usize) -> Option<Cell> {
        match self.order {
            Order::Usual => self.at(row, column, first_number),
            Order::Swapped => self.at(column, row, first_number),
        }
    }

    fn at(&self, row: usize, column: usize, first_number: usize) -> Option<Cell> {
        let row = row.checked_sub(first_number).filter(|&row| row < self.board.rows)?;
        let column =
            column.checked_sub(first_number).filter(|&column| column < self.board.columns)?;
        Some((row * self.board.columns + column) as Cell)
    }

    /// The count of `2x B2`. In `A1 2x B2` it could belong to either cell, so that is refused.
    fn times_before<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Option<Read<'t, 'a, usize>> {
        let [count, sign, cell, ..] = tokens else { return None };
        let Kind::Number(times @ 1..=MAX_REPEATS) = count.kind else { return None };
        let is_clear = (count.gap > Gap::Space || cell.gap == Gap::None)
            && (!self.is_one_number() || sign.gap < cell.gap);
        (sign.kind == Kind::Times && is_clear).then(|| (times, &tokens[2..]))
    }

    /// The count of `B2 x2`, `B2 * 2` or `B2 twice`. Where cells are numbers, `2x4` is refused.
    fn times_after<'t, 'a>(&self, tokens: &'t [Token<'a>]) -> Option<Read<'t, 'a, usize>> {
        let (sign, rest) = tokens.split_first()?;
        let is_clear = |inner: Gap| !self.is_one_number() || sign.gap > inner;
        let (times, rest) = match (sign.kind, rest) {
            (Kind::Repeat(times), _) => (times, rest),
            (Kind::Name(_, times), _)
                if sign.is_count_after_x() && !self.is_surely_name(sign) && is_clear(Gap::None) =>
            {
                (times, rest)
            }
            (Kind::Times, [Token { kind: Kind::Number(times), gap, .. }, rest @ ..])
                if is_clear(*gap) =>
            {
                (*times, rest)
            }
            _ => return None,
        };
        (1..=MAX_REPEATS).contains(&times).then_some((times, rest))
    }

    fn refusal<'a>(&self, pieces: [&'a str; 5]) -> Refusal<'a> {
        Refusal { board: self.board, first_cell: self.first_cell, pieces }
    }
}

fn pair<'a>(row: &'a str, column: &'a str) -> [&'a str; 5] {
    ["(", row, ",", column, ")"]
}

/// Something that is no cell. Marking tries every notation, so this is worded only if it is shown.
pub struct Refusal<'a> {
    board: Board,
    first_cell: FirstCell,
    pieces: [&'a str; 5],
}

impl Refusal<'_> {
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
        SpellList::new(*self, &plain(text))
            .read(first_cell, Order::Usual)
            .map_err(|it| it.to_error())
    }

    /// Whether `text` is unmistakably a list of this board's cells, in some notation. A number or
    /// two could be anything, and so could a date or a time.
    pub fn looks_like_spells(&self, text: &str) -> bool {
        let text = plain(text);
        let list = SpellList::new(*self, &text);
        let is_bracketed = text.contains(['(', '[']);
        let numbers_are_a_list = list.tokens.len() >= if is_bracketed { 2 } else { 3 }
            && !SpellList::without_heading(&text).contains(['/', ':']);
        FirstCell::ALL.iter().any(|&first_cell| {
            (first_cell == FirstCell::A1 || numbers_are_a_list)
                && list.read(first_cell, Order::Usual).is_ok_and(|cells| !cells.is_empty())
        })
    }
}

//! Finding the spells in a sentence, or among a program's statistics.

use super::tokens::{Gap, Kind, Token, tokens};
use super::{FirstCell, Order, SpellList};
use crate::jewels::{Board, Cell};

/// Words beside which a number is a statistic, not a cell.
const MEASURES: &str = "nodes node states expanded generated stored visited explored frontier \
    length depth cost time ms seconds";

/// An answer that may hold more than a list of spells.
pub struct Passage<'a> {
    board: Board,
    first_cell: FirstCell,
    tokens: Vec<Token<'a>>,
}

/// Tokens that stand together, by their places.
type Run = std::ops::Range<usize>;

impl<'a> Passage<'a> {
    /// `text` must be [`plain`](super::plain).
    pub fn new(board: Board, first_cell: FirstCell, text: &'a str) -> Self {
        Self { board, first_cell, tokens: tokens(text) }
    }

    /// The spells, if it holds one list or several of one length, and each `solves`. Words may
    /// also stand between the spells of one list.
    pub fn solution(&self, solves: impl Fn(&[Cell]) -> bool) -> Option<Vec<Cell>> {
        let agreed = |lists: &[Vec<Cell>]| {
            let first = lists.first()?;
            lists.iter().all(|it| it.len() == first.len() && solves(it)).then(|| first.clone())
        };
        let parted_by_words = self.lists(None).unwrap_or_default();
        // A spell on each line, or in each bracket, is one list.
        let parted_by = |gap| agreed(&self.lists(Some(gap))?).filter(|spells| spells.len() > 1);
        agreed(&parted_by_words)
            .or_else(|| parted_by(Gap::Line))
            .or_else(|| parted_by(Gap::Bracket))
            .or_else(|| (parted_by_words.len() > 1).then(|| agreed(&[parted_by_words.concat()]))?)
    }

    /// Why a list that does not solve the pendant may have been meant otherwise, if it may.
    pub fn doubt(&self, solves: impl Fn(&[Cell]) -> bool) -> Option<&'static str> {
        let all = self.tokens.len();
        let mut uncounted = self.runs(None).into_iter().flat_map(|run| self.without_counts(run));
        let parts = [Gap::Line, Gap::Bracket].into_iter().flat_map(|gap| self.runs(Some(gap)));
        let mut parts = parts.filter(|run| run.len() < all).filter_map(|run| self.read(run));
        let is_repeat = |token: &Token| matches!(token.kind, Kind::Repeat(_));
        if uncounted.any(|spells| solves(&spells)) {
            Some("is right if a number at one end counts the spells, and is not one of them")
        } else if parts.any(|spells| spells.len() > 1 && solves(&spells)) {
            Some("holds a solution, but other spells too")
        } else if self.tokens.iter().skip(2).any(is_repeat) {
            Some("does not solve it, if \"twice\" or \"thrice\" is about the one spell before")
        } else {
            None
        }
    }

    /// The lists, without the counts round them. `None` if one cannot be read.
    fn lists(&self, parting: Option<Gap>) -> Option<Vec<Vec<Cell>>> {
        let is_number =
            |run: &Run| run.len() == 1 && matches!(self.tokens[run.start].kind, Kind::Number(_));
        let (numbers, others): (Vec<_>, Vec<_>) =
            self.runs(parting).into_iter().partition(is_number);
        let read = |run: Run| self.read(run.clone()).or_else(|| self.without_counts(run).next());
        let mut lists = others.into_iter().map(read).collect::<Option<Vec<_>>>()?;
        let length = lists.first().map(Vec::len);
        let is_count = |place: usize| {
            let is_unit = |next: &Token| next.kind == Kind::Unknown && next.gap == Gap::Space;
            length.is_some_and(|length| {
                self.tokens[place].kind == Kind::Number(length)
                    || self.before(place).is_some_and(|label| label.introduces)
                    || self.tokens.get(place + 1).is_some_and(is_unit)
            })
        };
        let cells = numbers.into_iter().filter(|run| !is_count(run.start));
        lists.extend(cells.filter_map(|run| self.read(run)));
        Some(lists)
    }

    /// What stands between words, and between gaps at least as wide as `parting`.
    fn runs(&self, parting: Option<Gap>) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for place in (0..self.tokens.len()).filter(|&place| !self.is_word(place)) {
            let is_parted = parting.is_some_and(|gap| self.tokens[place].gap >= gap);
            match runs.last_mut() {
                Some(run) if run.end == place && !is_parted => run.end += 1,
                _ => runs.push(place..place + 1),
            }
        }
        runs
    }

    /// Whether a token is no part of any list.
    fn is_word(&self, place: usize) -> bool {
        let (token, before, next) =
            (&self.tokens[place], self.before(place), self.tokens.get(place + 1));
        let is_measure = |token: &Token| {
            MEASURES.split(' ').any(|measure| token.text.eq_ignore_ascii_case(measure))
        };
        let is_number = |token: &Token| matches!(token.kind, Kind::Number(_));
        // The end of `1,637`.
        let is_thousands = |it: &Token| {
            it.gap == Gap::Punctuation
                && it.text.len() == 3
                && matches!(it.kind, Kind::Number(n) if n > self.board.cells())
        };
        match token.kind {
            Kind::Unknown | Kind::Length => true,
            Kind::Repeat(_) => false,
            // The star of A*.
            Kind::Times => before.is_some_and(|word| word.kind == Kind::Unknown),
            // `Q1:` and `HW3` are labels, but `D4` is a slip.
            Kind::Name(column, _) => {
                column > self.board.columns && (token.introduces || column > 26)
            }
            Kind::Number(_) if self.first_cell == FirstCell::A1 => {
                !before.into_iter().chain(next).any(|sign| sign.kind == Kind::Times)
            }
            Kind::Number(_) => {
                (token.introduces && !before.is_some_and(is_number))
                    || [token].into_iter().chain(next).any(is_thousands)
                    || before.is_some_and(is_measure)
                    || next.is_some_and(|unit| is_measure(unit) && unit.gap <= Gap::Space)
            }
        }
    }

    /// The token before this one on its line.
    fn before(&self, place: usize) -> Option<&Token<'a>> {
        if self.tokens[place].gap == Gap::Line { None } else { self.tokens[..place].last() }
    }

    /// The spells between the ends of a run, if one or both of those say how many there are.
    fn without_counts(&self, Run { start, end }: Run) -> impl Iterator<Item = Vec<Cell>> {
        let inner = [start + 1..end, start..end - 1, start + 1..end - 1];
        inner.into_iter().filter(|inner| !inner.is_empty()).filter_map(move |inner| {
            let mut ends =
                (start..inner.start).chain(inner.end..end).map(|it| self.tokens[it].kind);
            let count = ends
                .next()
                .filter(|&first| matches!(first, Kind::Number(_)) && ends.all(|it| it == first))?;
            self.read(inner).filter(|spells| count == Kind::Number(spells.len()))
        })
    }

    fn read(&self, run: Run) -> Option<Vec<Cell>> {
        let list = SpellList { board: self.board, tokens: self.tokens[run].to_vec() };
        list.read(self.first_cell, Order::Usual).ok()
    }
}

//! Finding the lists of spells in a sentence, or in what a program printed.
//!
//! A list is the spells that stand together, or one spell on each of several lines of the same form.
//! Every such list is offered, and marking keeps the best that solves the pendant. No list is cut
//! in the middle, so a wrong one earns nothing for its first few spells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::spells::{Reader, Refusal};
use super::tokens::{Gap, Kind, Token, tokens};
use super::{FirstCell, Order};
use crate::jewels::{Board, Cell, Puzzle};
use crate::text::named::Named;

/// Words beside which a number is a statistic, not a cell.
const MEASURES: &str = "nodes node states expanded generated stored visited explored frontier \
    length depth cost time ms seconds";
/// Brackets are opened this deep to find a list, as in `([(1, 1), (1, 2)], 182)`.
const MAX_BRACKET_DEPTH: usize = 3;

/// An answer that may hold more than a list of spells.
pub struct Passage<'a> {
    puzzle: &'a Puzzle,
    tokens: Vec<Token<'a>>,
    lines: Vec<Span>,
    /// Whether it draws the board in cells' names or in numbers.
    pub has_grid: bool,
}

/// Indices of consecutive tokens.
type Span = Range<usize>;

pub struct List {
    pub spells: Vec<Cell>,
    /// The notation in which to quote it.
    pub first_cell: FirstCell,
    /// Whether it is set out as a list, rather than pieced together from what is near.
    pub is_distinct: bool,
}

#[derive(Default)]
pub struct Found<'a> {
    pub lists: Vec<List>,
    /// The first fault in what would otherwise be a list.
    pub refusal: Option<Refusal<'a>>,
}

/// The tokens that are taken for cells. A program may print each spell in several of these ways.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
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

    pub fn find(&self, first_cell: FirstCell, order: Order) -> Found<'a> {
        let has = |is_such: fn(Kind) -> bool| self.tokens.iter().any(|token| is_such(token.kind));
        let has_numbers = first_cell != FirstCell::A1 && has(|it| matches!(it, Kind::Number(_)));
        let namings = [
            (Naming::Names, has(|it| matches!(it, Kind::Name(..)))),
            (Naming::Positions, has(|it| matches!(it, Kind::Position(..)))),
            (Naming::Numbers, has_numbers),
        ];
        let mut found = Found::default();
        for (naming, _) in namings.into_iter().filter(|&(_, is_used)| is_used) {
            let first_cell = if naming == Naming::Names { FirstCell::A1 } else { first_cell };
            let reader = Reader { board: self.puzzle.board, first_cell, order };
            let is_cell = (0..self.tokens.len()).map(|it| self.is_cell(it, naming)).collect();
            let mut search = Search { passage: self, reader, naming, is_cell, found: &mut found };
            if !search.add_lines() {
                search.add_joined(0..self.tokens.len());
            }
            search.add_runs();
        }
        found
    }

    /// Why a list that does not solve the pendant may have been meant otherwise, if it may.
    pub fn doubt(
        &self,
        first_cell: FirstCell,
        solves: impl Fn(&[Cell]) -> bool,
    ) -> Option<&'static str> {
        let reader = Reader { board: self.puzzle.board, first_cell, order: Order::Usual };
        let is_repeat = |token: &Token| matches!(token.kind, Kind::Repeat(_));
        if without_counts(reader, &self.tokens).any(|(_, spells)| solves(&spells)) {
            Some("is right if a number at one end counts the spells, and is not one of them")
        } else if self.tokens.iter().skip(2).any(is_repeat) {
            Some("does not solve it, if \"twice\" or \"thrice\" is about the one spell before")
        } else {
            None
        }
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
            if is_key(self.puzzle.board, &tokens) || is_pendant(self.puzzle, &tokens) {
                indices.for_each(|index| self.tokens[index].kind = Kind::Unknown);
                self.has_grid = true;
            }
        }
    }

    /// Whether a token may be part of a list.
    fn is_cell(&self, index: usize, naming: Naming) -> bool {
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
    fn first_word(&self, line: &Span) -> Option<&'a str> {
        let is_other = |c: char| c.is_alphabetic() && self.puzzle.jewels.place(c).is_none();
        let mut words = self.tokens[line.clone()].iter().filter(|it| it.kind == Kind::Unknown);
        words.find(|word| word.text.contains(is_other)).map(|word| word.text)
    }
}

/// Looks for the lists of one naming.
struct Search<'p, 'a> {
    passage: &'p Passage<'a>,
    reader: Reader,
    naming: Naming,
    /// By token.
    is_cell: Vec<bool>,
    found: &'p mut Found<'a>,
}

/// A line that has cells.
struct Line {
    span: Span,
    /// The index and the value of a number that it opens with, if a spell could follow that.
    label: Option<(usize, usize)>,
    /// Which of the lines with words are above it, and which are above or on it, as counts.
    worded: Range<usize>,
}

impl Line {
    fn counts_on_from(&self, above: &Self) -> bool {
        self.label
            .zip(above.label)
            .is_some_and(|(own, above)| own.1.checked_sub(1) == Some(above.1))
    }
}

impl<'a> Search<'_, 'a> {
    /// The stretches of cells between words.
    fn runs(&self, span: Span) -> Vec<Span> {
        let parts = split(span, |index| self.is_cell[index] != self.is_cell[index - 1]);
        parts.filter(|part| self.is_cell[part.start]).collect()
    }

    fn read(&self, span: Span) -> Result<Vec<Cell>, Refusal<'a>> {
        self.reader.read(&self.passage.tokens[span])
    }

    fn add(&mut self, spells: Vec<Cell>, is_distinct: bool) {
        self.found.lists.push(List { spells, first_cell: self.reader.first_cell, is_distinct });
    }

    /// Groups the lines that open with one word and have as many cells and numbers. Returns
    /// whether any group has a spell on each of several lines.
    fn add_lines(&mut self) -> bool {
        let Passage { tokens, lines, .. } = self.passage;
        let is_of_pairs = self.naming == Naming::Numbers && !self.reader.is_one_number();
        let mut groups: BTreeMap<_, Vec<Line>> = BTreeMap::new();
        let mut worded = 0..0;
        for span in lines {
            let word = self.passage.first_word(span);
            worded = worded.end..worded.end + usize::from(word.is_some());
            if self.is_cell[span.clone()].contains(&true) {
                let mut values = span.clone().filter(|&it| tokens[it].kind != Kind::Unknown);
                let (first, others) = (values.next(), values.count());
                let label = first.and_then(|index| match tokens[index].kind {
                    Kind::Number(number) if others > usize::from(is_of_pairs) => {
                        Some((index, number))
                    }
                    _ => None,
                });
                let line = Line { span: span.clone(), label, worded: worded.clone() };
                groups.entry((word, others)).or_default().push(line);
            }
        }
        groups.values().filter(|group| self.add_group(group)).count() > 0
    }

    /// Adds the list that has the spell of each line, and its parts between headings or where the
    /// lines' numbers start again. Returns whether there is such a list.
    fn add_group(&mut self, group: &[Line]) -> bool {
        let countings = split(0..group.len(), |it| !group[it].counts_on_from(&group[it - 1]));
        let countings: Vec<Span> = countings.collect();
        let is_numbered = countings
            .iter()
            .all(|it| matches!(group[it.start].label, Some((_, 0 | 1))))
            && (countings.len() < group.len() || self.passage.tokens[group[0].span.start].is_label);
        if is_numbered {
            group
                .iter()
                .filter_map(|it| it.label)
                .for_each(|(index, _)| self.is_cell[index] = false);
        }
        if let [only] = group {
            self.add_joined(only.span.clone());
            return false;
        }
        let spell = |line: &Line| {
            let spells = self.read(self.runs(line.span.clone()).into_iter().next()?).ok()?;
            spells.iter().all(|&spell| spell == spells[0]).then_some(spells)
        };
        let Some(spells) = group.iter().map(spell).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let sections =
            split(0..group.len(), |it| group[it].worded.start > group[it - 1].worded.end);
        let parts = if is_numbered && countings.len() > 1 {
            countings
        } else {
            sections.filter(|it| it.len() > 1 && it.len() < group.len()).collect()
        };
        self.add(spells.concat(), parts.is_empty());
        parts.into_iter().for_each(|part| self.add(spells[part].concat(), true));
        true
    }

    /// Adds all the spells of `span` as one list, whatever words stand between them.
    fn add_joined(&mut self, span: Span) {
        let runs = self.runs(span).into_iter().map(|run| self.read(run).ok());
        if let Some(runs @ [_, ..]) = runs.collect::<Option<Vec<_>>>().as_deref() {
            let spells = runs.concat();
            let is_lone = spells.len() == 1;
            self.add(spells, is_lone);
        }
    }

    /// Adds each run, and its parts between line breaks, labels and brackets. A lone spell is no
    /// such part, since it may be one of a longer list.
    fn add_runs(&mut self) {
        let tokens = &self.passage.tokens;
        for run in self.runs(0..tokens.len()) {
            let mut parts = vec![run.clone()];
            for depth in 0..=MAX_BRACKET_DEPTH {
                parts.extend(split(run.clone(), |index| {
                    let [before, token] = [&tokens[index - 1], &tokens[index]];
                    let is_repeated = token.opens_repeat() || before.kind == Kind::Times;
                    let is_outside = token.gap == Gap::Bracket && token.depth < depth;
                    token.gap == Gap::Line || before.introduces || (is_outside && !is_repeated)
                }));
            }
            parts.sort_unstable_by_key(|part| (part.start, part.end));
            parts.dedup();
            parts.into_iter().filter(|part| part.len() > 1).for_each(|part| self.add_part(part));
        }
    }

    fn add_part(&mut self, part: Span) {
        let tokens = &self.passage.tokens[part.clone()];
        let is_one_line = tokens[1..].iter().all(|token| token.gap < Gap::Line);
        let read = self.read(part);
        for (inner, spells) in without_counts(self.reader, tokens) {
            // Programs print the count first. Elsewhere, one that could be a cell may be one.
            let is_above = inner.end == tokens.len() && tokens[1].gap == Gap::Line;
            if read.is_err() || is_above {
                self.add(spells, true);
            }
        }
        match read {
            Ok(spells) if spells.len() > 1 => self.add(spells, is_one_line),
            Err(refusal) if is_one_line => _ = self.found.refusal.get_or_insert(refusal),
            _ => {}
        }
    }
}

/// Cuts `span` before each later index that `starts_part` accepts.
fn split(span: Span, starts_part: impl Fn(usize) -> bool) -> impl Iterator<Item = Span> {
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
    tokens.len() == puzzle.board.cells()
        && (are_jewels(0) || are_jewels(1))
        && tokens.chunks(puzzle.board.columns).all(is_row)
}

/// The spells between the ends of `tokens`, and where they are, if one or both ends say how many.
fn without_counts(reader: Reader, tokens: &[Token]) -> impl Iterator<Item = (Span, Vec<Cell>)> {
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

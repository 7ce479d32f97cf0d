//! Finding the lists of spells in a sentence, or in what a program printed.
//!
//! A list is the spells that stand together, or one spell on each of several lines of the same form.
//! Every such list is offered, and marking keeps the best that solves the pendant. No list is cut
//! in the middle, so a wrong one earns nothing for its first few spells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::passage::{Naming, Passage, Span, split};
use super::spells::{Reader, Refusal, without_counts};
use super::tokens::{Gap, Kind};
use super::{FirstCell, Order};
use crate::jewels::Cell;

/// Brackets are opened this deep to find a list, as in `([(1, 1), (1, 2)], 182)`.
const MAX_BRACKET_DEPTH: usize = 3;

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

/// Every list that the passage has in one notation.
pub fn find_lists<'a>(passage: &Passage<'a>, first_cell: FirstCell, order: Order) -> Found<'a> {
    let has = |is_such: fn(Kind) -> bool| passage.tokens.iter().any(|token| is_such(token.kind));
    let has_numbers = first_cell != FirstCell::A1 && has(|it| matches!(it, Kind::Number(_)));
    let namings = [
        (Naming::Names, has(|it| matches!(it, Kind::Name(..)))),
        (Naming::Positions, has(|it| matches!(it, Kind::Position(..)))),
        (Naming::Numbers, has_numbers),
    ];
    let mut found = Found::default();
    for (naming, _) in namings.into_iter().filter(|&(_, is_used)| is_used) {
        let first_cell = if naming == Naming::Names { FirstCell::A1 } else { first_cell };
        let reader = Reader { board: passage.puzzle.board, first_cell, order };
        let is_cell = (0..passage.tokens.len()).map(|it| passage.is_cell(it, naming)).collect();
        let mut search = Search { passage, reader, naming, is_cell, found: &mut found };
        let is_table = search.add_lines();
        // The other columns of a table have numbers that are no cells.
        if !(is_table && naming == Naming::Numbers) {
            search.add_joined(0..passage.tokens.len());
        }
        search.add_runs();
    }
    found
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
    /// How many lines with words are above it, and how many with itself.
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
    /// whether any group is a table: it has more than a spell on each of several lines.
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
        groups.values().for_each(|group| self.add_group(group));
        groups.values().any(|group| group.len() > 1 && self.runs(group[0].span.clone()).len() > 1)
    }

    /// Adds the list that has the spell of each line, and its parts between headings or where the
    /// lines' numbers start again.
    fn add_group(&mut self, group: &[Line]) {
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
            return self.add_joined(only.span.clone());
        }
        let spell = |line: &Line| {
            let spells = self.read(self.runs(line.span.clone()).into_iter().next()?).ok()?;
            spells.iter().all(|&spell| spell == spells[0]).then_some(spells)
        };
        let Some(spells) = group.iter().map(spell).collect::<Option<Vec<_>>>() else {
            return;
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

//! Extracting candidate lists of spells from a sentence or a program's output.
//!
//! A candidate is a run of adjacent spells, or one spell from each of several lines of the same
//! form. Marking keeps the best that solves the pendant. No list is cut in the middle, so a wrong
//! one earns nothing for its first few spells.

use std::collections::BTreeMap;
use std::ops::Range;

use super::free_text::{CellSyntax, FreeText, Span, split};
use super::spells::{CellError, CellParser, without_counts};
use super::tokens::{Separator, TokenKind};
use super::{AxisOrder, FirstCell};
use crate::jewels::Cell;

/// Brackets are opened this deep to find a list, as in `([(1, 1), (1, 2)], 182)`.
const MAX_BRACKET_DEPTH: usize = 3;

pub struct Candidate {
    pub spells: Vec<Cell>,
    /// The notation in which to quote it.
    pub first_cell: FirstCell,
    /// Whether it is written as a list, rather than assembled from scattered cells.
    pub is_explicit: bool,
}

#[derive(Default)]
pub struct ExtractedLists<'a> {
    pub lists: Vec<Candidate>,
    /// The first error in what would otherwise be a list.
    pub error: Option<CellError<'a>>,
}

/// Every candidate list in `free_text`, in one notation.
pub fn extract_lists<'a>(
    free_text: &FreeText<'a>,
    first_cell: FirstCell,
    order: AxisOrder,
) -> ExtractedLists<'a> {
    let has = |predicate: fn(TokenKind) -> bool| {
        free_text.tokens.iter().any(|token| predicate(token.kind))
    };
    let has_numbers =
        first_cell != FirstCell::A1 && has(|kind| matches!(kind, TokenKind::Number(_)));
    let syntaxes = [
        (CellSyntax::Names, has(|kind| matches!(kind, TokenKind::Name(..)))),
        (CellSyntax::Positions, has(|kind| matches!(kind, TokenKind::Position(..)))),
        (CellSyntax::Numbers, has_numbers),
    ];
    let mut extracted = ExtractedLists::default();
    for (syntax, _) in syntaxes.into_iter().filter(|&(_, is_used)| is_used) {
        let first_cell = if syntax == CellSyntax::Names { FirstCell::A1 } else { first_cell };
        let parser = CellParser { board: free_text.puzzle.board, first_cell, order };
        let is_cell =
            (0..free_text.tokens.len()).map(|index| free_text.is_cell(index, syntax)).collect();
        let mut extractor =
            Extractor { free_text, parser, syntax, is_cell, extracted: &mut extracted };
        let is_table = extractor.add_lines();
        // The other columns of a table have numbers that are no cells.
        if !(is_table && syntax == CellSyntax::Numbers) {
            extractor.add_joined(0..free_text.tokens.len());
        }
        extractor.add_runs();
    }
    extracted
}

/// Extracts the lists of one [`CellSyntax`].
struct Extractor<'p, 'a> {
    free_text: &'p FreeText<'a>,
    parser: CellParser,
    syntax: CellSyntax,
    /// By token.
    is_cell: Vec<bool>,
    extracted: &'p mut ExtractedLists<'a>,
}

/// A line that has cells.
struct Line {
    span: Span,
    /// The token index and value of a leading number, if a spell could follow it.
    label: Option<(usize, usize)>,
    /// From the number of lines with words above it, to that number including itself.
    word_lines: Range<usize>,
}

impl Line {
    fn continues_numbering(&self, above: &Self) -> bool {
        self.label
            .zip(above.label)
            .is_some_and(|(number, above)| number.1.checked_sub(1) == Some(above.1))
    }
}

impl<'a> Extractor<'_, 'a> {
    /// The maximal runs of cell tokens.
    fn runs(&self, span: Span) -> Vec<Span> {
        let parts = split(span, |index| self.is_cell[index] != self.is_cell[index - 1]);
        parts.filter(|part| self.is_cell[part.start]).collect()
    }

    fn read(&self, span: Span) -> Result<Vec<Cell>, CellError<'a>> {
        self.parser.read(&self.free_text.tokens[span])
    }

    fn add(&mut self, spells: Vec<Cell>, is_explicit: bool) {
        self.extracted.lists.push(Candidate {
            spells,
            first_cell: self.parser.first_cell,
            is_explicit,
        });
    }

    /// Groups the lines that have the same first word and the same number of cells and numbers.
    /// Returns whether any group is a table: several lines, with more than one run each.
    fn add_lines(&mut self) -> bool {
        let FreeText { tokens, lines, .. } = self.free_text;
        let uses_pairs = self.syntax == CellSyntax::Numbers && !self.parser.uses_single_numbers();
        let mut groups: BTreeMap<_, Vec<Line>> = BTreeMap::new();
        let mut word_lines = 0..0;
        for span in lines {
            let word = self.free_text.first_word(span);
            word_lines = word_lines.end..word_lines.end + usize::from(word.is_some());
            if self.is_cell[span.clone()].contains(&true) {
                let mut values =
                    span.clone().filter(|&index| tokens[index].kind != TokenKind::Unknown);
                let (first, others) = (values.next(), values.count());
                let label = first.and_then(|index| match tokens[index].kind {
                    TokenKind::Number(number) if others > usize::from(uses_pairs) => {
                        Some((index, number))
                    }
                    _ => None,
                });
                let line = Line { span: span.clone(), label, word_lines: word_lines.clone() };
                groups.entry((word, others)).or_default().push(line);
            }
        }
        groups.values().for_each(|group| self.add_group(group));
        groups.values().any(|group| group.len() > 1 && self.runs(group[0].span.clone()).len() > 1)
    }

    /// Adds the list of one spell per line, and its parts between headings or restarts of the
    /// numbering.
    fn add_group(&mut self, group: &[Line]) {
        let sequences =
            split(0..group.len(), |index| !group[index].continues_numbering(&group[index - 1]));
        let sequences: Vec<Span> = sequences.collect();
        let is_numbered = sequences
            .iter()
            .all(|sequence| matches!(group[sequence.start].label, Some((_, 0 | 1))))
            && (sequences.len() < group.len()
                || self.free_text.tokens[group[0].span.start].is_label);
        if is_numbered {
            group
                .iter()
                .filter_map(|line| line.label)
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
        let sections = split(0..group.len(), |index| {
            group[index].word_lines.start > group[index - 1].word_lines.end
        });
        let parts = if is_numbered && sequences.len() > 1 {
            sequences
        } else {
            sections.filter(|section| section.len() > 1 && section.len() < group.len()).collect()
        };
        self.add(spells.concat(), parts.is_empty());
        parts.into_iter().for_each(|part| self.add(spells[part].concat(), true));
    }

    /// Adds all the spells of `span` as one list, whatever words stand between them.
    fn add_joined(&mut self, span: Span) {
        let runs = self.runs(span).into_iter().map(|run| self.read(run).ok());
        if let Some(runs @ [_, ..]) = runs.collect::<Option<Vec<_>>>().as_deref() {
            let spells = runs.concat();
            let is_single = spells.len() == 1;
            self.add(spells, is_single);
        }
    }

    /// Adds each run, and its parts between line breaks, labels and brackets. A single spell is
    /// skipped, since it may belong to a longer list.
    fn add_runs(&mut self) {
        let tokens = &self.free_text.tokens;
        for run in self.runs(0..tokens.len()) {
            let mut parts = vec![run.clone()];
            for depth in 0..=MAX_BRACKET_DEPTH {
                parts.extend(split(run.clone(), |index| {
                    let [before, token] = [&tokens[index - 1], &tokens[index]];
                    let is_repeated = token.starts_repeat() || before.kind == TokenKind::Times;
                    let is_outside = token.separator == Separator::Bracket && token.depth < depth;
                    token.separator == Separator::Line
                        || before.precedes_colon
                        || (is_outside && !is_repeated)
                }));
            }
            parts.sort_unstable_by_key(|part| (part.start, part.end));
            parts.dedup();
            parts.into_iter().filter(|part| part.len() > 1).for_each(|part| self.add_part(part));
        }
    }

    fn add_part(&mut self, part: Span) {
        let tokens = &self.free_text.tokens[part.clone()];
        let is_one_line = tokens[1..].iter().all(|token| token.separator < Separator::Line);
        let read = self.read(part);
        for (inner, spells) in without_counts(self.parser, tokens) {
            // Programs print the count first. Elsewhere, one that could be a cell may be one.
            let is_above = inner.end == tokens.len() && tokens[1].separator == Separator::Line;
            if read.is_err() || is_above {
                self.add(spells, true);
            }
        }
        match read {
            Ok(spells) if spells.len() > 1 => self.add(spells, is_one_line),
            Err(error) if is_one_line => _ = self.extracted.error.get_or_insert(error),
            _ => {}
        }
    }
}

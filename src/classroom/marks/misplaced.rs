//! Finds correct answers that were submitted under the wrong question, column or person.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Marking;
use super::answer_text::strip_markup;
use super::item::{Item, Subject};
use crate::classroom::Puzzles;
use crate::text::parse::excerpt;
use crate::verdict::Verdict;

/// The search is quadratic, so it is skipped above this many questions.
pub(super) const MAX_ITEMS: usize = 5_000;
/// The maximum number of (question, text) pairs to try: once for people's own texts, and once for
/// others'.
const MAX_PAIRS: usize = 300_000;

/// A cell of the file of answers that may hold an answer, whether or not it counted.
pub struct AnswerCell {
    pub text: String,
    /// `None` if its row is nobody's.
    pub person: Option<u32>,
    pub line: u64,
    /// The header of its column.
    pub header: String,
    pub is_in_answer_column: bool,
}

impl AnswerCell {
    /// "No solution" says nothing of which puzzle is meant, and a bare number is a score or an id.
    pub fn may_answer(text: &str) -> bool {
        text.contains(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_err()
    }

    /// The whole text, and then each part that may be an answer.
    fn fragments(&self) -> Vec<String> {
        let full_text = strip_markup(&self.text);
        let mut all = vec![full_text.to_string()];
        let mut add = |part: &str| {
            let is_new =
                all.len() < 100 && Self::may_answer(part) && !all.iter().any(|seen| seen == part);
            if is_new {
                all.push(part.to_owned());
            }
        };
        for separators in [&['\n'][..], &['\n', ';'], &['\n', ';', ',']] {
            full_text.split(separators).map(str::trim).for_each(&mut add);
        }
        // The text between ordinary words, with and without a label such as "5)" or "Q5:".
        let is_ordinary =
            |word: &&str| *word == "I" || word.chars().filter(|c| c.is_alphabetic()).count() > 1;
        for line in full_text.split(['\n', ';']) {
            let words: Vec<_> = line.split_whitespace().collect();
            for run in words.split(is_ordinary) {
                for first in 0..run.len().min(3) {
                    add(run[first..].join(" ").trim_end_matches(['.', ',']));
                }
            }
            line.split(':').map(str::trim).for_each(&mut add);
        }
        all
    }
}

impl Marking {
    /// Notes, for each question that earns nothing, any other text that solves it.
    pub fn find_misplaced(&mut self, puzzles: &dyn Puzzles) {
        if self.answer_cells.is_empty() {
            return;
        }
        let solves = |item: &Item, text: &str| match item.subject {
            Subject::Instance(index) => {
                matches!(
                    puzzles.verdict(index, &strip_markup(text)),
                    Verdict::Shortest | Verdict::Valid
                )
            }
            Subject::Unreadable(_) | Subject::NotDealt => false,
        };
        let mut own_texts: HashMap<u32, Vec<(&AnswerCell, String)>> = HashMap::new();
        for (person, cell) in self.answer_cells.iter().filter_map(|cell| Some((cell.person?, cell)))
        {
            let fragments = cell.fragments().into_iter().map(|text| (cell, text));
            own_texts.entry(person).or_default().extend(fragments);
        }
        // What answers one of its author's own questions was not meant for a classmate's.
        let is_stray = |cell: &&AnswerCell| {
            let sheet = cell.person.map_or(&[][..], |person| self.sheet_of(person as usize));
            let is_own = |item: &Item| solves(item, &cell.text);
            cell.is_in_answer_column && !sheet.iter().take(50).any(is_own)
        };
        let strays: Vec<_> = self.answer_cells.par_iter().filter(is_stray).collect();
        let is_unsolved = |(_, item): &(usize, &Item)| {
            item.correction.is_none()
                && item.answer.as_ref().is_none_or(|answer| !solves(item, &answer.text))
        };
        let unsolved: Vec<_> = self.items.iter().enumerate().filter(is_unsolved).collect();
        let max_tries = MAX_PAIRS / unsolved.len().max(1);
        let note = |&(index, item): &(usize, &Item)| {
            // A replaced answer that was better is reported as that.
            let is_replaced = |text: &str| {
                item.answer.iter().any(|answer| answer.replaced.iter().any(|old| old == text))
            };
            let own = own_texts.get(&item.person).into_iter().flatten();
            let own = own.map(|(cell, text)| (*cell, text)).filter(|(_, text)| !is_replaced(text));
            let others = strays.iter().map(|cell| (*cell, &cell.text));
            let mut texts = own.take(max_tries).chain(others.take(max_tries));
            let (cell, text) = texts.find(|(_, text)| solves(item, text))?;
            let under = match cell.person {
                Some(person) if person == item.person => format!("`{}`", cell.header),
                Some(person) => self.people.name_of(person as usize),
                None => "nobody's name".into(),
            };
            let (text, line) = (excerpt(text), cell.line);
            Some((
                index,
                format!("the puzzle is solved by {text}, which line {line} has under {under}"),
            ))
        };
        self.misplaced = unsolved.par_iter().filter_map(note).collect();
    }
}

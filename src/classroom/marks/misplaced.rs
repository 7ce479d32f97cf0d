//! Finds correct answers that were submitted under the wrong question, column or person.

use std::sync::Arc;

use rayon::prelude::*;

use super::Marking;
use super::answer_text::strip_markup;
use super::item::{Item, Subject};
use crate::classroom::Puzzles;
use crate::text::parse::excerpt;
use crate::verdict::Verdict;

/// Bounds the memory that a very wide file takes.
pub const MAX_CELLS: usize = 1_000_000;
/// Trying every text on every question is quadratic, so the questions share this many tries: once
/// for people's own texts, and once for others'.
const MAX_PAIRS: usize = 300_000;
/// With more questions than this to solve, each would get too few tries to be worth any.
const MAX_UNSOLVED_FOR_OTHERS: usize = 5_000;
/// However large the class, this many of a person's own texts are tried on each of their questions.
const MIN_OWN_TRIES: usize = 500;

/// A cell of the file of answers that may hold an answer, whether or not it counted.
pub struct AnswerCell {
    pub text: String,
    /// `None` if its row is nobody's.
    pub person: Option<u32>,
    pub line: u64,
    /// The header of its column.
    pub header: Arc<str>,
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
        let is_cell_name = |word: &str| {
            word.starts_with(|c: char| c.is_alphabetic() && !c.eq_ignore_ascii_case(&'q'))
                && word.ends_with(|c: char| c.is_ascii_digit())
        };
        for line in full_text.split(['\n', ';']) {
            let words: Vec<_> = line.split_whitespace().collect();
            for run in words.split(is_ordinary) {
                let labels = run.iter().take(2).take_while(|word| !is_cell_name(word)).count();
                for first in 0..=labels {
                    add(run[first..].join(" ").trim_end_matches(['.', ',']));
                }
            }
            line.split(':').map(str::trim).for_each(&mut add);
        }
        all
    }
}

/// Tells whether a text would earn the points of this question.
fn solves<'a>(puzzles: &'a dyn Puzzles, item: &Item) -> impl Fn(&str) -> bool + use<'a> {
    let checker = match item.subject {
        Subject::Instance(index) => Some(puzzles.checker(index)),
        Subject::Unreadable(_) | Subject::NotDealt => None,
    };
    move |text| {
        let verdict = checker.as_ref().map(|check| check(&strip_markup(text)));
        matches!(verdict, Some(Verdict::Shortest | Verdict::Valid))
    }
}

impl Marking {
    /// Notes, for each question that earns nothing, any other text that solves it.
    pub fn find_misplaced(&mut self, puzzles: &dyn Puzzles) {
        let cells = std::mem::take(&mut self.answer_cells);
        let is_unsolved = |(_, item): &(usize, &Item)| {
            item.correction.is_none()
                && item.answer.as_ref().is_none_or(|answer| !solves(puzzles, item)(&answer.text))
        };
        let unsolved: Vec<_> = self.items.par_iter().enumerate().filter(is_unsolved).collect();
        if unsolved.is_empty() {
            return;
        }
        let max_tries =
            if unsolved.len() <= MAX_UNSOLVED_FOR_OTHERS { MAX_PAIRS / unsolved.len() } else { 0 };
        // What answers one of its author's own questions was not meant for a classmate's.
        let is_stray = |cell: &&AnswerCell| {
            let sheet = cell.person.map_or(&[][..], |person| self.sheet_of(person as usize));
            let is_own = |item: &Item| solves(puzzles, item)(&cell.text);
            // The question that it was given for is the likeliest.
            let given_for =
                |item: &&Item| item.answer.as_ref().is_some_and(|it| it.text == cell.text);
            let mut candidates =
                sheet.iter().find(given_for).into_iter().chain(sheet.iter().take(50));
            cell.is_in_answer_column && !candidates.any(is_own)
        };
        let strays: Vec<_> = cells.iter().filter(is_stray).take(max_tries).collect();
        let mut by_person: Vec<_> = cells.iter().collect();
        by_person.sort_by_key(|cell| cell.person);

        let notes_for_sheet = |sheet: &[(usize, &Item)]| {
            let person = Some(sheet[0].1.person);
            let first = by_person.partition_point(|cell| cell.person < person);
            let own: Vec<_> = by_person[first..]
                .iter()
                .take_while(|cell| cell.person == person)
                .flat_map(|&cell| cell.fragments().into_iter().map(move |text| (cell, text)))
                .take(max_tries.max(MIN_OWN_TRIES))
                .collect();
            let note = |&(index, item): &(usize, &Item)| {
                // The answer itself has failed, and a replaced one that was better is reported as
                // that.
                let is_known = |text: &String| {
                    item.answer.iter().any(|it| it.text == *text || it.replaced.contains(text))
                };
                let is_solution = solves(puzzles, item);
                let own = own.iter().map(|(cell, text)| (*cell, text));
                let (cell, text) = own
                    .filter(|(_, text)| !is_known(text))
                    .chain(strays.iter().map(|cell| (*cell, &cell.text)))
                    .find(|(_, text)| is_solution(text))?;
                Some((index, self.misplaced_note(item, cell, text)))
            };
            sheet.iter().filter_map(note).collect::<Vec<_>>()
        };
        let sheets = unsolved.par_chunk_by(|a, b| a.1.person == b.1.person);
        self.misplaced = sheets.flat_map_iter(notes_for_sheet).collect();
    }

    fn misplaced_note(&self, item: &Item, cell: &AnswerCell, text: &str) -> String {
        let under = match cell.person {
            Some(person) if person == item.person => format!("`{}`", cell.header),
            Some(person) => self.people.name_of(person as usize),
            None => "nobody's name".into(),
        };
        format!(
            "the puzzle is solved by {}, which line {} has under {under}",
            excerpt(text),
            cell.line
        )
    }
}

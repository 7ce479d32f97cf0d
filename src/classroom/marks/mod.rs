//! Marks the submitted answers, and writes `marks.csv` and `review.csv`. `gradebook/` turns the
//! resulting totals into an upload.

mod answer_columns;
pub mod answer_text;
mod answers;
mod item;
mod misplaced;
pub mod overrides;
mod recency;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use self::answer_columns::AnswerColumns;
use self::answers::AnswerCollector;
use self::item::{Answer, Item, Subject};
use self::misplaced::AnswerCell;
use super::participants::{self, Participants};
use super::{Assignment, Points, Puzzles, join};
use crate::error::{BadRows, Result};
use crate::experiment::SelectionContext;
use crate::input::{ANSWER, AnswerFile};
use crate::results::format::assignment::{MarkCells, ReviewReason, ReviewRow};
use crate::results::{Decimal, Record, RowBuffer};
use crate::verdict::Assessment;

/// Answers are marked in parallel in batches of this size, to bound the memory that notes take.
const BATCH: usize = 4_096;

pub struct Marking {
    pub people: Arc<Participants>,
    /// Person after person.
    items: Vec<Item>,
    left_out: Vec<ReviewRow>,
    /// The cells to search for misplaced answers.
    answer_cells: Vec<AnswerCell>,
    /// By item: a note on the misplaced answer that solves it.
    misplaced: HashMap<usize, String>,
    /// One per item, or empty. See [`Self::cache_marks`].
    cached_marks: Vec<MarkWithDoubts>,
}

type MarkWithDoubts = (Assessment, Vec<(ReviewReason, String)>);

/// One person's result.
pub struct Score {
    /// In ten-thousandths. `None` for somebody who is excused.
    pub total: Option<u128>,
    /// Whether they handed something in, or have a correction.
    pub has_work: bool,
    /// Whether an answer that earns nothing may be right.
    pub is_doubtful: bool,
}

impl Marking {
    fn new(
        people: &Arc<Participants>,
        items: Vec<Item>,
        left_out: Vec<ReviewRow>,
        answer_cells: Vec<AnswerCell>,
    ) -> Self {
        Self {
            people: people.clone(),
            items,
            left_out,
            answer_cells,
            misplaced: HashMap::new(),
            cached_marks: Vec::new(),
        }
    }

    fn indices_of(&self, person: usize) -> Range<usize> {
        let first =
            |person: usize| self.items.partition_point(|item| (item.person as usize) < person);
        first(person)..first(person + 1)
    }

    fn sheet_of(&self, person: usize) -> &[Item] {
        &self.items[self.indices_of(person)]
    }

    /// A person's total if every answer earns `best`.
    pub fn full_marks(&self, person: usize, best: u64) -> u128 {
        self.sheet_of(person).len() as u128 * u128::from(best)
    }

    /// Marks each row of a `from` file against its inline answer. The readable rows gave the
    /// `listed` instances, in order. `None` unless the answers are inline.
    pub fn of_inline_answers(
        people: &Arc<Participants>,
        assignment: &Assignment,
        listed: usize,
    ) -> Option<Self> {
        let (Some(inline), None) = (&assignment.inline, &assignment.submissions) else {
            return None;
        };
        let carried = &assignment.rows;
        let slots = participants::slots(assignment.class.as_ref(), carried);

        let mut indices = 0..listed;
        let item = |(row, (_, question)): (usize, (usize, u32))| {
            let unreadable = inline
                .unreadable
                .get(&row)
                .map(|unreadable| Subject::Unreadable(Box::new(unreadable.clone())));
            let (text, line) = (inline.answer(carried, row).to_owned(), inline.lines[row]);
            Some(Item {
                person: row as u32,
                question,
                subject: unreadable.or_else(|| indices.next().map(Subject::Instance))?,
                answer: Some(Box::new(Answer { text, line, ..Answer::default() })),
                correction: None,
            })
        };
        let items: Vec<_> = slots.into_iter().enumerate().filter_map(item).collect();
        let header: Arc<str> = ANSWER.into();
        let answer_cell = |item: &Item| {
            let answer =
                item.answer.as_ref().filter(|answer| AnswerCell::may_answer(&answer.text))?;
            let (text, person, line) = (answer.text.clone(), Some(item.person), answer.line);
            Some(AnswerCell {
                text,
                person,
                line,
                header: header.clone(),
                is_in_answer_column: true,
            })
        };
        let answer_cells = items.iter().filter_map(answer_cell).collect();
        Some(Self::new(people, items, Vec::new(), answer_cells))
    }

    /// `sheets` has the questions of each of the `people`.
    pub fn of_submissions(
        people: &Arc<Participants>,
        sheets: &[Vec<Option<usize>>],
        submissions: &AnswerFile,
        puzzles: &dyn Puzzles,
        context: &mut SelectionContext,
    ) -> Result<Self> {
        let columns =
            &AnswerColumns::find(submissions, sheets.iter().map(Vec::len).fold(1, usize::max))?;
        let join = &match &people.class {
            Some((list, class)) => {
                join::to_class(class, list, submissions)?.require_columns(list, submissions)?
            }
            None => join::without_class(submissions).0,
        };
        let collected =
            AnswerCollector { submissions, columns, join, sheets, puzzles, people }.collect();
        context.notice(format!(
            "{} Answers are read from {}.",
            join.notice,
            columns.title(submissions)
        ));
        context.record.notices.extend(collected.messages.notices);
        join.warning
            .iter()
            .chain(&collected.messages.warnings)
            .for_each(|warning| context.warn(warning));
        let mut items = Vec::new();
        let mut answers = collected.answers.into_iter();
        for (person, sheet) in (0..).zip(sheets) {
            for (question, instance) in (1..).zip(sheet) {
                let subject = instance.map_or(Subject::NotDealt, Subject::Instance);
                let answer = answers.next().flatten().map(Box::new);
                items.push(Item { person, question, subject, answer, correction: None });
            }
        }
        Ok(Self::new(people, items, collected.left_out, collected.answer_cells))
    }

    /// Applies the teacher's corrections, and returns how many there are.
    pub fn apply_overrides(&mut self, file: &AnswerFile) -> Result<usize> {
        let questions = |person: usize| self.sheet_of(person).len();
        let mut overrides = overrides::read(file, &self.people, questions)?;
        let count = overrides.len();
        let mut bad_rows = BadRows::default();
        for item in &mut self.items {
            item.correction =
                overrides.remove(&(item.person as usize, item.question as usize)).map(Box::new);
            if let (Some(copied), Some(submitted)) = (&item.correction, &item.answer)
                && copied.award.is_none()
                && copied.about_line.is_some_and(|line| line != submitted.line)
                && copied.answer.as_ref() != Some(&submitted.text)
            {
                let cause = format!(
                    "this copy of an answer would hide the one on line {} of the submissions; remove the row to mark that one, or empty its `line` to mark the copy",
                    submitted.line
                );
                bad_rows.add(&file.path, copied.line, cause);
            }
            if let Some(text) =
                item.correction.as_ref().and_then(|correction| correction.answer.clone())
            {
                item.answer = Some(Box::new(Answer { text, ..Answer::default() }));
            }
        }
        bad_rows.finish(&file.path).map(|()| count)
    }

    /// The names of the people who answered nothing.
    pub fn absent(&self) -> Vec<String> {
        let sheets = self.items.chunk_by(|a, b| a.person == b.person);
        let absent = sheets.filter(|sheet| {
            sheet.iter().all(|item| item.answer.is_none() && item.correction.is_none())
        });
        absent.map(|sheet| self.people.name_of(sheet[0].person as usize)).collect()
    }

    pub fn score(&self, person: usize, puzzles: &dyn Puzzles, points: &Points) -> Score {
        let mut score = Score { total: Some(0), has_work: false, is_doubtful: false };
        for index in self.indices_of(person) {
            let item = &self.items[index];
            let (mark, doubts) = &*self.evaluate(index, puzzles);
            score.total = score.total.zip(item.earned(mark, points)).map(|(a, b)| a + b);
            score.has_work |= item.has_work(mark);
            score.is_doubtful |= doubts.iter().any(|(doubt, _)| doubt.may_hide_right_answer());
        }
        score
    }

    fn evaluate(&self, index: usize, puzzles: &dyn Puzzles) -> Cow<'_, MarkWithDoubts> {
        if let Some(cached) = self.cached_marks.get(index) {
            return Cow::Borrowed(cached);
        }
        let (mark, mut doubts) = self.items[index].mark_with_override(puzzles);
        doubts
            .extend(self.misplaced.get(&index).map(|note| (ReviewReason::Misplaced, note.clone())));
        Cow::Owned((mark, doubts))
    }

    /// Marks every answer now, so that scoring everybody and writing the tables do not both do it.
    pub fn cache_marks(&mut self, puzzles: &dyn Puzzles) {
        let indices = (0..self.items.len()).into_par_iter();
        self.cached_marks =
            indices.map(|index| self.evaluate(index, puzzles).into_owned()).collect();
    }

    /// The line of the override that gives a person the most points, if any gives some.
    pub fn line_of_award(&self, person: usize) -> Option<u64> {
        let corrections =
            self.sheet_of(person).iter().filter_map(|item| item.correction.as_deref());
        Some(
            corrections
                .filter(|correction| correction.award.is_some())
                .max_by_key(|correction| correction.award)?
                .line,
        )
    }

    /// Fills `marks.csv` and `review.csv`, and returns each person's points, in ten-thousandths.
    /// Whoever is excused has none.
    pub fn write(
        &self,
        puzzles: &dyn Puzzles,
        points: &Points,
        marks: &mut RowBuffer,
        review: &mut RowBuffer,
    ) -> Vec<Option<u128>> {
        let mut totals = vec![Some(0u128); self.people.count()];
        let evaluated = (0..self.items.len()).step_by(BATCH).flat_map(|start| {
            let batch = start..self.items.len().min(start + BATCH);
            batch.into_par_iter().map(|index| self.evaluate(index, puzzles)).collect::<Vec<_>>()
        });
        for (item, evaluated) in self.items.iter().zip(evaluated) {
            let (marked, doubts) = evaluated.into_owned();
            let (person, earned) = (item.person as usize, item.earned(&marked, points));
            totals[person] = totals[person].zip(earned).map(|(total, earned)| total + earned);
            let Assessment { verdict, note, .. } = marked;
            let answer = item.answer.as_ref().map(|answer| answer.text.clone());
            if let Some(&(reason, _)) = doubts.first() {
                let notes = [&note]
                    .into_iter()
                    .chain(doubts.iter().map(|(_, note)| note))
                    .filter(|note| !note.is_empty());
                ReviewRow {
                    who: Some(self.people.name_of(person)),
                    question: Some(item.question),
                    line: item.answer.as_ref().map(|answer| answer.line).filter(|&line| line > 0),
                    answer: answer.clone(),
                    verdict: Some(verdict),
                    reason,
                    note: Some(notes.map(String::as_str).collect::<Vec<_>>().join("; ")),
                }
                .write(review);
            }
            self.people.table.write_cells(person, marks);
            marks.number(item.question);
            let cells = match &item.subject {
                Subject::Instance(instance) => puzzles.cells(*instance),
                Subject::Unreadable(unreadable) => vec![unreadable.text.clone()],
                Subject::NotDealt => Vec::new(),
            };
            for column in 0..puzzles.columns().len() {
                marks.user_text(cells.get(column).map_or("", String::as_str));
            }
            let points = earned.map(Decimal::from_ten_thousandths);
            MarkCells { answer, verdict, points, note: Some(note) }.write(marks);
        }
        self.left_out.iter().for_each(|row| row.write(review));
        totals
    }
}

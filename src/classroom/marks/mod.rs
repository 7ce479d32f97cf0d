//! What each answer earns, and the tables of marks, scores and doubts.

mod answer_columns;
pub mod answer_text;
mod answers;
mod item;
pub mod joining;
mod misplaced;
pub mod overrides;
mod recency;

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use self::answer_columns::AnswerColumns;
use self::answers::{Answer, Collector};
use self::item::{Item, Posed};
use self::misplaced::Written;
use super::Puzzles;
use super::class::{
    Marked, {self},
};
use crate::classroom::{Assignment, Points};
use crate::error::{BadRows, Result};
use crate::experiment::SelectionContext;
use crate::input::AnswerFile;
use crate::results::format::assignment::{Doubt, MarkCells, ReviewRow};
use crate::results::{Decimal, Record, RowBuffer};
use crate::verdict::Mark;

/// Marks are made in parallel, this many at a time, so that their notes are not all in memory.
const BATCH: usize = 4_096;

pub struct Marking {
    pub people: Arc<Marked>,
    /// Person after person.
    items: Vec<Item>,
    left_out: Vec<ReviewRow>,
    /// Where to look for the answer to a question that earns nothing.
    written: Vec<Written>,
    /// By the index of such a question: a note on the text among those that solves it.
    misplaced: HashMap<usize, String>,
    /// For each item, if they are needed more than once.
    kept_marks: Vec<Judged>,
}

/// A mark, and all the causes for doubting it.
type Judged = (Mark, Vec<(Doubt, String)>);

/// What one person's sheet comes to.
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
        people: &Arc<Marked>,
        items: Vec<Item>,
        left_out: Vec<ReviewRow>,
        written: Vec<Written>,
    ) -> Self {
        Self {
            people: people.clone(),
            items,
            left_out,
            written,
            misplaced: HashMap::new(),
            kept_marks: Vec::new(),
        }
    }

    fn indices_of(&self, person: usize) -> Range<usize> {
        let first = |person: usize| self.items.partition_point(|it| (it.person as usize) < person);
        first(person)..first(person + 1)
    }

    fn sheet_of(&self, person: usize) -> &[Item] {
        &self.items[self.indices_of(person)]
    }

    /// A person's total if every answer earns `best`.
    pub fn full_marks(&self, person: usize, best: u64) -> u128 {
        self.sheet_of(person).len() as u128 * u128::from(best)
    }

    /// The rows of a `from` file, if each is to be marked with the answer beside it. Those that
    /// could be read gave the `listed` instances, in order.
    pub fn row_by_row(
        people: &Arc<Marked>,
        assignment: &Assignment,
        listed: usize,
    ) -> Option<Self> {
        let (Some(inline), None) = (&assignment.inline, &assignment.submissions) else {
            return None;
        };
        let carried = &assignment.rows;
        let slots = class::slots(assignment.class.as_ref(), carried);

        let mut places = 0..listed;
        let item = |(row, (_, question)): (usize, (usize, u32))| {
            let unread =
                inline.unread.get(&row).map(|unread| Posed::Unread(Box::new(unread.clone())));
            let (text, line) = (inline.answer(carried, row).to_owned(), inline.lines[row]);
            Some(Item {
                person: row as u32,
                question,
                posed: unread.or_else(|| places.next().map(Posed::Instance))?,
                answer: Some(Box::new(Answer { text, line, ..Answer::default() })),
                correction: None,
            })
        };
        let items: Vec<_> = slots.into_iter().enumerate().filter_map(item).collect();
        let written = |item: &Item| {
            let answer = item.answer.as_ref().filter(|it| Written::may_answer(&it.text))?;
            let (text, person, line) = (answer.text.clone(), Some(item.person), answer.line);
            Some(Written { text, person, line, header: "answer".into(), is_in_answer_column: true })
        };
        let searched = if items.len() <= misplaced::MAX_ITEMS { &items[..] } else { &[] };
        let written = searched.iter().filter_map(written).collect();
        Some(Self::new(people, items, Vec::new(), written))
    }

    /// `sheets` has the questions of each of the `people`.
    pub fn of_submissions(
        people: &Arc<Marked>,
        sheets: &[Vec<Option<usize>>],
        submissions: &AnswerFile,
        puzzles: &dyn Puzzles,
        context: &mut SelectionContext,
    ) -> Result<Self> {
        let columns =
            &AnswerColumns::find(submissions, sheets.iter().map(Vec::len).fold(1, usize::max))?;
        let joined = &match &people.class {
            Some((list, class)) => {
                joining::to_class(class, list, submissions)?.require_some(list, submissions)?
            }
            None => joining::among_themselves(submissions).0,
        };
        let name_of = &|person: usize| people.name_of(person);
        let collected =
            Collector { submissions, columns, joined, sheets, puzzles, name_of }.collect();
        context.notice(format!(
            "{} Answers are read from {}.",
            joined.notice,
            columns.title(submissions)
        ));
        context.record.notices.extend(collected.messages.notices);
        joined.warning.iter().chain(&collected.messages.warnings).for_each(|it| context.warn(it));
        let mut items = Vec::new();
        let mut answers = collected.answers.into_iter();
        for (person, sheet) in (0..).zip(sheets) {
            for (question, instance) in (1..).zip(sheet) {
                let posed = instance.map_or(Posed::NotDealt, Posed::Instance);
                let answer = answers.next().flatten().map(Box::new);
                items.push(Item { person, question, posed, answer, correction: None });
            }
        }
        Ok(Self::new(people, items, collected.left_out, collected.written))
    }

    /// Takes in the teacher's corrections, and returns how many there are.
    pub fn apply_overrides(&mut self, file: &AnswerFile) -> Result<usize> {
        let questions = |person: usize| self.sheet_of(person).len();
        let mut overrides = overrides::read(file, &self.people, questions)?;
        let count = overrides.len();
        let mut bad_rows = BadRows::default();
        for item in &mut self.items {
            item.correction =
                overrides.remove(&(item.person as usize, item.question as usize)).map(Box::new);
            if let (Some(copied), Some(own)) = (&item.correction, &item.answer)
                && copied.award.is_none()
                && copied.about_line.is_some_and(|line| line != own.line)
                && copied.answer.as_ref() != Some(&own.text)
            {
                let cause = format!(
                    "this copy of an answer would hide the one on line {} of the submissions; remove the row to mark that one, or empty its `line` to mark the copy",
                    own.line
                );
                bad_rows.add(&file.path, copied.line, cause);
            }
            if let Some(text) = item.correction.as_ref().and_then(|it| it.answer.clone()) {
                item.answer = Some(Box::new(Answer { text, ..Answer::default() }));
            }
        }
        bad_rows.finish(&file.path).map(|()| count)
    }

    /// The names of the people who answered nothing.
    pub fn absent(&self) -> Vec<String> {
        let sheets = self.items.chunk_by(|a, b| a.person == b.person);
        let absent = sheets
            .filter(|sheet| sheet.iter().all(|it| it.answer.is_none() && it.correction.is_none()));
        absent.map(|sheet| self.people.name_of(sheet[0].person as usize)).collect()
    }

    pub fn score(&self, person: usize, puzzles: &dyn Puzzles, points: &Points) -> Score {
        let mut score = Score { total: Some(0), has_work: false, is_doubtful: false };
        for index in self.indices_of(person) {
            let item = &self.items[index];
            let (mark, doubts) = &*self.judge(index, puzzles);
            score.total = score.total.zip(item.earned(mark, points)).map(|(a, b)| a + b);
            score.has_work |= item.has_work(mark);
            score.is_doubtful |= doubts.iter().any(|(doubt, _)| doubt.may_hide_right_answer());
        }
        score
    }

    fn judge(&self, index: usize, puzzles: &dyn Puzzles) -> Cow<'_, Judged> {
        if let Some(kept) = self.kept_marks.get(index) {
            return Cow::Borrowed(kept);
        }
        let (mark, mut doubts) = self.items[index].judge_and_correct(puzzles);
        doubts.extend(self.misplaced.get(&index).map(|note| (Doubt::Misplaced, note.clone())));
        Cow::Owned((mark, doubts))
    }

    /// Marks every answer now, so that scoring everybody and writing the tables do not both do it.
    pub fn keep_marks(&mut self, puzzles: &dyn Puzzles) {
        let indices = (0..self.items.len()).into_par_iter();
        self.kept_marks = indices.map(|index| self.judge(index, puzzles).into_owned()).collect();
    }

    /// The line of the override that gives a person the most points, if any gives some.
    pub fn line_of_award(&self, person: usize) -> Option<u64> {
        let corrections =
            self.sheet_of(person).iter().filter_map(|item| item.correction.as_deref());
        Some(corrections.filter(|it| it.award.is_some()).max_by_key(|it| it.award)?.line)
    }

    /// Fills `marks.csv` and `review.csv`, and returns each person's points, in ten-thousandths.
    /// Whoever is excused has none.
    pub fn write(
        &self,
        puzzles: &dyn Puzzles,
        points: &Points,
        [marks, review]: [&mut RowBuffer; 2],
    ) -> Vec<Option<u128>> {
        let mut totals = vec![Some(0u128); self.people.count()];
        let judged = (0..self.items.len()).step_by(BATCH).flat_map(|start| {
            let batch = start..self.items.len().min(start + BATCH);
            let mut marks = Vec::new();
            batch.into_par_iter().map(|it| self.judge(it, puzzles)).collect_into_vec(&mut marks);
            marks
        });
        for (item, judged) in self.items.iter().zip(judged) {
            let (marked, doubts) = judged.into_owned();
            let (person, earned) = (item.person as usize, item.earned(&marked, points));
            totals[person] = totals[person].zip(earned).map(|(total, earned)| total + earned);
            let Mark { verdict, note, .. } = marked;
            let answer = item.answer.as_ref().map(|answer| answer.text.clone());
            if let Some(&(reason, _)) = doubts.first() {
                let notes = [&note]
                    .into_iter()
                    .chain(doubts.iter().map(|(_, note)| note))
                    .filter(|it| !it.is_empty());
                ReviewRow {
                    who: Some(self.people.name_of(person)),
                    question: Some(item.question),
                    line: item.answer.as_ref().map(|answer| answer.line).filter(|&line| line > 0),
                    answer: answer.clone(),
                    verdict: Some(verdict),
                    reason,
                    note: Some(Vec::from_iter(notes.map(String::as_str)).join("; ")),
                }
                .write(review);
            }
            self.people.table.write_cells(person, marks);
            marks.number(item.question);
            let cells = match &item.posed {
                Posed::Instance(instance) => puzzles.cells(*instance),
                Posed::Unread(unread) => vec![unread.text.clone()],
                Posed::NotDealt => Vec::new(),
            };
            for place in 0..puzzles.columns().len() {
                marks.user_text(cells.get(place).map_or("", String::as_str));
            }
            let points = earned.map(Decimal::from_ten_thousandths);
            MarkCells { answer, verdict, points, note: Some(note) }.write(marks);
        }
        self.left_out.iter().for_each(|row| row.write(review));
        totals
    }
}

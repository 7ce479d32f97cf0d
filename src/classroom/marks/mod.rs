//! What each answer earns, and the tables of marks, scores and doubts.

mod answer_columns;
pub mod answer_text;
mod answers;
mod item;
pub mod joining;
mod misplaced;
pub mod overrides;
mod recency;

use rayon::prelude::*;

use self::answer_columns::AnswerColumns;
use self::answers::{Answer, Collector};
use self::item::{Item, Posed};
use self::misplaced::Written;
use super::{PuzzleKind, class};
use crate::config::{Assignment, Points};
use crate::experiment::SelectionContext;
use crate::experiment::population::Pick;
use crate::failure::Result;
use crate::lists::AnswerFile;
use crate::lists::people::{People, Repeats};
use crate::sheet::Table;
use crate::store::format::assignment::{Doubt, MarkCells, ReviewRow};
use crate::store::{Decimal, Record, Rows};
use crate::verdict::Mark;

/// Marks are made in parallel, this many at a time, so that their notes are not all in memory.
const BATCH: usize = 4_096;

pub struct Marking<I> {
    /// A row for each person, with the columns that the tables show.
    pub people: Table,
    /// The columns of `people` that say who somebody is.
    names: Vec<usize>,
    /// Person after person.
    items: Vec<Item<I>>,
    left_out: Vec<ReviewRow>,
    /// Where to look for the answer to a question that earns nothing.
    written: Vec<Written>,
}

impl<I: Clone + PartialEq + Send + Sync> Marking<I> {
    /// The rows of a `from` file, if each is to be marked with the answer beside it.
    pub fn row_by_row(assignment: &Assignment, listed: &[Pick<I>]) -> Option<Self> {
        let (Some(inline), None) = (&assignment.inline, &assignment.submissions) else {
            return None;
        };
        let carried = &assignment.rows;
        let slots = class::slots(assignment.class.as_ref(), carried);
        let (people, _) = class::marked_people(assignment);
        let names = class::names(&people.columns, &assignment.headers);
        let mut listed = listed.iter();
        let item = |(row, (_, question)): (usize, (usize, u32))| {
            let unread =
                inline.unread.get(&row).map(|unread| Posed::Unread(Box::new(unread.clone())));
            let (text, line) = (inline.answer(carried, row).to_owned(), inline.lines[row]);
            Some(Item {
                person: row as u32,
                question,
                posed: unread.or_else(|| Some(Posed::Instance(listed.next()?.instance.clone())))?,
                answer: Some(Box::new(Answer { text, line, ..Answer::default() })),
                correction: None,
            })
        };
        let items: Vec<_> = slots.into_iter().enumerate().filter_map(item).collect();
        let written = |item: &Item<I>| {
            let answer = item.answer.as_ref().filter(|it| Written::may_answer(&it.text))?;
            let (text, person, line) = (answer.text.clone(), Some(item.person), answer.line);
            Some(Written { text, person, line, header: "answer".into(), is_in_answer_column: true })
        };
        let searched = if items.len() <= misplaced::MOST_ITEMS { &items[..] } else { &[] };
        let written = searched.iter().filter_map(written).collect();
        Some(Self { items, people, names, left_out: Vec::new(), written })
    }

    /// `sheets` has the questions of each row of `people`. With `class`, submissions are joined to
    /// those rows; without, the rows are the submissions' own people.
    pub fn of_submissions<K: PuzzleKind<Instance = I>>(
        (people, names): (Table, Vec<usize>),
        class: Option<&People>,
        sheets: &[Vec<Option<&I>>],
        submissions: &AnswerFile,
        kind: &K,
        context: &mut SelectionContext,
    ) -> Result<Self> {
        let mut marking =
            Self { people, names, items: Vec::new(), left_out: Vec::new(), written: Vec::new() };
        let columns =
            &AnswerColumns::find(submissions, sheets.iter().map(Vec::len).fold(1, usize::max))?;
        let joined = &match class {
            Some(class) => joining::to_class(class, &marking.people, submissions)?
                .require_some(&marking.people, submissions)?,
            None => joining::among_themselves(submissions).0,
        };
        let name_of = &|person: usize| marking.name_of(person);
        let collected = Collector { submissions, columns, joined, sheets, kind, name_of }.collect();
        let notices = &mut context.record.notices;
        notices.push(format!(
            "{} Answers are read from {}.",
            joined.notice,
            columns.title(submissions)
        ));
        notices.extend(collected.messages.notices);
        joined.warning.iter().chain(&collected.messages.warnings).for_each(|it| context.warn(it));
        let mut answers = collected.answers.into_iter();
        for (person, sheet) in (0..).zip(sheets) {
            for (question, instance) in (1..).zip(sheet) {
                let posed = instance.map_or(Posed::NotDealt, |it| Posed::Instance(it.clone()));
                let answer = answers.next().flatten().map(Box::new);
                marking.items.push(Item { person, question, posed, answer, correction: None });
            }
        }
        Ok(Self { left_out: collected.left_out, written: collected.written, ..marking })
    }

    /// Takes in the teacher's corrections, and returns how many there are.
    pub fn apply_overrides(&mut self, file: &AnswerFile, class: Option<&People>) -> Result<usize> {
        let own = || People::recognise(&self.people, None, None, Repeats::Forbidden);
        let questions = |person: usize| self.sheet_of(person).len();
        let mut overrides =
            overrides::read(file, &class.cloned().unwrap_or_else(own), &self.people, questions)?;
        let count = overrides.len();
        for item in &mut self.items {
            item.correction =
                overrides.remove(&(item.person as usize, item.question as usize)).map(Box::new);
            if let Some(text) = item.correction.as_ref().and_then(|it| it.answer.clone()) {
                item.answer = Some(Box::new(Answer { text, ..Answer::default() }));
            }
        }
        Ok(count)
    }

    /// The names of the people who answered nothing.
    pub fn absent(&self) -> Vec<String> {
        let sheets = self.items.chunk_by(|a, b| a.person == b.person);
        let absent = sheets
            .filter(|sheet| sheet.iter().all(|it| it.answer.is_none() && it.correction.is_none()));
        absent.map(|sheet| self.name_of(sheet[0].person as usize)).collect()
    }

    fn sheet_of(&self, person: usize) -> &[Item<I>] {
        let first = |person: usize| self.items.partition_point(|it| (it.person as usize) < person);
        &self.items[first(person)..first(person + 1)]
    }

    fn name_of(&self, person: usize) -> String {
        let cells = self.names.iter().map(|&column| self.people.rows.cell(person, column));
        Vec::from_iter(cells.filter(|cell| !cell.is_empty())).join(" ")
    }

    /// Fills `marks.csv` and `review.csv`, and returns each person's points, in ten-thousandths.
    pub fn write<K: PuzzleKind<Instance = I>>(
        &self,
        kind: &K,
        points: &Points,
        [marks, review]: [&mut Rows; 2],
    ) -> Vec<u128> {
        let mark = |instance: &I, answer: &str| kind.mark(instance, answer);
        let mut totals = vec![0u128; self.people.rows.len()];
        let mut misplaced = self.misplaced(&mark);
        let judged = self.items.chunks(BATCH).flat_map(|batch| {
            batch
                .iter()
                .zip(batch.par_iter().map(|item| item.judge_and_correct(mark)).collect::<Vec<_>>())
        });
        for (place, (item, (Mark { verdict, earns, note, .. }, mut doubts))) in judged.enumerate() {
            doubts.extend(misplaced.remove(&place).map(|note| (Doubt::Misplaced, note)));
            let given = item.correction.as_ref().and_then(|correction| correction.points);
            let (person, earned) =
                (item.person as usize, given.unwrap_or(points.ten_thousandths(earns)).into());
            totals[person] += earned;
            let answer = item.answer.as_ref().map(|answer| answer.text.clone());
            if let Some(&(reason, _)) = doubts.first() {
                let notes = [&note]
                    .into_iter()
                    .chain(doubts.iter().map(|(_, note)| note))
                    .filter(|it| !it.is_empty());
                ReviewRow {
                    who: Some(self.name_of(person)),
                    question: Some(item.question),
                    line: item.answer.as_ref().map(|answer| answer.line).filter(|&line| line > 0),
                    answer: answer.clone(),
                    verdict: Some(verdict),
                    reason,
                    note: Some(Vec::from_iter(notes.map(String::as_str)).join("; ")),
                }
                .write(review);
            }
            self.people.write_cells(person, marks);
            marks.number(item.question);
            let cells = match &item.posed {
                Posed::Instance(instance) => kind.cells(instance),
                Posed::Unread(unread) => vec![unread.text.clone()],
                Posed::NotDealt => Vec::new(),
            };
            for place in 0..K::COLUMNS.len() {
                marks.user_text(cells.get(place).map_or("", String::as_str));
            }
            let points = Decimal::from_ten_thousandths(earned);
            MarkCells { answer, verdict, points, note: Some(note) }.write(marks);
        }
        self.left_out.iter().for_each(|row| row.write(review));
        totals
    }
}

//! What each answer earns, and the tables of marks, scores and doubts.

mod answer_columns;
pub mod answer_text;
mod answers;
pub mod joining;
mod recency;

use rayon::prelude::*;

use self::answer_columns::AnswerColumns;
use self::answer_text::{is_answer, unwrapped};
use self::answers::{Answer, Collector};
use super::instance_columns::{self, InstanceColumns};
use super::lists::{InlineAnswers, Submissions, Unread};
use super::people::People;
use super::points::Points;
use crate::experiment::SelectionContext;
use crate::experiment::population::Pick;
use crate::failure::Result;
use crate::format::assignment::{Doubt, MarkCells, ReviewRow, ScoreCells};
use crate::runner::PlannedTable;
use crate::sheet::{Table, turned_into};
use crate::store::{Decimal, Record, Rows};
use crate::text::typed::excerpt;
use crate::verdict::{Mark, Verdict};

/// Marks are made in parallel, this many at a time, so that their notes are not all in memory.
const BATCH: usize = 4_096;

pub struct Marking<I> {
    /// A row for each person, with the columns that the tables show.
    people: Table,
    /// Its columns that say who somebody is.
    names: Vec<usize>,
    /// Person after person.
    items: Vec<Item<I>>,
    left_out: Vec<ReviewRow>,
}

/// One person's question.
struct Item<I> {
    person: u32,
    question: u32,
    posed: Posed<I>,
    answer: Option<Box<Answer>>,
}

enum Posed<I> {
    Instance(I),
    Unread(Box<Unread>),
    NotDealt,
}

/// The tables that marking fills.
pub struct MarkTables<'t> {
    pub marks: &'t mut Rows,
    pub review: &'t mut Rows,
    /// Only if people have one row each.
    pub scores: Option<&'t mut Rows>,
}

impl<I: Clone + PartialEq + Send + Sync> Marking<I> {
    /// `marks.csv`, perhaps `scores.csv`, and `review.csv`.
    pub fn planned<K: InstanceColumns>(
        people: &Table,
        items: u128,
        has_scores: bool,
    ) -> Vec<PlannedTable> {
        let scores =
            instance_columns::planned::<ScoreCells>(people, None, people.rows.len() as u128);
        let marks = instance_columns::planned::<MarkCells>(people, Some(K::COLUMNS), items);
        [marks]
            .into_iter()
            .chain(has_scores.then_some(scores))
            .chain([PlannedTable::of::<ReviewRow>(items)])
            .collect()
    }

    /// The rows of a `from` file, each with its own answer. `people` are its other columns.
    pub fn row_by_row(
        (people, names): (Table, Vec<usize>),
        carried: &Table,
        inline: &InlineAnswers,
        listed: &[Pick<I>],
        questions: Vec<u32>,
    ) -> Self {
        let mut listed = listed.iter();
        let item = |(row, question): (usize, u32)| {
            let unread =
                inline.unread.get(&row).map(|unread| Posed::Unread(Box::new(unread.clone())));
            let (text, line) = (inline.answer(carried, row).to_owned(), inline.lines[row]);
            Some(Item {
                person: row as u32,
                question,
                posed: unread.or_else(|| Some(Posed::Instance(listed.next()?.instance.clone())))?,
                answer: Some(Box::new(Answer { text, line, ..Answer::default() })),
            })
        };
        let items = questions.into_iter().enumerate().filter_map(item).collect();
        Self { items, people, names, left_out: Vec::new() }
    }

    /// `sheets` has the questions of each row of `people`. With `class`, submissions are joined to
    /// those rows; without, the rows are the submissions' own people.
    pub fn of_submissions<K: InstanceColumns<Instance = I>>(
        (people, names): (Table, Vec<usize>),
        class: Option<&People>,
        sheets: &[Vec<Option<&I>>],
        submissions: &Submissions,
        kind: &K,
        context: &mut SelectionContext,
    ) -> Result<Self> {
        let mut marking = Self { people, names, items: Vec::new(), left_out: Vec::new() };
        let columns =
            &AnswerColumns::find(submissions, sheets.iter().map(Vec::len).fold(1, usize::max))?;
        let joined = &match class {
            Some(class) => joining::to_class(class, &marking.people, submissions)?,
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
                marking.items.push(Item { person, question, posed, answer });
            }
        }
        Ok(Self { left_out: collected.left_out, ..marking })
    }

    fn name_of(&self, person: usize) -> String {
        let cells = self.names.iter().map(|&column| self.people.rows.cell(person, column));
        Vec::from_iter(cells.filter(|cell| !cell.is_empty())).join(" ")
    }

    pub fn write<K: InstanceColumns<Instance = I>>(
        &self,
        kind: &K,
        points: &Points,
        mark: impl Fn(&I, &str) -> Mark + Sync,
        tables: MarkTables,
    ) {
        let MarkTables { marks, review, scores } = tables;
        let mut totals = vec![0u128; self.people.rows.len()];
        let judged = self.items.chunks(BATCH).flat_map(|batch| {
            batch.iter().zip(batch.par_iter().map(|item| item.judge(&mark)).collect::<Vec<_>>())
        });
        for (item, (Mark { verdict, earns, note, .. }, doubts)) in judged {
            let (person, earned) = (item.person as usize, points.ten_thousandths(earns).into());
            totals[person] += earned;
            let answer = item.answer.as_ref().map(|answer| answer.text.clone());
            if let Some(&(reason, _)) = doubts.first() {
                let notes =
                    doubts.iter().map(|(_, note)| note).chain([&note]).filter(|it| !it.is_empty());
                ReviewRow {
                    who: Some(self.name_of(person)),
                    question: Some(item.question),
                    line: item.answer.as_ref().map(|answer| answer.line),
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
        let Some(scores) = scores else { return };
        for (person, total) in totals.into_iter().enumerate() {
            self.people.write_cells(person, scores);
            ScoreCells { total_points: Decimal::from_ten_thousandths(total) }.write(scores);
        }
    }
}

impl<I> Item<I> {
    /// The mark, and the causes for doubt, each with what the mark's note does not say already.
    fn judge(&self, mark: impl Fn(&I, &str) -> Mark) -> (Mark, Vec<(Doubt, String)>) {
        let mark = |instance: &I, text: &str| mark(instance, &unwrapped(text));
        let (answer, instance) = match (&self.answer, &self.posed) {
            (_, Posed::NotDealt) => {
                let mark = Mark::new(Verdict::Missing, "was dealt no such puzzle");
                return (mark, vec![(Doubt::NotDealt, String::new())]);
            }
            (None, _) => return (Mark::new(Verdict::Missing, "no submission"), Vec::new()),
            (Some(answer), Posed::Unread(unread)) if is_answer(&answer.text) => {
                let mark = Mark::new(Verdict::Unreadable, unread.cause.clone());
                return (mark, vec![(Doubt::Unreadable, String::new())]);
            }
            (Some(_), Posed::Unread(_)) => return (Mark::new(Verdict::Missing, ""), Vec::new()),
            (Some(answer), Posed::Instance(instance)) => (answer, instance),
        };
        let mut marked = match &answer.misfit {
            Some(misfit) => Mark::new(Verdict::Unreadable, misfit.clone()),
            None => mark(instance, &answer.text),
        };
        let mut doubts = answer.doubts.clone();
        let may_be_damaged =
            merit(marked.earns) == 0 && !answer.text.starts_with(char::is_alphabetic);
        if let Some(damage) = may_be_damaged.then(|| turned_into(&answer.text)).flatten() {
            doubts.push((
                Doubt::Spreadsheet,
                format!("a spreadsheet may have made {damage} of what was typed"),
            ));
        }
        let plain_doubts = [
            (marked.verdict == Verdict::Unreadable, Doubt::Unreadable),
            (marked.has_other_notation, Doubt::Notation),
        ];
        doubts.extend(plain_doubts.into_iter().filter(|it| it.0).map(|it| (it.1, String::new())));
        let earlier = answer.earlier.iter().map(|text| mark(instance, text).earns);
        let better =
            earlier.max_by_key(|&it| merit(it)).filter(|&best| merit(best) > merit(marked.earns));
        let better = better.map(|best| {
            (Doubt::ReplacesBetter, format!("replaces an earlier answer that was {best}"))
        });
        let quoted = answer.quoted.as_ref().map(|it| {
            (Doubt::QuotesAnother, format!("quotes {}, which was not dealt", excerpt(it)))
        });
        for (doubt, note) in better.into_iter().chain(quoted) {
            marked.note =
                format!("{note}; {}", marked.note).trim_end_matches([';', ' ']).to_owned();
            doubts.push((doubt, String::new()));
        }
        (marked, doubts)
    }
}

fn merit(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Shortest => 2,
        Verdict::Valid => 1,
        Verdict::Wrong | Verdict::Unreadable | Verdict::Missing => 0,
    }
}

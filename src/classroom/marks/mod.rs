//! What each answer earns, and the tables of marks and scores.

mod answer_columns;
mod answers;
pub mod joining;

use rayon::prelude::*;

use self::answer_columns::AnswerColumns;
use self::answers::Answer;
use super::lists::{InlineAnswers, Submissions, Unread};
use super::points::Points;
use crate::classroom::instance_columns::{self, InstanceColumns};
use crate::classroom::people::People;
use crate::experiment::SelectionContext;
use crate::experiment::population::Pick;
use crate::failure::Result;
use crate::format::assignment::{MarkCells, QUOTES_ANOTHER, REPLACES_BETTER, ScoreCells};
use crate::runner::PlannedTable;
use crate::sheet::{Table, is_blank};
use crate::store::{Decimal, Record, Rows};
use crate::text::typed::excerpt;
use crate::verdict::Verdict;

/// What a puzzle makes of an answer.
pub struct Mark {
    pub verdict: Verdict,
    /// The verdict whose points it earns.
    pub earns: Verdict,
    pub note: String,
}

impl Mark {
    pub fn new(verdict: Verdict, note: String) -> Self {
        Self { verdict, earns: verdict, note }
    }
}

pub struct Marking<I> {
    /// A row for each person, with the columns that the tables show.
    people: Table,
    /// Person after person.
    items: Vec<Item<I>>,
}

struct Item<I> {
    person: usize,
    question: u32,
    instance: std::result::Result<I, Box<Unread>>,
    answer: Option<Answer>,
}

impl<I: Clone + PartialEq + Send + Sync> Marking<I> {
    /// `marks.csv`, and `scores.csv` if people have one row each.
    pub fn planned<K: InstanceColumns>(
        people: &Table,
        items: u128,
        has_scores: bool,
    ) -> Vec<PlannedTable> {
        let scores =
            instance_columns::planned::<ScoreCells>(people, None, people.rows.len() as u128);
        [instance_columns::planned::<MarkCells>(people, Some(K::COLUMNS), items)]
            .into_iter()
            .chain(has_scores.then_some(scores))
            .collect()
    }

    /// The rows of a `from` file, each with its own answer. `people` are its other columns.
    pub fn row_by_row(
        people: Table,
        carried: &Table,
        inline: &InlineAnswers,
        listed: &[Pick<I>],
        questions: Vec<u32>,
    ) -> Self {
        let mut listed = listed.iter();
        let item = |(row, question): (usize, u32)| {
            let unread = inline.unread.get(&row).map(|unread| Err(Box::new(unread.clone())));
            Some(Item {
                person: row,
                question,
                instance: unread.or_else(|| Some(Ok(listed.next()?.instance.clone())))?,
                answer: Some(Answer::new(carried.rows.cell(row, inline.answer_column))),
            })
        };
        Self { items: questions.into_iter().enumerate().filter_map(item).collect(), people }
    }

    /// `sheet_of` gives the questions of the person in a row of `people`. With `class`, submissions
    /// are joined to those rows; without, the rows are the submissions' own people.
    pub fn of_submissions<'a, K: InstanceColumns<Instance = I>>(
        people: Table,
        class: Option<&People>,
        sheet_of: impl Fn(usize) -> &'a [Pick<I>],
        submissions: &Submissions,
        kind: &K,
        context: &mut SelectionContext,
    ) -> Result<Self>
    where
        I: 'a,
    {
        let sheets = Vec::from_iter((0..people.rows.len()).map(sheet_of));
        let columns = AnswerColumns::find(
            submissions,
            sheets.iter().map(|sheet| sheet.len()).max().unwrap_or(1).max(1),
        )?;
        let joined = match class {
            Some(class) => joining::to_class(class, &people, submissions)?,
            None => joining::among_themselves(submissions),
        };
        context.record.notices.push(format!(
            "{} Answers are read from {}.",
            joined.notice,
            columns.title(submissions)
        ));
        let answers = answers::collect(submissions, &columns, &joined, &sheets, kind, context);
        let mut items = Vec::new();
        for (person, (sheet, answers)) in sheets.into_iter().zip(answers).enumerate() {
            for (question, (pick, answer)) in (1..).zip(sheet.iter().zip(answers)) {
                items.push(Item { person, question, instance: Ok(pick.instance.clone()), answer });
            }
        }
        Ok(Self { people, items })
    }

    /// Fills the planned tables.
    pub fn write<K: InstanceColumns<Instance = I>>(
        &self,
        kind: &K,
        points: &Points,
        mark: impl Fn(&I, &str) -> Mark + Sync,
        tables: &mut [Rows],
    ) {
        let [marks, scores @ ..] = tables else { return };
        let mut totals = vec![0u128; self.people.rows.len()];
        let verdicts: Vec<Mark> = self.items.par_iter().map(|item| item.mark(&mark)).collect();
        for (item, Mark { verdict, earns, note }) in self.items.iter().zip(verdicts) {
            let earned = points.ten_thousandths(earns).into();
            totals[item.person] += earned;
            self.people.write_cells(item.person, marks);
            marks.number(item.question);
            let mut cells = item
                .instance
                .as_ref()
                .map_or_else(|unread| vec![unread.text.clone()], |instance| kind.cells(instance));
            cells.resize(K::COLUMNS.len(), String::new());
            for cell in cells {
                marks.user_text(&cell);
            }
            let answer = item.answer.as_ref().map(|answer| answer.text.clone());
            MarkCells {
                answer,
                verdict,
                points: Decimal::from_ten_thousandths(earned),
                note: Some(note),
            }
            .write(marks);
        }
        let Some(scores) = scores.first_mut() else { return };
        for (person, total) in totals.into_iter().enumerate() {
            self.people.write_cells(person, scores);
            ScoreCells { total_points: Decimal::from_ten_thousandths(total) }.write(scores);
        }
    }
}

impl<I> Item<I> {
    fn mark(&self, mark: impl Fn(&I, &str) -> Mark) -> Mark {
        let Some(answer) = &self.answer else {
            return Mark::new(Verdict::Missing, "no submission".into());
        };
        let mut marked = match (&self.instance, &answer.misfit) {
            (Err(_), _) if is_blank(&answer.text) => Mark::new(Verdict::Missing, String::new()),
            (Err(unread), _) => Mark::new(Verdict::Unreadable, unread.cause.clone()),
            (Ok(_), Some(misfit)) => Mark::new(Verdict::Unreadable, misfit.clone()),
            (Ok(instance), None) => mark(instance, &answer.text),
        };
        let earlier = self
            .instance
            .iter()
            .flat_map(|instance| answer.earlier.iter().map(|text| mark(instance, text).earns));
        if let Some(best) = earlier
            .max_by_key(|&verdict| merit(verdict))
            .filter(|&best| merit(best) > merit(marked.earns))
        {
            marked.note = format!("{REPLACES_BETTER}{best}; {}", marked.note)
                .trim_end_matches([';', ' '])
                .to_owned();
        }
        if let Some(quoted) = &answer.quoted {
            let note = format!(
                "{QUOTES_ANOTHER}{}, which was not dealt; {}",
                excerpt(quoted),
                marked.note
            );
            marked.note = note.trim_end_matches([';', ' ']).to_owned();
        }
        marked
    }
}

fn merit(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Shortest => 2,
        Verdict::Valid => 1,
        Verdict::Wrong | Verdict::Unreadable | Verdict::Missing => 0,
    }
}

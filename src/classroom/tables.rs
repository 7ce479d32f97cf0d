//! The classroom's tables, which follow an experiment's own summaries.

use std::hash::Hash;

use super::deal::Deal;
use super::instance_columns::{InstanceColumns, planned};
use super::{Classroom, class};
use crate::failure::{Failure, Result};
use crate::store::PlannedTable;
use crate::store::format::assignment::{MarkCells, ReviewRow, ScoreCells};
use crate::store::{Decimal, Record, Rows};
use crate::text::words::{counted, grouped};
use crate::verdict::Mark;

/// In a handout: questions, and the dice or jewels of them all.
const MAX_QUESTIONS: u64 = 50_000;
const MAX_PARTS: u64 = 1_000_000;

impl<I: Clone + Eq + Hash + Send + Sync> Classroom<I> {
    /// Those that there are of `deal`, `marks`, `scores`, `review` and `gradebook`.
    pub fn planned_tables<K: InstanceColumns>(&self, picks: u64) -> Vec<PlannedTable> {
        let assignment = &self.assignment;
        let deal = || Deal::<I>::planned::<K>(&assignment.rows, picks);
        let mut tables = Vec::from_iter(assignment.is_roster().then(deal));
        let has_submissions = assignment.submissions.is_some();
        if has_submissions || assignment.inline.is_some() {
            let (people, class) = class::marked_people(assignment);
            let count = people.rows.len() as u128;
            let marks = match (has_submissions, class) {
                (true, Some(_)) => picks.into(),
                (true, None) => count * u128::from(picks),
                (false, _) => count,
            };
            tables.push(planned::<MarkCells>(&people, Some(K::COLUMNS), marks));
            tables.extend(has_submissions.then(|| planned::<ScoreCells>(&people, None, count)));
            tables.push(PlannedTable::of::<ReviewRow>(marks));
            tables.extend(assignment.gradebook.as_ref().map(|it| it.planned(&people)));
        }
        tables
    }

    /// Fails if a handout of this many questions, each of so many dice or jewels, is too long to open.
    pub fn check_handout(&self, questions: u64, parts: usize) -> Result<()> {
        let most = MAX_QUESTIONS.min(MAX_PARTS / parts.max(1) as u64);
        if !self.assignment.has_handout || questions <= most {
            return Ok(());
        }
        Err(Failure::new(format!(
            "the handout would have {}, and the limit is {}, since a browser could not print it; \
             lower `each` or `sample`, split the class, or remove `handout` and print from deal.csv",
            counted(questions, "question"),
            grouped(most)
        )))
    }

    /// `key.csv`, the last of the long tables, if there is a handout.
    pub fn planned_key<R: Record>(&self, rows: u128) -> Option<PlannedTable> {
        self.assignment.has_handout.then(|| {
            let mut table = PlannedTable::of::<R>(rows);
            table.schema.needs_bom = !self.assignment.rows.rows.is_ascii();
            table
        })
    }

    /// Fills the tables of [`Self::planned_tables`], and returns those before them.
    pub(super) fn write_tables<'t>(
        &self,
        kind: &impl InstanceColumns<Instance = I>,
        mark: impl Fn(&I, &str) -> Mark + Sync,
        mut tables: &'t mut [Rows],
    ) -> &'t mut [Rows] {
        let assignment = &self.assignment;
        let Some(marking) = &self.marking else { return self.write_deal(kind, tables) };
        let mut take_last = || tables.split_off_last_mut().expect("the table was planned");
        let mut gradebook = assignment.gradebook.as_ref().map(|it| (it, take_last()));
        let review = take_last();
        let scores = assignment.submissions.as_ref().map(|_| take_last());
        let totals = marking.write(kind, &assignment.points, mark, [take_last(), review]);
        if let Some(scores) = scores {
            for (person, total) in totals.into_iter().map(Decimal::from_ten_thousandths).enumerate()
            {
                marking.people.write_cells(person, scores);
                ScoreCells { total_points: total }.write(scores);
                if let Some((gradebook, rows)) = &mut gradebook {
                    gradebook.write_row(&marking.people, person, total, rows);
                }
            }
        }
        self.write_deal(kind, tables)
    }

    /// Fills `deal.csv`, if there is one, and returns the tables before it.
    pub fn write_deal<'t>(
        &self,
        kind: &impl InstanceColumns<Instance = I>,
        mut tables: &'t mut [Rows],
    ) -> &'t mut [Rows] {
        if let Some(deal) = &self.deal
            && let Some(rows) = tables.split_off_last_mut()
        {
            deal.write(&self.assignment.rows, kind, rows);
        }
        tables
    }
}

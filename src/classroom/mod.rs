//! Class lists, deals, marks and handouts, for every kind of puzzle. The rest of the program meets
//! them only through [`Classroom`], which reads, deals, marks and prints.
//!
//! | word | meaning |
//! |---|---|
//! | roster | the people in a `from` file that has no instances |
//! | deal | who has which instances, leavers included |
//! | sheet | one person's instances, or the one set that everybody has |
//! | question | an instance's number on its sheet |
//! | submission | one row of an `answers` file |

mod class;
mod deal;
mod fate;
mod handout;
mod instance_columns;
mod lists;
mod marks;
mod people;
mod points;
mod puzzles;
mod settings;
mod sheets;
mod summary;

pub use instance_columns::InstanceColumns;
pub use sheets::OnHandout;

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use encoding_rs::Encoding;

use self::deal::{DEAL_FILE, Deal};
use self::lists::{Class, InlineAnswers, Submissions};
use self::marks::{MarkTables, Marking};
use self::points::Points;
use self::summary::AssignmentSummary;
use crate::failure::Result;
use crate::format::assignment::Role;
use crate::runner::PlannedTable;
use crate::sheet::Table;
use crate::store::{Drafts, Record, Rows};
use crate::table::Results;
use crate::verdict::Mark;

/// All that one experiment has to do with people. `I` is the type of its instances.
pub struct Classroom<I = ()> {
    assignment: Assignment,
    deal: Option<Deal<I>>,
    marking: Option<Marking<I>>,
}

/// What the config and its files say.
#[derive(Default)]
struct Assignment {
    /// The `from` file's other columns: a row per listed instance, or per person to deal to.
    rows: Arc<Table>,
    class: Option<Class>,
    /// Answers in the `from` file.
    inline: Option<InlineAnswers>,
    /// Answers in a file of their own, which are the ones marked if there are both.
    submissions: Option<Submissions>,
    points: Points,
    /// The headers that `columns` gives.
    headers: BTreeMap<Role, Vec<String>>,
    has_handout: bool,
    /// Of text files that are not Unicode, if the config says.
    encoding: Option<&'static Encoding>,
    /// About the rows of `from` that were left out.
    notices: Vec<String>,
}

impl Assignment {
    fn is_roster(&self) -> bool {
        matches!(self.class, Some(Class::Roster { .. }))
    }

    /// Whether the instances are numbered as questions.
    fn has_sheets(&self) -> bool {
        self.has_handout || self.submissions.is_some()
    }

    /// Whether `from` says who has which instance, so that nothing may narrow it.
    fn is_dealt_already(&self) -> bool {
        self.has_sheets() && matches!(self.class, Some(Class::Deal { .. }))
    }
}

impl Classroom {
    /// The one file that a run reads back, and so may replace although it was edited.
    pub const EDITABLE_FILE: &str = DEAL_FILE;

    /// The paths that [`Self::print`] writes.
    pub fn printed_paths(results: &Results) -> Result<Vec<String>> {
        handout::paths(results)
    }

    /// Drafts the handout and the key, if the experiment has them.
    pub fn print(drafts: &Drafts, title: &str, results: &Results) -> Result<()> {
        handout::draft(drafts, title, results)
    }

    /// What a report says first. Lists at most `most_rows` of the marks to check.
    pub fn summary(results: &Results, most_rows: usize) -> Result<AssignmentSummary> {
        AssignmentSummary::read(results, most_rows)
    }
}

impl<I: Clone + Eq + Hash + Send + Sync> Classroom<I> {
    /// The tables that follow the experiment's own summaries.
    pub fn planned_tables<K: InstanceColumns>(&self, picks: u64) -> Vec<PlannedTable> {
        let assignment = &self.assignment;
        let deal = || Deal::<I>::planned::<K>(&assignment.rows, picks);
        let mut tables = Vec::from_iter(assignment.is_roster().then(deal));
        let has_submissions = assignment.submissions.is_some();
        if has_submissions || assignment.inline.is_some() {
            let (people, class) = class::marked_people(assignment);
            let items = match (has_submissions, class) {
                (true, Some(_)) => picks.into(),
                (true, None) => people.rows.len() as u128 * u128::from(picks),
                (false, _) => people.rows.len() as u128,
            };
            tables.extend(Marking::<I>::planned::<K>(&people, items, has_submissions));
        }
        tables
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
    fn write_tables<'t>(
        &self,
        kind: &impl InstanceColumns<Instance = I>,
        mark: impl Fn(&I, &str) -> Mark + Sync,
        mut tables: &'t mut [Rows],
    ) -> &'t mut [Rows] {
        if let Some(marking) = &self.marking
            && let Some(review) = tables.split_off_last_mut()
            && let scores =
                self.assignment.submissions.as_ref().and_then(|_| tables.split_off_last_mut())
            && let Some(marks) = tables.split_off_last_mut()
        {
            marking.write(
                kind,
                &self.assignment.points,
                mark,
                MarkTables { marks, review, scores },
            );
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

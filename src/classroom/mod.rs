//! Class lists, deals, marks and handouts, for every kind of puzzle. The rest of the program meets
//! them only through [`Classroom`], which reads, deals, marks and prints.
//!
//! | word | meaning |
//! |---|---|
//! | instance | one puzzle: a set of dice, a problem or a pendant |
//! | roster | the people in a `from` file that has no instances |
//! | deal | who has which instances, leavers included |
//! | leaver | somebody in the deal who is no longer on the roster |
//! | holder | one person of the earlier deal |
//! | sheet | one person's instances, or the one set that everybody has. `crate::sheet` is about spreadsheets instead |
//! | question | an instance's number on its sheet |
//! | submission | one row of an `answers` file |

mod class;
mod deal;
mod fate;
mod gradebook;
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
mod tables;

pub use instance_columns::InstanceColumns;
pub use sheets::OnHandout;

use std::collections::BTreeMap;
use std::sync::Arc;

use encoding_rs::Encoding;

use self::deal::{DEAL_FILE, Deal};
use self::gradebook::Gradebook;
use self::lists::{AnswerFile, Class, InlineAnswers};
use self::marks::Marking;
use self::points::Points;
use self::summary::AssignmentSummary;
use crate::failure::Result;
use crate::sheet::Table;
use crate::store::Drafts;
use crate::store::format::assignment::Role;
use crate::table::Results;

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
    submissions: Option<AnswerFile>,
    overrides: Option<AnswerFile>,
    gradebook: Option<Gradebook>,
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

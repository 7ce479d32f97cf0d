//! The validated settings of an assignment, with the contents of the files that they name.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::Encoding;

use super::points::Points;
use crate::experiment::DrawSettings;
use crate::input::{AnswerFile, ClassList, InlineAnswers, Labelled};
use crate::results::format::InstanceSource;
use crate::results::format::assignment::ColumnRole;
use crate::spreadsheet::TextTable;

/// Which instances an experiment covers, and who gets them.
pub struct SelectionConfig<I> {
    /// Instances from the config, or from a file's rows.
    pub listed: Option<Vec<I>>,
    pub draw: Option<DrawSettings>,
    pub assignment: Assignment,
    /// For the manifest: the instances that the config itself lists, and the other keys.
    pub inline_instances: Option<Vec<String>>,
    pub coverage: InstanceSource,
}

#[derive(Default)]
pub struct Assignment {
    /// The `from` file's other columns: a row per listed instance, or per person to deal to.
    pub rows: Arc<TextTable>,
    /// For each column of `rows`, whether the results keep it.
    pub is_kept: Vec<bool>,
    /// For each column of `rows`, the points possible, if the file has such a row.
    pub points_possible: Vec<String>,
    pub class: Option<ClassList>,
    /// The config file's path.
    pub config_path: PathBuf,
    /// Answers in the `from` file.
    pub inline: Option<InlineAnswers>,
    /// Answers in a separate file. These take precedence over `inline`.
    pub submissions: Option<AnswerFile>,
    pub overrides: Option<AnswerFile>,
    pub gradebook: Option<GradebookSettings>,
    pub points: Points,
    /// The headers that `columns` gives.
    pub headers: BTreeMap<ColumnRole, Vec<String>>,
    pub has_handout: bool,
    /// The configured encoding of text files that are not Unicode.
    pub encoding: Option<&'static Encoding>,
    /// About the rows of `from` that were left out.
    pub notices: Vec<String>,
}

impl Assignment {
    pub fn is_roster(&self) -> bool {
        matches!(self.class, Some(ClassList::Roster { .. }))
    }

    /// Whether the instances are numbered as questions.
    pub fn has_sheets(&self) -> bool {
        self.has_handout || self.submissions.is_some()
    }

    /// Whether `from` already assigns instances to people, so that no filter may apply.
    pub fn is_already_dealt(&self) -> bool {
        self.has_sheets() && matches!(self.class, Some(ClassList::Deal { .. }))
    }
}

pub struct GradebookSettings {
    /// The header of the grade column.
    pub header: Labelled<String>,
    /// Whether the class list may lack that column.
    pub is_new_column: bool,
    /// Full marks, in ten-thousandths.
    pub out_of: Option<Labelled<u64>>,
}

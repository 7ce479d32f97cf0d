//! What the reports need to know about a kind of puzzle.

use super::results::Results;
use super::{dice, jewels};
use crate::chart::Chart;
use crate::failure::{Failure, Result};
use crate::store::ExperimentRecord;

pub trait Subject: Sync {
    /// The settings in plain words.
    fn settings(&self, results: &Results) -> Vec<String>;
    fn findings(&self, results: &Results) -> Vec<Finding>;
    /// The same charts by name, whatever the tables hold.
    fn charts(&self, results: &Results) -> Vec<Chart>;
    fn comparison_chart(&self, experiments: &[&Results]) -> Chart;
    /// The columns of `summary.csv` to print after a run, each with a short heading.
    fn headline(&self) -> &'static [(&'static str, &'static str)];
}

pub const SUBJECTS: [(&str, &dyn Subject); 2] =
    [("dice", &dice::Dice), ("jewels", &jewels::Jewels)];

pub fn subject_of(record: &ExperimentRecord) -> Result<&'static dyn Subject> {
    let subject =
        SUBJECTS.iter().find(|(kind, _)| *kind == record.kind).map(|&(_, subject)| subject);
    subject.ok_or_else(|| {
        Failure::at(
            &record.name,
            format!(
                "this puzzlelab does not know the puzzle `{}`; install a newer one",
                record.kind
            ),
        )
    })
}

pub struct Finding {
    pub text: String,
    pub pictures: Vec<(String, Picture)>,
}

impl From<String> for Finding {
    fn from(text: String) -> Self {
        Self { text, pictures: Vec::new() }
    }
}

pub enum Picture {
    Dice(Vec<String>),
    Pendant { letters: String, columns: usize, cycle: String },
}

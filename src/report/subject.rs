//! What the reports need to know about a kind of experiment.

use super::built_in::BuiltIn;
use super::family_chart::Measure;
use crate::failure::Result;
use crate::table::Listing;
use crate::table::Results;

pub trait Subject: Sync {
    fn account(&self, results: &Results) -> Result<Account>;
    fn comparison(&self, experiments: &[&Results]) -> Result<BuiltIn>;
    /// What a family of these experiments is compared by.
    fn measure(&self, members: &[Results]) -> Result<Measure>;
    /// The figures to print after a run.
    fn headline(&self, results: &Results) -> Result<Listing>;
}

/// An experiment in words and charts.
pub struct Account {
    pub settings: Vec<String>,
    pub findings: Vec<Finding>,
    /// The same charts by name, whatever the tables hold.
    pub charts: Vec<BuiltIn>,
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
    Listing(Listing),
    Pendant { letters: String, columns: usize, cycle: String },
}

impl Picture {
    /// The dice of a cell such as `[1 2 3]`.
    pub fn dice(cell: &str) -> Self {
        Self::Dice(cell.trim_matches(['[', ']']).split_whitespace().map(String::from).collect())
    }
}

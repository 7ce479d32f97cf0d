//! What the reports need to know about an experiment, whatever its kind.

use super::chart_spec::BuiltInChart;
use crate::error::Result;
use crate::table::Listing;

pub trait KindReport {
    fn settings(&self) -> Vec<String>;
    /// The most important first.
    fn key_findings(&self) -> Result<Vec<KeyFinding>>;
    fn details(&self) -> Result<Vec<Finding>>;
    /// Every chart, even if the tables are empty or missing: their names are listed before a run.
    fn charts(&self) -> Result<Vec<BuiltInChart>>;
    /// The main results, to print after a run.
    fn summary_listing(&self) -> Result<Listing>;
    /// Restricts all later output to the strategies with these names.
    fn retain_strategies(&mut self, _strategies: &[String]) {}
}

/// The text of an experiment's section.
pub struct ExperimentSection {
    pub settings: Vec<String>,
    pub findings: Vec<Finding>,
}

/// A finding that the report may open with.
pub struct KeyFinding {
    pub text: String,
    /// The name of the chart that shows it.
    pub chart: String,
    /// Whether the details give the same numbers, so that its section need not repeat it.
    pub is_in_details: bool,
}

impl KeyFinding {
    pub fn new(text: String, chart: &str) -> Self {
        Self { text, chart: chart.to_owned(), is_in_details: false }
    }

    pub fn from_details(text: String, chart: &str) -> Self {
        Self { is_in_details: true, ..Self::new(text, chart) }
    }
}

pub struct Finding {
    pub text: String,
    pub pictures: Vec<(String, Illustration)>,
}

impl From<String> for Finding {
    fn from(text: String) -> Self {
        Self { text, pictures: Vec::new() }
    }
}

pub enum Illustration {
    Dice(Vec<String>),
    Listing(Listing),
    Pendant { letters: String, columns: usize, cycle: String },
}

impl Illustration {
    /// The dice of a cell such as `[1 2 3]`.
    pub fn dice(cell: &str) -> Self {
        Self::Dice(cell.trim_matches(['[', ']']).split_whitespace().map(String::from).collect())
    }
}

//! What the reports need to know about a kind of experiment.

use super::built_in::BuiltIn;
use super::family_chart::Measure;
use crate::failure::Result;
use crate::table::Results;
use crate::table::{Catalog, Listing};
use crate::text::words::grouped;

pub trait KindReport: Sync {
    fn section(&self, results: &Results) -> Result<Section>;
    /// The most important first.
    fn key_findings(&self, results: &Results, catalog: &Catalog) -> Result<Vec<KeyFinding>>;
    fn comparison(&self, experiments: &[&Results]) -> Result<BuiltIn>;
    /// What a family of these experiments is compared by.
    fn measure(&self, members: &[Results]) -> Result<Measure>;
    /// The figures to print after a run.
    fn headline(&self, results: &Results) -> Result<Listing>;
}

/// An experiment in words and charts.
pub struct Section {
    pub settings: Vec<String>,
    pub findings: Vec<Finding>,
    /// Always return every chart, even if the tables are empty or missing: their names are listed before a run. Hide one with `show_in_report`.
    pub charts: Vec<BuiltIn>,
}

/// A finding that the report may open with.
pub struct KeyFinding {
    pub text: String,
    /// The name of the chart that shows it.
    pub chart: String,
}

impl KeyFinding {
    pub fn new(text: String, chart: &str) -> Self {
        Self { text, chart: chart.to_owned() }
    }
}

/// What follows the name of one among `all` that are equal.
pub fn among_ties(all: f64) -> String {
    if all > 1.0 { format!(" (one of {} that tie)", grouped(all)) } else { String::new() }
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

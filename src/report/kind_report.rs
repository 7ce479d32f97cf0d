//! What the reports need to know about an experiment, whatever its kind.

use super::chart_spec::BuiltIn;
use crate::error::Result;
use crate::query::{Catalog, ExperimentResults, Value, quote_identifier};
use crate::table::Listing;
use crate::text::format::with_thousands_separators;

pub trait KindReport {
    fn settings(&self) -> Vec<String>;
    /// The most important first.
    fn key_findings(&self) -> Result<Vec<KeyFinding>>;
    fn details(&self) -> Result<Vec<Finding>>;
    /// Every chart, even if the tables are empty or missing: their names are listed before a run.
    fn charts(&self) -> Result<Vec<BuiltIn>>;
    /// The figures to print after a run.
    fn headline(&self) -> Result<Listing>;
    /// From now on, speaks only of the searches with these names.
    fn keep_only(&mut self, _strategies: &[String]) {}
}

/// An experiment's tables, to be asked for facts.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub results: &'a ExperimentResults<'a>,
    pub catalog: &'a Catalog<'a>,
}

impl Tables<'_> {
    /// A table, as SQL names it.
    pub fn name(self, table: &str) -> String {
        quote_identifier(&format!("{}/{table}", self.results.name()))
    }

    /// The first `N` columns of a short answer. Before a run there are none.
    pub fn ask<const N: usize>(self, sql: &str) -> Result<Vec<[Value; N]>> {
        let rows = if self.results.files.is_empty() {
            Vec::new()
        } else {
            self.catalog.query_rows(sql)?
        };
        Ok(rows.iter().filter_map(|row| row.first_chunk().cloned()).collect())
    }

    /// Those of its rows that have a number in each column.
    pub fn numbers<const N: usize>(self, sql: &str) -> Result<Vec<[f64; N]>> {
        let numbers = |row: [Value; N]| row.iter().filter_map(Value::number).collect::<Vec<_>>();
        Ok(self.ask(sql)?.into_iter().filter_map(|row| numbers(row).try_into().ok()).collect())
    }

    /// The first of those.
    pub fn fact<const N: usize>(self, sql: &str) -> Result<Option<[f64; N]>> {
        Ok(self.numbers(sql)?.first().copied())
    }

    /// What follows the name of one among all that tie, which `sql` counts.
    pub fn among_ties(self, sql: &str) -> Result<String> {
        Ok(one_of_ties(self.fact(sql)?.map_or(0, |[all]| all as u64)))
    }
}

pub fn one_of_ties(all: u64) -> String {
    if all > 1 {
        format!(" (one of {} that tie)", with_thousands_separators(all))
    } else {
        String::new()
    }
}

/// An experiment in words.
pub struct Section {
    pub settings: Vec<String>,
    pub findings: Vec<Finding>,
}

/// A finding that the report may open with.
pub struct KeyFinding {
    pub text: String,
    /// The name of the chart that shows it.
    pub chart: String,
    /// Whether the details give the same figures, so that its section need not repeat it.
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

/// The sentences that apply.
pub fn applying<const N: usize>(sentences: [(bool, &str); N]) -> Vec<String> {
    sentences.into_iter().filter(|&(applies, _)| applies).map(|(_, it)| it.to_owned()).collect()
}

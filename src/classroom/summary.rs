//! An assignment's summary, for the terminal and the report: who was dealt to, and the verdicts.

use std::collections::BTreeMap;
use std::path::Path;

use maud::{Markup, html};

use super::handout::{HANDOUT, KEY};
use crate::error::Result;
use crate::query::ExperimentResults;
use crate::results::format::InstanceSource;
use crate::results::format::assignment::{DealCells, GRADEBOOK, MarkCells, ReviewRow, ScoreCells};
use crate::results::manifest::FILE_NAME;
use crate::results::{ExperimentRecord, Record};
use crate::table::Listing;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::verdict::Verdict;

#[derive(Default)]
pub struct AssignmentSummary {
    /// Sentences that name nobody, so the report can include them.
    marked: Vec<String>,
    dealt: Option<String>,
    /// The run's notices, which may name people.
    notices: Vec<String>,
    /// The first rows of `review.csv`. `rows_to_check` counts them all.
    to_check: Listing,
    rows_to_check: usize,
    names_people: bool,
    /// What each file is for, and its name.
    files: Vec<(&'static str, String)>,
}

/// Whether an experiment deals or marks. If so, its search statistics are not reported as findings.
pub fn is_assignment(results: &ExperimentResults) -> bool {
    results.has_table::<MarkCells>() || results.record.settings.contains_key("roster_rows")
}

/// Whether its warnings may quote a person's row of some file.
pub fn may_name_people(record: &ExperimentRecord) -> bool {
    ["from", "answers"].into_iter().any(|key| record.settings.contains_key(key))
}

impl AssignmentSummary {
    /// Lists at most `max_rows` of the marks to check.
    pub fn read(results: &ExperimentResults, max_rows: usize) -> Result<Self> {
        let coverage: InstanceSource = results.settings()?;
        let mut summary = Self { names_people: is_assignment(results), ..Self::default() };
        if results.has_table::<MarkCells>() {
            summary.read_marks(results, &coverage, max_rows)?;
        }
        summary.dealt =
            coverage.roster_rows.map(|people| format!("Dealt to {}.", pluralize(people, "person")));
        summary.notices = results.record.notices.clone();
        let files = [
            (results.has_table::<ScoreCells>(), "Points", ScoreCells::schema().file_name(1)),
            (coverage.assignment.gradebook.is_some(), "To upload", format!("{GRADEBOOK}.csv")),
            (results.has_table::<MarkCells>(), "Verdicts", MarkCells::schema().file_name(1)),
            (summary.rows_to_check > 0, "To look at", ReviewRow::schema().file_name(1)),
            (coverage.assignment.handout.is_some(), "To print", HANDOUT.into()),
            (coverage.assignment.handout.is_some(), "The key", KEY.into()),
            (results.has_table::<DealCells>(), "The deal", DealCells::schema().file_name(1)),
        ];
        summary.files.extend(
            files
                .into_iter()
                .filter_map(|(is_there, purpose, name)| is_there.then_some((purpose, name))),
        );
        Ok(summary)
    }

    fn read_marks(
        &mut self,
        results: &ExperimentResults,
        coverage: &InstanceSource,
        max_rows: usize,
    ) -> Result<()> {
        let mut verdicts: BTreeMap<Verdict, u64> = BTreeMap::new();
        results.for_each_row(|mark: MarkCells| {
            *verdicts.entry(mark.verdict).or_default() += 1;
            Ok(())
        })?;
        let (mut doubtful, mut left_out) = (Vec::new(), 0);
        // Version 0.2 wrote no review.
        if results.has_table::<ReviewRow>() {
            results.for_each_row(|row: ReviewRow| {
                if row.verdict.is_none() {
                    left_out += 1;
                } else {
                    self.rows_to_check += 1;
                    if doubtful.len() < max_rows {
                        doubtful.push(row);
                    }
                }
                Ok(())
            })?;
        }
        let counts = join_list(
            verdicts
                .iter()
                .map(|(verdict, count)| format!("{} {verdict}", with_thousands_separators(count))),
        );
        self.marked.push(format!(
            "Marked {}: {counts}.",
            pluralize(verdicts.values().sum::<u64>(), "question")
        ));
        if left_out > 0 {
            self.marked.push(format!(
                "{} counted for nobody; see review.csv.",
                pluralize(left_out, "submission")
            ));
        }
        let has_several = coverage.assignment.each.is_some()
            || doubtful.iter().any(|row| row.question != Some(1));
        self.to_check = Listing::builder(&doubtful)
            .text("who", |row| row.who.clone())
            .text("question", |row| {
                if has_several { row.question.map(|question| question.to_string()) } else { None }
            })
            .text("answer", |row| row.answer.clone())
            .text("verdict", |row| row.verdict.map(|verdict| verdict.to_string()))
            .text("note", |row| row.note.clone())
            .finish();
        Ok(())
    }

    /// Introduces the rows to check, if there are any.
    fn heading_to_check(&self) -> Option<String> {
        let shown = match self.to_check.row_count() {
            shown if shown < self.rows_to_check => {
                format!(" (the first {shown}; review.csv has them all)")
            }
            _ => String::new(),
        };
        (self.rows_to_check > 0)
            .then(|| format!("{} to look at{shown}:", pluralize(self.rows_to_check, "answer")))
    }

    /// For the terminal. `folder` is the experiment's.
    pub fn to_text(&self, folder: &Path) -> String {
        let mut lines: Vec<_> =
            self.marked.iter().chain(&self.notices).map(|line| format!("  {line}\n")).collect();
        lines.extend(
            self.heading_to_check().map(|heading| format!("\n  {heading}\n{}\n", self.to_check)),
        );
        for (purpose, name) in &self.files {
            lines.push(format!("  {purpose}: {}\n", folder.join(name).display()));
        }
        lines.concat()
    }

    /// How many were marked and dealt to. Reports get shared, so they contain only these counts.
    pub fn counts(&self) -> Vec<String> {
        let to_check = (self.rows_to_check > 0)
            .then(|| format!("{} to look at.", pluralize(self.rows_to_check, "answer")));
        self.marked.iter().cloned().chain(to_check).chain(self.dealt.clone()).collect()
    }

    /// For the report. `folder` is the experiment's, relative to the report.
    pub fn to_html(&self, folder: &str) -> Markup {
        html! {
            @if !self.files.is_empty() {
                h3 { "The assignment" }
                ul {
                    @for sentence in self.counts() { li { (sentence) } }
                    @for (purpose, name) in &self.files {
                        li { (purpose) ": " a href={ (folder) "/" (name) } { (name) } }
                    }
                }
                p {
                    "The files that this report links to, " (FILE_NAME) " and the workbook included, "
                    @if self.names_people { "name people and " }
                    "give solutions away, so open none of them in class."
                }
            }
        }
    }
}

//! What comes first about an assignment: who was dealt what, and how the answers fared.

use std::collections::BTreeMap;
use std::path::Path;

use maud::{Markup, html};

use super::handout::{HANDOUT, KEY};
use crate::classroom::people::name_columns;
use crate::failure::{Failure, Result};
use crate::format::Coverage;
use crate::format::assignment::{DealCells, MarkCells, QUESTION, Role, ScoreCells};
use crate::sheet::column_key;
use crate::store::{Cell, ReadRecord, Record, TableFile};
use crate::table::Listing;
use crate::table::Results;
use crate::text::words::{counted, grouped, listed};
use crate::verdict::Verdict;

#[derive(Default)]
pub struct AssignmentSummary {
    pub sentences: Vec<String>,
    /// The first rows that a person should look at, and how many there are.
    to_check: Listing,
    rows_to_check: usize,
    /// What each file is for, and its name.
    files: Vec<(&'static str, String)>,
}

struct Doubtful {
    who: String,
    question: String,
    mark: MarkCells,
}

impl AssignmentSummary {
    /// Lists at most `most_rows` of the marks to check.
    pub fn read(results: &Results, most_rows: usize) -> Result<Self> {
        let coverage: Coverage = results.settings()?;
        let mut summary = Self::default();
        if let Some(marks) = results.files().find(|file| file.schema.name == MarkCells::TABLE) {
            summary.read_marks(marks, &coverage, most_rows)?;
        }
        summary.sentences.extend(results.record.notices.iter().cloned());
        let files = [
            (results.has::<ScoreCells>(), "Points", ScoreCells::schema().file_name(1)),
            (results.has::<MarkCells>(), "Verdicts", MarkCells::schema().file_name(1)),
            (coverage.assignment.handout.is_some(), "To print", HANDOUT.into()),
            (coverage.assignment.handout.is_some(), "The key", KEY.into()),
            (results.has::<DealCells>(), "The deal", DealCells::schema().file_name(1)),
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
        marks: TableFile,
        coverage: &Coverage,
        most_rows: usize,
    ) -> Result<()> {
        let headers = &marks.schema.columns;
        let own = headers.len().saturating_sub(MarkCells::COLUMNS.len());
        let question = headers.iter().position(|header| header == QUESTION);
        let is_whole = headers[own..] == MarkCells::schema().columns;
        let refusal = |cause: &str| {
            let fix = "`puzzlelab run` the config with --force";
            Failure::at(marks.path().display(), format!("{cause} {fix}"))
        };
        let question = question
            .filter(|_| is_whole)
            .ok_or_else(|| refusal("the manifest lacks some of its columns;"))?;
        let names = names(&headers[..question], coverage);
        let mut verdicts: BTreeMap<Verdict, u64> = BTreeMap::new();
        let mut doubtful = Vec::new();
        marks.each_row(|cells: &[Cell]| {
            let mark = MarkCells::read(&cells[own..]).map_err(|place| {
                let (header, text) = (&headers[own + place], &cells[own + place].text);
                refusal(&format!("`{header}` cannot be {text:?}; put back what was there, or"))
            })?;
            *verdicts.entry(mark.verdict).or_default() += 1;
            self.rows_to_check += usize::from(mark.needs_an_eye());
            if mark.needs_an_eye() && doubtful.len() < most_rows {
                let who =
                    Vec::from_iter(names.iter().map(|&place| cells[place].text.as_str())).join(" ");
                doubtful.push(Doubtful { who, question: cells[question].text.clone(), mark });
            }
            Ok(())
        })?;
        let counts =
            listed(verdicts.iter().map(|(verdict, count)| format!("{} {verdict}", grouped(count))));
        self.sentences.push(format!(
            "Marked {}: {counts}.",
            counted(verdicts.values().sum::<u64>(), "question")
        ));
        let has_several =
            coverage.assignment.each.is_some() || doubtful.iter().any(|row| row.question != "1");
        self.to_check = Listing::of(&doubtful)
            .text("who", |row| Some(row.who.clone()))
            .text("question", |row| has_several.then(|| row.question.clone()))
            .text("answer", |row| row.mark.answer.clone())
            .text("verdict", |row| Some(row.mark.verdict.to_string()))
            .text("note", |row| row.mark.note.clone())
            .finish();
        Ok(())
    }

    /// Introduces the rows to check, if there are any.
    fn heading_to_check(&self) -> Option<String> {
        let shown = match self.to_check.rows() {
            shown if shown < self.rows_to_check => {
                format!(" (the first {shown}; marks.csv has them all)")
            }
            _ => String::new(),
        };
        (self.rows_to_check > 0)
            .then(|| format!("{} to look at{shown}:", counted(self.rows_to_check, "answer")))
    }

    /// For the terminal. `folder` is the experiment's.
    pub fn to_text(&self, folder: &Path) -> String {
        let mut lines = Vec::from_iter(self.sentences.iter().map(|it| format!("  {it}\n")));
        lines.extend(
            self.heading_to_check().map(|heading| format!("\n  {heading}\n{}\n", self.to_check)),
        );
        for (purpose, name) in &self.files {
            lines.push(format!("  {purpose}: {}\n", folder.join(name).display()));
        }
        lines.extend(
            (!self.is_empty()).then(|| "\n  About the puzzles that are handed out:\n".to_owned()),
        );
        lines.concat()
    }

    /// For the report. `folder` is the experiment's, from there.
    pub fn to_html(&self, folder: &str) -> Markup {
        html! {
            @if !self.is_empty() {
                h3 { "The assignment" }
                ul {
                    @for sentence in &self.sentences { li { (sentence) } }
                    @for (purpose, name) in &self.files {
                        li { (purpose) ": " a href={ (folder) "/" (name) } { (name) } }
                    }
                }
                @if let Some(heading) = self.heading_to_check() {
                    h3 { (heading) } div.listing { (self.to_check.to_html()) }
                }
                p {
                    "The rest of this section is about the puzzles that are handed out, not the answers."
                }
            }
        }
    }

    fn is_empty(&self) -> bool {
        self.sentences.is_empty() && self.files.is_empty()
    }
}

/// The columns that say who a row is about.
fn names(headers: &[String], coverage: &Coverage) -> Vec<usize> {
    let given = |role: Role| {
        let mut given = coverage.assignment.columns.get(&role)?.iter();
        given.find_map(|name| {
            headers.iter().position(|header| column_key(header) == column_key(name))
        })
    };
    match given(Role::Name).map_or_else(|| name_columns(headers), |place| vec![place]) {
        names if names.is_empty() => {
            given(Role::Id).map_or_else(|| (0..headers.len().min(2)).collect(), |id| vec![id])
        }
        names => names,
    }
}

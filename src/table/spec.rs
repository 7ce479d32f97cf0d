//! A `[table.NAME]` of a config: its question, its words, and its files.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::listing::Listing;
use super::style::Style;
use crate::error::{Error, Result};
use crate::query::{FOLDER, QueryMode, QueryOptions, Question, Table, is_bias_warning};
use crate::results::{DefinitionRecord, StagingArea, record_path};
use crate::text::format::{pluralize, with_thousands_separators};
use crate::text::latex::Requirement;
use crate::text::named::named_enum;

/// The limit for a table that is to be pasted into a document.
const MAX_TYPESET_ROWS: usize = 10_000;

named_enum! {
    pub enum TableFormat {
        Tex = "tex",
        Markdown = "md",
        Values = "values",
    }
}

impl TableFormat {
    fn extension(self) -> &'static str {
        match self {
            Self::Tex => "tex",
            Self::Markdown => "md",
            Self::Values => "values.tex",
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TableSpec {
    #[serde(skip)]
    pub name: String,
    /// The prefix of its error messages.
    #[serde(skip)]
    pub location: String,
    #[serde(flatten)]
    pub question: Question,
    pub title: Option<String>,
    #[serde(flatten)]
    pub style: Style,
    pub formats: Vec<TableFormat>,
    /// Whether it is only an input to other tables.
    #[serde(rename = "hidden")]
    pub is_hidden: bool,
    /// Whether `like` gave it its labels, which then need not all be used.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inherits_labels: bool,
}

/// A user-defined table, with its rows.
pub struct UserTable<'a> {
    pub spec: &'a TableSpec,
    pub table: Table,
    /// Whether it compares searches over different starts, so that none may be called the best.
    is_biased: bool,
}

pub fn csv_path(folder: &str, name: &str) -> String {
    record_path(Some(folder), &format!("{name}.csv"))
}

impl TableSpec {
    pub fn from_record(record: &DefinitionRecord) -> Result<Self> {
        let location = format!("table.{}", record.name);
        Ok(Self { name: record.name.clone(), location, ..record.settings()? })
    }

    pub fn heading(&self) -> &str {
        self.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&self.name)
    }

    pub fn csv_path(&self) -> String {
        csv_path(FOLDER, &self.name)
    }

    fn path(&self, format: TableFormat) -> String {
        format!("{FOLDER}/{}.{}", self.name, format.extension())
    }

    /// The paths of all its files.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        [self.csv_path()].into_iter().chain(self.formats.iter().map(|&format| self.path(format)))
    }

    /// As [`Question::answer`], under the table's name.
    pub fn answer(&self, options: QueryOptions) -> Result<Option<Table>> {
        let answer = self.question.answer(options).map_err(|error| error.or_at(&self.location))?;
        let Some(mut table) = answer else { return Ok(None) };
        // Without rows, `across` makes no columns.
        if options.mode == QueryMode::Check || table.row_count() > 0 {
            self.check_style(&table)?;
        }
        table.name.clone_from(&self.name);
        Ok(Some(table))
    }

    pub fn check_style(&self, answer: &Table) -> Result<()> {
        self.style.check(answer).map_err(|cause| Error::at(&self.location, cause))
    }

    /// The question's warnings, and those about how `answer` is shown. Each names the table.
    pub fn warnings(&self, answer: &Table, question_warnings: &[String]) -> Result<Vec<String>> {
        let style_warnings = match answer.row_count() {
            0 => vec![NO_ROWS_WARNING.into()],
            _ if self.inherits_labels => Vec::new(),
            _ => self.style.warnings(answer)?,
        };
        let all = question_warnings.iter().chain(&style_warnings);
        Ok(all.map(|warning| format!("table.{}: {warning}", self.name)).collect())
    }
}

pub const NO_ROWS_WARNING: &str = "it has no rows; check the condition, in which text goes in single \
                           quotes and its letter case counts";

impl<'a> UserTable<'a> {
    pub fn new(spec: &'a TableSpec, table: Table, record: &DefinitionRecord) -> Self {
        let mut warnings = record.answer.iter().flat_map(|answer| &answer.warnings);
        Self { spec, table, is_biased: warnings.any(|warning| is_bias_warning(warning)) }
    }

    pub fn layout(&self) -> Result<Layout> {
        let mut style = self.spec.style.clone();
        style.best.take_if(|_| self.is_biased);
        let mut layout = Layout::styled(&self.table, &style)?;
        layout.is_biased = self.is_biased;
        Ok(layout)
    }

    pub fn listing(&self, max_rows: usize) -> Result<Listing> {
        Listing::from_layout(&self.layout()?, max_rows)
    }

    /// Drafts the files that `formats` asks for, and returns warnings about them.
    pub fn draft_formats(&self, drafts: &StagingArea) -> Vec<String> {
        let draft = |&format: &TableFormat| {
            drafts.stage_with(None, &self.spec.path(format), |path| self.write(format, path))
        };
        self.spec.formats.iter().filter_map(draft).flatten().collect()
    }

    fn write(&self, format: TableFormat, path: &Path) -> Result<Option<String>> {
        if self.table.row_count() > MAX_TYPESET_ROWS as u64 {
            let (rows, max) = (
                pluralize(self.table.row_count(), "row"),
                with_thousands_separators(MAX_TYPESET_ROWS),
            );
            let extension = format.extension();
            return Err(Error::at(
                &self.spec.location,
                format!(
                    "it has {rows}, and a .{extension} file takes {max}; set a `limit`, or remove \
                     `formats`"
                ),
            ));
        }
        let (layout, title) = (self.layout()?, self.spec.title.as_deref());
        let listing = Listing::from_layout(&layout, MAX_TYPESET_ROWS)?;
        let text = match format {
            TableFormat::Tex => listing.to_latex(title),
            TableFormat::Markdown => Ok(listing.to_markdown(title)),
            TableFormat::Values => listing.to_latex_values(&self.spec.name, &layout),
        };
        let text = text.map_err(|error| error.or_at(&self.spec.location))?;
        std::fs::write(path, text).map_err(Error::cannot_write(path))?;
        Ok(match (format, listing.latex_requirement()) {
            (TableFormat::Tex | TableFormat::Values, Requirement::XeLatex(letter)) => {
                Some(format!(
                    "{}: pdfLaTeX cannot set {letter:?}; compile it with XeLaTeX, in a font that has that letter",
                    self.spec.path(format)
                ))
            }
            _ => None,
        })
    }
}

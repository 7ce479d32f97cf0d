//! A `[table.NAME]` of a config: its question, its words, and its files.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::engine::{Effort, QueryOptions};
use super::listing::{Layout, Listing, Style};
use super::question::Question;
use super::source::Table;
use crate::failure::{Failure, Result};
use crate::store::{Dialect, Drafts, FileRecord, OwnRecord, Ready, Role, path_in};
use crate::text::latex::Needs;
use crate::text::named::named_enum;
use crate::text::words::{counted, grouped};

pub const FOLDER: &str = "tables";
/// Of a table that is to be pasted into a document.
const MOST_TYPESET_ROWS: usize = 10_000;

named_enum! {
    pub enum TableFormat {
        Tex = "tex",
        Markdown = "md",
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TableSpec {
    #[serde(skip)]
    pub name: String,
    /// What its errors start with.
    #[serde(skip)]
    pub place: String,
    #[serde(flatten)]
    pub question: Question,
    pub title: Option<String>,
    #[serde(flatten)]
    pub style: Style,
    pub formats: Vec<TableFormat>,
    /// Whether it only feeds others.
    #[serde(rename = "hidden")]
    pub is_hidden: bool,
}

/// A table of the user's own, with its rows.
pub struct OwnTable<'a> {
    pub spec: &'a TableSpec,
    pub table: Table,
}

pub fn csv_path(folder: &str, name: &str) -> String {
    path_in(Some(folder), &format!("{name}.csv"))
}

impl TableSpec {
    pub fn of_record(record: &OwnRecord) -> Result<Self> {
        let (name, place) = (record.name.clone(), format!("table.{}", record.name));
        Ok(Self { name, place, ..record.settings()? })
    }

    pub fn heading(&self) -> &str {
        self.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&self.name)
    }

    pub fn csv_path(&self) -> String {
        csv_path(FOLDER, &self.name)
    }

    fn path(&self, format: TableFormat) -> String {
        format!("{FOLDER}/{}.{format}", self.name)
    }

    /// The paths of all its files.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        [self.csv_path()].into_iter().chain(self.formats.iter().map(|&format| self.path(format)))
    }

    /// As [`Question::answer`], with warnings that name the table.
    pub fn answer(&self, options: QueryOptions) -> Result<Option<Table>> {
        let answer = self.question.answer(options).map_err(|it| it.within(&self.place))?;
        let Some(mut table) = answer else { return Ok(None) };
        table.name.clone_from(&self.name);
        let mut warnings = std::mem::take(&mut table.warnings);
        // Without rows, `across` makes no columns.
        if options.effort == Effort::Check || table.rows() > 0 {
            self.style.check(&table).map_err(|cause| Failure::at(&self.place, cause))?;
        }
        if options.effort == Effort::Answer {
            if table.rows() == 0 {
                warnings.push(NO_ROWS.into());
            } else {
                warnings.extend(self.style.warnings(&table)?);
            }
            table.warnings =
                warnings.iter().map(|it| format!("table.{}: {it}", self.name)).collect();
        }
        Ok(Some(table))
    }
}

pub const NO_ROWS: &str = "it has no rows; check the condition, in which text goes in single \
                           quotes and its letter case counts";

impl Table {
    /// Drafts `folder/NAME.csv`. Returns that file as a table, and what the manifest says of it.
    pub fn draft_own(
        &self,
        drafts: &Drafts,
        folder: &str,
        dialect: Dialect,
    ) -> Result<(Self, OwnRecord, Ready)> {
        let drafted = self.draft(&drafts.path(&self.name), &self.name, dialect)?;
        let mut ready = Ready::table(&drafted, Role::Drawn, None).remove(0);
        let meanings = self.columns.iter().map(|column| column.meaning.clone());
        let file = [&ready.record].into_iter();
        let stored = Self::of_files(&drafted.folder, &drafted.schema, meanings.clone(), file);
        let stored =
            Self { key_columns: self.key_columns, columns: self.columns.clone(), ..stored };
        ready.record = FileRecord { path: csv_path(folder, &self.name), ..ready.record };
        let record = OwnRecord {
            name: self.name.clone(),
            warnings: self.warnings.clone(),
            meanings: meanings.map(Option::unwrap_or_default).collect(),
            origins: self.columns.iter().map_while(|column| column.origin.clone()).collect(),
            key_columns: self.key_columns,
            settings: toml::Table::new(),
            schema: Some(drafted.schema),
        };
        Ok((stored, record, ready))
    }
}

impl OwnTable<'_> {
    pub fn layout(&self) -> Result<Layout> {
        Layout::styled(&self.table, &self.spec.style)
    }

    pub fn listing(&self, most_rows: usize) -> Result<Listing> {
        Listing::of_table(&self.layout()?, most_rows)
    }

    /// Drafts the files that `formats` asks for, and returns warnings about them.
    pub fn draft_formats(&self, drafts: &Drafts) -> Vec<String> {
        let draft = |&format: &TableFormat| {
            drafts.attempt(None, &self.spec.path(format), |path| self.write(format, path))
        };
        self.spec.formats.iter().filter_map(draft).flatten().collect()
    }

    fn write(&self, format: TableFormat, path: &Path) -> Result<Option<String>> {
        if self.table.rows() > MOST_TYPESET_ROWS as u64 {
            let (rows, most) = (counted(self.table.rows(), "row"), grouped(MOST_TYPESET_ROWS));
            return Err(Failure::at(
                &self.spec.place,
                format!(
                    "it has {rows}, and a .{format} file takes {most}; set a `limit`, or remove \
                     `formats`"
                ),
            ));
        }
        let (listing, title) = (self.listing(MOST_TYPESET_ROWS)?, self.spec.title.as_deref());
        let text = match format {
            TableFormat::Tex => listing.to_latex(title),
            TableFormat::Markdown => listing.to_markdown(title),
        };
        std::fs::write(path, text).map_err(Failure::writing(path))?;
        Ok(match (format, listing.latex_needs()) {
            (TableFormat::Tex, Needs::XeLatex(letter)) => Some(format!(
                "{}: pdfLaTeX cannot set {letter:?}; compile it with XeLaTeX, in a font that has that letter",
                self.spec.path(format)
            )),
            _ => None,
        })
    }
}

//! Checking the user's own tables and figures, and making their files.

use std::collections::HashSet;
use std::path::Path;

use super::{Id, UserOutputs};
use crate::console::Verbosity;
use crate::failure::{Failure, Result};
use crate::figure::{self, Figure, OwnFigure, Pictures, Points};
use crate::report;
use crate::store::{Drafts, Manifest, OwnRecord};
use crate::table::{self, Catalog, Effort, OwnTable, QueryOptions, Table, TableSpec, csv_path};

/// Why a table has no rows to read.
const BELOW: &str = "a table can read only those above it; move it up";
const FAILED: &str = "it has an error of its own; correct that first";

/// What making them gave.
#[derive(Default)]
pub struct Made<'a> {
    pub tables: Vec<OwnTable<'a>>,
    pub figures: Vec<OwnFigure>,
    pub table_records: Vec<OwnRecord>,
    pub figure_records: Vec<OwnRecord>,
    pub warnings: Vec<String>,
    /// The paths of the files that stay as they are.
    pub kept: HashSet<String>,
}

pub struct Maker<'a> {
    pub dir: &'a Path,
    pub manifest: &'a Manifest,
    pub drafts: &'a Drafts,
    pub pictures: &'a Pictures<'a>,
    /// Whether a CSV file stays if it would have the same rows, or if its source has gone.
    pub is_redrawing: bool,
    pub verbosity: Verbosity,
}

impl UserOutputs {
    fn catalog<'a>(&self, dir: &'a Path, manifest: &'a Manifest) -> Catalog<'a> {
        let mut catalog = Catalog::new(dir, manifest, &self.base);
        self.tables.iter().for_each(|spec| catalog.set(&spec.name, Err(BELOW)));
        catalog
    }

    /// Finds what faults it can from the columns of the `planned` tables alone.
    pub fn check(&self, planned: &Manifest) -> Result<()> {
        let mut catalog = self.catalog(&self.base, planned);
        // The columns of `across` depend on the rows.
        let spread = HashSet::<_>::from_iter(
            self.tables
                .iter()
                .filter(|it| it.question.across.is_some())
                .map(|it| Id::table(&it.name)),
        );
        let unknown = self.following(|item| spread.iter().any(|id| item.reads(id)));
        for spec in self.tables.iter().filter(|it| !unknown.contains(&Id::table(&it.name))) {
            let options = QueryOptions::quiet(&catalog, Effort::Check);
            if let Some(table) = spec.answer(options)? {
                catalog.set(&spec.name, Ok(table));
            }
        }
        let options = QueryOptions::quiet(&catalog, Effort::Check);
        for figure in self.figures.iter().filter(|it| !unknown.contains(&Id::figure(&it.name))) {
            match &figure.like {
                // Which columns a built-in chart has depends on the rows too.
                Some(like) => drop(report::built_in(&self.base, planned, like)?),
                None => drop(figure.points(options)?),
            }
        }
        Ok(())
    }

    /// Drafts every file. One that fails does not stop the others.
    pub fn make(&self, maker: &Maker) -> Result<Made<'_>> {
        let mut catalog = self.catalog(maker.dir, maker.manifest);
        let mut made = Made::default();
        for spec in &self.tables {
            let result = maker.table(spec, &catalog, &mut made);
            let (readable, record) =
                maker.drafts.noting_failure(None, &spec.csv_path(), result).unzip();
            catalog.set(&spec.name, readable.ok_or(FAILED));
            let record = made.entered("table", &spec.name, spec, record)?;
            made.table_records.push(record);
        }
        for figure in &self.figures {
            let result = maker.figure(figure, &catalog, &mut made);
            let record =
                maker.drafts.noting_failure(None, &csv_path(figure::FOLDER, &figure.name), result);
            let record = made.entered("figure", &figure.name, figure, record)?;
            made.figure_records.push(record);
        }
        Ok(made)
    }
}

impl Made<'_> {
    /// Collects the warnings of a table or figure, and returns its record for the manifest.
    fn entered(
        &mut self,
        noun: &str,
        name: &str,
        spec: impl serde::Serialize,
        record: Option<OwnRecord>,
    ) -> Result<OwnRecord> {
        match &record {
            Some(record) => self.warnings.extend(record.warnings.iter().cloned()),
            None => self.warnings.push(format!("{noun}.{name} has an error, so it is left out")),
        }
        let settings = toml::Table::try_from(spec).map_err(Failure::new)?;
        Ok(OwnRecord { name: name.to_owned(), settings, ..record.unwrap_or_default() })
    }
}

impl Maker<'_> {
    /// The CSV file of an earlier run, if that is to stand in for `sources` that have gone.
    fn stand_in(
        &self,
        folder: &str,
        name: &str,
        sources: &[String],
        catalog: &Catalog,
        made: &mut Made,
    ) -> Result<Option<(Table, OwnRecord)>> {
        let records =
            if folder == table::FOLDER { &self.manifest.tables } else { &self.manifest.figures };
        let Some(record) = records.iter().find(|record| self.is_redrawing && record.name == name)
        else {
            return Ok(None);
        };
        let stored = Table::of_record(self.dir, self.manifest, folder, record)
            .filter(|it| !it.lacks_a_file());
        let Some(stored) = stored.filter(|_| sources.iter().any(|source| catalog.has_lost(source)))
        else {
            return Ok(None);
        };
        let path = csv_path(folder, name);
        made.warnings.push(format!(
            "{path}: a table that it was made from has gone, so it is shown as it is"
        ));
        made.warnings.extend(stored.changes()?);
        made.kept.insert(path);
        Ok(Some((stored, record.clone())))
    }

    /// Drafts a CSV file. Returns it as a table, and its record.
    fn save(&self, table: &Table, folder: &str, made: &mut Made) -> Result<(Table, OwnRecord)> {
        let (written, record, ready) =
            table.draft_own(self.drafts, folder, self.manifest.output.csv)?;
        if self.is_redrawing
            && self.manifest.files.contains(&ready.record)
            && self.dir.join(&ready.record.path).exists()
        {
            made.kept.insert(ready.record.path);
        } else {
            self.drafts.add(ready);
        }
        Ok((written, record))
    }

    /// Returns the table as later ones read it, and its record.
    fn table<'s>(
        &self,
        spec: &'s TableSpec,
        catalog: &Catalog,
        made: &mut Made<'s>,
    ) -> Result<(Table, OwnRecord)> {
        let (table, saved) = match self.stand_in(
            table::FOLDER,
            &spec.name,
            &spec.question.sources(),
            catalog,
            made,
        )? {
            Some(saved) => (saved.0.clone(), saved),
            None => {
                let options = QueryOptions {
                    catalog,
                    effort: Effort::Answer,
                    verbosity: self.verbosity,
                    name: &spec.name,
                };
                let answer = spec.answer(options)?.unwrap_or_default();
                let saved = self.save(&answer, table::FOLDER, made)?;
                (answer, saved)
            }
        };
        let own = OwnTable { spec, table };
        own.draft_formats(self.drafts);
        made.tables.push(own);
        Ok(saved)
    }

    fn figure(&self, figure: &Figure, catalog: &Catalog, made: &mut Made) -> Result<OwnRecord> {
        let model = figure
            .like
            .as_ref()
            .map(|like| report::built_in(self.dir, self.manifest, like))
            .transpose()?;
        let whole = model
            .map_or_else(|| figure.clone(), |model| figure.over(model))
            .within(&self.manifest.output);
        let (drawn, record) =
            match self.stand_in(figure::FOLDER, &figure.name, &figure.sources(), catalog, made)? {
                Some((stored, record)) => {
                    (whole.draw(&Points::from(stored), self.pictures.fonts)?, record)
                }
                None => {
                    let options = QueryOptions {
                        catalog,
                        effort: Effort::Answer,
                        verbosity: self.verbosity,
                        name: &figure.name,
                    };
                    let drawn = whole.draw(&whole.points(options)?, self.pictures.fonts)?;
                    let (_, record) = self.save(&drawn.table, figure::FOLDER, made)?;
                    (drawn, record)
                }
            };
        self.pictures.add(None, &format!("{}/{}", figure::FOLDER, figure.name), &whole, &drawn.svg);
        made.figures.push(OwnFigure { figure: whole, drawn });
        Ok(record)
    }
}

//! Checking the user's own tables and figures, and making their files.

use std::collections::HashSet;
use std::path::Path;

use super::{UserOutputs, is_own_table};
use crate::console::Verbosity;
use crate::failure::{Failure, Result};
use crate::figure::{self, Figure, OwnFigure, Pictures, Points};
use crate::report;
use crate::run::publish::Scope;
use crate::store::manifest::VERSION;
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
    pub scope: &'a Scope,
    pub verbosity: Verbosity,
}

impl UserOutputs {
    fn catalog<'a>(&'a self, manifest: &'a Manifest) -> Catalog<'a> {
        let mut catalog = Catalog::new(&self.dir, manifest, &self.base);
        self.tables.iter().for_each(|spec| catalog.set(&spec.name, Err(BELOW)));
        catalog
    }

    /// Finds what faults it can from the columns of the `planned` tables alone.
    pub fn check(&self, planned: &Manifest) -> Result<()> {
        let mut catalog = self.catalog(planned);
        // The columns of `across` depend on the rows.
        let spread = self.tables.iter().filter(|it| it.question.across.is_some());
        let unknown =
            self.readers(|source| spread.clone().any(|it| is_own_table(source, &it.name)));
        for spec in self.tables.iter().filter(|it| !unknown.tables.contains(&it.name)) {
            let options = QueryOptions::quiet(&catalog, Effort::Check);
            if let Some(table) = spec.answer(options)? {
                catalog.set(&spec.name, Ok(table));
            }
        }
        let options = QueryOptions::quiet(&catalog, Effort::Check);
        for figure in self.figures.iter().filter(|it| !unknown.figures.contains(&it.name)) {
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
        let mut made = Made::default();
        if let Scope::Figures { unchanged } = maker.scope {
            let catalog = Catalog::of_folder(&self.dir, maker.manifest, &self.base);
            made.table_records.clone_from(&maker.manifest.tables);
            for figure in &self.figures {
                match unchanged.iter().find(|record| record.name == figure.name) {
                    Some(record) => made.figure_records.push(record.clone()),
                    None => maker.enter_figure(figure, &catalog, &mut made)?,
                }
            }
            return Ok(made);
        }
        let mut catalog = self.catalog(maker.manifest);
        for spec in &self.tables {
            let result = maker.table(spec, &catalog, &mut made);
            let (readable, record) =
                maker.drafts.noting_failure(None, &spec.csv_path(), result).unzip();
            catalog.set(&spec.name, readable.ok_or(FAILED));
            let record = made.entered("table", &spec.name, spec, record)?;
            made.table_records.push(record);
        }
        self.figures
            .iter()
            .try_for_each(|figure| maker.enter_figure(figure, &catalog, &mut made))?;
        Ok(made)
    }
}

impl Made<'_> {
    pub fn has_failures(&self) -> bool {
        self.table_records.iter().chain(&self.figure_records).any(|record| record.schema.is_none())
    }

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
            None => self.warnings.push(format!("{noun}.{name} has an error, so it was not made")),
        }
        let settings = toml::Table::try_from(spec).map_err(Failure::new)?;
        Ok(OwnRecord { name: name.to_owned(), settings, ..record.unwrap_or_default() })
    }
}

/// A table or figure as an earlier run left it.
struct Earlier<'a> {
    folder: &'a str,
    record: Option<&'a OwnRecord>,
    has_lost_a_source: bool,
}

impl Maker<'_> {
    fn options<'o>(&self, catalog: &'o Catalog, name: &'o str) -> QueryOptions<'o> {
        QueryOptions { catalog, effort: Effort::Answer, verbosity: self.verbosity, name }
    }

    /// What `plot` shows in place of an answer that it can no longer work out: the earlier CSV file.
    fn stand_in(
        &self,
        earlier: Earlier,
        failure: Failure,
        made: &mut Made,
    ) -> Result<(Table, OwnRecord)> {
        let Earlier { folder, record: Some(record), has_lost_a_source } = earlier else {
            return Err(failure);
        };
        let stored = Table::of_record(self.dir, self.manifest, folder, record)
            .filter(|it| !it.lacks_a_file());
        let (Some(stored), Scope::Plot) = (stored, self.scope) else { return Err(failure) };
        let path = csv_path(folder, &record.name);
        made.warnings.push(match &self.manifest.version {
            _ if has_lost_a_source => {
                format!("{path}: a table that it was made from has gone, so it is shown as it is")
            }
            version if version != VERSION => {
                format!(
                    "{path} is shown as version {version} wrote it, but this version refuses \
                     its question: {failure}"
                )
            }
            _ => return Err(failure),
        });
        made.warnings.extend(stored.changes()?);
        made.kept.insert(path);
        Ok((stored, record.clone()))
    }

    /// Drafts a CSV file. Returns it as a table, and its record.
    fn save(&self, table: &Table, folder: &str) -> Result<(Table, OwnRecord)> {
        let (written, record, ready) =
            table.draft_own(self.drafts, folder, self.manifest.output.csv)?;
        self.drafts.add(ready);
        Ok((written, record))
    }

    /// Returns the table as later ones read it, and its record.
    fn table<'s>(
        &self,
        spec: &'s TableSpec,
        catalog: &Catalog,
        made: &mut Made<'s>,
    ) -> Result<(Table, OwnRecord)> {
        let (table, mut record) = match spec.answer(self.options(catalog, &spec.name)) {
            Ok(answer) => self.save(&answer.unwrap_or_default(), table::FOLDER)?,
            Err(failure) => {
                let earlier = Earlier {
                    folder: table::FOLDER,
                    record: self.manifest.tables.iter().find(|it| it.name == spec.name),
                    has_lost_a_source: catalog.has_lost_any(&spec.question.sources()),
                };
                self.stand_in(earlier, failure, made)?
            }
        };
        let own = OwnTable { spec, table: table.clone() };
        record.warnings.extend(own.draft_formats(self.drafts));
        record.warnings.dedup();
        if !spec.is_hidden {
            made.tables.push(own);
        }
        Ok((table, record))
    }

    fn enter_figure(&self, figure: &Figure, catalog: &Catalog, made: &mut Made) -> Result<()> {
        let result = self.figure(figure, catalog, made);
        let record =
            self.drafts.noting_failure(None, &csv_path(figure::FOLDER, &figure.name), result);
        let record = made.entered("figure", &figure.name, figure, record)?;
        made.figure_records.push(record);
        Ok(())
    }

    fn figure(&self, figure: &Figure, catalog: &Catalog, made: &mut Made) -> Result<OwnRecord> {
        let options = self.options(catalog, &figure.name);
        let whole = report::completed(figure, self.dir, self.manifest, options)?;
        let (drawn, record) = match whole.points(options) {
            Ok(points) => {
                let drawn = whole.draw(&points, self.pictures.fonts)?;
                let (_, record) = self.save(&drawn.table, figure::FOLDER)?;
                (drawn, record)
            }
            Err(failure) => {
                let earlier = Earlier {
                    folder: figure::FOLDER,
                    record: self.manifest.figures.iter().find(|it| it.name == figure.name),
                    has_lost_a_source: catalog.has_lost_any(&figure.sources()),
                };
                let (stored, record) = self.stand_in(earlier, failure, made)?;
                (whole.draw(&Points::from(stored), self.pictures.fonts)?, record)
            }
        };
        self.pictures.add(None, &format!("{}/{}", figure::FOLDER, figure.name), &whole, &drawn.svg);
        made.figures.push(OwnFigure { figure: whole, drawn });
        Ok(record)
    }
}

//! Writes the files of the user's tables and figures to the staging area.

use std::collections::HashSet;

use super::definitions::UserOutputs;
use super::parallel;
use crate::console::Verbosity;
use crate::error::{Error, Result};
use crate::figure::{
    Figure, Pictures, Points, UserFigure, {self},
};
use crate::query::{AnswerCache, Catalog, QueryMode, QueryOptions, Table};
use crate::report;
use crate::results::manifest::VERSION;
use crate::results::{
    AnswerRecord, Checksum, DefinitionRecord, EditPolicy, FileRecord, Manifest, StagingArea,
};
use crate::run::scope::Scope;
use crate::run::sizes::spreadsheet_warning;
use crate::table::{
    TableSpec, UserTable, csv_path, {self},
};

/// Why a table has no rows to read.
const FAILED: &str = "it has an error of its own; correct that first";

/// What making them gave.
#[derive(Default)]
pub struct Made<'a> {
    pub tables: Vec<UserTable<'a>>,
    pub figures: Vec<UserFigure>,
    pub table_records: Vec<DefinitionRecord>,
    pub figure_records: Vec<DefinitionRecord>,
    pub warnings: Vec<String>,
    /// The paths of the files that stay as they are.
    pub kept: HashSet<String>,
}

#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub own: &'a UserOutputs,
    pub manifest: &'a Manifest,
    pub drafts: &'a StagingArea,
    pub pictures: &'a Pictures<'a>,
    /// For the questions behind figures. A table's answer is kept in its own file.
    pub cache: &'a AnswerCache,
    pub scope: &'a Scope,
    pub edits: EditPolicy,
    pub verbosity: Verbosity,
}

impl UserOutputs {
    /// Drafts every file, several at once. One that fails does not stop the others, and one that
    /// reads a table waits for it.
    pub fn make(&self, maker: &Maker) -> Result<Made<'_>> {
        let (catalog, tables, unchanged) = match maker.scope {
            Scope::Figures { unchanged } => (
                Catalog::from_folder(&self.dir, maker.manifest, &self.base),
                &[][..],
                &unchanged[..],
            ),
            _ => (self.catalog(maker.manifest), &self.tables[..], &[][..]),
        };
        let for_figures = catalog.with_cache(maker.cache);
        let make_one = |index: usize| -> Result<Made> {
            let mut made = Made::default();
            match tables.get(index) {
                Some(spec) => maker.enter_table(spec, index, &catalog, &mut made)?,
                None => {
                    let figure = &self.figures[index - tables.len()];
                    match unchanged.iter().find(|record| record.name == figure.name) {
                        Some(record) => {
                            let files = Table::from_record(
                                &self.dir,
                                maker.manifest,
                                figure::FOLDER,
                                record,
                            );
                            files.inspect(|files| made.keep_files_of(files));
                            made.figure_records.push(record.clone());
                        }
                        None => maker.enter_figure(figure, &for_figures, &mut made)?,
                    }
                }
            }
            Ok(made)
        };
        let mut all = Made::default();
        if let Scope::Figures { .. } = maker.scope {
            all.table_records.clone_from(&maker.manifest.tables);
        }
        for made in parallel::in_order(tables.len() + self.figures.len(), make_one) {
            all.append(made?);
        }
        Ok(all)
    }
}

impl Made<'_> {
    pub fn has_failures(&self) -> bool {
        self.table_records.iter().chain(&self.figure_records).any(|record| record.schema.is_none())
    }

    fn append(&mut self, other: Self) {
        self.tables.extend(other.tables);
        self.figures.extend(other.figures);
        self.table_records.extend(other.table_records);
        self.figure_records.extend(other.figure_records);
        self.warnings.extend(other.warnings);
        self.kept.extend(other.kept);
    }

    fn keep_files_of(&mut self, table: &Table) {
        self.kept.extend(table.file_records().map(|file| file.path.clone()));
    }

    /// Collects the warnings of a table or figure, and returns its record for the manifest.
    fn entered(
        &mut self,
        noun: &str,
        name: &str,
        spec: impl serde::Serialize,
        record: Option<DefinitionRecord>,
    ) -> Result<DefinitionRecord> {
        match &record {
            Some(record) => self.warnings.extend(record.warnings.iter().cloned()),
            None => self.warnings.push(format!("{noun}.{name} has an error, so it was not made")),
        }
        let settings = toml::Table::try_from(spec).map_err(Error::new)?;
        Ok(DefinitionRecord { name: name.to_owned(), settings, ..record.unwrap_or_default() })
    }
}

/// A table or figure as an earlier run left it.
struct Earlier<'a> {
    folder: &'a str,
    record: Option<&'a DefinitionRecord>,
    has_lost_a_source: bool,
}

/// Marks a table as failed unless it has been set, so that even a panic leaves no reader waiting.
struct Promise<'a>(&'a Catalog<'a>, usize);

impl Drop for Promise<'_> {
    fn drop(&mut self) {
        self.0.set_user_table(self.1, Err(FAILED));
    }
}

impl Maker<'_> {
    fn options<'o>(&self, catalog: &'o Catalog, name: &'o str) -> QueryOptions<'o> {
        QueryOptions { catalog, mode: QueryMode::Answer, verbosity: self.verbosity, name }
    }

    /// What `plot` shows in place of an answer that it can no longer work out: the earlier CSV file.
    fn stand_in(
        &self,
        earlier: Earlier,
        error: Error,
        made: &mut Made,
    ) -> Result<(Table, DefinitionRecord)> {
        let Earlier { folder, record: Some(record), has_lost_a_source } = earlier else {
            return Err(error);
        };
        let stored = Table::from_record(&self.own.dir, self.manifest, folder, record)
            .filter(|it| !it.has_missing_file());
        let (Some(stored), Scope::Plot) = (stored, self.scope) else { return Err(error) };
        let path = csv_path(folder, &record.name);
        made.warnings.push(match &self.manifest.version {
            _ if has_lost_a_source => {
                format!("{path}: a table that it was made from has gone, so it is shown as it is")
            }
            version if version != VERSION => {
                format!(
                    "{path} is shown as version {version} wrote it, but this version refuses \
                     its question: {error}"
                )
            }
            _ => return Err(error),
        });
        made.warnings.extend(stored.edit_warnings()?);
        made.keep_files_of(&stored);
        Ok((stored, record.clone()))
    }

    /// Drafts a table's CSV files. Returns them as a table, and its record.
    fn save(&self, table: &Table, folder: &str) -> Result<(Table, DefinitionRecord)> {
        let output = &self.manifest.output;
        let (written, mut record, parts) = table.draft_csv(self.drafts, folder, output)?;
        self.check_parts(&table.name, parts.iter().map(|part| &part.record))?;
        parts.into_iter().for_each(|ready| self.drafts.add(ready));
        let path = csv_path(folder, &table.name);
        record.warnings.extend(spreadsheet_warning(&path, table.row_count(), output));
        Ok((written, record))
    }

    /// Fails if a later part of a split table has the path of another table, such as `NAME-2`.
    fn check_parts<'f>(
        &self,
        name: &str,
        parts: impl Iterator<Item = &'f FileRecord>,
    ) -> Result<()> {
        let is_taken = |part: &&FileRecord| {
            self.own
                .paths(&self.manifest.output)
                .iter()
                .any(|it| it.eq_ignore_ascii_case(&part.path))
        };
        parts.skip(1).find(is_taken).map_or(Ok(()), |part| {
            let cause =
                format!("`split_rows` would put some of `{name}` here; rename one of the two");
            Err(Error::at(&part.path, cause))
        })
    }

    fn enter_table<'s>(
        &self,
        spec: &'s TableSpec,
        index: usize,
        catalog: &Catalog,
        made: &mut Made<'s>,
    ) -> Result<()> {
        let _promise = Promise(catalog, index);
        let result = self.table(spec, &catalog.visible_from(index), made);
        let (table, record) = self.drafts.record_error(None, &spec.csv_path(), result).unzip();
        catalog.set_user_table(index, table.ok_or(FAILED));
        let record = made.entered("table", &spec.name, spec, record)?;
        made.table_records.push(record);
        Ok(())
    }

    /// Returns the table as later ones read it, and its record.
    fn table<'s>(
        &self,
        spec: &'s TableSpec,
        catalog: &Catalog,
        made: &mut Made<'s>,
    ) -> Result<(Table, DefinitionRecord)> {
        let earlier = self.manifest.tables.iter().find(|it| it.name == spec.name);
        let output = &self.manifest.output;
        let spelling = Checksum::of(format!("{:?}", (output.csv, output.split_rows)));
        let checksum = spec.question.checksum(catalog).map(|it| it.concat(&spelling));
        let (table, mut record) = match earlier.zip(self.kept_answer(earlier, checksum.as_ref())) {
            Some((record, table)) => {
                self.check_parts(&spec.name, table.file_records())?;
                if table.row_count() > 0 {
                    spec.check_style(&table)?;
                }
                made.keep_files_of(&table);
                (table, record.clone())
            }
            None => match spec.answer(self.options(catalog, &spec.name)) {
                Ok(answer) => {
                    let (table, record) = self.save(&answer.unwrap_or_default(), table::FOLDER)?;
                    let warnings = record.warnings.clone();
                    let answer = Some(AnswerRecord { checksum, warnings });
                    (table, DefinitionRecord { answer, ..record })
                }
                Err(error) => {
                    let has_lost_a_source = catalog.any_missing(&spec.question.sources());
                    let earlier =
                        Earlier { folder: table::FOLDER, record: earlier, has_lost_a_source };
                    self.stand_in(earlier, error, made)?
                }
            },
        };
        if let Some(answer) = &record.answer {
            record.warnings = spec.warnings(&table, &answer.warnings)?;
        }
        let own = UserTable { spec, table: table.clone() };
        record.warnings.extend(own.draft_formats(self.drafts));
        record.warnings.dedup();
        if !spec.is_hidden {
            made.tables.push(own);
        }
        Ok((table, record))
    }

    /// The files of an earlier run, if they hold the answer that has this checksum.
    fn kept_answer(
        &self,
        earlier: Option<&DefinitionRecord>,
        checksum: Option<&Checksum>,
    ) -> Option<Table> {
        let (record, checksum) =
            earlier.zip(checksum).filter(|_| self.edits == EditPolicy::Protect)?;
        record.answer.as_ref().filter(|answer| answer.checksum.as_ref() == Some(checksum))?;
        Table::from_record(&self.own.dir, self.manifest, table::FOLDER, record)
            .filter(Table::is_intact)
    }

    fn enter_figure(&self, figure: &Figure, catalog: &Catalog, made: &mut Made) -> Result<()> {
        let result = self.figure(figure, catalog, made);
        let record =
            self.drafts.record_error(None, &csv_path(figure::FOLDER, &figure.name), result);
        let record = made.entered("figure", &figure.name, figure, record)?;
        made.figure_records.push(record);
        Ok(())
    }

    fn figure(
        &self,
        figure: &Figure,
        catalog: &Catalog,
        made: &mut Made,
    ) -> Result<DefinitionRecord> {
        let options = self.options(catalog, &figure.name);
        let whole = report::completed(figure, &self.own.dir, self.manifest, options)?;
        let (drawn, record) = match whole.points(options) {
            Ok(points) => {
                let drawn = whole.draw(&points, self.pictures.fonts)?;
                let (_, record) = self.save(&drawn.table, figure::FOLDER)?;
                (drawn, record)
            }
            Err(error) => {
                let earlier = Earlier {
                    folder: figure::FOLDER,
                    record: self.manifest.figures.iter().find(|it| it.name == figure.name),
                    has_lost_a_source: catalog.any_missing(&figure.sources()),
                };
                let (stored, record) = self.stand_in(earlier, error, made)?;
                (whole.draw(&Points::new(stored, catalog), self.pictures.fonts)?, record)
            }
        };
        self.pictures.add(None, &format!("{}/{}", figure::FOLDER, figure.name), &whole, &drawn.svg);
        made.figures.push(UserFigure { figure: whole, drawn });
        Ok(record)
    }
}

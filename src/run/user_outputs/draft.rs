//! Writes the files of the user's tables and figures to the staging area.

use std::collections::HashSet;

use super::definitions::UserOutputs;
use super::parallel;
use crate::console::Verbosity;
use crate::error::{Error, Result};
use crate::figure::{self, Figure, PictureQueue, Points, UserFigure};
use crate::query::{AnswerCache, Catalog, QueryMode, QueryOptions, Table};
use crate::report;
use crate::results::manifest::VERSION;
use crate::results::{
    AnswerRecord, Checksum, DefinitionRecord, EditPolicy, FileRecord, Manifest, StagingArea,
};
use crate::run::scope::Scope;
use crate::run::sizes::spreadsheet_warning;
use crate::table::{self, TableSpec, UserTable, csv_path};

/// What a query is told if it reads a table that failed.
const FAILED_TABLE_REASON: &str = "it has an error of its own; correct that first";

/// The tables and figures that were drafted, and their records for the manifest.
#[derive(Default)]
pub struct DraftedOutputs<'a> {
    pub tables: Vec<UserTable<'a>>,
    pub figures: Vec<UserFigure>,
    pub table_records: Vec<DefinitionRecord>,
    pub figure_records: Vec<DefinitionRecord>,
    pub warnings: Vec<String>,
    /// The paths of the files that stay as they are.
    pub kept: HashSet<String>,
}

/// The context that drafting a table or figure needs.
#[derive(Clone, Copy)]
pub struct Drafter<'a> {
    pub user_outputs: &'a UserOutputs,
    pub manifest: &'a Manifest,
    pub staging: &'a StagingArea,
    pub pictures: &'a PictureQueue<'a>,
    /// For the questions behind figures. A table's answer is kept in its own file.
    pub cache: &'a AnswerCache,
    pub scope: &'a Scope,
    pub edits: EditPolicy,
    pub verbosity: Verbosity,
}

impl UserOutputs {
    /// Drafts every table and figure in parallel. One that fails does not stop the others, and one that
    /// reads a table waits for it.
    pub fn draft(&self, drafter: &Drafter) -> Result<DraftedOutputs<'_>> {
        let (catalog, tables, unchanged) = match drafter.scope {
            Scope::Figures { unchanged } => (
                Catalog::from_folder(&self.dir, drafter.manifest, &self.base),
                &[][..],
                &unchanged[..],
            ),
            _ => (self.catalog(drafter.manifest), &self.tables[..], &[][..]),
        };
        let for_figures = catalog.with_cache(drafter.cache);
        let draft_one = |index: usize| -> Result<DraftedOutputs> {
            let mut outputs = DraftedOutputs::default();
            match tables.get(index) {
                Some(spec) => drafter.add_table(spec, index, &catalog, &mut outputs)?,
                None => {
                    let figure = &self.figures[index - tables.len()];
                    match unchanged.iter().find(|record| record.name == figure.name) {
                        Some(record) => {
                            let files = Table::from_record(
                                &self.dir,
                                drafter.manifest,
                                figure::FOLDER,
                                record,
                            );
                            files.inspect(|files| outputs.keep_files_of(files));
                            outputs.figure_records.push(record.clone());
                        }
                        None => drafter.add_figure(figure, &for_figures, &mut outputs)?,
                    }
                }
            }
            Ok(outputs)
        };
        let mut all = DraftedOutputs::default();
        if let Scope::Figures { .. } = drafter.scope {
            all.table_records.clone_from(&drafter.manifest.tables);
        }
        for outputs in parallel::map_in_order(tables.len() + self.figures.len(), draft_one) {
            all.append(outputs?);
        }
        Ok(all)
    }
}

impl DraftedOutputs<'_> {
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
    fn finish_record(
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

/// A table or figure from the previous run.
struct PreviousOutput<'a> {
    folder: &'a str,
    record: Option<&'a DefinitionRecord>,
    has_missing_source: bool,
}

/// Marks a table as failed unless it has been set, so that even a panic leaves no reader waiting.
struct FailOnDrop<'a>(&'a Catalog<'a>, usize);

impl Drop for FailOnDrop<'_> {
    fn drop(&mut self) {
        self.0.set_user_table(self.1, Err(FAILED_TABLE_REASON));
    }
}

impl Drafter<'_> {
    fn options<'o>(&self, catalog: &'o Catalog, name: &'o str) -> QueryOptions<'o> {
        QueryOptions { catalog, mode: QueryMode::Answer, verbosity: self.verbosity, name }
    }

    /// Lets `plot` use the previous CSV file if a source is gone, or if another version wrote it.
    /// Otherwise returns `error`.
    fn fall_back_to_previous(
        &self,
        previous: PreviousOutput,
        error: Error,
        outputs: &mut DraftedOutputs,
    ) -> Result<(Table, DefinitionRecord)> {
        let PreviousOutput { folder, record: Some(record), has_missing_source } = previous else {
            return Err(error);
        };
        let stored = Table::from_record(&self.user_outputs.dir, self.manifest, folder, record)
            .filter(|table| !table.has_missing_file());
        let (Some(stored), Scope::Plot) = (stored, self.scope) else { return Err(error) };
        let path = csv_path(folder, &record.name);
        outputs.warnings.push(match &self.manifest.version {
            _ if has_missing_source => {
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
        outputs.warnings.extend(stored.edit_warnings()?);
        outputs.keep_files_of(&stored);
        Ok((stored, record.clone()))
    }

    /// Drafts a table's CSV files. Returns them as a table, and its record.
    fn draft_csv(&self, table: &Table, folder: &str) -> Result<(Table, DefinitionRecord)> {
        let output = &self.manifest.output;
        let (written, mut record, parts) = table.draft_csv(self.staging, folder, output)?;
        self.check_parts(&table.name, parts.iter().map(|part| &part.record))?;
        parts.into_iter().for_each(|file| self.staging.add(file));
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
            self.user_outputs
                .paths(&self.manifest.output)
                .iter()
                .any(|path| path.eq_ignore_ascii_case(&part.path))
        };
        parts.skip(1).find(is_taken).map_or(Ok(()), |part| {
            let cause =
                format!("`split_rows` would put some of `{name}` here; rename one of the two");
            Err(Error::at(&part.path, cause))
        })
    }

    fn add_table<'s>(
        &self,
        spec: &'s TableSpec,
        index: usize,
        catalog: &Catalog,
        outputs: &mut DraftedOutputs<'s>,
    ) -> Result<()> {
        let _guard = FailOnDrop(catalog, index);
        let result = self.draft_table(spec, &catalog.visible_from(index), outputs);
        let (table, record) = self.staging.record_error(None, &spec.csv_path(), result).unzip();
        catalog.set_user_table(index, table.ok_or(FAILED_TABLE_REASON));
        let record = outputs.finish_record("table", &spec.name, spec, record)?;
        outputs.table_records.push(record);
        Ok(())
    }

    /// Returns the table as later ones read it, and its record.
    fn draft_table<'s>(
        &self,
        spec: &'s TableSpec,
        catalog: &Catalog,
        outputs: &mut DraftedOutputs<'s>,
    ) -> Result<(Table, DefinitionRecord)> {
        let previous = self.manifest.tables.iter().find(|record| record.name == spec.name);
        let output = &self.manifest.output;
        let csv_format = Checksum::of(format!("{:?}", (output.csv, output.split_rows)));
        let checksum = spec.question.checksum(catalog).map(|checksum| checksum.concat(&csv_format));
        let (table, mut record) =
            match previous.zip(self.reusable_answer(previous, checksum.as_ref())) {
                Some((record, table)) => {
                    self.check_parts(&spec.name, table.file_records())?;
                    if table.row_count() > 0 {
                        spec.check_style(&table)?;
                    }
                    outputs.keep_files_of(&table);
                    (table, record.clone())
                }
                None => match spec.answer(self.options(catalog, &spec.name)) {
                    Ok(answer) => {
                        let (table, record) =
                            self.draft_csv(&answer.unwrap_or_default(), table::FOLDER)?;
                        let warnings = record.warnings.clone();
                        let answer = Some(AnswerRecord { checksum, warnings });
                        (table, DefinitionRecord { answer, ..record })
                    }
                    Err(error) => {
                        let has_missing_source = catalog.any_missing(&spec.question.sources());
                        let previous = PreviousOutput {
                            folder: table::FOLDER,
                            record: previous,
                            has_missing_source,
                        };
                        self.fall_back_to_previous(previous, error, outputs)?
                    }
                },
            };
        if let Some(answer) = &record.answer {
            record.warnings = spec.warnings(&table, &answer.warnings)?;
        }
        let user_table = UserTable::new(spec, table.clone(), &record);
        record.warnings.extend(user_table.draft_formats(self.staging));
        record.warnings.dedup();
        if !spec.is_hidden {
            outputs.tables.push(user_table);
        }
        Ok((table, record))
    }

    /// The files of an earlier run, if they hold the answer that has this checksum.
    fn reusable_answer(
        &self,
        previous: Option<&DefinitionRecord>,
        checksum: Option<&Checksum>,
    ) -> Option<Table> {
        let (record, checksum) =
            previous.zip(checksum).filter(|_| self.edits == EditPolicy::Protect)?;
        record.answer.as_ref().filter(|answer| answer.checksum.as_ref() == Some(checksum))?;
        Table::from_record(&self.user_outputs.dir, self.manifest, table::FOLDER, record)
            .filter(Table::is_intact)
    }

    fn add_figure(
        &self,
        figure: &Figure,
        catalog: &Catalog,
        outputs: &mut DraftedOutputs,
    ) -> Result<()> {
        let result = self.draft_figure(figure, catalog, outputs);
        let record =
            self.staging.record_error(None, &csv_path(figure::FOLDER, &figure.name), result);
        let record = outputs.finish_record("figure", &figure.name, figure, record)?;
        outputs.figure_records.push(record);
        Ok(())
    }

    fn draft_figure(
        &self,
        figure: &Figure,
        catalog: &Catalog,
        outputs: &mut DraftedOutputs,
    ) -> Result<DefinitionRecord> {
        let options = self.options(catalog, &figure.name);
        let completed =
            report::resolve_figure(figure, &self.user_outputs.dir, self.manifest, options)?;
        let (drawn, record) = match completed.points(options) {
            Ok(points) => {
                let drawn = completed.draw(&points, self.pictures.fonts)?;
                let (_, record) = self.draft_csv(&drawn.table, figure::FOLDER)?;
                (drawn, record)
            }
            Err(error) => {
                let previous = PreviousOutput {
                    folder: figure::FOLDER,
                    record: self.manifest.figures.iter().find(|record| record.name == figure.name),
                    has_missing_source: catalog.any_missing(&figure.sources()),
                };
                let (stored, record) = self.fall_back_to_previous(previous, error, outputs)?;
                (completed.draw(&Points::new(stored, catalog), self.pictures.fonts)?, record)
            }
        };
        self.pictures.add(
            None,
            &format!("{}/{}", figure::FOLDER, figure.name),
            &completed,
            &drawn.svg,
        );
        outputs.figures.push(UserFigure { figure: completed, drawn });
        Ok(record)
    }
}

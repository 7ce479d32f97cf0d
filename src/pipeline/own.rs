//! The user's own tables in a run: what each reads, and making them in order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::console::Voice;
use crate::failure::{Failure, Result};
use crate::store::{Checksum, Drafts, Manifest, OwnRecord};
use crate::table::{Catalog, Effort, FOLDER, OwnTable, QueryOptions, Table, TableSpec};

pub struct Own {
    pub tables: Vec<TableSpec>,
    /// The config's folder, where paths to other results start.
    pub base: PathBuf,
}

/// What making them gave.
#[derive(Default)]
pub struct Made<'a> {
    pub tables: Vec<OwnTable<'a>>,
    pub records: Vec<OwnRecord>,
    pub warnings: Vec<String>,
    /// The paths of the files that stay as they are.
    pub kept: HashSet<String>,
}

/// Why a table has no rows to read.
const BELOW: &str = "a table can read only those above it; move it up";
const FAILED: &str = "it has an error of its own; correct that first";

fn same(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// Whether a question with these sources reads the user's table of this name.
fn reads_table(spec: &TableSpec, name: &str) -> bool {
    let in_folder = format!("{FOLDER}/{name}");
    spec.question.sources().iter().any(|source| same(source, name) || same(source, &in_folder))
}

/// An experiment or family of the config.
#[derive(Clone)]
pub struct Sweep {
    pub name: String,
    pub kind: String,
}

impl Own {
    /// As the last run left them.
    pub fn of_folder(dir: &Path, manifest: &Manifest) -> Result<Self> {
        let tables = manifest.tables.iter().map(TableSpec::of_record).collect::<Result<_>>()?;
        Ok(Self { tables, base: dir.join(manifest.config_dir.as_deref().unwrap_or_default()) })
    }

    /// The names of the tables that read any of these sweeps, themselves or through another.
    pub fn reading<'s>(&self, sweeps: impl Iterator<Item = &'s Sweep> + Clone) -> Vec<&str> {
        let mut found: Vec<&str> = Vec::new();
        for spec in &self.tables {
            let is_swept = |source: &String| {
                let folder = source.split_once('/').filter(|_| !Catalog::is_path(source));
                sweeps.clone().any(|sweep| {
                    folder.is_some_and(|(folder, _)| same(folder, &sweep.name))
                        || same(source, &format!("{}_comparison", sweep.kind))
                })
            };
            if spec.question.sources().iter().any(is_swept)
                || found.iter().any(|it| reads_table(spec, it))
            {
                found.push(&spec.name);
            }
        }
        found
    }

    /// Keeps the tables that are `wanted`, those that read them, and those that any of them read.
    pub fn narrow(&mut self, wanted: &[String]) {
        let mut kept = Vec::from_iter(
            self.tables.iter().map(|it| wanted.iter().any(|name| same(name, &it.name))),
        );
        let is_linked =
            |a: &TableSpec, b: &TableSpec| reads_table(a, &b.name) || reads_table(b, &a.name);
        let mut unvisited = Vec::from_iter((0..kept.len()).filter(|&place| kept[place]));
        while let Some(visited) = unvisited.pop() {
            for (place, spec) in self.tables.iter().enumerate() {
                if !kept[place] && is_linked(spec, &self.tables[visited]) {
                    kept[place] = true;
                    unvisited.push(place);
                }
            }
        }
        let mut kept = kept.into_iter();
        self.tables.retain(|_| kept.next().unwrap_or_default());
    }

    /// Leaves out the tables that read any of these sweeps, and returns their names.
    pub fn postpone(&mut self, sweeps: &[Sweep]) -> Vec<String> {
        let names = Vec::from_iter(self.reading(sweeps.iter()).into_iter().map(String::from));
        self.tables.retain(|spec| !names.contains(&spec.name));
        names
    }

    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.tables.iter().flat_map(TableSpec::paths)
    }

    /// Of the tables in other results folders that are read.
    pub fn foreign_paths(&self) -> impl Iterator<Item = String> {
        self.tables
            .iter()
            .flat_map(|spec| spec.question.sources())
            .filter(|it| Catalog::is_path(it))
    }

    /// Identifies the questions, and the other folders' tables as they now are.
    pub fn checksum(&self) -> Checksum {
        let nothing = Manifest::default();
        let catalog = Catalog::new(&self.base, &nothing, &self.base);
        let foreign =
            self.foreign_paths().map(|path| catalog.find(&path).ok().map(|it| it.checksum()));
        let specs = self.tables.iter().map(|spec| (&spec.name, toml::to_string(spec).ok()));
        Checksum::of(format!("{:?}", (Vec::from_iter(specs), Vec::from_iter(foreign))))
    }

    fn catalog<'a>(&self, dir: &'a Path, manifest: &'a Manifest) -> Catalog<'a> {
        let mut catalog = Catalog::new(dir, manifest, &self.base);
        self.tables.iter().for_each(|spec| catalog.set(&spec.name, Err(BELOW)));
        catalog
    }

    /// Finds what faults it can from the columns of the `planned` tables alone.
    pub fn check(&self, planned: &Manifest) -> Result<()> {
        let mut catalog = self.catalog(&self.base, planned);
        // Those whose columns depend on their rows, and those that read them.
        let mut unknown: Vec<&str> = Vec::new();
        for spec in &self.tables {
            let options = QueryOptions {
                catalog: &catalog,
                effort: Effort::Check,
                voice: Voice::Quiet,
                name: "",
            };
            let is_checkable = !unknown.iter().any(|name| reads_table(spec, name));
            match if is_checkable { spec.answer(options)? } else { None } {
                Some(table) => catalog.set(&spec.name, Ok(table)),
                None => unknown.push(&spec.name),
            }
        }
        Ok(())
    }

    /// Drafts every table's files. With `is_redrawn`, the folder's CSV file stays if it has the same
    /// rows, or if its source has gone.
    pub fn make(
        &self,
        dir: &Path,
        manifest: &Manifest,
        drafts: &Drafts,
        is_redrawn: bool,
        voice: Voice,
    ) -> Result<Made<'_>> {
        let mut catalog = self.catalog(dir, manifest);
        let mut made = Made::default();
        for spec in &self.tables {
            let path = spec.csv_path();
            let earlier =
                manifest.tables.iter().find(|record| is_redrawn && record.name == spec.name);
            let is_lost = || spec.question.sources().iter().any(|source| catalog.has_lost(source));
            let stored = earlier.and_then(|record| Table::of_record(dir, manifest, record));
            let stored = stored.filter(|stored| !stored.lacks_a_file());
            let mut answer = || {
                if let (Some(stored), Some(record)) =
                    (stored.as_ref().filter(|_| is_lost()), earlier)
                {
                    made.warnings.push(format!(
                        "{}: a table that it reads has gone, so it is shown as {path} has it",
                        spec.place
                    ));
                    made.warnings.extend(stored.changes()?);
                    made.kept.insert(path.clone());
                    return Ok((stored.clone(), stored.clone(), record.clone()));
                }
                let options = QueryOptions {
                    catalog: &catalog,
                    effort: Effort::Answer,
                    voice,
                    name: &spec.name,
                };
                let answer = spec.answer(options)?.unwrap_or_default();
                let (written, record, ready) =
                    answer.draft_own(drafts, FOLDER, manifest.output.csv)?;
                if stored.is_some() && manifest.files.contains(&ready.record) {
                    made.kept.insert(path.clone());
                } else {
                    drafts.add(ready);
                }
                Ok((answer, written, record))
            };
            let settings = toml::Table::try_from(spec).map_err(Failure::new)?;
            let Some((table, written, record)) = drafts.noting_failure(None, &path, answer())
            else {
                catalog.set(&spec.name, Err(FAILED));
                made.warnings.push(format!("table.{} has an error, so it is left out", spec.name));
                made.records.push(OwnRecord {
                    name: spec.name.clone(),
                    settings,
                    ..OwnRecord::default()
                });
                continue;
            };
            catalog.set(&spec.name, Ok(written));
            let own = OwnTable { spec, table };
            own.draft_formats(drafts);
            made.warnings.extend(record.warnings.iter().cloned());
            made.records.push(OwnRecord { settings, ..record });
            made.tables.push(own);
        }
        Ok(made)
    }
}

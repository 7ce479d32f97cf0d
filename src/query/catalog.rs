//! Finding a table by the name that a config or a query gives it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::AnswerCache;
use super::experiment_results::ExperimentResults;
use super::experiment_tables::{COMPARISON, SUMMARY, family_table_with, kind_comparison};
use super::puzzles::LONG_TABLES;
use super::table::Table;
use crate::error::{Error, Result};
use crate::results::format::ExperimentKind;
use crate::results::{Manifest, manifest};
use crate::text::format::summarize_names;
use crate::text::named::Named;
use crate::text::parse::{closest_match, excerpt};
use crate::text::path::expand_home;

/// Where a results folder has the tables that the config defines.
pub const FOLDER: &str = "tables";

/// Clones share the tables that have been found or made.
#[derive(Clone)]
pub struct Catalog<'a> {
    /// Those that the reports show, and then those that the config no longer has.
    experiments: Arc<[ExperimentResults<'a>]>,
    dir: &'a Path,
    /// Where paths to other results folders start.
    base: PathBuf,
    /// The user-defined tables by name. Reading one blocks until it is made, or has failed.
    user_tables: Arc<[(String, OnceLock<UserTableResult>)]>,
    /// How many of those may be read.
    visible_count: usize,
    /// The experiments' tables, so that each file is checked only once.
    experiment_tables: Arc<Mutex<HashMap<String, Table>>>,
    cache: Option<&'a AnswerCache>,
}

/// A table, or why it cannot be read.
type UserTableResult = Result<Table, &'static str>;

const DEFINED_LATER: &str = "a table can read only those above it; move it up";

fn eq_ignore_case(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// The name of the table that a path from `base` leads to, if that is in the results folder `dir`.
pub fn table_name_in_folder(dir: &Path, base: &Path, path: &str) -> Option<String> {
    // Neither path has to exist yet.
    let canonical = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        path.ancestors().find_map(|parent| {
            Some(parent.canonicalize().ok()?.join(path.strip_prefix(parent).ok()?))
        })
    };
    if !Catalog::is_path(path) {
        return None;
    }
    let inside = canonical(&base.join(expand_home(path.into()).ok()?))?
        .strip_prefix(canonical(dir)?)
        .ok()?
        .with_extension("");
    // A copy of the folder may be kept inside it.
    let mut between = inside.ancestors().skip(1).filter(|parent| !parent.as_os_str().is_empty());
    let is_in_another = between.any(|parent| dir.join(parent).join(manifest::FILE_NAME).is_file());
    (!is_in_another).then(|| inside.to_string_lossy().replace('\\', "/"))
}

impl<'a> Catalog<'a> {
    /// A catalog of the experiments' tables, with no user-defined ones yet.
    pub fn new(dir: &'a Path, manifest: &'a Manifest, base: &Path) -> Self {
        Self {
            experiments: ExperimentResults::all(dir, manifest).into(),
            dir,
            base: base.to_owned(),
            user_tables: Arc::default(),
            visible_count: 0,
            experiment_tables: Arc::default(),
            cache: None,
        }
    }

    /// A catalog of every table of a finished folder.
    pub fn from_folder(dir: &'a Path, manifest: &'a Manifest, base: &Path) -> Self {
        let names = manifest.tables.iter().map(|record| &*record.name);
        let catalog = Self::new(dir, manifest, base).with_user_tables(names);
        for (index, record) in manifest.tables.iter().enumerate() {
            let table = Table::from_record(dir, manifest, FOLDER, record);
            catalog
                .set_user_table(index, table.ok_or("the last run did not make it; run its config"));
        }
        catalog
    }

    /// Declares the user-defined tables. Each must later be [set](Self::set_user_table), or its readers block
    /// forever.
    pub fn with_user_tables<'n>(self, names: impl Iterator<Item = &'n str>) -> Self {
        let user_tables: Arc<[_]> = names.map(|name| (name.to_owned(), OnceLock::new())).collect();
        Self { visible_count: user_tables.len(), user_tables, ..self }
    }

    /// Supplies a user-defined table, or why it cannot be read. Only the first call counts.
    pub fn set_user_table(&self, index: usize, table: UserTableResult) {
        self.user_tables[index].1.get_or_init(|| table);
    }

    /// The catalog as the user-defined table at `index` sees it: with only those before it.
    pub fn visible_from(&self, index: usize) -> Self {
        Self { visible_count: index, ..self.clone() }
    }

    pub fn with_cache(&self, cache: &'a AnswerCache) -> Self {
        Self { cache: Some(cache), ..self.clone() }
    }

    pub(super) fn cache(&self) -> Option<&AnswerCache> {
        self.cache
    }

    /// Whether a name is the path of a table in another results folder.
    pub fn is_path(name: &str) -> bool {
        name.to_lowercase().trim_end().ends_with(".csv")
    }

    /// Whether one of the names is that of a table whose files are no longer where they were.
    pub fn any_missing(&self, names: &[String]) -> bool {
        names.iter().any(|name| {
            self.find(name).map_or(Self::is_path(name), |table| table.has_missing_file())
        })
    }

    /// The experiments that the config has, or all if it has none of them.
    pub(super) fn current(
        &self,
        predicate: impl Fn(&ExperimentResults) -> bool,
    ) -> Vec<ExperimentResults<'a>> {
        let all: Vec<_> =
            self.experiments.iter().filter(|results| predicate(results)).cloned().collect();
        let has_some = all.iter().any(|results| results.record.in_config);
        all.into_iter().filter(|results| results.record.in_config || !has_some).collect()
    }

    /// The name of every table that is worth listing.
    pub fn names(&self) -> Vec<String> {
        let current = self.current(|_| true);
        let mut names = Vec::new();
        for results in self.experiments.iter() {
            let family = results.record.family();
            names.extend(
                results.record.tables.iter().map(|table| format!("{family}/{}", table.name)),
            );
        }
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let comparisons =
            ExperimentKind::ALL.iter().filter_map(|&kind| kind_comparison(kind, &current, 2));
        names.extend(comparisons.map(|table| table.name));
        let user_tables =
            self.user_tables[..self.visible_count].iter().filter(|(_, table)| table.wait().is_ok());
        names.extend(user_tables.map(|(name, _)| name.clone()));
        names
    }

    pub fn find(&self, name: &str) -> Result<Table> {
        let name = name.trim().replace('\\', "/");
        if Self::is_path(&name) {
            return self.find_in_other_folder(&name);
        }
        let user_table_name = name.strip_prefix(&format!("{FOLDER}/")).unwrap_or(&name);
        if let Some(index) =
            self.user_tables.iter().position(|(known, _)| eq_ignore_case(known, user_table_name))
        {
            let (name, table) = &self.user_tables[index];
            let table =
                if index < self.visible_count { table.wait().clone() } else { Err(DEFINED_LATER) };
            return table
                .map_err(|why| Error::new(format!("the table `{name}` cannot be read: {why}")));
        }
        let known = || self.experiment_tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = known().get(&name) {
            return Ok(table.clone());
        }
        let found = match name.rsplit_once('/') {
            Some((experiment, table)) => self.find_stored(experiment, &table.to_lowercase()),
            None => {
                let all = self.current(|_| true);
                let mut tables =
                    ExperimentKind::ALL.iter().filter_map(|&kind| kind_comparison(kind, &all, 1));
                tables.find(|table| eq_ignore_case(&table.name, &name))
            }
        };
        let table = found.ok_or_else(|| self.unknown_table_error(&name))?.infer_carried_types()?;
        Ok(known().entry(name).or_insert(table).clone())
    }

    /// `experiment` may also be a family, or one of its members.
    fn find_stored(&self, experiment: &str, table: &str) -> Option<Table> {
        let members = self.current(|results| {
            eq_ignore_case(results.record.family(), experiment)
                || eq_ignore_case(&results.record.name, experiment)
        });
        let first = members.first()?.record;
        let mut found = if eq_ignore_case(&first.name, experiment) {
            members[0].table_with_costs(table)?
        } else {
            let table = if table == COMPARISON { SUMMARY } else { table };
            family_table_with(&members, table, |member| member.table_with_costs(table))
        };
        if !first.in_config && self.experiments.iter().any(|other| other.record.in_config) {
            found.warnings.push(format!(
                "`{experiment}` is no longer in the config, so its rows are from an earlier run"
            ));
        }
        Some(found).filter(|found| !found.columns.is_empty())
    }

    fn unknown_table_error(&self, name: &str) -> Error {
        let names = self.names();
        let of_experiment = |known: &&String| {
            known.split('/').next().is_some_and(|first| eq_ignore_case(first, name))
        };
        let nearest = names.iter().find(of_experiment).map(String::as_str);
        let known: Vec<_> = names.iter().map(String::as_str).collect();
        let guess = nearest.or_else(|| closest_match(name, &known));
        let is_long = LONG_TABLES.iter().any(|long| name.ends_with(long));
        let fix = match guess {
            _ if self.base.join(format!("{name}.csv")).is_file() => {
                format!("for another folder's table, write \"{name}.csv\"")
            }
            _ if names.is_empty() || self.base.join(name).join(manifest::FILE_NAME).is_file() => {
                "give the path of a table in another results folder, such as \
                 \"results/default/pendant/starts.csv\""
                    .to_owned()
            }
            Some(guess) => {
                format!("did you mean \"{guess}\"? The tables are {}", summarize_names(&names))
            }
            None => format!("the tables are {}", summarize_names(&names)),
        };
        let long =
            if is_long { ". An experiment's `tables` key says which long ones it has" } else { "" };
        Error::new(format!("there is no table \"{}\"; {fix}{long}", excerpt(name)))
    }

    fn find_in_other_folder(&self, written_path: &str) -> Result<Table> {
        if let Some(name) = table_name_in_folder(self.dir, &self.base, written_path) {
            return Ok(self.find(&name)?.prefixed_with_folder(self.dir));
        }
        let path = self.base.join(expand_home(written_path.into()).map_err(Error::new)?);
        let mut folders = path.ancestors().skip(1).take(3);
        let Some(dir) = folders.find(|dir| dir.join(manifest::FILE_NAME).is_file()) else {
            let cause =
                if path.exists() { "it is in no results folder" } else { "there is no such file" };
            let here = &written_path[..written_path.len().saturating_sub(".csv".len())];
            let fix = match self.names().into_iter().find(|name| eq_ignore_case(name, here)) {
                Some(name) => format!("for this folder's table, write \"{name}\""),
                None => "give the path of a table that puzzlelab wrote, from the config's folder"
                    .to_owned(),
            };
            return Err(Error::new(format!("cannot read {}: {cause}; {fix}", path.display())));
        };
        let manifest = Manifest::read_required(dir).map_err(Error::new)?;
        let inside = path.strip_prefix(dir).unwrap_or(&path).with_extension("");
        let found = Catalog::from_folder(dir, &manifest, dir).find(&inside.to_string_lossy());
        let mut table =
            found.map_err(|cause| Error::new(format!("in {}, {cause}", dir.display())))?;
        table.warnings.clear();
        let folder = Path::new(written_path).ancestors().nth(inside.components().count());
        table.parts.iter_mut().for_each(|part| part.other_folder = folder.map(Path::to_owned));
        Ok(table.prefixed_with_folder(dir))
    }

    /// Concatenates the tables, with a first column that says which one a row is from. An error has
    /// the index of the table at fault.
    pub(super) fn stack(tables: Vec<Table>) -> Result<Table, (usize, String)> {
        let names = |table: &Table| {
            table.visible_columns().map(|column| column.name.clone()).collect::<Vec<_>>()
        };
        let first = &tables[0];
        let mut labels = Vec::new();
        for (index, table) in tables.iter().enumerate() {
            if (first.kind.is_none() || first.kind != table.kind) && names(first) != names(table) {
                let cause = format!(
                    "\"{}\" is not the same kind of table as \"{}\"; list tables that have the \
                     same columns, or join them with `sql`",
                    table.name, first.name
                );
                return Err((index, cause));
            }
            let label = match table.name.rsplit_once('/') {
                Some((experiment, _)) if table.kind.is_some() => experiment.to_owned(),
                _ => table.name.clone(),
            };
            if labels.contains(&label) {
                let cause = format!(
                    "two of these would both be called `{label}`; remove one, or rename a folder"
                );
                return Err((index, cause));
            }
            labels.push(label);
        }
        let name = first.name.clone();
        let labelled = tables
            .into_iter()
            .zip(&labels)
            .map(|(table, label)| table.with_experiment_column(label));
        Ok(Table::stacked(&name, labelled.collect()))
    }
}

impl Table {
    fn prefixed_with_folder(self, dir: &Path) -> Self {
        let folder = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
        let folder = folder.file_name().unwrap_or_default().to_string_lossy();
        Self { name: format!("{folder}/{}", self.name), ..self }
    }
}

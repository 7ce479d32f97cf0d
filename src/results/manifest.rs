//! `manifest.toml`: what a results folder holds, and how it was made.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Checksum, OutputSettings, Schema};
use crate::error::{Error, Result};
use crate::text::named::named_enum;

pub const FILE_NAME: &str = "manifest.toml";
pub const FORMAT: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

named_enum! {
    pub enum FileRole {
        LongTable = "long-table",
        Summary = "summary",
        Comparison = "comparison",
        /// A chart, a report, or a user-defined table.
        Drawn = "drawn",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub version: String,
    pub title: String,
    /// The checksum of the inputs of the comparisons, charts and user-defined tables, while those
    /// are up to date.
    pub drawn_from: Option<Checksum>,
    /// Whether `--only` has left the reports as they were.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reports_lag: bool,
    /// The config that was last run into the folder, relative to the folder.
    pub config: Option<String>,
    /// What `--set` changed in that run.
    #[serde(rename = "set", default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<String>,
    /// The config's folder relative to the results folder, if it names a font or a table by path.
    pub config_dir: Option<String>,
    pub output: OutputSettings,
    #[serde(default)]
    pub experiments: Vec<ExperimentRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tables: Vec<DefinitionRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<DefinitionRecord>,
    #[serde(default)]
    pub files: Vec<FileRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExperimentRecord {
    /// Its folder, which for a member of a family is `FAMILY/MEMBER`.
    pub name: String,
    pub kind: String,
    /// Its values of the keys that its family varies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub varied: Vec<VariedSetting>,
    #[serde(flatten)]
    pub words: Captions,
    /// Covers everything that the tables depend on.
    pub fingerprint: Checksum,
    /// False once the config no longer has it. Its files stay, but the reports leave it out.
    pub in_config: bool,
    pub seconds: f64,
    /// About its config and input files, as of the last run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub config_warnings: Vec<String>,
    /// Raised while its tables were written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// The settings of the deal in its folder, while it has no roster.
    pub dealt_under: Option<toml::Table>,
    /// A digest of the contents of `deal.csv` as written, to distinguish an edit from a re-save.
    pub deal_digest: Option<Checksum>,
    pub machine: Machine,
    pub settings: toml::Table,
    #[serde(default)]
    pub tables: Vec<Schema>,
}

/// Display text from the config. No table depends on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Captions {
    pub title: Option<String>,
    pub instructions: Option<String>,
}

/// A table or figure that the config defines. Its files are made afresh from its `settings`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DefinitionRecord {
    pub name: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// One for each column, and empty where it is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meanings: Vec<String>,
    /// One for each column of a table that the keys of a question made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<ColumnOrigin>,
    /// How many of the first columns say which group a row is about.
    #[serde(default)]
    pub key_columns: usize,
    /// How many of those were added to keep settings apart.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub added_columns: usize,
    /// For a table, whose CSV file then need not be made again.
    pub answer: Option<AnswerRecord>,
    pub settings: toml::Table,
    /// The columns of its CSV file, once that is written.
    pub schema: Option<Schema>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnswerRecord {
    /// Covers the question, the files that it read, and the format of its output files.
    pub checksum: Option<Checksum>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The source of a column in a question's result, from which its headers are derived.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ColumnOrigin {
    /// Its name in `by` or `show`.
    pub shown: String,
    /// The same as a plain-English label.
    pub words: String,
    pub across: Option<Across>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Across {
    pub value: String,
    /// What it is a value of, in plain English.
    pub words: String,
}

impl DefinitionRecord {
    pub fn settings<S: DeserializeOwned>(&self) -> Result<S> {
        self.settings.clone().try_into().map_err(|error| self.damaged(&error))
    }

    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.settings.get(key).cloned();
        value.map(toml::Value::try_into).transpose().map_err(|error| self.damaged(&error))
    }

    fn damaged(&self, error: &toml::de::Error) -> Error {
        let cause = format!("in `{}`, {}", self.name, error.message().trim());
        ManifestError::Damaged(cause).into_error(Path::new(""))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct VariedSetting {
    pub key: String,
    pub value: String,
}

impl VariedSetting {
    pub fn describe(all: &[Self]) -> String {
        all.iter()
            .map(|Self { key, value }| format!("{key} = {value}"))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The name that the config gives an experiment, which for a member is its family's.
pub fn family_of(name: &str) -> &str {
    name.split_once('/').map_or(name, |(family, _)| family)
}

impl ExperimentRecord {
    pub fn family(&self) -> &str {
        family_of(&self.name)
    }

    /// Its heading, or its family's.
    pub fn title(&self) -> &str {
        self.words.title.as_deref().unwrap_or(self.family())
    }

    pub fn all_warnings(&self) -> impl Iterator<Item = &String> {
        self.config_warnings.iter().chain(&self.warnings)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub os: String,
    pub arch: String,
    pub threads: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileRecord {
    /// Relative to the results folder, with `/` on every system.
    pub path: String,
    pub role: FileRole,
    pub experiment: Option<String>,
    pub table: Option<String>,
    pub rows: Option<u64>,
    pub bytes: u64,
    pub checksum: Checksum,
}

impl FileRecord {
    pub fn is_table(&self) -> bool {
        self.role != FileRole::Drawn
    }

    /// Whether the file at `path` is the one recorded, ignoring converted line endings.
    pub fn matches(&self, path: &Path) -> bool {
        let Some(metadata) = path.metadata().ok().filter(|metadata| metadata.is_file()) else {
            return false;
        };
        if metadata.len() == self.bytes {
            return Checksum::of_file(path).is_ok_and(|checksum| checksum == self.checksum);
        }
        self.checksum.matches_with_other_line_endings(path).unwrap_or(false)
    }
}

/// Whether a path stays inside the folder that it is joined to.
pub fn stays_inside(path: &str) -> bool {
    !path.is_empty()
        && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

impl Default for Manifest {
    fn default() -> Self {
        Self {
            format: FORMAT,
            version: VERSION.into(),
            title: String::new(),
            drawn_from: None,
            reports_lag: false,
            config: None,
            overrides: vec![],
            config_dir: None,
            output: OutputSettings::default(),
            experiments: vec![],
            tables: vec![],
            figures: vec![],
            files: vec![],
        }
    }
}

/// Why a manifest cannot be used.
pub enum ManifestError {
    Damaged(String),
    Newer(i64),
}

impl ManifestError {
    pub fn into_error(self, dir: &Path) -> Error {
        let message = match self {
            Self::Damaged(cause) => format!(
                "this is not a manifest that puzzlelab wrote, or it is damaged ({cause}); choose \
                 another folder with --out, or `run` with --force to replace it"
            ),
            Self::Newer(format) => format!(
                "it has format {format}, and this puzzlelab reads up to format {FORMAT}; install \
                 a newer one, or choose another folder with --out"
            ),
        };
        Error::at(dir.join(FILE_NAME).display(), message)
    }
}

impl Manifest {
    /// The manifest of a results folder, if it has one.
    pub fn read(dir: &Path) -> Result<Option<Result<Self, ManifestError>>> {
        let path = dir.join(FILE_NAME);
        match std::fs::read(&path) {
            Ok(bytes) => Ok(Some(Self::parse(&String::from_utf8_lossy(&bytes)))),
            Err(_) if !path.exists() => Ok(None),
            Err(error) => Err(Error::cannot_read(&path)(error)),
        }
    }

    /// The path of the config that last wrote a results folder, if its manifest records it.
    pub fn config_path(dir: &Path) -> Option<PathBuf> {
        // Only the top-level keys are parsed, since a large family's records take a while.
        let text = std::fs::read_to_string(dir.join(FILE_NAME)).ok()?;
        let top: toml::Table = text.split("\n[output]").next()?.parse().ok()?;
        Some(dir.canonicalize().ok()?.join(top.get("config")?.as_str()?))
    }

    /// The manifest of a folder that should hold results.
    pub fn read_required(dir: &Path) -> Result<Self> {
        let cause = match Self::read(dir)? {
            None => "it has no manifest.toml",
            Some(Ok(manifest))
                if manifest.active_experiments().count() + manifest.definitions().count() == 0 =>
            {
                "its manifest.toml lists no experiment"
            }
            Some(read) => return read.map_err(|error| error.into_error(dir)),
        };
        Err(Error::at(
            dir.display(),
            format!(
                "this is not a results folder: {cause}; give the folder that `puzzlelab run` \
                 wrote, such as results/mine for mine.toml"
            ),
        ))
    }

    pub fn parse(text: &str) -> Result<Self, ManifestError> {
        let damaged =
            |error: toml::de::Error| ManifestError::Damaged(error.message().trim().to_owned());
        let table: toml::Table = text.parse().map_err(damaged)?;
        if let Some(format) = table
            .get("format")
            .and_then(toml::Value::as_integer)
            .filter(|&format| format > FORMAT.into())
        {
            return Err(ManifestError::Newer(format));
        }
        let manifest: Self = table.try_into().map_err(damaged)?;
        if let Some(path) = manifest.paths().find(|path| !stays_inside(path)) {
            return Err(ManifestError::Damaged(format!("{path:?} lies outside the folder")));
        }
        match manifest.experiment_with_missing_files() {
            Some(name) => Err(ManifestError::Damaged(format!("it lacks some files of `{name}`"))),
            None => Ok(manifest),
        }
    }

    /// An experiment whose tables are not all recorded, part by part.
    fn experiment_with_missing_files(&self) -> Option<&str> {
        let tables = self.tables_by_experiment();
        let is_complete = |experiment: &ExperimentRecord| {
            let Some(files) = tables.get(&*experiment.name) else { return false };
            let has_parts = |schema: &Schema| {
                let parts = files.iter().filter(|file| file.table.as_ref() == Some(&schema.name));
                parts.clone().next().is_some()
                    && (1..).zip(parts).all(|(part, file)| {
                        file.path == format!("{}/{}", experiment.name, schema.file_name(part))
                    })
            };
            !experiment.tables.is_empty() && experiment.tables.iter().all(has_parts)
        };
        self.experiments
            .iter()
            .find(|experiment| !is_complete(experiment))
            .map(|experiment| &*experiment.name)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        let names = self.experiments.iter().map(|experiment| experiment.name.as_str());
        let definitions = self.definitions().map(|definition| definition.name.as_str());
        self.files.iter().map(|file| file.path.as_str()).chain(names).chain(definitions)
    }

    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|error| Error::at(FILE_NAME, error))
    }

    /// The user-defined tables and figures.
    pub fn definitions(&self) -> impl Iterator<Item = &DefinitionRecord> {
        self.tables.iter().chain(&self.figures)
    }

    /// The experiments that the reports show.
    pub fn active_experiments(&self) -> impl Iterator<Item = &ExperimentRecord> + Clone {
        self.experiments.iter().filter(|experiment| experiment.in_config)
    }

    /// The files of each experiment's tables, in order.
    pub fn tables_by_experiment(&self) -> HashMap<&str, Vec<&FileRecord>> {
        let mut tables: HashMap<_, Vec<_>> = HashMap::new();
        for file in self.files.iter().filter(|file| file.is_table()) {
            if let Some(experiment) = &file.experiment {
                tables.entry(experiment.as_str()).or_default().push(file);
            }
        }
        tables
    }

    /// Renames an experiment and its files.
    pub(super) fn rename(&mut self, old: &str, new: &str) {
        let rename = |path: &mut String| {
            if path.strip_prefix(old).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
                path.replace_range(..old.len(), new);
            }
        };
        self.experiments.iter_mut().for_each(|experiment| rename(&mut experiment.name));
        for file in &mut self.files {
            rename(&mut file.path);
            file.experiment.iter_mut().for_each(rename);
        }
    }
}

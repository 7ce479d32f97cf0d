//! `manifest.toml`: what a results folder holds, and how it was made.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::{Checksum, Dialect, Schema};
use crate::failure::{Failure, Result};
use crate::text::named::named_enum;

pub const FILE_NAME: &str = "manifest.toml";
pub const FORMAT: u32 = 1;
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

named_enum! {
    pub enum ChartFormat {
        Svg = "svg",
        Png = "png",
    }
}

named_enum! {
    pub enum ReportFormat {
        Html = "html",
        Xlsx = "xlsx",
    }
}

named_enum! {
    pub enum Role {
        LongTable = "long-table",
        Summary = "summary",
        Comparison = "comparison",
        /// A chart or a report.
        Drawn = "drawn",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub version: String,
    pub title: String,
    /// Identifies what the comparisons, charts and reports show, while they are up to date.
    pub drawn_from: Option<Checksum>,
    pub output: Output,
    #[serde(default)]
    pub experiments: Vec<ExperimentRecord>,
    #[serde(default)]
    pub files: Vec<FileRecord>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub charts: Vec<ChartFormat>,
    pub reports: Vec<ReportFormat>,
    pub csv: Dialect,
    pub split_rows: Option<u64>,
    pub max_rows: u64,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            charts: vec![ChartFormat::Svg, ChartFormat::Png],
            reports: vec![ReportFormat::Html, ReportFormat::Xlsx],
            csv: Dialect::Comma,
            split_rows: None,
            max_rows: 100_000_000,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExperimentRecord {
    pub name: String,
    pub kind: String,
    /// Covers everything that the tables depend on.
    pub fingerprint: Checksum,
    /// False once the config no longer has it. Its files stay, but the reports leave it out.
    pub in_config: bool,
    pub seconds: f64,
    pub machine: Machine,
    pub settings: toml::Table,
    #[serde(default)]
    pub tables: Vec<Schema>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub os: String,
    pub arch: String,
    pub threads: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileRecord {
    /// From the results folder, with `/` on every system.
    pub path: String,
    pub role: Role,
    pub experiment: Option<String>,
    pub table: Option<String>,
    pub rows: Option<u64>,
    pub bytes: u64,
    pub checksum: Checksum,
}

impl FileRecord {
    pub fn is_table_of(&self, experiment: &str) -> bool {
        self.role != Role::Drawn && self.experiment.as_deref() == Some(experiment)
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
            output: Output::default(),
            experiments: vec![],
            files: vec![],
        }
    }
}

/// Why a manifest cannot be used.
pub enum Unreadable {
    Damaged(String),
    Newer(i64),
}

impl Unreadable {
    pub fn at(self, path: &Path) -> Failure {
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
        Failure::at(path.display(), message)
    }
}

impl Manifest {
    pub fn parse(text: &str) -> std::result::Result<Self, Unreadable> {
        let damaged =
            |error: toml::de::Error| Unreadable::Damaged(error.message().trim().to_owned());
        let table: toml::Table = text.parse().map_err(damaged)?;
        if let Some(format) = table
            .get("format")
            .and_then(toml::Value::as_integer)
            .filter(|&format| format > FORMAT.into())
        {
            return Err(Unreadable::Newer(format));
        }
        let manifest: Self = table.try_into().map_err(damaged)?;
        match manifest.paths().find(|path| !stays_inside(path)) {
            Some(path) => Err(Unreadable::Damaged(format!("{path:?} lies outside the folder"))),
            None => Ok(()),
        }?;
        Ok(manifest)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        let names = self.experiments.iter().map(|experiment| experiment.name.as_str());
        self.files.iter().map(|file| file.path.as_str()).chain(names)
    }

    pub fn to_toml(&self) -> Result<String> {
        toml::to_string(self).map_err(|error| Failure::at(FILE_NAME, error))
    }

    pub fn experiment(&self, name: &str) -> Option<&ExperimentRecord> {
        self.experiments.iter().find(|experiment| experiment.name == name)
    }

    /// The experiments that the reports show.
    pub fn shown(&self) -> impl Iterator<Item = &ExperimentRecord> + Clone {
        self.experiments.iter().filter(|experiment| experiment.in_config)
    }

    /// Whether drawing again replaces or removes this file.
    pub fn is_redrawn(&self, file: &FileRecord) -> bool {
        let is_shown =
            |name: &str| self.experiment(name).is_some_and(|experiment| experiment.in_config);
        file.role == Role::Drawn && file.experiment.as_deref().is_none_or(is_shown)
    }

    /// The files of one table, in order.
    pub fn parts<'a>(
        &'a self,
        experiment: &'a str,
        table: &'a str,
    ) -> impl Iterator<Item = &'a FileRecord> + Clone {
        self.files.iter().filter(move |file| {
            file.is_table_of(experiment) && file.table.as_deref() == Some(table)
        })
    }
}

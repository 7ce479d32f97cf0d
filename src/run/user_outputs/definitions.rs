//! The definitions of the user's tables and figures, and which tables each reads.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::figure::{self, Figure};
use crate::query::{Catalog, QueryMode, QueryOptions, table_name_in_folder};
use crate::report;
use crate::results::{Checksum, Manifest, OutputSettings};
use crate::table::{self, TableSpec};

/// The `[table]`s and `[figure]`s of a config.
pub struct UserOutputs {
    pub tables: Vec<TableSpec>,
    pub figures: Vec<Figure>,
    /// The config's folder, where paths to other results and to the font start.
    pub base: PathBuf,
    /// The results folder.
    pub dir: PathBuf,
}

/// An experiment or family of the config.
pub struct ExperimentRef {
    pub name: String,
    pub kind: String,
}

impl ExperimentRef {
    fn has_table(&self, table: &str) -> bool {
        table.split_once('/').is_some_and(|(folder, _)| folder == self.name.to_lowercase())
            || table == format!("{}_comparison", self.kind)
    }
}

/// The names of the tables and figures that read some table.
#[derive(Default)]
pub struct Dependents {
    tables: Vec<String>,
    figures: Vec<String>,
}

impl Dependents {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().chain(&self.figures).map(String::as_str)
    }
}

/// Whether `source`, in lower case, refers to the user's table `name`.
fn names_user_table(source: &str, name: &str) -> bool {
    source.strip_prefix(&format!("{}/", table::FOLDER)).unwrap_or(source) == name.to_lowercase()
}

impl UserOutputs {
    /// The definitions that the last run recorded.
    pub fn from_manifest(dir: &Path, manifest: &Manifest) -> Result<Self> {
        Ok(Self {
            tables: manifest.tables.iter().map(TableSpec::from_record).collect::<Result<_>>()?,
            figures: manifest.figures.iter().map(Figure::from_record).collect::<Result<_>>()?,
            base: dir.join(manifest.config_dir.as_deref().unwrap_or_default()),
            dir: dir.to_owned(),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables
            .iter()
            .map(|table| &*table.name)
            .chain(self.figures.iter().map(|figure| &*figure.name))
    }

    pub fn is_empty(&self) -> bool {
        self.tables.is_empty() && self.figures.is_empty()
    }

    /// The transitive dependents of the tables whose lower-case names `is_wanted` accepts.
    fn dependents(&self, is_wanted: impl Fn(&str) -> bool) -> Dependents {
        let reads = |sources: Vec<String>, dependent_tables: &[String]| {
            sources.into_iter().any(|source| {
                let source = table_name_in_folder(&self.dir, &self.base, &source)
                    .unwrap_or(source)
                    .to_lowercase();
                !Catalog::is_path(&source)
                    && (is_wanted(&source)
                        || dependent_tables.iter().any(|name| names_user_table(&source, name)))
            })
        };
        let mut tables = Vec::new();
        for table in &self.tables {
            if reads(table.question.sources(), &tables) {
                tables.push(table.name.clone());
            }
        }
        let figures = self.figures.iter().filter(|figure| reads(figure.sources(), &tables));
        Dependents { figures: figures.map(|figure| figure.name.clone()).collect(), tables }
    }

    pub fn dependents_of(&self, experiment: &ExperimentRef) -> Dependents {
        self.dependents(|source| experiment.has_table(source))
    }

    pub fn remove(&mut self, dependents: &Dependents) {
        self.tables.retain(|table| !dependents.tables.contains(&table.name));
        self.figures.retain(|figure| !dependents.figures.contains(&figure.name));
    }

    pub(super) fn catalog<'a>(&'a self, manifest: &'a Manifest) -> Catalog<'a> {
        let names = self.tables.iter().map(|spec| &*spec.name);
        Catalog::new(&self.dir, manifest, &self.base).with_user_tables(names)
    }

    /// Finds the errors that show from the columns of the `planned` tables alone.
    pub fn check(&self, planned: &Manifest) -> Result<()> {
        let catalog = self.catalog(planned);
        // The columns of `across` depend on the rows.
        let pivots = self.tables.iter().filter(|spec| spec.question.across.is_some());
        let unknown = self
            .dependents(|source| pivots.clone().any(|spec| names_user_table(source, &spec.name)));
        for (index, spec) in self.tables.iter().enumerate() {
            let answer = if unknown.tables.contains(&spec.name) {
                None
            } else {
                spec.answer(QueryOptions::quiet(&catalog.visible_from(index), QueryMode::Check))?
            };
            catalog.set_user_table(index, answer.ok_or("its columns are not known yet"));
        }
        let options = QueryOptions::quiet(&catalog, QueryMode::Check);
        for figure in self.figures.iter().filter(|figure| !unknown.figures.contains(&figure.name)) {
            match &figure.like {
                // Which columns a built-in chart has depends on the rows too.
                Some(like) => drop(report::find_built_in_chart(&self.base, planned, like)?),
                None => drop(figure.points(options)?),
            }
        }
        Ok(())
    }

    /// The paths of all their files.
    pub fn paths(&self, output: &OutputSettings) -> Vec<String> {
        let figures = self.figures.iter().flat_map(|figure| {
            let extensions =
                figure.formats.as_ref().unwrap_or(&output.charts).iter().map(ToString::to_string);
            extensions
                .chain(["csv".into()])
                .map(|extension| format!("{}/{}.{extension}", figure::FOLDER, figure.name))
        });
        self.tables.iter().flat_map(TableSpec::paths).chain(figures).collect()
    }

    /// The sources that are paths, and not names of this run's tables.
    pub fn source_paths(&self) -> Vec<String> {
        let table_sources = self.tables.iter().flat_map(|table| table.question.sources());
        let sources = table_sources.chain(self.figures.iter().flat_map(Figure::sources));
        sources.filter(|source| Catalog::is_path(source)).collect()
    }

    /// A checksum of the tables' settings, and of the current font file and external tables.
    pub fn checksum(&self, output: &OutputSettings) -> Checksum {
        let empty = Manifest::default();
        let catalog = Catalog::new(&self.dir, &empty, &self.base);
        let external: Vec<_> = self
            .source_paths()
            .into_iter()
            .map(|path| catalog.find(&path).ok().and_then(|table| table.checksum()))
            .collect();
        let font = output.font.as_ref().map(|font| Checksum::of_file(&self.base.join(font)).ok());
        let settings: Vec<_> =
            self.tables.iter().map(|spec| (&spec.name, toml::Table::try_from(spec).ok())).collect();
        Checksum::of(format!("{:?}", (settings, external, font)))
    }
}

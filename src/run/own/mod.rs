//! The user's own tables and figures in a run: what each reads, and so which to make.

mod make;

pub use make::Maker;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::failure::Result;
use crate::figure::{self, Figure};
use crate::store::{Checksum, FileRecord, Manifest, Output, OwnRecord};
use crate::table::{self, Catalog, TableSpec};

/// The `[table]`s and `[figure]`s of a config.
pub struct UserOutputs {
    pub tables: Vec<TableSpec>,
    pub figures: Vec<Figure>,
    /// The config's folder, where paths to other results and to the font start.
    pub base: PathBuf,
}

/// Identifies a table or a figure: the path of its files without their ending, in lower case.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Id(String);

impl Id {
    pub fn table(name: &str) -> Self {
        Self(format!("{}/{name}", table::FOLDER).to_lowercase())
    }

    pub fn figure(name: &str) -> Self {
        Self(format!("{}/{name}", figure::FOLDER).to_lowercase())
    }

    pub fn of_file(file: &FileRecord) -> Option<Self> {
        let (stem, _) = file.path.rsplit_once('.').filter(|_| file.experiment.is_none())?;
        stem.contains('/').then(|| Self(stem.to_lowercase()))
    }
}

/// A table or a figure, as far as the order of work goes.
struct Item<'a> {
    id: Id,
    name: &'a str,
    sources: Vec<String>,
    settings: Option<toml::Table>,
}

impl Item<'_> {
    fn reads(&self, table: &Id) -> bool {
        self.sources
            .iter()
            .any(|source| Id::table(source) == *table || source.to_lowercase() == table.0)
    }

    fn reads_sweep(&self, sweep: &ExperimentRef) -> bool {
        self.sources
            .iter()
            .filter(|source| !Catalog::is_path(source))
            .map(|it| it.to_lowercase())
            .any(|source| {
                source
                    .split_once('/')
                    .is_some_and(|(folder, _)| folder == sweep.name.to_lowercase())
                    || source == format!("{}_comparison", sweep.kind)
            })
    }
}

/// An experiment or family of the config.
#[derive(Clone)]
pub struct ExperimentRef {
    pub name: String,
    pub kind: String,
}

impl UserOutputs {
    /// As the last run left them.
    pub fn of_folder(dir: &Path, manifest: &Manifest) -> Result<Self> {
        Ok(Self {
            tables: manifest.tables.iter().map(TableSpec::of_record).collect::<Result<_>>()?,
            figures: manifest.figures.iter().map(Figure::of_record).collect::<Result<_>>()?,
            base: dir.join(manifest.config_dir.as_deref().unwrap_or_default()),
        })
    }

    /// The tables, and then the figures. So each can read only those before it.
    fn items(&self) -> Vec<Item<'_>> {
        let tables = self.tables.iter().map(|it| Item {
            id: Id::table(&it.name),
            name: &it.name,
            sources: it.question.sources(),
            settings: toml::Table::try_from(it).ok(),
        });
        let figures = self.figures.iter().map(|it| Item {
            id: Id::figure(&it.name),
            name: &it.name,
            sources: it.sources(),
            settings: toml::Table::try_from(it).ok(),
        });
        tables.chain(figures).collect()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|it| &*it.name).chain(self.figures.iter().map(|it| &*it.name))
    }

    pub fn ids(&self) -> HashSet<Id> {
        self.tables
            .iter()
            .map(|it| Id::table(&it.name))
            .chain(self.figures.iter().map(|it| Id::figure(&it.name)))
            .collect()
    }

    /// Those that `is_changed` accepts, and those that read them, directly or not.
    fn following(&self, is_changed: impl Fn(&Item) -> bool) -> HashSet<Id> {
        let mut found = HashSet::new();
        for item in self.items() {
            if is_changed(&item) || found.iter().any(|id| item.reads(id)) {
                found.insert(item.id);
            }
        }
        found
    }

    /// Those that are `wanted`, and the tables that they read, directly or not.
    fn with_sources(&self, mut wanted: HashSet<Id>) -> HashSet<Id> {
        let items = self.items();
        for (place, item) in items.iter().enumerate().rev() {
            if wanted.contains(&item.id) {
                wanted.extend(
                    items[..place].iter().filter(|it| item.reads(&it.id)).map(|it| it.id.clone()),
                );
            }
        }
        wanted
    }

    /// Those that read any of these sweeps, directly or not.
    pub fn reading(&self, sweeps: &[ExperimentRef]) -> HashSet<Id> {
        self.following(|item| sweeps.iter().any(|sweep| item.reads_sweep(sweep)))
    }

    fn retain(&mut self, is_kept: impl Fn(&Id) -> bool) {
        self.tables.retain(|it| is_kept(&Id::table(&it.name)));
        self.figures.retain(|it| is_kept(&Id::figure(&it.name)));
    }

    /// Keeps those with these names, what they need, and what would otherwise be left stale.
    pub fn narrow(&mut self, names: &[String], recorded: &[OwnRecord]) {
        let needed = self.with_sources(
            names.iter().flat_map(|name| [Id::table(name), Id::figure(name)]).collect(),
        );
        let may_change = |item: &Item| {
            let is_as_recorded = |it: &OwnRecord| {
                Id::table(&it.name) == item.id && Some(&it.settings) == item.settings.as_ref()
            };
            needed.contains(&item.id)
                && (!recorded.iter().any(is_as_recorded)
                    || item.sources.iter().any(|it| Catalog::is_path(it)))
        };
        let kept = self.with_sources(&self.following(may_change) | &needed);
        self.retain(|id| kept.contains(id));
    }

    /// Leaves out those that read any of these sweeps, and returns their names.
    pub fn postpone(&mut self, sweeps: &[ExperimentRef]) -> Vec<String> {
        let waiting = self.reading(sweeps);
        let names = self
            .items()
            .into_iter()
            .filter(|item| waiting.contains(&item.id))
            .map(|item| item.name.to_owned())
            .collect();
        self.retain(|id| !waiting.contains(id));
        names
    }

    /// The paths of all their files.
    pub fn paths(&self, output: &Output) -> Vec<String> {
        let figures = self.figures.iter().flat_map(|figure| {
            let endings =
                figure.formats.as_ref().unwrap_or(&output.charts).iter().map(ToString::to_string);
            endings
                .chain(["csv".into()])
                .map(|ending| format!("{}/{}.{ending}", figure::FOLDER, figure.name))
        });
        self.tables.iter().flat_map(TableSpec::paths).chain(figures).collect()
    }

    /// Of the tables in other results folders that are read.
    pub fn foreign_paths(&self) -> Vec<String> {
        self.items()
            .into_iter()
            .flat_map(|item| item.sources)
            .filter(|it| Catalog::is_path(it))
            .collect()
    }

    /// Identifies the settings, and the font and the other folders' tables as they now are.
    pub fn checksum(&self, output: &Output) -> Checksum {
        let nothing = Manifest::default();
        let catalog = Catalog::new(&self.base, &nothing, &self.base);
        let foreign = self
            .foreign_paths()
            .into_iter()
            .map(|path| catalog.find(&path).ok().map(|it| it.checksum()));
        let font = output.font.as_ref().map(|font| Checksum::of_file(&self.base.join(font)).ok());
        let settings = self.items().into_iter().map(|item| (item.name, item.settings));
        Checksum::of(format!("{:?}", (Vec::from_iter(settings), Vec::from_iter(foreign), font)))
    }
}

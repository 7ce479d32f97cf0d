//! The definitions of the user's tables and figures, and which tables each reads.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::figure::{
    Figure, {self},
};
use crate::query::{Catalog, QueryMode, QueryOptions, table_name_in_folder};
use crate::report;
use crate::results::{Checksum, Manifest, OutputSettings};
use crate::table::{
    TableSpec, {self},
};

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
    fn has(&self, table: &str) -> bool {
        table.split_once('/').is_some_and(|(folder, _)| folder == self.name.to_lowercase())
            || table == format!("{}_comparison", self.kind)
    }
}

/// The names of some tables and figures.
#[derive(Default)]
pub struct Readers {
    tables: Vec<String>,
    figures: Vec<String>,
}

impl Readers {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().chain(&self.figures).map(String::as_str)
    }
}

/// Whether a name in lower case is that of the user's table `name`.
fn is_own_table(source: &str, name: &str) -> bool {
    source.strip_prefix(&format!("{}/", table::FOLDER)).unwrap_or(source) == name.to_lowercase()
}

impl UserOutputs {
    /// As the last run left them.
    pub fn of_folder(dir: &Path, manifest: &Manifest) -> Result<Self> {
        Ok(Self {
            tables: manifest.tables.iter().map(TableSpec::from_record).collect::<Result<_>>()?,
            figures: manifest.figures.iter().map(Figure::of_record).collect::<Result<_>>()?,
            base: dir.join(manifest.config_dir.as_deref().unwrap_or_default()),
            dir: dir.to_owned(),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().map(|it| &*it.name).chain(self.figures.iter().map(|it| &*it.name))
    }

    /// Those that read a table that `is_wanted` accepts by its name in lower case, directly or not.
    fn readers(&self, is_wanted: impl Fn(&str) -> bool) -> Readers {
        let reads = |sources: Vec<String>, earlier: &[String]| {
            sources.into_iter().any(|source| {
                let source = table_name_in_folder(&self.dir, &self.base, &source)
                    .unwrap_or(source)
                    .to_lowercase();
                !Catalog::is_path(&source)
                    && (is_wanted(&source)
                        || earlier.iter().any(|name| is_own_table(&source, name)))
            })
        };
        let mut tables = Vec::new();
        for table in &self.tables {
            if reads(table.question.sources(), &tables) {
                tables.push(table.name.clone());
            }
        }
        let figures = self.figures.iter().filter(|figure| reads(figure.sources(), &tables));
        Readers { figures: figures.map(|figure| figure.name.clone()).collect(), tables }
    }

    pub fn reading(&self, sweep: &ExperimentRef) -> Readers {
        self.readers(|source| sweep.has(source))
    }

    pub fn leave_out(&mut self, readers: &Readers) {
        self.tables.retain(|table| !readers.tables.contains(&table.name));
        self.figures.retain(|figure| !readers.figures.contains(&figure.name));
    }

    pub(super) fn catalog<'a>(&'a self, manifest: &'a Manifest) -> Catalog<'a> {
        let names = self.tables.iter().map(|spec| &*spec.name);
        Catalog::new(&self.dir, manifest, &self.base).with_user_tables(names)
    }

    /// Finds what faults it can from the columns of the `planned` tables alone.
    pub fn check(&self, planned: &Manifest) -> Result<()> {
        let catalog = self.catalog(planned);
        // The columns of `across` depend on the rows.
        let spread = self.tables.iter().filter(|it| it.question.across.is_some());
        let unknown =
            self.readers(|source| spread.clone().any(|it| is_own_table(source, &it.name)));
        for (index, spec) in self.tables.iter().enumerate() {
            let answer = match unknown.tables.contains(&spec.name) {
                true => None,
                false => spec
                    .answer(QueryOptions::quiet(&catalog.visible_from(index), QueryMode::Check))?,
            };
            catalog.set_user_table(index, answer.ok_or("its columns are not known yet"));
        }
        let options = QueryOptions::quiet(&catalog, QueryMode::Check);
        for figure in self.figures.iter().filter(|it| !unknown.figures.contains(&it.name)) {
            match &figure.like {
                // Which columns a built-in chart has depends on the rows too.
                Some(like) => drop(report::built_in(&self.base, planned, like)?),
                None => drop(figure.points(options)?),
            }
        }
        Ok(())
    }

    /// The paths of all their files.
    pub fn paths(&self, output: &OutputSettings) -> Vec<String> {
        let figures = self.figures.iter().flat_map(|figure| {
            let endings =
                figure.formats.as_ref().unwrap_or(&output.charts).iter().map(ToString::to_string);
            endings
                .chain(["csv".into()])
                .map(|ending| format!("{}/{}.{ending}", figure::FOLDER, figure.name))
        });
        self.tables.iter().flat_map(TableSpec::paths).chain(figures).collect()
    }

    /// Of the tables that are named by a path.
    pub fn source_paths(&self) -> Vec<String> {
        let of_tables = self.tables.iter().flat_map(|table| table.question.sources());
        let sources = of_tables.chain(self.figures.iter().flat_map(Figure::sources));
        sources.filter(|source| Catalog::is_path(source)).collect()
    }

    /// Identifies the tables' settings, and the font and the other folders' tables as they now are.
    pub fn checksum(&self, output: &OutputSettings) -> Checksum {
        let nothing = Manifest::default();
        let catalog = Catalog::new(&self.dir, &nothing, &self.base);
        let foreign = self
            .source_paths()
            .into_iter()
            .map(|path| catalog.find(&path).ok().and_then(|it| it.checksum()));
        let font = output.font.as_ref().map(|font| Checksum::of_file(&self.base.join(font)).ok());
        let settings = self.tables.iter().map(|it| (&it.name, toml::Table::try_from(it).ok()));
        Checksum::of(format!("{:?}", (Vec::from_iter(settings), Vec::from_iter(foreign), font)))
    }
}

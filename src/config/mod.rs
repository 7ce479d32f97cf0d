//! From a TOML file to a validated plan, which all later code trusts. The `dice` and `jewels`
//! commands put their flags through the same validation.

mod commas;
mod dice;
mod experiments;
mod figures;
mod game;
mod jewels;
mod like;
mod name;
pub mod notation;
mod numbers;
mod problems;
mod puzzle;
pub mod raw;
mod selection;
mod sets;
mod syntax;
mod tables;
mod vary;

#[cfg(test)]
mod tests;

pub use dice::DicePlan;
#[cfg(test)]
pub use experiments::keys_of;
pub use game::GameSettings;
pub use jewels::JewelsPlan;
pub use numbers::{Ranges, percentage_text, rating_text};
pub use problems::{Filters, Problem, ProblemsPlan};
pub use puzzle::{SearchSettings, read_first_cell, read_puzzle};
pub use raw::Section;
pub use selection::{Draws, SelectionConfig};
pub use vary::VARY;

use std::path::{Path, PathBuf};

use self::raw::Raw;
use crate::dice::Face;
use crate::failure::{Failure, Result};
use crate::figure::{Figure, Fonts};
use crate::jewels::Pendant;
use crate::store::format::Kind;
use crate::store::{Output, Varied, Words};
use crate::table::TableSpec;
use crate::text::named::Named;

const TOP_KEYS: [&str; 7] =
    ["title", "output", "dice", "problems", "jewels", tables::HEADING, figures::HEADING];
const OUTPUT_KEYS: [&str; 9] =
    ["dir", "charts", "reports", "csv", "split_rows", "max_rows", "size", "grey", "font"];

pub struct Plan {
    pub title: String,
    pub dir: PathBuf,
    pub output: Output,
    /// In file order.
    pub experiments: Vec<ExperimentPlan>,
    pub tables: Vec<TableSpec>,
    pub figures: Vec<Figure>,
    pub notices: Vec<String>,
}

pub struct ExperimentPlan {
    /// For a member of a family, `FAMILY/MEMBER`.
    pub name: String,
    pub varied: Vec<Varied>,
    pub words: Words,
    /// Where the config defines it.
    pub place: String,
    /// Every setting, resolved.
    pub settings: toml::Table,
    pub kind: Kind,
    pub puzzle: PuzzlePlan,
    pub warnings: Vec<String>,
}

pub enum PuzzlePlan {
    Dice(DicePlan, SelectionConfig<Vec<Face>>),
    Jewels(JewelsPlan, SelectionConfig<Pendant>),
    Problems(ProblemsPlan, SelectionConfig<Problem>),
}

/// What the readers of one config share.
#[derive(Default)]
pub struct Loading {
    pub folder: PathBuf,
    pub notices: Vec<String>,
}

pub fn load(path: &Path) -> Result<Plan> {
    plan(path, &syntax::read(path)?)
}

fn plan(path: &Path, top: &Section) -> Result<Plan> {
    top.allow_only(&TOP_KEYS, home_of)?;
    let mut loading = Loading {
        folder: path.parent().map(Path::to_owned).unwrap_or_default(),
        ..Loading::default()
    };
    let stem = path.file_stem().unwrap_or_default();
    let title = top
        .read("title", |raw| raw.text().map(String::from))?
        .unwrap_or_else(|| stem.to_string_lossy().into_owned());
    let no_output = Section::default();
    let section = top.get("output").map_or(Ok(&no_output), Raw::section)?;
    section.allow_only(&OUTPUT_KEYS, home_of)?;
    let dir = section
        .read("dir", |raw| raw.path(&loading.folder))?
        .unwrap_or_else(|| Path::new("results").join(stem));
    let output = read_output(section, &loading.folder)?;
    let experiments = experiments::read(top, &mut loading)?;
    let tables = tables::read(top, &experiments)?;
    let figures = figures::read(top, &experiments)?;
    if experiments.len() + tables.len() + figures.len() == 0 {
        let fix = "add a table such as [dice.classroom] or [jewels.pendant]; `puzzlelab init` \
                   writes an example";
        return Err(Failure::at(
            format!("{}:1:1", path.display()),
            format!("the config has no experiment; {fix}"),
        ));
    }
    loading.notices.dedup();
    Ok(Plan { title, dir, output, experiments, tables, figures, notices: loading.notices })
}

/// Where a known key belongs.
fn home_of(key: &str) -> Option<String> {
    let kinds = Kind::ALL.iter().filter(|&&kind| experiments::keys_of(kind).contains(&key));
    let table = tables::KEYS.contains(&key).then_some(tables::HEADING);
    let figure = figures::KEYS.contains(&key).then_some(figures::HEADING);
    let headings = kinds.map(|kind| kind.name()).chain(table).chain(figure);
    let headings = Vec::from_iter(headings.map(|heading| format!("[{heading}.NAME]")));
    match key {
        "title" => Some("to the top of the file, above every table".into()),
        _ if OUTPUT_KEYS.contains(&key) => Some("under [output]".into()),
        _ => (!headings.is_empty()).then(|| format!("under a {} heading", headings.join(" or "))),
    }
}

fn read_output(section: &Section, folder: &Path) -> Result<Output> {
    let defaults = Output::default();
    let rows = |raw: &Raw| raw.number(1, i64::MAX as u64);
    let font = |raw: &Raw| {
        Fonts::load(&raw.path(folder)?).map_err(|failure| failure.within(raw.label()))?;
        Ok(raw.text()?.replace('\\', "/"))
    };
    Ok(Output {
        charts: section.read("charts", Raw::names)?.unwrap_or(defaults.charts),
        reports: section.read("reports", Raw::names)?.unwrap_or(defaults.reports),
        csv: section.read("csv", Raw::named)?.unwrap_or(defaults.csv),
        split_rows: section.read("split_rows", rows)?,
        max_rows: section.read("max_rows", rows)?.unwrap_or(defaults.max_rows),
        size: section.read("size", |raw| raw.parse(str::parse))?,
        grey: section.read("grey", Raw::truth)?,
        font: section.read("font", font)?,
    })
}

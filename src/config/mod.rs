//! From a TOML file to a validated plan, which all later code trusts. The `dice` and `jewels`
//! commands put their flags through the same validation.

mod assignment;
mod budget;
mod changes;
mod commas;
mod dice;
mod experiments;
mod figures;
mod game;
mod gradebook;
mod jewels;
pub mod keys;
mod like;
mod name;
mod numbers;
mod overrides;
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

pub use changes::changed_key;
pub use game::GameSettings;
pub use puzzle::{SearchSettings, read_first_cell, read_puzzle};
pub use raw::Section;

use std::path::{Path, PathBuf};

use self::budget::Budget;
use self::keys::{Heading, home_of};
use self::raw::Setting;
use crate::classroom::SelectionConfig;
use crate::dice::Face;
use crate::error::{Error, Result};
use crate::experiment::{DicePlan, JewelsPlan, Problem, ProblemsPlan};
use crate::figure::{Figure, Fonts};
use crate::jewels::Pendant;
use crate::results::format::Kind;
use crate::results::{Captions, Output, Varied};
use crate::table::TableSpec;
use crate::text::named::Named;

pub struct Plan {
    pub title: String,
    /// The results folder, if the config names one.
    pub dir: Option<PathBuf>,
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
    pub words: Captions,
    /// Where the config defines it.
    pub location: String,
    /// Every setting, resolved.
    pub settings: toml::Table,
    /// Any keys that rerun it, but that `settings` leaves out, as they were typed.
    pub other_keys: Vec<String>,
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
pub struct LoadContext {
    pub folder: PathBuf,
    pub notices: Vec<String>,
    pub budget: Budget,
}

/// `overrides` are the values of `--set`.
pub fn load(path: &Path, overrides: &[String]) -> Result<Plan> {
    let file = syntax::read(path, overrides)?;
    let mut top = syntax::parse(&file)?;
    overrides::apply(&mut top, &file)?;
    plan(path, &top).map_err(|error| overrides::with_advice(error, overrides))
}

fn plan(path: &Path, top: &Section) -> Result<Plan> {
    let headings = Heading::ALL.iter().map(|home| home.name());
    top.allow_only(&Vec::from_iter(headings.chain([keys::TITLE.name])), home_of)?;
    let mut loading = LoadContext {
        folder: path.parent().map(Path::to_owned).unwrap_or_default(),
        ..LoadContext::default()
    };
    let stem = path.file_stem().unwrap_or_default();
    let title = top
        .read(keys::TITLE, Setting::string)?
        .unwrap_or_else(|| stem.to_string_lossy().into_owned());
    let no_output = Section::default();
    let section = top.get("output").map_or(Ok(&no_output), Setting::section)?;
    section.allow_only(&Heading::Output.keys(), home_of)?;
    let dir = section.read(keys::DIR, |raw| raw.path(&loading.folder))?;
    let output = read_output(section, &loading.folder)?;
    let experiments = experiments::read(top, &mut loading)?;
    let tables = tables::read(top, &experiments)?;
    let figures = figures::read(top, &experiments)?;
    if experiments.len() + tables.len() + figures.len() == 0 {
        let fix = "add a table such as [dice.classroom] or [jewels.pendant]; `puzzlelab init` \
                   writes an example";
        return Err(Error::at(
            format!("{}:1:1", path.display()),
            format!("the config has no experiment; {fix}"),
        ));
    }
    loading.notices.dedup();
    Ok(Plan { title, dir, output, experiments, tables, figures, notices: loading.notices })
}

fn read_output(section: &Section, folder: &Path) -> Result<Output> {
    let defaults = Output::default();
    let rows = |raw: &Setting| raw.number(1, i64::MAX as u64);
    let font = |raw: &Setting| {
        Fonts::load(&raw.path(folder)?).map_err(|error| error.or_at(raw.label()))?;
        Ok(raw.written_path()?.to_string_lossy().replace('\\', "/"))
    };
    Ok(Output {
        charts: section.read(keys::CHARTS, Setting::names)?.unwrap_or(defaults.charts),
        reports: section.read(keys::REPORTS, Setting::names)?.unwrap_or(defaults.reports),
        csv: section.read(keys::CSV, Setting::named)?.unwrap_or(defaults.csv),
        split_rows: section.read(keys::SPLIT_ROWS, rows)?,
        max_rows: section.read(keys::MAX_ROWS, rows)?.unwrap_or(defaults.max_rows),
        size: section.read(keys::SIZE, |raw| raw.parse(str::parse))?,
        grey: section.read(keys::GREY, Setting::boolean)?,
        font_size: section.read(keys::FONT_SIZE, figures::font_size)?,
        outlines: section.read(keys::OUTLINES, Setting::boolean)?,
        font: section.read(keys::FONT, font)?,
    })
}

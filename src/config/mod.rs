//! Turns a TOML file into a validated plan, which all later code trusts. The `dice` and `jewels`
//! commands put their flags through the same validation. `input` reads the files that a config
//! names.

mod assignment;
mod budget;
mod changes;
mod commas;
mod context;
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
mod output;
mod overrides;
mod plan;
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
pub use plan::{ExperimentPlan, Plan, PuzzlePlan};
pub use puzzle::{SearchSettings, read_first_cell, read_puzzle};
pub use raw::Section;

use std::path::Path;

use self::context::LoadContext;
use self::keys::{Heading, where_key_belongs};
use self::raw::Setting;
use crate::error::{Error, Result};
use crate::text::named::Named;

/// `overrides` are the values of `--set`.
pub fn load(path: &Path, overrides: &[String]) -> Result<Plan> {
    let file = syntax::read(path, overrides)?;
    let mut top = syntax::parse(&file)?;
    overrides::apply(&mut top, &file)?;
    plan(path, &top).map_err(|error| overrides::with_advice(error, &file))
}

fn plan(path: &Path, top: &Section) -> Result<Plan> {
    let headings = Heading::ALL.iter().map(|heading| heading.name());
    top.deny_unknown_keys(
        &headings.chain([keys::TITLE.name]).collect::<Vec<_>>(),
        where_key_belongs,
    )?;
    let mut context = LoadContext {
        folder: path.parent().map(Path::to_owned).unwrap_or_default(),
        ..LoadContext::default()
    };
    let stem = path.file_stem().unwrap_or_default();
    let title = top
        .read(keys::TITLE, Setting::string)?
        .unwrap_or_else(|| stem.to_string_lossy().into_owned());
    let no_output = Section::default();
    let section = top.get("output").map_or(Ok(&no_output), Setting::section)?;
    section.deny_unknown_keys(&Heading::Output.keys(), where_key_belongs)?;
    let dir = section.read(keys::DIR, |setting| setting.path(&context.folder))?;
    let output = output::read(section, &context.folder)?;
    let experiments = experiments::read(top, &mut context)?;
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
    context.notices.dedup();
    Ok(Plan { title, dir, output, experiments, tables, figures, notices: context.notices })
}

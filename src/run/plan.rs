//! A config's chosen experiments, tables and figures, built and checked, before anything is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::publish::Publication;
use super::scope::Scope;
use super::task::Task;
use super::user_outputs::{ExperimentRef, UserOutputs};
use crate::config::{
    ExperimentPlan, {self},
};
use crate::console::Verbosity;
use crate::error::{Error, Result};
use crate::results::{ExperimentRecord, Manifest, OutputSettings, default_dir, family_of};
use crate::text::parse::format_choices;
use crate::text::path::relative_path;

pub struct RunPlan {
    pub dir: PathBuf,
    pub(super) folder_plan: FolderPlan,
    pub(super) tasks: Vec<Task>,
    /// The experiments, tables and figures to tell of when the run ends.
    pub told: HashSet<String>,
}

/// What `--only` names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Only {
    NotGiven,
    Experiments,
    /// Tables or figures, and no experiment. The tasks are then just their sources.
    UserOutputs,
}

/// What the config says about the results folder as a whole.
pub struct FolderPlan {
    pub config: PathBuf,
    pub overrides: Vec<String>,
    pub title: String,
    pub output: OutputSettings,
    /// Every experiment in the config, chosen or not.
    pub names: Vec<String>,
    pub own: UserOutputs,
    pub only: Only,
}

impl FolderPlan {
    pub fn publication<'a>(&'a self, scope: &'a Scope) -> Publication<'a> {
        Publication { own: &self.own, scope, drops_failures: self.only == Only::NotGiven }
    }
}

impl RunPlan {
    pub fn load(
        config: &Path,
        overrides: &[String],
        out: Option<&Path>,
        only: &[String],
        verbosity: Verbosity,
    ) -> Result<Self> {
        let plan = config::load(config, overrides)?;
        plan.notices.iter().for_each(|notice| verbosity.note(notice));
        let dir = out.map(Path::to_owned).or(plan.dir).map_or_else(|| claim_default(config), Ok)?;
        let mut own = UserOutputs {
            tables: plan.tables,
            figures: plan.figures,
            base: config.parent().unwrap_or(config).to_owned(),
            dir: dir.clone(),
        };
        let names = Vec::from_iter(plan.experiments.iter().map(|it| it.name.clone()));
        let sweep = |it: &ExperimentPlan| ExperimentRef {
            name: family_of(&it.name).into(),
            kind: it.kind.to_string(),
        };
        let mut sweeps = Vec::from_iter(plan.experiments.iter().map(sweep));
        sweeps.dedup_by(|a, b| a.name == b.name);
        check_only(config, only, &sweeps, &own)?;

        let is_named = |name: &str| {
            only.is_empty() || only.iter().any(|it| it.to_lowercase() == name.to_lowercase())
        };
        let only = match sweeps.iter().any(|sweep| is_named(&sweep.name)) {
            _ if only.is_empty() => Only::NotGiven,
            true => Only::Experiments,
            false => Only::UserOutputs,
        };
        let recorded = match own.names().next() {
            Some(_) => Manifest::read(&dir)?.and_then(|read| read.ok()).unwrap_or_default(),
            None => Manifest::default(),
        };
        let is_swept =
            |sweep: &ExperimentRef| recorded.experiments.iter().any(|it| it.family() == sweep.name);
        let is_in_folder = |name: &str| recorded.definitions().any(|record| record.name == name);
        let (chosen, others): (Vec<_>, Vec<_>) = sweeps.into_iter().partition(|sweep| {
            // What the folder has cannot wait for its source: it would be stale, or lost.
            let is_needed = |name| is_named(name) || is_in_folder(name) && !is_swept(sweep);
            is_named(&sweep.name) || own.reading(sweep).names().any(is_needed)
        });
        for sweep in others.iter().filter(|sweep| !is_swept(sweep)) {
            let waiting = own.reading(sweep);
            for name in waiting.names() {
                verbosity.note(format!("{name}: this waits for a run of {}", sweep.name));
            }
            own.leave_out(&waiting);
        }
        let chosen: HashSet<String> = chosen.into_iter().map(|sweep| sweep.name).collect();
        let tasks = plan.experiments.into_iter().filter(|it| chosen.contains(family_of(&it.name)));
        let tasks = tasks.map(|it| Task::new(it, &plan.output)).collect::<Result<Vec<_>>>()?;
        if own.names().next().is_some() {
            own.check(&planned(recorded, &names, &tasks))?;
        }
        let told = chosen.iter().map(String::as_str).chain(own.names());
        let told = told
            .filter(|name| only != Only::UserOutputs || is_named(name))
            .map(String::from)
            .collect();
        let (config, title, output) = (config.to_owned(), plan.title, plan.output);
        let overrides = overrides.to_vec();
        let folder_plan = FolderPlan { config, overrides, title, output, names, own, only };
        Ok(Self { dir, tasks, folder_plan, told })
    }
}

/// The config's default results folder, unless that belongs to another config of the same name.
fn claim_default(config: &Path) -> Result<PathBuf> {
    let dir = default_dir(config);
    let here = |path: &Path| relative_path(Path::new(""), path);
    let owner = Manifest::config_path(&dir).filter(|owner| owner.is_file());
    let Some(owner) = owner.and_then(|it| here(&it)).filter(|it| Some(it) != here(config).as_ref())
    else {
        return Ok(dir);
    };
    let folder =
        config.canonicalize().ok().and_then(|it| Some(it.parent()?.file_name()?.to_owned()));
    let (folder, dir) = (folder.unwrap_or_else(|| "new".into()), dir.display());
    Err(Error::at(
        config.display(),
        format!(
            "{dir} has the results of {owner}, which this run would replace; to keep both, add\n  \
             --out \"{dir}-{}\"\nor give it a `dir` of its own under [output]. To replace them, add \
             --out \"{dir}\"",
            folder.display()
        ),
    ))
}

fn check_only(
    config: &Path,
    only: &[String],
    sweeps: &[ExperimentRef],
    own: &UserOutputs,
) -> Result<()> {
    let known = Vec::from_iter(sweeps.iter().map(|sweep| &*sweep.name).chain(own.names()));
    let is_known =
        |wanted: &String| known.iter().any(|it| it.to_lowercase() == wanted.to_lowercase());
    let Some(unknown) = only.iter().find(|wanted| !is_known(wanted)) else { return Ok(()) };
    let what =
        if own.names().next().is_none() { "experiment" } else { "experiment, table or figure" };
    let cause = format!("{} has no {what} `{unknown}`", config.display());
    Err(Error::at("--only", format!("{cause}; {}", format_choices(unknown, &known))))
}

/// The experiments that the folder will have after the run, without their files.
fn planned(recorded: Manifest, names: &[String], tasks: &[Task]) -> Manifest {
    let mut experiments = Vec::from_iter(tasks.iter().map(|task| task.record.clone()));
    let chosen: HashSet<&String> = tasks.iter().map(|task| &task.record.name).collect();
    let kept = recorded.experiments.into_iter().filter(|record| !chosen.contains(&record.name));
    experiments
        .extend(kept.map(|it| ExperimentRecord { in_config: names.contains(&it.name), ..it }));
    Manifest { experiments, ..Manifest::default() }
}

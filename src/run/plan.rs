//! Builds and validates the selected experiments, tables and figures before anything is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::publish::Publisher;
use super::scope::Scope;
use super::task::Task;
use super::user_outputs::{ExperimentRef, UserOutputs};
use crate::config::{self, ExperimentPlan};
use crate::console::Verbosity;
use crate::error::{Error, Result};
use crate::results::{ExperimentRecord, Manifest, OutputSettings, default_dir, family_of};
use crate::text::parse::format_choices;
use crate::text::path::relative_path;

pub struct RunPlan {
    pub dir: PathBuf,
    pub(super) folder_plan: FolderPlan,
    pub(super) tasks: Vec<Task>,
    /// The experiments, tables and figures to report when the run ends.
    pub reported: HashSet<String>,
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
    /// Every experiment in the config, selected or not.
    pub experiment_names: Vec<String>,
    pub user_outputs: UserOutputs,
    pub only: Only,
}

impl FolderPlan {
    pub fn publisher<'a>(&'a self, scope: &'a Scope) -> Publisher<'a> {
        Publisher {
            user_outputs: &self.user_outputs,
            scope,
            removes_failed_outputs: self.only == Only::NotGiven,
        }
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
        let dir =
            out.map(Path::to_owned).or(plan.dir).map_or_else(|| default_results_dir(config), Ok)?;
        let mut user_outputs = UserOutputs {
            tables: plan.tables,
            figures: plan.figures,
            base: config.parent().unwrap_or(config).to_owned(),
            dir: dir.clone(),
        };
        let experiment_names: Vec<_> =
            plan.experiments.iter().map(|experiment| experiment.name.clone()).collect();
        let to_ref = |experiment: &ExperimentPlan| ExperimentRef {
            name: family_of(&experiment.name).into(),
            kind: experiment.kind.to_string(),
        };
        let mut experiments: Vec<_> = plan.experiments.iter().map(to_ref).collect();
        experiments.dedup_by(|a, b| a.name == b.name);
        check_only(config, only, &experiments, &user_outputs)?;

        let is_named = |name: &str| {
            only.is_empty()
                || only.iter().any(|wanted| wanted.to_lowercase() == name.to_lowercase())
        };
        let only = if only.is_empty() {
            Only::NotGiven
        } else if experiments.iter().any(|experiment| is_named(&experiment.name)) {
            Only::Experiments
        } else {
            Only::UserOutputs
        };
        let recorded = if user_outputs.is_empty() {
            Manifest::default()
        } else {
            Manifest::read(&dir)?.and_then(|read| read.ok()).unwrap_or_default()
        };
        let has_results = |experiment: &ExperimentRef| {
            recorded.experiments.iter().any(|record| record.family() == experiment.name)
        };
        let is_in_folder = |name: &str| recorded.definitions().any(|record| record.name == name);
        let (selected, others): (Vec<_>, Vec<_>) =
            experiments.into_iter().partition(|experiment| {
                // An output that is already in the folder cannot be put off until its source has
                // run: it would be stale, or lost.
                let is_needed =
                    |name| is_named(name) || is_in_folder(name) && !has_results(experiment);
                is_named(&experiment.name)
                    || user_outputs.dependents_of(experiment).names().any(is_needed)
            });
        for experiment in others.iter().filter(|experiment| !has_results(experiment)) {
            let waiting = user_outputs.dependents_of(experiment);
            for name in waiting.names() {
                verbosity.note(format!("{name}: this waits for a run of {}", experiment.name));
            }
            user_outputs.remove(&waiting);
        }
        let selected: HashSet<String> =
            selected.into_iter().map(|experiment| experiment.name).collect();
        let tasks = plan
            .experiments
            .into_iter()
            .filter(|experiment| selected.contains(family_of(&experiment.name)));
        let tasks = tasks
            .map(|experiment| Task::new(experiment, &plan.output))
            .collect::<Result<Vec<_>>>()?;
        if !user_outputs.is_empty() {
            user_outputs.check(&planned_manifest(recorded, &experiment_names, &tasks))?;
        }
        let reported = selected.iter().map(String::as_str).chain(user_outputs.names());
        let reported = reported
            .filter(|name| only != Only::UserOutputs || is_named(name))
            .map(String::from)
            .collect();
        let (config, title, output) = (config.to_owned(), plan.title, plan.output);
        let overrides = overrides.to_vec();
        let folder_plan =
            FolderPlan { config, overrides, title, output, experiment_names, user_outputs, only };
        Ok(Self { dir, tasks, folder_plan, reported })
    }
}

/// The config's default results folder, unless that belongs to another config of the same name.
fn default_results_dir(config: &Path) -> Result<PathBuf> {
    let dir = default_dir(config);
    let relative = |path: &Path| relative_path(Path::new(""), path);
    let owner = Manifest::config_path(&dir).filter(|owner| owner.is_file());
    let Some(owner) = owner
        .and_then(|path| relative(&path))
        .filter(|path| Some(path) != relative(config).as_ref())
    else {
        return Ok(dir);
    };
    let folder =
        config.canonicalize().ok().and_then(|path| Some(path.parent()?.file_name()?.to_owned()));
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
    experiments: &[ExperimentRef],
    user_outputs: &UserOutputs,
) -> Result<()> {
    let known: Vec<_> = experiments
        .iter()
        .map(|experiment| &*experiment.name)
        .chain(user_outputs.names())
        .collect();
    let is_known =
        |wanted: &String| known.iter().any(|name| name.to_lowercase() == wanted.to_lowercase());
    let Some(unknown) = only.iter().find(|wanted| !is_known(wanted)) else { return Ok(()) };
    let what = if user_outputs.is_empty() { "experiment" } else { "experiment, table or figure" };
    let cause = format!("{} has no {what} `{unknown}`", config.display());
    Err(Error::at("--only", format!("{cause}; {}", format_choices(unknown, &known))))
}

/// The experiments that the folder will have after the run, without their files.
fn planned_manifest(recorded: Manifest, names: &[String], tasks: &[Task]) -> Manifest {
    let mut experiments: Vec<_> = tasks.iter().map(|task| task.record.clone()).collect();
    let selected: HashSet<&String> = tasks.iter().map(|task| &task.record.name).collect();
    let kept = recorded.experiments.into_iter().filter(|record| !selected.contains(&record.name));
    experiments.extend(
        kept.map(|record| ExperimentRecord { in_config: names.contains(&record.name), ..record }),
    );
    Manifest { experiments, ..Manifest::default() }
}

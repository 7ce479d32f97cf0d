//! A config's chosen experiments, tables and figures, built and checked, before anything is written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::own::{ExperimentRef, Id, UserOutputs};
use super::task::Task;
use crate::config::{self, ExperimentPlan};
use crate::console::Verbosity;
use crate::failure::{Failure, Result};
use crate::store::{ExperimentRecord, Manifest, Output, family_of};
use crate::text::typed::choices;
use crate::text::words::listed;

pub struct RunPlan {
    pub dir: PathBuf,
    pub(super) folder_plan: FolderPlan,
    pub(super) tasks: Vec<Task>,
    /// Whether `--only` named tables or figures and no experiment, so that the tasks are just their sources.
    pub is_only_user_outputs: bool,
}

/// What the config says about the results folder as a whole.
pub struct FolderPlan {
    pub title: String,
    pub output: Output,
    /// Every experiment in the config, chosen or not.
    pub names: Vec<String>,
    pub own: UserOutputs,
}

impl RunPlan {
    pub fn load(
        config: &Path,
        out: Option<&Path>,
        only: &[String],
        verbosity: Verbosity,
    ) -> Result<Self> {
        let plan = config::load(config)?;
        plan.notices.iter().for_each(|notice| verbosity.note(notice));
        let dir = out.map_or(plan.dir, Path::to_owned);
        let mut own = UserOutputs {
            tables: plan.tables,
            figures: plan.figures,
            base: config.parent().unwrap_or(config).to_owned(),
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
        let is_only_user_outputs =
            !only.is_empty() && !sweeps.iter().any(|sweep| is_named(&sweep.name));
        let recorded = match own.names().next() {
            Some(_) => Manifest::read(&dir)?.and_then(|read| read.ok()).unwrap_or_default(),
            None => Manifest::default(),
        };
        let named = HashSet::<_>::from_iter(
            only.iter().flat_map(|name| [Id::table(name), Id::figure(name)]),
        );
        let (chosen, mut others): (Vec<_>, Vec<_>) = sweeps.into_iter().partition(|sweep| {
            is_named(&sweep.name) || !own.reading(std::slice::from_ref(sweep)).is_disjoint(&named)
        });
        let chosen: HashSet<String> = chosen.into_iter().map(|sweep| sweep.name).collect();
        let tasks = plan.experiments.into_iter().filter(|it| chosen.contains(family_of(&it.name)));
        let tasks = tasks.map(|it| Task::new(it, &plan.output)).collect::<Result<Vec<_>>>()?;
        if is_only_user_outputs {
            own.narrow(only, &recorded.tables);
        }
        if own.names().next().is_some() {
            let planned = planned(recorded, &names, &tasks);
            others.retain(|sweep| !planned.shown().any(|record| record.family() == sweep.name));
            for name in own.postpone(&others) {
                let unswept = listed(others.iter().map(|sweep| &sweep.name));
                verbosity.note(format!("{name}: this waits for a run of {unswept}"));
            }
            own.check(&planned)?;
        }
        let folder_plan = FolderPlan { title: plan.title, output: plan.output, names, own };
        Ok(Self { dir, tasks, folder_plan, is_only_user_outputs })
    }

    /// The experiments, tables and figures to tell of when the run ends.
    pub fn chosen_names(&self) -> impl Iterator<Item = String> {
        let tasks = self.tasks.iter().filter(|_| !self.is_only_user_outputs);
        let own = self.folder_plan.own.names().map(String::from);
        tasks.map(|task| task.record.family().to_owned()).chain(own)
    }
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
    Err(Failure::at("--only", format!("{cause}; {}", choices(unknown, &known))))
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

//! A config's chosen experiments, built and checked, before anything is written.

use std::path::{Path, PathBuf};

use super::task::Task;
use crate::config::{self, ExperimentPlan};
use crate::console::Voice;
use crate::failure::{Failure, Result};
use crate::store::{Output, family_of};
use crate::text::typed::choices;

pub struct Agenda {
    pub dir: PathBuf,
    pub(super) heading: Heading,
    pub(super) tasks: Vec<Task>,
}

/// What the config says about the results folder as a whole.
pub struct Heading {
    pub title: String,
    pub output: Output,
    /// Every experiment in the config, chosen or not.
    pub names: Vec<String>,
}

impl Agenda {
    pub fn load(config: &Path, out: Option<&Path>, only: &[String], voice: Voice) -> Result<Self> {
        let plan = config::load(config)?;
        plan.notices.iter().for_each(|notice| voice.note(notice));
        let names =
            Vec::from_iter(plan.experiments.iter().map(|experiment| experiment.name.clone()));
        let mut families = Vec::from_iter(names.iter().map(|name| family_of(name)));
        families.dedup();
        let same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
        if let Some(unknown) =
            only.iter().find(|wanted| !families.iter().any(|name| same(name, wanted)))
        {
            let cause = format!("{} has no experiment `{unknown}`", config.display());
            return Err(Failure::at("--only", format!("{cause}; {}", choices(unknown, &families))));
        }
        let is_chosen = |experiment: &ExperimentPlan| {
            only.is_empty() || only.iter().any(|wanted| same(family_of(&experiment.name), wanted))
        };
        let chosen = plan.experiments.into_iter().filter(is_chosen);
        Ok(Self {
            dir: out.map_or(plan.dir, Path::to_owned),
            tasks: chosen
                .map(|experiment| Task::new(experiment, &plan.output))
                .collect::<Result<_>>()?,
            heading: Heading { title: plan.title, output: plan.output, names },
        })
    }

    pub fn chosen_names(&self) -> impl Iterator<Item = String> {
        self.tasks.iter().map(|task| task.record.family().to_owned())
    }
}

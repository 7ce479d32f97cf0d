//! One experiment that is ready to run.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::sizes;
use crate::classroom::Classroom;
use crate::config::{ExperimentPlan, PuzzlePlan, changed_key};
use crate::console::{
    Spinner, Verbosity, {self},
};
use crate::error::{Error, Result};
use crate::experiment::{
    DiceExperiment, DrawProgress, JewelsExperiment, ProblemsExperiment, SelectionContext,
};
use crate::results::manifest::{Machine, VERSION};
use crate::results::{
    Checksum, ExperimentRecord, Manifest, OutputSettings, PreviousRun, VariedSetting, family_of,
    record_path,
};
use crate::sweep::Job;

pub struct Task {
    /// What the manifest will say, but for how the run went.
    pub record: ExperimentRecord,
    pub job: Box<dyn Job>,
    /// What the run depends on besides the settings, and a file to set aside. Both are known once
    /// the instances are chosen.
    pub checksum: Option<Checksum>,
    pub backup: Option<(String, Vec<u8>)>,
    previous: PreviousRun,
    /// Where the config defines it, and its name.
    label: String,
}

impl Task {
    pub fn new(plan: ExperimentPlan, output: &OutputSettings) -> Result<Self> {
        let ExperimentPlan {
            name,
            varied,
            captions: words,
            location: place,
            settings,
            unrecorded_keys: other_keys,
            kind,
            puzzle,
            mut warnings,
        } = plan;
        let label = format!("{place}: {}", family_of(&name));
        let place = |error: Error| {
            error.or_at(&label).in_family(family_of(&name), &VariedSetting::describe(&varied))
        };
        let job = build(puzzle).map_err(place)?;
        let outline = job.outline();
        let about_sizes = sizes::check(outline, output).map_err(place)?;
        warnings.extend(about_sizes.iter().map(|warning| format!("{name}: {warning}")));
        warnings.iter().for_each(console::warn);
        let tables = outline.long_tables.iter().chain(&outline.summaries);
        let tables = Vec::from_iter(tables.map(|table| table.schema.clone()));
        let fingerprint = Checksum::of(format!(
            "{VERSION}\n{kind}\n{}\n{:?}\n{settings}\n{other_keys:?}\n{tables:?}",
            output.csv, output.split_rows
        ));
        let record = ExperimentRecord {
            name,
            kind: kind.to_string(),
            varied,
            words,
            fingerprint,
            in_config: true,
            seconds: 0.0,
            config_warnings: warnings,
            warnings: Vec::new(),
            notices: Vec::new(),
            dealt_under: None,
            deal_digest: None,
            machine: Machine {
                os: std::env::consts::OS.into(),
                arch: std::env::consts::ARCH.into(),
                threads: rayon::current_num_threads(),
            },
            settings,
            tables,
        };
        Ok(Self {
            record,
            job,
            checksum: None,
            backup: None,
            previous: PreviousRun::default(),
            label,
        })
    }

    /// Tells each task what the results folder already has of it. `names` are all in the config.
    pub fn read_previous_runs(
        tasks: &mut [Self],
        dir: &Path,
        manifest: &Manifest,
        names: &[String],
    ) {
        let names: HashSet<&String> = names.iter().collect();
        let recorded = manifest.experiments.iter().map(|record| record.name.clone());
        let dropped: Arc<[String]> = recorded.filter(|name| !names.contains(name)).collect();
        let tables = manifest.tables_by_experiment();
        let records: HashMap<_, _> =
            manifest.experiments.iter().map(|record| (&record.name, record)).collect();
        for Self { record, previous, .. } in tasks {
            *previous = PreviousRun {
                folder: dir.join(&record.name),
                record: records.get(&record.name).copied().cloned(),
                tables: tables
                    .get(&*record.name)
                    .into_iter()
                    .flatten()
                    .map(|&it| it.clone())
                    .collect(),
                dropped: dropped.clone(),
            };
        }
    }

    /// Draws its instances, showing how that goes.
    pub fn select(&mut self, verbosity: Verbosity) -> Result<()> {
        let name = self.record.name.clone();
        let mut ticker = Spinner::new(verbosity);
        self.select_watched(&mut |progress| {
            ticker.set_message(format_args!("{name}: {progress}"));
            Ok(())
        })
    }

    pub fn select_watched(
        &mut self,
        watch: &mut dyn FnMut(DrawProgress) -> Result<()>,
    ) -> Result<()> {
        let (previous, record) = (&self.previous, &mut self.record);
        let mut context = SelectionContext {
            changed_key,
            on_progress: watch,
            previous,
            record,
            checksum: None,
            backup: None,
        };
        let chosen = self.job.select(&mut context);
        (self.checksum, self.backup) = (context.checksum, context.backup);
        chosen.map_err(|error| self.place(error))
    }

    fn place(&self, error: Error) -> Error {
        error
            .or_at(&self.label)
            .in_family(self.record.family(), &VariedSetting::describe(&self.record.varied))
    }

    /// Every path that the experiment's tables may take.
    pub fn table_paths(&self, output: &OutputSettings) -> Vec<String> {
        let outline = self.job.outline();
        let parts = outline.long_tables.iter().flat_map(|table| {
            (1..=sizes::parts(table.rows, output) as u64).map(|part| table.schema.file_name(part))
        });
        let names = parts.chain(outline.summaries.iter().map(|table| table.schema.file_name(1)));
        names.map(|name| record_path(Some(&self.record.name), &name)).collect()
    }
}

/// Builds the experiment, in its classroom. Fails if it is too large.
fn build(plan: PuzzlePlan) -> Result<Box<dyn Job>> {
    Ok(match plan {
        PuzzlePlan::Dice(plan, selection) => {
            Box::new(Classroom::new(selection, |it| DiceExperiment::new(plan, it))?)
        }
        PuzzlePlan::Problems(plan, selection) => {
            Box::new(Classroom::new(selection, |it| ProblemsExperiment::new(plan, it))?)
        }
        PuzzlePlan::Jewels(plan, selection) => {
            Box::new(Classroom::new(selection, |it| JewelsExperiment::new(plan, it))?)
        }
    })
}

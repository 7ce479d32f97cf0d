//! One experiment that is ready to run.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::sizes;
use crate::classroom::Classroom;
use crate::config::{ExperimentPlan, PuzzlePlan, changed_key};
use crate::console::{self, Spinner, Verbosity};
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
    /// Its record for the manifest. The run adds its time and warnings.
    pub record: ExperimentRecord,
    pub job: Box<dyn Job>,
    /// Covers the inputs other than the settings, such as a deal. Set by [`Self::select`].
    pub checksum: Option<Checksum>,
    /// The name and contents of a backup of the previous deal. Set by [`Self::select`].
    pub backup: Option<(String, Vec<u8>)>,
    previous: PreviousRun,
    /// Its location in the config and its name, as a prefix for errors.
    label: String,
}

impl Task {
    pub fn new(plan: ExperimentPlan, output: &OutputSettings) -> Result<Self> {
        let ExperimentPlan {
            name,
            varied,
            captions,
            location,
            settings,
            unrecorded_keys,
            kind,
            puzzle,
            mut warnings,
        } = plan;
        let label = format!("{location}: {}", family_of(&name));
        let locate = |error| locate(error, &label, &name, &varied);
        let job = build_job(puzzle).map_err(locate)?;
        let outline = job.outline();
        let size_warnings = sizes::check(outline, output).map_err(locate)?;
        warnings.extend(size_warnings.iter().map(|warning| format!("{name}: {warning}")));
        warnings.iter().for_each(console::warn);
        let tables = outline.long_tables.iter().chain(&outline.summaries);
        let tables: Vec<_> = tables.map(|table| table.schema.clone()).collect();
        let fingerprint = Checksum::of(format!(
            "{VERSION}\n{kind}\n{}\n{:?}\n{settings}\n{unrecorded_keys:?}\n{tables:?}",
            output.csv, output.split_rows
        ));
        let record = ExperimentRecord {
            name,
            kind: kind.to_string(),
            varied,
            words: captions,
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

    /// Gives each task its previous run in this folder. `names` lists every experiment of the config.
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
                    .map(|&file| file.clone())
                    .collect(),
                dropped: dropped.clone(),
            };
        }
    }

    /// Selects its instances, with a spinner.
    pub fn select(&mut self, verbosity: Verbosity) -> Result<()> {
        let name = self.record.name.clone();
        let mut spinner = Spinner::new(verbosity);
        self.select_with_progress(&mut |progress| {
            spinner.set_message(format_args!("{name}: {progress}"));
            Ok(())
        })
    }

    pub fn select_with_progress(
        &mut self,
        on_progress: &mut dyn FnMut(DrawProgress) -> Result<()>,
    ) -> Result<()> {
        let (previous, record) = (&self.previous, &mut self.record);
        let mut context = SelectionContext {
            changed_key,
            on_progress,
            previous,
            record,
            checksum: None,
            backup: None,
        };
        let result = self.job.select(&mut context);
        (self.checksum, self.backup) = (context.checksum, context.backup);
        result.map_err(|error| locate(error, &self.label, &self.record.name, &self.record.varied))
    }

    /// Every path that the experiment's tables may take.
    pub fn table_paths(&self, output: &OutputSettings) -> Vec<String> {
        let outline = self.job.outline();
        let parts = outline.long_tables.iter().flat_map(|table| {
            (1..=sizes::part_count(table.rows, output) as u64)
                .map(|part| table.schema.file_name(part))
        });
        let names = parts.chain(outline.summaries.iter().map(|table| table.schema.file_name(1)));
        names.map(|name| record_path(Some(&self.record.name), &name)).collect()
    }
}

/// Adds the experiment's location and varied settings to an error.
fn locate(error: Error, label: &str, name: &str, varied: &[VariedSetting]) -> Error {
    error.or_at(label).in_family(family_of(name), &VariedSetting::describe(varied))
}

/// Builds the experiment, wrapped in a `Classroom`. Fails if it is too large.
fn build_job(plan: PuzzlePlan) -> Result<Box<dyn Job>> {
    Ok(match plan {
        PuzzlePlan::Dice(plan, selection) => {
            Box::new(Classroom::new(selection, |population| DiceExperiment::new(plan, population))?)
        }
        PuzzlePlan::Problems(plan, selection) => {
            Box::new(Classroom::new(selection, |population| {
                ProblemsExperiment::new(plan, population)
            })?)
        }
        PuzzlePlan::Jewels(plan, selection) => Box::new(Classroom::new(selection, |population| {
            JewelsExperiment::new(plan, population)
        })?),
    })
}

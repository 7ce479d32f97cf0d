//! Updates the results folder during a run: finds what is out of date, and commits finished tables.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Instant;

use super::plan::{FolderPlan, Only};
use super::publish::{current_files, stamp_with_paths};
use super::scope::{Scope, is_report};
use super::task::Task;
use crate::classroom::DEAL_FILE;
use crate::console::{self, Verbosity};
use crate::error::Result;
use crate::report;
use crate::results::manifest::VERSION;
use crate::results::{
    Captions, Checksum, ExperimentRecord, FileRole, Manifest, OutputSettings, ResultsFolder,
    StagedFile, family_of, record_path, remove_dir_if_exists,
};
use crate::sweep::{SweepContext, SweepOutput};
use crate::text::path::relative_path;

/// A commit rewrites the whole manifest. So finished experiments are batched, and the next commit
/// waits for this many times the duration of the last.
const WORK_PER_COMMIT: u32 = 10;

/// A locked results folder, and the finished experiments that are not yet committed to it.
pub struct FolderUpdater {
    folder: ResultsFolder,
    folder_plan: FolderPlan,
    /// The captions and config warnings of each selected experiment, which can change without a
    /// rerun.
    annotations: HashMap<String, (Captions, Vec<String>)>,
    uncommitted: Vec<FinishedExperiment>,
    commit_due: Instant,
}

struct FinishedExperiment {
    record: ExperimentRecord,
    tables: Vec<StagedFile>,
    context: SweepContext,
}

/// The names of the tasks whose tables the folder already has, unedited.
pub fn up_to_date_names(folder: &ResultsFolder, tasks: &[Task]) -> HashSet<String> {
    let manifest = folder.manifest();
    let tables = manifest.tables_by_experiment();
    let wanted: HashMap<_, _> =
        tasks.iter().map(|task| (&task.record.name, &task.record.fingerprint)).collect();
    let is_up_to_date = |done: &&ExperimentRecord| {
        wanted.get(&done.name) == Some(&&done.fingerprint)
            && tables
                .get(&*done.name)
                .is_some_and(|files| files.iter().all(|file| folder.is_intact(file)))
    };
    manifest.experiments.iter().filter(is_up_to_date).map(|done| done.name.clone()).collect()
}

/// Renames the folders whose names have changed only in letter case. `prefix` maps an experiment's
/// name to the folder to consider: its family's or its own.
fn rename_recased_folders(
    folder: &mut ResultsFolder,
    names: &[String],
    prefix: fn(&str) -> &str,
) -> Result<()> {
    let recorded: BTreeSet<_> =
        folder.manifest().experiments.iter().map(|done| prefix(&done.name).to_owned()).collect();
    let by_lower_case: HashMap<_, _> =
        recorded.iter().map(|name| (name.to_lowercase(), name)).collect();
    let names: BTreeSet<_> = names.iter().map(|name| prefix(name)).collect();
    for name in names.into_iter().filter(|&name| !recorded.contains(name)) {
        if let Some(old) = by_lower_case.get(&name.to_lowercase()) {
            folder.rename(old, name)?;
        }
    }
    Ok(())
}

/// Removes the files of a user's table or figure whose name has changed only in letter case. On a
/// case-insensitive file system, they would collide with the new ones.
fn remove_recased_outputs(folder: &mut ResultsFolder, folder_plan: &FolderPlan) -> Result<()> {
    let wanted: HashMap<_, _> = folder_plan
        .user_outputs
        .paths(&folder_plan.output)
        .into_iter()
        .map(|path| (path.to_lowercase(), path))
        .collect();
    let mut next = Manifest { drawn_from: None, ..folder.manifest().clone() };
    next.files
        .retain(|file| wanted.get(&file.path.to_lowercase()).is_none_or(|path| *path == file.path));
    if next.files.len() < folder.manifest().files.len() {
        folder.commit(next, Vec::new())
    } else {
        Ok(())
    }
}

impl FolderUpdater {
    pub fn new(mut folder: ResultsFolder, folder_plan: FolderPlan, tasks: &[Task]) -> Result<Self> {
        rename_recased_folders(&mut folder, &folder_plan.experiment_names, family_of)?;
        rename_recased_folders(&mut folder, &folder_plan.experiment_names, |name| name)?;
        remove_recased_outputs(&mut folder, &folder_plan)?;
        tasks.iter().for_each(|task| folder.adopt(record_path(Some(&task.record.name), DEAL_FILE)));
        let annotations = |Task { record, .. }: &Task| {
            (record.name.clone(), (record.words.clone(), record.config_warnings.clone()))
        };
        let annotations = tasks.iter().map(annotations).collect();
        Ok(Self {
            folder,
            folder_plan,
            annotations,
            uncommitted: Vec::new(),
            commit_due: Instant::now(),
        })
    }

    pub fn folder(&self) -> &ResultsFolder {
        &self.folder
    }

    pub fn experiment_names(&self) -> &[String] {
        &self.folder_plan.experiment_names
    }

    pub fn output(&self) -> &OutputSettings {
        &self.folder_plan.output
    }

    /// The folder's manifest with the config's title, output settings and order of experiments,
    /// and with these records in place of the earlier ones and their tables.
    fn manifest_with(&self, records: Vec<ExperimentRecord>) -> Manifest {
        let FolderPlan { config, overrides, title, output, experiment_names, user_outputs, .. } =
            &self.folder_plan;
        let mut next = Manifest {
            version: VERSION.into(),
            title: title.clone(),
            config: relative_path(self.folder.dir(), config),
            overrides: overrides.clone(),
            output: output.clone(),
            ..self.folder.manifest().clone()
        };
        if output.font.is_some() || !user_outputs.source_paths().is_empty() {
            next.config_dir = relative_path(self.folder.dir(), &user_outputs.base);
        }
        let replaced: HashSet<String> = records.iter().map(|record| record.name.clone()).collect();
        let is_replaced = |name: &String| replaced.contains(name);
        next.files
            .retain(|file| !(file.is_table() && file.experiment.as_ref().is_some_and(is_replaced)));
        next.experiments.retain(|experiment| !is_replaced(&experiment.name));
        next.experiments.extend(records);
        let positions: HashMap<&String, usize> = experiment_names.iter().zip(0..).collect();
        for experiment in &mut next.experiments {
            experiment.in_config = positions.contains_key(&experiment.name);
            if let Some(annotations) = self.annotations.get(&experiment.name) {
                (experiment.words, experiment.config_warnings) = annotations.clone();
            }
        }
        next.experiments
            .sort_by_key(|experiment| *positions.get(&experiment.name).unwrap_or(&usize::MAX));
        next
    }

    /// Which derived files have to be regenerated, if any.
    pub fn outdated_scope(&self, will_sweep: bool) -> Option<Scope> {
        let wants_reports = self.folder_plan.only != Only::UserOutputs;
        let all = if wants_reports { Scope::Everything } else { Scope::AllButReports };
        let manifest = self.manifest_with(Vec::new());
        let mut files =
            current_files(&manifest).filter(|file| wants_reports || !is_report(&file.path));
        if will_sweep
            || manifest.drawn_from
                != Some(stamp_with_paths(&self.stamp(&manifest), manifest.files.iter()))
            || !files.all(|file| self.folder.is_intact(file))
        {
            return Some(all);
        }
        let figures = &self.folder_plan.user_outputs.figures;
        let settings: Vec<_> = figures
            .iter()
            .map(|figure| (&figure.name, toml::Table::try_from(figure).unwrap_or_default()))
            .collect();
        let recorded =
            manifest.figures.iter().map(|record| (&record.name, record.settings.clone()));
        if recorded.eq(settings.iter().cloned()) {
            return (wants_reports && manifest.reports_lag).then_some(all);
        }
        let mut unchanged = manifest.figures.clone();
        unchanged.retain(|record| settings.contains(&(&record.name, record.settings.clone())));
        Some(if wants_reports { all } else { Scope::Figures { unchanged } })
    }

    /// A checksum of every input to the comparisons, the charts and the user's tables.
    fn stamp(&self, manifest: &Manifest) -> Checksum {
        let active = manifest.active_experiments().map(|record| {
            (&record.name, &record.fingerprint, &record.words, &record.config_warnings)
        });
        let Manifest { version, title, config, overrides, output, .. } = manifest;
        let active: Vec<_> = active.collect();
        let user_outputs = self.folder_plan.user_outputs.checksum(output);
        Checksum::of(format!(
            "{:?}",
            (version, title, config, overrides, output, active, user_outputs)
        ))
    }

    /// Fails early unless the files that stay are readable, and the others may be replaced.
    pub fn check_files<'a>(
        &self,
        scope: &Scope,
        pending: impl Iterator<Item = &'a Task> + Clone,
    ) -> Result<()> {
        let planned = self.manifest_with(pending.clone().map(|task| task.record.clone()).collect());
        let mut kept: HashSet<&str> =
            planned.active_experiments().map(|record| &*record.name).collect();
        let previous = self.folder.manifest().tables_by_experiment();
        let mut touched = self.folder_plan.publisher(scope).touched_paths(&planned)?;
        for task in pending {
            let name = task.record.name.as_str();
            kept.remove(name);
            touched.extend(previous.get(name).into_iter().flatten().map(|file| file.path.clone()));
            touched.extend(task.table_paths(self.output()));
        }
        report::check_readable(&self.folder, |name| kept.contains(name))?;
        self.folder.check_replaceable(touched)
    }

    /// Queues an experiment's finished tables, and commits the queue if that is due.
    pub fn add_finished(
        &mut self,
        mut record: ExperimentRecord,
        finished: SweepOutput,
        context: SweepContext,
    ) -> Result<()> {
        if finished.long_tables.iter().any(|table| table.parts.iter().all(|part| part.rows == 0)) {
            record.warnings.push(format!(
                "{}: nothing passed its filter, so its tables are empty; widen the range",
                record.name
            ));
        }
        record.warnings.iter().for_each(console::warn);
        record.seconds = (finished.seconds * 1e3).round() / 1e3;
        let long = finished.long_tables.iter().map(|table| (table, FileRole::LongTable));
        let tables = long.chain(finished.summaries.iter().map(|table| (table, FileRole::Summary)));
        let tables = tables
            .flat_map(|(table, role)| StagedFile::table(table, role, Some(&record.name)))
            .collect();
        self.uncommitted.push(FinishedExperiment { record, tables, context });
        if Instant::now() >= self.commit_due { self.commit() } else { Ok(()) }
    }

    /// Moves the queued tables into the folder.
    pub fn commit(&mut self) -> Result<()> {
        if self.uncommitted.is_empty() {
            return Ok(());
        }
        let started = Instant::now();
        let mut uncommitted = std::mem::take(&mut self.uncommitted);
        let mut next =
            self.manifest_with(uncommitted.iter().map(|entry| entry.record.clone()).collect());
        // If the run ends before it regenerates the user's tables, no query may read the stale ones.
        next.tables.iter_mut().chain(&mut next.figures).for_each(|record| record.schema = None);
        let tables = uncommitted.iter_mut().flat_map(|entry| entry.tables.drain(..)).collect();
        self.folder.commit(Manifest { drawn_from: None, ..next }, tables)?;
        uncommitted.iter().try_for_each(|entry| remove_dir_if_exists(&entry.context.work))?;
        self.commit_due = Instant::now() + started.elapsed() * WORK_PER_COMMIT;
        Ok(())
    }

    pub fn publish(&mut self, scope: &Scope, verbosity: Verbosity) -> Result<()> {
        let next = self.manifest_with(Vec::new());
        report_removed_experiments(&next, verbosity);
        // Computed first, so that an external table that changes meanwhile is read again next time.
        let stamp = self.stamp(&next);
        self.folder_plan.publisher(scope).write(&mut self.folder, next, verbosity, Some(stamp))
    }

    /// Repeats the recorded warnings, including those of skipped experiments.
    pub fn close(self) -> ResultsFolder {
        self.folder
            .manifest()
            .active_experiments()
            .flat_map(ExperimentRecord::all_warnings)
            .for_each(console::warn);
        self.folder
            .manifest()
            .definitions()
            .flat_map(|record| &record.warnings)
            .for_each(console::warn);
        self.folder
    }
}

fn report_removed_experiments(manifest: &Manifest, verbosity: Verbosity) {
    let active: HashSet<&str> =
        manifest.active_experiments().map(ExperimentRecord::family).collect();
    let mut removed: BTreeMap<(&str, bool), usize> = BTreeMap::new();
    for record in manifest.experiments.iter().filter(|record| !record.in_config) {
        *removed.entry((record.family(), record.varied.is_empty())).or_default() += 1;
    }
    for ((name, is_plain), count) in removed {
        let what = match (active.contains(name), is_plain, count) {
            (false, ..) => "no longer in the config".to_owned(),
            (true, true, _) => {
                "the tables beside comparison.csv are from before it varied".to_owned()
            }
            (true, false, 1) => "1 combination is no longer in the config".to_owned(),
            (true, false, _) => format!("{count} combinations are no longer in the config"),
        };
        verbosity.note(format!("{name}: {what}; the files stay, but the reports leave them out"));
    }
}

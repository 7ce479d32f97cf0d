//! The manifest's bookkeeping during a run: what is up to date, and what has been finished.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Instant;

use super::plan::{FolderPlan, Only};
use super::publish::{current_files, with_paths};
use super::scope::{Scope, is_report};
use super::task::Task;
use crate::classroom::DEAL_FILE;
use crate::console::{
    Verbosity, {self},
};
use crate::error::Result;
use crate::report;
use crate::results::manifest::VERSION;
use crate::results::{
    Captions, Checksum, ExperimentRecord, FileRole, Manifest, OutputSettings, ResultsFolder,
    StagedFile, family_of, record_path, remove_dir_if_exists,
};
use crate::sweep::{SweepContext, SweepOutput};
use crate::text::path::relative_path;

/// A commit rewrites the whole manifest. So finished experiments wait, and go in together, after
/// this many times the last commit's duration.
const WORK_PER_COMMIT: u32 = 10;

pub struct Ledger {
    folder: ResultsFolder,
    folder_plan: FolderPlan,
    /// By chosen experiment, its words and its config's warnings. These can change while its tables stay as they are.
    remarks: HashMap<String, (Captions, Vec<String>)>,
    waiting: Vec<Entry>,
    commit_due: Instant,
}

struct Entry {
    record: ExperimentRecord,
    tables: Vec<StagedFile>,
    context: SweepContext,
}

/// The names of the tasks whose tables the folder already has, unedited.
pub fn up_to_date(folder: &ResultsFolder, tasks: &[Task]) -> HashSet<String> {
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

/// Renames the folders whose names, cut to this `level`, have changed only in letter case.
fn follow_letter_case(
    folder: &mut ResultsFolder,
    names: &[String],
    level: fn(&str) -> &str,
) -> Result<()> {
    let recorded = BTreeSet::from_iter(
        folder.manifest().experiments.iter().map(|done| level(&done.name).to_owned()),
    );
    let by_lower_case: HashMap<_, _> =
        recorded.iter().map(|name| (name.to_lowercase(), name)).collect();
    let names = BTreeSet::from_iter(names.iter().map(|name| level(name)));
    for name in names.into_iter().filter(|&name| !recorded.contains(name)) {
        if let Some(old) = by_lower_case.get(&name.to_lowercase()) {
            folder.rename(old, name)?;
        }
    }
    Ok(())
}

/// Removes the files of a user's table or figure whose name has changed only in letter case. Where the file
/// system ignores case, they would stand in the way of the new ones.
fn forget_respelled(folder: &mut ResultsFolder, folder_plan: &FolderPlan) -> Result<()> {
    let wanted: HashMap<_, _> = folder_plan
        .own
        .paths(&folder_plan.output)
        .into_iter()
        .map(|path| (path.to_lowercase(), path))
        .collect();
    let mut next = Manifest { drawn_from: None, ..folder.manifest().clone() };
    next.files
        .retain(|file| wanted.get(&file.path.to_lowercase()).is_none_or(|it| *it == file.path));
    if next.files.len() < folder.manifest().files.len() {
        folder.commit(next, Vec::new())
    } else {
        Ok(())
    }
}

impl Ledger {
    pub fn new(mut folder: ResultsFolder, folder_plan: FolderPlan, tasks: &[Task]) -> Result<Self> {
        follow_letter_case(&mut folder, &folder_plan.names, family_of)?;
        follow_letter_case(&mut folder, &folder_plan.names, |name| name)?;
        forget_respelled(&mut folder, &folder_plan)?;
        tasks.iter().for_each(|task| folder.adopt(record_path(Some(&task.record.name), DEAL_FILE)));
        let remarks = |Task { record, .. }: &Task| {
            (record.name.clone(), (record.words.clone(), record.config_warnings.clone()))
        };
        let remarks = tasks.iter().map(remarks).collect();
        Ok(Self { folder, folder_plan, remarks, waiting: Vec::new(), commit_due: Instant::now() })
    }

    pub fn folder(&self) -> &ResultsFolder {
        &self.folder
    }

    pub fn names(&self) -> &[String] {
        &self.folder_plan.names
    }

    pub fn output(&self) -> &OutputSettings {
        &self.folder_plan.output
    }

    /// The folder's manifest with the config's title, output settings and order of experiments,
    /// and with these records in place of the earlier ones and their tables.
    fn manifest_with(&self, records: Vec<ExperimentRecord>) -> Manifest {
        let FolderPlan { config, overrides, title, output, names, own, .. } = &self.folder_plan;
        let mut next = Manifest {
            version: VERSION.into(),
            title: title.clone(),
            config: relative_path(self.folder.dir(), config),
            overrides: overrides.clone(),
            output: output.clone(),
            ..self.folder.manifest().clone()
        };
        if output.font.is_some() || !own.source_paths().is_empty() {
            next.config_dir = relative_path(self.folder.dir(), &own.base);
        }
        let replaced: HashSet<String> = records.iter().map(|record| record.name.clone()).collect();
        let is_replaced = |name: &String| replaced.contains(name);
        next.files
            .retain(|file| !(file.is_table() && file.experiment.as_ref().is_some_and(is_replaced)));
        next.experiments.retain(|experiment| !is_replaced(&experiment.name));
        next.experiments.extend(records);
        let places: HashMap<&String, usize> = names.iter().zip(0..).collect();
        for experiment in &mut next.experiments {
            experiment.in_config = places.contains_key(&experiment.name);
            if let Some(remarks) = self.remarks.get(&experiment.name) {
                (experiment.words, experiment.config_warnings) = remarks.clone();
            }
        }
        next.experiments
            .sort_by_cached_key(|experiment| *places.get(&experiment.name).unwrap_or(&usize::MAX));
        next
    }

    /// What has to be made from the experiments' tables, if anything.
    pub fn outdated(&self, will_sweep: bool) -> Option<Scope> {
        let wants_reports = self.folder_plan.only != Only::UserOutputs;
        let all = if wants_reports { Scope::Everything } else { Scope::AllButReports };
        let manifest = self.manifest_with(Vec::new());
        let mut files =
            current_files(&manifest).filter(|file| wants_reports || !is_report(&file.path));
        if will_sweep
            || manifest.drawn_from
                != Some(with_paths(&self.stamp(&manifest), manifest.files.iter()))
            || !files.all(|file| self.folder.is_intact(file))
        {
            return Some(all);
        }
        let figures = &self.folder_plan.own.figures;
        let settings = Vec::from_iter(
            figures.iter().map(|it| (&it.name, toml::Table::try_from(it).unwrap_or_default())),
        );
        let recorded = manifest.figures.iter().map(|it| (&it.name, it.settings.clone()));
        if recorded.eq(settings.iter().cloned()) {
            return (wants_reports && manifest.reports_lag).then_some(all);
        }
        let mut unchanged = manifest.figures.clone();
        unchanged.retain(|it| settings.contains(&(&it.name, it.settings.clone())));
        Some(if wants_reports { all } else { Scope::Figures { unchanged } })
    }

    /// Identifies all that the comparisons, charts and user's tables are made from.
    fn stamp(&self, manifest: &Manifest) -> Checksum {
        let shown = manifest.active_experiments().map(|record| {
            (&record.name, &record.fingerprint, &record.words, &record.config_warnings)
        });
        let Manifest { version, title, config, overrides, output, .. } = manifest;
        let (shown, own): (Vec<_>, _) = (shown.collect(), self.folder_plan.own.checksum(output));
        Checksum::of(format!("{:?}", (version, title, config, overrides, output, shown, own)))
    }

    /// Fails unless the run could end well: it can read what stays, and replace the rest.
    pub fn check_files<'a>(
        &self,
        scope: &Scope,
        pending: impl Iterator<Item = &'a Task> + Clone,
    ) -> Result<()> {
        let planned = self.manifest_with(pending.clone().map(|task| task.record.clone()).collect());
        let mut kept: HashSet<&str> =
            planned.active_experiments().map(|record| &*record.name).collect();
        let earlier = self.folder.manifest().tables_by_experiment();
        let mut touched = self.folder_plan.publication(scope).touched_paths(&planned)?;
        for task in pending {
            let name = task.record.name.as_str();
            kept.remove(name);
            touched.extend(earlier.get(name).into_iter().flatten().map(|file| file.path.clone()));
            touched.extend(task.table_paths(self.output()));
        }
        report::check_readable(&self.folder, |name| kept.contains(name))?;
        self.folder.check_replaceable(touched)
    }

    /// Takes an experiment's finished tables, and commits them now or soon.
    pub fn enter(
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
        self.waiting.push(Entry { record, tables, context });
        if Instant::now() >= self.commit_due { self.commit() } else { Ok(()) }
    }

    /// Puts the waiting tables in place.
    pub fn commit(&mut self) -> Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let began = Instant::now();
        let mut waiting = std::mem::take(&mut self.waiting);
        let mut next =
            self.manifest_with(waiting.iter().map(|entry| entry.record.clone()).collect());
        // If the run ends before it makes the user's tables afresh, no question may read them.
        next.tables.iter_mut().chain(&mut next.figures).for_each(|record| record.schema = None);
        let tables = waiting.iter_mut().flat_map(|entry| entry.tables.drain(..)).collect();
        self.folder.commit(Manifest { drawn_from: None, ..next }, tables)?;
        waiting.iter().try_for_each(|entry| remove_dir_if_exists(&entry.context.work))?;
        self.commit_due = Instant::now() + began.elapsed() * WORK_PER_COMMIT;
        Ok(())
    }

    pub fn publish(&mut self, scope: &Scope, verbosity: Verbosity) -> Result<()> {
        let next = self.manifest_with(Vec::new());
        note_left(&next, verbosity);
        // Taken first, so that another folder that changes meanwhile is read again next time.
        let stamp = self.stamp(&next);
        self.folder_plan.publication(scope).write(&mut self.folder, next, verbosity, Some(stamp))
    }

    /// Repeats the warnings that still stand, even where nothing was run.
    pub fn close(self) -> ResultsFolder {
        self.folder
            .manifest()
            .active_experiments()
            .flat_map(ExperimentRecord::all_warnings)
            .for_each(console::warn);
        self.folder.manifest().definitions().flat_map(|own| &own.warnings).for_each(console::warn);
        self.folder
    }
}

fn note_left(manifest: &Manifest, verbosity: Verbosity) {
    let shown: HashSet<&str> =
        manifest.active_experiments().map(ExperimentRecord::family).collect();
    let mut left: BTreeMap<(&str, bool), usize> = BTreeMap::new();
    for record in manifest.experiments.iter().filter(|record| !record.in_config) {
        *left.entry((record.family(), record.varied.is_empty())).or_default() += 1;
    }
    for ((name, is_plain), count) in left {
        let what = match (shown.contains(name), is_plain, count) {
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

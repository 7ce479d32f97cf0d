//! The one-way flow: config → experiment → runner → tables on disk → report.

mod agenda;

pub use agenda::{Agenda, Task};

use std::path::Path;
use std::time::Duration;

use crate::console::{self, Voice};
use crate::failure::{Failure, Result};
use crate::report::{self, Scope};
use crate::runner::{self, Context, Finished, Shard};
use crate::store::manifest::{self, VERSION};
use crate::store::{
    Access, Checksum, Edits, ExperimentRecord, Folder, Lock, Manifest, Output, Ready, Role,
    remove_folder,
};

/// Whether to take the tables from a sweep now, or from shards that have done it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Sweep,
    Shards,
}

#[derive(Debug, Clone, Copy)]
pub struct Manner {
    pub edits: Edits,
    pub voice: Voice,
    pub checkpoint_interval: Duration,
}

/// Brings the results folder up to date with the agenda.
pub fn run(mut agenda: Agenda, origin: Origin, manner: Manner) -> Result<Folder> {
    let mut folder = Folder::open(&agenda.dir, Access::Sole, manner.edits)?;
    let mut pending = Vec::new();
    for task in std::mem::take(&mut agenda.tasks) {
        let context = context(&folder, &agenda, &task, manner);
        let is_forced = manner.edits == Edits::Overwrite
            && (origin == Origin::Sweep || runner::has_shards(&context));
        if is_forced || !is_up_to_date(&folder, &task.record, manner.voice) {
            if origin == Origin::Shards {
                task.job.check_shards(&context)?;
            }
            pending.push((task, context));
        }
    }
    let mut planned = with_config(folder.manifest(), &agenda);
    let is_drawn = planned.drawn_from == Some(drawn_from(&planned))
        && planned
            .files
            .iter()
            .all(|file| !Scope::Everything.replaces(&planned, file) || folder.is_intact(file));
    if pending.is_empty() && is_drawn {
        return Ok(folder);
    }

    for kept in
        planned.shown().filter(|kept| pending.iter().all(|(task, _)| task.record.name != kept.name))
    {
        report::check_readable(&folder, &kept.name)?;
    }
    let mut touched = Vec::new();
    for (task, _) in &pending {
        touched.extend(
            planned
                .files
                .iter()
                .filter(|file| file.is_table_of(&task.record.name))
                .map(|file| file.path.clone()),
        );
        touched.extend(task.table_paths(&agenda.output));
        planned = with_experiment(&planned, &agenda, task.record.clone());
    }
    folder.check_replaceable(
        touched.into_iter().chain(report::touched_paths(&planned, Scope::Everything)?),
    )?;

    for (Task { record, job }, context) in pending {
        let finished =
            if origin == Origin::Sweep { job.run(&context) } else { job.merge(&context) };
        commit(
            &mut folder,
            &agenda,
            record,
            &finished.map_err(|failure| failure.within(&context.name))?,
        )?;
        remove_folder(&context.work)?;
    }
    for left in planned.experiments.iter().filter(|experiment| !experiment.in_config) {
        manner.voice.note(format!(
            "{}: no longer in the config; its files stay, but the reports leave it out",
            left.name
        ));
    }
    let mut next = with_config(folder.manifest(), &agenda);
    next.drawn_from = Some(drawn_from(&next));
    draw(&mut folder, next, Scope::Everything, manner.voice)?;
    Ok(folder)
}

/// Does one shard's part of every experiment, and leaves it under `.work/` for a merge.
pub fn run_shard(mut agenda: Agenda, shard: Shard, manner: Manner) -> Result<()> {
    let folder = Folder::open(&agenda.dir, Access::Shared, manner.edits)?;
    let _lock = Lock::take(
        &folder.work(&format!("{}.lock", shard.folder_name())),
        Access::Sole,
        format!("shard {shard} of {}", agenda.dir.display()),
    )?;
    for task in std::mem::take(&mut agenda.tasks) {
        if manner.edits == Edits::Overwrite || !is_up_to_date(&folder, &task.record, manner.voice) {
            let context = context(&folder, &agenda, &task, manner);
            task.job.run_shard(&context, shard).map_err(|failure| failure.within(&context.name))?;
        }
    }
    Ok(())
}

/// Redraws the charts and reports from the tables as they now are.
pub fn plot(dir: &Path, edits: Edits, voice: Voice) -> Result<Folder> {
    if !dir.join(manifest::FILE_NAME).is_file() {
        return Err(Failure::at(
            dir.display(),
            "this is not a results folder: it has no manifest.toml; give the folder that \
             `puzzlelab run` wrote, such as results/default",
        ));
    }
    let mut folder = Folder::open(dir, Access::Sole, edits)?;
    let mut next = Manifest { drawn_from: None, ..folder.manifest().clone() };
    if next.output.charts.is_empty() && next.output.reports.is_empty() {
        let Output { charts, reports, .. } = Output::default();
        next.output = Output { charts, reports, ..next.output };
    }
    folder.check_replaceable(report::touched_paths(&next, Scope::Drawings)?)?;
    draw(&mut folder, next, Scope::Drawings, voice)?;
    Ok(folder)
}

fn draw(folder: &mut Folder, next: Manifest, scope: Scope, voice: Voice) -> Result<()> {
    if !next.output.charts.is_empty() || !next.output.reports.is_empty() {
        voice.note("drawing charts and reports");
    }
    report::write(folder, next, scope)
}

fn context(folder: &Folder, agenda: &Agenda, task: &Task, manner: Manner) -> Context {
    Context {
        name: task.record.name.clone(),
        work: folder.work("experiments").join(&task.record.name),
        fingerprint: task.record.fingerprint.clone(),
        dialect: agenda.output.csv,
        split_rows: agenda.output.split_rows,
        checkpoint_interval: manner.checkpoint_interval,
        voice: manner.voice,
    }
}

fn is_up_to_date(folder: &Folder, wanted: &ExperimentRecord, voice: Voice) -> bool {
    let manifest = folder.manifest();
    let is_up_to_date = manifest.version == VERSION
        && manifest
            .experiment(&wanted.name)
            .is_some_and(|done| done.fingerprint == wanted.fingerprint)
        && manifest
            .files
            .iter()
            .filter(|file| file.is_table_of(&wanted.name))
            .all(|file| folder.is_intact(file));
    if is_up_to_date {
        voice.note(format!("{}: unchanged, so skipped", wanted.name));
    }
    is_up_to_date
}

/// The manifest with the config's title, output settings and order of experiments.
fn with_config(manifest: &Manifest, agenda: &Agenda) -> Manifest {
    let mut next = Manifest {
        version: VERSION.into(),
        title: agenda.title.clone(),
        output: agenda.output.clone(),
        ..manifest.clone()
    };
    let place = |experiment: &ExperimentRecord| {
        agenda.names.iter().position(|name| *name == experiment.name)
    };
    next.experiments
        .iter_mut()
        .for_each(|experiment| experiment.in_config = place(experiment).is_some());
    next.experiments.sort_by_key(|experiment| place(experiment).unwrap_or(usize::MAX));
    next
}

/// The manifest with an experiment's new record, and without its old tables.
fn with_experiment(manifest: &Manifest, agenda: &Agenda, record: ExperimentRecord) -> Manifest {
    let mut next = Manifest { drawn_from: None, ..manifest.clone() };
    next.files.retain(|file| !file.is_table_of(&record.name));
    next.experiments.retain(|experiment| experiment.name != record.name);
    next.experiments.push(record);
    with_config(&next, agenda)
}

fn drawn_from(manifest: &Manifest) -> Checksum {
    let shown: Vec<_> =
        manifest.shown().map(|experiment| (&experiment.name, &experiment.fingerprint)).collect();
    Checksum::of(format!("{:?}", (&manifest.version, &manifest.title, &manifest.output, shown)))
}

fn commit(
    folder: &mut Folder,
    agenda: &Agenda,
    record: ExperimentRecord,
    finished: &Finished,
) -> Result<()> {
    if finished.long_tables.iter().any(|table| table.parts.iter().all(|part| part.rows == 0)) {
        console::warn(format!(
            "{}: nothing passed its filter, so its tables are empty; widen the range",
            record.name
        ));
    }
    let long = finished.long_tables.iter().map(|table| (table, Role::LongTable));
    let tables = long.chain(finished.summaries.iter().map(|table| (table, Role::Summary)));
    let ready =
        tables.flat_map(|(table, role)| Ready::table(table, role, Some(&record.name))).collect();
    let record = ExperimentRecord { seconds: (finished.seconds * 1e3).round() / 1e3, ..record };
    folder.commit(with_experiment(folder.manifest(), agenda, record), ready)
}

//! Runs a config: decides what is out of date, has it made, and updates the results folder. Start
//! at [`run`]. `sweep/` executes a single experiment; `cli/` parses the arguments and prints.
//!
//! | module | job |
//! |---|---|
//! | `plan` | loads the config, and builds and validates all that it asks for |
//! | `task` | one experiment, ready to run; `sizes` has the limits on its tables |
//! | `updater` | finds what is out of date, and commits finished tables to the manifest |
//! | `user_outputs` | the user's `[table]`s and `[figure]`s |
//! | `publish` | writes those, the charts and the reports; `scope` says which |
//! | `dry_run` | estimates a run's size and time |

mod dry_run;
mod plan;
mod publish;
mod scope;
mod sizes;
mod task;
mod updater;
mod user_outputs;

pub use crate::sweep::{Shard, interrupt};
pub use dry_run::dry_run;
pub use plan::RunPlan;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use self::plan::Only;
use self::publish::Publisher;
use self::scope::Scope;
use self::task::Task;
use self::updater::FolderUpdater;
use self::user_outputs::UserOutputs;
use crate::console::Verbosity;
use crate::error::Result;
use crate::results::{EditPolicy, Lock, LockMode, OutputSettings, ResultsFolder, record_path};
use crate::sweep::{self, SweepContext};

/// Whether the tables come from sweeping now, or from merging finished shards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableSource {
    Sweep,
    Shards,
}

#[derive(Debug, Clone, Copy)]
pub struct RunOptions {
    pub edits: EditPolicy,
    pub verbosity: Verbosity,
    pub checkpoint_interval: Duration,
}

/// Brings the results folder up to date with the plan.
pub fn run(mut plan: RunPlan, source: TableSource, options: RunOptions) -> Result<ResultsFolder> {
    let folder = ResultsFolder::open(&plan.dir, LockMode::Exclusive, options.edits)?;
    let only = plan.folder_plan.only;
    let mut updater = FolderUpdater::new(folder, plan.folder_plan, &plan.tasks)?;
    Task::read_previous_runs(
        &mut plan.tasks,
        &plan.dir,
        updater.folder().manifest(),
        updater.experiment_names(),
    );
    if only == Only::UserOutputs {
        // Asking for a table never reruns a sweep whose settings are unchanged, even with --force.
        let done = &updater.folder().manifest().experiments;
        let done: HashMap<_, _> =
            done.iter().map(|record| (&record.name, &record.fingerprint)).collect();
        plan.tasks.retain(|task| done.get(&task.record.name) != Some(&&task.record.fingerprint));
    }
    let mut pending = pending_tasks(&updater, plan.tasks, source, options)?;
    let Some(scope) = updater.outdated_scope(!pending.is_empty()) else {
        return Ok(updater.close());
    };
    updater.check_files(&scope, pending.iter().map(|(task, _)| task))?;
    for (task, context) in &mut pending {
        select_instances(task, context, source, options.verbosity)?;
    }
    let result = pending
        .into_iter()
        .try_for_each(|(task, context)| run_task(task, context, source, &mut updater));
    // Commit what has finished, even if a later experiment failed.
    result.and(updater.commit())?;
    updater.publish(&scope, options.verbosity)?;
    Ok(updater.close())
}

/// Does one shard's part of every experiment, and leaves it under `.work/` for a merge.
pub fn run_shard(mut plan: RunPlan, shard: Shard, options: RunOptions) -> Result<()> {
    let folder = ResultsFolder::open(&plan.dir, LockMode::Shared, options.edits)?;
    let _lock = Lock::acquire(
        &folder.work_path(&format!("{}.lock", shard.folder_name())),
        LockMode::Exclusive,
        format!("shard {shard} of {}", plan.dir.display()),
    )?;
    Task::read_previous_runs(
        &mut plan.tasks,
        &plan.dir,
        folder.manifest(),
        &plan.folder_plan.experiment_names,
    );
    let is_forced = options.edits == EditPolicy::Overwrite;
    let up_to_date = updater::up_to_date_names(&folder, &plan.tasks);
    let is_skipped = |task: &Task| !is_forced && up_to_date.contains(&task.record.name);
    report_skipped(&plan.tasks, is_skipped, options.verbosity);
    for mut task in plan.tasks.into_iter().filter(|task| !is_skipped(task)) {
        let mut context = sweep_context(&folder, &plan.folder_plan.output, &task, options);
        select_instances(&mut task, &mut context, TableSource::Sweep, options.verbosity)?;
        if is_forced && task.job.has_finished(&context, shard) {
            context.discard(shard)?;
        }
        task.job.run_shard(&context, shard).map_err(|error| error.or_at(&context.name))?;
    }
    Ok(())
}

/// Redraws the charts and reports from the tables as they now are.
pub fn plot(dir: &Path, edits: EditPolicy, verbosity: Verbosity) -> Result<ResultsFolder> {
    let mut folder = ResultsFolder::open_results(dir, edits)?;
    let mut next = folder.manifest().clone();
    if next.output.draws_nothing() {
        let OutputSettings { charts, reports, .. } = OutputSettings::default();
        next.output = OutputSettings { charts, reports, ..next.output };
    }
    let user_outputs = &UserOutputs::from_manifest(dir, &next)?;
    let publisher = Publisher { user_outputs, scope: &Scope::Plot, removes_failed_outputs: false };
    folder.check_replaceable(publisher.touched_paths(&next)?)?;
    publisher.write(&mut folder, next, verbosity, None)?;
    Ok(folder)
}

/// The tasks that have to run. Removes the leftover work files of the others.
fn pending_tasks(
    updater: &FolderUpdater,
    tasks: Vec<Task>,
    source: TableSource,
    options: RunOptions,
) -> Result<Vec<(Task, SweepContext)>> {
    let up_to_date = updater::up_to_date_names(updater.folder(), &tasks);
    let context = |task: &Task| sweep_context(updater.folder(), updater.output(), task, options);
    let is_skipped = |task: &Task| {
        let is_forced = options.edits == EditPolicy::Overwrite
            && (source == TableSource::Sweep || sweep::has_shards(&context(task)));
        !is_forced && up_to_date.contains(&task.record.name)
    };
    report_skipped(&tasks, is_skipped, options.verbosity);
    let mut pending = Vec::new();
    for task in tasks {
        let context = context(&task);
        if is_skipped(&task) {
            sweep::remove_leftovers(&context)?;
        } else {
            pending.push((task, context));
        }
    }
    Ok(pending)
}

/// Selects the task's instances, and adds their checksum to the fingerprint, so that stale
/// checkpoints and shards are rejected.
fn select_instances(
    task: &mut Task,
    context: &mut SweepContext,
    source: TableSource,
    verbosity: Verbosity,
) -> Result<()> {
    // Report missing shards before sampling, which can take long.
    if source == TableSource::Shards && !sweep::has_shards(context) {
        task.job.check_shards(context)?;
    }
    task.select(verbosity)?;
    if let Some(checksum) = &task.checksum {
        context.fingerprint = context.fingerprint.concat(checksum);
    }
    if source == TableSource::Shards { task.job.check_shards(context) } else { Ok(()) }
}

/// Sweeps or merges the task, and queues its tables for a commit.
fn run_task(
    task: Task,
    context: SweepContext,
    source: TableSource,
    updater: &mut FolderUpdater,
) -> Result<()> {
    let finished = match source {
        TableSource::Sweep => task.job.run(&context),
        TableSource::Shards => task.job.merge(&context),
    };
    let finished = finished.map_err(|error| error.or_at(&context.name))?;
    if let Some((name, bytes)) = &task.backup {
        updater.folder().write_untracked(&record_path(Some(&context.name), name), bytes)?;
    }
    updater.add_finished(task.record, finished, context)
}

fn report_skipped(tasks: &[Task], is_skipped: impl Fn(&Task) -> bool, verbosity: Verbosity) {
    for family in tasks.chunk_by(|a, b| a.record.family() == b.record.family()) {
        let name = family[0].record.family();
        match family.iter().filter(|task| is_skipped(task)).count() {
            0 => {}
            count if count == family.len() => {
                verbosity.note(format!("{name}: unchanged, so skipped"))
            }
            count => verbosity.note(format!(
                "{name}: skipping {count} of its {} combinations as unchanged",
                family.len()
            )),
        }
    }
}

fn sweep_context(
    folder: &ResultsFolder,
    output: &OutputSettings,
    task: &Task,
    options: RunOptions,
) -> SweepContext {
    SweepContext {
        name: task.record.name.clone(),
        work: folder.work_path("experiments").join(&task.record.name),
        fingerprint: task.record.fingerprint.clone(),
        dialect: output.csv,
        split_rows: output.split_rows,
        checkpoint_interval: options.checkpoint_interval,
        verbosity: options.verbosity,
    }
}

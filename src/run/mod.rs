//! Takes a config through the flow. [`run`] is that flow, from top to bottom.
//!
//! | module | job |
//! |---|---|
//! | `plan` | loads the config, and builds and checks all that it asks for |
//! | `task` | one experiment, ready to run; `sizes` has the limits on its tables |
//! | `chunks` | sweeps it: threads, checkpoints and shards |
//! | `ledger` | enters finished tables in the manifest |
//! | `own` | the user's own tables and figures |
//! | `publish` | makes those, the charts and the reports |
//! | `dry_run` | says what a run would do |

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
use self::publish::Publication;
use self::scope::Scope;
use self::task::Task;
use self::updater::Ledger;
use self::user_outputs::UserOutputs;
use crate::console::Verbosity;
use crate::error::Result;
use crate::results::{EditPolicy, Lock, LockMode, OutputSettings, ResultsFolder, record_path};
use crate::sweep::SweepContext;

/// Whether to take the tables from a sweep now, or from shards that have done it.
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
pub fn run(mut plan: RunPlan, origin: TableSource, options: RunOptions) -> Result<ResultsFolder> {
    let folder = ResultsFolder::open(&plan.dir, LockMode::Exclusive, options.edits)?;
    let only = plan.folder_plan.only;
    let mut ledger = Ledger::new(folder, plan.folder_plan, &plan.tasks)?;
    Task::read_previous_runs(
        &mut plan.tasks,
        &plan.dir,
        ledger.folder().manifest(),
        ledger.names(),
    );
    if only == Only::UserOutputs {
        // Asking for a table never redoes a sweep that has its settings, even with --force.
        let done = &ledger.folder().manifest().experiments;
        let done: HashMap<_, _> = done.iter().map(|it| (&it.name, &it.fingerprint)).collect();
        plan.tasks.retain(|task| done.get(&task.record.name) != Some(&&task.record.fingerprint));
    }
    let mut pending = pending(&ledger, plan.tasks, origin, options)?;
    let Some(scope) = ledger.outdated(!pending.is_empty()) else { return Ok(ledger.close()) };
    ledger.check_files(&scope, pending.iter().map(|(task, _)| task))?;
    for (task, context) in &mut pending {
        select(task, context, origin, options.verbosity)?;
    }
    let swept = pending
        .into_iter()
        .try_for_each(|(task, context)| sweep(task, context, origin, &mut ledger));
    // What was finished stays, even if a later experiment failed.
    swept.and(ledger.commit())?;
    ledger.publish(&scope, options.verbosity)?;
    Ok(ledger.close())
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
        &plan.folder_plan.names,
    );
    let is_forced = options.edits == EditPolicy::Overwrite;
    let up_to_date = updater::up_to_date(&folder, &plan.tasks);
    let is_skipped = |task: &Task| !is_forced && up_to_date.contains(&task.record.name);
    note_skipped(&plan.tasks, is_skipped, options.verbosity);
    for mut task in plan.tasks.into_iter().filter(|task| !is_skipped(task)) {
        let mut context = context(&folder, &plan.folder_plan.output, &task, options);
        select(&mut task, &mut context, TableSource::Sweep, options.verbosity)?;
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
    let own = &UserOutputs::of_folder(dir, &next)?;
    let publication = Publication { own, scope: &Scope::Plot, drops_failures: false };
    folder.check_replaceable(publication.touched_paths(&next)?)?;
    publication.write(&mut folder, next, verbosity, None)?;
    Ok(folder)
}

/// The tasks whose tables have to be made.
fn pending(
    ledger: &Ledger,
    tasks: Vec<Task>,
    origin: TableSource,
    options: RunOptions,
) -> Result<Vec<(Task, SweepContext)>> {
    let up_to_date = updater::up_to_date(ledger.folder(), &tasks);
    let context = |task: &Task| context(ledger.folder(), ledger.output(), task, options);
    let is_skipped = |task: &Task| {
        let is_forced = options.edits == EditPolicy::Overwrite
            && (origin == TableSource::Sweep || crate::sweep::has_shards(&context(task)));
        !is_forced && up_to_date.contains(&task.record.name)
    };
    note_skipped(&tasks, is_skipped, options.verbosity);
    let mut pending = Vec::new();
    for task in tasks {
        let context = context(&task);
        if is_skipped(&task) {
            crate::sweep::remove_leftovers(&context)?;
        } else {
            pending.push((task, context));
        }
    }
    Ok(pending)
}

/// Selects the task's instances, and adds their checksum to the fingerprint, so that stale
/// checkpoints and shards are rejected.
fn select(
    task: &mut Task,
    context: &mut SweepContext,
    origin: TableSource,
    verbosity: Verbosity,
) -> Result<()> {
    // Missing shards should not have to wait for a long draw.
    if origin == TableSource::Shards && !crate::sweep::has_shards(context) {
        task.job.check_shards(context)?;
    }
    task.select(verbosity)?;
    if let Some(checksum) = &task.checksum {
        context.fingerprint = context.fingerprint.concat(checksum);
    }
    if origin == TableSource::Shards { task.job.check_shards(context) } else { Ok(()) }
}

/// Makes the task's tables, and hands them to the ledger.
fn sweep(
    task: Task,
    context: SweepContext,
    origin: TableSource,
    ledger: &mut Ledger,
) -> Result<()> {
    let finished = match origin {
        TableSource::Sweep => task.job.run(&context),
        TableSource::Shards => task.job.merge(&context),
    };
    let finished = finished.map_err(|error| error.or_at(&context.name))?;
    if let Some((name, bytes)) = &task.backup {
        ledger.folder().write_untracked(&record_path(Some(&context.name), name), bytes)?;
    }
    ledger.enter(task.record, finished, context)
}

fn note_skipped(tasks: &[Task], is_skipped: impl Fn(&Task) -> bool, verbosity: Verbosity) {
    for family in tasks.chunk_by(|a, b| a.record.family() == b.record.family()) {
        let name = family[0].record.family();
        match family.iter().filter(|task| is_skipped(task)).count() {
            0 => {}
            all if all == family.len() => verbosity.note(format!("{name}: unchanged, so skipped")),
            some => verbosity.note(format!(
                "{name}: skipping {some} of its {} combinations as unchanged",
                family.len()
            )),
        }
    }
}

fn context(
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

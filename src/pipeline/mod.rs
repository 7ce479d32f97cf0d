//! The one-way flow: config → experiment → runner → tables on disk → own tables → report.

mod agenda;
mod forecast;
mod ledger;
mod own;
mod publish;
mod sizes;
mod task;

pub use agenda::Agenda;
pub use forecast::forecast;

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use self::ledger::Ledger;
use self::own::Own;
use self::publish::{Publication, Scope};
use self::task::Task;
use crate::console::Voice;
use crate::failure::Result;
use crate::runner::{self, Context, Shard};
use crate::store::{Access, Edits, Folder, Lock, Output, path_in};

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
    let folder = Folder::open(&agenda.dir, Access::Sole, manner.edits)?;
    let scope = if agenda.is_only_own { Scope::Own } else { Scope::Everything };
    let mut ledger = Ledger::new(folder, agenda.heading, scope, &agenda.tasks)?;
    Task::look_back(&mut agenda.tasks, &agenda.dir, ledger.folder().manifest(), ledger.names());
    if agenda.is_only_own {
        // Asking for a table never redoes a sweep that has its settings, even with --force.
        let done = &ledger.folder().manifest().experiments;
        let done: HashMap<_, _> = done.iter().map(|it| (&it.name, &it.fingerprint)).collect();
        agenda.tasks.retain(|task| done.get(&task.record.name) != Some(&&task.record.fingerprint));
    }
    let mut pending = pending(&ledger, agenda.tasks, origin, manner)?;
    if pending.is_empty() && ledger.is_drawn() {
        return Ok(ledger.close());
    }
    ledger.check_room(pending.iter().map(|(task, _)| task))?;
    for (task, context) in &mut pending {
        // Missing shards should not have to wait for a long draw.
        if origin == Origin::Shards && !runner::has_shards(context) {
            task.job.check_shards(context)?;
        }
        choose(task, context, manner.voice)?;
        if origin == Origin::Shards {
            task.job.check_shards(context)?;
        }
    }
    let swept = pending.into_iter().try_for_each(|(task, context)| {
        let finished = match origin {
            Origin::Sweep => task.job.run(&context),
            Origin::Shards => task.job.merge(&context),
        };
        let finished = finished.map_err(|failure| failure.within(&context.name))?;
        if let Some((name, bytes)) = &task.backup {
            ledger.folder().set_aside(&path_in(Some(&context.name), name), bytes)?;
        }
        ledger.enter(task.record, finished, context)
    });
    swept.and(ledger.commit())?;
    ledger.draw(manner.voice)?;
    Ok(ledger.close())
}

/// Does one shard's part of every experiment, and leaves it under `.work/` for a merge.
pub fn run_shard(mut agenda: Agenda, shard: Shard, manner: Manner) -> Result<()> {
    let folder = Folder::open(&agenda.dir, Access::Shared, manner.edits)?;
    let _lock = Lock::take(
        &folder.work(&format!("{}.lock", shard.folder_name())),
        Access::Sole,
        format!("shard {shard} of {}", agenda.dir.display()),
    )?;
    Task::look_back(&mut agenda.tasks, &agenda.dir, folder.manifest(), &agenda.heading.names);
    let is_forced = manner.edits == Edits::Overwrite;
    let up_to_date = ledger::up_to_date(&folder, &agenda.tasks);
    let is_skipped = |task: &Task| !is_forced && up_to_date.contains(&task.record.name);
    note_skipped(&agenda.tasks, is_skipped, manner.voice);
    for mut task in agenda.tasks.into_iter().filter(|task| !is_skipped(task)) {
        let mut context = context(&folder, &agenda.heading.output, &task, manner);
        choose(&mut task, &mut context, manner.voice)?;
        if is_forced && task.job.has_finished(&context, shard) {
            context.discard(shard)?;
        }
        task.job.run_shard(&context, shard).map_err(|failure| failure.within(&context.name))?;
    }
    Ok(())
}

/// Redraws the charts and reports from the tables as they now are.
pub fn plot(dir: &Path, edits: Edits, voice: Voice) -> Result<Folder> {
    let mut folder = Folder::open_results(dir, edits)?;
    let mut next = folder.manifest().clone();
    if next.output.draws_nothing() {
        let Output { charts, reports, .. } = Output::default();
        next.output = Output { charts, reports, ..next.output };
    }
    let publication = Publication { own: &Own::of_folder(dir, &next)?, scope: Scope::Drawings };
    folder.check_replaceable(publication.touched_paths(dir, &next)?)?;
    publication.write(&mut folder, next, voice, |_, _| {})?;
    Ok(folder)
}

/// The tasks whose tables have to be made.
fn pending(
    ledger: &Ledger,
    tasks: Vec<Task>,
    origin: Origin,
    manner: Manner,
) -> Result<Vec<(Task, Context)>> {
    let up_to_date = ledger::up_to_date(ledger.folder(), &tasks);
    let context = |task: &Task| context(ledger.folder(), ledger.output(), task, manner);
    let is_skipped = |task: &Task| {
        let is_forced = manner.edits == Edits::Overwrite
            && (origin == Origin::Sweep || runner::has_shards(&context(task)));
        !is_forced && up_to_date.contains(&task.record.name)
    };
    note_skipped(&tasks, is_skipped, manner.voice);
    let mut pending = Vec::new();
    for task in tasks {
        let context = context(&task);
        if is_skipped(&task) {
            runner::remove_leftovers(&context)?;
        } else {
            pending.push((task, context));
        }
    }
    Ok(pending)
}

/// Adds the selection's checksum to the fingerprint, so that stale checkpoints are rejected.
fn choose(task: &mut Task, context: &mut Context, voice: Voice) -> Result<()> {
    task.choose(voice)?;
    if let Some(checksum) = &task.checksum {
        context.fingerprint = context.fingerprint.followed_by(checksum);
    }
    Ok(())
}

fn note_skipped(tasks: &[Task], is_skipped: impl Fn(&Task) -> bool, voice: Voice) {
    for family in tasks.chunk_by(|a, b| a.record.family() == b.record.family()) {
        let name = family[0].record.family();
        match family.iter().filter(|task| is_skipped(task)).count() {
            0 => {}
            all if all == family.len() => voice.note(format!("{name}: unchanged, so skipped")),
            some => voice.note(format!(
                "{name}: skipping {some} of its {} combinations as unchanged",
                family.len()
            )),
        }
    }
}

fn context(folder: &Folder, output: &Output, task: &Task, manner: Manner) -> Context {
    Context {
        name: task.record.name.clone(),
        work: folder.work("experiments").join(&task.record.name),
        fingerprint: task.record.fingerprint.clone(),
        dialect: output.csv,
        split_rows: output.split_rows,
        checkpoint_interval: manner.checkpoint_interval,
        voice: manner.voice,
    }
}

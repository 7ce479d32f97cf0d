//! One pass over an experiment's chunks, or a shard's, from its checkpoint to its end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, LoadError};
use super::destination::Destination;
use super::estimate::{TimeEstimate, estimate};
use super::progress::Progress;
use super::shard::{self, Shard};
use super::stream::{self, Producer, Sink};
use super::{SweepContext, interrupt};
use crate::console;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Outline, Tally};
use crate::results::{Dialect, RowBuffer};
use crate::text::format::format_duration;

/// A checkpoint waits at least this many times as long as the last one took.
const WORK_PER_CHECKPOINT: u32 = 50;

struct ChunkRunner<E> {
    experiment: Arc<E>,
    shard: Shard,
    dialect: Dialect,
}

struct ChunkOutput<T> {
    rows: Vec<RowBuffer>,
    tally: T,
    instances: u64,
}

impl<E: Experiment> Producer for ChunkRunner<E> {
    type Item = ChunkOutput<E::Tally>;

    fn produce(&self, round: u64, recycled: Option<Self::Item>) -> Result<Self::Item> {
        let tables = self.experiment.outline().long_tables.len();
        let mut rows =
            recycled.map_or_else(|| vec![RowBuffer::new(self.dialect); tables], |chunk| chunk.rows);
        rows.iter_mut().for_each(RowBuffer::clear);
        let (tally, instances) = self.experiment.run_chunk(self.shard.chunk(round), &mut rows)?;
        Ok(ChunkOutput { rows, tally, instances })
    }

    fn bytes(chunk: &Self::Item) -> usize {
        chunk.rows.iter().map(|rows| rows.bytes().len()).sum()
    }
}

struct Collector<T> {
    checkpoint: Checkpoint<T>,
    destination: Destination,
}

impl<T: Tally> Sink<ChunkOutput<T>> for Collector<T> {
    fn consume(&mut self, chunk: &mut ChunkOutput<T>) -> Result<()> {
        self.destination.append(&chunk.rows)?;
        self.checkpoint.tally.merge(std::mem::take(&mut chunk.tally))?;
        self.checkpoint.chunks += 1;
        self.checkpoint.instances += chunk.instances;
        Ok(())
    }
}

impl<T: Tally> Collector<T> {
    fn resume_or_create(
        context: &SweepContext,
        outline: &Outline,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let resumed = Checkpoint::load(&shard::folder(context, shard), &context.fingerprint)
            .and_then(|checkpoint| {
                let destination = Destination::resume(context, outline, shard, &checkpoint.marks)
                    .ok_or(LoadError::Damaged)?;
                Ok(Self { checkpoint, destination })
            });
        match resumed {
            Ok(resumed) => {
                let done =
                    crate::text::format::pluralize(resumed.checkpoint.instances, outline.noun);
                context.verbosity.note(format!(
                    "{}: resuming from its checkpoint, with {done} done",
                    context.name
                ));
                return Ok(resumed);
            }
            Err(LoadError::Missing) => {}
            Err(error) => console::warn(format!(
                "{}: its checkpoint {error}, so it is discarded and the work starts again",
                context.name
            )),
        }
        Ok(Self {
            checkpoint: Checkpoint::default(),
            destination: Destination::create(context, outline, shard)?,
        })
    }
}

pub fn sweep<E: Experiment>(
    mut experiment: E,
    context: &SweepContext,
    shard: Option<Shard>,
) -> Result<(Arc<E>, Checkpoint<E::Tally>, Destination)> {
    let started = Instant::now();
    let collector = Collector::<E::Tally>::resume_or_create(context, experiment.outline(), shard)?;
    let part = shard.unwrap_or(Shard::UNSHARDED);
    let rounds = collector.checkpoint.chunks..part.chunk_count(experiment.outline().chunks);
    let mut progress =
        Progress::new(context, experiment.outline(), part, collector.checkpoint.instances);
    if !rounds.is_empty() {
        experiment.prepare()?;
    }
    let experiment = Arc::new(experiment);
    if experiment.should_print_estimate()
        && context.verbosity == console::Verbosity::Normal
        && !rounds.is_empty()
    {
        progress.print_estimate(format_estimate(&experiment, rounds.end - rounds.start)?);
    }
    let resumed_seconds = collector.checkpoint.seconds;
    let update = |collector: &mut Collector<E::Tally>| {
        collector.checkpoint.seconds = resumed_seconds + started.elapsed().as_secs_f64();
        collector.checkpoint.marks = collector.destination.marks();
    };
    let folder = shard::folder(context, shard);
    // The sweep itself can still succeed.
    let save_or_warn = |checkpoint: &Checkpoint<E::Tally>| {
        if let Err(error) = checkpoint.save(&folder, &context.fingerprint) {
            console::warn(format!("{}: a checkpoint was not saved: {error}", context.name));
        }
    };
    let mut checkpoint_due = Instant::now() + context.checkpoint_interval;
    let poll = |collector: &mut Collector<E::Tally>| {
        let now = Instant::now();
        let is_interrupted = interrupt::is_requested();
        if is_interrupted || now >= checkpoint_due {
            update(collector);
            save_or_warn(&collector.checkpoint);
            checkpoint_due = Instant::now()
                + context.checkpoint_interval.max(now.elapsed() * WORK_PER_CHECKPOINT);
        }
        progress.show(collector.checkpoint.instances);
        if is_interrupted { Err(Error::Interrupted) } else { Ok(()) }
    };
    let chunks =
        ChunkRunner { experiment: experiment.clone(), shard: part, dialect: context.dialect };
    let workers = workers(experiment.outline());
    let mut collector =
        interrupt::with_grace_period(|| stream::run(chunks, rounds, workers, collector, poll))?;
    update(&mut collector);
    // The last checkpoint is what `merge` reads, and it keeps a long run's work if its files
    // turn out not to be replaceable.
    if shard.is_some() {
        collector.checkpoint.save(&folder, &context.fingerprint)?;
    } else if started.elapsed() >= context.checkpoint_interval || resumed_seconds > 0.0 {
        save_or_warn(&collector.checkpoint);
    }
    progress.finish(collector.checkpoint.instances, collector.checkpoint.seconds);
    Ok((experiment, collector.checkpoint, collector.destination))
}

/// The formatted time estimate for this many of the experiment's chunks.
fn format_estimate<E: Experiment>(experiment: &Arc<E>, chunks: u64) -> Result<String> {
    const TRIAL: Duration = Duration::from_secs(1);
    let (outline, shared) = (experiment.outline(), experiment.clone());
    Ok(match estimate(outline.chunks, workers(outline), TRIAL, || Ok(shared))? {
        TimeEstimate::About { seconds } => format!(
            "roughly {}",
            format_duration((seconds * chunks as f64 / outline.chunks as f64).max(0.1))
        ),
        TimeEstimate::MoreThan { seconds } => {
            format!("more than {} for each {}", format_duration(seconds), outline.noun)
        }
    })
}

/// The number of workers is capped so that their chunks together stay within this many bytes.
pub const MEMORY_BUDGET: u64 = 5 << 29;

pub fn workers(outline: &Outline) -> usize {
    let affordable = MEMORY_BUDGET / outline.chunk_bytes.max(1);
    (rayon::current_num_threads() as u64).min(affordable).min(outline.chunks).max(1) as usize
}

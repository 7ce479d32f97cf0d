//! One pass over an experiment's chunks, or a shard's, from its checkpoint to its end.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::checkpoint::{Position, Unusable};
use super::destination::Destination;
use super::estimate::{Estimate, estimate};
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

struct Chunks<E> {
    experiment: Arc<E>,
    shard: Shard,
    dialect: Dialect,
}

struct Chunk<T> {
    rows: Vec<RowBuffer>,
    tally: T,
    instances: u64,
}

impl<E: Experiment> Producer for Chunks<E> {
    type Item = Chunk<E::Tally>;

    fn make(&self, round: u64, used: Option<Self::Item>) -> Result<Self::Item> {
        let tables = self.experiment.outline().long_tables.len();
        let mut rows =
            used.map_or_else(|| vec![RowBuffer::new(self.dialect); tables], |chunk| chunk.rows);
        rows.iter_mut().for_each(RowBuffer::clear);
        let (tally, instances) = self.experiment.run_chunk(self.shard.chunk(round), &mut rows)?;
        Ok(Chunk { rows, tally, instances })
    }

    fn bytes(chunk: &Self::Item) -> usize {
        chunk.rows.iter().map(|rows| rows.bytes().len()).sum()
    }
}

struct Gathered<T> {
    position: Position<T>,
    destination: Destination,
}

impl<T: Tally> Sink<Chunk<T>> for Gathered<T> {
    fn take(&mut self, chunk: &mut Chunk<T>) -> Result<()> {
        self.destination.append(&chunk.rows)?;
        self.position.tally.merge(std::mem::take(&mut chunk.tally))?;
        self.position.chunks += 1;
        self.position.instances += chunk.instances;
        Ok(())
    }
}

impl<T: Tally> Gathered<T> {
    fn resume_or_begin(
        context: &SweepContext,
        outline: &Outline,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let resumed = Position::load(&shard::folder(context, shard), &context.fingerprint)
            .and_then(|position| {
                let destination = Destination::resume(context, outline, shard, &position.marks)
                    .ok_or(Unusable::Damaged)?;
                Ok(Self { position, destination })
            });
        match resumed {
            Ok(resumed) => {
                let done = crate::text::format::pluralize(resumed.position.instances, outline.noun);
                context.verbosity.note(format!(
                    "{}: resuming from its checkpoint, with {done} done",
                    context.name
                ));
                return Ok(resumed);
            }
            Err(Unusable::Missing) => {}
            Err(unusable) => console::warn(format!(
                "{}: its checkpoint {unusable}, so it is discarded and the work starts again",
                context.name
            )),
        }
        Ok(Self {
            position: Position::default(),
            destination: Destination::create(context, outline, shard)?,
        })
    }
}

pub fn sweep<E: Experiment>(
    mut experiment: E,
    context: &SweepContext,
    shard: Option<Shard>,
) -> Result<(Arc<E>, Position<E::Tally>, Destination)> {
    let began = Instant::now();
    let gathered = Gathered::<E::Tally>::resume_or_begin(context, experiment.outline(), shard)?;
    let part = shard.unwrap_or(Shard::ONLY);
    let rounds = gathered.position.chunks..part.share(experiment.outline().chunks);
    let mut progress =
        Progress::new(context, experiment.outline(), part, gathered.position.instances);
    if !rounds.is_empty() {
        experiment.prepare()?;
    }
    let experiment = Arc::new(experiment);
    if experiment.announces_time()
        && context.verbosity == console::Verbosity::Normal
        && !rounds.is_empty()
    {
        progress.announce(time_of(&experiment, rounds.end - rounds.start)?);
    }
    let earlier_seconds = gathered.position.seconds;
    let update = |gathered: &mut Gathered<E::Tally>| {
        gathered.position.seconds = earlier_seconds + began.elapsed().as_secs_f64();
        gathered.position.marks = gathered.destination.marks();
    };
    let folder = shard::folder(context, shard);
    // The sweep itself can still succeed.
    let save_or_warn = |position: &Position<E::Tally>| {
        if let Err(error) = position.save(&folder, &context.fingerprint) {
            console::warn(format!("{}: a checkpoint was not saved: {error}", context.name));
        }
    };
    let mut checkpoint_due = Instant::now() + context.checkpoint_interval;
    let watch = |gathered: &mut Gathered<E::Tally>| {
        let now = Instant::now();
        let is_interrupted = interrupt::is_requested();
        if is_interrupted || now >= checkpoint_due {
            update(gathered);
            save_or_warn(&gathered.position);
            checkpoint_due = Instant::now()
                + context.checkpoint_interval.max(now.elapsed() * WORK_PER_CHECKPOINT);
        }
        progress.show(gathered.position.instances);
        if is_interrupted { Err(Error::Interrupted) } else { Ok(()) }
    };
    let chunks = Chunks { experiment: experiment.clone(), shard: part, dialect: context.dialect };
    let workers = workers(experiment.outline());
    let mut gathered =
        interrupt::with_grace(|| stream::run(chunks, rounds, workers, gathered, watch))?;
    update(&mut gathered);
    // The last checkpoint is what `merge` reads, and it keeps a long run's work if its files
    // turn out not to be replaceable.
    if shard.is_some() {
        gathered.position.save(&folder, &context.fingerprint)?;
    } else if began.elapsed() >= context.checkpoint_interval || earlier_seconds > 0.0 {
        save_or_warn(&gathered.position);
    }
    progress.finish(gathered.position.instances, gathered.position.seconds);
    Ok((experiment, gathered.position, gathered.destination))
}

/// About how long this many of its chunks take, in words.
fn time_of<E: Experiment>(experiment: &Arc<E>, chunks: u64) -> Result<String> {
    const TRIAL: Duration = Duration::from_secs(1);
    let (outline, shared) = (experiment.outline(), experiment.clone());
    Ok(match estimate(outline.chunks, workers(outline), TRIAL, || Ok(shared))? {
        Estimate::About { seconds } => format!(
            "roughly {}",
            format_duration((seconds * chunks as f64 / outline.chunks as f64).max(0.1))
        ),
        Estimate::MoreThan { seconds } => {
            format!("more than {} for each {}", format_duration(seconds), outline.noun)
        }
    })
}

/// Real searches run fewer at once, so that together they stay within this much memory.
pub const WORKING_BYTES: u64 = 5 << 29;

pub fn workers(outline: &Outline) -> usize {
    let affordable = WORKING_BYTES / outline.chunk_bytes.max(1);
    (rayon::current_num_threads() as u64).min(affordable).min(outline.chunks).max(1) as usize
}

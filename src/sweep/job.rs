//! The interface through which a run drives an experiment without knowing its type.

use std::sync::Arc;
use std::time::Duration;

use super::checkpoint::Checkpoint;
use super::runner::{self, workers};
use super::{Shard, SweepContext, TimeEstimate, estimate, merge, shard};
use crate::error::Result;
use crate::experiment::{Experiment, Outline, SelectionContext};
use crate::results::{FinishedTable, PlannedTable, RowBuffer, TableDraft};

/// An experiment's tables, complete but still in the work folder.
pub struct SweepOutput {
    pub long_tables: Vec<FinishedTable>,
    pub summaries: Vec<FinishedTable>,
    pub seconds: f64,
}

/// An object-safe [`Experiment`].
pub trait Job: Send {
    fn outline(&self) -> &Outline;
    fn select(&mut self, context: &mut SelectionContext) -> Result<()>;
    /// Estimates the running time by running scattered chunks for about `trial`.
    fn estimate(self: Box<Self>, trial: Duration) -> Result<TimeEstimate>;
    fn run(self: Box<Self>, context: &SweepContext) -> Result<SweepOutput>;
    fn run_shard(self: Box<Self>, context: &SweepContext, shard: Shard) -> Result<()>;
    fn has_finished(&self, context: &SweepContext, shard: Shard) -> bool;
    /// Fails unless [`Job::merge`] has all that it needs.
    fn check_shards(&self, context: &SweepContext) -> Result<()>;
    fn merge(self: Box<Self>, context: &SweepContext) -> Result<SweepOutput>;
}

impl<E: Experiment> Job for E {
    fn outline(&self) -> &Outline {
        Experiment::outline(self)
    }

    fn select(&mut self, context: &mut SelectionContext) -> Result<()> {
        Experiment::select(self, context)
    }

    fn estimate(self: Box<Self>, trial: Duration) -> Result<TimeEstimate> {
        let outline = Job::outline(&*self);
        let (chunks, workers, mut experiment) = (outline.chunks, workers(outline), *self);
        estimate::estimate(chunks, workers, trial, move || {
            experiment.prepare().map(|()| Arc::new(experiment))
        })
    }

    fn run(self: Box<Self>, context: &SweepContext) -> Result<SweepOutput> {
        let (experiment, checkpoint, destination): (Arc<E>, _, _) =
            runner::sweep(*self, context, None)?;
        finish(&*experiment, context, &checkpoint, destination.into_tables())
    }

    fn run_shard(self: Box<Self>, context: &SweepContext, shard: Shard) -> Result<()> {
        runner::sweep(*self, context, Some(shard)).map(drop)
    }

    fn has_finished(&self, context: &SweepContext, shard: Shard) -> bool {
        Checkpoint::<E::Tally>::load(&shard::folder(context, Some(shard)), &context.fingerprint)
            .is_ok_and(|checkpoint| {
                checkpoint.chunks == shard.chunk_count(Job::outline(self).chunks)
            })
    }

    fn check_shards(&self, context: &SweepContext) -> Result<()> {
        merge::finished_shards::<E::Tally>(context, Job::outline(self)).map(drop)
    }

    fn merge(self: Box<Self>, context: &SweepContext) -> Result<SweepOutput> {
        let (checkpoint, tables) = merge::join::<E::Tally>(context, Job::outline(&*self))?;
        finish(&*self, context, &checkpoint, tables)
    }
}

fn finish<E: Experiment>(
    experiment: &E,
    context: &SweepContext,
    checkpoint: &Checkpoint<E::Tally>,
    long_tables: Vec<TableDraft>,
) -> Result<SweepOutput> {
    let planned = &Experiment::outline(experiment).summaries;
    let mut rows = vec![RowBuffer::new(context.dialect); planned.len()];
    experiment.summarise(&checkpoint.tally, &mut rows)?;
    let folder = shard::folder(context, None);
    let write =
        |(table, rows): (&PlannedTable, _)| TableDraft::write_unsplit(&folder, &table.schema, rows);
    Ok(SweepOutput {
        long_tables: long_tables.into_iter().map(TableDraft::finish).collect(),
        summaries: planned.iter().zip(&rows).map(write).collect::<Result<_>>()?,
        seconds: checkpoint.seconds,
    })
}

//! Runs an experiment's chunks in parallel and writes their rows in order, with checkpoints,
//! progress and shards. It knows no puzzle: `experiment/` defines the work, and `run/` decides what
//! to sweep and installs the results.

mod checkpoint;
mod destination;
mod estimate;
pub mod interrupt;
mod job;
mod merge;
mod progress;
mod runner;
mod shard;
mod stream;

#[cfg(test)]
mod tests;

pub use estimate::TimeEstimate;
pub use job::{Job, SweepOutput};
pub use shard::{Shard, has_shards, remove_leftovers};

use std::path::PathBuf;
use std::time::Duration;

use crate::console::Verbosity;
use crate::error::Result;
use crate::results::{Checksum, Dialect};

/// Where and how one experiment runs.
#[derive(Clone)]
pub struct SweepContext {
    pub name: String,
    /// The experiment's own folder under `.work/`.
    pub work: PathBuf,
    pub fingerprint: Checksum,
    pub dialect: Dialect,
    pub split_rows: Option<u64>,
    pub checkpoint_interval: Duration,
    pub verbosity: Verbosity,
}

impl SweepContext {
    /// Discards a shard's work, so that it starts afresh.
    pub fn discard(&self, shard: Shard) -> Result<()> {
        crate::results::remove_dir_if_exists(&shard::folder(self, Some(shard)))
    }
}

//! Dividing an experiment's chunks among processes.

use std::collections::BTreeSet;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::{SweepContext, checkpoint};
use crate::error::Result;
use crate::results::remove_dir_if_exists;

const MAX_SHARDS: u64 = 10_000;

/// One of `count` shards, numbered from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = text
            .split_once('/')
            .and_then(read)
            .filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS);
        shard.ok_or_else(|| {
            format!("give I/N, like 3/8, with I from 1 to N and N at most {MAX_SHARDS}")
        })
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// Chunks are assigned round-robin. Each round starts at a hashed offset, since with a fixed one a
/// shard's chunks would share their last dice, and so their cost.
fn rotation(round: u64, count: u64) -> u64 {
    xxh3_64(&round.to_le_bytes()) % count
}

impl Shard {
    pub const UNSHARDED: Self = Self { number: 1, count: 1 };

    /// This shard's chunk in a round, which in the last round may be past the end.
    pub fn chunk(self, round: u64) -> u64 {
        round * self.count + (self.number - 1 + rotation(round, self.count)) % self.count
    }

    /// The shard that does this chunk.
    pub fn owner(chunk: u64, count: u64) -> Self {
        Self { number: (chunk % count + count - rotation(chunk / count, count)) % count + 1, count }
    }

    /// How many of an experiment's chunks this shard does.
    pub fn chunk_count(self, chunks: u64) -> u64 {
        let full_rounds = chunks / self.count;
        full_rounds + u64::from(self.chunk(full_rounds) < chunks)
    }

    pub fn folder_name(self) -> String {
        format!("shard-{}-of-{}", self.number, self.count)
    }
}

/// Where a shard, or a whole run, keeps its drafts and checkpoint.
pub fn folder(context: &SweepContext, shard: Option<Shard>) -> PathBuf {
    context.work.join(shard.map_or_else(|| "whole".into(), Shard::folder_name))
}

/// The values of N for which some shard has begun.
pub fn shard_counts(context: &SweepContext) -> BTreeSet<u64> {
    let count_in = |name: &str| {
        Some(name.strip_prefix("shard-")?.replace("-of-", "/").parse::<Shard>().ok()?.count)
    };
    let entries = std::fs::read_dir(&context.work).into_iter().flatten().flatten();
    entries.filter_map(|entry| count_in(entry.file_name().to_str()?)).collect()
}

pub fn has_shards(context: &SweepContext) -> bool {
    !shard_counts(context).is_empty()
}

/// Removes what a killed run or merge left of an experiment whose tables are in place. Work under
/// other settings stays, in case they come back.
pub fn remove_leftovers(context: &SweepContext) -> Result<()> {
    for entry in std::fs::read_dir(&context.work).into_iter().flatten().flatten() {
        if !checkpoint::has_other_settings(&entry.path(), &context.fingerprint) {
            remove_dir_if_exists(&entry.path())?;
        }
    }
    // This fails, as it should, if anything was kept.
    let _ = std::fs::remove_dir(&context.work);
    Ok(())
}

//! Sharing an experiment's chunks among processes, and joining their work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::{Position, Unusable};
use super::destination::{Destination, SpoolReader};
use super::{Context, Outline, Tally};
use crate::failure::{Failure, Result};
use crate::store::TableDraft;
use crate::text::words::runs;

const MAX_SHARDS: u64 = 10_000;

/// One of `count` shards, numbered from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    pub number: u64,
    pub count: u64,
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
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

/// Chunks are dealt in rounds, one to each shard. Each round starts at a scrambled shard, since
/// with a fixed start a shard's chunks would share their last dice, and so their cost.
fn rotation(round: u64, count: u64) -> u64 {
    xxh3_64(&round.to_le_bytes()) % count
}

impl Shard {
    pub const ONLY: Self = Self { number: 1, count: 1 };

    /// This shard's chunk in a round, which in the last round may be past the end.
    pub fn chunk(self, round: u64) -> u64 {
        round * self.count + (self.number - 1 + rotation(round, self.count)) % self.count
    }

    /// How many of an experiment's chunks this shard does.
    pub fn share(self, chunks: u64) -> u64 {
        let full_rounds = chunks / self.count;
        full_rounds + u64::from(self.chunk(full_rounds) < chunks)
    }

    pub fn folder_name(self) -> String {
        format!("shard-{}-of-{}", self.number, self.count)
    }
}

/// Where a shard, or a whole run, keeps its drafts and checkpoint.
pub fn folder(context: &Context, shard: Option<Shard>) -> PathBuf {
    context.work.join(shard.map_or_else(|| "whole".into(), Shard::folder_name))
}

/// The values of N for which some shard has begun.
fn shard_counts(context: &Context) -> BTreeSet<u64> {
    let count_in = |name: &str| {
        Some(name.strip_prefix("shard-")?.replace("-of-", "/").parse::<Shard>().ok()?.count)
    };
    let entries = std::fs::read_dir(&context.work).into_iter().flatten().flatten();
    entries.filter_map(|entry| count_in(entry.file_name().to_str()?)).collect()
}

pub fn has_shards(context: &Context) -> bool {
    !shard_counts(context).is_empty()
}

/// Why `merge` cannot use a shard.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
enum Fault {
    #[error("missing")]
    Missing,
    #[error("unfinished")]
    Unfinished,
    #[error("damaged")]
    Damaged,
    #[error("from other settings or another version")]
    Foreign,
}

/// The positions of a complete set of shards, or else what is wrong with the nearest to complete.
pub fn finished_shards<T: Tally>(context: &Context, outline: &Outline) -> Result<Vec<Position<T>>> {
    let mut nearest: Option<(usize, String)> = None;
    for count in shard_counts(context) {
        let mut finished = Vec::new();
        let mut faults: BTreeMap<Fault, Vec<i64>> = BTreeMap::new();
        for shard in (1..=count).map(|number| Shard { number, count }) {
            let folder = folder(context, Some(shard));
            let fault = match Position::<T>::load(&folder, &context.fingerprint) {
                Err(Unusable::Missing) if !folder.exists() => Fault::Missing,
                Err(Unusable::Missing) => Fault::Unfinished,
                Ok(position) if position.chunks < shard.share(outline.chunks) => Fault::Unfinished,
                Ok(position)
                    if Destination::resume(context, outline, Some(shard), &position.marks)
                        .is_some() =>
                {
                    finished.push(position);
                    continue;
                }
                Ok(_) | Err(Unusable::Damaged) => Fault::Damaged,
                Err(Unusable::Foreign) => Fault::Foreign,
            };
            faults.entry(fault).or_default().push(shard.number as i64);
        }
        if finished.len() as u64 == count {
            return Ok(finished);
        }
        let named: Vec<String> = faults
            .iter()
            .map(|(fault, shards)| format!("{fault}: shard {} of {count}", runs(shards)))
            .collect();
        let message = format!(
            "{}; run each of those with --shard I/{count}, then merge again",
            named.join("; ")
        );
        nearest = nearest.max(Some((finished.len(), message)));
    }
    let none = || {
        format!(
            "there are no shards in {}; first run each with --shard I/N and the same --out",
            context.work.display()
        )
    };
    Err(Failure::at(&context.name, nearest.map_or_else(none, |(_, message)| message)))
}

/// Adds up the shards' tallies, and puts their rows back in order.
pub fn join<T: Tally>(
    context: &Context,
    outline: &Outline,
) -> Result<(Position<T>, Vec<TableDraft>)> {
    let shards = finished_shards::<T>(context, outline)?;
    let count = shards.len() as u64;
    let mut whole = Position::<T>::default();
    for shard in shards {
        whole.tally.merge(shard.tally)?;
        whole.seconds += shard.seconds;
    }
    let mut spools: Vec<_> = (1..=count)
        .map(|number| SpoolReader::new(&folder(context, Some(Shard { number, count }))))
        .collect();
    let mut tables = Destination::create(context, outline, None)?.into_tables();
    let mut bytes = Vec::new();
    for chunk in 0..outline.chunks {
        let owner = (chunk % count + count - rotation(chunk / count, count)) % count;
        for table in &mut tables {
            let rows = spools[owner as usize].next(&mut bytes)?;
            table.append(&bytes, rows)?;
        }
    }
    Ok((whole, tables))
}

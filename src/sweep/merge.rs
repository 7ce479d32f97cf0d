//! Checking that every shard has finished, and joining their work.

use std::collections::BTreeMap;

use super::SweepContext;
use super::checkpoint::{Checkpoint, LoadError};
use super::destination::{Destination, SpoolReader};
use super::shard::{Shard, folder, shard_counts};
use crate::error::{Error, Result};
use crate::experiment::{Outline, Tally};
use crate::results::TableDraft;
use crate::text::format::format_ranges;

/// Why `merge` cannot use a shard.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
enum ShardError {
    #[error("missing")]
    Missing,
    #[error("unfinished")]
    Unfinished,
    #[error("damaged")]
    Damaged,
    #[error("from other settings or another version")]
    Mismatched,
}

/// The checkpoints of a complete set of shards. Otherwise an error about the most nearly complete
/// set.
pub fn finished_shards<T: Tally>(
    context: &SweepContext,
    outline: &Outline,
) -> Result<Vec<Checkpoint<T>>> {
    let mut best: Option<(usize, String)> = None;
    for count in shard_counts(context) {
        let mut finished = Vec::new();
        let mut errors: BTreeMap<ShardError, Vec<i64>> = BTreeMap::new();
        for shard in (1..=count).map(|number| Shard { number, count }) {
            let folder = folder(context, Some(shard));
            let error = match Checkpoint::<T>::load(&folder, &context.fingerprint) {
                Err(LoadError::Missing) if !folder.exists() => ShardError::Missing,
                Err(LoadError::Missing) => ShardError::Unfinished,
                Ok(checkpoint) if checkpoint.chunks < shard.chunk_count(outline.chunks) => {
                    ShardError::Unfinished
                }
                Ok(checkpoint)
                    if Destination::resume(context, outline, Some(shard), &checkpoint.marks)
                        .is_some() =>
                {
                    finished.push(checkpoint);
                    continue;
                }
                Ok(_) | Err(LoadError::Damaged) => ShardError::Damaged,
                Err(LoadError::Mismatched) => ShardError::Mismatched,
            };
            errors.entry(error).or_default().push(shard.number as i64);
        }
        if finished.len() as u64 == count {
            return Ok(finished);
        }
        let descriptions: Vec<String> = errors
            .iter()
            .map(|(error, shards)| format!("{error}: shard {} of {count}", format_ranges(shards)))
            .collect();
        let message = format!(
            "{}; run each of those with --shard I/{count}, then merge again",
            descriptions.join("; ")
        );
        best = best.max(Some((finished.len(), message)));
    }
    let none = || {
        format!(
            "there are no shards in {}; first run each with --shard I/N and the same --out",
            context.work.display()
        )
    };
    Err(Error::at(&context.name, best.map_or_else(none, |(_, message)| message)))
}

/// Adds up the shards' tallies, and puts their rows back in order.
pub fn join<T: Tally>(
    context: &SweepContext,
    outline: &Outline,
) -> Result<(Checkpoint<T>, Vec<TableDraft>)> {
    let shards = finished_shards::<T>(context, outline)?;
    let count = shards.len() as u64;
    let mut merged = Checkpoint::<T>::default();
    for shard in shards {
        merged.tally.merge(shard.tally)?;
        merged.seconds += shard.seconds;
    }
    let mut spools: Vec<_> = (1..=count)
        .map(|number| SpoolReader::new(&folder(context, Some(Shard { number, count }))))
        .collect();
    let mut tables = Destination::create(context, outline, None)?.into_tables();
    let mut bytes = Vec::new();
    for chunk in 0..outline.chunks {
        let owner = Shard::owner(chunk, count).number - 1;
        for table in &mut tables {
            let rows = spools[owner as usize].next(&mut bytes)?;
            table.append(&bytes, rows)?;
        }
    }
    Ok((merged, tables))
}

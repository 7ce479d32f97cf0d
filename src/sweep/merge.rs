//! Checking that every shard has finished, and joining their work.

use std::collections::BTreeMap;

use super::SweepContext;
use super::checkpoint::{Position, Unusable};
use super::destination::{Destination, SpoolReader};
use super::shard::{Shard, folder, shard_counts};
use crate::error::{Error, Result};
use crate::experiment::{Outline, Tally};
use crate::results::TableDraft;
use crate::text::format::format_ranges;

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
pub fn finished_shards<T: Tally>(
    context: &SweepContext,
    outline: &Outline,
) -> Result<Vec<Position<T>>> {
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
            .map(|(fault, shards)| format!("{fault}: shard {} of {count}", format_ranges(shards)))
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
    Err(Error::at(&context.name, nearest.map_or_else(none, |(_, message)| message)))
}

/// Adds up the shards' tallies, and puts their rows back in order.
pub fn join<T: Tally>(
    context: &SweepContext,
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
        let owner = Shard::owner(chunk, count).number - 1;
        for table in &mut tables {
            let rows = spools[owner as usize].next(&mut bytes)?;
            table.append(&bytes, rows)?;
        }
    }
    Ok((whole, tables))
}

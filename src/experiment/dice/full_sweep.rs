//! A sweep of every set of each count, cut into chunks.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::chunk::{DiceChunk, sets_per_chunk};
use super::group::{SetGroup, Walker};
use super::shared_walk::SharedWalk;
use super::subtree::add_subtree;
use super::tally::DiceTally;
use crate::dice::PrefixTree;
use crate::error::Result;
use crate::experiment::DicePlan;
use crate::experiment::span::{Span, locate, sets_to_sweep};
use crate::results::format::dice::DiceTable;
use crate::results::{Dialect, RowBuffer};
use crate::spreadsheet::TextTable;

/// Without rows to bound them, subtrees grow until there are at most this many.
const MAX_SUBTREES: u64 = 10_000;

pub struct FullSweep {
    sets: u64,
    /// The counts that are swept one at a time, ascending.
    single_counts: Vec<SingleCountSweep>,
    /// Any higher counts.
    shared: Option<SharedWalk>,
}

struct SingleCountSweep {
    count: usize,
    sets: Span,
    /// Where each chunk is one subtree, the length of its prefix.
    prefix_length: Option<usize>,
}

impl SingleCountSweep {
    fn new(plan: &DicePlan, carried: &TextTable, group: &SetGroup, sets: u64) -> Self {
        let count = group.space.count();
        let faces = plan.game.supply.faces.len() as u64;
        let prefix_length = walker(plan, group).map(|walker| {
            let are_enough = |&length: &usize| {
                plan.tables.is_empty() && faces.pow(length as u32) * faces > MAX_SUBTREES
            };
            let max_length = max_prefix_length(faces, count, carried);
            let max_length = max_length.min(count - walker.suffix_length());
            (0..max_length).find(are_enough).unwrap_or(max_length)
        });
        let per_chunk = prefix_length.map_or(sets_per_chunk(plan, carried, count), |length| {
            faces.pow((count - length) as u32)
        });
        Self { count, sets: Span { length: sets, per_chunk }, prefix_length }
    }

    fn run_chunk(
        &self,
        plan: &DicePlan,
        group: &SetGroup,
        ranks: Range<u64>,
        number: u64,
        rows: &mut [RowBuffer],
    ) -> Result<(DiceTally, u64)> {
        let mut chunk = DiceChunk::new(plan, group, number);
        match group.walker().zip(self.prefix_length) {
            Some((walker, length)) => {
                let prefix = &group.space.nth(ranks.start.into())[..length];
                add_subtree(plan, std::slice::from_mut(&mut chunk), walker, prefix, rows)?;
            }
            None => ranks.clone().try_for_each(|rank| {
                chunk.add(&group.space.nth(rank.into()), RowBuffer::end, rows)
            })?,
        }
        Ok((DiceChunk::tally([chunk]), ranks.end - ranks.start))
    }
}

impl FullSweep {
    pub fn new(
        plan: &DicePlan,
        carried: &TextTable,
        groups: &BTreeMap<usize, SetGroup>,
    ) -> Result<Self> {
        let sets = sets_to_sweep(groups.values().map(|group| &group.space), 1, "set")?;
        let single_count = |(group, &sets)| SingleCountSweep::new(plan, carried, group, sets);
        let mut single_counts: Vec<_> = groups.values().zip(&sets).map(single_count).collect();
        let length = shared_tree(plan, groups)
            .and(single_counts.last())
            .and_then(|sweep| sweep.prefix_length);
        let shared = length.and_then(|length| {
            let higher = single_counts
                .split_off(single_counts.partition_point(|sweep| sweep.count <= length));
            let faces = &plan.game.supply.faces;
            let max_length = max_prefix_length(faces.len() as u64, higher.last()?.count, carried);
            let counts = higher.iter().map(|sweep| sweep.count).collect();
            Some(SharedWalk::new(faces, counts, length, max_length))
        });
        Ok(Self { sets: sets.iter().sum(), single_counts, shared })
    }

    pub fn sets(&self) -> u64 {
        self.sets
    }

    pub fn chunks(&self) -> u64 {
        self.single_count_chunks() + self.shared.as_ref().map_or(0, SharedWalk::chunks)
    }

    fn single_count_chunks(&self) -> u64 {
        self.single_counts.iter().map(|sweep| sweep.sets.chunks()).sum()
    }

    /// A sweep starts with its cheapest sets. Trying a few later ones first turns a failure after
    /// hours into one within seconds.
    pub fn probe_late_sets(
        &self,
        plan: &DicePlan,
        groups: &BTreeMap<usize, SetGroup>,
    ) -> Result<()> {
        let may_fail = groups.values().any(|group| group.solver.max_bytes() > 0);
        let Some(group) = groups.values().next_back().filter(|_| may_fail) else { return Ok(()) };
        let Some(sets) = group.space.size().filter(|&sets| sets > 100) else { return Ok(()) };
        let try_set = |sevenths: u128| {
            let mut rows = vec![RowBuffer::new(Dialect::Comma); plan.tables.len()];
            DiceChunk::new(plan, group, 0).add(
                &group.space.nth(sets * sevenths / 7),
                RowBuffer::end,
                &mut rows,
            )
        };
        [6, 4, 5, 3].par_chunks(2).try_for_each(|some| some.iter().copied().try_for_each(try_set))
    }

    pub fn run_chunk(
        &self,
        plan: &DicePlan,
        groups: &BTreeMap<usize, SetGroup>,
        number: u64,
        rows: &mut [RowBuffer],
    ) -> Result<(DiceTally, u64)> {
        if let Some((sweep, ranks)) =
            locate(self.single_counts.iter().map(|sweep| (sweep, sweep.sets)), number)
        {
            return sweep.run_chunk(plan, &groups[&sweep.count], ranks, number, rows);
        }
        let walk_chunk = number - self.single_count_chunks();
        match self.shared.as_ref().zip(shared_tree(plan, groups)) {
            Some((shared, tree)) => shared.run_chunk(plan, groups, tree, walk_chunk, number),
            None => unreachable!("the runner asks only for chunks in the outline"),
        }
    }
}

fn walker<'a>(plan: &DicePlan, group: &'a SetGroup) -> Option<Walker<'a>> {
    group.walker().filter(|_| !plan.tables.contains(&DiceTable::Problems))
}

/// The tree of the highest count, if its walk can serve lower counts too. It cannot if there are
/// long tables, whose rows must be in order of count.
fn shared_tree<'a>(
    plan: &DicePlan,
    groups: &'a BTreeMap<usize, SetGroup>,
) -> Option<&'a PrefixTree> {
    match walker(plan, groups.values().next_back()?)? {
        Walker::BitSets(tree) => (tree.is_closed() && plan.tables.is_empty()).then_some(tree),
        Walker::Suffixes(..) => None,
    }
}

/// The length of prefix that leaves a subtree no more sets than a chunk may have rows.
fn max_prefix_length(faces: u64, count: usize, carried: &TextTable) -> usize {
    let fits = |&length: &usize| faces.pow((count - length) as u32) <= carried.rows_per_chunk();
    (0..count).find(fits).unwrap_or(count)
}

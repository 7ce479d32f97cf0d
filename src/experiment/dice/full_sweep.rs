//! A sweep of every set of each count, cut into chunks.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::chunk::{Chunk, sets_per_chunk};
use super::group::{Size, Walker};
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

pub struct WholeSweep {
    sets: u64,
    /// The counts that are swept one at a time, ascending.
    alone: Vec<OneCount>,
    /// Any higher counts.
    shared: Option<SharedWalk>,
}

struct OneCount {
    count: usize,
    sets: Span,
    /// Where each chunk is one subtree, the length of its prefix.
    prefix_length: Option<usize>,
}

impl OneCount {
    fn new(plan: &DicePlan, carried: &TextTable, size: &Size, sets: u64) -> Self {
        let count = size.space.count();
        let faces = plan.game.supply.faces.len() as u64;
        let prefix_length = walker(plan, size).map(|walker| {
            let are_enough = |&length: &usize| {
                plan.tables.is_empty() && faces.pow(length as u32) * faces > MAX_SUBTREES
            };
            let longest = longest_prefix(faces, count, carried);
            let longest = longest.min(count - walker.suffix_length());
            (0..longest).find(are_enough).unwrap_or(longest)
        });
        let per_chunk = prefix_length.map_or(sets_per_chunk(plan, carried, count), |length| {
            faces.pow((count - length) as u32)
        });
        Self { count, sets: Span { length: sets, per_chunk }, prefix_length }
    }

    fn run_chunk(
        &self,
        plan: &DicePlan,
        size: &Size,
        ranks: Range<u64>,
        number: u64,
        rows: &mut [RowBuffer],
    ) -> Result<(DiceTally, u64)> {
        let mut chunk = Chunk::new(plan, size, number);
        match size.walker().zip(self.prefix_length) {
            Some((walker, length)) => {
                let prefix = &size.space.nth(ranks.start.into())[..length];
                add_subtree(plan, std::slice::from_mut(&mut chunk), walker, prefix, rows)?;
            }
            None => ranks.clone().try_for_each(|rank| {
                chunk.add(&size.space.nth(rank.into()), RowBuffer::end, rows)
            })?,
        }
        Ok((Chunk::tally([chunk]), ranks.end - ranks.start))
    }
}

impl WholeSweep {
    pub fn new(
        plan: &DicePlan,
        carried: &TextTable,
        sizes: &BTreeMap<usize, Size>,
    ) -> Result<Self> {
        let sets = sets_to_sweep(sizes.values().map(|size| &size.space), 1, "set")?;
        let one_count = |(size, &sets)| OneCount::new(plan, carried, size, sets);
        let mut alone = Vec::from_iter(sizes.values().zip(&sets).map(one_count));
        let length = shareable(plan, sizes).and(alone.last()).and_then(|one| one.prefix_length);
        let shared = length.and_then(|length| {
            let higher = alone.split_off(alone.partition_point(|one| one.count <= length));
            let faces = &plan.game.supply.faces;
            let longest = longest_prefix(faces.len() as u64, higher.last()?.count, carried);
            let counts = higher.iter().map(|one| one.count).collect();
            Some(SharedWalk::new(faces, counts, length, longest))
        });
        Ok(Self { sets: sets.iter().sum(), alone, shared })
    }

    pub fn sets(&self) -> u64 {
        self.sets
    }

    pub fn chunks(&self) -> u64 {
        self.chunks_alone() + self.shared.as_ref().map_or(0, SharedWalk::chunks)
    }

    fn chunks_alone(&self) -> u64 {
        self.alone.iter().map(|one| one.sets.chunks()).sum()
    }

    /// A sweep starts with its cheapest sets. Trying a few later ones first turns a failure after
    /// hours into one within seconds.
    pub fn try_late_sets(&self, plan: &DicePlan, sizes: &BTreeMap<usize, Size>) -> Result<()> {
        let may_fail = sizes.values().any(|size| size.solver.max_bytes() > 0);
        let (true, Some(size)) = (may_fail, sizes.values().next_back()) else { return Ok(()) };
        let Some(sets) = size.space.size().filter(|&sets| sets > 100) else { return Ok(()) };
        let try_set = |sevenths: u128| {
            let mut rows = vec![RowBuffer::new(Dialect::Comma); plan.tables.len()];
            Chunk::new(plan, size, 0).add(
                &size.space.nth(sets * sevenths / 7),
                RowBuffer::end,
                &mut rows,
            )
        };
        [6, 4, 5, 3].par_chunks(2).try_for_each(|some| some.iter().copied().try_for_each(try_set))
    }

    pub fn run_chunk(
        &self,
        plan: &DicePlan,
        sizes: &BTreeMap<usize, Size>,
        number: u64,
        rows: &mut [RowBuffer],
    ) -> Result<(DiceTally, u64)> {
        if let Some((one, ranks)) = locate(self.alone.iter().map(|one| (one, one.sets)), number) {
            return one.run_chunk(plan, &sizes[&one.count], ranks, number, rows);
        }
        let place = number - self.chunks_alone();
        match self.shared.as_ref().zip(shareable(plan, sizes)) {
            Some((shared, tree)) => shared.run_chunk(plan, sizes, tree, place, number),
            None => unreachable!("the runner asks only for chunks in the outline"),
        }
    }
}

fn walker<'a>(plan: &DicePlan, size: &'a Size) -> Option<Walker<'a>> {
    size.walker().filter(|_| !plan.tables.contains(&DiceTable::Problems))
}

/// The tree of the most dice, if its walk can serve lower counts. Rows must come count by count.
fn shareable<'a>(plan: &DicePlan, sizes: &'a BTreeMap<usize, Size>) -> Option<&'a PrefixTree> {
    match walker(plan, sizes.values().next_back()?)? {
        Walker::BitSets(tree) => (tree.is_closed() && plan.tables.is_empty()).then_some(tree),
        Walker::Suffixes(..) => None,
    }
}

/// The length of prefix that leaves a subtree no more sets than a chunk may have rows.
fn longest_prefix(faces: u64, count: usize, carried: &TextTable) -> usize {
    let fits = |&length: &usize| faces.pow((count - length) as u32) <= carried.rows_per_chunk();
    (0..count).find(fits).unwrap_or(count)
}

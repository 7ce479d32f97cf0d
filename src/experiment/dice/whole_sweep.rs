//! A sweep of every set of each count, cut into chunks.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::chunk::{Chunk, sets_per_chunk};
use super::population::Size;
use super::tally::DiceTally;
use crate::config::{Carried, DicePlan};
use crate::dice::PrefixTree;
use crate::failure::{Failure, Result};
use crate::format::dice::DiceTable;
use crate::store::{Dialect, Rows};
use crate::text::words::counted;

const MAX_SETS: u128 = 1 << 62;
/// Without rows to bound them, subtrees grow until there are at most this many.
const MAX_SUBTREES: u64 = 10_000;

pub struct WholeSweep {
    spans: Vec<Span>,
}

struct Span {
    count: usize,
    sets: u64,
    per_chunk: u64,
    /// Where each chunk is one subtree, the length of its prefix.
    prefix_length: Option<usize>,
}

impl Span {
    fn chunks(&self) -> u64 {
        self.sets.div_ceil(self.per_chunk)
    }
}

impl WholeSweep {
    pub fn new(plan: &DicePlan, carried: &Carried, sizes: &BTreeMap<usize, Size>) -> Result<Self> {
        Ok(Self { spans: spans(plan, carried, sizes)? })
    }

    pub fn sets(&self) -> u64 {
        self.spans.iter().map(|span| span.sets).sum()
    }

    pub fn chunks(&self) -> u64 {
        self.spans.iter().map(Span::chunks).sum()
    }

    /// A sweep starts with its cheapest sets. Trying a few later ones first turns a failure after
    /// hours into one within seconds.
    pub fn try_late_sets(&self, plan: &DicePlan, sizes: &BTreeMap<usize, Size>) -> Result<()> {
        let may_fail = sizes.values().any(|size| size.solver.most_bytes() > 0);
        let Some(span) = self.spans.last().filter(|span| span.sets > 100 && may_fail) else {
            return Ok(());
        };
        let size = &sizes[&span.count];
        let try_set = |sevenths: u128| {
            let mut rows = vec![Rows::new(Dialect::Comma); plan.tables.len()];
            Chunk::new(plan, size, 0).add(
                &size.space.nth(u128::from(span.sets) * sevenths / 7),
                Rows::end,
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
        rows: &mut [Rows],
    ) -> Result<(DiceTally, u64)> {
        let (span, ranks) = locate(&self.spans, number);
        let size = &sizes[&span.count];
        let mut chunk = Chunk::new(plan, size, number);
        match size.solver.tree().zip(span.prefix_length) {
            Some((tree, length)) => {
                chunk.add_subtree(tree, &size.space.nth(ranks.start.into())[..length], rows)?
            }
            None => ranks
                .clone()
                .try_for_each(|rank| chunk.add(&size.space.nth(rank.into()), Rows::end, rows))?,
        }
        Ok((DiceTally([chunk.finish()].into()), ranks.end - ranks.start))
    }
}

fn walkable<'a>(plan: &DicePlan, size: &'a Size) -> Option<&'a PrefixTree> {
    size.solver
        .tree()
        .filter(|_| size.space.is_product() && !plan.tables.contains(&DiceTable::Problems))
}

fn spans(plan: &DicePlan, carried: &Carried, sizes: &BTreeMap<usize, Size>) -> Result<Vec<Span>> {
    let faces = plan.game.supply.faces.len() as u64;
    let mut total = 0u128;
    let span = |(&count, size): (&usize, &Size)| {
        total = total.saturating_add(size.space.size().unwrap_or(u128::MAX));
        let sets = size.space.size().filter(|_| total <= MAX_SETS).ok_or_else(|| {
            Failure::new(format!(
                "with {} there are more sets than the limit of 2^62; lower `count`, or draw some \
                 with `sample = 1000`",
                counted(count, "die")
            ))
        })? as u64;
        let is_small_enough = |&length: &usize| {
            let subtrees = faces.pow(length as u32);
            let each = faces.pow((count - length) as u32);
            each <= carried.rows_per_chunk()
                || (plan.tables.is_empty() && subtrees * faces > MAX_SUBTREES)
        };
        let prefix_length = walkable(plan, size).and_then(|_| (0..=count).find(is_small_enough));
        let per_chunk = prefix_length.map_or(sets_per_chunk(plan, carried, count), |length| {
            faces.pow((count - length) as u32)
        });
        Ok(Span { count, sets, per_chunk, prefix_length })
    };
    sizes.iter().map(span).collect()
}

/// A chunk's span, and the ranks of its sets there.
fn locate(spans: &[Span], mut chunk: u64) -> (&Span, std::ops::Range<u64>) {
    for span in spans {
        if chunk < span.chunks() {
            return (span, chunk * span.per_chunk..span.sets.min((chunk + 1) * span.per_chunk));
        }
        chunk -= span.chunks();
    }
    unreachable!("the runner asks only for chunks in the outline")
}

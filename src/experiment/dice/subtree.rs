//! Counts the sets that a walk of the prefix tree meets, for one dice count or for several at once.

use super::chunk::{DiceChunk, passes_filter};
use super::group::Walker;
use super::pieced_rows::PiecedRows;
use crate::dice::{Face, Visitor};
use crate::error::Result;
use crate::experiment::DicePlan;
use crate::results::RowBuffer;

/// Adds to each of the `chunks`, which ascend by count, its sets that start with `prefix`.
///
/// The last chunk is for the walker's count. Any others need bit sets, closed targets, more dice
/// than `prefix` and no long table; a single chunk may write `sets.csv`.
pub fn add_subtree(
    plan: &DicePlan,
    chunks: &mut [DiceChunk],
    walker: Walker,
    prefix: &[Face],
    tables: &mut [RowBuffer],
) -> Result<()> {
    let Some(space) = chunks.last().map(DiceChunk::space) else { return Ok(()) };
    let mut by_count: Vec<_> = (0..=space.count()).map(|_| None).collect();
    for chunk in chunks {
        if plan.difficulty.is_none() {
            chunk.accumulator.add_sets(prefix);
        }
        let count = chunk.space().count();
        by_count[count] = Some(chunk);
    }
    let rows = tables
        .first_mut()
        .map(|rows| (PiecedRows::new(&plan.game, space, plan.max_dice(), rows.dialect()), rows));
    let mut subtree = Subtree { plan, by_count, perfect_from: usize::MAX, rows };
    walker.walk(prefix, &mut subtree)
}

struct Subtree<'a, 'b> {
    plan: &'b DicePlan,
    by_count: Vec<Option<&'b mut DiceChunk<'a>>>,
    /// Every count from this one up has met a perfect set.
    perfect_from: usize,
    rows: Option<(PiecedRows<'b>, &'b mut RowBuffer)>,
}

impl Visitor for Subtree<'_, '_> {
    #[inline(always)]
    fn perfect(&mut self, prefix: &[Face]) {
        // Only without a filter were the sets counted beforehand.
        let is_filtered = self.plan.difficulty.is_some();
        if is_filtered && !passes_filter(self.plan, 0) {
            return;
        }
        if is_filtered || prefix.len() < self.perfect_from {
            self.perfect_from = self.perfect_from.min(prefix.len());
            for chunk in self.by_count[prefix.len()..].iter_mut().flatten() {
                if is_filtered {
                    chunk.accumulator.add_sets(prefix);
                }
                chunk.accumulator.record_perfect(prefix);
            }
        }
        if let Some((pieces, rows)) = &mut self.rows {
            pieces.write_perfect(prefix, rows);
        }
    }

    #[inline(always)]
    fn imperfect(&mut self, set: &[Face], missing: &[u64]) {
        let Some(chunk) = &mut self.by_count[set.len()] else { return };
        let unsolvable = self.plan.game.targets.count(missing);
        if self.plan.difficulty.is_some() {
            if !passes_filter(self.plan, unsolvable) {
                return;
            }
            chunk.accumulator.add_sets(set);
        }
        chunk.accumulator.record_misses(set, missing, unsolvable);
        if let Some((pieces, rows)) = &mut self.rows {
            pieces.write(set, unsolvable, rows);
        }
    }

    #[inline(always)]
    fn imperfect_prefix(&mut self, prefix: &[Face], missing: &[u64]) {
        self.imperfect(prefix, missing);
    }
}

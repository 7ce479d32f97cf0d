//! One chunk's work on the sets of one dice count.

use super::pieced_rows::PiecedRows;
use super::population::{Size, difficulty_level};
use super::rows::{write_answers, write_set};
use super::tally::{Counter, Totals};
use crate::config::{Carried, DicePlan};
use crate::dice::{Face, PrefixTree, Visitor};
use crate::failure::Result;
use crate::format::dice::DiceTable;
use crate::store::Rows;

/// For sets measured one by one: few enough that a chunk takes a moment.
pub fn sets_per_chunk(plan: &DicePlan, carried: &Carried, count: usize) -> u64 {
    let by_work = match (plan.game.rules.is_row(), count) {
        (_, ..=4) => 256,
        (true, ..=12) | (false, 5) => 64,
        (true, _) | (false, 6) => 16,
        (false, _) => 1,
    };
    let rows_per_set = if plan.tables.contains(&DiceTable::Problems) {
        plan.game.targets.values().len() as u64
    } else {
        1
    };
    by_work.min(carried.rows_per_chunk().div_ceil(rows_per_set))
}

pub struct Chunk<'a> {
    plan: &'a DicePlan,
    size: &'a Size,
    counter: Counter<'a>,
}

impl<'a> Chunk<'a> {
    pub fn new(plan: &'a DicePlan, size: &'a Size, number: u64) -> Self {
        Self { plan, size, counter: Counter::new(&plan.game, &size.space, number) }
    }

    pub fn finish(self) -> (usize, Totals) {
        self.counter.finish()
    }

    #[inline]
    fn keeps(&self, unsolvable: u32) -> bool {
        self.plan.difficulty.as_ref().is_none_or(|ranges| {
            difficulty_level(unsolvable, &self.plan.game.targets).passes(ranges)
        })
    }

    /// Measures one set. `end_row` adds its carried cells.
    pub fn add(
        &mut self,
        set: &[Face],
        end_row: impl Fn(&mut Rows),
        tables: &mut [Rows],
    ) -> Result<()> {
        let game = &self.plan.game;
        let solver = &self.size.solver;
        let dice = game.supply.dice(set);
        let missing = solver.missing(&dice)?;
        let unsolvable = game.targets.count(&missing);
        if !self.keeps(unsolvable) {
            return Ok(());
        }
        self.counter.add_sets(set);
        self.counter.note_misses(set, &missing, unsolvable);
        for (table, rows) in self.plan.tables.iter().zip(tables) {
            match table {
                DiceTable::Sets => {
                    write_set(self.plan, &dice, self.size.space.weight(set), unsolvable, rows);
                    end_row(rows);
                }
                DiceTable::Problems => {
                    write_answers(game, &dice, &solver.answers(&dice)?, &end_row, rows)
                }
            }
        }
        Ok(())
    }

    /// Measures every set that starts with `prefix`. The only long table may be `sets.csv`.
    pub fn add_subtree(
        &mut self,
        tree: &PrefixTree,
        prefix: &[Face],
        tables: &mut [Rows],
    ) -> Result<()> {
        if self.plan.difficulty.is_none() {
            self.counter.add_sets(prefix);
        }
        let rows = tables.first_mut().map(|rows| {
            let most_dice = self.plan.most_dice();
            (PiecedRows::new(&self.plan.game, &self.size.space, most_dice, rows.dialect()), rows)
        });
        Ok(tree.walk(prefix, &mut Subtree { chunk: self, rows, set: Vec::new() })?)
    }
}

struct Subtree<'a, 'b> {
    chunk: &'b mut Chunk<'a>,
    rows: Option<(PiecedRows<'a>, &'b mut Rows)>,
    set: Vec<Face>,
}

impl Visitor for Subtree<'_, '_> {
    #[inline(always)]
    fn perfect(&mut self, prefix: &[Face]) {
        if self.admits(prefix, 0) {
            self.chunk.counter.note_perfect(prefix);
            if self.rows.is_some() {
                self.write_perfect(prefix);
            }
        }
    }

    #[inline(always)]
    fn imperfect(&mut self, set: &[Face], missing: &[u64]) {
        let unsolvable = self.chunk.plan.game.targets.count(missing);
        if self.admits(set, unsolvable) {
            self.chunk.counter.note_misses(set, missing, unsolvable);
            if let Some((pieces, rows)) = &mut self.rows {
                pieces.write(set, unsolvable, rows);
            }
        }
    }
}

impl Subtree<'_, '_> {
    /// Applies the filter. Only without one were the sets counted beforehand.
    #[inline(always)]
    fn admits(&mut self, prefix: &[Face], unsolvable: u32) -> bool {
        if self.chunk.plan.difficulty.is_none() {
            return true;
        }
        let is_kept = self.chunk.keeps(unsolvable);
        if is_kept {
            self.chunk.counter.add_sets(prefix);
        }
        is_kept
    }

    fn write_perfect(&mut self, prefix: &[Face]) {
        let Some((pieces, rows)) = &mut self.rows else {
            return;
        };
        let last_face = (self.chunk.plan.game.supply.faces.len() - 1) as Face;
        self.set.clear();
        self.set.extend(prefix);
        self.set.resize(self.chunk.size.space.count(), 0);
        loop {
            pieces.write(&self.set, 0, rows);
            let Some(place) =
                (prefix.len()..self.set.len()).rfind(|&place| self.set[place] < last_face)
            else {
                return;
            };
            self.set[place] += 1;
            self.set[place + 1..].fill(0);
        }
    }
}

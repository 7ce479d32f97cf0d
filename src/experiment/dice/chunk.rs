//! One chunk's work on the sets of one dice count.

use super::Size;
use super::population::difficulty_level;
use super::rows::{SetRows, write_problems};
use super::tally::{Counter, Totals};
use crate::config::{DicePlan, DiceTable};
use crate::dice::{Face, PrefixTree, Visitor};
use crate::failure::Result;
use crate::store::{Dialect, Rows};

pub struct Chunk<'a> {
    plan: &'a DicePlan,
    size: &'a Size,
    counter: Counter<'a>,
    set_rows: Option<SetRows<'a>>,
}

impl<'a> Chunk<'a> {
    pub fn new(plan: &'a DicePlan, size: &'a Size, number: u64, dialect: Option<Dialect>) -> Self {
        let most_dice = plan.counts.last().copied().unwrap_or(0);
        let set_rows = dialect
            .filter(|_| plan.tables.contains(&DiceTable::Sets))
            .map(|dialect| SetRows::new(&plan.game, &size.space, most_dice, dialect));
        Self { plan, size, counter: Counter::new(&plan.game, &size.space, number), set_rows }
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

    /// Measures one set.
    pub fn add(&mut self, set: &[Face], carried: &[String], tables: &mut [Rows]) -> Result<()> {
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
            match (table, &mut self.set_rows) {
                (DiceTable::Sets, Some(set_rows)) => set_rows.write(set, unsolvable, carried, rows),
                _ => write_problems(game, &dice, &solver.answers(&dice)?, carried, rows),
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
        Ok(tree.walk(
            prefix,
            &mut Subtree { chunk: self, rows: tables.first_mut(), set: Vec::new() },
        )?)
    }
}

struct Subtree<'a, 'b> {
    chunk: &'b mut Chunk<'a>,
    rows: Option<&'b mut Rows>,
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
            if let Some((set_rows, rows)) = self.chunk.set_rows.as_mut().zip(self.rows.as_mut()) {
                set_rows.write(set, unsolvable, &[], rows);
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
        let Some((set_rows, rows)) = self.chunk.set_rows.as_mut().zip(self.rows.as_mut()) else {
            return;
        };
        let last_face = (self.chunk.plan.game.supply.faces.len() - 1) as Face;
        self.set.clear();
        self.set.extend(prefix);
        self.set.resize(self.chunk.size.space.count(), 0);
        loop {
            set_rows.write(&self.set, 0, &[], rows);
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

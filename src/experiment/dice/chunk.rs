//! One chunk's work on the sets of one dice count.

use super::coded_rows;
use super::group::Size;
use super::population::difficulty_level;
use super::rows::{write_answers, write_set};
use super::tally::{Counter, DiceTally};
use crate::dice::{Face, Space, coded_answers};
use crate::error::Result;
use crate::experiment::DicePlan;
use crate::results::RowBuffer;
use crate::results::format::dice::DiceTable;
use crate::spreadsheet::TextTable;

/// For sets measured one by one: few enough that a chunk takes a moment.
pub fn sets_per_chunk(plan: &DicePlan, carried: &TextTable, count: usize) -> u64 {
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

/// Whether a set with so many unsolvable targets passes the `difficulty` filter.
#[inline]
pub fn keeps(plan: &DicePlan, unsolvable: u32) -> bool {
    plan.difficulty
        .as_ref()
        .is_none_or(|ranges| difficulty_level(unsolvable, &plan.game.targets).passes(ranges))
}

pub struct Chunk<'a> {
    plan: &'a DicePlan,
    size: &'a Size,
    pub counter: Counter<'a>,
}

impl<'a> Chunk<'a> {
    pub fn new(plan: &'a DicePlan, size: &'a Size, number: u64) -> Self {
        Self { plan, size, counter: Counter::new(&plan.game, &size.space, number) }
    }

    /// The tally of chunks that each have a different count.
    pub fn tally(chunks: impl IntoIterator<Item = Self>) -> DiceTally {
        let mut tally = DiceTally::default();
        tally.0.extend(chunks.into_iter().map(|chunk| chunk.counter.finish()));
        tally
    }

    pub fn space(&self) -> &'a Space {
        &self.size.space
    }

    /// Measures one set. `end_row` adds its carried cells.
    pub fn add(
        &mut self,
        set: &[Face],
        end_row: impl Fn(&mut RowBuffer),
        tables: &mut [RowBuffer],
    ) -> Result<()> {
        let game = &self.plan.game;
        let solver = &self.size.solver;
        let dice = game.supply.dice(set);
        let missing = self.size.missing(set, &dice)?;
        let unsolvable = game.targets.count(&missing);
        if !keeps(self.plan, unsolvable) {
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
                DiceTable::Problems if coded_rows::applies(&game.rules, dice.len()) => {
                    let answers = coded_answers(&game.rules, &dice, &game.targets)?;
                    coded_rows::write(game, &dice, &answers, &end_row, rows)
                }
                DiceTable::Problems => {
                    write_answers(game, &dice, &solver.answers(&dice)?, &end_row, rows)
                }
            }
        }
        Ok(())
    }
}

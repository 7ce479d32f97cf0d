//! One chunk's work on the sets of one dice count.

use super::coded_rows;
use super::group::SetGroup;
use super::population::difficulty_level;
use super::rows::{write_answers, write_set};
use super::tally::{Accumulator, DiceTally};
use crate::dice::{Face, SetSpace, coded_answers};
use crate::error::Result;
use crate::experiment::DicePlan;
use crate::results::RowBuffer;
use crate::results::format::dice::DiceTable;
use crate::spreadsheet::TextTable;

/// For sets measured one by one: few enough to keep a chunk short.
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
pub fn passes_filter(plan: &DicePlan, unsolvable: u32) -> bool {
    plan.difficulty
        .as_ref()
        .is_none_or(|ranges| difficulty_level(unsolvable, &plan.game.targets).passes(ranges))
}

pub struct DiceChunk<'a> {
    plan: &'a DicePlan,
    group: &'a SetGroup,
    pub accumulator: Accumulator<'a>,
}

impl<'a> DiceChunk<'a> {
    pub fn new(plan: &'a DicePlan, group: &'a SetGroup, number: u64) -> Self {
        Self { plan, group, accumulator: Accumulator::new(&plan.game, &group.space, number) }
    }

    /// The tally of chunks that each have a different count.
    pub fn tally(chunks: impl IntoIterator<Item = Self>) -> DiceTally {
        DiceTally(chunks.into_iter().map(|chunk| chunk.accumulator.finish()).collect())
    }

    pub fn space(&self) -> &'a SetSpace {
        &self.group.space
    }

    /// Measures one set. `end_row` adds its carried cells.
    pub fn add(
        &mut self,
        set: &[Face],
        end_row: impl Fn(&mut RowBuffer),
        tables: &mut [RowBuffer],
    ) -> Result<()> {
        let game = &self.plan.game;
        let solver = &self.group.solver;
        let dice = game.supply.dice(set);
        let missing = self.group.missing(set, &dice)?;
        let unsolvable = game.targets.count(&missing);
        if !passes_filter(self.plan, unsolvable) {
            return Ok(());
        }
        self.accumulator.add_sets(set);
        self.accumulator.record_misses(set, &missing, unsolvable);
        for (table, rows) in self.plan.tables.iter().zip(tables) {
            match table {
                DiceTable::Sets => {
                    write_set(self.plan, &dice, self.group.space.weight(set), unsolvable, rows);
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

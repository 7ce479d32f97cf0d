//! The long table: `starts.csv`.

use crate::experiment::JewelsPlan;
use crate::jewels::{Cell, Outcome, Shortest, Strategy};
use crate::results::format::jewels::StartRow;
use crate::results::{Field, PlannedTable, Record, RowBuffer};
use crate::spreadsheet::TextTable;
use crate::verdict::Verdict;

/// A longer solution is left out: it could be more than a spreadsheet's cell holds.
pub const MAX_MOVES: u32 = 100;

pub struct StartRows {
    goals: Vec<String>,
    cell_names: Vec<String>,
    has_verdicts: bool,
}

/// What all of a start's rows share.
pub struct StartCells {
    pub pendant: String,
    pub shortest: Shortest,
    pub verdict: Option<Verdict>,
}

impl StartRows {
    pub fn new(plan: &JewelsPlan, has_verdicts: bool) -> Self {
        let puzzle = &plan.puzzle;
        Self {
            goals: puzzle.goals().iter().map(|goal| puzzle.letters(goal)).collect(),
            cell_names: (0..puzzle.board.cells() as Cell)
                .map(|cell| puzzle.board.cell_name(cell))
                .collect(),
            has_verdicts,
        }
    }

    pub fn planned(&self, plan: &JewelsPlan, carried: &TextTable, starts: u64) -> PlannedTable {
        let mut table = PlannedTable {
            schema: StartRow::schema(),
            rows: u128::from(starts) * plan.strategies.len() as u128,
            bytes_per_row: 70 + 2 * self.cell_names.len() as u64,
        };
        if self.has_verdicts {
            table.schema.push("verdict", Verdict::TYPE);
        }
        carried.add_columns(&mut table);
        table
    }

    /// Writes a row, up to the carried cells. `moves` is a scratch buffer.
    pub fn write(
        &self,
        start: &StartCells,
        strategy: Strategy,
        outcome: &Outcome,
        moves: &mut String,
        rows: &mut RowBuffer,
    ) {
        let solution = outcome.solution.as_ref();
        let cells = solution
            .filter(|solution| solution.length <= MAX_MOVES)
            .and_then(|solution| solution.moves.as_deref());
        moves.clear();
        for &cell in cells.unwrap_or_default() {
            moves.push_str(&self.cell_names[usize::from(cell)]);
            moves.push(' ');
        }
        moves.pop();
        let counts = outcome.counts;
        StartRow {
            start: &start.pendant,
            strategy,
            status: outcome.status,
            length: solution.map(|solution| solution.length),
            optimal_length: start.shortest.spells(),
            goal: solution.map(|solution| self.goals[solution.goal].as_str()),
            expanded: counts.map(|counts| counts.expanded),
            generated: counts.map(|counts| counts.generated),
            frontier: counts.map(|counts| counts.frontier),
            stored: counts.map(|counts| counts.stored),
            method: outcome.provenance,
            moves,
        }
        .write_cells(rows);
        start.verdict.iter().for_each(|verdict| verdict.write(rows));
    }
}

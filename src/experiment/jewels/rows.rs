//! The long table: `starts.csv`.

use crate::config::JewelsPlan;
use crate::experiment::carried;
use crate::jewels::{Cell, Outcome, Shortest, Strategy};
use crate::runner::LongTable;
use crate::sheet::column_key;
use crate::store::CellType::{Text, Whole};
use crate::store::{Rows, Schema};
use crate::text::named::Named;
use crate::verdict::Verdict;

/// A longer solution is left out: it could be more than a spreadsheet's cell holds.
pub const MOST_MOVES: u32 = 100;

pub struct StartRows {
    goals: Vec<String>,
    cell_names: Vec<String>,
    /// Which of the carried cells holds the answer handed in.
    pub answer_column: Option<usize>,
}

impl StartRows {
    pub fn new(plan: &JewelsPlan) -> Self {
        let puzzle = &plan.puzzle;
        let narrowing = &plan.narrowing;
        let is_roster = narrowing.draw.as_ref().is_some_and(|draws| draws.is_roster);
        let columns =
            narrowing.carried.as_ref().filter(|_| !is_roster).map(|carried| &carried.columns);
        Self {
            goals: puzzle.goals().iter().map(|goal| puzzle.letters(goal)).collect(),
            cell_names: (0..puzzle.board.cells() as Cell)
                .map(|cell| puzzle.board.name(cell))
                .collect(),
            answer_column: columns.and_then(|columns| {
                columns.iter().position(|column| column_key(column) == "answer")
            }),
        }
    }

    pub fn long_table(&self, plan: &JewelsPlan, starts: u64) -> LongTable {
        let columns = [
            ("start", Text),
            ("strategy", Text),
            ("status", Text),
            ("length", Whole),
            ("optimal_length", Whole),
            ("goal", Text),
            ("expanded", Whole),
            ("generated", Whole),
            ("frontier", Whole),
            ("stored", Whole),
            ("method", Text),
            ("moves", Text),
        ];
        let mut schema = Schema::new("starts", &columns);
        let carried = plan.narrowing.carried.as_ref();
        if self.answer_column.is_some() {
            schema.push("verdict", Text);
        }
        carried::add_columns(carried, &mut schema);
        let bytes_per_row = 70 + 2 * self.cell_names.len() as u64 + carried::bytes_per_row(carried);
        LongTable {
            schema,
            rows: u128::from(starts) * plan.strategies.len() as u128,
            bytes_per_row,
        }
    }

    pub fn write(
        &self,
        start: &StartCells,
        strategy: Strategy,
        outcome: &Outcome,
        rows: &mut Rows,
    ) {
        let solution = outcome.solution.as_ref();
        rows.text(&start.pendant).text(strategy.name()).text(outcome.status.name());
        rows.maybe(solution.map(|solution| solution.length)).maybe(start.shortest.spells());
        rows.text(solution.map_or("", |solution| &self.goals[solution.goal]));
        match outcome.counts {
            Some(counts) => rows
                .number(counts.expanded)
                .number(counts.generated)
                .number(counts.frontier)
                .number(counts.stored),
            None => rows.empty().empty().empty().empty(),
        };
        rows.text(outcome.provenance.name());
        let moves = solution
            .filter(|solution| solution.length <= MOST_MOVES)
            .and_then(|solution| solution.moves.as_deref());
        for (place, &cell) in moves.unwrap_or_default().iter().enumerate() {
            if place > 0 {
                rows.raw(b" ");
            }
            rows.raw(self.cell_names[usize::from(cell)].as_bytes());
        }
        rows.empty();
        if let Some(verdict) = start.verdict {
            rows.text(verdict.name());
        }
        carried::end_row(start.carried, rows);
    }
}

/// What all of a start's rows share.
pub struct StartCells<'a> {
    pub pendant: String,
    pub shortest: Shortest,
    pub verdict: Option<Verdict>,
    pub carried: &'a [String],
}

//! `key.csv`: a shortest solution of each pendant that is handed out, and what each search costs.

use crate::error::Result;
use crate::experiment::JewelsPlan;
use crate::experiment::selection::HandoutPosition;
use crate::jewels::{Outcome, Scratch, Solver, Start, Strategy};
use crate::results::format::jewels::KeyRow;
use crate::results::{Record, RowBuffer};

/// What all of a question's rows share.
pub struct Question {
    position: HandoutPosition,
    start: String,
    optimal_length: Option<u32>,
    solution: Option<String>,
}

impl Question {
    pub fn new(
        plan: &JewelsPlan,
        solver: &Solver,
        start: &Start,
        position: HandoutPosition,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        let shortest = solver.outcome(start, Strategy::Algebra, u32::MAX, scratch)?.solution;
        let moves = shortest.and_then(|solution| solution.moves);
        Ok(Self {
            position,
            start: plan.puzzle.letters(&solver.pendant(start)),
            optimal_length: start.shortest.spells(),
            solution: moves.map(|moves| plan.first_cell.cell_names(&plan.puzzle.board, &moves)),
        })
    }

    pub fn write(
        &self,
        solver: &Solver,
        strategy: Strategy,
        outcome: &Outcome,
        rows: &mut RowBuffer,
    ) {
        let counts = outcome.solution.as_ref().and(outcome.counts);
        let bounds =
            self.optimal_length.and_then(|length| solver.expanded_bounds(strategy, length));
        KeyRow {
            sheet: self.position.sheet,
            name: self.position.name.clone(),
            question: self.position.question,
            start: self.start.clone(),
            optimal_length: self.optimal_length,
            solution: self.solution.clone(),
            strategy,
            expanded: counts.map(|counts| counts.expanded),
            generated: counts.map(|counts| counts.generated),
            expanded_at_least: bounds.as_ref().map(|bounds| *bounds.start()),
            expanded_at_most: bounds.as_ref().map(|bounds| *bounds.end()),
            stored: counts.map(|counts| counts.stored),
        }
        .write(rows);
    }
}

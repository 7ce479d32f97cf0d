//! The result of one strategy on one start.

use super::Cell;
use crate::text::named::named_enum;

named_enum! {
    pub enum Status {
        Solved = "solved",
        Unsolvable = "unsolvable",
        Cutoff = "cutoff",
        Limit = "limit",
    }
}

named_enum! {
    /// Where an outcome came from.
    pub enum Provenance {
        Derived = "derived",
        Searched = "searched",
    }
}

/// What a search cost, in nodes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// Nodes expanded; never the goal.
    pub expanded: u128,
    /// Children made, repeats included; not the start.
    pub generated: u128,
    /// Nodes waiting to be expanded at the stop, the goal aside.
    pub frontier: u128,
    /// Nodes in memory at the stop.
    pub stored: u128,
}

impl Counts {
    /// The counts of a search that found a goal and still holds every node that it expanded.
    pub(super) fn at_goal(expanded: u64, generated: u64, frontier: u64) -> Self {
        let stored = (expanded + frontier + 1).into();
        Self {
            expanded: expanded.into(),
            generated: generated.into(),
            frontier: frontier.into(),
            stored,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Solution {
    pub length: u32,
    /// Which of the puzzle's goals it reaches.
    pub goal: usize,
    /// Absent if there are more than the caller asked for.
    pub moves: Option<Vec<Cell>>,
}

impl Solution {
    pub(super) fn new(goal: usize, moves: Vec<Cell>) -> Self {
        Self { length: moves.len() as u32, goal, moves: Some(moves) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outcome {
    pub status: Status,
    pub provenance: Provenance,
    pub solution: Option<Solution>,
    pub counts: Option<Counts>,
}

impl Outcome {
    #[inline]
    pub(super) fn solved(provenance: Provenance, solution: Solution, counts: Counts) -> Self {
        Self { status: Status::Solved, provenance, solution: Some(solution), counts: Some(counts) }
    }

    #[inline]
    pub(super) fn unsolved(provenance: Provenance, status: Status, counts: Option<Counts>) -> Self {
        Self { status, provenance, solution: None, counts }
    }

    pub fn is_derived(&self) -> bool {
        self.provenance == Provenance::Derived
    }
}

/// The length of a start's shortest solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortest {
    Spells(u32),
    /// Solvable, but the null space is too large to search for the shortest.
    Unknown,
    Unsolvable,
}

impl Shortest {
    pub fn spells(self) -> Option<u32> {
        if let Self::Spells(spells) = self { Some(spells) } else { None }
    }
}

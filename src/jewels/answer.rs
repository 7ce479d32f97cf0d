//! Marking an answer that someone handed in.

use super::{Cell, Puzzle, Shortest};
use crate::verdict::Verdict;

impl Verdict {
    /// Spells commute, so they are replayed rather than compared with a known solution.
    pub fn of_spells(puzzle: &Puzzle, start: &[u8], spells: &[Cell], shortest: Shortest) -> Self {
        if !puzzle.is_goal(&puzzle.after(start, spells)) {
            Self::Wrong
        } else if shortest.spells() == Some(spells.len() as u32) {
            Self::Shortest
        } else {
            Self::Valid
        }
    }

    pub fn of_answer(puzzle: &Puzzle, start: &[u8], answer: &str, shortest: Shortest) -> Self {
        match (answer.trim().to_lowercase().as_str(), puzzle.board.parse_cells(answer)) {
            ("unsolvable" | "impossible", _) if shortest == Shortest::Unsolvable => Self::Valid,
            ("unsolvable" | "impossible", _) => Self::Wrong,
            ("none", _) => Self::of_spells(puzzle, start, &[], shortest),
            (_, Ok(spells)) if spells.is_empty() && !puzzle.is_goal(start) => Self::Missing,
            (_, Ok(spells)) => Self::of_spells(puzzle, start, &spells, shortest),
            (_, Err(_)) => Self::Unreadable,
        }
    }
}

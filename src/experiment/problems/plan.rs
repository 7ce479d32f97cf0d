//! The validated settings of a problems experiment.

use crate::dice::Game;
use crate::experiment::Ranges;

/// A set of dice, ascending if their order is free, and one target.
#[derive(Debug, Clone, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Problem {
    pub dice: Vec<i64>,
    pub target: i64,
}

pub struct ProblemsPlan {
    pub game: Game,
    /// Ascending.
    pub counts: Vec<usize>,
    pub writes_problems: bool,
    pub filters: Filters,
}

#[derive(Default)]
pub struct Filters {
    /// In a draw this is never `None`.
    pub solvable: Option<bool>,
    pub tier: Option<Ranges>,
    /// In hundredths.
    pub rating: Option<Ranges>,
    pub solutions: Option<Ranges>,
}

impl Filters {
    pub fn are_set(&self) -> bool {
        self.solvable.is_some()
            || [&self.tier, &self.rating, &self.solutions].iter().any(|ranges| ranges.is_some())
    }
}

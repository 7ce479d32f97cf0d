//! The validated settings of a dice experiment.

use std::collections::BTreeSet;

use crate::dice::Game;
use crate::experiment::Ranges;
use crate::results::format::dice::DiceTable;

pub struct DicePlan {
    pub game: Game,
    /// Ascending.
    pub counts: Vec<usize>,
    pub tables: BTreeSet<DiceTable>,
    /// In ten-thousandths of a percent.
    pub difficulty: Option<Ranges>,
}

impl DicePlan {
    pub fn max_dice(&self) -> usize {
        self.counts.last().copied().unwrap_or(0)
    }
}

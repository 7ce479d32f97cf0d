//! A puzzle as an experiment: which instances it covers, how a chunk becomes rows and a tally,
//! and how the tally becomes summaries.

mod carried;
mod dealer;
mod dice;
mod draw;
mod jewels;
mod margin;

use crate::config::PuzzlePlan;
use crate::failure::Result;
use crate::runner::Job;

/// A chunk has about this many rows at most, so that they stay in the processor's cache.
const ROWS_PER_CHUNK: u64 = 16_384;

/// Draws any sample, and checks the limits that depend on the experiment's size.
pub fn build(plan: PuzzlePlan) -> Result<Box<dyn Job>> {
    Ok(match plan {
        PuzzlePlan::Dice(plan) => Box::new(dice::DiceExperiment::new(plan)?),
        PuzzlePlan::Jewels(plan) => Box::new(jewels::JewelsExperiment::new(plan)?),
    })
}

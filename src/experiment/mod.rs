//! A puzzle as an experiment: which instances it covers, how a chunk becomes rows and a tally,
//! and how the tally becomes summaries.

mod carried;
pub mod dealer;
mod dice;
pub mod draw;
mod jewels;
mod margin;
pub mod population;
mod problems;
mod selection;
mod span;
pub mod spread;

pub use draw::Headway;
pub use selection::SelectionContext;

use crate::config::PuzzlePlan;
use crate::failure::Result;
use crate::runner::Job;

/// A job whose size is known, but whose instances may still have to be drawn.
pub trait Planned: Job {
    /// Called once before the job runs, and not at all if its results are up to date.
    fn choose(&mut self, context: &mut SelectionContext) -> Result<()>;
}

/// Checks the limits that depend on the experiment's size.
pub fn build(plan: PuzzlePlan) -> Result<Box<dyn Planned>> {
    Ok(match plan {
        PuzzlePlan::Dice(plan, selection) => Box::new(dice::DiceExperiment::new(plan, selection)?),
        PuzzlePlan::Problems(plan, selection) => {
            Box::new(problems::ProblemsExperiment::new(plan, selection)?)
        }
        PuzzlePlan::Jewels(plan, selection) => {
            Box::new(jewels::JewelsExperiment::new(plan, selection)?)
        }
    })
}

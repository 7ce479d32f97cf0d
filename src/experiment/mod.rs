//! A puzzle as an experiment: which instances it covers, how a chunk becomes rows and a tally,
//! and how the tally becomes summaries.

mod assignment;
mod carried;
mod choice;
mod dealer;
mod dice;
mod draw;
mod jewels;
mod margin;
mod population;
mod posed;
mod problems;
mod span;
mod spread;

pub use assignment::{Choosing, DEAL_FILE, Earlier};
pub use draw::Headway;

use crate::config::PuzzlePlan;
use crate::failure::Result;
use crate::runner::Job;

/// A job whose size is known, but whose instances may still have to be drawn.
pub trait Planned: Job {
    /// Called once before the job runs, and not at all if its results are up to date.
    fn choose(&mut self, choosing: &mut Choosing) -> Result<()>;
}

/// Checks the limits that depend on the experiment's size.
pub fn build(plan: PuzzlePlan) -> Result<Box<dyn Planned>> {
    Ok(match plan {
        PuzzlePlan::Dice(plan, narrowing) => Box::new(dice::DiceExperiment::new(plan, narrowing)?),
        PuzzlePlan::Problems(plan, narrowing) => {
            Box::new(problems::ProblemsExperiment::new(plan, narrowing)?)
        }
        PuzzlePlan::Jewels(plan, narrowing) => {
            Box::new(jewels::JewelsExperiment::new(plan, narrowing)?)
        }
    })
}

//! A puzzle as an experiment: which instances it covers, how a chunk becomes rows and a tally,
//! and how the tally becomes summaries.

mod carried;
pub mod dealer;
mod dice;
pub mod draw;
mod interface;
mod jewels;
pub mod population;
mod problems;
mod selection;
mod span;
pub mod spread;

pub use draw::DrawProgress;
pub use selection::{Selection, SelectionContext};

pub use dice::DiceExperiment;
pub use interface::{Experiment, Outline, Picking, Tally};
pub use jewels::JewelsExperiment;
pub use problems::ProblemsExperiment;

//! A puzzle as an experiment: which instances it covers, how a chunk of them becomes rows and a
//! tally, and how the tally becomes summaries. `sweep/` schedules the chunks, and the top-level
//! `dice/` and `jewels/` solve the instances.

mod carried;
mod dice;
pub mod draw;
mod jewels;
pub mod population;
mod problems;
mod ranges;
pub mod rng;
mod selection;
mod span;
pub mod spread;

pub use dice::{DiceExperiment, DicePlan};
pub use draw::{DrawProgress, DrawSettings};
pub use jewels::{JewelsExperiment, JewelsPlan};
pub use problems::{Filters, Problem, ProblemsExperiment, ProblemsPlan};
pub use ranges::{Ranges, format_percentage, format_rating};
pub use selection::{Selection, SelectionContext};

use std::hash::Hash;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::population::{Pick, Population};
use crate::error::Result;
use crate::results::{PlannedTable, RowBuffer};

/// Work cut into chunks whose boundaries depend only on the settings.
pub trait Experiment: Send + Sync + 'static {
    type Tally: Tally;

    fn outline(&self) -> &Outline;

    /// Whether to print a time estimate first, because it is far slower than its size suggests.
    fn should_print_estimate(&self) -> bool {
        false
    }

    /// Draws or deals its instances. Called once before it runs, and not at all if its results are
    /// up to date.
    fn select(&mut self, _: &mut SelectionContext) -> Result<()> {
        Ok(())
    }

    /// Builds whatever the chunks share. Called once before them, also on resuming.
    fn prepare(&mut self) -> Result<()> {
        Ok(())
    }

    /// Adds a chunk's rows to each long table, and returns its tally and how many instances it covered.
    fn run_chunk(&self, chunk: u64, rows: &mut [RowBuffer]) -> Result<(Self::Tally, u64)>;

    /// The rows of each summary table.
    fn summarise(&self, tally: &Self::Tally, rows: &mut [RowBuffer]) -> Result<()>;
}

/// An experiment that can be handed a list of its instances.
pub trait Selectable: Experiment {
    type Instance: Clone + Eq + Hash + Send + Sync;

    fn selection(&self) -> &Selection<Self::Instance>;

    /// What there is to draw from.
    fn populations(&self) -> Vec<impl Population<Instance = Self::Instance>>;

    /// Replaces the instances that it covers.
    fn set_picks(&mut self, picks: Vec<Pick<Self::Instance>>) -> Result<()>;
}

/// Exact totals over some chunks. Merging gives the same in any order.
pub trait Tally: Default + Send + Serialize + DeserializeOwned + 'static {
    fn merge(&mut self, other: Self) -> Result<()>;
}

/// Adds two histograms element by element, extending `sums` if it is shorter.
fn add_each<T: std::ops::AddAssign + Default + Clone>(sums: &mut Vec<T>, more: Vec<T>) {
    sums.resize(sums.len().max(more.len()), T::default());
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// What is known about an experiment before it runs.
#[derive(Clone)]
pub struct Outline {
    pub instances: u64,
    /// What an instance is called.
    pub noun: &'static str,
    pub chunks: u64,
    /// The approximate peak memory of one chunk.
    pub chunk_bytes: u64,
    pub long_tables: Vec<PlannedTable>,
    /// Their rows are upper bounds.
    pub summaries: Vec<PlannedTable>,
    /// Whether a filter may leave fewer rows than stated.
    pub is_filtered: bool,
}

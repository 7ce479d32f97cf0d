//! The `[table]`s and `[figure]`s of a config, during a run. `query/`, `table/` and `figure/` make
//! one each; this folder orders them, reuses earlier answers and isolates failures.
//!
//! The names that each reads decide which experiments `--only` has to run, and what can be checked
//! beforehand. Only checksums decide what is up to date.

mod definitions;
mod draft;
mod parallel;

pub use definitions::{ExperimentRef, UserOutputs};
pub use draft::{DraftedOutputs, Drafter};

//! What a results folder already has of an experiment that is about to run.

use std::path::PathBuf;

use super::ExperimentRecord;

#[derive(Default)]
pub struct PreviousRun {
    /// The experiment's own folder, which may not exist.
    pub folder: PathBuf,
    pub record: Option<ExperimentRecord>,
}

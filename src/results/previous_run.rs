//! The existing results of an experiment that is about to run.

use std::path::PathBuf;
use std::sync::Arc;

use super::{ExperimentRecord, FileRecord};

#[derive(Default)]
pub struct PreviousRun {
    /// The experiment's own folder, which may not exist.
    pub folder: PathBuf,
    pub record: Option<ExperimentRecord>,
    pub tables: Vec<FileRecord>,
    /// The folder's experiments that the config no longer has.
    pub dropped: Arc<[String]>,
}

impl PreviousRun {
    /// Whether one of its tables is still as it was written.
    pub fn is_intact(&self, file_name: &str) -> bool {
        let has_name = |table: &&FileRecord| table.path.rsplit('/').next() == Some(file_name);
        self.tables
            .iter()
            .find(has_name)
            .is_some_and(|file| file.matches(&self.folder.join(file_name)))
    }
}

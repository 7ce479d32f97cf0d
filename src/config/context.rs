//! State shared by the readers of one config.

use std::path::PathBuf;

use super::budget::MemoryBudget;

#[derive(Default)]
pub struct LoadContext {
    pub folder: PathBuf,
    pub notices: Vec<String>,
    pub budget: MemoryBudget,
}

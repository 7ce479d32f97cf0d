//! State shared by the readers of one config.

use std::path::PathBuf;

use super::budget::Budget;

#[derive(Default)]
pub struct LoadContext {
    pub folder: PathBuf,
    pub notices: Vec<String>,
    pub budget: Budget,
}

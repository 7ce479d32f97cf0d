//! Which of the files derived from the experiments' tables are regenerated.

use crate::figure;
use crate::results::{DefinitionRecord, ReportFormat};
use crate::text::named::Named;

/// What is made afresh.
#[derive(Debug, Clone, PartialEq)]
pub enum Scope {
    Everything,
    /// Everything too, but a CSV file that would have the same rows is left alone.
    Plot,
    AllButReports,
    /// The user's other figures, when nothing else has changed.
    Figures {
        unchanged: Vec<DefinitionRecord>,
    },
}

impl Scope {
    pub fn covers(&self, path: &str) -> bool {
        match self {
            Self::Everything | Self::Plot => true,
            Self::AllButReports => !is_report(path),
            Self::Figures { unchanged } => owner(path, figure::FOLDER)
                .is_some_and(|name| unchanged.iter().all(|record| record.name != name)),
        }
    }

    pub fn has_reports(&self) -> bool {
        matches!(self, Self::Everything | Self::Plot)
    }
}

pub fn is_report(path: &str) -> bool {
    ReportFormat::ALL.iter().any(|format| format.file_name() == path)
}

/// The name of the table or figure whose file in `folder` this is.
pub fn owner<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    Some(path.strip_prefix(folder)?.strip_prefix('/')?.rsplit_once('.')?.0)
}

//! Which of the files derived from the experiments' tables are regenerated.

use crate::figure;
use crate::results::{DefinitionRecord, ReportFormat};
use crate::text::named::Named;

#[derive(Debug, Clone, PartialEq)]
pub enum Scope {
    Everything,
    /// As `Everything`, but a CSV file whose rows would not change is left alone.
    Plot,
    AllButReports,
    /// Only the user's figures that are not in `unchanged`, when nothing else has changed.
    Figures {
        unchanged: Vec<DefinitionRecord>,
    },
}

impl Scope {
    pub fn covers(&self, path: &str) -> bool {
        match self {
            Self::Everything | Self::Plot => true,
            Self::AllButReports => !is_report(path),
            Self::Figures { unchanged } => output_name(path, figure::FOLDER)
                .is_some_and(|name| unchanged.iter().all(|record| record.name != name)),
        }
    }

    pub fn includes_reports(&self) -> bool {
        matches!(self, Self::Everything | Self::Plot)
    }
}

pub fn is_report(path: &str) -> bool {
    ReportFormat::ALL.iter().any(|format| format.file_name() == path)
}

/// The name of the table or figure whose file in `folder` this is.
pub fn output_name<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    Some(path.strip_prefix(folder)?.strip_prefix('/')?.rsplit_once('.')?.0)
}

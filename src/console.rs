//! The two output streams. Results go to standard output; everything else to standard error.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::{Mutex, PoisonError};

use crate::failure::{Failure, Result};

/// Prints a line of results.
pub fn print(line: impl Display) -> Result<()> {
    writeln!(std::io::stdout(), "{line}").map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::new(format!("cannot write to standard output: {error}")),
    })
}

/// Prints a line to standard error. If that is closed, there is nobody left to tell.
pub fn tell(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}

/// Warnings wait for the end of the command, where nothing can scroll them away.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn warn(message: impl Display) {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_string());
}

/// Prints the waiting warnings, each once.
pub fn tell_warnings() {
    let warnings = std::mem::take(&mut *WARNINGS.lock().unwrap_or_else(PoisonError::into_inner));
    let mut told = HashSet::new();
    for warning in warnings.iter().filter(|warning| told.insert(*warning)) {
        tell(format_args!("warning: {warning}"));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Voice {
    Normal,
    /// Warnings and errors only.
    Quiet,
}

impl Voice {
    pub fn note(self, message: impl Display) {
        if self == Self::Normal {
            tell(message);
        }
    }
}

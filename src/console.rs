//! The two output streams. Results go to standard output; everything else to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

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

pub fn warn(message: impl Display) {
    tell(format_args!("warning: {message}"));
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

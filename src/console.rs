//! The two output streams. Results go to standard output; everything else to standard error.

use std::collections::HashSet;
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::error::{Error, Result};
use crate::text::lines::escape_control_chars;

/// How often progress is written to a log, as opposed to a terminal.
pub const LOG_INTERVAL: Duration = Duration::from_secs(15);

/// Prints a line of results.
pub fn print(line: impl Display) -> Result<()> {
    print_bytes(format!("{}\n", escape_control_chars(&line.to_string())).as_bytes())
}

/// Writes data to standard output unchanged, except that a terminal gets control characters
/// escaped.
pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut out = std::io::stdout();
    let escaped = out.is_terminal().then(|| {
        escape_control_chars(&String::from_utf8_lossy(bytes).replace("\r\n", "\n")).into_owned()
    });
    let bytes = escaped.as_ref().map_or(bytes, |text| text.as_bytes());
    out.write_all(bytes).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Error::ClosedPipe,
        _ => Error::new(format!("cannot write to standard output: {error}")),
    })
}

/// Prints a line to standard error. A failed write is ignored, as it cannot be reported.
pub fn eprint(line: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", escape_control_chars(&line.to_string()));
}

/// Warnings are buffered until the command ends, so that other output cannot scroll them away.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn warn(message: impl Display) {
    WARNINGS.lock().unwrap_or_else(PoisonError::into_inner).push(message.to_string());
}

/// Prints the buffered warnings, without duplicates.
pub fn flush_warnings() {
    let warnings = std::mem::take(&mut *WARNINGS.lock().unwrap_or_else(PoisonError::into_inner));
    let mut seen = HashSet::new();
    for warning in warnings.iter().filter(|warning| seen.insert(*warning)) {
        eprint(format_args!("warning: {warning}"));
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verbosity {
    Normal,
    /// Warnings and errors only.
    Quiet,
}

impl Verbosity {
    pub fn note(self, message: impl Display) {
        if self == Self::Normal {
            eprint(message);
        }
    }
}

/// A status line for work of unknown length. It appears only after a short delay.
pub struct Spinner {
    next_update: Instant,
    line: Option<ProgressBar>,
    verbosity: Verbosity,
}

impl Spinner {
    const INITIAL_DELAY: Duration = Duration::from_secs(2);

    pub fn new(verbosity: Verbosity) -> Self {
        let line = (verbosity == Verbosity::Normal && std::io::stderr().is_terminal()).then(|| {
            let style = ProgressStyle::with_template("{wide_msg}");
            ProgressBar::new_spinner()
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
                .with_finish(ProgressFinish::AndClear)
        });
        Self { next_update: Instant::now() + Self::INITIAL_DELAY, line, verbosity }
    }

    pub fn set_message(&mut self, message: impl Display) {
        if Instant::now() < self.next_update {
            return;
        }
        if let Some(line) = &self.line {
            line.set_message(message.to_string());
        } else {
            self.next_update = Instant::now() + LOG_INTERVAL;
            self.verbosity.note(message);
        }
    }
}

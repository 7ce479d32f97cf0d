//! The error type of all commands.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Formatted as "cause; fix".
    #[error("{0}")]
    Unlocated(String),
    /// Formatted as "location: cause; fix".
    #[error("{0}")]
    Located(String),
    #[error("interrupted")]
    Interrupted,
    #[error("the reader of standard output went away")]
    ClosedPipe,
}

impl Error {
    pub fn new(message: impl Display) -> Self {
        Self::Unlocated(message.to_string())
    }

    pub fn at(location: impl Display, message: impl Display) -> Self {
        Self::Located(format!("{location}: {message}"))
    }

    pub fn on_line(path: &Path, line: u64, message: impl Display) -> Self {
        Self::Located(format!("{}:{line}: {message}", path.display()))
    }

    /// Adds a location, unless the error already has one.
    pub fn or_at(self, location: impl Display) -> Self {
        match self {
            Self::Unlocated(message) => Self::at(location, message),
            other => other,
        }
    }

    /// Names the family member that the error came from, if any.
    pub fn in_family(self, family: &str, combination: &str) -> Self {
        match self {
            Self::Located(message) if !combination.is_empty() => {
                Self::Located(format!("{message}\n  in `{family}`, with {combination}"))
            }
            other => other,
        }
    }

    pub fn cannot_read(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| match error.kind() {
            std::io::ErrorKind::InvalidData => Self::at(path.display(), error),
            _ => Self::at(
                path.display(),
                format!("cannot read it: {error}; check the name, the folder and its permissions"),
            ),
        }
    }

    pub fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Self {
        use std::io::ErrorKind::{CrossesDevices, FileTooLarge, QuotaExceeded, StorageFull};
        move |error| {
            let fix = match error.kind() {
                StorageFull | QuotaExceeded | FileTooLarge => {
                    "make room, then give the same command again to carry on"
                }
                CrossesDevices => {
                    "the folder is linked to another disk, and files cannot be moved there in one \
                     step; replace the link with a folder, or put all the results there with --out"
                }
                _ => {
                    "check that it is writable and not open in another program, or choose another \
                     folder with --out"
                }
            };
            Self::at(path.display(), format!("cannot write it: {error}; {fix}"))
        }
    }
}

impl From<crate::dice::Error> for Error {
    fn from(error: crate::dice::Error) -> Self {
        Self::new(error)
    }
}

impl From<crate::jewels::Error> for Error {
    fn from(error: crate::jewels::Error) -> Self {
        Self::new(error)
    }
}

/// Collects the bad rows of a file, to report them in one error.
#[derive(Default)]
pub struct BadRows {
    messages: Vec<String>,
    count: u64,
}

impl BadRows {
    const MAX_MESSAGES: usize = 1_000;

    pub fn add(&mut self, path: &Path, line: u64, cause: impl Display) {
        self.count += 1;
        if self.messages.len() < Self::MAX_MESSAGES {
            self.messages.push(format!("  {}:{line}: {cause}", path.display()));
        }
    }

    pub fn finish(mut self, path: &Path) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        if self.count > self.messages.len() as u64 {
            self.messages.push(format!("  and {} more", self.count - self.messages.len() as u64));
        }
        let rows = crate::text::format::pluralize(self.count, "bad row");
        Err(Error::at(
            path.display(),
            format!("{rows} to correct or delete\n{}", self.messages.join("\n")),
        ))
    }
}

//! The error type of all commands.

use std::fmt::Display;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Boxed, so that a `Result` stays small.
    #[error("{0}")]
    Message(Box<Message>),
    #[error("interrupted")]
    Interrupted,
    #[error("the reader of standard output went away")]
    ClosedPipe,
}

/// Formatted as "location: cause; fix".
#[derive(Debug)]
pub struct Message {
    location: Option<String>,
    text: String,
}

impl Display for Message {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

impl Error {
    pub fn new(message: impl Display) -> Self {
        Self::Message(Box::new(Message { location: None, text: message.to_string() }))
    }

    pub fn at(location: impl Display, message: impl Display) -> Self {
        Self::new(message).or_at(location)
    }

    pub fn on_line(path: &Path, line: u64, message: impl Display) -> Self {
        Self::at(format_args!("{}:{line}", path.display()), message)
    }

    pub fn location(&self) -> Option<&str> {
        if let Self::Message(message) = self { message.location.as_deref() } else { None }
    }

    /// Adds a location, unless the error already has one.
    pub fn or_at(mut self, location: impl Display) -> Self {
        if let Self::Message(message) = &mut self {
            message.location.get_or_insert_with(|| location.to_string());
        }
        self
    }

    /// Adds a line below the message.
    pub fn with_note(mut self, note: &str) -> Self {
        if let Self::Message(message) = &mut self {
            message.text = format!("{}\n{note}", message.text);
        }
        self
    }

    /// Names the family member that the error came from, if any.
    pub fn in_family(self, family: &str, combination: &str) -> Self {
        if self.location().is_none() || combination.is_empty() {
            return self;
        }
        self.with_note(&format!("  in `{family}`, with {combination}"))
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

//! Locks held by the operating system, which frees them however the process ends.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LockMode {
    Exclusive,
    /// Alongside other shards.
    Shared,
}

pub struct Lock {
    _file: File,
}

impl Lock {
    /// Acquires the lock at `path` without blocking. An error says that `subject` is busy.
    pub fn acquire(path: &Path, access: LockMode, subject: impl std::fmt::Display) -> Result<Self> {
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = opened.map_err(Error::cannot_write(path))?;
        match if access == LockMode::Exclusive { file.try_lock() } else { file.try_lock_shared() } {
            Ok(()) => Ok(Self { _file: file }),
            Err(TryLockError::WouldBlock) => Err(Error::at(
                subject,
                "it is busy: another puzzlelab is running there; wait for that one, or choose \
                 another folder with --out",
            )),
            Err(TryLockError::Error(error)) => Err(Error::at(
                path.display(),
                format!(
                    "cannot lock it: {error}; use --out to choose a folder on a file system with \
                     locks"
                ),
            )),
        }
    }
}

/// The owner file that LibreOffice or Excel keeps beside a document while it is open.
pub fn spreadsheet_lock_file(path: &Path) -> Option<std::path::PathBuf> {
    let name = path.file_name()?.to_string_lossy();
    [format!(".~lock.{name}#"), format!("~${name}")]
        .into_iter()
        .map(|lock| path.with_file_name(lock))
        .find(|lock| lock.exists())
}

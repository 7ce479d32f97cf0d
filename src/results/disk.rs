//! File operations that tolerate transient Windows errors and network file systems.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use crate::error::{Error, Result};

/// The waits between attempts double from 1 ms, and add up to about two seconds.
const RETRIES: u32 = 11;

/// On Windows a virus scanner or an indexer holds each new file for a moment.
fn is_sharing_error(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    const FOLDER_NOT_EMPTY: i32 = 145;
    let codes = [ACCESS_DENIED, SHARING_VIOLATION, LOCK_VIOLATION, FOLDER_NOT_EMPTY];
    cfg!(windows) && error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

fn retry_if<T>(
    is_transient: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for retry in 0..RETRIES {
        match attempt() {
            Err(error) if is_transient(&error) => {
                std::thread::sleep(Duration::from_millis(1 << retry));
            }
            result => return result,
        }
    }
    attempt()
}

pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retry_if(is_sharing_error, || std::fs::rename(from, to))
}

pub fn remove_file(path: &Path) -> io::Result<()> {
    retry_if(is_sharing_error, || std::fs::remove_file(path))
}

pub fn open_for_writing(path: &Path) -> io::Result<File> {
    retry_if(is_sharing_error, || File::options().write(true).open(path))
}

/// Flushes the file to disk, if the file system supports that.
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| if is_sync_unsupported(&error) { Ok(()) } else { Err(error) })
}

fn is_sync_unsupported(error: &io::Error) -> bool {
    /// Returned by macOS on a network share. Rust gives it no `ErrorKind`.
    const ENOTSUP: i32 = 45;
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error() == Some(ENOTSUP)
}

/// Removes a folder under `.work/`, if it is there.
pub fn remove_dir_if_exists(folder: &Path) -> Result<()> {
    match retry_if(is_sharing_error, || std::fs::remove_dir_all(folder)) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Error::cannot_write(folder)(error))
        }
        _ => Ok(()),
    }
}

/// Creates an empty folder under `.work/`, removing any previous contents.
pub fn recreate_dir(folder: &Path) -> Result<()> {
    remove_dir_if_exists(folder)?;
    std::fs::create_dir_all(folder).map_err(Error::cannot_write(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_transient_errors_are_retried() {
        let attempts = |kind: ErrorKind| {
            let mut count = 0;
            let result = retry_if(
                |error| error.kind() == ErrorKind::ResourceBusy,
                || {
                    count += 1;
                    if count < 4 { Err(kind.into()) } else { Ok(()) }
                },
            );
            (count, result.is_ok())
        };
        assert_eq!(attempts(ErrorKind::ResourceBusy), (4, true));
        assert_eq!(attempts(ErrorKind::NotFound), (1, false));
    }

    #[test]
    fn unsupported_sync_is_ignored_but_a_full_disk_is_not() {
        assert!(is_sync_unsupported(&io::Error::from_raw_os_error(45)));
        assert!(!is_sync_unsupported(&ErrorKind::StorageFull.into()));
    }
}

//! A sweep's progress, saved so that it can resume.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::experiment::Tally;
use crate::results::{Checksum, DraftPosition};

const FILE_NAME: &str = "checkpoint";

#[derive(Default, Serialize, Deserialize)]
pub struct Checkpoint<T> {
    /// Of the chunks that this run or shard does, how many are done.
    pub chunks: u64,
    pub instances: u64,
    pub seconds: f64,
    /// For each destination, a mark per file.
    pub marks: Vec<Vec<DraftPosition>>,
    pub tally: T,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("is missing")]
    Missing,
    #[error("is damaged")]
    Damaged,
    #[error("comes from other settings or another version")]
    Mismatched,
}

impl<T: Tally> Checkpoint<T> {
    /// The file holds a checksum of the rest, the fingerprint, and `self` as JSON.
    pub fn save(&self, folder: &Path, fingerprint: &Checksum) -> Result<()> {
        let body = format!("{fingerprint}\n{}", serde_json::to_string(self).map_err(Error::new)?);
        let path = folder.join(FILE_NAME);
        let draft = folder.join("checkpoint.new");
        // No fsync is needed: the checksums detect whatever a power cut corrupts.
        let written = std::fs::write(&draft, format!("{}\n{body}", Checksum::of(&body)));
        written
            .and_then(|()| crate::results::rename(&draft, &path))
            .map_err(Error::cannot_write(&path))
    }

    pub fn load(folder: &Path, fingerprint: &Checksum) -> Result<Self, LoadError> {
        let (saved_fingerprint, json) = read(folder)?;
        if saved_fingerprint != fingerprint.to_string() {
            return Err(LoadError::Mismatched);
        }
        serde_json::from_str(&json).map_err(|_| LoadError::Damaged)
    }
}

/// Whether the folder has an intact checkpoint whose fingerprint does not start with `settings`.
pub fn has_other_settings(folder: &Path, settings: &Checksum) -> bool {
    read(folder).is_ok_and(|(saved, _)| !saved.starts_with(&settings.to_string()))
}

/// The saved fingerprint and JSON, if they are intact.
fn read(folder: &Path) -> Result<(String, String), LoadError> {
    let text =
        std::fs::read_to_string(folder.join(FILE_NAME)).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => LoadError::Missing,
            _ => LoadError::Damaged,
        })?;
    let intact = text
        .split_once('\n')
        .filter(|(checksum, body)| *checksum == Checksum::of(body).to_string());
    let (saved_fingerprint, json) =
        intact.and_then(|(_, body)| body.split_once('\n')).ok_or(LoadError::Damaged)?;
    Ok((saved_fingerprint.to_owned(), json.to_owned()))
}

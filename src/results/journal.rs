//! A write-ahead journal, for changing several files atomically.
//!
//! The next manifest and the moves that lead to it are written down before anything moves. If the
//! process dies part-way, whoever opens the folder next finishes the job.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::manifest::{self, Manifest, stays_inside};
use super::{Checksum, FileRecord, WORK_DIR, disk};
use crate::error::{Error, Result};

#[derive(Serialize, Deserialize)]
pub struct Journal {
    pub next: Manifest,
    /// Each draft and its destination, relative to the results folder.
    pub moves: Vec<(String, String)>,
    pub removals: Vec<String>,
    /// Edited files that may be replaced, with their checksums when they were adopted.
    #[serde(default)]
    pub adopted: HashMap<String, Checksum>,
}

impl Journal {
    fn path(dir: &Path) -> std::path::PathBuf {
        dir.join(WORK_DIR).join("journal.json")
    }

    pub fn save(&self, dir: &Path) -> Result<()> {
        let bytes = serde_json::to_vec(self).map_err(Error::new)?;
        replace_file(&Self::path(dir), &dir.join(WORK_DIR).join("journal.new"), &bytes)
    }

    pub fn apply(&self, dir: &Path) -> Result<()> {
        for (draft, name) in &self.moves {
            let path = dir.join(name);
            let moved = path
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| disk::rename(&dir.join(draft), &path));
            moved.map_err(Error::cannot_write(&path))?;
        }
        for path in self.removals.iter().map(|name| dir.join(name)).filter(|path| path.exists()) {
            disk::remove_file(&path).map_err(Error::cannot_write(&path))?;
        }
        replace_file(
            &dir.join(manifest::FILE_NAME),
            &dir.join(WORK_DIR).join("manifest.new"),
            self.next.to_toml()?.as_bytes(),
        )?;
        disk::remove_file(&Self::path(dir)).map_err(Error::cannot_write(&Self::path(dir)))
    }

    /// Finishes an interrupted commit, skipping any file that was edited since.
    pub fn recover(dir: &Path, current: &Manifest) -> Result<Option<Manifest>> {
        let parsed = std::fs::read(Self::path(dir))
            .ok()
            .and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        let Some(mut journal) = parsed.filter(Self::stays_inside) else { return Ok(None) };
        let recorded: HashMap<&str, &FileRecord> =
            current.files.iter().map(|file| (file.path.as_str(), file)).collect();
        let is_untouched = |name: &str| {
            let path = dir.join(name);
            !path.exists()
                || recorded.get(name).is_some_and(|file| file.matches(&path))
                || matches_adopted(&journal.adopted, name, &path)
        };
        journal.moves.retain(|(draft, name)| dir.join(draft).exists() && is_untouched(name));
        journal.removals.retain(|name| is_untouched(name));
        journal.apply(dir)?;
        Ok(Some(journal.next))
    }

    fn stays_inside(&self) -> bool {
        let moved = self.moves.iter().flat_map(|(draft, name)| [draft, name]).chain(&self.removals);
        moved.map(String::as_str).chain(self.next.paths()).all(stays_inside)
    }

    /// The change from `current` to `next`, given the drafts of the new files.
    pub fn between(
        current: &Manifest,
        next: Manifest,
        moves: Vec<(String, String)>,
        adopted: HashMap<String, Checksum>,
    ) -> Self {
        let kept: HashSet<&str> = next.files.iter().map(|file| file.path.as_str()).collect();
        let removals = current
            .files
            .iter()
            .filter(|file| !kept.contains(file.path.as_str()) && !adopted.contains_key(&file.path))
            .map(|file| file.path.clone())
            .collect();
        Self { next, moves, removals, adopted }
    }
}

pub fn matches_adopted(adopted: &HashMap<String, Checksum>, name: &str, path: &Path) -> bool {
    adopted
        .get(name)
        .is_some_and(|expected| Checksum::of_file(path).is_ok_and(|actual| actual == *expected))
}

/// Replaces a small file atomically, by renaming `temporary`.
pub fn replace_file(path: &Path, temporary: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut file = File::create(temporary)?;
        file.write_all(bytes)?;
        disk::sync(&file)?;
        drop(file);
        disk::rename(temporary, path)
    };
    write().map_err(Error::cannot_write(path))
}

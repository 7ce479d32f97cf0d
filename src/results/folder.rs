//! A locked results folder, which refuses to overwrite the user's files or edits.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::journal::{Journal, matches_adopted, replace_file};
use super::lock::{Lock, LockMode, spreadsheet_lock_file};
use super::manifest::{FileRecord, Manifest, ManifestError};
use super::{Checksum, StagedFile, WORK_DIR, disk};
use crate::error::{Error, Result};

const PROBE_FILE: &str = ".puzzlelab-probe";

/// The results folder of a config without `dir`, relative to the working directory.
pub fn default_dir(config: &Path) -> PathBuf {
    Path::new("results").join(config.file_stem().unwrap_or_default())
}

/// What to do about a file that someone edited, or that the program did not write.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EditPolicy {
    Protect,
    Overwrite,
}

pub struct ResultsFolder {
    dir: PathBuf,
    manifest: Manifest,
    edit_policy: EditPolicy,
    /// The modification time of each file verified as intact, so that it is hashed only once.
    verified: RefCell<HashMap<String, SystemTime>>,
    adopted: HashMap<String, Checksum>,
    _lock: Lock,
}

impl ResultsFolder {
    /// Creates the folder if needed, locks it, and finishes any interrupted commit.
    pub fn open(dir: &Path, access: LockMode, edits: EditPolicy) -> Result<Self> {
        std::fs::create_dir_all(dir.join(WORK_DIR)).map_err(Error::cannot_write(dir))?;
        let lock = Lock::acquire(&dir.join(WORK_DIR).join("lock"), access, dir.display())?;
        let mut manifest = match Manifest::read(dir)? {
            Some(Err(ManifestError::Damaged(_))) if edits == EditPolicy::Overwrite => {
                Manifest::default()
            }
            Some(parsed) => parsed.map_err(|error| error.into_error(dir))?,
            None => Manifest::default(),
        };
        if access == LockMode::Exclusive {
            manifest = Journal::recover(dir, &manifest)?.unwrap_or(manifest);
        }
        Ok(Self {
            dir: dir.to_owned(),
            manifest,
            edit_policy: edits,
            verified: RefCell::default(),
            adopted: HashMap::new(),
            _lock: lock,
        })
    }

    /// Opens a folder of existing results. Its manifest must be valid, even with `--force`.
    pub fn open_results(dir: &Path, edits: EditPolicy) -> Result<Self> {
        Manifest::read_required(dir)?;
        Ok(Self {
            edit_policy: edits,
            ..Self::open(dir, LockMode::Exclusive, EditPolicy::Protect)?
        })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn edit_policy(&self) -> EditPolicy {
        self.edit_policy
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// A path under `.work/`.
    pub fn work_path(&self, name: &str) -> PathBuf {
        self.dir.join(WORK_DIR).join(name)
    }

    /// Whether a file is as the program wrote it.
    pub fn is_intact(&self, file: &FileRecord) -> bool {
        let path = self.dir.join(&file.path);
        let modified = path.metadata().and_then(|metadata| metadata.modified()).ok();
        if modified.is_some() && self.verified.borrow().get(&file.path) == modified.as_ref() {
            return true;
        }
        let is_intact = file.matches(&path);
        if is_intact && let Some(time) = modified {
            self.verified.borrow_mut().insert(file.path.clone(), time);
        }
        is_intact
    }

    /// Marks this file, if it exists, as an input of the run in its current state. It may then be
    /// replaced although it was edited, and it is never removed.
    pub fn adopt(&mut self, name: String) {
        self.adopted
            .extend(Checksum::of_file(&self.dir.join(&name)).map(|checksum| (name, checksum)));
    }

    /// Writes a new file that the manifest will not list, so that nothing ever replaces it.
    pub fn write_untracked(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.dir.join(name);
        if path.symlink_metadata().is_ok() {
            return Err(Error::at(
                path.display(),
                "this appeared during the run; give the same command again",
            ));
        }
        replace_file(&path, &self.work_path("aside.new"), bytes)
    }

    /// Fails, listing every conflict, unless all these paths may be written or removed.
    pub fn check_replaceable(&self, paths: impl IntoIterator<Item = String>) -> Result<()> {
        let recorded: HashMap<&str, &FileRecord> =
            self.manifest.files.iter().map(|file| (file.path.as_str(), file)).collect();
        let paths: BTreeSet<String> = paths.into_iter().collect();
        let folders: BTreeSet<&Path> =
            paths.iter().filter_map(|path| Path::new(path).parent()).collect();
        folders.into_iter().try_for_each(|folder| self.check_writable(&self.dir.join(folder)))?;
        let describe = |name: &String| {
            let path = self.dir.join(name);
            self.conflict(name, &path, recorded.get(name.as_str()).copied())
                .map(|conflict| format!("  {}: {conflict}", path.display()))
        };
        let conflicts: Vec<String> = paths.iter().filter_map(describe).collect();
        if conflicts.is_empty() {
            return Ok(());
        }
        Err(Error::new(format!("stopped so as not to lose anything\n{}", conflicts.join("\n"))))
    }

    fn conflict(&self, name: &str, path: &Path, record: Option<&FileRecord>) -> Option<String> {
        const KEEP_OR_FORCE: &str = "move it away to keep it, or add --force to replace it";
        let metadata = path.symlink_metadata().ok()?;
        if metadata.is_dir() {
            return Some("a folder has this name; move it away".into());
        }
        // Windows refuses to open a file for writing while a spreadsheet has it.
        if cfg!(windows)
            && let Err(error) = disk::open_for_writing(path)
        {
            return Some(format!("{error}; close it in the other program"));
        }
        match (self.edit_policy, spreadsheet_lock_file(path), record) {
            (EditPolicy::Overwrite, ..) => None,
            (_, Some(lock), _) => Some(format!(
                "it is open in a spreadsheet; close it, or if it is not open, delete {} or add \
                 --force",
                lock.display()
            )),
            _ if matches_adopted(&self.adopted, name, path) => None,
            (_, None, None) => Some(format!("puzzlelab did not write this file; {KEEP_OR_FORCE}")),
            (_, None, Some(record)) => (!self.is_intact(record))
                .then(|| format!("it was edited after puzzlelab wrote it; {KEEP_OR_FORCE}")),
        }
    }

    /// Fails unless a draft can be moved into this folder, or into the one that will hold it.
    fn check_writable(&self, folder: &Path) -> Result<()> {
        let existing = folder.ancestors().find(|folder| folder.symlink_metadata().is_ok());
        let folder = existing.unwrap_or(&self.dir);
        if !folder.is_dir() {
            let what = if folder.exists() { "a file" } else { "a link that leads nowhere" };
            return Err(Error::at(
                folder.display(),
                format!("{what} has the name of a folder that is to be written; move it away"),
            ));
        }
        // Only a trial write is reliable, given ACLs, read-only mounts and links to other disks.
        let attempt = || {
            let draft = self.work_path(PROBE_FILE);
            std::fs::write(&draft, "")?;
            disk::rename(&draft, &folder.join(PROBE_FILE))?;
            disk::remove_file(&folder.join(PROBE_FILE))
        };
        attempt().map_err(Error::cannot_write(folder))
    }

    /// Renames an experiment whose name has changed only in letter case. On a case-insensitive file
    /// system, its old files would otherwise conflict with the new ones.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        // Some file systems ignore a change of case alone, so the folder goes by a third name.
        let steps = [old, &format!("{new} (renaming)"), new].map(|name| self.dir.join(name));
        let entries = steps[0].parent().into_iter().flat_map(std::fs::read_dir).flatten();
        let paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
        let steps_left = match steps.each_ref().map(|path| paths.contains(path)) {
            [true, _, true] => return Ok(()),
            [true, _, false] => &steps[..],
            [false, true, false] => &steps[1..],
            [false, ..] => &[],
        };
        for step in steps_left.windows(2) {
            disk::rename(&step[0], &step[1]).map_err(Error::cannot_write(&step[0]))?;
        }
        self.manifest.rename(old, new);
        self.commit(Manifest { drawn_from: None, ..self.manifest.clone() }, Vec::new())
    }

    /// Atomically makes `next` the manifest: adds the `staged` files to it and moves them into
    /// place, and removes the files that it no longer lists.
    pub fn commit(&mut self, next: Manifest, staged: Vec<StagedFile>) -> Result<()> {
        let journal = self.begin(next, staged)?;
        journal.apply(&self.dir)?;
        self.manifest = journal.next;
        Ok(())
    }

    pub(super) fn begin(&mut self, mut next: Manifest, staged: Vec<StagedFile>) -> Result<Journal> {
        let mut moves = Vec::new();
        for StagedFile { draft, record } in staged {
            // Otherwise a power cut could leave the new name on a file with nothing in it.
            disk::open_for_writing(&draft)
                .and_then(|file| disk::sync(&file))
                .map_err(Error::cannot_write(&draft))?;
            moves.push((
                draft.strip_prefix(&self.dir).unwrap_or(&draft).to_string_lossy().into_owned(),
                record.path.clone(),
            ));
            next.files.push(record);
        }
        let journal = Journal::between(&self.manifest, next, moves, self.adopted.clone());
        // A long run gives people time to open and edit the earlier results.
        self.check_replaceable(
            journal.moves.iter().map(|(_, name)| name).chain(&journal.removals).cloned(),
        )?;
        self.verified.get_mut().clear();
        journal.save(&self.dir)?;
        Ok(journal)
    }
}

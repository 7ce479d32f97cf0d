//! Finished files that wait to be committed to the results folder. They are staged on disk, so that
//! memory does not grow with their number, and one failure does not stop the others.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Checksum, DraftPosition, FileRecord, FileRole, FinishedTable, recreate_dir};
use crate::error::{Error, Result};
use crate::text::format::summarize_names;

const MAX_ERRORS_REPORTED: usize = 10;

/// A complete file under `.work/`, and what the manifest will say about it.
pub struct StagedFile {
    pub draft: PathBuf,
    pub record: FileRecord,
}

impl StagedFile {
    /// The parts of a table, which belongs in its experiment's folder or else at the top.
    pub fn table(table: &FinishedTable, role: FileRole, experiment: Option<&str>) -> Vec<Self> {
        let staged = |(part, position): (u64, &DraftPosition)| {
            let name = table.schema.file_name(part);
            let record = FileRecord {
                path: record_path(experiment, &name),
                role,
                experiment: experiment.map(String::from),
                table: Some(table.schema.name.clone()),
                rows: Some(position.rows),
                bytes: position.bytes,
                checksum: position.checksum.clone(),
            };
            Self { draft: table.folder.join(name), record }
        };
        (1..).zip(&table.parts).map(staged).collect()
    }

    /// A file that is made from the experiments' tables.
    pub fn derived(draft: PathBuf, experiment: Option<&str>, name: &str) -> Result<Self> {
        let bytes = draft.metadata().map_err(Error::cannot_read(&draft))?.len();
        let checksum = Checksum::of_file(&draft).map_err(Error::cannot_read(&draft))?;
        let path = record_path(experiment, name);
        let experiment = experiment.map(String::from);
        Ok(Self {
            draft,
            record: FileRecord {
                path,
                role: FileRole::Drawn,
                experiment,
                table: None,
                rows: None,
                bytes,
                checksum,
            },
        })
    }
}

/// The path of an experiment's file, or of one at the top.
pub fn record_path(experiment: Option<&str>, name: &str) -> String {
    experiment.map_or_else(|| name.to_owned(), |folder| format!("{folder}/{name}"))
}

pub struct StagingArea {
    folder: PathBuf,
    next_id: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    staged: Vec<StagedFile>,
    /// Each error, with the path of the file that could not be written.
    errors: Vec<(String, Error)>,
}

impl StagingArea {
    /// Starts with an empty `folder`.
    pub fn new(folder: PathBuf) -> Result<Self> {
        recreate_dir(&folder)?;
        Ok(Self { folder, next_id: AtomicU64::new(0), state: Mutex::default() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An unused path. It ends as `name` does, for the sake of error messages.
    pub fn path(&self, name: &str) -> PathBuf {
        let name = name.rsplit('/').next().unwrap_or_default();
        let name = &name[name.ceil_char_boundary(name.len().saturating_sub(200))..];
        self.folder.join(format!("{}-{name}", self.next_id.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn add(&self, staged: StagedFile) {
        self.state().staged.push(staged);
    }

    /// The records of the files staged so far, in the order in which they were added.
    pub fn records(&self) -> Vec<FileRecord> {
        self.state().staged.iter().map(|staged| staged.record.clone()).collect()
    }

    /// Calls `write` with a temporary path, and stages the result as `name` or records the error.
    pub fn stage_with<T>(
        &self,
        experiment: Option<&str>,
        name: &str,
        write: impl FnOnce(&Path) -> Result<T>,
    ) -> Option<T> {
        let path = self.path(name);
        let written = write(&path).and_then(|result| {
            self.add(StagedFile::derived(path, experiment, name)?);
            Ok(result)
        });
        self.record_error(experiment, name, written)
    }

    pub fn record_error<T>(
        &self,
        experiment: Option<&str>,
        name: &str,
        result: Result<T>,
    ) -> Option<T> {
        result
            .map_err(|error| self.state().errors.push((record_path(experiment, name), error)))
            .ok()
    }

    /// The staged files sorted by path, and one error that summarizes any failures.
    pub fn finish(&self) -> (Vec<StagedFile>, Option<Error>) {
        let State { mut staged, mut errors } = std::mem::take(&mut *self.state());
        staged.sort_by(|a, b| a.record.path.cmp(&b.record.path));
        errors.sort_by(|a, b| a.0.cmp(&b.0));
        let (paths, mut causes): (Vec<_>, Vec<_>) =
            errors.into_iter().map(|(path, error)| (path, error.to_string())).unzip();
        causes.dedup();
        causes.truncate(MAX_ERRORS_REPORTED);
        let error = (!causes.is_empty()).then(|| {
            let causes = causes.join("\nerror: ");
            Error::new(format!(
                "{causes}\nEverything is up to date except {}",
                summarize_names(&paths)
            ))
        });
        (staged, error)
    }
}

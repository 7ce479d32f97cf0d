//! Writes the files derived from the experiments' tables: the user's tables and figures, the
//! comparisons, the charts and the reports. They are committed to the folder atomically.

use std::collections::{BTreeSet, HashSet};

use super::scope::{Scope, output_name};
use super::user_outputs::{DraftedOutputs, Drafter, UserOutputs};
use crate::console::{self, Verbosity};
use crate::error::Result;
use crate::figure::{self, Fonts, PictureQueue};
use crate::query::{AnswerCache, comparisons};
use crate::report::{self, ReportInputs};
use crate::results::{
    Checksum, EditPolicy, FileRecord, FileRole, Manifest, ResultsFolder, StagedFile, StagingArea,
    remove_dir_if_exists,
};
use crate::table;

pub struct Publisher<'a> {
    pub user_outputs: &'a UserOutputs,
    pub scope: &'a Scope,
    /// Whether to remove the previous files of a user's table or figure that fails, as they would
    /// mislead.
    pub removes_failed_outputs: bool,
}

/// The files of the config's experiments, and all that belong to no experiment.
pub fn current_files(manifest: &Manifest) -> impl Iterator<Item = &FileRecord> {
    let active: HashSet<&str> =
        manifest.active_experiments().flat_map(|record| [&*record.name, record.family()]).collect();
    let files = manifest.files.iter();
    files.filter(move |file| file.experiment.as_deref().is_none_or(|name| active.contains(name)))
}

/// Adds the files' paths to `stamp`, so that a file missing from the manifest makes it stale.
pub fn stamp_with_paths<'f>(
    stamp: &Checksum,
    files: impl Iterator<Item = &'f FileRecord>,
) -> Checksum {
    let paths: BTreeSet<_> = files.map(|file| &file.path).collect();
    stamp.concat(&Checksum::of(format!("{paths:?}")))
}

impl Publisher<'_> {
    /// The recorded files that [`Self::write`] replaces or removes.
    fn replaced_paths(&self, manifest: &Manifest) -> HashSet<String> {
        let derived = current_files(manifest)
            .filter(|file| matches!(file.role, FileRole::Drawn | FileRole::Comparison));
        derived.map(|file| file.path.clone()).filter(|path| self.scope.covers(path)).collect()
    }

    /// Every path that [`Self::write`] is sure to write or remove once `manifest` is the folder's.
    pub fn touched_paths(&self, manifest: &Manifest) -> Result<Vec<String>> {
        let mut paths: Vec<_> = self.replaced_paths(manifest).into_iter().collect();
        paths.extend(self.user_outputs.paths(&manifest.output));
        if !matches!(self.scope, Scope::Figures { .. }) {
            paths.extend(report::output_paths(&self.user_outputs.dir, manifest)?);
            paths.extend(
                comparisons(&self.user_outputs.dir, manifest)
                    .iter()
                    .map(|comparison| comparison.path()),
            );
        }
        let may_stay = |path: &str| *self.scope == Scope::Plot && path.ends_with(".csv");
        paths.retain(|path| self.scope.covers(path) && !may_stay(path));
        Ok(paths)
    }

    /// Regenerates the files and commits them with `next`. Records `stamp` only if all succeed.
    ///
    /// If some cannot be made, the others still are, and the error is returned afterwards.
    pub fn write(
        &self,
        folder: &mut ResultsFolder,
        mut next: Manifest,
        verbosity: Verbosity,
        stamp: Option<Checksum>,
    ) -> Result<()> {
        let (dir, work) = (&*self.user_outputs.dir, folder.work_path("drawn"));
        let staging = &StagingArea::new(work.clone())?;
        let fonts =
            next.output.font.as_ref().map(|font| Fonts::load(&self.user_outputs.base.join(font)));
        // A run has checked its font. Without it, `plot` can still draw most things.
        let fonts = fonts
            .and_then(|fonts| fonts.map_err(|cause| console::warn(format!("font: {cause}"))).ok())
            .unwrap_or_default();
        let pictures = &PictureQueue::new(staging, &fonts);
        let (edits, scope) = (folder.edit_policy(), self.scope);
        let cache = &AnswerCache::new(folder.work_path("answers"));
        if edits == EditPolicy::Overwrite {
            cache.remove_unused();
        }
        let drafter = Drafter {
            user_outputs: self.user_outputs,
            manifest: &next,
            staging,
            pictures,
            cache,
            scope,
            edits,
            verbosity,
        };
        let mut outputs = self.user_outputs.draft(&drafter)?;
        outputs.warnings.iter().for_each(console::warn);
        if let Scope::Figures { .. } = self.scope {
            pictures.finish().iter().for_each(console::warn);
        } else {
            self.draft_built_in(&drafter, &outputs)?;
            cache.remove_unused();
        }
        let (mut staged, error) = staging.finish();
        if *self.scope == Scope::Plot {
            let is_same = |StagedFile { record, .. }: &mut StagedFile| {
                record.path.ends_with(".csv")
                    && next.files.contains(record)
                    && dir.join(&record.path).exists()
            };
            outputs.kept.extend(staged.extract_if(.., is_same).map(|same| same.record.path));
        }
        let drafted: HashSet<&str> = staged.iter().map(|file| file.record.path.as_str()).collect();
        let replaced_paths = self.replaced_paths(&next);
        if self.removes_failed_outputs && outputs.has_failures() {
            verbosity.note(
                "a table or figure that has an error loses its earlier files, which would mislead",
            );
        }
        next.files.retain(|FileRecord { path, .. }| {
            let is_user_output = [table::FOLDER, figure::FOLDER]
                .iter()
                .any(|folder| output_name(path, folder).is_some());
            let is_kept_after_error = error.is_some()
                && !drafted.contains(&**path)
                && !(is_user_output && self.removes_failed_outputs);
            !replaced_paths.contains(path) || outputs.kept.contains(path) || is_kept_after_error
        });
        (next.tables, next.figures) = (outputs.table_records, outputs.figure_records);
        let files = next.files.iter().chain(staged.iter().map(|file| &file.record));
        next.drawn_from =
            if error.is_none() { stamp.map(|stamp| stamp_with_paths(&stamp, files)) } else { None };
        next.reports_lag = !self.scope.includes_reports();
        folder.commit(next, staged)?;
        remove_dir_if_exists(&work)?;
        error.map_or(Ok(()), Err)
    }

    /// Drafts the comparisons, the built-in charts, and any reports.
    fn draft_built_in(&self, drafter: &Drafter, outputs: &DraftedOutputs) -> Result<()> {
        let (dir, Drafter { staging, pictures, cache, verbosity, .. }) =
            (&*self.user_outputs.dir, *drafter);
        let mut manifest = drafter.manifest.clone();
        let comparisons = &comparisons(dir, drafter.manifest);
        for comparison in comparisons {
            let name = &comparison.name;
            let table =
                comparison.table.draft(&staging.path(name), name, manifest.output.csv, None)?;
            let staged =
                StagedFile::table(&table, FileRole::Comparison, comparison.family.as_deref());
            staged.into_iter().for_each(|file| staging.add(file));
        }
        if !self.scope.includes_reports() {
            manifest.output.reports.clear();
        } else if !manifest.output.draws_nothing() {
            verbosity.note("drawing charts and reports");
        }
        let DraftedOutputs { tables, figures, warnings, .. } = outputs;
        report::stage_all(
            staging,
            pictures,
            &ReportInputs {
                dir,
                manifest: &manifest,
                cache,
                comparisons,
                tables,
                figures,
                warnings,
            },
        )
    }
}

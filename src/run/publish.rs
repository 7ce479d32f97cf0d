//! Everything that is made from the experiments' tables: the user's own tables and figures, the
//! comparisons, the charts and the reports. They go into the folder in one step.

use std::collections::{BTreeSet, HashSet};

use super::scope::{Scope, owner};
use super::user_outputs::{Made, Maker, UserOutputs};
use crate::console::{
    Verbosity, {self},
};
use crate::error::Result;
use crate::figure::{
    Fonts, Pictures, {self},
};
use crate::query::{AnswerCache, comparisons};
use crate::report::{
    Contents, {self},
};
use crate::results::{
    Checksum, EditPolicy, FileRecord, FileRole, Manifest, ResultsFolder, StagedFile, StagingArea,
    remove_dir_if_exists,
};
use crate::table::{self};

pub struct Publication<'a> {
    pub own: &'a UserOutputs,
    pub scope: &'a Scope,
    /// Whether a table or figure of the user's that fails loses its earlier files, which would mislead.
    pub drops_failures: bool,
}

/// The files of the config's experiments, and all that belong to no experiment.
pub fn current_files(manifest: &Manifest) -> impl Iterator<Item = &FileRecord> {
    let shown: HashSet<&str> =
        manifest.active_experiments().flat_map(|record| [&*record.name, record.family()]).collect();
    let files = manifest.files.iter();
    files.filter(move |file| file.experiment.as_deref().is_none_or(|name| shown.contains(name)))
}

/// A stamp that also says which files there are, so that one that the manifest has lost is missed.
pub fn with_paths<'f>(stamp: &Checksum, files: impl Iterator<Item = &'f FileRecord>) -> Checksum {
    let paths = BTreeSet::from_iter(files.map(|file| &file.path));
    stamp.concat(&Checksum::of(format!("{paths:?}")))
}

impl Publication<'_> {
    /// The recorded files that [`Self::write`] replaces or removes.
    fn replaced(&self, manifest: &Manifest) -> HashSet<String> {
        let made = current_files(manifest)
            .filter(|file| matches!(file.role, FileRole::Drawn | FileRole::Comparison));
        made.map(|file| file.path.clone()).filter(|path| self.scope.covers(path)).collect()
    }

    /// Every path that [`Self::write`] is sure to write or remove once `manifest` is the folder's.
    pub fn touched_paths(&self, manifest: &Manifest) -> Result<Vec<String>> {
        let mut paths = Vec::from_iter(self.replaced(manifest));
        paths.extend(self.own.paths(&manifest.output));
        if !matches!(self.scope, Scope::Figures { .. }) {
            paths.extend(report::paths(&self.own.dir, manifest)?);
            paths.extend(comparisons(&self.own.dir, manifest).iter().map(|it| it.path()));
        }
        let may_stay = |path: &str| *self.scope == Scope::Plot && path.ends_with(".csv");
        paths.retain(|path| self.scope.covers(path) && !may_stay(path));
        Ok(paths)
    }

    /// Makes `next` the folder's manifest, with the files made afresh, and with `stamp` if all are.
    ///
    /// If some cannot be made, the others still are, and the failure is returned after that.
    pub fn write(
        &self,
        folder: &mut ResultsFolder,
        mut next: Manifest,
        verbosity: Verbosity,
        stamp: Option<Checksum>,
    ) -> Result<()> {
        let (dir, work) = (&*self.own.dir, folder.work_path("drawn"));
        let drafts = &StagingArea::new(work.clone())?;
        let fonts = next.output.font.as_ref().map(|font| Fonts::load(&self.own.base.join(font)));
        // A run has checked its font. Without it, `plot` can still draw most things.
        let fonts = fonts
            .and_then(|fonts| fonts.map_err(|cause| console::warn(format!("font: {cause}"))).ok())
            .unwrap_or_default();
        let pictures = &Pictures::new(drafts, &fonts);
        let (edits, scope) = (folder.edit_policy(), self.scope);
        let cache = &AnswerCache::new(folder.work_path("answers"));
        if edits == EditPolicy::Overwrite {
            cache.remove_unused();
        }
        let maker = Maker {
            own: self.own,
            manifest: &next,
            drafts,
            pictures,
            cache,
            scope,
            edits,
            verbosity,
        };
        let mut made = self.own.make(&maker)?;
        made.warnings.iter().for_each(console::warn);
        if let Scope::Figures { .. } = self.scope {
            pictures.finish().iter().for_each(console::warn);
        } else {
            self.draft_built_in(&maker, &made)?;
            cache.remove_unused();
        }
        let (mut ready, error) = drafts.finish();
        if *self.scope == Scope::Plot {
            let is_same = |StagedFile { record, .. }: &mut StagedFile| {
                record.path.ends_with(".csv")
                    && next.files.contains(record)
                    && dir.join(&record.path).exists()
            };
            made.kept.extend(ready.extract_if(.., is_same).map(|same| same.record.path));
        }
        let drafted: HashSet<&str> = ready.iter().map(|ready| ready.record.path.as_str()).collect();
        let replaced = self.replaced(&next);
        if self.drops_failures && made.has_failures() {
            verbosity.note(
                "a table or figure that has an error loses its earlier files, which would mislead",
            );
        }
        next.files.retain(|FileRecord { path, .. }| {
            let is_own = [table::FOLDER, figure::FOLDER].iter().any(|it| owner(path, it).is_some());
            let is_spared =
                error.is_some() && !drafted.contains(&**path) && !(is_own && self.drops_failures);
            !replaced.contains(path) || made.kept.contains(path) || is_spared
        });
        (next.tables, next.figures) = (made.table_records, made.figure_records);
        let files = next.files.iter().chain(ready.iter().map(|ready| &ready.record));
        next.drawn_from =
            if error.is_none() { stamp.map(|it| with_paths(&it, files)) } else { None };
        next.reports_lag = !self.scope.has_reports();
        folder.commit(next, ready)?;
        remove_dir_if_exists(&work)?;
        error.map_or(Ok(()), Err)
    }

    /// Drafts the comparisons, the charts that nobody has to ask for, and any reports.
    fn draft_built_in(&self, maker: &Maker, made: &Made) -> Result<()> {
        let (dir, Maker { drafts, pictures, cache, verbosity, .. }) = (&*self.own.dir, *maker);
        let mut manifest = maker.manifest.clone();
        let comparisons = &comparisons(dir, maker.manifest);
        for comparison in comparisons {
            let name = &comparison.name;
            let table =
                comparison.table.draft(&drafts.path(name), name, manifest.output.csv, None)?;
            let ready =
                StagedFile::table(&table, FileRole::Comparison, comparison.family.as_deref());
            ready.into_iter().for_each(|ready| drafts.add(ready));
        }
        if !self.scope.has_reports() {
            manifest.output.reports.clear();
        } else if !manifest.output.draws_nothing() {
            verbosity.note("drawing charts and reports");
        }
        let Made { tables, figures, warnings, .. } = made;
        report::draft(
            drafts,
            pictures,
            &Contents { dir, manifest: &manifest, cache, comparisons, tables, figures, warnings },
        )
    }
}

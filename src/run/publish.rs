//! Everything that is made from the experiments' tables: the user's own tables and figures, the
//! comparisons, the charts and the reports. They go into the folder in one step.

use std::collections::HashSet;
use std::path::Path;

use super::own::{Id, Maker, UserOutputs};
use crate::console::{self, Verbosity};
use crate::failure::Result;
use crate::figure::{Fonts, Pictures};
use crate::report::{self, Contents};
use crate::store::{Drafts, FileRecord, Folder, Manifest, Ready, Role, remove_folder};
use crate::table::comparisons;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// All but the comparison tables. Those are results, which `plot` leaves alone.
    Drawings,
    /// Only the user's own tables and figures that were given.
    UserOutputs,
}

pub struct Publication<'a> {
    pub own: &'a UserOutputs,
    pub scope: Scope,
}

impl Publication<'_> {
    /// The recorded files that [`Self::write`] replaces or removes.
    pub fn replaced<'m>(&self, manifest: &'m Manifest) -> HashSet<&'m str> {
        let shown: HashSet<&str> =
            manifest.shown().flat_map(|record| [&*record.name, record.family()]).collect();
        let own = self.own.ids();
        let files = manifest.files.iter().filter(|file| {
            let is_ours = match (self.scope, file.role) {
                (Scope::UserOutputs, _) => Id::of_file(file).is_some_and(|id| own.contains(&id)),
                (_, Role::Drawn) | (Scope::Everything, Role::Comparison) => true,
                _ => false,
            };
            is_ours && file.experiment.as_deref().is_none_or(|name| shown.contains(name))
        });
        files.map(|file| file.path.as_str()).collect()
    }

    /// Every path that [`Self::write`] is sure to write or remove once `manifest` is the folder's.
    pub fn touched_paths(&self, dir: &Path, manifest: &Manifest) -> Result<Vec<String>> {
        let mut paths = Vec::from_iter(self.replaced(manifest).into_iter().map(String::from));
        paths.extend(self.own.paths(&manifest.output));
        if self.scope != Scope::UserOutputs {
            paths.extend(report::paths(dir, manifest)?);
        }
        match self.scope {
            Scope::Everything => {
                paths.extend(comparisons(dir, manifest).iter().map(|it| it.path()))
            }
            Scope::Drawings => paths.retain(|path| !path.ends_with(".csv")),
            Scope::UserOutputs => {}
        }
        Ok(paths)
    }

    /// Makes `next` the folder's manifest, with the files drawn afresh. Calls `stamp` before
    /// committing, if every file was made.
    ///
    /// If some cannot be made, the others still are, and the failure is returned after that.
    pub fn write(
        &self,
        folder: &mut Folder,
        mut next: Manifest,
        verbosity: Verbosity,
        stamp: impl FnOnce(&mut Manifest, &[Ready]),
    ) -> Result<()> {
        let (dir, work) = (folder.dir(), folder.work("drawn"));
        let drafts = Drafts::new(work.clone())?;
        let fonts = next.output.font.as_ref().map(|font| Fonts::load(&self.own.base.join(font)));
        // A run has checked its font. Without it, `plot` can still draw most things.
        let fonts = fonts
            .and_then(|fonts| fonts.map_err(|cause| console::warn(format!("font: {cause}"))).ok())
            .unwrap_or_default();
        let pictures = &Pictures::new(&drafts, &fonts);
        let is_redrawing = self.scope == Scope::Drawings;
        let made = self.own.make(&Maker {
            dir,
            manifest: &next,
            drafts: &drafts,
            pictures,
            is_redrawing,
            verbosity,
        })?;
        made.warnings.iter().for_each(console::warn);
        let comparisons = comparisons(dir, &next);
        for comparison in comparisons.iter().filter(|_| self.scope == Scope::Everything) {
            let name = &comparison.name;
            let table = comparison.table.draft(&drafts.path(name), name, next.output.csv)?;
            let ready = Ready::table(&table, Role::Comparison, comparison.family.as_deref());
            ready.into_iter().for_each(|ready| drafts.add(ready));
        }
        if self.scope == Scope::UserOutputs {
            pictures.finish().iter().for_each(console::warn);
        } else {
            if !next.output.draws_nothing() {
                verbosity.note("drawing charts and reports");
            }
            let (tables, figures, warnings) = (&made.tables, &made.figures, &made.warnings);
            report::draft(
                &drafts,
                pictures,
                &Contents {
                    dir,
                    manifest: &next,
                    comparisons: &comparisons,
                    tables,
                    figures,
                    warnings,
                },
            )?;
        }
        let (ready, failure) = drafts.finish();
        let drafted: HashSet<&str> = ready.iter().map(|ready| ready.record.path.as_str()).collect();
        let replaced = self.replaced(&next);
        let stays = |file: &&FileRecord| {
            // After a failure, an earlier chart is better than none, but an earlier answer misleads.
            let is_spared =
                failure.is_some() && Id::of_file(file).is_none() && !drafted.contains(&*file.path);
            !replaced.contains(&*file.path) || made.kept.contains(&file.path) || is_spared
        };
        next.files = next.files.iter().filter(stays).cloned().collect();
        let own = self.own.ids();
        next.tables.retain(|record| {
            self.scope == Scope::UserOutputs && !own.contains(&Id::table(&record.name))
        });
        next.figures.retain(|record| {
            self.scope == Scope::UserOutputs && !own.contains(&Id::figure(&record.name))
        });
        next.tables.extend(made.table_records);
        next.figures.extend(made.figure_records);
        next.drawn_from = None;
        if failure.is_none() {
            stamp(&mut next, &ready);
        }
        folder.commit(next, ready)?;
        remove_folder(&work)?;
        failure.map_or(Ok(()), Err)
    }
}

//! Comparison tables, charts and reports, made from the results folder alone.

mod comparison;
mod contain;
mod dice;
mod drafts;
mod family;
mod family_chart;
mod game;
mod handout;
mod headline;
mod html;
mod jewels;
mod kinds;
mod lead;
mod listing;
mod number;
mod page;
mod problems;
mod results;
mod scope;
mod subject;
mod workbook;

pub use headline::headline;

use std::collections::HashSet;

use self::drafts::Drafts;
use self::family::Topic;
use self::kinds::subject_of;
use self::page::Page;
use self::results::Results;
use crate::console;
use crate::failure::Result;
use crate::store::{
    Folder, Manifest, Ready, ReportFormat, Role, TableDraft, fresh_folder, path_in, remove_folder,
};

pub const PAGE: &str = ReportFormat::Html.file_name();

/// What to write. The comparison tables are results, which `plot` leaves alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everything,
    Drawings,
}

impl Scope {
    /// The recorded files that [`write()`] replaces or removes.
    pub fn replaced(self, manifest: &Manifest) -> HashSet<&str> {
        let shown: HashSet<&str> =
            manifest.shown().flat_map(|record| [&*record.name, record.family()]).collect();
        let files = manifest.files.iter().filter(|file| {
            let is_ours = match file.role {
                Role::Drawn => true,
                Role::Comparison => self == Self::Everything,
                Role::LongTable | Role::Summary => false,
            };
            is_ours && file.experiment.as_deref().is_none_or(|name| shown.contains(name))
        });
        files.map(|file| file.path.as_str()).collect()
    }
}

/// Every path that [`write()`] would write or remove once `manifest` is the folder's.
pub fn touched_paths(folder: &Folder, manifest: &Manifest, scope: Scope) -> Result<Vec<String>> {
    let all = Results::shown(folder.dir(), manifest).into_iter().map(Results::without_rows);
    let all = Vec::from_iter(all);
    let output = &manifest.output;
    let mut paths = Vec::from_iter(scope.replaced(manifest).into_iter().map(String::from));
    paths.extend(output.reports.iter().map(|format| format.file_name().to_owned()));
    let mut charts = Vec::new();
    let topics = Topic::all(&all);
    for (comparison, chart) in comparison::all(&topics)? {
        paths.extend((scope == Scope::Everything).then(|| comparison.path()));
        charts.push(path_in(comparison.family, &chart.name));
    }
    for results in &all {
        paths.extend(handout::paths(results)?);
    }
    for results in topics.iter().filter_map(|topic| topic.experiment()) {
        let account = subject_of(results)?.account(results)?;
        charts
            .extend(account.charts.iter().map(|chart| path_in(Some(results.name()), &chart.name)));
    }
    for format in &output.charts {
        paths.extend(charts.iter().map(|chart| format!("{chart}.{format}")));
    }
    Ok(paths)
}

/// Fails unless the summary tables of the experiments that `wanted` accepts by name can be read.
pub fn check_readable(folder: &Folder, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let all = Results::shown(folder.dir(), folder.manifest());
    let mut files =
        all.iter().filter(|results| wanted(results.name())).flat_map(Results::summaries);
    files.try_for_each(|file| file.changes().map(drop))
}

/// Makes `next` the folder's manifest, with its charts and reports drawn afresh. `stamp` has the
/// last word on a manifest that lacks none of them.
///
/// If some cannot be made, the others still are, and the failure is returned after that.
pub fn write(
    folder: &mut Folder,
    mut next: Manifest,
    scope: Scope,
    stamp: impl FnOnce(&mut Manifest, &[Ready]),
) -> Result<()> {
    let work = folder.work("drawn");
    fresh_folder(&work)?;
    let drafts = Drafts::new(&work, &next.output.charts);
    let all = Results::shown(folder.dir(), &next);
    draft_all(&drafts, &next, &all, scope)?;
    let (ready, failure) = drafts.finish();
    // After a failure, the earlier file is better than none.
    let drafted: HashSet<&str> = ready.iter().map(|ready| ready.record.path.as_str()).collect();
    let mut replaced = scope.replaced(&next);
    replaced.retain(|path| failure.is_none() || drafted.contains(path));
    next.files =
        next.files.iter().filter(|file| !replaced.contains(&*file.path)).cloned().collect();
    next.drawn_from = None;
    if failure.is_none() {
        stamp(&mut next, &ready);
    }
    folder.commit(next, ready)?;
    remove_folder(&work)?;
    failure.map_or(Ok(()), Err)
}

fn draft_all(drafts: &Drafts, manifest: &Manifest, all: &[Results], scope: Scope) -> Result<()> {
    let output = &manifest.output;
    let mut warnings =
        Vec::from_iter(manifest.shown().flat_map(|record| record.all_warnings()).cloned());
    for file in all.iter().flat_map(Results::summaries) {
        warnings.extend(file.changes()?);
    }
    let topics = Topic::all(all);
    let comparisons = comparison::all(&topics)?;
    for (comparison, _) in comparisons.iter().filter(|_| scope == Scope::Everything) {
        let folder = drafts.path(&comparison.schema.name);
        fresh_folder(&folder)?;
        let table =
            TableDraft::whole(&folder, &comparison.schema, &comparison.to_rows(output.csv))?;
        Ready::table(&table, Role::Comparison, comparison.family)
            .into_iter()
            .for_each(|ready| drafts.add(ready));
    }
    let workbook = || {
        let tables = Vec::from_iter(comparisons.iter().map(|(comparison, _)| comparison));
        let write = |path: &_| workbook::write(path, &manifest.title, &topics, &tables);
        let is_wanted = output.reports.contains(&ReportFormat::Xlsx);
        is_wanted.then(|| drafts.attempt(None, ReportFormat::Xlsx.file_name(), write)).flatten()
    };
    let page = || {
        let mut page = Page::new(drafts, manifest);
        all.iter().try_for_each(|results| handout::draft(drafts, &manifest.title, results))?;
        page.add_sections(&topics, &comparisons)?;
        Ok::<_, crate::failure::Failure>((page, drafts.rasterise()))
    };
    let (about_long_tables, page) = rayon::join(workbook, page);
    let (page, about_pictures) = page?;
    warnings.extend(about_long_tables.into_iter().flatten().chain(about_pictures));
    let mut seen = HashSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings.iter().for_each(console::warn);
    page.finish(&topics, &warnings);
    Ok(())
}

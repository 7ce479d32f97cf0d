//! The built-in charts, the findings, `report.html` and `report.xlsx`, all made from the results
//! folder alone.
//!
//! This folder knows the puzzles, and decides what to show and say. `figure/` and `table/` know no
//! puzzle, and only draw or format what they are given. Each kind of experiment has a subfolder
//! that implements `KindReport`.

mod built_in;
mod chart_spec;
mod comparison;
mod console_summary;
mod dice;
mod experiment_tables;
mod family;
mod game;
mod glossary;
mod html;
mod jewels;
mod kind_report;
mod kinds;
mod links;
mod main_findings;
mod metric;
mod page;
mod phrases;
mod problems;
mod scope;
pub mod search_tree;
mod topic;
mod workbook;

pub use built_in::{find_built_in_chart, resolve_figure};
#[cfg(test)]
pub use comparison::settings::ALL_GROUPS as COMPARED_KEYS;
pub use console_summary::console_summary;
pub use workbook::MAX_LONG_ROWS as MAX_WORKBOOK_ROWS;

use std::collections::HashSet;
use std::path::Path;

use self::main_findings::MainFinding;
use self::page::HtmlPage;
use self::topic::Topic;
use crate::error::Result;
use crate::figure::{Chart, PictureQueue, UserFigure};
use crate::query::{AnswerCache, Catalog, Comparison, ExperimentResults};
use crate::results::{Manifest, ReportFormat, ResultsFolder, StagingArea};
use crate::table::UserTable;
use crate::{classroom, console};

pub const HTML_FILE_NAME: &str = ReportFormat::Html.file_name();

/// What the reports show.
pub struct ReportInputs<'a> {
    pub dir: &'a Path,
    pub manifest: &'a Manifest,
    pub cache: &'a AnswerCache,
    pub comparisons: &'a [Comparison],
    pub tables: &'a [UserTable<'a>],
    pub figures: &'a [UserFigure],
    /// Warnings about the user-defined tables and figures.
    pub warnings: &'a [String],
}

/// What the page and the workbook both show, besides the tables.
#[derive(Default)]
struct Overview {
    /// Explains the words that the findings use.
    terms: String,
    findings: Vec<MainFinding>,
    warnings: Vec<String>,
    /// The sentences that describe the settings, by experiment or family.
    settings: Vec<(String, Vec<String>)>,
    /// The first charts that the page shows, each with its path without the extension.
    charts: Vec<(String, Chart)>,
}

/// Every path that [`stage_all`] writes for this manifest.
pub fn output_paths(dir: &Path, manifest: &Manifest) -> Result<Vec<String>> {
    let all: Vec<_> = ExperimentResults::in_config(dir, manifest)
        .into_iter()
        .map(ExperimentResults::without_rows)
        .collect();
    let output = &manifest.output;
    let mut paths: Vec<_> =
        output.reports.iter().map(|format| format.file_name().to_owned()).collect();
    for results in &all {
        paths.extend(classroom::handout_paths(results)?);
    }
    for (path, _) in built_in::with_paths(&all, &Catalog::new(dir, manifest, dir), |_| true)? {
        paths.extend(output.charts.iter().map(|format| format!("{path}.{format}")));
    }
    Ok(paths)
}

/// Fails unless the summary tables of the experiments that `wanted` accepts by name can be read.
pub fn check_readable(folder: &ResultsFolder, wanted: impl Fn(&str) -> bool) -> Result<()> {
    let all = ExperimentResults::in_config(folder.dir(), folder.manifest());
    let mut files =
        all.iter().filter(|results| wanted(results.name())).flat_map(ExperimentResults::summaries);
    files.try_for_each(|file| file.change_warnings().map(drop))
}

/// Stages the charts, handouts and reports. A failure in one does not stop the others.
pub fn stage_all(
    staging: &StagingArea,
    pictures: &PictureQueue,
    contents: &ReportInputs,
) -> Result<()> {
    let ReportInputs { dir, manifest, .. } = *contents;
    let all = ExperimentResults::in_config(dir, manifest);
    let mut warnings: Vec<_> =
        manifest.active_experiments().flat_map(|record| record.all_warnings()).cloned().collect();
    for file in all.iter().flat_map(ExperimentResults::summaries) {
        warnings.extend(file.change_warnings()?);
    }
    let topics = Topic::all(&all);
    warnings.iter().for_each(console::warn);
    warnings.extend(contents.warnings.iter().cloned());
    all.iter()
        .try_for_each(|results| classroom::draft_handout(staging, &manifest.title, results))?;
    let catalog = Catalog::new(dir, manifest, dir).with_cache(contents.cache);
    let mut page = HtmlPage::new(staging, pictures, contents, &catalog);
    if !manifest.output.reports.is_empty() {
        page.overview.findings = main_findings::findings(&topics, &catalog)?;
        page.overview.terms =
            glossary::explain(page.overview.findings.iter().map(|finding| &*finding.text));
    }
    page.add_sections(&topics)?;
    let mut overview = Overview { warnings, ..std::mem::take(&mut page.overview) };
    let workbook = || {
        let write = |path: &_| workbook::write(path, contents, &topics, &overview);
        let is_wanted = manifest.output.reports.contains(&ReportFormat::Xlsx);
        is_wanted.then(|| staging.stage_with(None, ReportFormat::Xlsx.file_name(), write)).flatten()
    };
    let (table_warnings, picture_warnings) = rayon::join(workbook, || pictures.finish());
    let late_warnings: Vec<_> =
        table_warnings.into_iter().flatten().chain(picture_warnings).collect();
    late_warnings.iter().for_each(console::warn);
    overview.warnings.extend(late_warnings);
    let mut seen = HashSet::new();
    overview.warnings.retain(|warning| seen.insert(warning.clone()));
    page.finish(&overview);
    Ok(())
}

//! Comparison tables, charts and reports, made from the results folder alone.

mod comparison;
mod contain;
mod dice;
mod headline;
mod html;
mod jewels;
mod results;
mod subject;
mod workbook;

pub use headline::headline;

use std::path::Path;

use rayon::prelude::*;

use self::comparison::{Comparison, comparisons};
use self::results::Results;
use self::subject::subject_of;
use crate::chart::{self, Chart};
use crate::failure::{Failure, Result};
use crate::store::{
    ChartFormat, Folder, Manifest, Ready, ReportFormat, Role, TableDraft, fresh_folder, path_in,
    remove_folder,
};

pub const PAGE: &str = "report.html";
const WORKBOOK: &str = "report.xlsx";

/// A chart, drawn.
struct Figure<'a> {
    experiment: Option<&'a str>,
    chart: &'a Chart,
    svg: String,
}

/// What to write. The comparison tables are results, which `plot` leaves alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everything,
    Drawings,
}

impl Scope {
    /// Whether [`write()`] replaces or removes this file.
    pub fn replaces(self, manifest: &Manifest, file: &crate::store::FileRecord) -> bool {
        manifest.is_redrawn(file) || (self == Self::Everything && file.role == Role::Comparison)
    }
}

/// Everything that the reports show.
struct Contents<'a> {
    all: Vec<Results<'a>>,
    comparisons: Vec<Comparison>,
    charts: Vec<(&'a str, Chart)>,
}

impl<'a> Contents<'a> {
    fn read(dir: &Path, manifest: &'a Manifest, wanted: impl Fn(&str) -> bool) -> Result<Self> {
        let all = manifest
            .shown()
            .map(|record| Results::read(dir, manifest, record, &wanted))
            .collect::<Result<Vec<_>>>()?;
        let mut charts = Vec::new();
        for results in all.iter().filter(|_| !manifest.output.charts.is_empty()) {
            charts.extend(
                subject_of(results.record)?
                    .charts(results)
                    .into_iter()
                    .map(|chart| (results.name(), chart)),
            );
        }
        Ok(Self { comparisons: comparisons(&all), all, charts })
    }

    fn charts(&self) -> impl Iterator<Item = (Option<&str>, &Chart)> {
        let own = self.charts.iter().map(|(experiment, chart)| (Some(*experiment), chart));
        self.comparisons.iter().map(|comparison| (None, &comparison.chart)).chain(own)
    }
}

fn file_name(format: ReportFormat) -> &'static str {
    match format {
        ReportFormat::Html => PAGE,
        ReportFormat::Xlsx => WORKBOOK,
    }
}

/// Every path that [`write()`] would write or remove once `manifest` is the folder's.
pub fn touched_paths(manifest: &Manifest, scope: Scope) -> Result<Vec<String>> {
    let contents = Contents::read(Path::new(""), manifest, |_| false)?;
    let mut paths: Vec<String> = manifest
        .files
        .iter()
        .filter(|file| scope.replaces(manifest, file))
        .map(|file| file.path.clone())
        .collect();
    for (experiment, chart) in contents.charts() {
        paths.extend(
            manifest
                .output
                .charts
                .iter()
                .map(|format| path_in(experiment, &format!("{}.{format}", chart.name))),
        );
    }
    paths.extend(manifest.output.reports.iter().map(|&format| file_name(format).to_owned()));
    paths.extend(
        contents
            .comparisons
            .iter()
            .filter(|_| scope == Scope::Everything)
            .map(|comparison| comparison.table.schema.file_name(1)),
    );
    Ok(paths)
}

/// Fails unless the reports could read this experiment's summary tables.
pub fn check_readable(folder: &Folder, experiment: &str) -> Result<()> {
    let record = folder.manifest().experiment(experiment);
    record.map_or(Ok(()), |record| {
        Results::read(folder.dir(), folder.manifest(), record, |_| true).map(drop)
    })
}

/// Makes `next` the folder's manifest, with its charts and reports drawn afresh.
pub fn write(folder: &mut Folder, mut next: Manifest, scope: Scope) -> Result<()> {
    let work = folder.work("drawn");
    fresh_folder(&work)?;
    next.files = next.files.iter().filter(|file| !scope.replaces(&next, file)).cloned().collect();
    let draws_any = !next.output.charts.is_empty() || !next.output.reports.is_empty();
    let contents = Contents::read(folder.dir(), &next, |table| draws_any || table == "summary")?;
    let mut ready = Vec::new();
    for comparison in contents.comparisons.iter().filter(|_| scope == Scope::Everything) {
        let table = TableDraft::whole(
            &work,
            &comparison.table.schema,
            &comparison.table.to_rows(next.output.csv),
        )?;
        ready.extend(Ready::table(&table, Role::Comparison, None));
    }
    let mut linked = next.clone();
    linked.files.extend(ready.iter().map(|table| table.record.clone()));
    let drawing =
        Drawing { dir: folder.dir(), work: &work, manifest: &linked, contents: &contents };
    let (workbook, pictures) = rayon::join(|| drawing.workbook(), || drawing.charts_and_page());
    ready.extend(pictures?.into_iter().chain(workbook?));
    folder.commit(next, ready)?;
    remove_folder(&work)
}

struct Drawing<'a> {
    dir: &'a Path,
    work: &'a Path,
    manifest: &'a Manifest,
    contents: &'a Contents<'a>,
}

impl Drawing<'_> {
    fn draft(&self, experiment: Option<&str>, name: &str, bytes: &[u8]) -> Result<Ready> {
        let path = self.work.join(format!("{}.{name}", experiment.unwrap_or_default()));
        std::fs::write(&path, bytes).map_err(Failure::writing(&path))?;
        Ready::drawn(path, experiment, name)
    }

    fn workbook(&self) -> Result<Option<Ready>> {
        if !self.manifest.output.reports.contains(&ReportFormat::Xlsx) {
            return Ok(None);
        }
        let path = self.work.join(WORKBOOK);
        workbook::write(
            &path,
            self.dir,
            self.manifest,
            &self.contents.all,
            &self.contents.comparisons,
        )?;
        Ready::drawn(path, None, WORKBOOK).map(Some)
    }

    fn charts_and_page(&self) -> Result<Vec<Ready>> {
        let output = &self.manifest.output;
        let charts = self.contents.charts().filter(|_| !output.charts.is_empty());
        let figures = charts
            .map(|(experiment, chart)| Ok(Figure { experiment, chart, svg: chart.to_svg()? }))
            .collect::<Result<Vec<_>>>()?;
        let files: Vec<_> = figures
            .iter()
            .flat_map(|figure| output.charts.iter().map(move |&format| (figure, format)))
            .collect();
        let draft = |(figure, format): (&Figure, ChartFormat)| {
            let name = format!("{}.{format}", figure.chart.name);
            match format {
                ChartFormat::Svg => self.draft(figure.experiment, &name, figure.svg.as_bytes()),
                ChartFormat::Png => {
                    self.draft(figure.experiment, &name, &chart::to_png(&figure.svg)?)
                }
            }
        };
        let mut ready = files.into_par_iter().map(draft).collect::<Result<Vec<_>>>()?;
        if output.reports.contains(&ReportFormat::Html) {
            let page = html::page(
                self.manifest,
                &self.contents.all,
                &self.contents.comparisons,
                &figures,
            )?;
            ready.push(self.draft(None, PAGE, page.as_bytes())?);
        }
        Ok(ready)
    }
}

//! Assembles `report.html`: draws the built-in charts, and buffers the sections in a temporary
//! file. The markup itself is in `html.rs`.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};

use maud::{Markup, PreEscaped};

use super::chart_spec::BuiltInChart;
use super::comparison::ComparisonGroup;
use super::family::Family;
use super::html::{self, RenderedChart, TocEntry};
use super::kind_report::{ExperimentSection, Finding};
use super::kinds::{kind_report_for, metric_for};
use super::links::{self, Links};
use super::topic::Topic;
use super::{Overview, ReportInputs};
use crate::classroom::is_assignment;
use crate::console;
use crate::error::{Error, Result};
use crate::figure::{self, Figure, PictureQueue, Point, RenderedFigure, UserFigure};
use crate::query::{Catalog, Comparison, ExperimentResults, QueryMode, QueryOptions};
use crate::results::{ChartSize, ReportFormat, StagingArea, record_path};

/// Limits the charts held in memory for the workbook.
const MAX_CHARTS_KEPT: usize = 40;
/// Ends the caption of a built-in chart that shows ∞, where its CSV file has a finite mean.
const INFINITY_CAPTION: &str = " Here ∞ means that some starts were never solved, not that so \
    many nodes were expanded; the means in the CSV files cover only the solved starts.";

pub struct HtmlPage<'a> {
    staging: &'a StagingArea,
    pictures: &'a PictureQueue<'a>,
    contents: &'a ReportInputs<'a>,
    catalog: &'a Catalog<'a>,
    /// The sections so far, or `None` if no HTML report is wanted.
    body: Option<io::Result<File>>,
    entries: Vec<TocEntry>,
    links: Links<'a>,
    /// The pictures that the sections link to. They are made only after the sections are written.
    linked_pictures: Vec<String>,
    pub overview: Overview,
}

impl<'a> HtmlPage<'a> {
    pub fn new(
        staging: &'a StagingArea,
        pictures: &'a PictureQueue,
        contents: &'a ReportInputs,
        catalog: &'a Catalog,
    ) -> Self {
        let is_wanted = contents.manifest.output.reports.contains(&ReportFormat::Html);
        let body = is_wanted.then(|| tempfile::tempfile_in(staging.folder()));
        let ReportInputs { dir, manifest, comparisons, .. } = *contents;
        Self {
            staging,
            pictures,
            contents,
            catalog,
            body,
            entries: Vec::new(),
            links: Links { dir, manifest, catalog, comparisons, staged: staging.records() },
            linked_pictures: Vec::new(),
            overview: Overview::default(),
        }
    }

    /// Prepares a chart for the page, unless no page is wanted. `path` has no extension.
    fn render_chart(
        &mut self,
        path: String,
        figure: &Figure,
        drawn: &RenderedFigure,
        built_in: Option<&BuiltInChart>,
    ) -> Option<RenderedChart> {
        if self.overview.charts.len() < MAX_CHARTS_KEPT {
            self.overview.charts.push((path.clone(), drawn.chart.clone()));
        }
        self.body.as_ref()?.as_ref().ok()?;
        let (chart, fonts) = (&drawn.chart, self.pictures.fonts);
        let width = figure.size.unwrap_or_default().millimetres()[0];
        let default_title = built_in.and_then(|it| it.figure.title.as_ref());
        let mut titles = [&chart.title].into_iter().chain(default_title).chain([&figure.name]);
        let mut notes: Vec<_> = chart.notes.iter().map(|note| note.text.clone()).collect();
        let more_notes = notes.split_off(chart.footnotes);
        let formats = figure.formats.iter().flatten();
        let pictures: Vec<_> = formats.map(|format| format!("{path}.{format}")).collect();
        let links = self.links.of_chart(figure, &pictures, built_in.is_none());
        self.linked_pictures.extend(pictures);
        let mut caption = built_in.map(|chart| chart.caption.clone()).unwrap_or_default();
        if built_in.is_some() && chart.points().any(Point::has_infinity) {
            caption += INFINITY_CAPTION;
        }
        Some(RenderedChart {
            links,
            id: html::id("chart", &path),
            title: titles.find(|title| !title.is_empty())?.clone(),
            caption,
            more_notes,
            svg: self.staging.record_error(
                None,
                ReportFormat::Html.file_name(),
                fonts.portable_svg(&drawn.svg),
            )?,
            width,
            narrow: (width > 100.0).then(|| chart.narrow_svg(fonts)).flatten(),
            narrow_notes: [chart.subtitle.clone()]
                .into_iter()
                .chain(notes)
                .filter(|it| !it.is_empty())
                .collect(),
        })
    }

    /// The user did not ask for this chart, so it must not fail the run by not fitting `size`.
    fn draw_built_in(&self, figure: &mut Figure) -> Result<RenderedFigure> {
        let points = figure.points(QueryOptions::quiet(self.catalog, QueryMode::Answer))?;
        let drawn = figure.draw(&points, self.pictures.fonts);
        if drawn.is_ok() || figure.size.is_none_or(|size| size == ChartSize::Slide) {
            return drawn;
        }
        console::warn(format!(
            "{}: it does not fit the `size` under [output], so it is drawn as a slide",
            figure.location
        ));
        figure.size = None;
        figure.draw(&points, self.pictures.fonts)
    }

    /// Stages every chart's files, and returns the charts that the page shows.
    fn stage_charts<'c>(
        &mut self,
        experiment: Option<&str>,
        charts: impl IntoIterator<Item = &'c BuiltInChart>,
    ) -> Vec<RenderedChart> {
        let output = &self.contents.manifest.output;
        let rendered = |chart: &BuiltInChart| {
            let name = &chart.figure.name;
            let file = format!("{name}.{}", output.charts.first()?);
            let mut figure = Figure::default()
                .with_output_defaults(output)
                .with_defaults_from(chart.figure.clone());
            (figure.name, figure.location) = (name.clone(), record_path(experiment, name));
            let drawn = self.draw_built_in(&mut figure);
            let drawn = self.staging.record_error(experiment, &file, drawn)?;
            self.pictures.add(experiment, name, &figure, &drawn.svg);
            if !chart.show_in_report {
                return None;
            }
            self.render_chart(figure.location.clone(), &figure, &drawn, Some(chart))
        };
        charts.into_iter().filter_map(rendered).collect()
    }

    /// Adds a section if the page is wanted, with its line in the table of contents.
    fn append(&mut self, entry: TocEntry, content: impl FnOnce() -> Result<Markup>) -> Result<()> {
        let Some(body) = self.body.take() else { return Ok(()) };
        let section = html::section(&entry, &content()?);
        self.body =
            Some(body.and_then(|mut file| file.write_all(section.0.as_bytes()).map(|()| file)));
        self.entries.push(entry);
        Ok(())
    }

    pub fn add_sections(&mut self, topics: &[Topic]) -> Result<()> {
        let ReportInputs { manifest, comparisons, .. } = *self.contents;
        if manifest.output.draws_nothing() {
            return Ok(());
        }
        self.add_user_outputs()?;
        let all = ComparisonGroup::all(topics);
        let (of_kinds, of_families): (Vec<_>, Vec<_>) =
            all.iter().zip(comparisons).partition(|(group, _)| group.family.is_none());
        if !of_kinds.is_empty() {
            self.add_comparisons(&of_kinds)?;
        }
        topics.iter().try_for_each(|topic| match *topic {
            Topic::Experiment(results) => self.add_experiment(results),
            Topic::Family(family) => {
                let mut matching =
                    of_families.iter().filter(|(group, _)| group.family == Some(family.name));
                matching.try_for_each(|(_, table)| self.add_family(family, table))
            }
        })
    }

    /// Adds a section for each user-defined figure and table, headed by its title or else its name.
    fn add_user_outputs(&mut self) -> Result<()> {
        let ReportInputs { figures, tables, .. } = *self.contents;
        let headings: Vec<_> = figures
            .iter()
            .map(|user| figure_heading(&user.figure))
            .chain(tables.iter().map(|table| table.spec.heading()))
            .collect();
        let distinct = |heading: &str, kind: &str, name: &str| {
            if headings.iter().filter(|&&other| other == heading).count() == 1 {
                heading.to_owned()
            } else if heading == name {
                format!("{heading} ({kind})")
            } else {
                format!("{heading} ({kind} {name})")
            }
        };
        for UserFigure { figure, drawn } in figures {
            let name = &figure.name;
            let heading = distinct(figure_heading(figure), "figure", name);
            let rendered =
                self.render_chart(record_path(Some(figure::FOLDER), name), figure, drawn, None);
            let is_in_picture = rendered.is_some() && heading == drawn.chart.title;
            let entry = TocEntry {
                is_in_picture,
                ..TocEntry::new(html::id("figure", name), &heading, &[])
            };
            self.append(entry, || Ok(html::charts(rendered.as_slice())))?;
        }
        for table in tables {
            let name = &table.spec.name;
            let heading = distinct(table.spec.heading(), "table", name);
            let links = self.links.of_user_table(table.spec);
            self.append(TocEntry::new(html::id("table", name), &heading, &[]), || {
                html::user_table(table, &links)
            })?;
        }
        Ok(())
    }

    /// Whether this is among the main findings, which a section does not repeat.
    fn is_main_finding(&self, topic: Option<&str>, text: &str) -> bool {
        self.overview
            .findings
            .iter()
            .any(|finding| finding.topic.as_deref() == topic && finding.text == text)
    }

    fn add_comparisons(&mut self, all: &[(&ComparisonGroup, &Comparison)]) -> Result<()> {
        let (mut charts, mut parts) = (Vec::new(), Vec::new());
        for (group, table) in all {
            let rendered = self.stage_charts(None, [&group.chart(self.catalog)?]);
            if self.body.is_some() {
                let metric = metric_for(&group.members, self.catalog)?;
                let mut findings = group.findings(&metric);
                findings.extend(group.shortest_finding(&metric));
                findings.retain(|text| !self.is_main_finding(None, text));
                parts.push(html::comparison(table, &rendered, &findings, group.differences())?.0);
            }
            charts.extend(rendered);
        }
        self.append(TocEntry::new("comparison".into(), "Comparison", &charts), || {
            Ok(PreEscaped(parts.concat()))
        })
    }

    fn add_family(&mut self, family: Family, table: &Comparison) -> Result<()> {
        let charts =
            self.stage_charts(Some(family.name), [&family.comparison_group().chart(self.catalog)?]);
        let mut section = family.section(self.catalog)?;
        section.caveats.retain(|text| !self.is_main_finding(Some(family.name), text));
        let content = || html::family(family, &section, table, &charts);
        let title = family.members[0].record.title();
        self.append(TocEntry::new(html::id("experiment", family.name), title, &charts), content)?;
        self.overview.settings.push((family.name.to_owned(), section.settings));
        Ok(())
    }

    fn add_experiment(&mut self, results: &ExperimentResults) -> Result<()> {
        let (name, report) = (results.name(), kind_report_for(results, self.catalog)?);
        let mut charts = self.stage_charts(Some(name), &report.charts()?);
        if is_assignment(results) {
            charts.clear();
        }
        let main_findings =
            self.overview.findings.iter().filter(|finding| finding.topic.as_deref() == Some(name));
        let main_findings: Vec<_> = main_findings.map(|finding| finding.text.clone()).collect();
        let entry = TocEntry::new(html::id("experiment", name), results.record.title(), &charts);
        self.append(entry, || {
            let key_findings = report.key_findings()?.into_iter();
            let remaining = key_findings
                .filter(|finding| !finding.is_in_details && !main_findings.contains(&finding.text));
            let remaining = remaining.map(|finding| Finding::from(finding.text));
            let findings = remaining.chain(report.details()?).collect();
            html::experiment(
                results,
                &ExperimentSection { settings: report.settings(), findings },
                &charts,
            )
        })?;
        self.overview.settings.push((name.to_owned(), report.settings()));
        Ok(())
    }

    pub fn finish(self, overview: &Overview) {
        let Some(body) = self.body else { return };
        let written: HashSet<_> =
            self.staging.records().into_iter().map(|file| file.path).collect();
        let has_workbook = written.contains(ReportFormat::Xlsx.file_name());
        let [top, bottom] =
            html::header_and_footer(self.contents.manifest, overview, &self.entries, has_workbook);
        let failed = self.linked_pictures.iter().filter(|&path| !written.contains(path));
        let dead_links: Vec<_> = failed.map(|path| links::file(path).0).collect();
        self.staging.stage_with(None, ReportFormat::Html.file_name(), |path| {
            let write = |mut body: File| {
                let mut file = File::create(path)?;
                file.write_all(top.as_bytes())?;
                body.rewind()?;
                copy_removing(body, &dead_links, &mut file)?;
                file.write_all(bottom.as_bytes())
            };
            body.and_then(write).map_err(Error::cannot_write(path))
        });
    }
}

fn figure_heading(figure: &Figure) -> &str {
    figure.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&figure.name)
}

fn copy_removing(mut from: File, unwanted: &[String], to: &mut File) -> io::Result<()> {
    if unwanted.is_empty() {
        return io::copy(&mut from, to).map(drop);
    }
    BufReader::new(from).lines().try_for_each(|line| {
        writeln!(to, "{}", unwanted.iter().fold(line?, |line, text| line.replace(text, "")))
    })
}

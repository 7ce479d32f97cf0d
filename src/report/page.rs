//! Drawing each experiment's charts, and gathering the sections of `report.html` on disk.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, Write};

use maud::{Markup, PreEscaped};

use super::chart_spec::BuiltIn;
use super::comparison::Compared;
use super::family::{Family, Topic};
use super::html::{self, Entry, Shown};
use super::kind_report::{Finding, Section};
use super::kinds::{measure_of, report_of};
use super::links::{self, Links};
use super::{Contents, Overview};
use crate::classroom::is_assignment;
use crate::console;
use crate::error::{Error, Result};
use crate::figure::{self, Drawn, Figure, Pictures};
use crate::query::{Catalog, Comparison, ExperimentResults, QueryMode, QueryOptions};
use crate::results::{ChartSize, ReportFormat, StagingArea, record_path};

/// The most charts that are kept for the workbook.
const MAX_CHARTS_KEPT: usize = 40;

pub struct Page<'a> {
    drafts: &'a StagingArea,
    pictures: &'a Pictures<'a>,
    contents: &'a Contents<'a>,
    catalog: &'a Catalog<'a>,
    /// The sections so far, if the page is wanted.
    body: Option<io::Result<File>>,
    entries: Vec<Entry>,
    links: Links<'a>,
    /// The pictures that the sections link to. They are made only after the sections are written.
    linked_pictures: Vec<String>,
    pub overview: Overview,
}

impl<'a> Page<'a> {
    pub fn new(
        drafts: &'a StagingArea,
        pictures: &'a Pictures,
        contents: &'a Contents,
        catalog: &'a Catalog,
    ) -> Self {
        let is_wanted = contents.manifest.output.reports.contains(&ReportFormat::Html);
        let body = is_wanted.then(|| tempfile::tempfile_in(drafts.folder()));
        let Contents { dir, manifest, comparisons, .. } = *contents;
        Self {
            drafts,
            pictures,
            contents,
            catalog,
            body,
            entries: Vec::new(),
            links: Links { dir, manifest, catalog, comparisons, drafted: drafts.records() },
            linked_pictures: Vec::new(),
            overview: Overview::default(),
        }
    }

    /// A chart as the page shows it, if that is wanted. `path` has no ending.
    fn shown(
        &mut self,
        path: String,
        figure: &Figure,
        drawn: &Drawn,
        built_in: Option<&BuiltIn>,
    ) -> Option<Shown> {
        if self.overview.charts.len() < MAX_CHARTS_KEPT {
            self.overview.charts.push((path.clone(), drawn.chart.clone()));
        }
        self.body.as_ref()?.as_ref().ok()?;
        let (chart, fonts) = (&drawn.chart, self.pictures.fonts);
        let width = figure.size.unwrap_or_default().millimetres()[0];
        let usual_title = built_in.and_then(|it| it.figure.title.as_ref());
        let mut titles = [&chart.title].into_iter().chain(usual_title).chain([&figure.name]);
        let mut notes: Vec<_> = chart.notes.iter().map(|note| note.text.clone()).collect();
        let more_notes = notes.split_off(chart.footnotes);
        let formats = figure.formats.iter().flatten();
        let pictures: Vec<_> = formats.map(|format| format!("{path}.{format}")).collect();
        let links = self.links.of_chart(figure, &pictures, built_in.is_none());
        self.linked_pictures.extend(pictures);
        Some(Shown {
            links,
            id: html::id("chart", &path),
            title: titles.find(|title| !title.is_empty())?.clone(),
            caption: built_in.map(|it| it.caption.clone()).unwrap_or_default(),
            more_notes,
            svg: self.drafts.record_error(
                None,
                ReportFormat::Html.file_name(),
                fonts.portable(&drawn.svg),
            )?,
            width,
            narrow: (width > 100.0).then(|| chart.narrow_svg(fonts)).flatten(),
            words: [chart.subtitle.clone()]
                .into_iter()
                .chain(notes)
                .filter(|it| !it.is_empty())
                .collect(),
        })
    }

    /// Nobody asked for this chart, so a size that it does not fit must not fail the run.
    fn draw_built_in(&self, figure: &mut Figure) -> Result<Drawn> {
        let points = figure.points(QueryOptions::quiet(self.catalog, QueryMode::Answer))?;
        let drawn = figure.draw(&points, self.pictures.fonts);
        if drawn.is_ok() || figure.size.is_none_or(|size| size == ChartSize::Slide) {
            return drawn;
        }
        console::warn(format!(
            "{}: it does not fit the `size` under [output], so it is drawn as a slide",
            figure.place
        ));
        figure.size = None;
        figure.draw(&points, self.pictures.fonts)
    }

    /// Drafts every chart, and returns those that the page is to show.
    fn figures<'c>(
        &mut self,
        experiment: Option<&str>,
        charts: impl IntoIterator<Item = &'c BuiltIn>,
    ) -> Vec<Shown> {
        let output = &self.contents.manifest.output;
        let shown = |chart: &BuiltIn| {
            let name = &chart.figure.name;
            let file = format!("{name}.{}", output.charts.first()?);
            let mut figure = Figure::default().within(output).over(chart.figure.clone());
            (figure.name, figure.place) = (name.clone(), record_path(experiment, name));
            let drawn = self.draw_built_in(&mut figure);
            let drawn = self.drafts.record_error(experiment, &file, drawn)?;
            self.pictures.add(experiment, name, &figure, &drawn.svg);
            if !chart.show_in_report {
                return None;
            }
            self.shown(figure.place.clone(), &figure, &drawn, Some(chart))
        };
        charts.into_iter().filter_map(shown).collect()
    }

    /// Adds a section if the page is wanted, with its line in the table of contents.
    fn append(
        &mut self,
        id: String,
        heading: &str,
        charts: &[Shown],
        content: impl FnOnce() -> Result<Markup>,
    ) -> Result<()> {
        let Some(body) = self.body.take() else { return Ok(()) };
        let section = html::section(&id, heading, &content()?);
        self.body =
            Some(body.and_then(|mut file| file.write_all(section.0.as_bytes()).map(|()| file)));
        let charts = charts.iter().map(|chart| (chart.id.clone(), chart.title.clone())).collect();
        self.entries.push(Entry { id, heading: heading.to_owned(), charts });
        Ok(())
    }

    pub fn add_sections(&mut self, topics: &[Topic]) -> Result<()> {
        let Contents { manifest, figures, tables, comparisons, .. } = *self.contents;
        if manifest.output.draws_nothing() {
            return Ok(());
        }
        for own in figures {
            let name = &own.figure.name;
            let shown =
                self.shown(record_path(Some(figure::FOLDER), name), &own.figure, &own.drawn, None);
            self.append(html::id("figure", name), name, &[], || {
                Ok(html::charts(shown.as_slice()))
            })?;
        }
        for own in tables {
            let links = self.links.of_users_table(own.spec);
            self.append(html::id("table", &own.spec.name), own.spec.heading(), &[], || {
                html::own_table(own, &links)
            })?;
        }
        let all = Compared::all(topics);
        let (of_kinds, of_families): (Vec<_>, Vec<_>) =
            all.iter().zip(comparisons).partition(|(compared, _)| compared.family.is_none());
        if !of_kinds.is_empty() {
            self.add_comparisons(&of_kinds)?;
        }
        topics.iter().try_for_each(|topic| match *topic {
            Topic::Experiment(results) => self.add_experiment(results),
            Topic::Family(family) => {
                let mut own = of_families.iter().filter(|(it, _)| it.family == Some(family.name));
                own.try_for_each(|(_, table)| self.add_family(family, table))
            }
        })
    }

    /// Whether the page has opened with this finding, which its section then does not repeat.
    fn has_told(&self, topic: Option<&str>, text: &str) -> bool {
        self.overview.findings.iter().any(|it| it.topic.as_deref() == topic && it.text == text)
    }

    fn add_comparisons(&mut self, all: &[(&Compared, &Comparison)]) -> Result<()> {
        let (mut charts, mut parts) = (Vec::new(), Vec::new());
        for (compared, table) in all {
            let shown = self.figures(None, [&compared.chart(self.catalog)?]);
            if self.body.is_some() {
                let mut findings = compared.findings(&measure_of(&compared.members, self.catalog)?);
                findings.retain(|text| !self.has_told(None, text));
                parts.push(html::comparison(table, &shown, &findings, compared.differences())?.0);
            }
            charts.extend(shown);
        }
        self.append("comparison".into(), "Comparison", &charts, || Ok(PreEscaped(parts.concat())))
    }

    fn add_family(&mut self, family: Family, table: &Comparison) -> Result<()> {
        let charts = self.figures(Some(family.name), [&family.compared().chart(self.catalog)?]);
        let mut section = family.section(self.catalog)?;
        section.caveats.retain(|text| !self.has_told(Some(family.name), text));
        let content = || html::family(family, &section, table, &charts);
        self.append(
            html::id("experiment", family.name),
            family.members[0].record.title(),
            &charts,
            content,
        )?;
        self.overview.settings.push((family.name.to_owned(), section.settings));
        Ok(())
    }

    fn add_experiment(&mut self, results: &ExperimentResults) -> Result<()> {
        let (name, report) = (results.name(), report_of(results, self.catalog)?);
        let mut charts = self.figures(Some(name), &report.charts()?);
        if is_assignment(results) {
            charts.clear();
        }
        let opening = self.overview.findings.iter().filter(|it| it.topic.as_deref() == Some(name));
        let opening: Vec<_> = opening.map(|finding| finding.text.clone()).collect();
        self.append(html::id("experiment", name), results.record.title(), &charts, || {
            let key_findings = report.key_findings()?.into_iter();
            let untold = key_findings.filter(|it| !it.is_in_details && !opening.contains(&it.text));
            let untold = untold.map(|it| Finding::from(it.text));
            let findings = untold.chain(report.details()?).collect();
            html::experiment(results, &Section { settings: report.settings(), findings }, &charts)
        })?;
        self.overview.settings.push((name.to_owned(), report.settings()));
        Ok(())
    }

    pub fn finish(self, overview: &Overview) {
        let Some(body) = self.body else { return };
        let made: HashSet<_> = self.drafts.records().into_iter().map(|file| file.path).collect();
        let has_workbook = made.contains(ReportFormat::Xlsx.file_name());
        let [top, bottom] =
            html::frame(self.contents.manifest, overview, &self.entries, has_workbook);
        let failed = self.linked_pictures.iter().filter(|&path| !made.contains(path));
        let dead_links: Vec<_> = failed.map(|path| links::file(path).0).collect();
        self.drafts.stage_with(None, ReportFormat::Html.file_name(), |path| {
            let write = |mut body: File| {
                let mut file = File::create(path)?;
                file.write_all(top.as_bytes())?;
                body.rewind()?;
                copy_without(body, &dead_links, &mut file)?;
                file.write_all(bottom.as_bytes())
            };
            body.and_then(write).map_err(Error::cannot_write(path))
        });
    }
}

fn copy_without(mut from: File, unwanted: &[String], to: &mut File) -> io::Result<()> {
    if unwanted.is_empty() {
        return io::copy(&mut from, to).map(drop);
    }
    BufReader::new(from).lines().try_for_each(|line| {
        writeln!(to, "{}", unwanted.iter().fold(line?, |line, text| line.replace(text, "")))
    })
}

//! Drawing each experiment's charts, and gathering the sections of `report.html` on disk.

use std::fs::File;
use std::io::{self, Seek, Write};

use maud::Markup;

use super::built_in::BuiltIn;
use super::comparison::Compared;
use super::family::{Family, Topic};
use super::html::{self, Entry, Shown};
use super::kind_report::{Finding, Section, report_of};
use super::{Contents, Overview};
use crate::classroom::is_assignment;
use crate::console;
use crate::failure::{Failure, Result};
use crate::figure::{self, Drawn, Figure, Pictures};
use crate::store::{ChartSize, Drafts, ReportFormat, path_in};
use crate::table::{Catalog, Comparison, Effort, QueryOptions, Results};

/// The most charts that are kept for the workbook.
const MOST_CHARTS_KEPT: usize = 40;

pub struct Page<'a> {
    drafts: &'a Drafts,
    pictures: &'a Pictures<'a>,
    contents: &'a Contents<'a>,
    catalog: &'a Catalog<'a>,
    /// The sections so far, if the page is wanted.
    body: Option<io::Result<File>>,
    entries: Vec<Entry>,
    pub overview: Overview,
}

impl<'a> Page<'a> {
    pub fn new(
        drafts: &'a Drafts,
        pictures: &'a Pictures,
        contents: &'a Contents,
        catalog: &'a Catalog,
    ) -> Self {
        let is_wanted = contents.manifest.output.reports.contains(&ReportFormat::Html);
        let body = is_wanted.then(|| tempfile::tempfile_in(drafts.folder()));
        Self {
            drafts,
            pictures,
            contents,
            catalog,
            body,
            entries: Vec::new(),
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
        if self.overview.charts.len() < MOST_CHARTS_KEPT {
            self.overview.charts.push((path.clone(), drawn.chart.clone()));
        }
        self.body.as_ref()?.as_ref().ok()?;
        let (chart, fonts) = (&drawn.chart, self.pictures.fonts);
        let width = figure.size.unwrap_or_default().millimetres()[0];
        let usual_title = built_in.and_then(|it| it.figure.title.as_ref());
        let mut titles = [&chart.title].into_iter().chain(usual_title).chain([&figure.name]);
        let mut notes = Vec::from_iter(chart.notes.iter().map(|note| note.text.clone()));
        let more_notes = notes.split_off(chart.footnotes);
        Some(Shown {
            id: html::id("chart", &path),
            title: titles.find(|title| !title.is_empty())?.clone(),
            caption: built_in.map(|it| it.caption.clone()).unwrap_or_default(),
            more_notes,
            svg: self.drafts.noting_failure(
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
        let points = figure.points(QueryOptions::quiet(self.catalog, Effort::Answer))?;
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
            (figure.name, figure.place) = (name.clone(), path_in(experiment, name));
            let drawn = self.draw_built_in(&mut figure);
            let drawn = self.drafts.noting_failure(experiment, &file, drawn)?;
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
                self.shown(path_in(Some(figure::FOLDER), name), &own.figure, &own.drawn, None);
            self.append(html::id("figure", name), name, &[], || {
                Ok(html::own_figure(own, shown.as_slice()))
            })?;
        }
        for own in tables {
            self.append(html::id("table", &own.spec.name), own.spec.heading(), &[], || {
                html::own_table(own)
            })?;
        }
        let charts = Compared::all(topics).into_iter().map(|compared| compared.chart(self.catalog));
        let comparisons =
            Vec::from_iter(comparisons.iter().zip(charts.collect::<Result<Vec<_>>>()?));
        let of_kinds =
            Vec::from_iter(comparisons.iter().filter(|(table, _)| table.family.is_none()));
        if !of_kinds.is_empty() {
            let charts = self.figures(None, of_kinds.iter().map(|(_, chart)| chart));
            let content = || html::comparisons(of_kinds.iter().map(|(table, _)| *table), &charts);
            self.append("comparison".into(), "Comparison", &charts, content)?;
        }
        topics.iter().try_for_each(|topic| match *topic {
            Topic::Experiment(results) => self.add_experiment(results),
            Topic::Family(family) => {
                let mut own = comparisons
                    .iter()
                    .filter(|(table, _)| table.family.as_deref() == Some(family.name));
                own.try_for_each(|(table, chart)| self.add_family(family, table, chart))
            }
        })
    }

    fn add_family(&mut self, family: Family, table: &Comparison, chart: &BuiltIn) -> Result<()> {
        let charts = self.figures(Some(family.name), [chart]);
        let section =
            family.section(self.catalog, chart.figure.remarks.as_deref().unwrap_or_default())?;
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

    fn add_experiment(&mut self, results: &Results) -> Result<()> {
        let (name, report) = (results.name(), report_of(results, self.catalog)?);
        let mut charts = self.figures(Some(name), &report.charts()?);
        if is_assignment(results) {
            charts.clear();
        }
        let opening = self.overview.findings.iter().filter(|it| it.topic.as_deref() == Some(name));
        let opening = Vec::from_iter(opening.map(|finding| finding.text.clone()));
        self.append(html::id("experiment", name), results.record.title(), &charts, || {
            let key_findings = report.key_findings()?.into_iter().map(|finding| finding.text);
            let untold = key_findings.filter(|text| !opening.contains(text)).map(Finding::from);
            let findings = untold.chain(report.details()?).collect();
            html::experiment(results, &Section { settings: report.settings(), findings }, &charts)
        })?;
        self.overview.settings.push((name.to_owned(), report.settings()));
        Ok(())
    }

    pub fn finish(self, overview: &Overview) {
        let Some(body) = self.body else { return };
        let [top, bottom] = html::frame(self.contents.manifest, overview, &self.entries);
        self.drafts.attempt(None, ReportFormat::Html.file_name(), |path| {
            let write = |mut body: File| {
                let mut file = File::create(path)?;
                file.write_all(top.as_bytes())?;
                body.rewind()?;
                io::copy(&mut body, &mut file)?;
                file.write_all(bottom.as_bytes())
            };
            body.and_then(write).map_err(Failure::writing(path))
        });
    }
}

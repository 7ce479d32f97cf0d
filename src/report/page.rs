//! Drawing each experiment's charts, and gathering the sections of `report.html` on disk.

use std::fs::File;
use std::io::{self, Seek, Write};

use maud::Markup;

use super::Contents;
use super::built_in::{self, BuiltIn};
use super::family::{Family, Topic};
use super::html::{self, Shown};
use super::kinds::subject_of;
use crate::console::Voice;
use crate::failure::{Failure, Result};
use crate::figure::{Figure, Pictures};
use crate::store::{Drafts, ReportFormat, path_in};
use crate::table::{Catalog, Comparison, Effort, QueryOptions, Results};

pub struct Page<'a> {
    drafts: &'a Drafts,
    pictures: &'a Pictures<'a>,
    contents: &'a Contents<'a>,
    catalog: Catalog<'a>,
    /// The sections so far, if the page is wanted.
    body: Option<io::Result<File>>,
}

impl<'a> Page<'a> {
    pub fn new(drafts: &'a Drafts, pictures: &'a Pictures, contents: &'a Contents) -> Self {
        let is_wanted = contents.manifest.output.reports.contains(&ReportFormat::Html);
        let body = is_wanted.then(|| tempfile::tempfile_in(drafts.folder()));
        let catalog = Catalog::new(contents.dir, contents.manifest, contents.dir);
        Self { drafts, pictures, contents, catalog, body }
    }

    /// Drafts every chart, and returns those that the page is to show.
    fn figures<'c>(
        &self,
        experiment: Option<&str>,
        charts: impl IntoIterator<Item = &'c BuiltIn>,
    ) -> Vec<Shown<'c>> {
        let (output, fonts) = (&self.contents.manifest.output, self.pictures.fonts);
        let shown = |chart: &'c BuiltIn| {
            let name = &chart.figure.name;
            let file = format!("{name}.{}", output.charts.first()?);
            let figure =
                Figure { place: path_in(experiment, name), ..chart.figure.clone() }.within(output);
            let options = QueryOptions {
                catalog: &self.catalog,
                effort: Effort::Answer,
                voice: Voice::Quiet,
                name,
            };
            let drawn = figure.points(options).and_then(|points| figure.draw(&points, fonts));
            let drawn = self.drafts.noting_failure(experiment, &file, drawn)?;
            self.pictures.add(experiment, name, &figure, &drawn.svg);
            let svg = fonts.portable(&chart.show_in_report.then_some(drawn.svg)?).ok()?;
            Some(Shown {
                title: &chart.figure.extras.title,
                caption: &chart.caption,
                svg,
                size: figure.size,
            })
        };
        charts.into_iter().filter_map(shown).collect()
    }

    fn append(&mut self, section: &Markup) {
        let written = |mut file: File| file.write_all(section.0.as_bytes()).map(|()| file);
        self.body = self.body.take().map(|body| body.and_then(written));
    }

    pub fn add_sections(&mut self, topics: &[Topic]) -> Result<()> {
        if self.body.is_none() && self.contents.manifest.output.charts.is_empty() {
            return Ok(());
        }
        for own in self.contents.figures.iter().filter(|_| self.body.is_some()).collect::<Vec<_>>()
        {
            self.append(&html::own_figure(own, self.pictures.fonts.portable(&own.drawn.svg)?));
        }
        for own in self.contents.tables {
            self.append(&html::own_table(own)?);
        }
        let comparisons = Vec::from_iter(
            self.contents
                .comparisons
                .iter()
                .zip(built_in::comparisons(topics)?.into_iter().map(|(_, chart)| chart)),
        );
        let of_kinds =
            Vec::from_iter(comparisons.iter().filter(|(table, _)| table.family.is_none()));
        if !of_kinds.is_empty() {
            let figures = self.figures(None, of_kinds.iter().map(|(_, chart)| chart));
            self.append(&html::comparisons(of_kinds.iter().map(|(table, _)| *table), &figures)?);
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
        let figures = self.figures(Some(family.name), [chart]);
        if self.body.is_some() {
            self.append(&html::family(family, table, &chart.figure.extras.notes, &figures)?);
        }
        Ok(())
    }

    fn add_experiment(&mut self, results: &Results) -> Result<()> {
        let account = subject_of(results)?.account(results)?;
        let figures = self.figures(Some(results.name()), &account.charts);
        if self.body.is_some() {
            self.append(&html::experiment(results, &account, &figures)?);
        }
        Ok(())
    }

    pub fn finish(self, topics: &[Topic], warnings: &[String]) {
        let Some(body) = self.body else { return };
        let [top, bottom] = html::frame(self.contents, topics, warnings);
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

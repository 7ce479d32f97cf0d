//! The markup of `report.html`: one file with nothing to fetch, whose one script only helps with
//! tables. maud escapes all text.

use std::collections::HashSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::family::{Family, FamilySection};
use super::kind_report::{ExperimentSection, Finding, Illustration};
use super::{Overview, links};
use crate::classroom::{AssignmentSummary, is_assignment, may_name_people};
use crate::error::Result;
use crate::query::{Comparison, ExperimentResults, Table};
use crate::results::manifest::{FILE_NAME, VERSION};
use crate::results::{FileRecord, FileRole, Manifest, ReportFormat, VariedSetting};
use crate::table::{Layout, Listing, UserTable};
use crate::text::format::{pluralize, with_thousands_separators};

/// A longer table is truncated; its CSV file has the rest.
const MAX_ROWS: usize = 1_000;
/// A longer table starts collapsed.
const MAX_ROWS_OPEN: usize = 30;
const MAX_MEMBERS_OPEN: usize = 4;

pub struct RenderedChart {
    pub id: String,
    pub title: String,
    pub caption: String,
    /// The notes that the picture has no room for.
    pub more_notes: Vec<String>,
    pub svg: String,
    /// In millimetres.
    pub width: f64,
    /// For narrow screens: the plot alone. `narrow_notes` has its subtitle and notes.
    pub narrow: Option<String>,
    pub narrow_notes: Vec<String>,
    pub links: Markup,
}

/// A section in the table of contents, with the ids and titles of its charts.
pub struct TocEntry {
    pub id: String,
    pub heading: String,
    pub charts: Vec<(String, String)>,
    /// Whether the section's picture shows the heading as its title. The heading itself is then
    /// kept only for screen readers.
    pub is_in_picture: bool,
}

impl TocEntry {
    pub fn new(id: String, heading: &str, charts: &[RenderedChart]) -> Self {
        let charts = charts.iter().map(|chart| (chart.id.clone(), chart.title.clone())).collect();
        Self { id, heading: heading.to_owned(), charts, is_in_picture: false }
    }
}

pub fn id(kind: &str, name: &str) -> String {
    format!("{kind}-{name}")
}

/// Replaces the warnings that may name people with a count of them.
fn redact_warnings(manifest: &Manifest, warnings: &[String]) -> Vec<String> {
    let mut private = HashSet::new();
    let mut counts = Vec::new();
    for record in manifest.active_experiments().filter(|record| may_name_people(record)) {
        if let count @ 1.. =
            record.all_warnings().filter(|&warning| private.insert(warning)).count()
        {
            let (name, warnings) = (record.family(), pluralize(count, "warning"));
            counts.push(format!(
                "{name}: {warnings}, left out here in case of names; see {FILE_NAME}, or run \
                 the config again"
            ));
        }
    }
    warnings.iter().filter(|warning| !private.contains(warning)).cloned().chain(counts).collect()
}

/// The markup before the sections, and the markup after them.
pub fn header_and_footer(
    manifest: &Manifest,
    overview: &Overview,
    entries: &[TocEntry],
    has_workbook: bool,
) -> [String; 2] {
    const SECTIONS: &str = "<!-- sections -->";
    let (findings, warnings) = (&overview.findings, redact_warnings(manifest, &overview.warnings));
    let has_chart = |id: &String| {
        entries.iter().flat_map(|entry| &entry.charts).any(|(chart_id, _)| chart_id == id)
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (manifest.title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { (manifest.title) }
                @if !warnings.is_empty() {
                    aside.warnings {
                        h2 { "Warnings" } ul { @for warning in warnings { li { (warning) } } }
                    }
                }
                @if !findings.is_empty() {
                    h2 { "Main findings" }
                    @if !overview.terms.is_empty() { p.terms { (overview.terms) } }
                    ol #findings {
                        @for finding in findings {
                            li {
                                @if let Some(topic) = &finding.topic { b { (topic) ": " } }
                                (prose(&finding.text)) " "
                                @match (id("chart", &finding.chart), &finding.topic) {
                                    (chart, _) if has_chart(&chart) => a href={ "#" (chart) } { "See the chart" },
                                    (_, Some(topic)) => a href={ "#" (id("experiment", topic)) } { "More" },
                                    (_, None) => a href="#comparison" { "More" },
                                }
                            }
                        }
                    }
                }
                nav {
                    h2 { "Contents" }
                    ul {
                        @for entry in entries {
                            li {
                                a href={ "#" (entry.id) } { (entry.heading) }
                                @if !entry.charts.is_empty() {
                                    ul { @for (id, title) in &entry.charts { li { a href={ "#" (id) } { (title) } } } }
                                }
                            }
                        }
                        @if has_workbook {
                            li { a href=(ReportFormat::Xlsx.file_name()) { "The workbook" } ", if it is beside this file" }
                        }
                    }
                }
                (PreEscaped(SECTIONS))
                footer {
                    "Made by puzzlelab " (VERSION) ". Every setting is in " a href=(FILE_NAME) { (FILE_NAME) } "."
                }
                script { (PreEscaped(include_str!("tables.js"))) }
            }
        }
    };
    let (top, bottom) = page.0.split_once(SECTIONS).unwrap_or_default();
    [top.to_owned(), bottom.to_owned()]
}

pub fn section(entry: &TocEntry, content: &Markup) -> Markup {
    let class = entry.is_in_picture.then_some("in-picture");
    html! { section id=(entry.id) { h2 class=[class] { (entry.heading) } (content) } }
}

pub fn user_table(table: &UserTable, links: &Markup) -> Result<Markup> {
    Ok(html! {
        div.own { (collapsible(&table.spec.name, table.table.row_count(), &table.listing(MAX_ROWS)?)) }
        (links)
    })
}

/// The comparison of the experiments of one kind.
pub fn comparison(
    table: &Comparison,
    figures: &[RenderedChart],
    findings: &[String],
    differences: Option<Listing>,
) -> Result<Markup> {
    Ok(html! {
        (charts(figures))
        @if !findings.is_empty() { ul { @for text in findings { li { (prose(text)) } } } }
        @if let Some(rows) = differences { (collapsible("The settings that differ", rows.row_count() as u64, &rows)) }
        (comparison_table(table)?)
    })
}

fn comparison_table(comparison: &Comparison) -> Result<Markup> {
    Ok(html! {
        (table(&comparison.name, &comparison.table)?)
        div.files { (links::comparison(comparison)) }
    })
}

pub fn experiment(
    results: &ExperimentResults,
    section: &ExperimentSection,
    figures: &[RenderedChart],
) -> Result<Markup> {
    Ok(html! {
        (AssignmentSummary::read(results, 0)?.to_html(results.name()))
        h3 { "Settings" }
        ul { @for sentence in &section.settings { li { (sentence) } } }
        @if !is_assignment(results) {
            (charts(figures))
            h3 { "Details and caveats" }
            ul { @for item in &section.findings { (finding(item)) } }
            h3 { "Tables" }
            @for file in results.summaries() {
                @if let Some(summary) = results.table(&file.schema.name) {
                    (table(&file.schema.name, &summary)?)
                    div.files { (links::parts(links::existing(results.dir, summary.file_records()))) }
                }
            }
        }
        (files(results, |file| is_assignment(results) || file.role != FileRole::Summary))
    })
}

pub fn family(
    family: Family,
    section: &FamilySection,
    comparison: &Comparison,
    figures: &[RenderedChart],
) -> Result<Markup> {
    Ok(html! {
        h3 { "Settings" }
        ul { @for sentence in &section.settings { li { (sentence) } } }
        (charts(figures))
        h3 { "Details and caveats" }
        ul { @for sentence in &section.caveats { li { (prose(sentence)) } } }
        @if let Some(figures) = &section.figures { (listing(figures)) }
        (comparison_table(comparison)?)
        h3 { "Each combination" }
        @for (member, findings) in family.members.iter().zip(&section.findings) {
            details open[family.members.len() <= MAX_MEMBERS_OPEN] {
                summary { (VariedSetting::describe(&member.record.varied)) }
                (AssignmentSummary::read(member, 0)?.to_html(member.name()))
                ul { @for item in findings { (finding(item)) } }
                (files(member, |_| true))
            }
        }
    })
}

fn files(results: &ExperimentResults, is_wanted: impl Fn(&FileRecord) -> bool) -> Markup {
    let records = results.files().map(|file| file.record).filter(|file| is_wanted(file));
    let files = links::existing(results.dir, records);
    html! { @if !files.is_empty() { p.files { "CSV files: " (links::parts(files)) } } }
}

/// Text in which a set such as `[1 2 3]` stays on one line.
fn prose(text: &str) -> Markup {
    html! {
        @for piece in text.split_inclusive(']') {
            @match piece.rfind('[').filter(|_| piece.ends_with(']')) {
                Some(start) => { (piece[..start]) span.set { (piece[start..]) } },
                None => (piece),
            }
        }
    }
}

fn finding(finding: &Finding) -> Markup {
    html! {
        li {
            (prose(&finding.text))
            @if !finding.pictures.is_empty() {
                div.pictures {
                    @for (label, illustration) in &finding.pictures {
                        figure { (picture(illustration)) figcaption { (label) } }
                    }
                }
            }
        }
    }
}

fn listing(listing: &Listing) -> Markup {
    html! { div.listing { (listing.to_html()) } }
}

fn picture(picture: &Illustration) -> Markup {
    match picture {
        Illustration::Listing(rows) => listing(rows),
        Illustration::Dice(dice) => html! { div.dice { @for die in dice { span { (die) } " " } } },
        Illustration::Pendant { letters, columns, cycle } => html! {
            div.pendant role="img" aria-label=(letters) style={ "grid-template-columns: repeat(" (columns) ", minmax(0, 1.9em))" } {
                @for letter in letters.chars() {
                    span class={ "jewel-" (cycle.find(letter).unwrap_or(0)) } { (letter) }
                }
            }
        },
    }
}

pub fn charts(figures: &[RenderedChart]) -> Markup {
    html! {
        @for figure in figures {
            // A small figure is enlarged no more than a slide is.
            figure.chart id=(figure.id) style=(format!("max-width: {:.0}mm", figure.width * 1.65)) {
                div.wide[figure.narrow.is_some()] role="img" aria-label=(figure.title) { (PreEscaped(&figure.svg)) }
                @if let Some(narrow) = &figure.narrow {
                    div.narrow {
                        h4 { (figure.title) }
                        div role="img" aria-label=(figure.title) { (PreEscaped(narrow)) }
                        ul { @for line in &figure.narrow_notes { li { (line) } } }
                    }
                }
                figcaption {
                    (figure.caption) @for note in &figure.more_notes { " " (note) }
                    (figure.links)
                }
            }
        }
    }
}

/// A built-in table.
fn table(name: &str, table: &Table) -> Result<Markup> {
    let listing = Listing::from_layout(&Layout::as_stored(table), MAX_ROWS)?.abbreviated();
    Ok(collapsible(name, table.row_count(), &listing))
}

/// A table that can be collapsed. `listing` holds the first of its `total_rows` rows.
fn collapsible(name: &str, total_rows: u64, listing: &Listing) -> Markup {
    let shown = listing.row_count();
    let length = if shown == MAX_ROWS { shown.max(total_rows as usize) } else { shown };
    html! {
        details open[length <= MAX_ROWS_OPEN] {
            summary {
                (name) " (" (pluralize(length, "row")) @if length > shown { ", of which the first " (with_thousands_separators(shown)) " are here" } ")"
            }
            (listing.to_html())
        }
    }
}

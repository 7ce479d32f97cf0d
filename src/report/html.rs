//! The markup of `report.html`: one file with no scripts and nothing to fetch. maud escapes all
//! text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Contents;
use super::family::{Family, Topic};
use super::lead::Lead;
use super::subject::{Account, Finding, Picture};
use crate::failure::Result;
use crate::figure::{self, OwnFigure};
use crate::store::manifest::{FILE_NAME, VERSION};
use crate::store::{ChartSize, ReportFormat, Varied};
use crate::table::Comparison;
use crate::table::Listing;
use crate::table::Results;
use crate::table::{OwnTable, Style, Table};
use crate::text::typed::excerpt;
use crate::text::words::{counted, grouped};

/// A longer table is cut here; its CSV file has the rest.
const MOST_ROWS: usize = 1_000;
/// A longer table starts folded.
const MOST_ROWS_OPEN: usize = 30;
const MOST_MEMBERS_OPEN: usize = 4;

/// A chart, drawn.
pub struct Shown<'a> {
    pub title: &'a str,
    pub caption: &'a str,
    pub svg: String,
    pub size: Option<ChartSize>,
}

/// What comes before the sections, and what comes after.
pub fn frame(contents: &Contents, topics: &[Topic], warnings: &[String]) -> [String; 2] {
    let manifest = contents.manifest;
    const SECTIONS: &str = "<!-- sections -->";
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
                nav {
                    @for OwnFigure { figure, .. } in contents.figures {
                        a href={ "#figure-" (figure.name) } { (figure.name) }
                    }
                    @for own in contents.tables {
                        a href={ "#table-" (own.spec.name) } { (own.spec.heading()) }
                    }
                    @if contents.comparisons.iter().any(|it| it.family.is_none()) { a href="#comparison" { "Comparison" } }
                    @for topic in topics {
                        a href={ "#experiment-" (topic.name()) } { (topic.name()) }
                    }
                    @if manifest.output.reports.contains(&ReportFormat::Xlsx) {
                        a href=(ReportFormat::Xlsx.file_name()) { "Workbook (xlsx)" }
                    }
                }
                (PreEscaped(SECTIONS))
                footer {
                    "Made by puzzlelab " (VERSION) ". Every setting is in " a href=(FILE_NAME) { (FILE_NAME) } "."
                }
            }
        }
    };
    let (top, bottom) = page.0.split_once(SECTIONS).unwrap_or_default();
    [top.to_owned(), bottom.to_owned()]
}

pub fn own_figure(own: &OwnFigure, svg: String) -> Markup {
    let OwnFigure { figure, drawn } = own;
    let path =
        |ending: &dyn std::fmt::Display| format!("{}/{}.{ending}", figure::FOLDER, figure.name);
    let title = if drawn.title.is_empty() { &figure.name } else { &drawn.title };
    html! {
        section.own id={ "figure-" (figure.name) } {
            h2 { (figure.name) }
            (charts(&[Shown { title, caption: "", svg, size: figure.size }]))
            p.files {
                @for format in figure.formats.iter().flatten() { span { a href=(path(format)) { (figure.name) "." (format) } } " " }
                (link(&path(&"csv"), drawn.table.rows()))
            }
        }
    }
}

pub fn own_table(own: &OwnTable) -> Result<Markup> {
    let rows = own.table.rows();
    Ok(html! {
        section.own id={ "table-" (own.spec.name) } {
            h2 { (own.spec.heading()) }
            (folded(&own.spec.name, rows, &own.listing(MOST_ROWS)?))
            p.files { (link(&own.spec.csv_path(), rows)) }
        }
    })
}

pub fn comparisons<'a>(
    tables: impl Iterator<Item = &'a Comparison>,
    figures: &[Shown],
) -> Result<Markup> {
    Ok(html! {
        section #comparison {
            h2 { "Comparison" }
            (charts(figures))
            @for comparison in tables { (comparison_table(comparison)?) }
        }
    })
}

fn comparison_table(comparison: &Comparison) -> Result<Markup> {
    Ok(html! {
        (table(&comparison.name, &comparison.table)?)
        p.files { (link(&comparison.path(), comparison.table.rows())) }
    })
}

pub fn experiment(results: &Results, account: &Account, figures: &[Shown]) -> Result<Markup> {
    Ok(html! {
        section id={ "experiment-" (results.name()) } {
            h2 { (results.name()) }
            (lead(results)?)
            h3 { "Settings" }
            ul { @for sentence in &account.settings { li { (sentence) } } }
            h3 { "Findings" }
            ul { @for found in &account.findings { (finding(found)) } }
            (charts(figures))
            h3 { "Tables" }
            @for file in results.summaries() {
                @if let Some(summary) = results.table(&file.schema.name) { (table(&file.schema.name, &summary)?) }
            }
            (files(results))
        }
    })
}

/// `caveats` are what must be known to compare its members.
pub fn family(
    family: Family,
    comparison: &Comparison,
    caveats: &[String],
    figures: &[Shown],
) -> Result<Markup> {
    let account = family.account()?;
    Ok(html! {
        section id={ "experiment-" (family.name) } {
            h2 { (family.name) }
            h3 { "Settings" }
            ul { @for sentence in &account.settings { li { (sentence) } } }
            h3 { "Findings" }
            @if !caveats.is_empty() { ul { @for caveat in caveats { li { (caveat) } } } }
            @if let (figures, 0) = family.headline(MOST_ROWS_OPEN)? { (listing(&figures)) }
            (charts(figures))
            (comparison_table(comparison)?)
            h3 { "Each combination" }
            @for (member, findings) in family.members.iter().zip(&account.findings) {
                details open[family.members.len() <= MOST_MEMBERS_OPEN] {
                    summary { (Varied::spoken(&member.record.varied)) }
                    (lead(member)?)
                    ul { @for found in findings { (finding(found)) } }
                    (files(member))
                }
            }
        }
    })
}

fn files(results: &Results) -> Markup {
    html! {
        p.files {
            "CSV files: "
            @for file in results.files() {
                (link(&file.record.path, file.record.rows.unwrap_or(0)))
            }
        }
    }
}

fn lead(results: &Results) -> Result<Markup> {
    let lead = Lead::read(results, MOST_ROWS)?;
    Ok(html! {
        @if !lead.is_empty() {
            h3 { "The assignment" }
            ul {
                @for sentence in &lead.sentences { li { (sentence) } }
                @for (purpose, name) in &lead.files {
                    li { (purpose) ": " a href={ (results.name()) "/" (name) } { (name) } }
                }
            }
            @if let Some(heading) = lead.heading_to_check() {
                h3 { (heading) } (listing(&lead.to_check))
            }
            p {
                "The rest of this section is about the puzzles that are handed out, not the answers."
            }
        }
    })
}

fn finding(finding: &Finding) -> Markup {
    html! {
        li {
            (finding.text)
            @if !finding.pictures.is_empty() {
                div.pictures {
                    @for (label, shown) in &finding.pictures {
                        figure { (picture(shown)) figcaption { (label) } }
                    }
                }
            }
        }
    }
}

fn listing(listing: &Listing) -> Markup {
    html! { div.listing { (listing.to_html()) } }
}

fn picture(picture: &Picture) -> Markup {
    match picture {
        Picture::Listing(rows) => listing(rows),
        Picture::Dice(dice) => html! { div.dice { @for die in dice { span { (die) } " " } } },
        Picture::Pendant { letters, columns, cycle } => html! {
            div.pendant role="img" aria-label=(letters) style={ "grid-template-columns: repeat(" (columns) ", minmax(0, 1.9em))" } {
                @for letter in letters.chars() {
                    span class={ "jewel-" (cycle.find(letter).unwrap_or(0)) } { (letter) }
                }
            }
        },
    }
}

fn charts(figures: &[Shown]) -> Markup {
    html! {
        @for figure in figures {
            // A small figure is enlarged no more than a slide is.
            figure.chart style=[figure.size.map(|size| format!("max-width: {:.0}mm", size.millimetres()[0] * 1.65))] {
                div role="img" aria-label=(figure.title) { (PreEscaped(&figure.svg)) }
                @if !figure.caption.is_empty() { figcaption { (figure.caption) } }
            }
        }
    }
}

/// One of the program's own tables.
fn table(name: &str, table: &Table) -> Result<Markup> {
    let mut listing = Listing::of_table(table, &Style::default(), MOST_ROWS)?;
    for column in &mut listing.columns {
        column.heading = column.heading.replace('_', " ");
        column.cells.iter_mut().for_each(|cell| *cell = excerpt(cell));
    }
    Ok(folded(name, table.rows(), &listing))
}

/// `listing` has the first rows of a table that was `written` with so many.
fn folded(name: &str, written: u64, listing: &Listing) -> Markup {
    let shown = listing.rows();
    let length = if shown == MOST_ROWS { shown.max(written as usize) } else { shown };
    html! {
        details open[length <= MOST_ROWS_OPEN] {
            summary {
                (name) " (" (counted(length, "row")) @if length > shown { ", of which the first " (grouped(shown)) " are here" } ")"
            }
            (listing.to_html())
        }
    }
}

fn link(path: &str, rows: u64) -> Markup {
    html! {
        span { a href=(path) { (path.rsplit('/').next().unwrap_or_default()) } " (" (counted(rows, "row")) ")" } " "
    }
}

//! The markup of `report.html`: one file with no scripts and nothing to fetch. maud escapes all
//! text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::comparison::Comparison;
use super::family::{Family, Topic};
use super::lead::Lead;
use super::listing::Listing;
use super::results::Results;
use super::subject::{Account, Finding, Picture};
use crate::chart::Chart;
use crate::failure::Result;
use crate::store::manifest::{FILE_NAME, VERSION};
use crate::store::{Cell, CellType, Manifest, ReportFormat, Schema, Varied};
use crate::text::typed::excerpt;
use crate::text::words::{counted, grouped};

/// A longer table is cut here; its CSV file has the rest.
const MOST_ROWS: usize = 1_000;
/// A longer table starts folded.
const MOST_ROWS_OPEN: usize = 30;
const MOST_MEMBERS_OPEN: usize = 4;

/// A chart, drawn.
pub struct Figure<'a> {
    pub chart: &'a Chart,
    pub svg: String,
}

/// What comes before the sections, and what comes after.
pub fn frame(
    manifest: &Manifest,
    has_comparisons: bool,
    topics: &[Topic],
    warnings: &[String],
) -> [String; 2] {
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
                    @if has_comparisons { a href="#comparison" { "Comparison" } }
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

pub fn comparisons<'a>(
    tables: impl Iterator<Item = &'a Comparison<'a>>,
    figures: &[Figure],
) -> Markup {
    html! {
        section #comparison {
            h2 { "Comparison" }
            (charts(figures))
            @for Comparison { schema, rows, .. } in tables {
                (table(schema, rows, rows.len()))
                p.files { (link(&schema.file_name(1), rows.len() as u64)) }
            }
        }
    }
}

pub fn experiment(results: &Results, account: &Account, figures: &[Figure]) -> Result<Markup> {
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
                (table(file.schema, &file.first_rows(MOST_ROWS + 1)?, file.record.rows.unwrap_or(0) as usize))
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
    figures: &[Figure],
) -> Result<Markup> {
    let account = family.account()?;
    let Comparison { schema, rows, .. } = comparison;
    Ok(html! {
        section id={ "experiment-" (family.name) } {
            h2 { (family.name) }
            h3 { "Settings" }
            ul { @for sentence in &account.settings { li { (sentence) } } }
            h3 { "Findings" }
            @if !caveats.is_empty() { ul { @for caveat in caveats { li { (caveat) } } } }
            @if let (figures, 0) = family.headline(MOST_ROWS_OPEN)? { (listing(&figures)) }
            (charts(figures))
            (table(schema, rows, rows.len()))
            p.files { (link(&comparison.path(), rows.len() as u64)) }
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
    let class = |is_number: bool| (!is_number).then_some("text");
    html! {
        div.scrolls {
            table.listing {
                thead {
                    tr {
                        @for column in &listing.columns {
                            th class=[class(column.is_number)] { (column.heading) }
                        }
                    }
                }
                tbody {
                    @for row in 0..listing.rows() {
                        tr {
                            @for column in &listing.columns {
                                td class=[class(column.is_number)] { (column.cells[row]) }
                            }
                        }
                    }
                }
            }
        }
    }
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

fn charts(figures: &[Figure]) -> Markup {
    html! {
        @for figure in figures {
            figure.chart {
                div role="img" aria-label=(figure.chart.title) { (PreEscaped(&figure.svg)) }
                figcaption { (figure.chart.caption) }
            }
        }
    }
}

/// `rows` are all the table's, or more than fit; then `written` says how many it has.
fn table(schema: &Schema, rows: &[Vec<Cell>], written: usize) -> Markup {
    let class = |cell_type: &CellType| (*cell_type == CellType::Text).then_some("text");
    let classes = Vec::from_iter(schema.cell_types().iter().map(class));
    let length = if rows.len() > MOST_ROWS { written.max(rows.len()) } else { rows.len() };
    html! {
        details open[length <= MOST_ROWS_OPEN] {
            summary {
                (schema.name) " (" (counted(length, "row")) @if length > MOST_ROWS { ", of which the first " (grouped(MOST_ROWS)) " are here" } ")"
            }
            div.scrolls {
                table {
                    thead {
                        tr {
                            @for (column, class) in schema.columns.iter().zip(&classes) {
                                th class=[class] { (column.replace('_', " ")) }
                            }
                        }
                    }
                    tbody {
                        @for cells in rows.iter().take(MOST_ROWS) {
                            tr {
                                @for (cell, class) in cells.iter().zip(&classes) {
                                    td class=[class] {
                                        @if cell.number.is_some() {
                                            (grouped(&cell.text))
                                        } @else {
                                            (excerpt(&cell.text))
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn link(path: &str, rows: u64) -> Markup {
    html! {
        span { a href=(path) { (path.rsplit('/').next().unwrap_or_default()) } " (" (counted(rows, "row")) ")" } " "
    }
}

//! `report.html`: one file with no scripts and nothing to fetch. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Figure;
use super::comparison::Comparison;
use super::results::Results;
use super::subject::{Finding, Picture, subject_of};
use crate::failure::Result;
use crate::store::{CellType, Manifest, ReportFormat, Role, Table};
use crate::text::words::{counted, grouped};

/// A longer table is cut here; its CSV file has the rest.
const MOST_ROWS: usize = 1_000;
/// A longer table starts folded.
const MOST_ROWS_OPEN: usize = 30;

pub fn page(
    manifest: &Manifest,
    all: &[Results],
    comparisons: &[Comparison],
    figures: &[Figure],
) -> Result<String> {
    let sections = all
        .iter()
        .map(|results| experiment(manifest, results, figures))
        .collect::<Result<Vec<_>>>()?;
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
                nav {
                    @if !comparisons.is_empty() { a href="#comparison" { "Comparison" } }
                    @for results in all { a href={ "#experiment-" (results.name()) } { (results.name()) } }
                    @if manifest.output.reports.contains(&ReportFormat::Xlsx) { a href=(super::WORKBOOK) { "Workbook (xlsx)" } }
                }
                @if !comparisons.is_empty() {
                    section #comparison {
                        h2 { "Comparison" }
                        (charts(figures, None))
                        @for comparison in comparisons { (table(&comparison.table)) }
                        (files(manifest, None))
                    }
                }
                @for section in sections { (section) }
                footer { "Made by puzzlelab " (crate::store::manifest::VERSION) ". Every setting is in " a href="manifest.toml" { "manifest.toml" } "." }
            }
        }
    };
    Ok(page.into_string())
}

fn experiment(manifest: &Manifest, results: &Results, figures: &[Figure]) -> Result<Markup> {
    let subject = subject_of(results.record)?;
    Ok(html! {
        section id={ "experiment-" (results.name()) } {
            h2 { (results.name()) }
            h3 { "Settings" }
            ul { @for sentence in subject.settings(results) { li { (sentence) } } }
            h3 { "Findings" }
            ul { @for found in subject.findings(results) { (finding(&found)) } }
            (charts(figures, Some(results.name())))
            h3 { "Tables" }
            @for summary in &results.summaries { (table(summary)) }
            (files(manifest, Some(results.name())))
        }
    })
}

fn finding(finding: &Finding) -> Markup {
    html! {
        li {
            (finding.text)
            @if !finding.pictures.is_empty() {
                div.pictures { @for (label, shown) in &finding.pictures { figure { (picture(shown)) figcaption { (label) } } } }
            }
        }
    }
}

fn picture(picture: &Picture) -> Markup {
    match picture {
        Picture::Dice(dice) => html! { div.dice { @for die in dice { span { (die) } " " } } },
        Picture::Pendant { letters, columns, cycle } => html! {
            div.pendant role="img" aria-label=(letters) style={ "grid-template-columns: repeat(" (columns) ", minmax(0, 1.9em))" } {
                @for letter in letters.chars() { span class={ "jewel-" (cycle.find(letter).unwrap_or(0)) } { (letter) } }
            }
        },
    }
}

fn charts(figures: &[Figure], experiment: Option<&str>) -> Markup {
    html! {
        @for figure in figures.iter().filter(|figure| figure.experiment == experiment) {
            figure.chart {
                div role="img" aria-label=(figure.chart.title) { (PreEscaped(&figure.svg)) }
                figcaption { (figure.chart.caption) }
            }
        }
    }
}

fn table(table: &Table) -> Markup {
    let class = |cell_type: &CellType| (*cell_type == CellType::Text).then_some("text");
    let classes: Vec<_> = table.schema.cell_types().iter().map(class).collect();
    let rows = table.cells.len();
    html! {
        details open[rows <= MOST_ROWS_OPEN] {
            summary { (table.schema.name) " (" (counted(rows, "row")) @if rows > MOST_ROWS { ", of which the first " (grouped(MOST_ROWS)) " are here" } ")" }
            div.scrolls {
                table {
                    thead { tr { @for (column, class) in table.schema.columns.iter().zip(&classes) { th class=[class] { (column.replace('_', " ")) } } } }
                    tbody {
                        @for cells in table.cells.iter().take(MOST_ROWS) {
                            tr {
                                @for (cell, class) in cells.iter().zip(&classes) {
                                    td class=[class] { @if cell.number.is_some() { (grouped(&cell.text)) } @else { (crate::text::typed::excerpt(&cell.text)) } }
                                }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn files(manifest: &Manifest, experiment: Option<&str>) -> Markup {
    let tables = manifest
        .files
        .iter()
        .filter(|file| file.role != Role::Drawn && file.experiment.as_deref() == experiment);
    html! {
        p.files {
            "CSV files: "
            @for file in tables {
                span { a href=(file.path) { (file.path.rsplit('/').next().unwrap_or_default()) } " (" (counted(file.rows.unwrap_or(0), "row")) ")" } " "
            }
        }
    }
}

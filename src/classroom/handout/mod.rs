//! Writes `handout.html` and `key.html`, to print from a browser. Both are generated from
//! `key.csv`, one sheet at a time.

mod layout;
mod pendants;
mod problems;
mod questions;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::layout::{SheetLayout, heading_mm, text_mm};
use self::pendants::Pendants;
use self::problems::Problems;
use self::questions::{KeyRecord, Questions};
use crate::error::{Error, Result};
use crate::query::ExperimentResults;
use crate::results::format::{ExperimentKind, InstanceSource};
use crate::results::{StagingArea, record_path};

pub const HANDOUT: &str = "handout.html";
pub const KEY: &str = "key.html";

/// The paths of the experiment's handout and key, if it has them.
pub fn paths(results: &ExperimentResults) -> Result<Vec<String>> {
    let is_wanted = results.settings::<InstanceSource>()?.assignment.handout.is_some();
    let names: &[&str] = if is_wanted { &[HANDOUT, KEY] } else { &[] };
    Ok(names.iter().map(|name| record_path(Some(results.name()), name)).collect())
}

pub fn draft(drafts: &StagingArea, title: &str, results: &ExperimentResults) -> Result<()> {
    if paths(results)?.is_empty() {
        return Ok(());
    }
    let title = results.record.words.title.as_deref().unwrap_or(title);
    match results.kind()? {
        ExperimentKind::Jewels => draft_both(drafts, title, results, &Pendants::new(results)?),
        ExperimentKind::Problems => {
            draft_both(drafts, title, results, &Problems(results.settings()?))
        }
        ExperimentKind::Dice => {}
    }
    Ok(())
}

fn draft_both<Q: Questions>(
    drafts: &StagingArea,
    title: &str,
    results: &ExperimentResults,
    questions: &Q,
) {
    let (name, instructions) = (Some(results.name()), results.record.words.instructions.as_deref());
    drafts.stage_with(name, HANDOUT, |path| {
        let opening = opening(title, questions);
        write(path, results, [&opening.0, "</body></html>"], |rows| {
            sheet(title, instructions, questions, rows)
        })
    });
    drafts.stage_with(name, KEY, |path| {
        let title = format!("{title}: the key");
        let heading = html! { h1 { (title) } (questions.key_notes()) };
        let opening = opening(&title, questions).0 + &heading.0;
        let mut has_several = false;
        results.for_each_row(|row: Q::Row| {
            has_several |= row.question() > 1;
            Ok(())
        })?;
        // A browser repeats a table's head on every page, so each sheet that may span pages gets
        // its own table.
        if has_several {
            return write(path, results, [&opening, "</body></html>"], |rows| {
                let head = html! { (key_name(questions, rows)) (key_headings(questions)) };
                html! { table.key { thead { (head) } tbody { (key_rows(questions, rows)) } } }
            });
        }
        let opening =
            format!("{opening}<table class=\"key\"><thead>{}</thead>", key_headings(questions).0);
        write(path, results, [&opening, "</table></body></html>"], |rows| {
            html! { tbody.whole { (key_name(questions, rows)) (key_rows(questions, rows)) } }
        })
    });
}

/// Renders each sheet's rows, and writes them between the two `ends`.
fn write<R: KeyRecord>(
    path: &Path,
    results: &ExperimentResults,
    ends: [&str; 2],
    render: impl Fn(&[R]) -> Markup,
) -> Result<()> {
    let mut file = BufWriter::new(File::create(path).map_err(Error::cannot_write(path))?);
    let mut put = |text: &str| file.write_all(text.as_bytes()).map_err(Error::cannot_write(path));
    put(ends[0])?;
    let mut rows: Vec<R> = Vec::new();
    results.for_each_row(|row: R| {
        if rows.first().is_some_and(|first| first.sheet() != row.sheet()) {
            put(&render(&std::mem::take(&mut rows)).0)?;
        }
        rows.push(row);
        Ok(())
    })?;
    if !rows.is_empty() {
        put(&render(&rows).0)?;
    }
    put(ends[1])?;
    file.flush().map_err(Error::cannot_write(path))
}

fn opening(title: &str, questions: &impl Questions) -> Markup {
    html! {
        (DOCTYPE)
        (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { (title) }
            style { (PreEscaped(include_str!("style.css"))) }
        }
        (PreEscaped("<body>"))
        svg.symbols aria-hidden="true" { defs { (questions.symbols()) } }
    }
}

fn by_question<R: KeyRecord>(rows: &[R]) -> Vec<&[R]> {
    rows.chunk_by(|a, b| a.question() == b.question()).collect()
}

fn sheet<Q: Questions>(
    title: &str,
    instructions: Option<&str>,
    questions: &Q,
    rows: &[Q::Row],
) -> Markup {
    let first_rows: Vec<_> = by_question(rows).into_iter().map(|group| &group[0]).collect();
    let (name, grids) = (rows[0].name(), questions.grids(&first_rows));
    let opening_mm = questions.rules_mm() + instructions.map_or(0.0, |text| text_mm(text) + 2.5);
    let layout = SheetLayout::fit(
        &grids,
        Q::MIN_UNIT_MM,
        first_rows.len(),
        heading_mm(title, name),
        opening_mm,
    );
    let pages = layout.pages(&first_rows);
    html! {
        @for (number, page) in (1..).zip(&pages) {
            section.sheet {
                header {
                    h1 { (title) }
                    @if let Some(name) = name {
                        p.name { (name) }
                    } @else {
                        p.name.blank { "Name:" }
                    }
                }
                @if number == 1 {
                    @if let Some(instructions) = instructions { p.instructions { (instructions) } }
                    div.rules { (questions.rules()) }
                }
                ol.questions style={ "--columns: " (layout.columns) "; --unit: " (format!("{:.1}", layout.unit_mm)) "mm" } {
                    @for row in *page {
                        li { span.number { (row.question()) "." } (questions.question(row)) }
                    }
                }
                @let sheet = name.map(|_| format!("Sheet {}", rows[0].sheet()));
                @let page = (pages.len() > 1).then(|| format!("page {number} of {}", pages.len()));
                footer { (sheet.into_iter().chain(page).collect::<Vec<_>>().join(", ")) }
            }
        }
    }
}

fn key_headings(questions: &impl Questions) -> Markup {
    html! { tr.headings { @for heading in questions.key_headings() { th { (heading) } } } }
}

fn key_name<Q: Questions>(questions: &Q, rows: &[Q::Row]) -> Markup {
    html! {
        @if let Some(name) = rows[0].name() {
            tr.whose { th colspan=(questions.key_headings().len()) { (name) } }
        }
    }
}

fn key_rows<Q: Questions>(questions: &Q, rows: &[Q::Row]) -> Markup {
    html! {
        @for group in by_question(rows) {
            tr { td { (group[0].question()) "." } (questions.key_cells(group)) }
        }
    }
}

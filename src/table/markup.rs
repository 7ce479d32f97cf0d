//! A listing as HTML and Markdown. In each, text stays text.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{Column, Listing, groups, padded};
use crate::text::lines::single_line;

impl Listing {
    pub fn to_html(&self) -> Markup {
        let class = |column: &Column| (!column.is_number).then_some("text");
        let groups = Vec::from_iter(groups(&self.columns, |column| &column.worded));
        html! {
            div.scrolls {
                table {
                    thead {
                        @if groups.iter().any(|(group, _)| group.is_some()) {
                            tr {
                                @for (group, columns) in groups {
                                    @if let Some(group) = group { th.group colspan=(columns.len()) { (group) } } @else { th {} }
                                }
                            }
                        }
                        tr { @for column in &self.columns { th class=[class(column)] title=[&column.meaning] { (column.worded.text) } } }
                    }
                    tbody {
                        @for row in 0..self.rows() {
                            tr {
                                @for column in &self.columns {
                                    td class=[class(column)] {
                                        @if column.is_best(row) { strong { (column.cells[row]) } } @else { (column.cells[row]) }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            @if let Some(note) = self.note() { p.note { (note) } }
            @if self.columns.iter().any(|column| column.meaning.is_some()) {
                details.meanings {
                    summary { "What the columns mean" }
                    dl { @for column in &self.columns { @if let Some(meaning) = &column.meaning { dt { (column.worded.on_one_row()) } dd { (meaning) } } } }
                }
            }
        }
    }

    pub fn to_markdown(&self, title: Option<&str>) -> String {
        let cell = |column: &Column, row: usize| match &column.cells[row] {
            number if column.is_best(row) => format!("**{number}**"),
            number if column.has_number_in(row) => number.clone(),
            text => markdown(text),
        };
        let mut rows = self.lined_up(|column| markdown(&column.worded.on_one_row()), cell);
        let rule = |(heading, column): (&String, &Column)| {
            let dashes = "-".repeat(heading.width().max(2) - 1);
            if column.is_number { format!("{dashes}:") } else { format!(":{dashes}") }
        };
        rows.insert(1, rows[0].iter().zip(&self.columns).map(rule).collect());
        let title = title.filter(|title| !title.trim().is_empty());
        let title = title.map(|title| format!("**{}**\n\n", markdown(title.trim())));
        title
            .into_iter()
            .chain(rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))))
            .chain(self.note().map(|note| format!("\n{}\n", markdown(&note))))
            .collect()
    }

    /// The headers and then the rows, lined up for whoever edits the file.
    pub(super) fn lined_up(
        &self,
        header: impl Fn(&Column) -> String,
        cell: impl Fn(&Column, usize) -> String,
    ) -> Vec<Vec<String>> {
        const WIDEST: usize = 40;
        let mut rows = vec![Vec::new(); self.rows() + 1];
        for column in &self.columns {
            let cells = (0..self.rows()).map(|row| cell(column, row));
            let texts = Vec::from_iter([header(column)].into_iter().chain(cells));
            let width =
                texts.iter().map(|text| text.width()).filter(|&width| width <= WIDEST).max();
            for (row, text) in rows.iter_mut().zip(texts) {
                row.push(padded(&text, width.unwrap_or(0), column.is_number));
            }
        }
        rows
    }
}

fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in single_line(text).chars() {
        if "\\`*_[]<>|&~$#^".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

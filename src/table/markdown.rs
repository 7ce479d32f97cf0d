//! A listing as Markdown.

use unicode_width::UnicodeWidthStr;

use super::listing::{Listing, ListingColumn};
use crate::text::lines::single_line;

impl Listing {
    pub fn to_markdown(&self, title: Option<&str>) -> String {
        let cell = |column: &ListingColumn, row: usize| match &column.cells[row] {
            number if column.is_best(row) => format!("**{number}**"),
            number if column.has_number_in(row) => number.clone(),
            text => escape_markdown(text),
        };
        let mut rows =
            self.aligned_rows(|column| escape_markdown(&column.readable.flattened()), cell);
        let rule = |(heading, column): (&String, &ListingColumn)| {
            let dashes = "-".repeat(heading.width().max(2) - 1);
            if column.is_number { format!("{dashes}:") } else { format!(":{dashes}") }
        };
        rows.insert(1, rows[0].iter().zip(&self.columns).map(rule).collect());
        let title = title.filter(|title| !title.trim().is_empty());
        let title = title.map(|title| format!("**{}**\n\n", escape_markdown(title.trim())));
        title
            .into_iter()
            .chain(rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))))
            .chain(self.note().map(|note| format!("\n{}\n", escape_markdown(&note))))
            .collect()
    }
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in single_line(text).chars() {
        if "\\`*_[]<>|&~$#^".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

//! A listing as aligned text.

use unicode_width::UnicodeWidthStr;

use super::listing::{Listing, header_groups, pad};
use crate::text::lines::{escape_control_chars, single_line};
use crate::text::parse::excerpt;

/// A star stands for bold.
impl std::fmt::Display for Listing {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let sanitize = |text: &str| single_line(&escape_control_chars(text));
        let mut lines = vec![String::new(); self.row_count() + 1];
        let mut top = String::new();
        let mut columns_left = self.columns.len();
        for (group, columns) in header_groups(&self.columns, |column| &column.by_name) {
            let start = lines[0].width();
            for column in columns {
                columns_left -= 1;
                let cell = |(row, cell): (usize, &String)| {
                    // The last column has no neighbour to push aside.
                    let show_in_full =
                        self.shows_full_cells || columns_left == 0 && cell.len() < 200;
                    let text = if show_in_full { cell } else { &excerpt(cell) };
                    let star = if column.is_best(row) { "*" } else { " " };
                    sanitize(&single_line(text))
                        + if column.best_rows.is_empty() { "" } else { star }
                };
                let heading = sanitize(&column.by_name.text)
                    + if column.best_rows.is_empty() { "" } else { " " };
                let cells: Vec<_> = [heading]
                    .into_iter()
                    .chain(column.cells.iter().enumerate().map(cell))
                    .collect();
                let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
                for (line, cell) in lines.iter_mut().zip(&cells) {
                    *line += &format!("  {}", pad(cell, width, column.is_number));
                }
            }
            if let Some(group) = group.map(sanitize) {
                let width = (lines[0].width() - start - 2).max(group.width() + 2);
                top = format!("{}  {:-^width$}", pad(&top, start, false), format!(" {group} "));
                lines.iter_mut().for_each(|line| *line = pad(line, top.width(), false));
            }
        }
        let top = (!top.is_empty()).then_some(&top);
        let lines = if self.columns.is_empty() { &[] } else { &lines[..] };
        let note = self.note().map(|note| format!("  {note}"));
        top.into_iter()
            .chain(lines)
            .chain(&note)
            .try_for_each(|line| writeln!(f, "{}", line.trim_end()))
    }
}

//! The figures printed when a run ends.

use super::results::{Results, figure};
use super::subject::subject_of;
use crate::failure::Result;
use crate::store::{Folder, Row};
use crate::text::typed::excerpt;

/// A small table for each experiment that `wanted` accepts by name.
pub fn headline(folder: &Folder, wanted: impl Fn(&str) -> bool) -> Result<String> {
    let mut text = String::new();
    for record in folder.manifest().shown().filter(|record| wanted(&record.name)) {
        let results =
            Results::read(folder.dir(), folder.manifest(), record, |table| table == "summary")?;
        let mut lines = vec![String::new(); results.rows("summary").count() + 1];
        for &(column, heading) in subject_of(record)?.headline() {
            if results.rows("summary").all(|row| row.text(column).is_empty()) {
                continue;
            }
            let is_number = results.rows("summary").any(|row| row.number(column).is_some());
            let show =
                |row: Row| if is_number { figure(row, column) } else { excerpt(row.text(column)) };
            let cells: Vec<String> =
                [heading.to_owned()].into_iter().chain(results.rows("summary").map(show)).collect();
            let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                *line += &if is_number {
                    format!("  {cell:>width$}")
                } else {
                    format!("  {cell:width$}")
                };
            }
        }
        text += &format!("\n{}\n", record.name);
        text.extend(lines.iter().map(|line| format!("{}\n", line.trim_end())));
    }
    Ok(text)
}

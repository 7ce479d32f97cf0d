//! Heat maps of targets and of faces.

use super::{counts, rows_of};
use crate::chart::{Axis, Block, Chart, Heat};
use crate::report::results::{Results, sorted};
use crate::store::Row;
use crate::text::words::counted;

/// More columns than this are averaged in groups.
const MOST_COLUMNS: usize = 200;

/// One row of a heat map, from table rows in the order of their columns.
fn strip(rows: &[(f64, Row)], value: &str, row: usize) -> Vec<(Block, f64)> {
    let group = rows.len().div_ceil(MOST_COLUMNS).max(1);
    let cell = |(number, members): (usize, &[(f64, Row)])| {
        let values: Vec<f64> =
            members.iter().filter_map(|(_, member)| member.number(value)).collect();
        let mean =
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)?;
        Some((Block::cell(number * group..number * group + members.len(), row), mean))
    };
    rows.chunks(group).enumerate().filter_map(cell).collect()
}

/// The axis under strips of these rows.
fn columns(label: &str, rows: &[(f64, Row)], name: &str) -> Axis {
    let label = match rows.len().div_ceil(MOST_COLUMNS) {
        ..=1 => label.to_owned(),
        group => format!("{label} (averaged in groups of {group})"),
    };
    Axis::names(&label, rows.iter().map(|(_, row)| row.text(name)))
}

pub fn targets(results: &Results, subtitle: &str) -> Chart {
    const VALUE: &str = "sets_solving_pct";
    let counts = counts(results);
    let strips: Vec<_> =
        counts.iter().map(|&count| sorted(rows_of(results, "targets", count), "target")).collect();
    let is_run = |rows: &[(f64, Row)]| {
        (25..=2_500).contains(&rows.len())
            && rows.windows(2).all(|pair| pair[1].0 - pair[0].0 == 1.0)
    };
    let mut title = "How solvable is each target?".to_owned();
    let (lines, x, y): (Vec<&[_]>, _, _) = match &strips[..] {
        // A single long run of targets is folded into a grid, like a calendar.
        [rows] if is_run(rows) => {
            let width = [(144, 12), (400, 20)]
                .into_iter()
                .find(|&(most, _)| rows.len() <= most)
                .map_or(50, |(_, width)| width);
            title = format!("How solvable is each target with {}?", counted(counts[0], "die"));
            let y = Axis::names(
                "First target in the row",
                rows.iter().step_by(width).map(|(_, row)| row.text("target")),
            );
            (
                rows.chunks(width).collect(),
                Axis::names("Add this to the row’s first target", 0..width),
                y,
            )
        }
        _ => {
            let x = columns("Target", strips.first().map_or(&[], Vec::as_slice), "target");
            (strips.iter().map(Vec::as_slice).collect(), x, Axis::names("Dice in a set", &counts))
        }
    };
    let cells = lines.iter().enumerate().flat_map(|(row, rows)| strip(rows, VALUE, row)).collect();
    Chart {
        caption: "The darker a cell, the more sets can make that target. Pale cells are the hard \
                  targets."
            .into(),
        heat: Some(Heat { label: "Sets that\ncan make it", cells }),
        ..Chart::new("targets", title, subtitle.to_owned(), x, y)
    }
}

pub fn faces(results: &Results, subtitle: &str) -> Chart {
    let has_sets = |&count: &i64| {
        rows_of(results, "faces", count).any(|row| row.number("mean_difficulty_pct").is_some())
    };
    let count = counts(results)
        .into_iter()
        .rfind(has_sets)
        .or(counts(results).pop())
        .unwrap_or(1)
        .clamp(1, 100);
    let at = |position: i64| {
        sorted(
            rows_of(results, "faces", count)
                .filter(|row| row.number("position") == Some(position as f64)),
            "face",
        )
    };
    let cells = (1..=count)
        .enumerate()
        .flat_map(|(row, position)| strip(&at(position), "mean_difficulty_pct", row))
        .collect();
    let title = format!("Difficulty by face and position, with {}", counted(count, "die"));
    Chart {
        caption: "Each cell is the mean difficulty of the sets with that face in that position. \
                  Darker is harder. faces.csv has every dice count."
            .into(),
        heat: Some(Heat { label: "Mean\ndifficulty", cells }),
        ..Chart::new(
            "faces",
            title,
            subtitle.to_owned(),
            columns("Face", &at(1), "face"),
            Axis::names("Position in the row", 1..=count),
        )
    }
}

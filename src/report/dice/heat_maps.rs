//! Heat maps of targets and of faces.

use super::data::{DiceData, Share};
use crate::chart::{Axis, Block, Chart, Heat};

use crate::text::words::counted;

/// More columns than this are averaged in groups.
const MOST_COLUMNS: usize = 200;

/// One row of a heat map, from shares in the order of their columns.
fn strip(rows: &[Share], row: usize) -> Vec<(Block, f64)> {
    let group = rows.len().div_ceil(MOST_COLUMNS).max(1);
    let cell = |(number, members): (usize, &[Share])| {
        let values: Vec<f64> = members.iter().filter_map(|member| member.percent).collect();
        let mean =
            (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)?;
        Some((Block::cell(number * group..number * group + members.len(), row), mean))
    };
    rows.chunks(group).enumerate().filter_map(cell).collect()
}

/// The axis under strips of these rows.
fn columns(label: &str, rows: &[Share]) -> Axis {
    let label = match rows.len().div_ceil(MOST_COLUMNS) {
        ..=1 => label.to_owned(),
        group => format!("{label} (averaged in groups of {group})"),
    };
    Axis::names(&label, rows.iter().map(|share| share.of))
}

pub fn targets(data: &DiceData, subtitle: &str) -> Chart {
    let counts = &data.settings.game.count;
    let strips = Vec::from_iter(counts.iter().map(|&count| data.targets(count)));
    let is_run = |rows: &[Share]| {
        (25..=2_500).contains(&rows.len())
            && rows.windows(2).all(|pair| pair[1].of.abs_diff(pair[0].of) == 1)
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
                rows.iter().step_by(width).map(|share| share.of),
            );
            (
                rows.chunks(width).collect(),
                Axis::names("Add this to the row’s first target", 0..width),
                y,
            )
        }
        _ => {
            let x = columns("Target", strips.first().copied().unwrap_or_default());
            (strips.clone(), x, Axis::names("Dice in a set", counts))
        }
    };
    let cells = lines.iter().enumerate().flat_map(|(row, rows)| strip(rows, row)).collect();
    Chart {
        caption: "The darker a cell, the more sets can make that target. Pale cells are the hard \
                  targets."
            .into(),
        heat: Some(Heat { label: "Sets that\ncan make it", cells }),
        ..Chart::new("targets", title, subtitle.to_owned(), x, y)
    }
}

pub fn faces(data: &DiceData, subtitle: &str) -> Chart {
    let count = data.faces.len();
    let cells = data.faces.iter().enumerate().flat_map(|(row, faces)| strip(faces, row)).collect();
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
            columns("Face", &data.faces[0]),
            Axis::names("Position in the row", 1..=count),
        )
    }
}

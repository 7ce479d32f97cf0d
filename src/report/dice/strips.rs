//! What the charts of targets and of faces share: a column for each number, or for each group.

use crate::chart::{Axis, Block, Heat};

const MOST_COLUMNS: usize = 240;
/// This keeps a chart's file small.
const MOST_CELLS: usize = 6_000;
/// The colours span this many margins of error, so that noise takes only a small part of them.
pub const MARGINS_IN_SPAN: f64 = 8.0;

/// How many neighbouring numbers share a column.
pub fn group_size(numbers: usize, rows: usize) -> usize {
    numbers.div_ceil(MOST_COLUMNS.min(MOST_CELLS / rows.max(1)).max(1)).max(1)
}

/// Each group of a row, with the cell that it fills.
pub fn groups<T>(items: &[T], size: usize, row: usize) -> impl Iterator<Item = (Block, &[T])> {
    let cell = move |first: usize, length: usize| Block::cell(first..first + length, row);
    items
        .chunks(size)
        .enumerate()
        .map(move |(number, some)| (cell(number * size, some.len()), some))
}

pub fn axis(label: &str, numbers: &[i64], group_size: usize) -> Axis {
    match group_size {
        1 => Axis::names(label, numbers),
        _ => Axis::names(&format!("{label} (averaged in groups of {group_size})"), numbers),
    }
}

pub fn is_even(numbers: &[i64]) -> bool {
    numbers.windows(3).all(|three| three[1].abs_diff(three[0]) == three[2].abs_diff(three[1]))
}

pub fn uneven_note(plural: &str, numbers: &[i64]) -> Option<String> {
    (!is_even(numbers)).then(|| {
        format!("The {plural} are unevenly spaced: they stand side by side in order, not to scale.")
    })
}

/// A warning that colours far apart are values close together.
pub fn narrow_note(heat: &Heat) -> Option<String> {
    let [lowest, highest] = heat.span.map(|end| heat.text(end));
    (heat.span[1] - heat.span[0] < 50.0)
        .then(|| format!("The colours span only {lowest}% to {highest}%, not 0 to 100%."))
}

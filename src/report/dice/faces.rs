//! Difficulty by face and position, and whether its pattern is more than chance.

use super::data::{DiceData, Face};
use super::strips::{self, MARGINS_IN_SPAN};
use crate::chart::{Axis, Block, Chart, Heat};
use crate::text::words::{counted, grouped};

/// A chart of nothing but noise has this many times less contrast again.
const FADING: f64 = 3.0;

struct Cell {
    block: Block,
    sets: f64,
    difficulty: f64,
}

/// How much the cells would differ if no face and no position mattered.
struct Noise {
    /// In a typical cell.
    sets: f64,
    /// Half the 95% interval of a typical cell.
    margin: f64,
    explains_all: bool,
}

fn group_size(data: &DiceData) -> usize {
    strips::group_size(data.faces.first().map_or(0, Vec::len), data.faces.len())
}

fn cells(data: &DiceData) -> Vec<Cell> {
    let cell = |(block, faces): (Block, &[Face])| {
        let sets: f64 = faces.iter().map(|face| face.sets).sum();
        let total: f64 = faces.iter().filter_map(|face| Some(face.difficulty? * face.sets)).sum();
        (sets > 0.0).then(|| Cell { block, sets, difficulty: total / sets })
    };
    let rows = data.faces.iter().enumerate();
    rows.flat_map(|(row, faces)| strips::groups(faces, group_size(data), row))
        .filter_map(cell)
        .collect()
}

/// None if the sets are all that there are, or all equally hard.
fn noise(data: &DiceData, cells: &[Cell]) -> Option<Noise> {
    let levels = data.levels(data.faces.len());
    if !data.is_selection() || levels.len() < 2 {
        return None;
    }
    let all: f64 = levels.iter().map(|level| level.sets).sum();
    let mean = levels.iter().map(|level| level.difficulty * level.sets).sum::<f64>() / all;
    let squares = levels
        .iter()
        .map(|level| (level.difficulty - mean) * (level.difficulty - mean) * level.sets);
    let deviation = (squares.sum::<f64>() / (all - 1.0).max(1.0)).sqrt();
    // Among many cells some stray far. By the normal tail bound exp(-z²/2), the chance that any
    // strays this many standard errors is under one in twenty.
    let bound = (2.0 * libm::log(20.0 * cells.len() as f64)).sqrt();
    let is_chance =
        |cell: &Cell| (cell.difficulty - mean).abs() <= bound * deviation / cell.sets.sqrt();
    let mut sizes = Vec::from_iter(cells.iter().map(|cell| cell.sets));
    sizes.sort_by(f64::total_cmp);
    let sets = *sizes.get(sizes.len() / 2)?;
    let margin = (1.96 * deviation / sets.sqrt()).min(100.0);
    Some(Noise { sets, margin, explains_all: cells.iter().all(is_chance) })
}

fn only_noise(data: &DiceData) -> String {
    format!(
        "Among these sets of {}, no face in any position differs from the mean by more than \
         chance would explain.",
        counted(data.faces.len(), "die")
    )
}

pub fn finding(data: &DiceData) -> Option<String> {
    noise(data, &cells(data))?.explains_all.then(|| only_noise(data))
}

pub fn chart(data: &DiceData) -> Chart {
    let count = data.faces.len();
    let cells = cells(data);
    let faces = Vec::from_iter(data.faces.iter().take(1).flatten().map(|face| face.face));
    let mut chart = data.chart(
        "faces",
        &format!("Difficulty by face and position, with {}", counted(count, "die")),
        strips::axis("Face", &faces, group_size(data)),
        Axis::names("Position in the row", 1..=count),
    );
    chart.caption =
        "Each cell is the mean difficulty of the sets with that face in that position. \
                     Darker is harder."
            .into();
    if data.summary.len() > 1 {
        chart.caption += " faces.csv has every dice count.";
    }
    chart.is_telling =
        cells.iter().any(|cell| (cell.difficulty - cells[0].difficulty).abs() > 1e-6);
    let mut least_span = 0.0;
    if let Some(Noise { sets, margin, explains_all }) = noise(data, &cells) {
        chart.footnotes.push(format!(
            "A typical cell rests on {}, so chance alone can move it by about {} points.",
            counted(sets, "set"),
            grouped(format!("{margin:.0$}", if margin < 0.1 { 3 } else { 1 }))
        ));
        least_span = margin * MARGINS_IN_SPAN;
        if explains_all {
            chart.footnotes.push(only_noise(data) + " Any pattern here may be noise.");
            chart.is_telling = false;
            least_span *= FADING;
        }
    }
    if !cells.is_empty() && cells.len() < count * faces.len().div_ceil(group_size(data)) {
        chart.footnotes.push("A cell is blank where no set has that face in that position.".into());
    }
    let cells = cells.iter().map(|cell| (cell.block, cell.difficulty)).collect();
    let heat = Heat::new("Mean\ndifficulty", cells, least_span);
    chart.footnotes.extend(strips::narrow_note(&heat));
    chart.footnotes.extend(strips::uneven_note("faces", &faces));
    Chart { heat: Some(heat), ..chart }
}

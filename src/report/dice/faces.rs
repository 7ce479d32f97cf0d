//! Difficulty by face and position, and whether its pattern is more than chance.

use super::data::{DiceData, Face};
use super::strips::{MARGINS_IN_SPAN, Strip, span_colours};
use crate::failure::Result;
use crate::figure::Figure;
use crate::report::built_in::{BuiltIn, computed_rows, expression};
use crate::table::Value;
use crate::text::words::{counted, grouped};

/// A chart of nothing but noise has this many times less contrast again.
const FADING: f64 = 3.0;

struct Cell {
    position: i64,
    /// The first of its group.
    face: i64,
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

fn strip(data: &DiceData) -> Strip {
    Strip::new(
        "Face",
        &Vec::from_iter(data.faces.iter().take(1).flatten().map(|face| face.face)),
        data.faces.len(),
    )
}

/// Also those that no set has, so that they keep their places.
fn cells(data: &DiceData) -> impl Iterator<Item = Cell> {
    let size = strip(data).group;
    (1..).zip(&data.faces).flat_map(move |(position, faces): (i64, &Vec<Face>)| {
        faces.chunks(size).map(move |group| {
            let sets: f64 = group.iter().map(|face| face.sets).sum();
            let total: f64 =
                group.iter().filter_map(|face| Some(face.difficulty? * face.sets)).sum();
            Cell { position, face: group[0].face, sets, difficulty: total / sets }
        })
    })
}

fn filled_cells(data: &DiceData) -> Vec<Cell> {
    cells(data).filter(|cell| cell.sets > 0.0).collect()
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
    noise(data, &filled_cells(data))?.explains_all.then(|| only_noise(data))
}

pub fn chart(data: &DiceData) -> Result<BuiltIn> {
    let (strip, filled) = (strip(data), filled_cells(data));
    let mut extras = data.extras(format!(
        "Difficulty by face and position, with {}",
        counted(data.faces.len(), "die")
    ));
    let mut show_in_report =
        filled.iter().any(|cell| (cell.difficulty - filled[0].difficulty).abs() > 1e-6);
    let mut least_span = 0.0;
    if let Some(Noise { sets, margin, explains_all }) = noise(data, &filled) {
        extras.notes.push(format!(
            "A typical cell rests on {}, so chance alone can move it by about {} points.",
            counted(sets, "set"),
            grouped(format!("{margin:.0$}", if margin < 0.1 { 3 } else { 1 }))
        ));
        least_span = margin * MARGINS_IN_SPAN;
        if explains_all {
            extras.notes.push("No cell differs from the mean by more than chance would explain. Any pattern may be noise.".into());
            show_in_report = false;
            least_span *= FADING;
        }
    }
    if !filled.is_empty() && filled.len() < cells(data).count() {
        extras.notes.push("A cell is blank where no set has that face in that position.".into());
    }
    span_colours(&mut extras, filled.iter().map(|cell| cell.difficulty), least_span);
    extras.notes.extend(strip.note());
    let rows = cells(data).filter(|_| !filled.is_empty());
    extras.rows = computed_rows(
        [
            ("position", "Position in the row"),
            ("face", &strip.label()),
            ("mean_difficulty_pct", "Mean difficulty (%)"),
        ],
        rows.map(|cell| {
            [Value::Whole(cell.position), strip.column(cell.face), Some(cell.difficulty).into()]
        }),
    )?;
    let figure = Figure {
        x: expression("face"),
        y: expression("position"),
        colour: expression("mean_difficulty_pct"),
        extras,
        ..Figure::default()
    };
    let more = if data.summary.len() > 1 { " faces.csv has every dice count." } else { "" };
    let caption = format!(
        "Each cell is the mean difficulty of the sets with that face in that position. Darker is harder.{more}"
    );
    Ok(BuiltIn::new("faces", caption, show_in_report, figure))
}

//! Symmetries of a pendant: rotations, reflections and shifts of colour.

use super::{Pendant, Puzzle};

/// `pendant` under every symmetry of the board and every shift along the cycle, itself included.
pub fn symmetric_variants<'a>(
    puzzle: &Puzzle,
    pendant: &'a [u8],
) -> impl Iterator<Item = Pendant> + use<'a> {
    let rows = puzzle.board.rows;
    let columns = puzzle.board.columns;
    let jewels = puzzle.jewels.count();
    // Bit 0 mirrors left to right, bit 1 top to bottom, and bit 2 across a square's diagonal.
    let symmetries = if rows == columns { 0..8 } else { 0..4 };
    symmetries.flat_map(move |symmetry: u8| {
        let source_cell = move |cell: usize| {
            let column =
                if symmetry & 1 == 0 { cell % columns } else { columns - 1 - cell % columns };
            let row = if symmetry & 2 == 0 { cell / columns } else { rows - 1 - cell / columns };
            if symmetry & 4 == 0 { row * columns + column } else { column * columns + row }
        };
        (0..jewels).map(move |shift| {
            (0..pendant.len()).map(|cell| (pendant[source_cell(cell)] + shift) % jewels).collect()
        })
    })
}

//! The right answers, and where each comes from.

use std::collections::HashMap;
use std::path::Path;

/// From `tests/data/dice_totals.csv`. The plain dice baseline must find it too.
pub const NINE_DICE_UNSOLVABLE: u64 = 50_300_501;
/// Published at github.com/andywarduk/countdown_numbers. Plain Countdown must find it too.
pub const COUNTDOWN_SOLVABLE: u64 = 10_871_986;
/// From `tests/data/pendant_totals.csv`. Both `pathfinding` baselines must find it too.
pub const PENDANT_SPELLS: u64 = 138_267;
/// The 5x5 board has two independent combinations of presses that change nothing (OEIS A159257).
pub const LIGHTS_OUT_SOLVABLE: u64 = 1 << (25 - 2);
/// What real searches expand from an unsolvable start.
pub const REACHABLE_ON_3X4: u64 = 3_u64.pow(10);

/// These three come from a plain program with sorted lists of values.
pub const EIGHT_DICE_POSITIVE_UNSOLVABLE: u64 = 29_259_106;
pub const SIX_DICE_0_TO_9_UNSOLVABLE: u64 = 79_109_531;
pub const SIX_DICE_1_TO_10_UNSOLVABLE: u64 = 58_784_112;

/// What the last release found: these catch a change, but not a fault that it had.
pub const SIX_DICE_BRACKETS_UNSOLVABLE: u64 = 1_153_633;
pub const FIVE_CARDS_SOLVABLE: u64 = 6_095;
pub const FIVE_CARDS_MEAN_RATING: &str = "18.1739";

/// The unsolvable targets of all sets of classroom dice.
///
/// Up to 9 dice they are those of `tests/data/dice_totals.csv`. No plain program has gone further,
/// so the rest are what version 0.1.0 found: they catch a change, but not a fault that it had.
pub fn classroom_unsolvable(count: u32) -> u64 {
    let totals = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/dice_totals.csv");
    match count {
        ..=9 => number(&read_table(&totals)[count as usize - 1], "unsolvable_total"),
        _ => [69_710_800, 86_780_637, 102_134_137, 116_598_300, 130_697_228][count as usize - 10],
    }
}

pub type Row = HashMap<String, String>;

pub fn read_table(path: &Path) -> Vec<Row> {
    let rows = csv::Reader::from_path(path).and_then(|table| table.into_deserialize().collect());
    rows.unwrap_or_else(|cause| panic!("{}: {cause}", path.display()))
}

pub fn number<T: std::str::FromStr>(row: &Row, column: &str) -> T {
    let number = row.get(column).and_then(|cell| cell.parse().ok());
    number.unwrap_or_else(|| panic!("no number under {column} in {row:?}"))
}

/// The solvable pendants of a square board, by elimination modulo 3. They are the sums of spells
/// and of a board of equal jewels.
pub struct SolvablePendants {
    /// Each is zero at the leading cells of those before it.
    basis: Vec<Vec<u8>>,
}

impl SolvablePendants {
    pub fn new(side: usize) -> Self {
        let cells = 0..side * side;
        let touches = |spell: usize, cell: usize| {
            (spell / side).abs_diff(cell / side) + (spell % side).abs_diff(cell % side) <= 1
        };
        let spell = |spell| cells.clone().map(|cell| u8::from(touches(spell, cell))).collect();
        let mut solvable = Self { basis: Vec::new() };
        for change in cells.clone().map(spell).chain([vec![1; cells.len()]]) {
            solvable.basis.extend(solvable.residual(change));
        }
        solvable
    }

    pub fn count(&self) -> u64 {
        3u64.pow(self.basis.len() as u32)
    }

    pub fn contains(&self, start: &str) -> bool {
        let jewel = |letter| "DER".find(letter).expect("a jewel") as u8;
        self.residual(start.chars().map(jewel).collect()).is_none()
    }

    /// The board reduced by the basis, unless that is zero.
    fn residual(&self, mut board: Vec<u8>) -> Option<Vec<u8>> {
        for change in &self.basis {
            let lead = change.iter().position(|&step| step != 0).expect("a change");
            while board[lead] != 0 {
                board.iter_mut().zip(change).for_each(|(cell, step)| *cell = (*cell + step) % 3);
            }
        }
        board.iter().any(|&cell| cell != 0).then_some(board)
    }
}

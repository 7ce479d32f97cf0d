//! Light chasing. Once the spells on the board's first line are chosen, each cell can be corrected
//! only by the spell in the next line, which determines all the others. So a board of 10,000
//! unknowns reduces to one line of unknowns (two, if it wraps) and as many residual equations.

use crate::jewels::Board;

pub struct Chase {
    modulus: u8,
    neighbourhoods: Vec<Vec<usize>>,
    free: Vec<usize>,
    /// In order: a cell, and the spell that corrects it.
    forced: Vec<(usize, usize)>,
    residual: Vec<usize>,
}

impl Chase {
    pub fn new(board: &Board, modulus: u8) -> Self {
        let lines = board.rows.max(board.columns);
        let width = board.rows.min(board.columns);
        let line = |number: usize| {
            (0..width).map(move |offset| {
                if board.rows == lines { number * width + offset } else { offset * lines + number }
            })
        };
        // With two lines or fewer, wrapping brings no new neighbours across them.
        let first = usize::from(board.wrap && lines > 2);
        Self {
            modulus,
            neighbourhoods: board.neighbourhoods(),
            free: (0..=first).flat_map(line).collect(),
            forced: (first..lines - 1)
                .flat_map(|number| line(number).zip(line(number + 1)))
                .collect(),
            residual: (0..first).chain([lines - 1]).flat_map(line).collect(),
        }
    }

    pub fn unknowns(&self) -> usize {
        self.free.len()
    }

    /// Returns how often to cast on each cell, given the `free` spells and the steps that each cell
    /// `need`s; and the steps still needed in the residual cells.
    pub fn run(&self, free: &[u8], need: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let mut spells = vec![0; need.len()];
        self.free.iter().zip(free).for_each(|(&cell, &times)| spells[cell] = times);
        let unmet = |spells: &[u8], cell: usize| {
            let steps: u8 = self.neighbourhoods[cell].iter().map(|&spell| spells[spell]).sum();
            (need[cell] + 5 * self.modulus - steps) % self.modulus
        };
        for &(cell, spell) in &self.forced {
            spells[spell] = unmet(&spells, cell);
        }
        let remaining = self.residual.iter().map(|&cell| unmet(&spells, cell)).collect();
        (spells, remaining)
    }
}

//! Solving without a search.
//!
//! Spells commute, so a solution is just how often to cast on each cell: a linear system modulo
//! the number of jewels. Its solutions differ by the *null space*, the combinations of spells that
//! change nothing, which is searched for the shortest.

mod chase;
pub(super) mod echelon;

use std::cmp::Reverse;

use self::chase::Chase;
use self::echelon::{EchelonRow, echelon, subtract};
use super::outcome::Solution;
use super::{Cell, Pendant, Puzzle};

/// The work budget for one goal: the size of the null space times the number of cells.
const MAX_NULL_STEPS: u128 = 1 << 32;

pub struct Algebra {
    modulus: u8,
    goals: Vec<Pendant>,
    chase: Chase,
    /// Each row is the effect of some free spells on the residual cells, followed by those spells.
    effects: Vec<EchelonRow>,
    null_space: Vec<NullVector>,
}

/// A combination of spells that changes nothing. `order` counts its multiples that later null
/// vectors do not span.
pub struct NullVector {
    pub spells: Vec<u8>,
    order: u8,
}

/// A solution, as the number of spells on each cell.
#[derive(Clone)]
pub struct SpellCounts {
    pub length: u32,
    goal: usize,
    spells: Vec<u8>,
    pub is_shortest: bool,
}

impl SpellCounts {
    pub fn solution(&self) -> Solution {
        Solution::new(self.goal, self.indices())
    }

    /// Each index in `spells`, as often as it is cast.
    fn indices(&self) -> Vec<Cell> {
        let repeated = |(index, &times): (Cell, &u8)| std::iter::repeat_n(index, times.into());
        (0..).zip(&self.spells).flat_map(repeated).collect()
    }
}

fn length(spells: &[u8]) -> u32 {
    // Short sums in 16 bits vectorise better than one long sum in 32.
    spells
        .chunks(4096)
        .map(|part| u32::from(part.iter().map(|&times| u16::from(times)).sum::<u16>()))
        .sum()
}

impl Algebra {
    pub fn new(puzzle: &Puzzle) -> Self {
        let modulus = puzzle.jewels.count();
        let chase = Chase::new(&puzzle.board, modulus);
        let unknowns = chase.unknowns();
        let no_need = vec![0; puzzle.board.cells()];
        let effect = |spell: usize| {
            let free: Vec<u8> = (0..unknowns).map(|other| u8::from(other == spell)).collect();
            [chase.run(&free, &no_need).1, free].concat()
        };
        let rows = echelon((0..unknowns).map(effect).collect(), modulus);
        let (effects, nulls): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| row.pivot < unknowns);
        let null = |row: &EchelonRow| NullVector {
            spells: chase.run(&row.entries[unknowns..], &no_need).0,
            order: row.order(modulus),
        };
        Self {
            modulus,
            goals: puzzle.goals(),
            null_space: nulls.iter().map(null).collect(),
            effects,
            chase,
        }
    }

    pub fn null_space(&self) -> &[NullVector] {
        &self.null_space
    }

    /// The number of ways to change nothing, saturating.
    pub fn null_size(&self) -> u128 {
        self.null_space.iter().fold(1, |size, null| size.saturating_mul(null.order.into()))
    }

    /// The shortest solution, the first in reading order; or, if the null space is too large to
    /// search, some solution.
    pub fn solve(&self, start: &[u8]) -> Option<SpellCounts> {
        self.solve_permuted(start, &self.null_space, |spells| spells)
    }

    /// As [`Self::solve`], for the solution that is first in `order`: its goal, and its spells as
    /// indices in `order`.
    pub fn solve_in_order(&self, start: &[u8], order: &[Cell]) -> Option<(usize, Vec<Cell>)> {
        let permute = |spells: &[u8]| order.iter().map(|&cell| spells[usize::from(cell)]).collect();
        let permuted =
            |null: &NullVector| NullVector { spells: permute(&null.spells), order: null.order };
        let nulls: Vec<NullVector> = self.null_space.iter().map(permuted).collect();
        let best = self.solve_permuted(start, &nulls, |spells| permute(&spells))?;
        Some((best.goal, best.indices()))
    }

    /// `permute` puts a solution's cells in tie-breaking order. `nulls` must be in that order
    /// already.
    fn solve_permuted(
        &self,
        start: &[u8],
        nulls: &[NullVector],
        permute: impl Fn(Vec<u8>) -> Vec<u8>,
    ) -> Option<SpellCounts> {
        let searchable = self.null_size().saturating_mul(start.len() as u128) <= MAX_NULL_STEPS;
        let solve_goal = |(goal, pattern): (usize, &Pendant)| {
            let mut spells = permute(self.any_solution(start, pattern)?);
            let mut best = SpellCounts {
                length: length(&spells),
                goal,
                spells: spells.clone(),
                is_shortest: searchable,
            };
            best.is_shortest |= best.length == 0;
            if searchable {
                self.shorten(nulls, &mut spells, &mut best);
            }
            Some(best)
        };
        let candidates = self.goals.iter().enumerate().filter_map(solve_goal);
        candidates
            .min_by(|a, b| (a.length, Reverse(&a.spells)).cmp(&(b.length, Reverse(&b.spells))))
    }

    pub fn is_solvable(&self, start: &[u8]) -> bool {
        self.goals.iter().any(|goal| self.any_solution(start, goal).is_some())
    }

    fn any_solution(&self, start: &[u8], goal: &[u8]) -> Option<Vec<u8>> {
        let mut need = goal.to_vec();
        subtract(&mut need, 1, start, self.modulus);
        let unknowns = self.chase.unknowns();
        let (_, mut row) = self.chase.run(&[], &need);
        row.resize(2 * unknowns, 0);
        for effect in &self.effects {
            let times = row[effect.pivot] / effect.lead();
            subtract(&mut row, times, &effect.entries, self.modulus);
        }
        let (remaining, free) = row.split_at(unknowns);
        remaining.iter().all(|&steps| steps == 0).then(|| self.chase.run(free, &need).0)
    }

    /// Adds every combination of `nulls` to `spells` in turn, keeping the shortest in `best`. A
    /// null vector taken `order` times is a combination of later ones, so nothing needs undoing.
    fn shorten(&self, nulls: &[NullVector], spells: &mut [u8], best: &mut SpellCounts) {
        let Some((null, later)) = nulls.split_first() else {
            let length = length(spells);
            // More spells on an earlier cell come first in reading order.
            if (length, Reverse(&*spells)) < (best.length, Reverse(&best.spells[..])) {
                best.length = length;
                best.spells.copy_from_slice(spells);
            }
            return;
        };
        let modulus = self.modulus;
        for multiple in 0..null.order {
            if multiple > 0 {
                for (times, more) in spells.iter_mut().zip(&null.spells) {
                    *times = (*times + more).min((*times + more).wrapping_sub(modulus));
                }
            }
            self.shorten(later, spells, best);
        }
    }
}

//! Pendants as 64-bit numbers, and the table of spells, for the searches.
//!
//! Searches, real or derived, know a spell only as its index in that table. So the order of the
//! table is the order in which all of them generate children.

use std::sync::OnceLock;

use super::cell_sums::CellSums;
use super::outcome::Solution;
use super::{Cell, Puzzle, SpellOrder};

/// A pendant's index in dictionary order: its jewels are the digits of a number.
pub type State = u64;

/// An index in the table of spells.
pub type Spell = u16;

/// No board with 64-bit states has more cells.
pub const MAX_STATE_CELLS: usize = 64;

/// Boards with fewer states than this can afford a table with an entry for each.
const MAX_SMALL_BOARD: u128 = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Cast,
    Undo,
}

pub struct States {
    pub cells: usize,
    pub jewels: u8,
    /// How many states there are.
    pub count: u128,
    pub goals: Vec<State>,
    /// The cell that each spell is cast on.
    pub order: Vec<Cell>,
    /// For each spell, a bit for each cell that it advances.
    pub touched: Vec<u64>,
    place_values: Vec<u64>,
    /// By direction, the state after each spell.
    moves: [OnceLock<CellSums<State, 4>>; 2],
}

impl States {
    pub fn new(puzzle: &Puzzle, order: &SpellOrder) -> Option<Self> {
        let count = puzzle.pendant_count().filter(|_| puzzle.is_searchable())?;
        let cells = puzzle.board.cells();
        let jewels = puzzle.jewels.count();
        let order = order.cells(&puzzle.board);
        let touched = |&cell: &Cell| {
            puzzle.board.touched(cell.into()).iter().fold(0, |bits, cell| bits | 1 << cell)
        };
        let mut states = Self {
            cells,
            jewels,
            count,
            goals: Vec::new(),
            touched: order.iter().map(touched).collect(),
            order,
            place_values: (0..cells as u32)
                .rev()
                .map(|power| u64::from(jewels).pow(power))
                .collect(),
            moves: Default::default(),
        };
        states.goals = puzzle.goals().iter().map(|goal| states.pack(goal)).collect();
        Some(states)
    }

    /// The number of states, if each fits 16 bits.
    pub fn small_count(&self) -> Option<usize> {
        (self.count < MAX_SMALL_BOARD).then_some(self.count as usize)
    }

    /// No shortest solution is longer, because none casts a full cycle on a cell.
    pub fn max_solution_length(&self) -> u32 {
        self.cells as u32 * u32::from(self.jewels - 1)
    }

    pub fn pack(&self, pendant: &[u8]) -> State {
        pendant.iter().zip(&self.place_values).map(|(&jewel, value)| u64::from(jewel) * value).sum()
    }

    pub fn unpack(&self, state: State) -> Vec<u8> {
        let jewel = |value: &u64| (state / value % u64::from(self.jewels)) as u8;
        self.place_values.iter().map(jewel).collect()
    }

    /// The steps by which each cell must advance to turn `from` into `to`, as a state.
    pub fn difference(&self, from: State, to: State) -> State {
        let steps = |(from, to): (u8, u8)| (to + self.jewels - from) % self.jewels;
        let pairs = self.unpack(from).into_iter().zip(self.unpack(to));
        self.pack(&pairs.map(steps).collect::<Vec<_>>())
    }

    #[inline]
    pub fn goal_index(&self, state: State) -> Option<usize> {
        self.goals.iter().position(|&goal| goal == state)
    }

    /// The solution that casts `spells`, in terms of cells.
    #[inline]
    pub fn solution(&self, goal: usize, spells: Vec<Spell>) -> Solution {
        Solution::new(goal, self.to_cells(spells))
    }

    #[inline]
    pub fn to_cells(&self, spells: Vec<Spell>) -> Vec<Cell> {
        spells.into_iter().map(|spell| self.order[usize::from(spell)]).collect()
    }

    /// What `jewel` in `cell` becomes under `spell`.
    pub fn jewel_after(&self, spell: usize, cell: usize, jewel: u8, direction: Direction) -> u8 {
        let steps = match direction {
            _ if self.touched[spell] >> cell & 1 == 0 => 0,
            Direction::Cast => 1,
            Direction::Undo => self.jewels - 1,
        };
        (jewel + steps) % self.jewels
    }

    /// The state after each spell, as a function of the state before.
    #[inline(always)]
    pub fn moves(&self, direction: Direction) -> &CellSums<State, 4> {
        self.moves[direction as usize].get_or_init(|| {
            CellSums::new(self.cells, self.jewels, self.cells, |spell, cell, jewel| {
                self.place_values[cell] * u64::from(self.jewel_after(spell, cell, jewel, direction))
            })
        })
    }
}

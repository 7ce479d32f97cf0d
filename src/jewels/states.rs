//! Pendants as 64-bit numbers, for the searches.

use std::sync::OnceLock;

use super::Puzzle;

/// A pendant's place in dictionary order: its jewels are the digits of a number.
pub type State = u64;

/// No board with 64-bit states has more cells.
pub const MAX_STATE_CELLS: usize = 64;

/// Boards with fewer states than this get tables of their moves.
pub const MAX_TABLED: usize = 1 << 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Cast,
    Undo,
}

pub struct States {
    pub cells: usize,
    pub jewels: u8,
    pub goals: Vec<State>,
    pub neighbourhoods: Vec<Vec<usize>>,
    /// The number of states, if it is small enough for tables.
    pub tabled: Option<usize>,
    place_values: Vec<u64>,
    tables: [OnceLock<Vec<u16>>; 2],
}

impl States {
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        if !puzzle.is_searchable() {
            return None;
        }
        let cells = puzzle.board.cells();
        let jewels = puzzle.jewels.count();
        let mut states = Self {
            cells,
            jewels,
            goals: Vec::new(),
            neighbourhoods: puzzle.board.neighbourhoods(),
            tabled: puzzle
                .pendants()
                .filter(|&count| count < MAX_TABLED as u128)
                .map(|count| count as usize),
            place_values: (0..cells as u32)
                .rev()
                .map(|power| u64::from(jewels).pow(power))
                .collect(),
            tables: Default::default(),
        };
        states.goals = puzzle.goals().iter().map(|goal| states.pack(goal)).collect();
        Some(states)
    }

    /// No shortest solution is longer, because none casts a full cycle on a cell.
    pub fn longest_solution(&self) -> u32 {
        self.cells as u32 * u32::from(self.jewels - 1)
    }

    pub fn pack(&self, pendant: &[u8]) -> State {
        pendant.iter().zip(&self.place_values).map(|(&jewel, value)| u64::from(jewel) * value).sum()
    }

    /// The jewel in each cell, then zeros.
    #[inline]
    pub fn unpack(&self, state: State) -> [u8; MAX_STATE_CELLS] {
        let mut pendant = [0; MAX_STATE_CELLS];
        let mut digits = |base: u64| {
            let mut rest = state;
            for jewel in pendant[..self.cells].iter_mut().rev() {
                (*jewel, rest) = ((rest % base) as u8, rest / base);
            }
        };
        // Spelling out the usual bases lets the compiler replace the divisions.
        match self.jewels {
            2 => digits(2),
            3 => digits(3),
            base => digits(base.into()),
        }
        pendant
    }

    #[inline]
    pub fn goal_number(&self, state: State) -> Option<usize> {
        self.goals.iter().position(|&goal| goal == state)
    }

    /// What one step of `jewel` in `cell` adds to a state, modulo 2^64.
    #[inline]
    fn change(&self, cell: usize, jewel: u8, direction: Direction) -> u64 {
        let last = self.jewels - 1;
        let step = match direction {
            Direction::Cast if jewel == last => -i64::from(last),
            Direction::Cast => 1,
            Direction::Undo if jewel == 0 => i64::from(last),
            Direction::Undo => -1,
        };
        self.place_values[cell].wrapping_mul(step as u64)
    }

    /// The state after one spell, given the state's own jewels.
    #[inline]
    pub fn moved(&self, state: State, pendant: &[u8], spell: usize, direction: Direction) -> State {
        let changes = self.neighbourhoods[spell]
            .iter()
            .map(|&cell| self.change(cell, pendant[cell], direction));
        changes.fold(state, u64::wrapping_add)
    }

    /// Fills `children` with the state after each spell.
    pub fn children(&self, state: State, direction: Direction, children: &mut [State]) {
        let pendant = self.unpack(state);
        for (spell, child) in children[..self.cells].iter_mut().enumerate() {
            *child = self.moved(state, &pendant, spell, direction);
        }
    }

    /// For a small board, the children of every state, state by state.
    #[inline(always)]
    pub fn table(&self, direction: Direction) -> Option<&[u16]> {
        let count = self.tabled? as State;
        Some(self.tables[direction as usize].get_or_init(|| self.tabulate(count, direction)))
    }

    fn tabulate(&self, count: State, direction: Direction) -> Vec<u16> {
        let mut table = Vec::with_capacity(count as usize * self.cells);
        let mut children = [0; MAX_STATE_CELLS];
        for state in 0..count {
            self.children(state, direction, &mut children);
            table.extend(children[..self.cells].iter().map(|&child| child as u16));
        }
        table
    }
}

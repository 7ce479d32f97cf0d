//! Numbers for the changes that spells can make, and which change takes a start to a goal.
//!
//! A change is a pendant read as steps per cell. With the spells in echelon form, a possible
//! change is fixed by its pivot cells, which give its number. And because a spell on one cell
//! touches another exactly when the reverse holds, a change is possible exactly when its dot
//! product with everything in the null space is zero. Both the number and those products are sums
//! over cells, so [`CellSums`] finds them.

use crate::jewels::algebra::Algebra;
use crate::jewels::algebra::echelon::echelon;
use crate::jewels::cell_sums::CellSums;
use crate::jewels::states::{Direction, State, States};

/// A possible change's number; 0 changes nothing.
pub type Change = u32;

/// At most 9 goals; and a board of 64 cells has two lines of 8 free spells, so 16 null vectors.
const MAX_SUMS: usize = (9 + 16_usize).next_multiple_of(4);

pub struct Changes {
    pub count: usize,
    /// What each cell adds to a change's number, by its steps.
    parts: Vec<[Change; 9]>,
    /// Of a start: per goal, the number of the change to it; then its dot product with each null vector.
    sums: CellSums<Change, 4>,
    nulls: usize,
    /// Each byte modulo the number of jewels. Every dot product fits in a byte.
    remainders: [u8; 256],
    /// [`Self::coset`] of each goal.
    goal_cosets: Vec<u64>,
}

impl Changes {
    pub fn new(states: &States, algebra: &Algebra) -> Self {
        let cells = states.cells;
        let jewels = states.jewels;
        let spell_row =
            |touched: &u64| (0..cells).map(|cell| (touched >> cell & 1) as u8).collect();
        let mut parts = vec![[0; 9]; cells];
        let mut count = 1;
        for row in echelon(states.touched.iter().map(spell_row).collect(), jewels).iter().rev() {
            parts[row.pivot] =
                std::array::from_fn(|steps| (steps / usize::from(row.lead()) * count) as Change);
            count *= usize::from(row.order(jewels));
        }
        let goals: Vec<_> = states.goals.iter().map(|&goal| states.unpack(goal)).collect();
        let nulls = algebra.null_space();
        let term = |sum: usize, cell: usize, jewel: u8| match goals.get(sum) {
            Some(goal) => parts[cell][usize::from((goal[cell] + jewels - jewel) % jewels)],
            None => (nulls[sum - goals.len()].spells[cell] * jewel % jewels).into(),
        };
        let mut changes = Self {
            count,
            sums: CellSums::new(cells, jewels, goals.len() + nulls.len(), term),
            parts,
            nulls: nulls.len(),
            remainders: std::array::from_fn(|sum| sum as u8 % jewels),
            goal_cosets: Vec::new(),
        };
        let coset = |&goal: &State| changes.coset(&changes.sums_of(goal)[goals.len()..]);
        changes.goal_cosets = states.goals.iter().map(coset).collect();
        changes
    }

    #[inline(always)]
    fn sums_of(&self, state: State) -> [Change; MAX_SUMS] {
        let mut sums = [0; _];
        self.sums.fill(state, &mut sums);
        sums
    }

    /// A state's dot products as one number, which it shares with just the states that it reaches.
    #[inline(always)]
    fn coset(&self, products: &[Change]) -> u64 {
        let remainder = |&product: &Change| u64::from(self.remainders[usize::from(product as u8)]);
        products[..self.nulls].iter().fold(0, |coset, product| coset << 4 | remainder(product))
    }

    /// Visits each goal that `start` can reach, with the change that gets there.
    #[inline]
    pub fn for_each_goal(&self, start: State, mut visit: impl FnMut(usize, Change)) {
        let sums = self.sums_of(start);
        let (changes, products) = sums.split_at(self.goal_cosets.len());
        let coset = self.coset(products);
        for (goal, (&goal_coset, &change)) in self.goal_cosets.iter().zip(changes).enumerate() {
            if goal_coset == coset {
                visit(goal, change);
            }
        }
    }

    /// The number of a change after each spell, as a function of its steps per cell.
    pub fn after_spells(&self, states: &States) -> CellSums<Change, 4> {
        CellSums::new(states.cells, states.jewels, states.cells, |spell, cell, steps| {
            let steps = states.jewel_after(spell, cell, steps, Direction::Cast);
            self.parts[cell][usize::from(steps)]
        })
    }

    /// The number of a change, as a function of its steps per cell.
    pub fn numbers(&self, states: &States) -> CellSums<Change, 1> {
        CellSums::new(states.cells, states.jewels, 1, |_, cell, steps| {
            self.parts[cell][usize::from(steps)]
        })
    }
}

/// A bit set of changes.
pub struct ChangeSet(Vec<u64>);

impl ChangeSet {
    pub fn new(changes: &Changes) -> Self {
        Self(vec![0; changes.count.div_ceil(64)])
    }

    #[inline]
    pub fn contains(&self, change: Change) -> bool {
        self.0[change as usize / 64] >> (change % 64) & 1 == 1
    }

    #[inline]
    pub fn insert(&mut self, change: Change) {
        self.0[change as usize / 64] |= 1 << (change % 64);
    }

    /// One bit for each of `changes` that is not in the set.
    #[inline]
    pub fn unseen_mask(&self, changes: &[Change]) -> u64 {
        changes.iter().rev().fold(0, |bits, &change| bits << 1 | u64::from(!self.contains(change)))
    }
}

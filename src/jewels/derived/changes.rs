//! Numbers for the changes that spells can make, and which change takes a start to a goal.
//!
//! A change is a pendant read as steps per cell. With the spells in echelon form, a possible
//! change is fixed by its pivot cells, which give its number. And because a spell on one cell
//! touches another exactly when the reverse holds, a change is possible exactly when its dot
//! product with everything in the null space is zero. Both the number and those products are sums
//! over cells, so they are looked up a block of cells at a time.

use crate::jewels::algebra::Algebra;
use crate::jewels::algebra::echelon::echelon;
use crate::jewels::states::{MAX_STATE_CELLS, State, States};

/// A possible change's number; 0 changes nothing.
pub type Change = u32;

/// A board of 64 cells has at most two lines of 8 free spells, so at most 16 null vectors.
type Products = [u8; 16];

const MAX_BLOCK: usize = 1 << 9;

pub struct Changes {
    pub count: usize,
    jewels: u8,
    /// What each cell adds to a change's number, by its steps.
    parts: Vec<[Change; 9]>,
    /// From the last cells to the first.
    blocks: Vec<Block>,
    goal_products: Vec<Products>,
}

/// For every filling of a few neighbouring cells: its dot products, and per goal its part of the
/// number of the change to that goal.
struct Block {
    products: Vec<Products>,
    parts: Vec<Vec<Change>>,
}

impl Changes {
    pub fn new(states: &States, algebra: &Algebra) -> Self {
        let cells = states.cells;
        let jewels = states.jewels;
        let spell_row = |touched: &Vec<usize>| {
            (0..cells).map(|cell| u8::from(touched.contains(&cell))).collect()
        };
        let mut parts = vec![[0; 9]; cells];
        let mut count = 1;
        for row in
            echelon(states.neighbourhoods.iter().map(spell_row).collect(), jewels).iter().rev()
        {
            parts[row.pivot] =
                std::array::from_fn(|steps| (steps / usize::from(row.lead()) * count) as Change);
            count *= usize::from(row.order(jewels));
        }
        let add_cell = |products: Products, cell: usize, jewel: u8| -> Products {
            let null = |number: usize| {
                algebra.null_space().get(number).map_or(0, |null| null.spells[cell])
            };
            std::array::from_fn(|number| (products[number] + null(number) * jewel) % jewels)
        };
        let goals: Vec<_> = states.goals.iter().map(|&goal| states.unpack(goal)).collect();
        let block = |cells: &[usize]| {
            let mut block = Block { products: vec![[0; _]], parts: vec![vec![0]; goals.len()] };
            for &cell in cells {
                let longer =
                    |&products| (0..jewels).map(move |jewel| add_cell(products, cell, jewel));
                block.products = block.products.iter().flat_map(longer).collect();
                for (sums, goal) in block.parts.iter_mut().zip(&goals) {
                    let part = |jewel: u8| {
                        parts[cell][usize::from((goal[cell] + jewels - jewel) % jewels)]
                    };
                    *sums = sums
                        .iter()
                        .flat_map(|sum| (0..jewels).map(move |jewel| sum + part(jewel)))
                        .collect();
                }
            }
            block
        };
        let blocks = Vec::from_iter(0..cells)
            .rchunks(MAX_BLOCK.ilog(jewels.into()) as usize)
            .map(block)
            .collect();
        let products = |goal: &[u8; MAX_STATE_CELLS]| {
            (0..cells).fold([0; _], |sum, cell| add_cell(sum, cell, goal[cell]))
        };
        Self { count, jewels, goal_products: goals.iter().map(products).collect(), blocks, parts }
    }

    /// Visits each goal that `start` can reach, with the change that gets there.
    #[inline]
    pub fn to_goals(&self, start: State, mut visit: impl FnMut(usize, Change)) {
        // A block holds at least two cells, and boards with such small blocks have at most 21.
        let mut fillings = [0; 11];
        let mut rest: State = start;
        let mut products: Products = [0; _];
        for (block, filling) in self.blocks.iter().zip(&mut fillings) {
            let size = block.products.len() as u64;
            (*filling, rest) = ((rest % size) as usize, rest / size);
            for (sum, more) in products.iter_mut().zip(block.products[*filling]) {
                *sum = (*sum + more).min((*sum + more).wrapping_sub(self.jewels));
            }
        }
        for (goal, _) in
            self.goal_products.iter().enumerate().filter(|&(_, wanted)| *wanted == products)
        {
            visit(
                goal,
                self.blocks
                    .iter()
                    .zip(fillings)
                    .map(|(block, filling)| block.parts[goal][filling])
                    .sum(),
            );
        }
    }

    /// Fills `children` with the number of `change` after each spell, given its steps per cell.
    #[inline]
    pub fn after_each_spell(
        &self,
        states: &States,
        change: Change,
        steps: &[u8],
        children: &mut [Change],
    ) {
        let mut shifts = [0; MAX_STATE_CELLS];
        for ((shift, parts), &steps) in shifts.iter_mut().zip(&self.parts).zip(steps) {
            let next = if steps + 1 == self.jewels { 0 } else { steps + 1 };
            *shift = parts[usize::from(next)].wrapping_sub(parts[usize::from(steps)]);
        }
        for (child, touched) in children.iter_mut().zip(&states.neighbourhoods) {
            *child = touched
                .iter()
                .fold(change, |sum, &cell| sum.wrapping_add(shifts[cell % MAX_STATE_CELLS]));
        }
    }

    pub fn number(&self, steps: &[u8]) -> Change {
        self.parts.iter().zip(steps).map(|(parts, &steps)| parts[usize::from(steps)]).sum()
    }
}

/// A set of changes.
pub struct Seen(Vec<u64>);

impl Seen {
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
    pub fn new_among(&self, changes: &[Change]) -> u64 {
        changes.iter().rev().fold(0, |bits, &change| bits << 1 | u64::from(!self.contains(change)))
    }
}

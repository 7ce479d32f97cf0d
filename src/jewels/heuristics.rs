//! The heuristics: lower bounds on the spells from a state to the nearest goal.
//!
//! To match a goal, each cell must advance some number of steps: its *need*. One spell meets at
//! most one step of need in each of the (at most five) cells that it touches. So a solution takes
//! at least:
//!
//! - the cells with any need, divided by that many (`mismatch`);
//! - the total need divided by that many, and the summed need of any cells that lie too far apart
//!   for one spell to touch two (`need`).
//!
//! No spell lowers any of these by more than 1, so each is consistent as well as admissible.
//!
//! Each bound is a sum over cells, divided by the most cells that a spell touches; a group's needs
//! are multiplied by that number first. So [`CellSums`] gives all of them at once, and one division
//! serves the largest. An estimate depends on the state alone, not on the order of spells.

use std::sync::OnceLock;

use super::Heuristic;
use super::cell_sums::CellSums;
use super::derived::Traversals;
use super::states::{State, States};

const LANES: usize = 16;

pub struct Estimator {
    heuristic: Heuristic,
    bounds: OnceLock<Bounds>,
    /// By state; empty unless the board is small.
    table: OnceLock<Vec<u8>>,
}

impl Estimator {
    pub fn new(heuristic: Heuristic) -> Self {
        Self { heuristic, bounds: OnceLock::new(), table: OnceLock::new() }
    }

    /// The heuristic as a function. `exact` needs `traversals`.
    #[inline]
    pub fn as_fn(&self, states: &States, traversals: Option<&Traversals>) -> impl Fn(State) -> u32 {
        let evaluate = move |state| self.evaluate(states, traversals, state);
        let table = &self.table.get_or_init(|| {
            let all = 0..states.small_count().unwrap_or(0) as State;
            all.map(|state| evaluate(state) as u8).collect()
        })[..];
        move |state| {
            let cached = usize::try_from(state).ok().and_then(|state| table.get(state));
            cached.map_or_else(|| evaluate(state), |&estimate| estimate.into())
        }
    }

    #[inline(never)]
    fn evaluate(&self, states: &States, traversals: Option<&Traversals>, state: State) -> u32 {
        match self.heuristic {
            Heuristic::None => 0,
            Heuristic::Mismatch | Heuristic::Need => {
                self.bounds.get_or_init(|| Bounds::new(states, self.heuristic)).estimate(state)
            }
            Heuristic::Exact => {
                let traversals =
                    traversals.expect("the settings allow `exact` only on a derivable board");
                // An unsolvable start reaches only unsolvable states, so any one value serves.
                traversals.nearest(states, state).map_or(0, |nearest| nearest.depth)
            }
        }
    }
}

/// The bounds of `mismatch` or `need`.
struct Bounds {
    /// For each goal, padded to full chunks: the total, then each far-apart group. Each fits in a
    /// byte.
    sums: CellSums<u8, LANES>,
    chunks_per_goal: usize,
    /// Each byte divided by the most cells that a spell touches, rounded up.
    quotients: [u8; 256],
}

impl Bounds {
    fn new(states: &States, heuristic: Heuristic) -> Self {
        let max_touched =
            states.touched.iter().map(|bits| bits.count_ones()).max().unwrap_or(1) as u8;
        let (groups, max_need) = if heuristic == Heuristic::Need {
            (far_apart_groups(states), u8::MAX)
        } else {
            (Vec::new(), 1)
        };
        let chunks_per_goal = (1 + groups.len()).div_ceil(LANES);
        let per_goal = chunks_per_goal * LANES;
        let goals: Vec<_> = states.goals.iter().map(|&goal| states.unpack(goal)).collect();
        let term = |sum: usize, cell: usize, jewel: u8| {
            let need = (goals[sum / per_goal][cell] + states.jewels - jewel) % states.jewels;
            match (sum % per_goal).checked_sub(1).map(|group| groups.get(group)) {
                None => need.min(max_need),
                Some(Some(group)) if group >> cell & 1 == 1 => need * max_touched,
                Some(_) => 0,
            }
        };
        Self {
            sums: CellSums::new(states.cells, states.jewels, goals.len() * per_goal, term),
            chunks_per_goal,
            quotients: std::array::from_fn(|sum| (sum as u8).div_ceil(max_touched)),
        }
    }

    /// The minimum over goals of the largest bound.
    #[inline]
    fn estimate(&self, state: State) -> u32 {
        let mut min = u8::MAX;
        let mut largest = 0;
        let mut goal_end = self.chunks_per_goal;
        self.sums.for_each_chunk(state, |index, sums| {
            largest = largest.max(sums.iter().fold(0, |largest, &sum| sum.max(largest)));
            if index + 1 == goal_end {
                min = min.min(std::mem::take(&mut largest));
                goal_end += self.chunks_per_goal;
            }
        });
        self.quotients[usize::from(min)].into()
    }
}

/// Sets of cells of which no spell touches two. Each is chosen greedily in reading order, starting
/// from one cell and wrapping around.
fn far_apart_groups(states: &States) -> Vec<u64> {
    // For each cell, those that share a spell with it.
    let near = |cell: usize| {
        let spells = states.touched.iter().filter(|&touched| touched >> cell & 1 == 1);
        spells.fold(0, |near, touched| near | touched)
    };
    let near: Vec<u64> = (0..states.cells).map(near).collect();
    let group = |first: usize| {
        (first..states.cells)
            .chain(0..first)
            .fold(0, |group, cell| if group & near[cell] == 0 { group | 1 << cell } else { group })
    };
    let mut groups: Vec<u64> = (0..states.cells).map(group).collect();
    groups.sort_unstable();
    groups.dedup();
    groups
}

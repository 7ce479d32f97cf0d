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
//! An estimate depends on the state alone, so a small board works them all out once.

use std::sync::OnceLock;

use super::Heuristic;
use super::derived::Derived;
use super::states::{MAX_STATE_CELLS, State, States};

type Needs = [u8; MAX_STATE_CELLS];

pub struct Estimates {
    heuristic: Heuristic,
    goals: Vec<[u8; MAX_STATE_CELLS]>,
    most_touched: u32,
    /// For each cell, a greedy choice of far-apart cells that starts with it.
    far_apart: Vec<Vec<usize>>,
    /// By state; empty unless the board is small.
    table: OnceLock<Vec<u8>>,
}

impl Estimates {
    pub fn new(states: &States, heuristic: Heuristic) -> Self {
        let mut far_apart: Vec<_> =
            (0..states.cells).map(|first| far_apart(states, first)).collect();
        far_apart.sort_unstable();
        far_apart.dedup();
        Self {
            heuristic,
            goals: states.goals.iter().map(|&goal| states.unpack(goal)).collect(),
            most_touched: states.neighbourhoods.iter().map(Vec::len).max().unwrap_or(1) as u32,
            far_apart,
            table: OnceLock::new(),
        }
    }

    /// The heuristic as a function. `exact` needs `derived`.
    #[inline]
    pub fn estimator(&self, states: &States, derived: Option<&Derived>) -> impl Fn(State) -> u32 {
        let work_out = move |state| self.work_out(states, derived, state);
        let table = &self.table.get_or_init(|| {
            (0..states.tabled.unwrap_or(0) as State).map(|state| work_out(state) as u8).collect()
        })[..];
        move |state| {
            let known = usize::try_from(state).ok().and_then(|state| table.get(state));
            known.map_or_else(|| work_out(state), |&estimate| estimate.into())
        }
    }

    #[cold]
    fn work_out(&self, states: &States, derived: Option<&Derived>, state: State) -> u32 {
        match self.heuristic {
            Heuristic::None => 0,
            Heuristic::Mismatch => self.least_over_goals(states, state, |needs| {
                let wrong = needs.iter().filter(|&&steps| steps > 0).count() as u32;
                wrong.div_ceil(self.most_touched)
            }),
            Heuristic::Need => self.least_over_goals(states, state, |needs| {
                let total: u32 = needs.iter().map(|&steps| u32::from(steps)).sum();
                let summed =
                    |cells: &Vec<usize>| cells.iter().map(|&cell| u32::from(needs[cell])).sum();
                self.far_apart.iter().map(summed).fold(total.div_ceil(self.most_touched), u32::max)
            }),
            Heuristic::Exact => {
                let derived =
                    derived.expect("the settings allow `exact` only on a derivable board");
                // An unsolvable start reaches only unsolvable states, so any one value serves.
                derived.nearest(states, state).map_or(0, |nearest| nearest.depth)
            }
        }
    }

    fn least_over_goals(
        &self,
        states: &States,
        state: State,
        bound: impl Fn(&Needs) -> u32,
    ) -> u32 {
        let pendant = states.unpack(state);
        let to_goal = |goal: &[u8; MAX_STATE_CELLS]| {
            bound(&std::array::from_fn(|cell| {
                goal[cell] + if goal[cell] < pendant[cell] { states.jewels } else { 0 }
                    - pendant[cell]
            }))
        };
        self.goals.iter().map(to_goal).min().unwrap_or(0)
    }
}

/// Cells of which no spell touches two, taken in reading order from `first` round to it again.
fn far_apart(states: &States, first: usize) -> Vec<usize> {
    let mut taken_spells = 0_u64;
    let mut cells = Vec::new();
    for cell in (first..states.cells).chain(0..first) {
        let spells = states.neighbourhoods[cell].iter().fold(0, |bits, spell| bits | 1 << spell);
        if taken_spells & spells == 0 {
            taken_spells |= spells;
            cells.push(cell);
        }
    }
    cells.sort_unstable();
    cells
}

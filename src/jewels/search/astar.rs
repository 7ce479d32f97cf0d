//! A* search: lowest depth plus estimate first; on a tie the lower estimate, then the older node.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tree::{ROOT, Tree};
use crate::jewels::states::{MAX_STATE_CELLS, State, States};
use crate::jewels::{Outcome, Status};

/// Finds a shortest solution, because the estimate is never too high, or ends `unsolvable` once it
/// has expanded every state that the start reaches.
pub fn search(tree: &mut Tree) -> Outcome {
    let heuristic = Heuristic::new(tree.states);
    let mut frontier = BinaryHeap::from([Reverse((0, 0, ROOT))]);
    let mut best = tree.state_table();
    best.insert(tree[ROOT].state, ROOT);
    while let Some(Reverse((_, _, node))) = frontier.pop() {
        if best.get(tree[node].state) != Some(node) {
            continue;
        }
        if tree.is_goal(node) {
            return tree.solved(node, frontier.len());
        }
        for spell in tree.expand(node) {
            let Some(child) = tree.child(spell) else { return tree.at_limit(frontier.len()) };
            if best.get(child.state).is_none_or(|known| child.depth() < tree[known].depth()) {
                let kept = tree.keep(child);
                let estimate = heuristic.estimate(child.state);
                best.insert(child.state, kept);
                frontier.push(Reverse((child.depth() + estimate, estimate, kept)));
            }
        }
    }
    tree.ran_out(Status::Unsolvable, 0)
}

/// A lower bound on the spells to the nearest goal.
///
/// To match a goal, each cell must advance some number of steps: its *need*. One spell meets at
/// most one step of need in each of the (at most five) cells that it touches. So it takes at least
/// the total need divided by that many, and at least the summed need of any cells that lie too
/// far apart for one spell to touch two. No spell lowers either bound by more than 1, so the
/// estimate is consistent as well as admissible.
struct Heuristic<'a> {
    states: &'a States,
    goals: Vec<[u8; MAX_STATE_CELLS]>,
    most_touched: u32,
    /// For each cell, a greedy choice of far-apart cells that starts with it.
    far_apart: Vec<Vec<usize>>,
}

impl<'a> Heuristic<'a> {
    fn new(states: &'a States) -> Self {
        let spells_touching = |cell: usize| {
            states.neighbourhoods[cell].iter().fold(0u64, |bits, spell| bits | 1 << spell)
        };
        let choose_from = |first: usize| {
            let mut taken = 0;
            let mut is_free = |&cell: &usize| {
                let free = taken & spells_touching(cell) == 0;
                taken |= if free { spells_touching(cell) } else { 0 };
                free
            };
            let mut cells: Vec<usize> =
                (first..states.cells).chain(0..first).filter(&mut is_free).collect();
            cells.sort_unstable();
            cells
        };
        let mut far_apart: Vec<_> = (0..states.cells).map(choose_from).collect();
        far_apart.sort_unstable();
        far_apart.dedup();
        Self {
            states,
            goals: states.goals.iter().map(|&goal| states.unpack(goal)).collect(),
            most_touched: states.neighbourhoods.iter().map(Vec::len).max().unwrap_or(1) as u32,
            far_apart,
        }
    }

    fn estimate(&self, state: State) -> u32 {
        let pendant = self.states.unpack(state);
        let jewels = self.states.jewels;
        let to_goal = |goal: &[u8; MAX_STATE_CELLS]| {
            let need: [u8; MAX_STATE_CELLS] = std::array::from_fn(|cell| {
                goal[cell] + if goal[cell] < pendant[cell] { jewels } else { 0 } - pendant[cell]
            });
            let total: u32 = need.iter().map(|&steps| u32::from(steps)).sum();
            let apart = self
                .far_apart
                .iter()
                .map(|cells| cells.iter().map(|&cell| u32::from(need[cell])).sum());
            apart.fold(total.div_ceil(self.most_touched), u32::max)
        };
        self.goals.iter().map(to_goal).min().unwrap_or(0)
    }
}

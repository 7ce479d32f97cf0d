//! A board's traversals, each built on first use, and the graph searches derived from them.

use std::sync::OnceLock;

use super::breadth_first::{BfsTraversal, NearestGoal};
use super::changes::Changes;
use super::depth_first::DfsTraversal;
use super::exhausted;
use crate::jewels::algebra::Algebra;
use crate::jewels::outcome::Solution;
use crate::jewels::states::{State, States};
use crate::jewels::{Counts, GoalTest, Outcome, Provenance};

/// A board is traversed only where a start reaches at most this many states.
pub const MAX_REACHABLE: u128 = 1 << 26;

pub struct Traversals {
    changes: Changes,
    breadth: OnceLock<BfsTraversal>,
    depth: OnceLock<DfsTraversal>,
    two_sided: OnceLock<Counts>,
}

impl Traversals {
    pub fn new(states: &States, algebra: &Algebra) -> Self {
        Self {
            changes: Changes::new(states, algebra),
            breadth: OnceLock::new(),
            depth: OnceLock::new(),
            two_sided: OnceLock::new(),
        }
    }

    #[inline]
    pub(super) fn breadth(&self, states: &States) -> &BfsTraversal {
        self.breadth.get_or_init(|| BfsTraversal::new(states, &self.changes))
    }

    fn depth(&self, states: &States) -> &DfsTraversal {
        self.depth.get_or_init(|| DfsTraversal::new(states, &self.changes))
    }

    /// Builds the traversals now, in parallel, rather than on first use.
    pub fn traverse(&self, states: &States, breadth_first: bool, depth_first: bool) {
        rayon::join(
            || breadth_first.then(|| self.breadth(states)),
            || depth_first.then(|| self.depth(states)),
        );
    }

    #[inline(always)]
    pub fn nearest(&self, states: &States, start: State) -> Option<NearestGoal> {
        self.breadth(states).nearest(&self.changes, start)
    }

    /// How many states lie at each distance from any start.
    pub fn level_sizes(&self, states: &States) -> Vec<u128> {
        self.breadth(states).level_sizes()
    }

    /// `bfs` or `ucs` from a solvable start. A solution longer than `max_moves` lacks its moves.
    #[inline(always)]
    pub fn breadth_first(
        &self,
        states: &States,
        nearest: NearestGoal,
        goal_test: GoalTest,
        max_moves: u32,
    ) -> Outcome {
        let breadth = self.breadth(states);
        let moves = (nearest.depth <= max_moves).then(|| states.to_cells(breadth.spells(nearest)));
        Outcome::solved(
            Provenance::Derived,
            Solution { length: nearest.depth, goal: nearest.goal, moves },
            breadth.counts(nearest, goal_test, states.cells as u64),
        )
    }

    /// As [`Self::breadth_first`], for `dfs`.
    #[inline]
    pub fn depth_first(&self, states: &States, start: State, max_moves: u32) -> Outcome {
        let result = self.depth(states).search(states, &self.changes, start, max_moves);
        let (solution, counts) = result.expect("the start is solvable");
        Outcome::solved(Provenance::Derived, solution, counts)
    }

    /// The counts of `bidirectional` from any unsolvable start.
    pub fn exhausted_from_both_sides(&self, states: &States) -> Counts {
        *self.two_sided.get_or_init(|| {
            let from_start = self.level_sizes(states);
            // Goals that reach one another share their levels. They differ by equal steps in every
            // cell, so all such groups are alike, and undoing spells is casting them, mirrored.
            let first = states.goals[0];
            let mut group = Vec::new();
            self.changes.for_each_goal(first, |goal, change| {
                group.push((states.difference(first, states.goals[goal]), change));
            });
            let from_group = match group.len() {
                1 => from_start.clone(),
                _ => BfsTraversal::from_roots(states, &self.changes, &group).level_sizes(),
            };
            let groups = (states.goals.len() / group.len()) as u128;
            let from_goals: Vec<_> = from_group.iter().map(|size| size * groups).collect();
            exhausted::two_sided(&from_start, &from_goals, states.cells as u128)
        })
    }
}

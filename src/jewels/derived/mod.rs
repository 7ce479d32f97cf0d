//! Exact counts without searching.
//!
//! Spells commute and act alike on every state, so the search tree has the same shape from every
//! start: a node is its start plus a *change*, and two nodes hold the same state exactly when they
//! hold the same change. One traversal of the changes therefore shows when any search reaches any
//! goal.

mod breadth;
mod changes;
mod depth;
mod trees;

pub use breadth::Nearest;
pub use trees::nodes_above;

use std::sync::OnceLock;

use self::breadth::Breadth;
use self::changes::Changes;
use self::depth::Depth;
use super::algebra::Algebra;
use super::outcome::{Provenance, Solution};
use super::states::{Direction, State, States};
use super::{Cell, Counts, GoalTest, Outcome, Status, Strategy};

/// Counts are derived only where a start reaches at most this many states.
pub const MAX_REACHABLE: u128 = 1 << 26;

/// The search whose outcome is wanted.
pub struct Request {
    pub strategy: Strategy,
    pub goal_test: GoalTest,
    pub depth_limit: u32,
    /// A longer solution may lack its moves.
    pub most_moves: u32,
}

pub struct Derived {
    changes: Changes,
    breadth: OnceLock<Breadth>,
    depth: OnceLock<Depth>,
}

impl Derived {
    pub fn new(states: &States, algebra: &Algebra) -> Self {
        Self {
            changes: Changes::new(states, algebra),
            breadth: OnceLock::new(),
            depth: OnceLock::new(),
        }
    }

    #[inline]
    fn breadth(&self, states: &States) -> &Breadth {
        self.breadth.get_or_init(|| Breadth::new(states, &self.changes))
    }

    fn depth(&self, states: &States) -> &Depth {
        self.depth.get_or_init(|| Depth::new(states, &self.changes))
    }

    /// Makes the traversals now, rather than when first needed.
    pub fn traverse(&self, states: &States, for_dfs: bool) {
        rayon::join(|| self.breadth(states), || for_dfs.then(|| self.depth(states)));
    }

    #[inline(always)]
    pub fn nearest(&self, states: &States, start: State) -> Option<Nearest> {
        self.breadth(states).nearest(&self.changes, start)
    }

    /// How many states lie at each distance from any start.
    pub fn level_sizes(&self, states: &States) -> Vec<u128> {
        self.breadth(states).level_sizes()
    }

    /// The outcome of a derivable strategy, or `None` if a count passes 128 bits.
    #[inline(always)]
    pub fn outcome(
        &self,
        states: &States,
        start: State,
        nearest: Option<Nearest>,
        request: Request,
    ) -> Option<Outcome> {
        let Request { strategy, goal_test, depth_limit, most_moves } = request;
        let cells = states.cells as u128;
        let Some(nearest) = nearest else {
            let all = self.changes.count as u128;
            let exhausted =
                Counts { expanded: all, generated: all * cells, frontier: 0, stored: all };
            return Some(Outcome::unsolved(
                Provenance::Derived,
                Status::Unsolvable,
                (!strategy.is_tree_search()).then_some(exhausted),
            ));
        };
        let breadth = self.breadth(states);
        let (solution, counts) = match strategy {
            Strategy::Dfs => self.depth(states).search(states, &self.changes, start, most_moves)?,
            Strategy::Dls if nearest.depth > depth_limit => {
                return Some(Outcome::unsolved(
                    Provenance::Derived,
                    Status::Cutoff,
                    Some(trees::cutoff(depth_limit, cells)?),
                ));
            }
            Strategy::Dls => {
                let (goal, moves) = self.first_within(states, start, depth_limit);
                let counts = trees::dls(&moves, depth_limit, cells)?;
                (Solution::new(goal, moves), counts)
            }
            Strategy::BfsTree => {
                let moves = breadth.moves(nearest);
                let counts = trees::bfs_tree(&moves, goal_test, cells)?;
                (Solution::new(nearest.goal, moves), counts)
            }
            Strategy::Ids => {
                let moves = breadth.moves(nearest);
                let counts = trees::ids(&moves, cells)?;
                (Solution::new(nearest.goal, moves), counts)
            }
            Strategy::Bfs | Strategy::Ucs => {
                let moves = (nearest.depth <= most_moves).then(|| breadth.moves(nearest));
                (
                    Solution { length: nearest.depth, goal: nearest.goal, moves },
                    breadth.counts(nearest, goal_test, cells as u64),
                )
            }
            _ => unreachable!("the counts of {strategy} cannot be derived"),
        };
        Some(Outcome::solved(Provenance::Derived, solution, counts))
    }

    /// The path of a depth-limited search that succeeds: at each node, the first child from
    /// which a goal is still within the limit.
    fn first_within(
        &self,
        states: &States,
        mut state: State,
        depth_limit: u32,
    ) -> (usize, Vec<Cell>) {
        let breadth = self.breadth(states);
        let mut moves = Vec::new();
        loop {
            if let Some(goal) = states.goal_number(state) {
                return (goal, moves);
            }
            let pendant = states.unpack(state);
            let left = depth_limit - moves.len() as u32 - 1;
            let is_within = |child: State| {
                left >= breadth.greatest_depth()
                    || breadth
                        .nearest(&self.changes, child)
                        .is_some_and(|nearest| nearest.depth <= left)
            };
            let mut children = (0..states.cells)
                .map(|spell| (spell, states.moved(state, &pendant, spell, Direction::Cast)));
            let (spell, child) =
                children.find(|&(_, child)| is_within(child)).expect("a goal is within the limit");
            moves.push(spell as Cell);
            state = child;
        }
    }
}

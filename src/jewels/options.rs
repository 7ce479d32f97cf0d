//! The settings that steer a search.

use super::strategy::Derivable;
use super::{Puzzle, SpellOrder, Strategy};
use crate::text::named::named_enum;

pub const MAX_DEPTH_LIMIT: u32 = 10_000;

named_enum! {
    /// How `astar` and `greedy` estimate the spells that remain.
    #[derive(Default)]
    pub enum Heuristic {
        #[default]
        Need = "need",
        Mismatch = "mismatch",
        None = "none",
        Exact = "exact",
    }
}

named_enum! {
    /// When breadth-first search tests a node for the goal.
    pub enum GoalTest {
        Generate = "generate",
        Expand = "expand",
    }
}

named_enum! {
    pub enum Method {
        Auto = "auto",
        Search = "search",
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    pub spell_order: SpellOrder,
    pub depth_limit: Option<u32>,
    pub max_nodes: u64,
    pub goal_test: Option<GoalTest>,
    pub heuristic: Heuristic,
    pub method: Method,
    /// Disables the fast path in `search/batched.rs`. It changes no result.
    pub textbook: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            spell_order: SpellOrder::default(),
            depth_limit: None,
            max_nodes: 50_000_000,
            goal_test: None,
            heuristic: Heuristic::default(),
            method: Method::Auto,
            textbook: false,
        }
    }
}

impl Options {
    /// By default, deep enough for every solvable start.
    pub fn depth_limit(&self, puzzle: &Puzzle) -> u32 {
        self.depth_limit.unwrap_or(puzzle.max_solution_length())
    }

    /// Where `derived/` can work out the strategy's counts from a solvable start. It follows every
    /// setting today; for one that it does not, this must give `Nowhere`.
    pub(crate) fn derivable(&self, strategy: Strategy) -> Derivable {
        strategy.properties().derivable
    }

    pub(crate) fn is_derivable(&self, strategy: Strategy) -> bool {
        self.derivable(strategy) != Derivable::Nowhere
    }

    pub fn goal_test(&self, strategy: Strategy) -> GoalTest {
        use Strategy::*;
        match strategy {
            Bfs => self.goal_test.unwrap_or(GoalTest::Generate),
            BfsTree => self.goal_test.unwrap_or(GoalTest::Expand),
            Bidirectional => GoalTest::Generate,
            _ => GoalTest::Expand,
        }
    }
}

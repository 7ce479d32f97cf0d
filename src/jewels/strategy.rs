//! The strategies, and the settings that steer them.

use super::Puzzle;
use crate::text::named::named_enum;

pub const MAX_DEPTH_LIMIT: u32 = 10_000;

named_enum! {
    /// A way to solve a pendant.
    #[non_exhaustive]
    pub enum Strategy {
        /// Breadth-first search that drops states already reached.
        Bfs = "bfs",
        /// Breadth-first search that keeps repeated states.
        BfsTree = "bfs-tree",
        /// Uniform-cost search.
        Ucs = "ucs",
        /// Depth-first search that drops states already expanded.
        Dfs = "dfs",
        /// Depth-limited search.
        Dls = "dls",
        /// Iterative deepening.
        Ids = "ids",
        /// Iterative deepening that casts spells in reading order only.
        IdsOrdered = "ids-ordered",
        /// Breadth-first search from the start and from the goals.
        Bidirectional = "bidirectional",
        /// A* search.
        Astar = "astar",
        /// Linear algebra, without a search.
        Algebra = "algebra",
        /// Greedy best-first search.
        Greedy = "greedy",
    }
}

impl Strategy {
    /// Whether its counts can be worked out without running it.
    pub(crate) fn is_derivable(self) -> bool {
        match self {
            Self::Bfs | Self::BfsTree | Self::Ucs | Self::Dfs | Self::Dls | Self::Ids => true,
            Self::IdsOrdered | Self::Bidirectional | Self::Astar | Self::Algebra | Self::Greedy => {
                false
            }
        }
    }

    /// Whether it keeps repeated states, and so could never prove that there is no solution.
    pub(crate) fn is_tree_search(self) -> bool {
        match self {
            Self::BfsTree | Self::Dls | Self::Ids | Self::IdsOrdered => true,
            Self::Bfs
            | Self::Ucs
            | Self::Dfs
            | Self::Bidirectional
            | Self::Astar
            | Self::Greedy
            | Self::Algebra => false,
        }
    }

    /// Whether it orders its frontier by a heuristic.
    pub(crate) fn is_informed(self) -> bool {
        use Strategy::*;
        match self {
            Astar | Greedy => true,
            Bfs | BfsTree | Ucs | Dfs | Dls | Ids | IdsOrdered | Bidirectional | Algebra => false,
        }
    }
}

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

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub depth_limit: Option<u32>,
    pub max_nodes: u64,
    pub goal_test: Option<GoalTest>,
    pub heuristic: Heuristic,
    pub method: Method,
    /// Whether searches shun the fast path of `waves.rs`. It changes no result.
    pub textbook: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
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
    /// By default, deep enough for every solvable start: no cell needs a full cycle.
    pub fn depth_limit(&self, puzzle: &Puzzle) -> u32 {
        self.depth_limit
            .unwrap_or(puzzle.board.cells() as u32 * u32::from(puzzle.jewels.count() - 1))
    }

    pub fn goal_test(&self, strategy: Strategy) -> GoalTest {
        use Strategy::*;
        match strategy {
            Bfs => self.goal_test.unwrap_or(GoalTest::Generate),
            BfsTree => self.goal_test.unwrap_or(GoalTest::Expand),
            Bidirectional => GoalTest::Generate,
            Ucs | Dfs | Dls | Ids | IdsOrdered | Astar | Algebra | Greedy => GoalTest::Expand,
        }
    }
}

//! The strategies, and the settings that steer them.

use super::{Puzzle, SpellOrder};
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
        /// Iterative deepening that casts spells in one order only.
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

/// What the rest of the program needs to know about a strategy.
#[derive(Clone, Copy)]
pub(crate) struct Properties {
    /// Its name in full, for readers who do not know the short one.
    pub title: &'static str,
    pub keeps: Keeps,
    /// Where `derived/` can work out its counts from a solvable start, without running it.
    pub derivable: Derivable,
    /// What it orders its frontier by, if it uses a heuristic.
    pub priority: Option<Priority>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Priority {
    Estimate,
    DepthAndEstimate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Derivable {
    Nowhere,
    /// On a board small enough to traverse.
    OnSmallBoards,
    Everywhere,
}

/// What a strategy holds in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keeps {
    Nothing,
    /// The current path, and the children that wait beside it.
    Path,
    /// Every node, repeated states too.
    Tree,
    /// Each state once.
    States,
    /// Each expanded state once, but repeats among those that wait.
    StatesAndRepeats,
}

impl Strategy {
    pub(crate) fn properties(self) -> Properties {
        let searched = |title, keeps| Properties {
            title,
            keeps,
            derivable: Derivable::Nowhere,
            priority: None,
        };
        let derivable = |title, keeps| Properties {
            derivable: Derivable::OnSmallBoards,
            ..searched(title, keeps)
        };
        let informed =
            |title, by| Properties { priority: Some(by), ..searched(title, Keeps::States) };
        match self {
            Self::Bfs => derivable("breadth-first", Keeps::States),
            Self::BfsTree => derivable("breadth-first, keeping repeats", Keeps::Tree),
            Self::Ucs => derivable("uniform-cost", Keeps::States),
            Self::Dfs => derivable("depth-first", Keeps::StatesAndRepeats),
            Self::Dls => derivable("depth-limited", Keeps::Path),
            Self::Ids => derivable("iterative deepening", Keeps::Path),
            Self::IdsOrdered => Properties {
                derivable: Derivable::Everywhere,
                ..searched("iterative deepening, with spells in order", Keeps::Path)
            },
            Self::Bidirectional => searched("breadth-first from both ends", Keeps::States),
            Self::Astar => informed("A*", Priority::DepthAndEstimate),
            Self::Algebra => searched("solving equations", Keeps::Nothing),
            Self::Greedy => informed("greedy best-first", Priority::Estimate),
        }
    }

    pub(crate) fn is_derivable(self) -> bool {
        self.properties().derivable != Derivable::Nowhere
    }

    /// Whether it keeps repeated states, and so could never prove that there is no solution.
    pub(crate) fn is_tree_search(self) -> bool {
        matches!(self.properties().keeps, Keeps::Path | Keeps::Tree)
    }

    pub(crate) fn is_informed(self) -> bool {
        self.properties().priority.is_some()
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

#[derive(Debug, Clone)]
pub struct Options {
    pub spell_order: SpellOrder,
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
            _ => GoalTest::Expand,
        }
    }
}

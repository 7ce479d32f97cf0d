//! The strategies and their properties.

use crate::text::named::named_enum;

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
    pub storage: Storage,
    /// Where `derived/` can work out its counts from a solvable start, without running it.
    pub derivable: Derivable,
    /// What it orders its frontier by, if it uses a heuristic.
    pub informed_priority: Option<Priority>,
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

/// What a strategy keeps in memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Nothing,
    /// The current path, and the unexpanded siblings along it.
    Path,
    /// Every node, repeated states too.
    Tree,
    /// Each state once.
    States,
    /// Each expanded state once, but with duplicates in the frontier.
    StatesAndRepeats,
}

impl Strategy {
    pub(crate) fn properties(self) -> Properties {
        let searched = |title, storage| Properties {
            title,
            storage,
            derivable: Derivable::Nowhere,
            informed_priority: None,
        };
        let derivable = |title, storage| Properties {
            derivable: Derivable::OnSmallBoards,
            ..searched(title, storage)
        };
        let informed = |title, by| Properties {
            informed_priority: Some(by),
            ..searched(title, Storage::States)
        };
        match self {
            Self::Bfs => derivable("breadth-first", Storage::States),
            Self::BfsTree => derivable("breadth-first, keeping repeats", Storage::Tree),
            Self::Ucs => derivable("uniform-cost", Storage::States),
            Self::Dfs => derivable("depth-first", Storage::StatesAndRepeats),
            Self::Dls => derivable("depth-limited", Storage::Path),
            Self::Ids => derivable("iterative deepening", Storage::Path),
            Self::IdsOrdered => Properties {
                derivable: Derivable::Everywhere,
                ..searched("iterative deepening, with spells in order", Storage::Path)
            },
            Self::Bidirectional => searched("breadth-first from both ends", Storage::States),
            Self::Astar => informed("A*", Priority::DepthAndEstimate),
            Self::Algebra => searched("solving equations", Storage::Nothing),
            Self::Greedy => informed("greedy best-first", Priority::Estimate),
        }
    }

    /// Whether it keeps repeated states, and so could never prove that there is no solution.
    pub(crate) fn is_tree_search(self) -> bool {
        matches!(self.properties().storage, Storage::Path | Storage::Tree)
    }

    pub(crate) fn is_informed(self) -> bool {
        self.properties().informed_priority.is_some()
    }
}

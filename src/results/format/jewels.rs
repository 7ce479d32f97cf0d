//! The settings and tables of a `[jewels.NAME]` experiment.

use serde::{Deserialize, Serialize};

use super::InstanceSource;
use crate::jewels::{
    Board, FirstCell, GoalTest, Heuristic, Jewels, Method, Provenance, Puzzle, SettingSource,
    SpellOrder, Status, Strategy,
};
use crate::results::{Decimal, record};
use crate::text::named::named_enum;

named_enum! {
    pub enum JewelsTable {
        Starts = "starts",
        Timings = "timings",
    }
}

named_enum! {
    pub enum Distinct {
        Symmetry = "symmetry",
    }
}

named_enum! {
    /// When `bfs` and `bfs-tree` test for the goal.
    pub enum GoalTestSetting {
        Generate = "generate",
        Expand = "expand",
        ByStrategy = "generate for bfs, expand for bfs-tree",
    }
}

impl From<Option<GoalTest>> for GoalTestSetting {
    fn from(chosen: Option<GoalTest>) -> Self {
        match chosen {
            Some(GoalTest::Generate) => Self::Generate,
            Some(GoalTest::Expand) => Self::Expand,
            None => Self::ByStrategy,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct JewelsSettings {
    pub board: String,
    pub jewels: String,
    pub wrap: bool,
    pub goal: String,
    pub strategies: Vec<Strategy>,
    pub depth_limit: u32,
    pub max_nodes: u64,
    pub goal_test: GoalTestSetting,
    #[serde(default)]
    pub heuristic: Heuristic,
    #[serde(default = "reading_order")]
    pub spell_order: String,
    pub method: Method,
    pub tables: Vec<JewelsTable>,
    pub optimal_length: Option<String>,
    pub distinct: Option<Distinct>,
    pub first_cell: Option<FirstCell>,
    pub starts: Option<Vec<String>>,
    #[serde(flatten)]
    pub coverage: InstanceSource,
}

fn reading_order() -> String {
    SpellOrder::READING.into()
}

impl JewelsSettings {
    /// `None` if the manifest is damaged.
    pub fn puzzle(&self) -> Option<Puzzle> {
        let board = Board { wrap: self.wrap, ..Board::parse(&self.board).ok()? };
        let puzzle =
            Puzzle { board, jewels: Jewels::parse(&self.jewels).ok()?, ..Puzzle::default() };
        Some(Puzzle { goal: puzzle.parse_goal(&self.goal, SettingSource::Key).ok()?, ..puzzle })
    }
}

record! {
    /// A row for each start and strategy.
    pub struct StartRow<'a> in "starts" {
        /// Start: the pendant's jewels, row by row.
        start: &'a str,
        /// Strategy: the kind of search.
        strategy: Strategy,
        /// Status: solved, unsolvable, cutoff or limit.
        status: Status,
        /// Solution found (spells).
        length: Option<u32>,
        /// Shortest solution (spells).
        optimal_length: Option<u32>,
        /// Goal: the pattern that was reached.
        goal: Option<&'a str>,
        /// Nodes expanded: the goal is not counted.
        expanded: Option<u128>,
        /// Nodes generated: the children made, repeats included.
        generated: Option<u128>,
        /// Nodes in the frontier: those waiting at the stop.
        frontier: Option<u128>,
        /// Nodes stored: those in memory at the stop.
        stored: Option<u128>,
        /// Method: whether the counts were derived or searched.
        method: Provenance,
        /// Spells: the solution, unless it has more than 100.
        moves: &'a str,
    }
}

record! {
    /// A row for each start and strategy, from really running the textbook's search.
    pub struct TimingRow<'a> in "timings" {
        start: &'a str,
        strategy: Strategy,
        optimal_length: Option<u32>,
        status: Status,
        expanded: Option<u128>,
        /// Peak of nodes stored: the most after any expansion, or at the stop.
        peak_stored: Option<u128>,
        /// Time (microseconds): the least of three runs, or one run if over 0.1 s; it depends on the machine.
        microseconds: Option<Decimal>,
    }
}

record! {
    /// A row for each strategy. Means, totals and maxima are over the solved starts.
    pub struct SummaryRow in "summary" {
        strategy: Strategy,
        /// Starts: how many were tried.
        starts: u64,
        /// Starts solved.
        solved: u64,
        /// Shortest solutions: those known to be shortest.
        optimal: u64,
        /// Unsolvable starts.
        unsolvable: u64,
        /// Starts cut off: the depth limit was reached.
        cutoff: u64,
        /// Starts given up: the limit of nodes or memory was reached.
        limit: u64,
        /// Mean solution found (spells): over the solved starts.
        mean_length: Option<Decimal>,
        /// Total nodes expanded: over the solved starts.
        total_expanded: Option<u128>,
        /// Mean nodes expanded: over the solved starts.
        mean_expanded: Option<Decimal>,
        /// Most nodes expanded: over the solved starts.
        max_expanded: Option<u128>,
        /// Mean nodes stored: over the solved starts.
        mean_stored: Option<Decimal>,
        /// Most nodes stored: over the solved starts.
        max_stored: Option<u128>,
        /// Hardest start: the first with the most nodes expanded.
        hardest: Option<String>,
        /// Margin of error: of a sample's mean nodes expanded; empty where it would often miss.
        mean_margin: Option<Decimal>,
    }
}

record! {
    /// A row for each strategy and length of the shortest solution.
    pub struct LengthRow in "by_length" {
        strategy: Strategy,
        optimal_length: Option<u32>,
        solved: u64,
        mean_length: Option<Decimal>,
        mean_expanded: Option<Decimal>,
        /// Fewest nodes expanded.
        min_expanded: Option<u128>,
        max_expanded: Option<u128>,
        mean_stored: Option<Decimal>,
        max_stored: Option<u128>,
        /// Example: the first such start.
        example: Option<String>,
    }
}

record! {
    /// A row for each strategy and budget of nodes.
    pub struct EffortRow in "effort" {
        strategy: Strategy,
        /// Budget of nodes expanded: 1, 2, 5, 10 and so on.
        expanded_up_to: u128,
        /// Starts solved within the budget.
        solved: u64,
    }
}

record! {
    /// A row for each strategy and length above 0.
    pub struct BranchingRow in "branching" {
        strategy: Strategy,
        optimal_length: u32,
        /// Mean nodes generated: over the solved starts.
        mean_generated: Option<Decimal>,
        /// Effective branching factor: that of an even tree as deep, with as many nodes generated.
        branching_factor: Option<Decimal>,
        /// Fewest nodes possible: for a program that searches and counts as this strategy does, where known.
        expanded_at_least: Option<u128>,
        /// Most nodes possible: for a program that searches and counts as this strategy does, where known.
        expanded_at_most: Option<u128>,
    }
}

record! {
    /// A row for each question of the handout and strategy, as its key shows them.
    pub struct KeyRow in "key" {
        sheet: u32,
        name: Option<String>,
        question: u32,
        start: String,
        optimal_length: Option<u32>,
        /// Solution: a shortest one, with its cells named as `first_cell` says.
        solution: Option<String>,
        strategy: Strategy,
        expanded: Option<u128>,
        generated: Option<u128>,
        expanded_at_least: Option<u128>,
        expanded_at_most: Option<u128>,
        stored: Option<u128>,
    }
    added stored;
}

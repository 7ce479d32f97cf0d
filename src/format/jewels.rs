//! The settings and tables of a `[jewels.NAME]` experiment.

use serde::{Deserialize, Serialize};

use super::Coverage;
use crate::jewels::{FirstCell, GoalTest, Heuristic, Method, Provenance, Status, Strategy};
use crate::store::{Decimal, record};
use crate::text::named::named_enum;

named_enum! {
    pub enum JewelsTable {
        Starts = "starts",
    }
}

named_enum! {
    pub enum Distinct {
        Symmetry = "symmetry",
    }
}

named_enum! {
    /// When `bfs` and `bfs-tree` test for the goal.
    pub enum GoalTests {
        Generate = "generate",
        Expand = "expand",
        ByStrategy = "generate for bfs, expand for bfs-tree",
    }
}

impl From<Option<GoalTest>> for GoalTests {
    fn from(chosen: Option<GoalTest>) -> Self {
        match chosen {
            Some(GoalTest::Generate) => Self::Generate,
            Some(GoalTest::Expand) => Self::Expand,
            None => Self::ByStrategy,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub board: String,
    pub jewels: String,
    pub wrap: bool,
    pub goal: String,
    pub strategies: Vec<Strategy>,
    pub depth_limit: u32,
    pub max_nodes: u64,
    pub goal_test: GoalTests,
    #[serde(default)]
    pub heuristic: Heuristic,
    pub method: Method,
    pub tables: Vec<JewelsTable>,
    pub optimal_length: Option<String>,
    pub distinct: Option<Distinct>,
    pub first_cell: Option<FirstCell>,
    pub starts: Option<Vec<String>>,
    #[serde(flatten)]
    pub coverage: Coverage,
}

record! {
    /// `verdict` follows if the starts came with answers.
    pub struct StartRow<'a> in "starts" {
        start: &'a str,
        strategy: Strategy,
        status: Status,
        length: Option<u32>,
        optimal_length: Option<u32>,
        goal: Option<&'a str>,
        expanded: Option<u128>,
        generated: Option<u128>,
        frontier: Option<u128>,
        stored: Option<u128>,
        method: Provenance,
        moves: &'a str,
    }
}

record! {
    pub struct SummaryRow in "summary" {
        strategy: Strategy,
        starts: u64,
        solved: u64,
        optimal: u64,
        unsolvable: u64,
        cutoff: u64,
        limit: u64,
        mean_length: Option<Decimal>,
        total_expanded: Option<u128>,
        mean_expanded: Option<Decimal>,
        max_expanded: Option<u128>,
        mean_stored: Option<Decimal>,
        max_stored: Option<u128>,
        hardest: Option<String>,
        mean_margin: Option<Decimal>,
    }
}

record! {
    pub struct LengthRow in "by_length" {
        strategy: Strategy,
        optimal_length: Option<u32>,
        solved: u64,
        mean_length: Option<Decimal>,
        mean_expanded: Option<Decimal>,
        min_expanded: Option<u128>,
        max_expanded: Option<u128>,
        mean_stored: Option<Decimal>,
        max_stored: Option<u128>,
        example: Option<String>,
    }
}

record! {
    pub struct EffortRow in "effort" {
        strategy: Strategy,
        expanded_up_to: u128,
        solved: u64,
    }
}

record! {
    /// The folders of version 0.1 lack this table.
    pub struct BranchingRow in "branching" {
        strategy: Strategy,
        optimal_length: u32,
        mean_generated: Option<Decimal>,
        branching_factor: Option<Decimal>,
        expanded_at_least: Option<u128>,
        expanded_at_most: Option<u128>,
    }
}

record! {
    /// What the handout and its key show: a row for each question and strategy.
    pub struct KeyRow in "key" {
        sheet: u32,
        name: Option<String>,
        question: u32,
        start: String,
        optimal_length: Option<u32>,
        /// Its cells are named as `first_cell` says.
        solution: Option<String>,
        strategy: Strategy,
        expanded: Option<u128>,
        generated: Option<u128>,
        expanded_at_least: Option<u128>,
        expanded_at_most: Option<u128>,
    }
}

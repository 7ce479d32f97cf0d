//! The settings and tables of a `[problems.NAME]` experiment.

use serde::{Deserialize, Serialize};

use super::InstanceSource;
use super::dice::GameRules;
use crate::results::{Decimal, record};
use crate::text::named::named_enum;

named_enum! {
    pub enum ProblemsTable {
        Problems = "problems",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProblemsSettings {
    #[serde(flatten)]
    pub game: GameRules,
    pub tables: Vec<ProblemsTable>,
    pub solvable: Option<bool>,
    pub tier: Option<String>,
    pub rating: Option<String>,
    pub solutions: Option<String>,
    pub problems: Option<Vec<String>>,
    #[serde(flatten)]
    pub coverage: InstanceSource,
}

record! {
    /// A row for each problem.
    pub struct ProblemRow in "problems" {
        dice_count: usize,
        dice: String,
        target: i64,
        solvable: bool,
        solution: Option<String>,
        codes: Option<String>,
        nearest: Option<i64>,
        /// Different solutions: not counted for more than 5 dice, unless the rules have codes.
        solutions: Option<num_bigint::BigUint>,
        /// Rating: how hard the problem is for a person; higher is harder.
        rating: Option<Decimal>,
        /// Tier: from 1, the easiest, to 5.
        tier: Option<u32>,
    }
}

record! {
    /// A row for each number of dice.
    pub struct SummaryRow in "summary" {
        dice_count: usize,
        /// Problems: how many there are.
        problems: u64,
        /// Solvable problems.
        solvable: u64,
        /// Mean rating: of the solvable problems.
        mean_rating: Option<Decimal>,
        /// Least rating.
        min_rating: Option<Decimal>,
        /// Greatest rating.
        max_rating: Option<Decimal>,
        /// Easiest dice: of the first problem with the least rating.
        easiest: Option<String>,
        /// Target of the easiest problem.
        easiest_target: Option<i64>,
        /// Hardest dice: of the first problem with the greatest rating.
        hardest: Option<String>,
        /// Target of the hardest problem.
        hardest_target: Option<i64>,
    }
}

record! {
    /// A row for each number of dice and rating that occurs.
    pub struct HistogramRow in "histogram" {
        dice_count: usize,
        rating: Decimal,
        tier: Option<u32>,
        problems: u64,
    }
}

record! {
    /// A row for each number of dice and target.
    pub struct TargetRow in "targets" {
        dice_count: usize,
        target: i64,
        problems: u64,
        /// Solvable problems.
        solvable: u64,
        mean_rating: Option<Decimal>,
    }
}

record! {
    /// A row for each question of the handout, as its key shows it.
    pub struct KeyRow in "key" {
        /// Sheet: its number in the handout.
        sheet: u32,
        /// Name: whose sheet it is.
        name: Option<String>,
        /// Question: its number on the sheet.
        question: u32,
        dice: String,
        target: i64,
        solution: Option<String>,
        codes: Option<String>,
        rating: Option<Decimal>,
        tier: Option<u32>,
    }
}

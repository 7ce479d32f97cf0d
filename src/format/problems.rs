//! The settings and tables of a `[problems.NAME]` experiment.

use serde::{Deserialize, Serialize};

use super::Coverage;
use super::dice::GameRules;
use crate::store::{Decimal, record};
use crate::text::named::named_enum;

named_enum! {
    pub enum ProblemsTable {
        Problems = "problems",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub game: GameRules,
    pub tables: Vec<ProblemsTable>,
    pub solvable: Option<bool>,
    pub tier: Option<String>,
    pub rating: Option<String>,
    pub solutions: Option<String>,
    pub problems: Option<Vec<String>>,
    #[serde(flatten)]
    pub coverage: Coverage,
}

record! {
    pub struct ProblemRow in "problems" {
        dice_count: usize,
        dice: String,
        target: i64,
        solvable: bool,
        solution: Option<String>,
        codes: Option<String>,
        nearest: Option<i64>,
        solutions: Option<num_bigint::BigUint>,
        rating: Option<Decimal>,
        tier: Option<u32>,
    }
}

record! {
    pub struct SummaryRow in "summary" {
        dice_count: usize,
        problems: u64,
        solvable: u64,
        mean_rating: Option<Decimal>,
        min_rating: Option<Decimal>,
        max_rating: Option<Decimal>,
        easiest: Option<String>,
        easiest_target: Option<i64>,
        hardest: Option<String>,
        hardest_target: Option<i64>,
    }
}

record! {
    pub struct HistogramRow in "histogram" {
        dice_count: usize,
        rating: Decimal,
        tier: Option<u32>,
        problems: u64,
    }
}

record! {
    pub struct TargetRow in "targets" {
        dice_count: usize,
        target: i64,
        problems: u64,
        solvable: u64,
        mean_rating: Option<Decimal>,
    }
}

record! {
    /// What the handout and its key show.
    pub struct KeyRow in "key" {
        sheet: u32,
        name: Option<String>,
        question: u32,
        dice: String,
        target: i64,
        solution: Option<String>,
        codes: Option<String>,
        rating: Option<Decimal>,
        tier: Option<u32>,
    }
}

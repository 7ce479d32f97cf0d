//! The settings and tables of a `[dice.NAME]` experiment.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Coverage;
use crate::dice::{Division, Grouping, Operator, Operators, Order, Preset, Rules, Usage};
use crate::store::{Decimal, record};
use crate::text::named::named_enum;

named_enum! {
    pub enum DiceTable {
        Sets = "sets",
        Problems = "problems",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(flatten)]
    pub game: GameRules,
    pub tables: BTreeSet<DiceTable>,
    pub difficulty: Option<String>,
    pub sets: Option<Vec<String>>,
    #[serde(flatten)]
    pub coverage: Coverage,
}

/// The rules, dice and targets. Numbers are written as a config would give them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameRules {
    pub rules: Preset,
    pub count: Vec<usize>,
    #[serde(flatten)]
    pub supply: SupplyText,
    pub targets: String,
    pub target_count: u32,
    pub operators: String,
    pub order: Order,
    pub grouping: Grouping,
    pub division: Division,
    #[serde(rename = "use")]
    pub usage: Usage,
    pub positive_steps: bool,
}

impl GameRules {
    pub fn to_rules(&self) -> Rules {
        let Self { order, grouping, division, usage, positive_steps, .. } = *self;
        let is_given = |operator: Operator| {
            self.operators.split(' ').any(|symbol| symbol == operator.symbol())
        };
        Rules {
            operators: Operators::of(&Operator::ALL).only(is_given),
            order,
            grouping,
            division,
            usage,
            positive_steps,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SupplyText {
    Faces(String),
    Pool(String),
}

record! {
    /// `die_1`, `die_2`, … follow.
    pub struct SetRow<'a> in "sets" {
        dice_count: usize,
        dice: &'a str,
        weight: u128,
        solvable_targets: u32,
        unsolvable_targets: u32,
        difficulty_pct: Option<Decimal>,
    }
}

record! {
    pub struct AnswerRow<'a> in "problems" {
        dice_count: usize,
        dice: &'a str,
        target: i64,
        solvable: bool,
        solution: Option<&'a str>,
        codes: Option<&'a str>,
        nearest: Option<i64>,
    }
}

record! {
    pub struct SummaryRow in "summary" {
        dice_count: usize,
        sets: u128,
        perfect_sets: u128,
        solvable_total: u128,
        unsolvable_total: u128,
        mean_difficulty_pct: Option<Decimal>,
        weighted_mean_difficulty_pct: Option<Decimal>,
        min_difficulty_pct: Option<Decimal>,
        median_difficulty_pct: Option<Decimal>,
        max_difficulty_pct: Option<Decimal>,
        easiest: Option<String>,
        hardest: Option<String>,
        mean_margin: Option<Decimal>,
    }
}

record! {
    pub struct HistogramRow in "histogram" {
        dice_count: usize,
        unsolvable_targets: u128,
        difficulty_pct: Option<Decimal>,
        sets: u128,
    }
}

record! {
    pub struct TargetRow in "targets" {
        dice_count: usize,
        target: i64,
        sets_solving: u64,
        sets_solving_pct: Option<Decimal>,
    }
}

record! {
    pub struct FaceRow in "faces" {
        dice_count: usize,
        position: usize,
        face: i64,
        sets: u64,
        mean_difficulty_pct: Option<Decimal>,
    }
}

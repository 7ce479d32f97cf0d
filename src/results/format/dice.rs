//! The settings and tables of a `[dice.NAME]` experiment.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::InstanceSource;
use crate::dice::{Division, Grouping, Operator, Operators, Order, Preset, Rules, Usage};
use crate::results::{Decimal, record};
use crate::text::named::named_enum;

named_enum! {
    pub enum DiceTable {
        Sets = "sets",
        Problems = "problems",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DiceSettings {
    #[serde(flatten)]
    pub game: GameRules,
    pub tables: BTreeSet<DiceTable>,
    pub difficulty: Option<String>,
    pub sets: Option<Vec<String>>,
    #[serde(flatten)]
    pub coverage: InstanceSource,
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
            operators: Operators::of(&Operator::ALL).filter(is_given),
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
    /// A row for each set of dice. The last columns have one die each.
    pub struct SetRow<'a> in "sets" {
        /// Dice in a set.
        dice_count: usize,
        /// Dice: the faces of the set, such as [1 2 3].
        dice: &'a str,
        /// Weight: the number of equally likely rolls or draws that give the set.
        weight: u128,
        /// Targets that the set makes.
        solvable_targets: u32,
        /// Targets with no solution.
        unsolvable_targets: u32,
        /// Difficulty (%): the share of the targets that have no solution.
        difficulty_pct: Option<Decimal>,
    }
}

record! {
    /// A row for each set and distinct target.
    pub struct AnswerRow<'a> in "problems" {
        dice_count: usize,
        dice: &'a str,
        /// Target: the number to make.
        target: i64,
        /// Solvable: 1 if there is a solution, and 0 if not.
        solvable: bool,
        /// Solution: an equation that makes the target.
        solution: Option<&'a str>,
        /// Codes: the solution's operators, if order is fixed and left to right with all dice used.
        codes: Option<&'a str>,
        /// Nearest result: given only where there is no solution.
        nearest: Option<i64>,
    }
}

record! {
    /// A row for each number of dice.
    pub struct SummaryRow in "summary" {
        dice_count: usize,
        /// Sets: how many there are.
        sets: u128,
        /// Perfect sets: those that make every target.
        perfect_sets: u128,
        /// Solvable problems: the pairs of a set and a target that have a solution.
        solvable_total: u128,
        /// Unsolvable problems: the pairs of a set and a target that have none.
        unsolvable_total: u128,
        /// Mean difficulty (%): each different set counts once.
        mean_difficulty_pct: Option<Decimal>,
        /// Mean difficulty, weighted by chance (%): each set counts by its weight.
        weighted_mean_difficulty_pct: Option<Decimal>,
        /// Least difficulty (%).
        min_difficulty_pct: Option<Decimal>,
        /// Median difficulty (%).
        median_difficulty_pct: Option<Decimal>,
        /// Greatest difficulty (%).
        max_difficulty_pct: Option<Decimal>,
        /// Easiest set: the first, if several tie.
        easiest: Option<String>,
        /// Hardest set: the first, if several tie.
        hardest: Option<String>,
        /// Margin of error: of the mean difficulty of a sample, by Student's t.
        mean_margin: Option<Decimal>,
    }
}

record! {
    /// A row for each number of dice and difficulty that occurs.
    pub struct HistogramRow in "histogram" {
        dice_count: usize,
        unsolvable_targets: u128,
        difficulty_pct: Option<Decimal>,
        sets: u128,
    }
}

record! {
    /// A row for each number of dice and distinct target.
    pub struct TargetRow in "targets" {
        dice_count: usize,
        target: i64,
        /// Sets that make the target.
        sets_solving: u64,
        /// Sets that make the target (%).
        sets_solving_pct: Option<Decimal>,
    }
}

record! {
    /// A row for each number of dice, position and face, if order is fixed.
    pub struct FaceRow in "faces" {
        dice_count: usize,
        /// Position in the row: the first die is 1.
        position: usize,
        /// Face: what the die in that position shows.
        face: i64,
        sets: u64,
        mean_difficulty_pct: Option<Decimal>,
    }
}

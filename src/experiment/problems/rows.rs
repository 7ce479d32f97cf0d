//! The long table: `problems.csv`.

use num_bigint::BigUint;

use super::group::ProblemGroup;
use crate::dice::{Answer, Bracketed, Rating, Rules};
use crate::results::Decimal;
use crate::results::format::problems::ProblemRow;

pub fn rating_cell(rating: Rating) -> Decimal {
    Decimal::from_ten_thousandths(100 * u128::from(rating.hundredths()))
}

pub struct RatedProblem<'a> {
    pub dice: &'a [i64],
    pub target: i64,
    pub rating: Option<Rating>,
    pub solutions: Option<BigUint>,
    pub key: &'a Answer,
}

impl RatedProblem<'_> {
    pub fn into_row(self, rules: &Rules, group: &ProblemGroup) -> ProblemRow {
        let Self { dice, target, rating, solutions, key } = self;
        let (equation, nearest) = key.solution_and_nearest();
        let with_codes = if rules.has_codes() { equation } else { None };
        ProblemRow {
            dice_count: dice.len(),
            dice: Bracketed(dice).to_string(),
            target,
            solvable: rating.is_some(),
            solution: equation.map(|equation| format!("{equation} = {target}")),
            codes: with_codes.map(|equation| Bracketed(&equation.codes()).to_string()),
            nearest,
            solutions,
            rating: rating.map(rating_cell),
            tier: rating.and_then(|rating| group.tier(rating)),
        }
    }
}

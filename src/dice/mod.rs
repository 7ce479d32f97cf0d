//! Math Dice: put an operator between each pair of dice so that the row equals a target.
//!
//! | word | meaning |
//! |---|---|
//! | die, face | one number in a set; a number that a die can show |
//! | set | the dice of one problem |
//! | step | one operator applied to two values |
//! | target | the value to make |
//! | difficulty | the percentage of the targets that a set cannot make |
//! | problem | a set and one target |
//! | rating | how hard a problem is: each point halves the chance of stumbling on a solution |
//! | key | the solution of a problem that an answer key shows |
//! | row | dice in fixed order, worked left to right, as in the classroom game |
//! | prefix | the first dice of a row |
//! | split | the dice on each side of an equation's last step |
//!
//! The functions here follow the classroom rules: dice keep their order and are all used,
//! operators apply left to right, and `/` and `%` truncate as in Java.
//!
//! ```
//! use puzzlelab::dice;
//!
//! let rolled = dice::roll(3, 6, 42)?;
//! assert_eq!(rolled, [3, 4, 1]);
//! let codes = dice::solve(&rolled, 13)?.expect("3 * 4 + 1");
//! assert_eq!(codes, [3, 1]);
//! assert_eq!(dice::evaluate(&rolled, &codes)?, 13);
//! # Ok::<(), dice::Error>(())
//! ```

// `solver` picks the algorithm for one set, such as `row_search` or `split_search`. `prefix_walk`
// and `suffix_tables` sweep many sets at once. `rating` scores problems; `check` marks answers.

mod answer;
mod answer_text;
mod bracketed;
mod check;
mod collector;
mod equation;
mod error;
mod game;
mod notation;
mod operator;
mod prefix_walk;
mod rating;
mod rational;
mod roll;
mod row_search;
mod rules;
mod solution_list;
mod solver;
mod space;
mod split_search;
mod suffix_tables;
mod supply;
mod targets;
mod window;

#[cfg(test)]
pub(crate) mod reference;
#[cfg(test)]
mod tests;

pub(crate) use answer::Answer;
pub(crate) use bracketed::Bracketed;
pub(crate) use check::{check, check_first};
pub(crate) use equation::{Equation, FalseClaim, Interpretation, WorkedAnswer};
pub use error::Error;
pub(crate) use game::{Game, Preset};
pub(crate) use notation::{parse_codes, parse_dice};
pub(crate) use operator::{Operator, Operators};
pub(crate) use prefix_walk::{PrefixTree, SingleSetVisitor, Visitor};
pub(crate) use rating::{Rater, Rating, Tier, Tiers};
pub(crate) use rational::Rational;
pub(crate) use roll::draw;
pub use roll::roll;
pub(crate) use row_search::{CodedAnswer, PackedCodes, coded_answers};
pub(crate) use rules::{Division, Grouping, Order, Rules, Usage};
pub(crate) use solver::Solver;
pub(crate) use space::SetSpace;
pub(crate) use suffix_tables::SuffixTables;
pub(crate) use supply::{Draw, Face, MAX_FACES, Supply};
pub(crate) use targets::{MAX_TARGETS, Targets};

/// The value of `dice` joined by the operators with these `codes`:
/// `+` 1, `-` 2, `*` 3, `/` 4, `%` 5.
///
/// # Errors
/// Unless there is one code from 1 to 5 between each pair of 1 to 100 dice, and no step divides
/// by zero or leaves 64 bits.
pub fn evaluate(dice: &[i64], codes: &[i64]) -> Result<i64, Error> {
    let value = Equation::from_codes(dice, codes)?.evaluate(&Rules::CLASSROOM)?;
    Ok(value.numerator())
}

/// The operator codes of the first solution in dictionary order, or `None` if there is none.
///
/// # Errors
/// With more than 100 dice, or if the search passes its work budget.
pub fn solve(dice: &[i64], target: i64) -> Result<Option<Vec<i64>>, Error> {
    let solver = Solver::for_dice(Rules::CLASSROOM, Targets::single(target), dice)?;
    Ok(match solver.answers(dice)?.pop() {
        Some(Answer::Solved(equation)) => Some(equation.codes()),
        _ => None,
    })
}

/// The percentage of the targets 1 to 144 that `dice` cannot make; 0 for no dice.
///
/// ```
/// assert_eq!(puzzlelab::dice::difficulty(&[1, 1, 3])?, 100.0 * 138.0 / 144.0);
/// # Ok::<(), puzzlelab::dice::Error>(())
/// ```
///
/// # Errors
/// With more than 100 dice, or if the search passes its work budget.
pub fn difficulty(dice: &[i64]) -> Result<f64, Error> {
    if dice.is_empty() {
        return Ok(0.0);
    }
    let solver = Solver::for_dice(Rules::CLASSROOM, Preset::Classroom.game().targets, dice)?;
    Ok(solver.targets().percent(solver.unsolvable(dice)?))
}

/// How hard it is to make `target` from `dice`, to hundredths, or `None` if it cannot be made.
///
/// Each further point halves the chance of stumbling on a solution, where solutions with small and
/// plain steps count for more. Ratings compare only between problems with equally many dice.
///
/// ```
/// use puzzlelab::dice::rating;
///
/// assert_eq!(rating(&[1, 2, 3], 6)?, Some(6.04));
/// assert_eq!(rating(&[1, 2, 3], 9)?, Some(7.02));
/// assert_eq!(rating(&[1, 2, 3], 20)?, None);
/// # Ok::<(), puzzlelab::dice::Error>(())
/// ```
///
/// # Errors
/// With more than 100 dice, or past the work budget, which allows about 20 six-sided dice.
pub fn rating(dice: &[i64], target: i64) -> Result<Option<f64>, Error> {
    let rater = Rater::new(Rules::CLASSROOM, &Targets::single(target), dice.len())?;
    Ok(rater.rating(dice, target)?.map(|rating| f64::from(rating.hundredths()) / 100.0))
}

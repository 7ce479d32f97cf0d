//! The error type of the dice functions.

use super::Bracketed;

/// Why a dice function gave no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is out of range, or text cannot be read. The message names the fix.
    #[error("{0}")]
    BadInput(String),
    /// The rules forbid a step, such as a division by zero.
    #[error("{0}")]
    IllegalStep(String),
    /// These dice make too many different values to examine.
    #[error(
        "the dice {} make more values than the work budget allows; use fewer dice, fewer \
         operators or smaller targets",
        Bracketed(.0)
    )]
    OverBudget(Vec<i64>),
    /// A rating takes in every equation, and these dice have too many.
    #[error(
        "the dice {} make more values than the work budget of a rating allows; use fewer dice or \
         fewer operators, or do without ratings: `dice solve` and [dice.NAME] go further",
        Bracketed(.0)
    )]
    TooManyToRate(Vec<i64>),
}

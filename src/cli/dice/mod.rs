//! The `dice` subcommands, which work on one set of dice. The puzzle itself is in `crate::dice`.

mod check;
mod difficulty;
mod eval;
mod input;
mod rate;
mod roll;
mod solve;
mod tier_cache;

use clap::Subcommand;

use super::Exit;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Roll dice, exactly as Java's `Random` would
    Roll(roll::Roll),
    /// Work out an equation, such as "1 + 2 * 3"
    Eval(eval::Eval),
    /// Find an equation that makes a target, or else the nearest miss
    Solve(solve::Solve),
    /// Say how hard it is to make a target, and show the plainest solution step by step
    Rate(rate::Rate),
    /// Mark an answer: does it make the target from these dice?
    Check(check::Check),
    /// Print the percentage of targets that the dice cannot make
    Difficulty(difficulty::Difficulty),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit> {
        match self {
            Self::Roll(roll) => roll.run(),
            Self::Eval(eval) => eval.run(),
            Self::Solve(solve) => solve.run(),
            Self::Rate(rate) => rate.run(),
            Self::Check(check) => check.run(),
            Self::Difficulty(difficulty) => difficulty.run(),
        }
    }
}

//! The `jewels` subcommands, which work on one pendant. The puzzle itself is in `crate::jewels`.

mod cast;
mod comparison;
mod input;
mod output;
mod solve;
mod trace;
mod tree;
mod tree_file;

use clap::Subcommand;

use self::cast::Cast;
use self::solve::Solve;
use super::Exit;
use crate::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Find spells that solve a pendant, and count the nodes that took
    Solve(Box<Solve>),
    /// Cast spells on a pendant, and say whether they solve it
    Cast(Cast),
}

impl Command {
    pub(super) fn run(self) -> Result<Exit> {
        match self {
            Self::Solve(solve) => solve.run(),
            Self::Cast(cast) => cast.run(),
        }
    }
}

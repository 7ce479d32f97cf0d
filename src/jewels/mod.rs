//! The jewel puzzle: cast spells until all the jewels are equal. This is pure logic, with no files
//! or printing; `experiment/jewels/` sweeps it and `cli/jewels/` prints it.
//!
//! | word | meaning |
//! |---|---|
//! | pendant | the jewels on the board, row by row: `DREREDEDR` |
//! | spell | advances one cell and its edge neighbours along the cycle D, R, E |
//! | order of spells | the order in which a search generates children; a `Spell` is an index in it |
//! | cell | a position on the board, named as in a spreadsheet: `B2` |
//! | start, goal | the pendant to solve; a pendant that counts as solved |
//! | state | a pendant as one number, its rank in dictionary order |
//! | node | a state in a search tree, with its parent, spell and depth |
//! | frontier | the nodes not yet expanded |
//! | estimate | a heuristic's lower bound on the spells from a state to a goal |
//! | step | one expansion of a node |
//! | derived | counts worked out exactly, without running the search |
//!
//! The functions here use the 3x3 pendant.
//!
//! ```
//! use puzzlelab::jewels::{self, Strategy};
//!
//! let found = jewels::solve("DREREDEDR", Strategy::Bfs)?;
//! assert_eq!(found.moves, ["B2", "B2", "C2", "B3"]);
//! assert_eq!(found.counts.expanded, 182);
//! assert_eq!(jewels::cast("DREREDEDR", &["B2"])?, "DEEEDRERR");
//! # Ok::<(), jewels::Error>(())
//! ```

mod algebra;
mod board;
mod bounds;
mod cell_sums;
mod derived;
mod heuristics;
mod marking;
mod measure;
mod notation;
mod options;
mod outcome;
mod puzzle;
mod search;
mod solver;
mod spell_order;
mod states;
mod strategy;
mod symmetry;

#[cfg(test)]
mod tests;

pub(crate) use algebra::Algebra;
pub(crate) use board::{Board, Cell};
pub(crate) use bounds::{BOUNDS_CONDITIONS, ProgramKind, branching_factor};
pub(crate) use measure::{Measurement, timed};
pub(crate) use notation::{FirstCell, SettingSource};
pub(crate) use options::{GoalTest, Heuristic, MAX_DEPTH_LIMIT, Method, Options};
pub use outcome::Counts;
pub(crate) use outcome::{Outcome, Provenance, Shortest, Status};
pub(crate) use puzzle::{Jewels, Pendant, Puzzle};
pub(crate) use search::{NodeIndex, Scratch, SearchRecord, Side, Step};
pub(crate) use solver::{Solver, Start};
pub(crate) use spell_order::SpellOrder;
pub(crate) use strategy::Priority;
pub use strategy::Strategy;
pub(crate) use symmetry::symmetric_variants;

/// The error type of this module's functions.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A pendant, cell or setting cannot be read. The message names the fix.
    #[error("{0}")]
    BadInput(String),
    /// A search would count more nodes than 128 bits hold.
    #[error(
        "{0} would count more nodes than 128 bits hold; lower depth_limit, or use a smaller board \
         or another strategy"
    )]
    CountTooLarge(Strategy),
}

/// What a search found, and what that cost.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solved {
    /// The cells to cast on, in order.
    pub moves: Vec<String>,
    /// The nodes that the search used.
    pub counts: Counts,
}

/// Solves a 3x3 pendant. Searches too large to run have their counts derived.
///
/// # Errors
/// Unless `start` is nine letters, each `D`, `R` or `E`.
pub fn solve(start: &str, strategy: Strategy) -> Result<Solved, Error> {
    let puzzle = Puzzle::default();
    let start = puzzle.parse(start)?;
    let solver = Solver::new(puzzle.clone(), Options::default());
    let outcome = solver.solve_one(&solver.start(start), strategy)?;
    let moves = outcome.solution.and_then(|solution| solution.moves);
    let (moves, counts) =
        moves.zip(outcome.counts).expect("every strategy solves every 3x3 pendant");
    Ok(Solved {
        moves: moves.into_iter().map(|cell| puzzle.board.cell_name(cell)).collect(),
        counts,
    })
}

/// The 3x3 pendant after a spell on each of `cells`.
///
/// # Errors
/// Unless `start` is a pendant and every cell is one of `A1` to `C3`.
pub fn cast(start: &str, cells: &[&str]) -> Result<String, Error> {
    let puzzle = Puzzle::default();
    let cells = puzzle.board.parse_cells(&cells.join(" "), FirstCell::A1)?;
    Ok(puzzle.letters(&puzzle.apply(&puzzle.parse(start)?, &cells)))
}

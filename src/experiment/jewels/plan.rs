//! The validated settings of a jewels experiment.

use crate::experiment::Ranges;
use crate::jewels::{FirstCell, Options, Puzzle, Strategy};
use crate::results::format::jewels::Distinct;

pub struct JewelsPlan {
    pub puzzle: Puzzle,
    pub strategies: Vec<Strategy>,
    pub options: Options,
    pub writes_starts: bool,
    pub writes_timings: bool,
    pub first_cell: FirstCell,
    pub optimal_length: Option<Ranges>,
    pub distinct: Option<Distinct>,
    /// Whether a draw takes only starts whose optimal length is known, as a spread must.
    pub needs_length: bool,
}

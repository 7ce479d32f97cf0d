//! What queries know of the puzzles' columns.

/// What ∞ means, and what to do about it.
pub const INFINITY_NOTE: [&str; 2] = [
    "∞: a search gave up, which costs more than any that finished.",
    "where = \"solved_by_all\" compares like with like.",
];

//! Parsing, formatting, escaping and sorting of user-facing text. Nothing here knows about puzzles
//! or tables; file formats are in `spreadsheet/` and `results/`.

pub mod format;
pub mod latex;
pub mod lines;
pub mod named;
pub mod order;
pub mod parse;
pub mod path;

//! Text that people type and read.

pub mod format;
pub mod latex;
pub mod lines;
pub mod named;
pub mod order;
pub mod parse;
pub mod path;

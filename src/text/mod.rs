//! Text that people type and read.

pub mod columns;
pub mod latex;
pub mod named;
pub mod order;
pub mod path;
pub mod typed;
pub mod words;

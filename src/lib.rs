//! x
mod console;
pub mod dice;
mod failure;
pub mod jewels;
mod named;
mod runner;
mod sheet;
mod store;
#[cfg(test)]
mod testing;
mod typed;
mod words;

//! Measure puzzles: how hard is each set of dice, and what does each search strategy cost?
//!
//! The library offers the two puzzles, [`dice`] and [`jewels`], and the command's entry point,
//! [`main`]. The rest is private, and data flows through it one way:
//!
//! | module | job |
//! |---|---|
//! | `cli` | arguments and printing |
//! | `pipeline` | takes a config through the steps below |
//! | `config` | TOML → a validated plan |
//! | `experiment` | a puzzle as chunks of work, rows and tallies |
//! | `runner` | chunks in parallel and in order; checkpoints and shards |
//! | `store` | the results folder |
//! | `format` | the settings and columns that each kind of experiment stores |
//! | `table` | stored tables as SQL sees them, and answers as people read them |
//! | `report` | charts, HTML and the workbook, from the store alone |
//! | `classroom` | beside that flow: class lists, deals, marks and handouts |

pub mod dice;
pub mod jewels;

mod classroom;
mod cli;
mod config;
mod experiment;
mod figure;
mod format;
mod pipeline;
mod report;
mod runner;
mod store;
mod table;

mod console;
mod contain;
mod failure;
mod sheet;
#[cfg(test)]
mod testing;
mod text;
mod verdict;

pub use cli::main;

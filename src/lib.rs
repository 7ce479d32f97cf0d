//! Measure puzzles: how hard is each set of dice, and what does each search strategy cost?
//!
//! The library offers the two puzzles, [`dice`] and [`jewels`], and the command's entry point,
//! [`main`]. The rest is private, and data flows through it one way:
//!
//! | module | job |
//! |---|---|
//! | `cli` | arguments and printing |
//! | `lists` | the class lists, lists of puzzles and files of answers that a config names |
//! | `config` | TOML → a validated plan |
//! | `experiment` | a puzzle as chunks of work, rows and tallies |
//! | `run` | takes a config through the flow; threads, checkpoints and shards |
//! | `store` | the results folder, and the row structs of its tables |
//! | `table` | stored tables as SQL sees them, and answers as people read them |
//! | `figure` | a table → a chart → SVG, PNG and PDF |
//! | `report` | findings, HTML and the workbook, from the store alone |
//! | `classroom` | round an experiment: deals, marks and handouts |

pub mod dice;
pub mod jewels;

mod classroom;
mod cli;
mod config;
mod experiment;
mod figure;
mod input;
mod query;
mod report;
mod results;
mod run;
mod sweep;
mod table;

mod console;
mod error;
mod spreadsheet;
mod statistics;
#[cfg(test)]
mod testing;
mod text;
mod verdict;

pub use cli::main;

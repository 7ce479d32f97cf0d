//! Measure puzzles: how hard is each set of dice, and what does each search strategy cost?
//!
//! The library offers the two puzzles, [`dice`] and [`jewels`], and the command's entry point,
//! [`main`]. The rest is private. Its layers are below, and `docs/architecture.md` has more.
//!
//! | layer | module | job |
//! |---|---|---|
//! | command | `cli` | arguments and printing |
//! | | `run` | takes a config through the flow |
//! | | `config` | TOML or flags → validated settings |
//! | products | `report` | findings, built-in charts, HTML and the workbook |
//! | | `classroom` | wraps an experiment, adding deals, marks and handouts |
//! | measuring | `experiment` | a puzzle as chunks of work, rows and tallies |
//! | | `sweep` | runs the chunks: threads, checkpoints and shards |
//! | analysis | `query` | SQL over stored tables |
//! | | `table` | an answer as text, HTML, Markdown or LaTeX |
//! | | `figure` | an answer as a chart: SVG, PNG and PDF |
//! | data | `results` | the folder that puzzlelab writes |
//! | | `input` | what the user's files mean: people, instances and answers |
//! | | `spreadsheet` | parses CSV and workbooks |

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

//! Answers SQL queries over the tables of a results folder.
//!
//! `results/` stores the tables and `table/` formats them for people; this folder computes. The
//! [`Catalog`] finds a [`Table`] by the name that a config gives it. A [`Question`] is compiled
//! into one `SELECT`, which `sql/` analyses and `engine/` runs in SQLite, streaming the stored CSV
//! files. The answer is again a [`Table`]. What is specific to the puzzles is in `puzzles.rs`.

mod across;
mod cache;
mod carried;
mod catalog;
mod column;
mod costs;
mod csv;
mod engine;
mod experiment_results;
mod experiment_tables;
mod factors;
mod pooling;
mod puzzles;
mod question;
mod scan;
mod select;
mod spool;
mod sql;
mod storage;
mod table;
mod table_writer;
mod value;

#[cfg(test)]
mod tests;

pub use cache::AnswerCache;
pub use catalog::{Catalog, FOLDER, table_name_in_folder};
pub use column::{Column, column_label, humanize_name};
pub use engine::{QueryMode, QueryOptions};
pub use experiment_results::ExperimentResults;
pub use experiment_tables::{Comparison, comparisons, family_table};
pub use factors::{Factor, with_unit, without_unit};
pub use pooling::{Seeds, implicit_keys, is_unordered};
pub use puzzles::{BIAS_NOTE, INFINITY_NOTE, is_bias_warning};
pub use question::{Question, answer_sql};
pub use scan::Scan;
pub use select::Select;
pub use sql::{SqlSource, Term, quote_identifier};
pub use table::Table;
pub use table_writer::TableWriter;
pub use value::{Value, decimal_exponent, format_fixed, infinity_sign};

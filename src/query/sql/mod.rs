//! The SQL front end: from text to the statement that `engine/` runs.
//!
//! `tokens` records where each token was written. `parse` runs SQLite's grammar over them,
//! `tree_builder` converts the result to a `tree`, and `resolve` binds its names. `lints`,
//! `grouping` and `rewrite` are passes over that tree, and `errors` traces SQLite's errors back to
//! the config.

mod errors;
mod functions;
mod grouping;
mod lints;
mod parse;
mod resolve;
mod rewrite;
mod terms;
mod tokens;
mod tree;
mod tree_builder;

pub use errors::{READ_ONLY_MESSAGE, explain, mixed_group_error};
pub use functions::{AS_NUMBER, FIRST, RAISE_MIXED_GROUP, REMAINDER, VALUES_DIFFER, is_allowed};
pub use grouping::{AggregateCall, GroupPlan};
pub use lints::{QUOTING_HINT, lint};
pub use parse::Statement;
pub use rewrite::{
    NATURAL_COLLATION, PhysicalPlan, RewrittenStatement, hidden_table_name, rewrite,
};
pub use terms::{Term, sort_terms};
pub use tokens::{SqlSource, SqlText, Token, quote_identifier, sql};

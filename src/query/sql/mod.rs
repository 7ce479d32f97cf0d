//! SQL from text to the statement that SQLite runs.
//!
//! `tokens` remembers where each word was typed. `parse` gives those words to SQLite's grammar, and
//! `walk` builds a `tree`, in which `resolve` says what each name refers to. The `lints`, the `grouping`
//! and the `rewrite` are walks of that tree, and `errors` traces a complaint back to the config.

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

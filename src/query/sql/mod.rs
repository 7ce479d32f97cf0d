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

pub use errors::{ONLY_READING, explain, mixed_group};
pub use functions::{AS_NUMBER, FIRST, REFUSE, REMAINDER, TWO_VALUES, is_allowed};
pub use grouping::{AggregateCall, GroupPlan};
pub use lints::{IN_DOUBLE_QUOTES, lint};
pub use parse::Statement;
pub use rewrite::{NATURAL, Rewritten, Tactics, hidden_part, rewrite};
pub use terms::{Term, sort_terms};
pub use tokens::{SqlSource, SqlText, Token, quote_identifier, sql};

//! SQL as a row of tokens. SQLite does all the parsing; the tokens serve to put a statement
//! together, to guard it against SQL's surprises, and to trace an error back to the config.

mod errors;
mod groups;
mod lints;
mod terms;
mod tokens;

pub use errors::explain;
pub use groups::{REFUSE, TWO_VALUES, guard_groups, has_aggregate, mixed_group};
pub use lints::{IN_DOUBLE_QUOTES, lint};
pub use terms::{Term, sort_terms};
pub use tokens::{Kind, Token, Written, as_typed, quoted, render, sql};

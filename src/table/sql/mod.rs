//! SQL as a row of tokens. SQLite does all the parsing; the tokens serve to put a statement
//! together, to guard it against SQL's surprises, and to trace an error back to the config.

mod clauses;
mod errors;
mod groups;
mod lints;
mod operands;
mod render;
mod terms;
mod tokens;

pub use clauses::{NATURAL, sort_naturally};
pub use errors::explain;
pub use groups::{REFUSE, TWO_VALUES, guard_groups, has_aggregate, is_only_summed_up, mixed_group};
pub use lints::{AS_NUMBER, IN_DOUBLE_QUOTES, lint};
pub use render::{REMAINDER, as_typed, render};
pub use terms::{Term, sort_terms};
pub use tokens::{Kind, Token, Written, quoted, sql};

//! Identifies the people in a table: which rows are people, which columns identify them, and how to
//! join another table to it. Knows no puzzle.

mod classify;
mod key;
mod link;
mod normalize;

pub use classify::classify_rows;
pub use key::{IdentityKey, People, Repeats, name_columns};
pub use link::{Link, links};
pub use normalize::{Normalization, normalize, strip_text_guard};

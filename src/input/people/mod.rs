//! The people in a table: which rows are nobody, what tells the others apart, and which column of
//! another table means the same people. Knows no puzzle.

mod classify;
mod key;
mod link;
mod normalize;

pub use classify::classify_rows;
pub use key::{IdentityKey, People, Repeats, name_columns};
pub use link::{Link, links};
pub use normalize::{Normalization, normalize, strip_text_guard};

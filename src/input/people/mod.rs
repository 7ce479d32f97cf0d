//! The people in a table: which rows are nobody, what tells the others apart, and which column of
//! another table means the same people. Knows no puzzle.

mod key;
mod link;
mod rows;
mod spelling;

pub use key::{IdentityKey, People, Repeats, name_columns};
pub use link::{Link, links};
pub use rows::fates;
pub use spelling::{Form, plain_value, without_text_guard};

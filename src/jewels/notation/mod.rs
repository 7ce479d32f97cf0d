//! Pendants and spells as people write them.

mod extract;
mod first_cell;
mod free_text;
mod normalize;
mod parsed_answer;
mod pendant;
mod spells;
mod tokens;

pub use extract::extract_lists;
pub use first_cell::{AxisOrder, FirstCell};
pub use free_text::FreeText;
pub use normalize::normalize;
pub use parsed_answer::ParsedAnswer;
pub use pendant::SetBy;
pub use spells::SpellList;

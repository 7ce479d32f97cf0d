//! Pendants and spells as people write them.

mod extract;
mod first_cell;
mod normalize;
mod parsed_answer;
mod passage;
mod pendant;
mod spells;
mod tokens;

pub use extract::find_lists;
pub use first_cell::{FirstCell, Order};
pub use normalize::plain;
pub use parsed_answer::Reading;
pub use passage::Passage;
pub use pendant::SetBy;
pub use spells::SpellList;

//! Parsing pendants and spells as people write them.
//!
//! `tokens` splits an answer up, and `spells` parses the tokens as one list. If the answer holds
//! more than that, `free_text` decides which tokens are cells and `extract` finds the candidate
//! lists. `parsed_answer` combines the two for marking.

mod extract;
mod first_cell;
mod free_text;
mod parsed_answer;
mod pendant;
mod spells;
mod tokens;

pub use extract::extract_lists;
pub use first_cell::{AxisOrder, FirstCell};
pub use free_text::FreeText;
pub use parsed_answer::ParsedAnswer;
pub use pendant::SettingSource;
pub use spells::SpellList;

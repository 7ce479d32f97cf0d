//! What an answer that someone handed in is worth, whatever the puzzle.

use crate::text::named::named_enum;

named_enum! {
    pub enum Verdict {
        Shortest = "shortest",
        Valid = "valid",
        Wrong = "wrong",
        Unreadable = "unreadable",
        Missing = "missing",
    }
}

/// In the note of an answer that is right in another notation than the one asked for.
pub const RIGHT_WITH: &str = "would be right with";

//! The result of marking a submitted answer, shared by both puzzles.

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Assessment {
    pub verdict: Verdict,
    /// The verdict whose points it earns.
    pub scored_as: Verdict,
    pub note: String,
    /// Whether it would be right in another notation than the one asked for.
    pub has_other_notation: bool,
}

impl Assessment {
    pub fn new(verdict: Verdict, note: impl Into<String>) -> Self {
        Self { verdict, scored_as: verdict, note: note.into(), has_other_notation: false }
    }
}

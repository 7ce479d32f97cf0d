//! The tables of an assignment, whatever its puzzle: who was dealt what, and what they earned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::store::{Checksum, Decimal, Record, record};
use crate::text::named::named_enum;
use crate::verdict::{RIGHT_WITH, Verdict};

named_enum! {
    /// What a column of a user's file is for. Its name is also the header that it has by default.
    pub enum Role {
        Id = "id",
        Name = "name",
        Start = "start",
        Dice = "dice",
        Target = "target",
        Answer = "answer",
    }
}

/// The keys that were given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<Role, Vec<String>>,
    pub encoding: Option<String>,
    /// Given only if more than 1.
    pub each: Option<u32>,
    /// Given only if true.
    pub handout: Option<bool>,
    pub answers: Option<String>,
    pub answers_checksum: Option<Checksum>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub points: BTreeMap<Verdict, String>,
}

/// In `deal.csv` and `marks.csv` a row has the roster's cells, this, the instance, and the rest.
pub const QUESTION: &str = "question";

record! {
    /// A row for each person and puzzle dealt.
    pub struct DealCells in "deal" {
        /// Enrolled: 1 while the person is on the class list.
        enrolled: bool,
    }
}

pub const ENROLLED: &str = DealCells::COLUMNS[0].0;

record! {
    /// A row for each enrolled person and puzzle, answered or not.
    pub struct MarkCells in "marks" {
        /// Answer: as it was handed in.
        answer: Option<String>,
        /// Verdict: what marking made of the answer.
        verdict: Verdict,
        /// Points: earned by the answer.
        points: Decimal,
        /// Note: why, or what to look at.
        note: Option<String>,
    }
}

record! {
    /// A row for each enrolled person. The class list's columns come first.
    pub struct ScoreCells in "scores" {
        /// Total points.
        total_points: Decimal,
    }
}

/// How a note begins if its submission is about another instance than was dealt.
pub const QUOTES_ANOTHER: &str = "quotes ";
/// How a note begins if an earlier submission would have earned more.
pub const REPLACES_BETTER: &str = "replaces an earlier answer that was ";

impl MarkCells {
    /// Whether a person should look at it, rather than trust the verdict.
    pub fn needs_an_eye(&self) -> bool {
        let note = self.note.as_deref().unwrap_or_default();
        self.verdict == Verdict::Unreadable
            || [QUOTES_ANOTHER, REPLACES_BETTER].iter().any(|start| note.starts_with(start))
            || note.contains(RIGHT_WITH)
    }
}

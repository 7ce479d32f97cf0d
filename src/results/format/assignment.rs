//! The tables of an assignment, whatever its puzzle: who was dealt what, and what they earned.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::results::{Checksum, Decimal, Record, record};
use crate::text::named::named_enum;
use crate::verdict::Verdict;

named_enum! {
    /// What a column of a user's file is for. Its name is also the header that it has by default.
    pub enum ColumnRole {
        Id = "id",
        Name = "name",
        Start = "start",
        Dice = "dice",
        Target = "target",
        Answer = "answer",
        Question = "question",
        /// The number of the attempt, or when it was made.
        Time = "time",
    }
}

/// The keys that were given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AssignmentSettings {
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<ColumnRole, Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sheet: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keep: Vec<String>,
    /// The headers of the class list's columns that the results do not keep.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub withheld: Vec<String>,
    pub encoding: Option<String>,
    /// Given only if more than 1.
    pub each: Option<u32>,
    /// Given only if true.
    pub handout: Option<bool>,
    pub answers: Option<String>,
    pub answers_checksum: Option<Checksum>,
    pub overrides: Option<String>,
    pub overrides_checksum: Option<Checksum>,
    pub gradebook: Option<String>,
    /// Given only if true.
    pub new_column: Option<bool>,
    pub out_of: Option<String>,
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
        /// Points: earned by the answer; empty if the person is excused.
        points: Option<Decimal>,
        /// Note: why, or what to look at.
        note: Option<String>,
    }
}

record! {
    /// A row for each enrolled person. The class list's columns come first.
    pub struct ScoreCells in "scores" {
        /// Total points: empty if the person is excused.
        total_points: Option<Decimal>,
    }
}

named_enum! {
    /// Why a person should look at an answer, rather than trust its verdict.
    pub enum ReviewReason {
        Unreadable = "unreadable",
        /// It is right in another notation than the one asked for.
        Notation = "notation",
        /// A spreadsheet may have made a number or a date of it.
        Spreadsheet = "spreadsheet",
        /// One of its identifiers matches nobody, or somebody else.
        Identifier = "identifier",
        /// It may be in another column, or under another question or name.
        Misplaced = "misplaced",
        QuotesAnother = "quotes-another",
        ReplacesBetter = "replaces-better",
        /// Another submission is the latest if the dates are read the other way.
        Dates = "dates",
        NotDealt = "not-dealt",
        LeftOut = "left-out",
    }
}

impl ReviewReason {
    /// Whether the person may have answered rightly, though the mark gives nothing.
    pub fn may_hide_right_answer(self) -> bool {
        matches!(self, Self::Unreadable | Self::Notation | Self::Spreadsheet | Self::Misplaced)
    }
}

record! {
    /// A row for each mark that needs a person's eye, and each submission that earns nothing.
    pub struct ReviewRow in "review" {
        /// Who: the person, or what the submission says about them.
        who: Option<String>,
        /// Question: its number on the sheet.
        question: Option<u32>,
        /// Line: of the submission, in the file of answers.
        line: Option<u64>,
        answer: Option<String>,
        verdict: Option<Verdict>,
        /// Reason: the first cause for doubt.
        reason: ReviewReason,
        note: Option<String>,
    }
}

/// Its columns are some of the class list's, and then one that the config names.
pub const GRADEBOOK: &str = "gradebook";

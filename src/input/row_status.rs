//! Whether each row of a class list or an answers file is used, and the messages that report it.

use std::collections::BTreeMap;

use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::lines::single_line;
use crate::text::parse::excerpt;

const MAX_NAMED: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowStatus {
    Used,
    /// Treated as a person, though it may be this other kind of row.
    InDoubt(Reason),
    /// A later submission of the same person counts instead.
    Replaced,
    LeftOut(Reason),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// A row of dashes or dots.
    SeparatorLine,
    Header,
    SectionTitle,
    /// Such as Canvas's "Points Possible".
    SystemRow,
    Total,
    Remark,
    /// `enrolled` is 0, in a copy of a deal.
    NotEnrolled,
    Unmatched,
    NoSuchQuestion,
}

impl RowStatus {
    pub fn is_used(self) -> bool {
        matches!(self, Self::Used | Self::InDoubt(_))
    }
}

#[derive(Default)]
pub struct Messages {
    pub notices: Vec<String>,
    pub warnings: Vec<String>,
}

/// Reports every row that was left out or is in doubt. `describe` gives a row's line number and
/// some of its text.
pub fn report(
    file: &str,
    statuses: &[RowStatus],
    describe: impl Fn(usize) -> (u64, String),
    holds_answer: impl Fn(usize) -> bool,
) -> Messages {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Topic {
        NoPerson,
        NotEnrolled,
        InDoubt,
        LostAnswer,
        Unmatched,
        NoSuchQuestion,
    }
    let mut rows_by_topic: BTreeMap<Topic, Vec<usize>> = BTreeMap::new();
    for (row, status) in statuses.iter().enumerate() {
        let topic = match status {
            RowStatus::Used | RowStatus::Replaced => continue,
            RowStatus::InDoubt(_) => Topic::InDoubt,
            RowStatus::LeftOut(Reason::Unmatched) => Topic::Unmatched,
            RowStatus::LeftOut(Reason::NoSuchQuestion) => Topic::NoSuchQuestion,
            // A second header row holds the questions' text, so no answer is lost.
            RowStatus::LeftOut(reason) if *reason != Reason::Header && holds_answer(row) => {
                Topic::LostAnswer
            }
            RowStatus::LeftOut(Reason::NotEnrolled) => Topic::NotEnrolled,
            RowStatus::LeftOut(_) => Topic::NoPerson,
        };
        rows_by_topic.entry(topic).or_default().push(row);
    }
    let mut messages = Messages::default();
    for (topic, rows) in rows_by_topic {
        let lines = format_lines(&rows, &describe);
        let [count, submissions] = ["row", "submission"].map(|noun| pluralize(rows.len(), noun));
        let Messages { notices, warnings } = &mut messages;
        match topic {
            Topic::NoPerson => notices.push(format!("Left out of {file}, as not being people: {lines}.")),
            Topic::NotEnrolled => {
                notices.push(format!("Left out of {file}, as not enrolled: {lines}."))
            }
            Topic::InDoubt => warnings.push(format!(
                "{count} of {file} may be no person, but each is taken for one: {lines}. Delete \
                 any that is not, or give it an id like the others'"
            )),
            Topic::LostAnswer => warnings.push(format!(
                "{count} of {file} with an answer will earn nothing, for want of an enrolled person's name: \
                 {lines}. If one is a person's, give it their id"
            )),
            Topic::Unmatched => warnings.push(format!(
                "{submissions} in {file} cannot be matched to one enrolled person, and will earn \
                 nothing. Correct the file, or name other columns with `columns.id`: {lines}"
            )),
            Topic::NoSuchQuestion => warnings.push(format!(
                "{submissions} in {file} will earn nothing, since the person's sheet has no such \
                 question. Correct the number, or name its column with `columns.question`: {lines}"
            )),
        }
    }
    messages
}

/// Such as `line 2 ("Ann") and line 7 ("Bo")`.
pub fn format_lines(rows: &[usize], describe: impl Fn(usize) -> (u64, String)) -> String {
    let named = rows.iter().take(MAX_NAMED).map(|&row| {
        let (line, text) = describe(row);
        format!("line {line} (\"{}\")", single_line(&excerpt(&text)))
    });
    let more = rows.len().saturating_sub(MAX_NAMED);
    join_list(named.chain((more > 0).then(|| format!("{} more", with_thousands_separators(more)))))
}

//! The fate of each submission, and so which answer counts for each question of each person.

use std::collections::HashSet;

use super::answer_columns::AnswerColumns;
use super::answer_text::is_answer;
use super::joining::{Dissent, Joined, Owner};
use super::misplaced::{
    Written, {self},
};
use super::recency::{Recency, Stamps};
use crate::classroom::Puzzles;
use crate::input::AnswerFile;
use crate::input::fate::{
    Messages, Reason, RowStatus, {self},
};
use crate::results::format::assignment::{Doubt, ReviewRow};
use crate::spreadsheet::is_blank;
use crate::spreadsheet::moment::DateOrder;
use crate::text::format::pluralize;
use crate::text::parse::excerpt;

/// The answer that counts for a question.
#[derive(Default)]
pub struct Answer {
    pub text: String,
    pub line: u64,
    /// What is wrong with its row, such as more cells than the header has.
    pub row_error: Option<String>,
    /// What its row says the instance was, if that is another.
    pub quoted: Option<String>,
    /// The answers that it replaces.
    pub earlier: Vec<String>,
    /// Doubts about whose the answer is, or whether it is the latest.
    pub doubts: Vec<(Doubt, String)>,
}

pub struct Collected {
    /// Person after person, in the order of their sheets.
    pub answers: Vec<Option<Answer>>,
    /// The submissions that earn nothing.
    pub left_out: Vec<ReviewRow>,
    pub messages: Messages,
    pub written: Vec<Written>,
}

/// A cell that answers a question.
#[derive(Clone, Copy)]
struct Entry {
    /// An index into everybody's questions, person after person.
    question: usize,
    row: usize,
    column: usize,
}

pub struct Collector<'a> {
    pub submissions: &'a AnswerFile,
    pub columns: &'a AnswerColumns,
    pub joined: &'a Joined,
    /// The places of each person's instances. `None` for a question that they were not dealt.
    pub sheets: &'a [Vec<Option<usize>>],
    pub puzzles: &'a dyn Puzzles,
    pub name_of: &'a dyn Fn(usize) -> String,
}

impl Collector<'_> {
    pub fn collect(&self) -> Collected {
        let submissions = self.submissions;
        let (mut fates, mut entries) = self.sort_out();
        let recency = Recency::read(submissions, |row| self.joined.owners[row].is_some());
        let other_reading = recency.ambiguity.as_ref().map(|(stamps, _)| {
            Vec::from_iter(
                self.by_question(&mut entries, stamps).map(|same| same[same.len() - 1].row),
            )
        });
        let dealt = self.sheets.concat();
        let mut answers = Vec::from_iter(dealt.iter().map(|_| None));
        let mut resubmitting = HashSet::new();
        let mut undecided = Vec::new();
        for (place, same) in self.by_question(&mut entries, &recency.stamps).enumerate() {
            let Some((&Entry { question, row, column }, earlier)) = same.split_last() else {
                continue;
            };
            let typed = |entry: &Entry| submissions.rows.typed(entry.row, entry.column).to_owned();
            let mut answer = Answer {
                text: submissions.rows.typed(row, column).to_owned(),
                line: submissions.rows.lines[row],
                row_error: submissions.rows.row_errors.get(&row).cloned(),
                quoted: dealt[question].and_then(|dealt| self.misquoted(row, dealt)),
                earlier: earlier.iter().map(typed).filter(|text| is_answer(text)).collect(),
                doubts: Vec::from_iter(self.dissent(row).map(|note| (Doubt::Identifier, note))),
            };
            answer.doubts.extend(self.other_doubts(same));
            if let Some(other) =
                other_reading.as_ref().map(|rows| rows[place]).filter(|&it| it != row)
            {
                let note = format!(
                    "line {} is later if day and month change places",
                    submissions.rows.lines[other]
                );
                answer.doubts.push((Doubt::Dates, note));
                undecided.push(row);
            }
            if fates[row] == RowStatus::Replaced {
                fates[row] = RowStatus::Used;
            }
            if !answer.earlier.is_empty() {
                resubmitting.extend(self.joined.owners[row].map(|it| it.person));
            }
            answers[question] = Some(answer);
        }
        let mut messages =
            fate::tell(&submissions.file, &fates, &|row| self.describe(row), &|row| {
                self.first_answer(row).is_some()
            });
        if !resubmitting.is_empty() {
            let people = pluralize(resubmitting.len(), "person");
            messages.notices.push(format!("{people} answered more than once; {}.", recency.rule));
            messages.warnings.extend(recency.warning);
        }
        undecided.dedup();
        let order = recency.ambiguity.map(|(_, order)| order);
        messages.warnings.extend(self.warnings(&entries, &dealt, &undecided, order));
        let left_out =
            fates.iter().enumerate().filter_map(|(row, &fate)| self.to_review(row, fate));
        let written = if dealt.len() <= misplaced::MAX_ITEMS { self.written() } else { Vec::new() };
        Collected { answers, left_out: left_out.collect(), messages, written }
    }

    /// Every cell that may hold an answer, with those of the answers' own columns first.
    fn written(&self) -> Vec<Written> {
        let rows = &self.submissions.rows;
        let is_other = |column: &usize| {
            !self.columns.places().contains(column)
                && !self.joined.columns.contains(column)
                && !self.submissions.order_columns.contains(column)
        };
        let others = (0..rows.table.columns.len()).filter(is_other);
        let columns = self.columns.places().iter().copied().chain(others);
        let cells = columns.flat_map(|column| (0..rows.lines.len()).map(move |row| (row, column)));
        let written = |(row, column): (usize, usize)| Written {
            text: rows.typed(row, column).to_owned(),
            person: self.joined.owners[row].map(|owner| owner.person as u32),
            line: rows.lines[row],
            header: excerpt(&rows.table.columns[column]),
            is_in_answer_column: self.columns.places().contains(&column),
        };
        let cells = cells.filter(|&(row, column)| Written::may_answer(rows.typed(row, column)));
        cells.take(10 * misplaced::MAX_ITEMS).map(written).collect()
    }

    /// Each row's fate, and the cells that may count. Their rows start as `Replaced`, and
    /// `collect` makes those that win `Used`.
    fn sort_out(&self) -> (Vec<RowStatus>, Vec<Entry>) {
        let mut firsts = vec![0];
        self.sheets.iter().for_each(|sheet| firsts.push(firsts[firsts.len() - 1] + sheet.len()));
        let mut entries = Vec::new();
        let fate = |(row, owner): (usize, &Option<Owner>)| {
            let person = match (owner, self.submissions.own_fates[row]) {
                (Some(owner), _) => owner.person,
                (
                    None,
                    RowStatus::LeftOut(reason)
                    | RowStatus::InDoubt(reason @ (Reason::Total | Reason::SystemRow)),
                ) => return RowStatus::LeftOut(reason),
                (None, _) => return RowStatus::LeftOut(Reason::Unmatched),
            };
            let before = entries.len();
            let given = self.columns.of_row(self.submissions, row).into_iter();
            let asked = given.filter(|&(question, _)| question < self.sheets[person].len());
            entries.extend(asked.map(|(question, column)| Entry {
                question: firsts[person] + question,
                row,
                column,
            }));
            if entries.len() > before {
                RowStatus::Replaced
            } else {
                RowStatus::LeftOut(Reason::NoSuchQuestion)
            }
        };
        let fates = self.joined.owners.iter().enumerate().map(fate).collect();
        (fates, entries)
    }

    /// Each question's entries, sorted so that the last is the one to mark. A row with no answer, or one that may
    /// be somebody else's, replaces no other.
    fn by_question<'e>(
        &self,
        entries: &'e mut [Entry],
        stamps: &Stamps,
    ) -> impl Iterator<Item = &'e [Entry]> + use<'e> {
        entries.sort_by_cached_key(|&Entry { question, row, .. }| {
            (question, self.first_answer(row).is_some(), !self.is_contested(row), &stamps[row], row)
        });
        entries.chunk_by(|a, b| a.question == b.question)
    }

    /// About a question whose entries are these: whether what counts has hidden something.
    fn other_doubts(&self, same: &[Entry]) -> impl Iterator<Item = (Doubt, String)> {
        let (rows, Entry { row, column, .. }) = (&self.submissions.rows, same[same.len() - 1]);
        let replaced = same.iter().filter(|it| !self.is_contested(it.row)).find_map(|it| {
            let dissent = self
                .dissent(it.row)
                .filter(|dissent| Some(dissent) != self.dissent(row).as_ref())?;
            Some(format!("replaces line {}, though {dissent}", rows.lines[it.row]))
        });
        let is_elsewhere = |other: &&usize| {
            !self.columns.places().contains(other) && is_answer(rows.typed(row, **other))
        };
        let elsewhere = (!is_answer(rows.typed(row, column)))
            .then(|| self.submissions.with_answers.iter().find(is_elsewhere));
        let elsewhere = elsewhere.flatten().map(|&other| {
            let [header, cell] = [&rows.table.columns[other], rows.typed(row, other)].map(excerpt);
            (Doubt::Misplaced, format!("is empty, but another column, `{header}`, has {cell}"))
        });
        replaced.map(|note| (Doubt::Identifier, note)).into_iter().chain(elsewhere)
    }

    fn first_answer(&self, row: usize) -> Option<&str> {
        let cells =
            self.columns.places().iter().map(|&column| self.submissions.rows.typed(row, column));
        cells.into_iter().find(|cell| is_answer(cell))
    }

    fn is_contested(&self, row: usize) -> bool {
        matches!(
            self.joined.owners[row],
            Some(Owner { dissent: Some(Dissent::NamesAnother(..)), .. })
        )
    }

    fn dissent(&self, row: usize) -> Option<String> {
        let (column, whom) = match self.joined.owners[row]?.dissent? {
            Dissent::MatchesNobody(column) => (column, "nobody's".to_owned()),
            Dissent::NamesAnother(column, None) => (column, "somebody else's".to_owned()),
            Dissent::NamesAnother(column, Some(other)) => {
                (column, format!("that of {}", (self.name_of)(other)))
            }
        };
        let table = self.submissions.table();
        let [header, cell] = [&table.columns[column], table.rows.cell(row, column)].map(excerpt);
        Some(format!("its `{header}`, {cell}, is {whom}"))
    }

    /// A row's line, and whose it says that it is.
    fn describe(&self, row: usize) -> (u64, String) {
        let rows = &self.submissions.rows;
        let cells = self.joined.columns.iter().map(|&column| rows.table.rows.cell(row, column));
        let who = Vec::from_iter(cells.filter(|cell| !is_blank(cell))).join(", ");
        (rows.lines[row], if who.is_empty() { rows.first_cell(row).to_owned() } else { who })
    }

    /// What a submission says its instance is, if that is not what was `dealt`.
    fn misquoted(&self, row: usize, dealt: usize) -> Option<String> {
        let cell = |column: &Option<usize>| {
            Some(self.submissions.table().rows.cell(row, (*column)?)).filter(|cell| !is_blank(cell))
        };
        let quoted = Vec::from_iter(self.submissions.quoted.iter().map(cell));
        let text = Vec::from_iter(quoted.iter().flatten().copied()).join(" = ");
        let own = (!text.is_empty() && self.columns.places().len() == 1)
            .then(|| self.puzzles.cells(dealt))?;
        let cells =
            Vec::from_iter(quoted.iter().zip(&own).map(|(quoted, own)| quoted.unwrap_or(own)));
        (!self.puzzles.is_spelled_by(dealt, &cells)).then_some(text)
    }

    /// About the rows that have an owner. `undecided` count only if dates are in this `order`.
    fn warnings(
        &self,
        entries: &[Entry],
        dealt: &[Option<usize>],
        undecided: &[usize],
        order: Option<DateOrder>,
    ) -> Vec<String> {
        let contested =
            Vec::from_iter((0..self.joined.owners.len()).filter(|&row| self.is_contested(row)));
        let misquotes = |entry: &&Entry| {
            dealt[entry.question].and_then(|it| self.misquoted(entry.row, it)).is_some()
        };
        let mut misquoting =
            Vec::from_iter(entries.iter().filter(misquotes).map(|entry| entry.row));
        misquoting.sort_unstable();
        let first = if order == Some(DateOrder::DayFirst) { "day" } else { "month" };
        let doubts = [
            (
                &contested[..],
                "may be somebody else's, whom another column names. Correct the file; \
                 until then such a row counts only for a person who has no other"
                    .to_owned(),
            ),
            (
                &misquoting,
                format!(
                    "will count only against what was dealt, though another `{}` is quoted",
                    self.puzzles.columns()[0].0
                ),
            ),
            (
                undecided,
                format!(
                    "will count as the latest because dates are read with the {first} \
                     first, though they may have it second. Write them as 2026-10-03, or name another \
                     column with `columns.time`"
                ),
            ),
        ];
        let warning = |(rows, doubt): &(&[usize], String)| {
            let lines = fate::name_lines(rows, &|row| self.describe(row));
            format!(
                "{} in {} {doubt}: {lines}",
                pluralize(rows.len(), "submission"),
                self.submissions.file
            )
        };
        doubts.iter().filter(|(rows, _)| !rows.is_empty()).map(warning).collect()
    }

    /// The row of `review.csv` for a submission whose answer earns nothing, and perhaps should.
    fn to_review(&self, row: usize, fate: RowStatus) -> Option<ReviewRow> {
        let note = match fate {
            RowStatus::LeftOut(Reason::Header) => return None,
            RowStatus::LeftOut(Reason::NoSuchQuestion) => {
                "the person's sheet has no such question".to_owned()
            }
            RowStatus::LeftOut(_) => "cannot be matched to one enrolled person".to_owned(),
            RowStatus::Replaced if self.is_contested(row) => self.dissent(row)?,
            _ => return None,
        };
        let (answer, (line, who)) = (self.first_answer(row)?, self.describe(row));
        Some(ReviewRow {
            who: Some(who),
            question: None,
            line: Some(line),
            answer: Some(answer.to_owned()),
            verdict: None,
            reason: Doubt::LeftOut,
            note: Some(note),
        })
    }
}

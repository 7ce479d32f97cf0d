//! Decides which submission counts for each question of each person.

use std::collections::HashSet;
use std::sync::Arc;

use super::answer_columns::AnswerColumns;
use super::answer_text::is_answer;
use super::item::Answer;
use super::misplaced::{self, AnswerCell};
use super::recency::{Recency, Timestamps};
use crate::classroom::Puzzles;
use crate::classroom::join::{Conflict, Join, Owner};
use crate::classroom::participants::Participants;
use crate::input::AnswerFile;
use crate::input::row_status::{self, Messages, Reason, RowStatus};
use crate::results::format::assignment::{ReviewReason, ReviewRow};
use crate::spreadsheet::is_blank;
use crate::spreadsheet::timestamp::DateOrder;
use crate::text::format::pluralize;
use crate::text::parse::excerpt;

pub struct CollectedAnswers {
    /// Person after person, in the order of their sheets.
    pub answers: Vec<Option<Answer>>,
    /// The submissions that earn nothing.
    pub left_out: Vec<ReviewRow>,
    pub messages: Messages,
    pub answer_cells: Vec<AnswerCell>,
}

/// A cell that answers a question.
#[derive(Clone, Copy)]
struct Candidate {
    /// An index into everybody's questions, person after person.
    question: usize,
    row: usize,
    column: usize,
}

pub struct AnswerCollector<'a> {
    pub submissions: &'a AnswerFile,
    pub columns: &'a AnswerColumns,
    pub join: &'a Join,
    /// The index of each person's instances. `None` for a question that they were not dealt.
    pub sheets: &'a [Vec<Option<usize>>],
    pub puzzles: &'a dyn Puzzles,
    pub people: &'a Participants,
}

impl AnswerCollector<'_> {
    pub fn collect(&self) -> CollectedAnswers {
        let submissions = self.submissions;
        let (mut statuses, mut candidates) = self.find_candidates();
        let recency = Recency::read(submissions, |row| self.join.owners[row].is_some());
        let winners_if_swapped = recency.ambiguity.as_ref().map(|(timestamps, _)| {
            self.by_question(&mut candidates, timestamps)
                .map(|group| group[group.len() - 1].row)
                .collect::<Vec<_>>()
        });
        let dealt = self.sheets.concat();
        let mut answers: Vec<Option<Answer>> = dealt.iter().map(|_| None).collect();
        let mut resubmitting = HashSet::new();
        let mut undecided = Vec::new();
        for (index, group) in self.by_question(&mut candidates, &recency.timestamps).enumerate() {
            let Some((&Candidate { question, row, column }, replaced)) = group.split_last() else {
                continue;
            };
            let typed = |candidate: &Candidate| {
                submissions.rows.typed(candidate.row, candidate.column).to_owned()
            };
            let mut answer = Answer {
                text: submissions.rows.typed(row, column).to_owned(),
                line: submissions.rows.lines[row],
                row_error: submissions.rows.row_errors.get(&row).cloned(),
                quoted: dealt[question].and_then(|dealt| self.misquoted(row, dealt)),
                replaced: replaced.iter().map(typed).filter(|text| is_answer(text)).collect(),
                doubts: self
                    .conflict(row)
                    .map(|note| (ReviewReason::Identifier, note))
                    .into_iter()
                    .collect(),
            };
            answer.doubts.extend(self.other_doubts(group));
            if let Some(other) =
                winners_if_swapped.as_ref().map(|rows| rows[index]).filter(|&other| other != row)
            {
                let note = format!(
                    "line {} is later if day and month change places",
                    submissions.rows.lines[other]
                );
                answer.doubts.push((ReviewReason::Dates, note));
                undecided.push(row);
            }
            if statuses[row] == RowStatus::Replaced {
                statuses[row] = RowStatus::Used;
            }
            if !answer.replaced.is_empty() {
                resubmitting.extend(self.join.owners[row].map(|owner| owner.person));
            }
            answers[question] = Some(answer);
        }
        let mut messages = row_status::report(
            &submissions.name,
            &statuses,
            |row| self.describe(row),
            |row| self.first_answer(row).is_some(),
        );
        if !resubmitting.is_empty() {
            let people = pluralize(resubmitting.len(), "person");
            messages.notices.push(format!("{people} answered more than once; {}.", recency.rule));
            messages.warnings.extend(recency.warning);
        }
        undecided.dedup();
        let order = recency.ambiguity.map(|(_, order)| order);
        messages.warnings.extend(self.warnings(&candidates, &dealt, &undecided, order));
        let left_out =
            statuses.iter().enumerate().filter_map(|(row, &status)| self.to_review(row, status));
        let answer_cells = self.answer_cells();
        CollectedAnswers { answers, left_out: left_out.collect(), messages, answer_cells }
    }

    /// Every cell that may hold an answer, with those of the answers' own columns first.
    fn answer_cells(&self) -> Vec<AnswerCell> {
        let rows = &self.submissions.rows;
        let is_other = |column: &usize| {
            !self.columns.indices().contains(column)
                && !self.join.columns.contains(column)
                && !self.submissions.order_columns.contains(column)
        };
        let others = (0..rows.table.columns.len()).filter(is_other);
        let columns = self.columns.indices().iter().copied().chain(others);
        let cells = columns.flat_map(|column| (0..rows.lines.len()).map(move |row| (row, column)));
        let headers: Vec<Arc<str>> =
            rows.table.columns.iter().map(|it| excerpt(it).into()).collect();
        let answer_cell = |(row, column): (usize, usize)| AnswerCell {
            text: rows.typed(row, column).to_owned(),
            person: self.join.owners[row].map(|owner| owner.person as u32),
            line: rows.lines[row],
            header: headers[column].clone(),
            is_in_answer_column: self.columns.indices().contains(&column),
        };
        let cells = cells.filter(|&(row, column)| AnswerCell::may_answer(rows.typed(row, column)));
        cells.take(misplaced::MAX_CELLS).map(answer_cell).collect()
    }

    /// Each row's status, and the cells that may count. Rows with such a cell start as `Replaced`,
    /// and `collect` marks the winners `Used`.
    fn find_candidates(&self) -> (Vec<RowStatus>, Vec<Candidate>) {
        let mut offsets = vec![0];
        self.sheets.iter().for_each(|sheet| offsets.push(offsets[offsets.len() - 1] + sheet.len()));
        let mut candidates = Vec::new();
        let status = |(row, owner): (usize, &Option<Owner>)| {
            let person = match (owner, self.submissions.row_statuses[row]) {
                (Some(owner), _) => owner.person,
                (
                    None,
                    RowStatus::LeftOut(reason)
                    | RowStatus::InDoubt(reason @ (Reason::Total | Reason::SystemRow)),
                ) => return RowStatus::LeftOut(reason),
                (None, _) => return RowStatus::LeftOut(Reason::Unmatched),
            };
            let before = candidates.len();
            let given = self.columns.of_row(self.submissions, row).into_iter();
            let asked = given.filter(|&(question, _)| question < self.sheets[person].len());
            candidates.extend(asked.map(|(question, column)| Candidate {
                question: offsets[person] + question,
                row,
                column,
            }));
            if candidates.len() > before {
                RowStatus::Replaced
            } else {
                RowStatus::LeftOut(Reason::NoSuchQuestion)
            }
        };
        let statuses = self.join.owners.iter().enumerate().map(status).collect();
        (statuses, candidates)
    }

    /// Groups the candidates by question, sorted so that the last of each group counts. A row with
    /// no answer, or one that may be somebody else's, sorts before the others.
    fn by_question<'e>(
        &self,
        candidates: &'e mut [Candidate],
        timestamps: &Timestamps,
    ) -> impl Iterator<Item = &'e [Candidate]> + use<'e> {
        candidates.sort_by_cached_key(|&Candidate { question, row, .. }| {
            (
                question,
                self.first_answer(row).is_some(),
                !self.is_contested(row),
                &timestamps[row],
                row,
            )
        });
        candidates.chunk_by(|a, b| a.question == b.question)
    }

    /// Doubts that the winner among one question's candidates hides another answer.
    fn other_doubts(&self, group: &[Candidate]) -> impl Iterator<Item = (ReviewReason, String)> {
        let (rows, Candidate { row, column, .. }) =
            (&self.submissions.rows, group[group.len() - 1]);
        let replaced =
            group.iter().filter(|other| !self.is_contested(other.row)).find_map(|other| {
                let conflict = self
                    .conflict(other.row)
                    .filter(|conflict| Some(conflict) != self.conflict(row).as_ref())?;
                Some(format!("replaces line {}, though {conflict}", rows.lines[other.row]))
            });
        let is_elsewhere = |other: &&usize| {
            !self.columns.indices().contains(other) && is_answer(rows.typed(row, **other))
        };
        let elsewhere = (!is_answer(rows.typed(row, column)))
            .then(|| self.submissions.columns_with_answers.iter().find(is_elsewhere));
        let elsewhere = elsewhere.flatten().map(|&other| {
            let [header, cell] = [&rows.table.columns[other], rows.typed(row, other)].map(excerpt);
            (
                ReviewReason::Misplaced,
                format!("is empty, but another column, `{header}`, has {cell}"),
            )
        });
        replaced.map(|note| (ReviewReason::Identifier, note)).into_iter().chain(elsewhere)
    }

    fn first_answer(&self, row: usize) -> Option<&str> {
        let mut cells =
            self.columns.indices().iter().map(|&column| self.submissions.rows.typed(row, column));
        cells.find(|cell| is_answer(cell))
    }

    fn is_contested(&self, row: usize) -> bool {
        matches!(
            self.join.owners[row],
            Some(Owner { conflict: Some(Conflict::NamesAnother(..)), .. })
        )
    }

    fn conflict(&self, row: usize) -> Option<String> {
        let (column, whom) = match self.join.owners[row]?.conflict? {
            Conflict::MatchesNobody(column) => (column, "nobody's".to_owned()),
            Conflict::NamesAnother(column, None) => (column, "somebody else's".to_owned()),
            Conflict::NamesAnother(column, Some(other)) => {
                (column, format!("that of {}", self.people.name_of(other)))
            }
        };
        let table = self.submissions.table();
        let [header, cell] = [&table.columns[column], table.rows.cell(row, column)].map(excerpt);
        Some(format!("its `{header}`, {cell}, is {whom}"))
    }

    /// A row's line number and identifying cells.
    fn describe(&self, row: usize) -> (u64, String) {
        let rows = &self.submissions.rows;
        let cells = self.join.columns.iter().map(|&column| rows.table.rows.cell(row, column));
        let who = cells.filter(|cell| !is_blank(cell)).collect::<Vec<_>>().join(", ");
        (rows.lines[row], if who.is_empty() { rows.first_cell(row).to_owned() } else { who })
    }

    /// The instance that a submission quotes, if that is not the one `dealt`.
    fn misquoted(&self, row: usize, dealt: usize) -> Option<String> {
        let cell = |column: &Option<usize>| {
            Some(self.submissions.table().rows.cell(row, (*column)?)).filter(|cell| !is_blank(cell))
        };
        let quoted: Vec<_> = self.submissions.quoted.iter().map(cell).collect();
        let text = quoted.iter().flatten().copied().collect::<Vec<_>>().join(" = ");
        let expected = (!text.is_empty() && self.columns.indices().len() == 1)
            .then(|| self.puzzles.cells(dealt))?;
        let cells: Vec<_> = quoted
            .iter()
            .zip(&expected)
            .map(|(quoted, expected)| quoted.unwrap_or(expected))
            .collect();
        (!self.puzzles.matches_cells(dealt, &cells)).then_some(text)
    }

    /// Warnings about matched rows. The `undecided` rows count only if dates are in this `order`.
    fn warnings(
        &self,
        candidates: &[Candidate],
        dealt: &[Option<usize>],
        undecided: &[usize],
        order: Option<DateOrder>,
    ) -> Vec<String> {
        let contested: Vec<_> =
            (0..self.join.owners.len()).filter(|&row| self.is_contested(row)).collect();
        let misquotes = |candidate: &&Candidate| {
            dealt[candidate.question]
                .and_then(|index| self.misquoted(candidate.row, index))
                .is_some()
        };
        let mut misquoting: Vec<_> =
            candidates.iter().filter(misquotes).map(|candidate| candidate.row).collect();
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
            let lines = row_status::format_lines(rows, |row| self.describe(row));
            format!(
                "{} in {} {doubt}: {lines}",
                pluralize(rows.len(), "submission"),
                self.submissions.name
            )
        };
        doubts.iter().filter(|(rows, _)| !rows.is_empty()).map(warning).collect()
    }

    /// The row of `review.csv` for a submission whose answer earns nothing, and perhaps should.
    fn to_review(&self, row: usize, status: RowStatus) -> Option<ReviewRow> {
        let note = match status {
            RowStatus::LeftOut(Reason::Header) => return None,
            RowStatus::LeftOut(Reason::NoSuchQuestion) => {
                "the person's sheet has no such question".to_owned()
            }
            RowStatus::LeftOut(_) => "cannot be matched to one enrolled person".to_owned(),
            RowStatus::Replaced if self.is_contested(row) => self.conflict(row)?,
            _ => return None,
        };
        let (answer, (line, who)) = (self.first_answer(row)?, self.describe(row));
        Some(ReviewRow {
            who: Some(who),
            question: None,
            line: Some(line),
            answer: Some(answer.to_owned()),
            verdict: None,
            reason: ReviewReason::LeftOut,
            note: Some(note),
        })
    }
}

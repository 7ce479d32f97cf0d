//! Which answer counts for each question of each person.

use std::collections::HashSet;

use super::answer_columns::AnswerColumns;
use super::joining::Joined;
use crate::classroom::instance_columns::InstanceColumns;
use crate::classroom::lists::Submissions;
use crate::experiment::SelectionContext;
use crate::experiment::population::Pick;
use crate::sheet::is_blank;
use crate::text::typed::excerpt;
use crate::text::words::{counted, some_of};

pub struct Answer {
    pub text: String,
    /// Why its row cannot be trusted to hold it.
    pub misfit: Option<String>,
    /// What its row says the instance was, if that is another.
    pub quoted: Option<String>,
    /// The answers that it replaces.
    pub earlier: Vec<String>,
}

impl Answer {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), misfit: None, quoted: None, earlier: Vec::new() }
    }

    fn replacing(self, replaced: Option<Self>) -> Self {
        let Some(Self { text, mut earlier, .. }) = replaced else { return self };
        earlier.extend(Some(text).filter(|text| !is_blank(text)));
        Self { earlier, ..self }
    }
}

/// Each person's answers, in the order of their sheet.
pub fn collect<K: InstanceColumns<Instance: PartialEq>>(
    submissions: &Submissions,
    columns: &AnswerColumns,
    joined: &Joined,
    sheets: &[&[Pick<K::Instance>]],
    kind: &K,
    context: &mut SelectionContext,
) -> Vec<Vec<Option<Answer>>> {
    let mut answers =
        Vec::from_iter(sheets.iter().map(|sheet| Vec::from_iter(sheet.iter().map(|_| None))));
    let mut doubts = Doubts::default();
    // A doubtful row must not replace one that is surely the person's own, so it goes first.
    let sure = (0..joined.owners.len()).filter(|row| !joined.contested.contains(row));
    for row in joined.contested.iter().copied().chain(sure) {
        let owner = joined.owners[row];
        let mut given = columns.of_row(submissions, row);
        given.retain(|&(question, _)| owner.is_some_and(|owner| question < sheets[owner].len()));
        let Some(owner) = owner else {
            doubts.unplaced.push(row);
            continue;
        };
        if given.is_empty() {
            doubts.unasked.push(row);
            continue;
        }
        doubts.contested.extend(joined.contested.get(&row));
        let cell = |column: usize| submissions.table.rows.cell(row, column);
        let has_answer = given.iter().any(|&(_, column)| !is_blank(cell(column)));
        for &(question, column) in &given {
            let dealt = &sheets[owner][question].instance;
            let quoted =
                (given.len() == 1).then(|| misquoted(submissions, row, dealt, kind)).flatten();
            doubts.misquoting.extend(quoted.as_ref().map(|_| row));
            let slot: &mut Option<Answer> = &mut answers[owner][question];
            if has_answer || slot.is_none() {
                let misfit = submissions.misfits.get(&row).cloned();
                let answer =
                    Answer { misfit, quoted, ..Answer::new(cell(column)) }.replacing(slot.take());
                doubts.resubmitting.extend((!answer.earlier.is_empty()).then_some(owner));
                *slot = Some(answer);
            }
        }
    }
    doubts.tell::<K>(submissions, joined, context);
    answers
}

/// What a submission says its instance is, if that is not what was `dealt`.
fn misquoted<K: InstanceColumns<Instance: PartialEq>>(
    submissions: &Submissions,
    row: usize,
    dealt: &K::Instance,
    kind: &K,
) -> Option<String> {
    let cell = |column: &Option<usize>| {
        Some(submissions.table.rows.cell(row, (*column)?)).filter(|cell| !is_blank(cell))
    };
    let quoted = Vec::from_iter(submissions.quoted.iter().map(cell));
    let text = Vec::from_iter(quoted.iter().flatten().copied()).join(" = ");
    let own = (!text.is_empty()).then(|| kind.cells(dealt))?;
    let cells = Vec::from_iter(quoted.iter().zip(&own).map(|(quoted, own)| quoted.unwrap_or(own)));
    (kind.read(&cells).ok().as_ref() != Some(dealt)).then_some(text)
}

/// The rows of submissions, and the people, that the instructor must hear about.
#[derive(Default)]
struct Doubts {
    unplaced: Vec<usize>,
    unasked: Vec<usize>,
    contested: Vec<usize>,
    misquoting: Vec<usize>,
    resubmitting: HashSet<usize>,
}

impl Doubts {
    fn tell<K: InstanceColumns>(
        &self,
        submissions: &Submissions,
        joined: &Joined,
        context: &mut SelectionContext,
    ) {
        let file = &submissions.file;
        if !self.resubmitting.is_empty() {
            context.record.notices.push(format!(
                "{} answered more than once; the submission furthest down {file} counts.",
                counted(self.resubmitting.len(), "person")
            ));
        }
        let who = |&row: &usize| {
            let name = joined.key.as_ref().map(|key| key.text(&submissions.table, row));
            format!("line {} (\"{}\")", submissions.lines[row], excerpt(&name.unwrap_or_default()))
        };
        let mut warn_of = |rows: &[usize], doubt: &str| {
            let submissions = counted(rows.len(), "submission");
            let lines = some_of(&Vec::from_iter(rows.iter().map(who)));
            let warning = || format!("{submissions} in {file} {doubt}: {lines}");
            (!rows.is_empty()).then(warning).into_iter().for_each(|it| context.warn(it));
        };
        warn_of(
            &self.unplaced,
            "cannot be matched to one enrolled person, and will earn nothing. Correct the file, or \
             name other columns with `columns.id`",
        );
        warn_of(
            &self.unasked,
            "will earn nothing, since the person's sheet has no such question. Correct the number \
             under `question`",
        );
        warn_of(
            &self.contested,
            "may be somebody else's, whom another column names. Correct the file; until then such \
             a row counts only for a person who has no other",
        );
        let instance = K::COLUMNS[0].0;
        warn_of(
            &self.misquoting,
            &format!(
                "will count only against what was dealt, though another `{instance}` is quoted"
            ),
        );
    }
}

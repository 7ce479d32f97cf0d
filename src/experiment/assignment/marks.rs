//! Each person's answer to each of their questions, and the tables of what those earn.

use rayon::prelude::*;

use super::answer_columns::AnswerColumns;
use super::joining::{self, Joined};
use super::posed::{self, Posed};
use crate::config::{Beside, Points, Submissions, Unread};
use crate::experiment::choosing::Choosing;
use crate::experiment::population::Pick;
use crate::failure::Result;
use crate::format::assignment::{MarkCells, QUOTES_ANOTHER, REPLACES_BETTER, ScoreCells};
use crate::people::People;
use crate::runner::PlannedTable;
use crate::sheet::{Table, is_blank};
use crate::store::{Decimal, Record, Rows};
use crate::text::typed::excerpt;
use crate::text::words::{counted, some_of};
use crate::verdict::Verdict;

/// What a puzzle makes of an answer.
pub struct Mark {
    pub verdict: Verdict,
    /// The verdict whose points it earns.
    pub earns: Verdict,
    pub note: String,
}

impl Mark {
    pub fn new(verdict: Verdict, note: String) -> Self {
        Self { verdict, earns: verdict, note }
    }
}

pub struct Marking<I> {
    /// A row for each person, with the columns that the tables show.
    people: Table,
    /// Person after person.
    items: Vec<Item<I>>,
}

struct Item<I> {
    person: usize,
    question: u32,
    instance: std::result::Result<I, Box<Unread>>,
    answer: Option<Answer>,
}

struct Answer {
    text: String,
    /// Why its row cannot be trusted to hold it.
    misfit: Option<String>,
    /// What its row says the instance was, if that is another.
    quoted: Option<String>,
    /// The answers that it replaces.
    earlier: Vec<String>,
}

impl<I: Clone + PartialEq + Send + Sync> Marking<I> {
    /// `marks.csv`, and `scores.csv` if people have one row each.
    pub fn planned<K: Posed>(people: &Table, items: u128, has_scores: bool) -> Vec<PlannedTable> {
        let scores = posed::planned::<ScoreCells>(people, None, people.rows.len() as u128);
        [posed::planned::<MarkCells>(people, Some(K::COLUMNS), items)]
            .into_iter()
            .chain(has_scores.then_some(scores))
            .collect()
    }

    /// The rows of a `from` file, each with its own answer. `people` are its other columns.
    pub fn row_by_row(
        people: Table,
        carried: &Table,
        beside: &Beside,
        listed: &[Pick<I>],
        questions: Vec<u32>,
    ) -> Self {
        let mut listed = listed.iter();
        let item = |(row, question): (usize, u32)| {
            let unread = beside.unread.get(&row).map(|unread| Err(Box::new(unread.clone())));
            let text = carried.rows.cell(row, beside.answer_column).to_owned();
            Some(Item {
                person: row,
                question,
                instance: unread.or_else(|| Some(Ok(listed.next()?.instance.clone())))?,
                answer: Some(Answer { text, misfit: None, quoted: None, earlier: Vec::new() }),
            })
        };
        Self { items: questions.into_iter().enumerate().filter_map(item).collect(), people }
    }

    /// `sheet_of` gives the questions of the person in a row of `people`. With `class`, submissions
    /// are joined to those rows; without, the rows are the submissions' own people.
    pub fn of_submissions<'a, K: Posed<Instance = I>>(
        people: Table,
        class: Option<&People>,
        sheet_of: impl Fn(usize) -> &'a [Pick<I>],
        submissions: &Submissions,
        kind: &K,
        choosing: &mut Choosing,
    ) -> Result<Self>
    where
        I: 'a,
    {
        let sheets = Vec::from_iter((0..people.rows.len()).map(sheet_of));
        let columns = AnswerColumns::find(
            submissions,
            sheets.iter().map(|sheet| sheet.len()).max().unwrap_or(1).max(1),
        )?;
        let joined = match class {
            Some(class) => joining::to_class(class, &people, submissions)?,
            None => among_themselves(submissions),
        };
        choosing.notices.push(format!(
            "{} Answers are read from {}.",
            joined.notice,
            columns.title(submissions)
        ));
        let mut answers =
            Vec::from_iter(sheets.iter().map(|sheet| Vec::from_iter(sheet.iter().map(|_| None))));
        let mut unplaced = Vec::new();
        let mut misquoting = Vec::new();
        let mut contested = Vec::new();
        let mut resubmitting = std::collections::HashSet::new();
        // A doubtful row must not replace one that is surely the person's own, so it goes first.
        let sure = (0..joined.owners.len()).filter(|row| !joined.contested.contains(row));
        for row in joined.contested.iter().copied().chain(sure) {
            let owner = joined.owners[row];
            let who = || {
                let name = joined
                    .key
                    .as_ref()
                    .map(|key| key.text(&submissions.table, row))
                    .unwrap_or_default();
                format!("line {} (\"{}\")", submissions.lines[row], excerpt(&name))
            };
            let mut given = columns.of_row(submissions, row);
            given
                .retain(|&(question, _)| owner.is_some_and(|owner| question < sheets[owner].len()));
            let Some(owner) = owner.filter(|_| !given.is_empty()) else {
                unplaced.push(who());
                continue;
            };
            contested.extend(joined.contested.contains(&row).then(who));
            let cell = |column: usize| submissions.table.rows.cell(row, column);
            let has_answer = given.iter().any(|&(_, column)| !is_blank(cell(column)));
            for &(question, column) in &given {
                let dealt = &sheets[owner][question].instance;
                let quoted =
                    (given.len() == 1).then(|| misquoted(submissions, row, dealt, kind)).flatten();
                misquoting.extend(quoted.as_ref().map(|_| who()));
                let slot: &mut Option<Answer> = &mut answers[owner][question];
                if has_answer || slot.is_none() {
                    let misfit = submissions.misfits.get(&row).cloned();
                    let mut earlier = Vec::new();
                    if let Some(replaced) = slot.take() {
                        earlier = replaced.earlier;
                        earlier.extend(Some(replaced.text).filter(|text| !is_blank(text)));
                    }
                    resubmitting.extend((!earlier.is_empty()).then_some(owner));
                    *slot = Some(Answer { text: cell(column).to_owned(), misfit, quoted, earlier });
                }
            }
        }
        let file = &submissions.file;
        if !resubmitting.is_empty() {
            choosing.notices.push(format!(
                "{} answered more than once; the submission furthest down {file} counts.",
                counted(resubmitting.len(), "person")
            ));
        }
        let mut warn_of = |rows: &[String], doubt: &str| {
            let submissions = counted(rows.len(), "submission");
            let warning = || format!("{submissions} in {file} {doubt}: {}", some_of(rows));
            choosing.warnings.extend((!rows.is_empty()).then(warning));
        };
        warn_of(
            &unplaced,
            "cannot be matched to one enrolled person, and will earn nothing. Correct the file, or name \
             other columns with `columns.id`",
        );
        warn_of(
            &contested,
            "may be somebody else's, whom another column names. Correct the file; until then such a row \
             counts only for a person who has no other",
        );
        let instance = K::COLUMNS[0].0;
        warn_of(
            &misquoting,
            &format!(
                "will count only against what was dealt, though another `{instance}` is quoted"
            ),
        );
        let mut items = Vec::new();
        for (person, (sheet, answers)) in sheets.into_iter().zip(answers).enumerate() {
            for (question, (pick, answer)) in (1..).zip(sheet.iter().zip(answers)) {
                items.push(Item { person, question, instance: Ok(pick.instance.clone()), answer });
            }
        }
        Ok(Self { people, items })
    }

    /// Fills the planned tables.
    pub fn write<K: Posed<Instance = I>>(
        &self,
        kind: &K,
        points: &Points,
        mark: impl Fn(&I, &str) -> Mark + Sync,
        tables: &mut [Rows],
    ) {
        let [marks, scores @ ..] = tables else { return };
        let mut totals = vec![0u128; self.people.rows.len()];
        let verdicts: Vec<Mark> = self.items.par_iter().map(|item| item.mark(&mark)).collect();
        for (item, Mark { verdict, earns, note }) in self.items.iter().zip(verdicts) {
            let earned = points.ten_thousandths(earns).into();
            totals[item.person] += earned;
            self.people.write_cells(item.person, marks);
            marks.number(item.question);
            let mut cells = item
                .instance
                .as_ref()
                .map_or_else(|unread| vec![unread.text.clone()], |instance| kind.cells(instance));
            cells.resize(K::COLUMNS.len(), String::new());
            for cell in cells {
                marks.user_text(&cell);
            }
            let answer = item.answer.as_ref().map(|answer| answer.text.clone());
            MarkCells {
                answer,
                verdict,
                points: Decimal::from_ten_thousandths(earned),
                note: Some(note),
            }
            .write(marks);
        }
        let Some(scores) = scores.first_mut() else { return };
        for (person, total) in totals.into_iter().enumerate() {
            self.people.write_cells(person, scores);
            ScoreCells { total_points: Decimal::from_ten_thousandths(total) }.write(scores);
        }
    }
}

impl<I> Item<I> {
    fn mark(&self, mark: impl Fn(&I, &str) -> Mark) -> Mark {
        let Some(answer) = &self.answer else {
            return Mark::new(Verdict::Missing, "no submission".into());
        };
        let mut marked = match (&self.instance, &answer.misfit) {
            (Err(_), _) if is_blank(&answer.text) => Mark::new(Verdict::Missing, String::new()),
            (Err(unread), _) => Mark::new(Verdict::Unreadable, unread.cause.clone()),
            (Ok(_), Some(misfit)) => Mark::new(Verdict::Unreadable, misfit.clone()),
            (Ok(instance), None) => mark(instance, &answer.text),
        };
        let earlier = self
            .instance
            .iter()
            .flat_map(|instance| answer.earlier.iter().map(|text| mark(instance, text).earns));
        if let Some(best) = earlier
            .max_by_key(|&verdict| merit(verdict))
            .filter(|&best| merit(best) > merit(marked.earns))
        {
            marked.note = format!("{REPLACES_BETTER}{best}; {}", marked.note)
                .trim_end_matches([';', ' '])
                .to_owned();
        }
        if let Some(quoted) = &answer.quoted {
            let note = format!(
                "{QUOTES_ANOTHER}{}, which was not dealt; {}",
                excerpt(quoted),
                marked.note
            );
            marked.note = note.trim_end_matches([';', ' ']).to_owned();
        }
        marked
    }
}

fn merit(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Shortest => 2,
        Verdict::Valid => 1,
        Verdict::Wrong | Verdict::Unreadable | Verdict::Missing => 0,
    }
}

fn among_themselves(submissions: &Submissions) -> Joined {
    let key = submissions.people.keys.first();
    let notice = match key {
        Some(key) => format!("People are recognised by {}.", key.title(&submissions.table)),
        None => "No column tells people apart, so each submission counts as a person's.".to_owned(),
    };
    let (_, owners) = joining::group(key, &submissions.table);
    Joined {
        owners: owners.into_iter().map(Some).collect(),
        key: key.cloned(),
        notice,
        contested: Default::default(),
    }
}

/// What a submission says its instance is, if that is not what was `dealt`.
fn misquoted<K: Posed<Instance: PartialEq>>(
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

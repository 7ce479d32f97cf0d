//! Reads `overrides`: the teacher's corrections, which take precedence over the marking.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::classroom::join::{self, Conflict, Owner};
use crate::classroom::parse_points;
use crate::classroom::participants::Participants;
use crate::error::{BadRows, Result};
use crate::input::people::{Normalization, People, Repeats, normalize};
use crate::input::{ANSWER, AnswerFile, NOTE, POINTS, WHO, question_number};
use crate::spreadsheet::{header_index, is_blank};
use crate::text::format::{pluralize, summarize_names};
use crate::text::parse::excerpt;

/// How course systems write the grade of somebody who is excused. Canvas's is first.
pub const EXCUSED: [&str; 3] = ["EX", "excused", "exempt"];

/// What the teacher gives in place of an answer's points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Award {
    /// In ten-thousandths.
    Points(u64),
    /// Excused from the whole sheet.
    Excused,
}

#[derive(Clone)]
pub struct Override {
    /// An answer to mark instead of the submitted one.
    pub answer: Option<String>,
    pub award: Option<Award>,
    /// For `marks.csv`: that the mark is corrected, and any note of the teacher's.
    pub note: String,
    /// Set if one of the row's identifiers matches nobody.
    pub doubt: Option<String>,
    pub line: u64,
    /// For a row copied from `review.csv`: the line of the submission that it was about.
    pub about_line: Option<u64>,
}

/// The overrides by person, from 0, and question, from 1. `questions` gives each person's count.
/// Fails unless every row identifies one person and question.
pub fn read(
    file: &AnswerFile,
    people: &Participants,
    questions: impl Fn(usize) -> usize,
) -> Result<HashMap<(usize, usize), Override>> {
    let table = file.table();
    let column = |name: &str| header_index(&table.columns, name);
    let [answer, points, note] = [ANSWER, POINTS, NOTE].map(column);
    let owners = owners(file, people)?;
    let read = |row: usize| {
        let cell = |column: Option<usize>| {
            Some(table.rows.cell(row, column?)).filter(|cell| !is_blank(cell))
        };
        if let Some(cause) = file.rows.row_errors.get(&row) {
            return Err(cause.clone());
        }
        let (person, doubt) = require_owner(file, row, owners[row])?;
        let award = match cell(points) {
            Some(cell) if EXCUSED.iter().any(|word| cell.eq_ignore_ascii_case(word)) => {
                Some(Award::Excused)
            }
            Some(cell) => Some(Award::Points(
                parse_points(cell).map_err(|cause| cause + ", or EX to excuse")?,
            )),
            None => None,
        };
        let question_cell =
            cell(file.question_column.map(|question| question.index).or(column("question")));
        let corrected = corrected_questions(question_cell, award, questions(person))?;
        let answer = cell(answer).and(answer).map(|column| file.rows.typed(row, column).to_owned());
        let what = match (&answer, award) {
            (Some(_), Some(_)) => "answer and points",
            (Some(_), None) => ANSWER,
            (None, Some(_)) => POINTS,
            (None, None) => {
                let columns = summarize_names(&table.columns);
                return Err(format!(
                    "this row has no `answer` and no `points`; give one. The columns are {columns}"
                ));
            }
        };
        let comment = cell(note).map(|note| format!(": {note}")).unwrap_or_default();
        let note = format!("corrected, with the {what} from {}{comment}", file.name);
        let about_line = cell(column("line")).and_then(|line| line.parse().ok());
        let line = file.rows.lines[row];
        Ok((person, corrected, Override { answer, award, note, doubt, line, about_line }))
    };
    let mut overrides = HashMap::new();
    let mut bad_rows = BadRows::default();
    for (row, &line) in file.rows.lines.iter().enumerate() {
        match read(row) {
            Ok((person, questions, correction)) => {
                let mut duplicates = questions.filter_map(|question| {
                    overrides.insert((person, question), correction.clone())
                });
                if let Some(Override { line: other, .. }) = duplicates.next() {
                    bad_rows.add(
                        &file.path,
                        line,
                        format!("line {other} corrects the same mark; remove one"),
                    );
                }
            }
            Err(cause) => bad_rows.add(&file.path, line, cause),
        }
    }
    bad_rows.finish(&file.path).map(|()| overrides)
}

/// The one person whom a row names, and any doubt about that.
fn require_owner(
    file: &AnswerFile,
    row: usize,
    owner: Option<Owner>,
) -> Result<(usize, Option<String>), String> {
    let Some(Owner { person, conflict }) = owner else {
        return Err(format!(
            "{:?} is not exactly one person of the class list; write them as it does, or for \
             namesakes add their id",
            excerpt(file.rows.first_cell(row))
        ));
    };
    match conflict {
        None => Ok((person, None)),
        Some(Conflict::MatchesNobody(column)) => {
            let (header, line) = (&file.table().columns[column], file.rows.lines[row]);
            Ok((
                person,
                Some(format!("the `{header}` on line {line} of {} is nobody's", file.name)),
            ))
        }
        Some(Conflict::NamesAnother(..)) => {
            Err("this row names two different people; correct it".into())
        }
    }
}

/// The questions that a row corrects, given its `question` cell and the person's `count` of
/// questions.
fn corrected_questions(
    question_cell: Option<&str>,
    award: Option<Award>,
    count: usize,
) -> Result<RangeInclusive<usize>, String> {
    match (award, question_cell.map(question_number)) {
        (Some(Award::Excused), Some(_)) if count > 1 => {
            Err("EX excuses from the whole sheet; leave `question` empty, or give points".into())
        }
        (Some(Award::Excused), None) => Ok(1..=count),
        (_, None) if count == 1 => Ok(1..=1),
        (_, Some(Some(question))) if (1..=count).contains(&question) => Ok(question..=question),
        _ => Err(format!(
            "this person has {}; give the number of one in a column `question`",
            pluralize(count, "question")
        )),
    }
}

/// Whom each row names: as a submission does, or as `review.csv` does under `who`.
fn owners(file: &AnswerFile, people: &Participants) -> Result<Vec<Option<Owner>>> {
    let mut owners = match &people.class {
        Some((list, class)) => join::to_class(class, list, file)?.owners,
        None => {
            let class = People::recognise(&people.table, None, None, Repeats::Forbidden);
            join::to_class(&class, &people.table, file)?.owners
        }
    };
    let Some(column) = header_index(&file.table().columns, WHO) else { return Ok(owners) };
    let mut by_name = HashMap::new();
    for person in 0..people.count() {
        let name = normalize(&people.name_of(person), Normalization::OrderedName);
        by_name.entry(name).and_modify(|only| *only = None).or_insert(Some(person));
    }
    by_name.remove("");
    for (owner, who) in owners.iter_mut().zip(file.table().rows.column(column)) {
        if let Some(&Some(person)) = by_name.get(&normalize(who, Normalization::OrderedName)) {
            let other = owner.filter(|owner| owner.person != person);
            *owner = Some(Owner {
                person,
                conflict: other.map(|_| Conflict::NamesAnother(column, None)),
            });
        }
    }
    Ok(owners)
}

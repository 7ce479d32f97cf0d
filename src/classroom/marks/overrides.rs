//! `overrides`: the teacher's own marks, which have the last word.

use std::collections::HashMap;

use super::joining::{self, Dissent, Owner};
use crate::config::parse_points;
use crate::failure::{BadRows, Result};
use crate::lists::people::People;
use crate::lists::{ANSWER, AnswerFile, NOTE, POINTS, question_number};
use crate::sheet::{Table, is_blank, place_of_header};
use crate::text::typed::excerpt;
use crate::text::words::{counted, some_of};

pub struct Override {
    /// To mark in place of the person's own.
    pub answer: Option<String>,
    /// In ten-thousandths.
    pub points: Option<u64>,
    /// For `marks.csv`: that the mark is corrected, and any note of the teacher's.
    pub note: String,
    /// Set if one of the row's identifiers matches nobody.
    pub doubt: Option<String>,
    line: u64,
}

/// By person, from 0, and question, from 1. `questions` is how many each row of `class` has.
/// Fails unless every row names one question of one person.
pub fn read(
    file: &AnswerFile,
    people: &People,
    class: &Table,
    questions: impl Fn(usize) -> usize,
) -> Result<HashMap<(usize, usize), Override>> {
    let table = file.table();
    let joined = joining::to_class(people, class, file)?;
    let column = |name: &str| place_of_header(&table.columns, name);
    let [answer, points, note] = [ANSWER, POINTS, NOTE].map(column);
    let read = |row: usize| {
        let cell =
            |column: Option<usize>| Some(table.rows.cell(row, column?)).filter(|it| !is_blank(it));
        file.rows.row_errors.get(&row).cloned().map_or(Ok(()), Err)?;
        let (person, doubt) = match joined.owners[row] {
            Some(Owner { person, dissent: None }) => (person, None),
            Some(Owner { person, dissent: Some(Dissent::MatchesNobody(column)) }) => (
                person,
                Some(format!(
                    "the `{}` on line {} of {} is nobody's",
                    table.columns[column], file.rows.lines[row], file.file
                )),
            ),
            Some(_) => return Err("this row names two different people; correct it".to_owned()),
            None => {
                return Err(format!(
                    "{:?} is not exactly one person of the class list; write them as it does, or for namesakes add their id",
                    excerpt(file.rows.first_cell(row))
                ));
            }
        };
        let written = cell(file.question_column.map(|it| it.place).or(column("question")));
        let question = written.map_or((questions(person) == 1).then_some(1), question_number);
        let question =
            question.filter(|it| (1..=questions(person)).contains(it)).ok_or_else(|| {
                let has = counted(questions(person), "question");
                format!("this person has {has}; give the number of one in a column `question`")
            })?;
        let answer = cell(answer).and(answer).map(|column| file.rows.typed(row, column).to_owned());
        let points = cell(points).map(|cell| parse_points(&cell.replacen(',', ".", 1))).transpose();
        let points = points.map_err(|it| it + ". To excuse somebody, use your course system")?;
        let what = match (&answer, points) {
            (Some(_), Some(_)) => "answer and points",
            (Some(_), None) => ANSWER,
            (None, Some(_)) => POINTS,
            (None, None) => {
                let columns = some_of(&table.columns);
                return Err(format!(
                    "this row has no `answer` and no `points`; give one. The columns are {columns}"
                ));
            }
        };
        let own = cell(note).map(|note| format!(": {note}")).unwrap_or_default();
        let note = format!("corrected, with the {what} from {}{own}", file.file);
        Ok((
            (person, question),
            Override { answer, points, note, doubt, line: file.rows.lines[row] },
        ))
    };
    let mut overrides = HashMap::new();
    let mut bad_rows = BadRows::default();
    for (row, &line) in file.rows.lines.iter().enumerate() {
        let earlier = read(row).map(|(slot, correction)| overrides.insert(slot, correction));
        let repeat = |it: Override| format!("line {} corrects the same mark; remove one", it.line);
        if let Some(cause) = earlier.map_or_else(Some, |earlier| earlier.map(repeat)) {
            bad_rows.add(&file.path, line, cause);
        }
    }
    bad_rows.finish(&file.path).map(|()| overrides)
}

//! Finds which columns of a submissions file hold the answer to which question.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::input::{AnswerFile, QuestionColumn, question_number};
use crate::spreadsheet::{header_index, letters_and_digits};
use crate::text::format::{pluralize, summarize_names};
use crate::text::parse::excerpt;

/// What numbered columns of answers are called, best first.
const STEMS: [&str; 6] = ["answer", "response", "antwort", "réponse", "respuesta", "solution"];

pub enum AnswerColumns {
    /// A row answers every question, with a column for each, in order.
    Wide(Vec<usize>),
    /// A row answers the one question that it names, as in a copy of `deal.csv`.
    Long { question: usize, answer: usize },
}

impl AnswerColumns {
    /// `questions` is how many the longest sheet has.
    pub fn find(submissions: &AnswerFile, questions: usize) -> Result<Self> {
        let table = submissions.table();
        let column_of = |header: &str| header_index(&table.columns, header);
        let given = &submissions.answer_headers;
        let named: Vec<_> = given.iter().filter_map(|header| column_of(header)).collect();
        let single = if given.is_empty() { column_of("answer") } else { named.first().copied() };
        match (single, submissions.question_column) {
            _ if questions > 1 && named.len() == questions => return Ok(Self::Wide(named)),
            (Some(answer), Some(QuestionColumn { index: column, is_given }))
                if questions > 1 || is_given =>
            {
                return Ok(Self::Long { question: column, answer });
            }
            (Some(answer), _) if questions == 1 => return Ok(Self::Wide(vec![answer])),
            _ => {}
        }
        let groups = numbered_groups(&table.columns);
        let stems = match &given[..] {
            [] => STEMS.map(String::from).to_vec(),
            _ => given
                .iter()
                .map(|header| {
                    stem_and_number(header)
                        .map_or_else(|| letters_and_digits(header), |(stem, _)| stem)
                })
                .collect(),
        };
        let is_obvious = groups.len() == 1 && given.is_empty() && questions > 1;
        let only = if is_obvious { groups.values().next() } else { None };
        let group = stems.iter().find_map(|stem| groups.get(stem)).or(only);
        match group {
            Some(group) if group.keys().copied().eq(1..=questions) => {
                Ok(Self::Wide(group.values().copied().collect()))
            }
            _ => Err(error(submissions, questions, group.map(BTreeMap::len))),
        }
    }

    /// The questions that a row answers, from 0, each with its answer's column.
    pub fn of_row(&self, submissions: &AnswerFile, row: usize) -> Vec<(usize, usize)> {
        match self {
            Self::Wide(columns) => columns.iter().copied().enumerate().collect(),
            &Self::Long { question, answer } => {
                let question = question_number(submissions.table().rows.cell(row, question));
                let index = question.and_then(|question| question.checked_sub(1));
                index.map(|index| (index, answer)).into_iter().collect()
            }
        }
    }

    pub fn indices(&self) -> &[usize] {
        match self {
            Self::Wide(columns) => columns,
            Self::Long { answer, .. } => std::slice::from_ref(answer),
        }
    }

    /// The headers, for a message.
    pub fn title(&self, submissions: &AnswerFile) -> String {
        let header = |column: usize| format!("`{}`", excerpt(&submissions.table().columns[column]));
        match self {
            Self::Wide(columns) if columns.len() > 1 => {
                format!("{} to {}", header(columns[0]), header(columns[columns.len() - 1]))
            }
            Self::Wide(columns) => header(columns[0]),
            &Self::Long { question, answer } => {
                format!("{}, for the question under {}", header(answer), header(question))
            }
        }
    }
}

/// `Response 2` as `response` and 2. The text of a question may follow the number.
fn stem_and_number(header: &str) -> Option<(String, usize)> {
    let (before, rest) = header.split_at(header.find(|c: char| c.is_ascii_digit())?);
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    // Forms follow each answer with columns such as `Answer 1 [Score]` or `Points - Answer 1`.
    let is_about_answer = ["[Score]", "[Feedback]"].iter().any(|end| header.ends_with(end))
        || ["Points - ", "Feedback - "].iter().any(|start| header.starts_with(start));
    if is_about_answer { None } else { Some((letters_and_digits(before), digits.parse().ok()?)) }
}

/// The index of each numbered column, by stem and then by number.
fn numbered_groups(headers: &[String]) -> BTreeMap<String, BTreeMap<usize, usize>> {
    let mut groups: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (column, header) in headers.iter().enumerate() {
        if let Some((stem, number)) = stem_and_number(header).filter(|(stem, _)| stem != "column") {
            groups.entry(stem).or_default().entry(number).or_insert(column);
        }
    }
    groups.retain(|_, group| group.contains_key(&1) || group.contains_key(&2));
    groups
}

fn error(submissions: &AnswerFile, questions: usize, numbered: Option<usize>) -> Error {
    let AnswerFile { name: file, label, answer_headers, .. } = submissions;
    let table = submissions.table();
    let cause = match (numbered, &answer_headers[..]) {
        (Some(numbered), _) => format!(
            "{file} has {} of answers, but each person has {}",
            pluralize(numbered, "numbered column"),
            pluralize(questions, "question")
        ),
        (None, []) if questions == 1 => format!("{file} has no column `answer`"),
        (None, []) => format!("{file} has no columns `answer 1` to `answer {questions}`"),
        (None, _) => {
            format!("`columns.answer` does not name {} of {file}", pluralize(questions, "column"))
        }
    };
    let fix = match (questions, submissions.likely_answer_column) {
        (1, Some(column)) => {
            format!("set columns = {{ answer = {:?} }}, if that is the one", table.columns[column])
        }
        (1, None) => "name the column with columns = { answer = \"...\" }".to_owned(),
        _ => "list their headers, in order, with columns = { answer = [\"...\", \"...\"] }. If a \
             row answers one question, give its number in a column `question`, or set columns = { \
             question = \"...\", answer = \"...\" }"
            .to_owned(),
    };
    Error::at(label, format!("{cause}; {fix}. Its columns are {}", summarize_names(&table.columns)))
}

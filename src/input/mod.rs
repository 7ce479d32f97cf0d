//! Interprets the files that a config names (`from`, `answers` and `overrides`): which rows are
//! people, which columns identify them, and which hold instances or answers.
//!
//! `spreadsheet/` only parses such a file into rows of text; this folder gives them their meaning.
//! It writes nothing: the files that puzzlelab produces belong to `results/`.

mod answers_file;
mod columns;
mod file;
mod from_file;
mod instances;
mod kept_columns;
mod lints;
mod notation;
pub mod people;
pub mod row_status;
mod sheet_selector;

pub use answers_file::{
    ANSWER, AnswerFile, LINE, NOTE, POINTS, QuestionColumn, WHO, question_number,
};
pub use columns::ColumnMapping;
pub use file::{NamedFile, ReadOptions};
pub use from_file::{ClassList, FromFile, InlineAnswers};
pub use instances::UnreadableInstance;
pub use kept_columns::is_course_column;
pub use notation::Notation;
pub use sheet_selector::SheetSelector;

use std::fmt::Display;

use crate::error::Error;

/// A setting's value, with its key and location for messages.
pub struct Labelled<T> {
    pub value: T,
    pub label: String,
}

impl<T> Labelled<T> {
    pub fn error(&self, message: impl Display) -> Error {
        Error::at(&self.label, message)
    }

    pub fn warning(&self, message: impl Display) -> String {
        format!("{}: {message}", self.label)
    }
}

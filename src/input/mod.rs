//! The files that a config names: `from`, with instances or people or both, `answers` and
//! `overrides`.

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
pub use columns::Columns;
pub use file::{NamedFile, ReadOptions};
pub use from_file::{Class, FromFile, InlineAnswers};
pub use instances::UnreadableInstance;
pub use kept_columns::is_course_column;
pub use notation::Notation;
pub use sheet_selector::SheetKey;

use std::fmt::Display;

use crate::error::Error;

/// A setting's value, with its key and its place for messages.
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

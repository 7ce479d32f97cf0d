//! The files that a config names: `from`, with instances or people or both, `answers` and
//! `overrides`.

mod answers_file;
mod columns;
mod doubts;
pub mod fate;
mod from_file;
mod input;
mod instances;
mod kept_columns;
mod notation;
pub mod people;
mod sheet_key;

pub use answers_file::{
    ANSWER, AnswerFile, LINE, NOTE, POINTS, QuestionColumn, WHO, question_number,
};
pub use columns::Columns;
pub use from_file::{Class, FromFile, InlineAnswers};
pub use input::{NamedFile, ReadOptions};
pub use instances::UnreadableInstance;
pub use kept_columns::is_about_course;
pub use notation::Notation;
pub use sheet_key::SheetKey;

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

//! The files that a config names: `from`, with instances or people or both, and `answers`.

mod answers_file;
mod columns;
mod doubts;
mod from_file;
mod input;
mod instances;
mod sheet_key;

pub use answers_file::{AnswerFile, QuestionColumn, question_number};
pub use columns::Columns;
pub use from_file::{Class, FromFile, InlineAnswers};
pub use input::{Reading, read_encoding};
pub use instances::Unread;
pub use sheet_key::SheetKey;

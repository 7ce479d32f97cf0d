//! Formats tables for people: as terminal text, HTML, Markdown or LaTeX.
//!
//! `query/` computes a table's rows, `results/` stores them as CSV, and `spreadsheet/` reads users'
//! files. This folder only presents rows. A [`Layout`] decides headers, digits and emphasis, and a
//! [`Listing`] holds the formatted cells, which one file for each format renders. A [`TableSpec`]
//! is a config's `[table.NAME]`.

mod digits;
mod html;
mod latex;
mod latex_values;
mod layout;
mod listing;
mod markdown;
mod number;
mod spec;
mod style;
mod terminal;

pub use digits::NumberFormat;
pub use layout::{DisplayCell, Layout};
pub use listing::Listing;
pub use number::Number;
pub use spec::{NO_ROWS_WARNING, TableFormat, TableSpec, UserTable, csv_path};
pub use style::{Labels, PerColumn, Style};

pub use crate::query::{FOLDER, INFINITY_NOTE};

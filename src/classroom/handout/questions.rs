//! What a handout needs to know about a kind of puzzle.

use maud::Markup;

use super::layout::GridOption;
use crate::results::ReadRecord;

/// A row of `key.csv`.
pub trait KeyRecord: ReadRecord {
    fn sheet(&self) -> u32;
    fn name(&self) -> Option<&str>;
    fn question(&self) -> u32;
}

pub trait Questions {
    type Row: KeyRecord;

    /// A die or a jewel is made no smaller than this to save a page.
    const MIN_UNIT_MM: f64;

    /// SVG shapes that the questions refer to.
    fn symbols(&self) -> Markup;
    /// In plain words, and with no example that could be somebody's solution.
    fn rules(&self) -> Markup;
    fn rules_mm(&self) -> f64;
    /// The possible layouts, from one column upwards.
    fn grids(&self, rows: &[&Self::Row]) -> Vec<GridOption>;
    /// A question as printed, with room to write and nothing of the solution.
    fn question(&self, row: &Self::Row) -> Markup;

    fn key_notes(&self) -> Markup;
    /// The first heading is that of the question number.
    fn key_headings(&self) -> Vec<&'static str>;
    /// The cells under the other headings, from all the rows of one question.
    fn key_cells(&self, rows: &[Self::Row]) -> Markup;
}

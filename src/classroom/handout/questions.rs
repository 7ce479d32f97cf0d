//! What a handout needs to know about a kind of puzzle.

use maud::Markup;

use crate::store::ReadRecord;

/// The height that a page of A4 or Letter has left below its heading and the rules.
pub const ROOM_MM: f64 = 172.0;
pub const WIDTH_MM: f64 = 178.0;

/// A row of `key.csv`.
pub trait KeyRecord: ReadRecord {
    fn sheet(&self) -> u32;
    fn name(&self) -> Option<&str>;
    fn question(&self) -> u32;
}

/// How a sheet's questions fill its page.
pub struct Layout {
    pub columns: usize,
    /// The side of one die or jewel.
    pub unit_mm: f64,
}

pub trait Questions {
    type Row: KeyRecord;

    /// SVG shapes that the questions refer to.
    fn symbols(&self) -> Markup;
    /// In plain words, and with no example that could be somebody's solution.
    fn rules(&self) -> Markup;
    fn layout(&self, posed: &[&Self::Row]) -> Layout;
    /// With room to write, and nothing of the solution.
    fn question(&self, row: &Self::Row) -> Markup;

    fn key_notes(&self) -> Markup;
    /// The first is that of the question's number.
    fn key_headings(&self) -> Vec<&'static str>;
    /// The cells under the other headings, from all the rows of one question.
    fn key_cells(&self, rows: &[Self::Row]) -> Markup;
}

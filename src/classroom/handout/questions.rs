//! What a handout needs to know about a kind of puzzle.

use maud::Markup;
use unicode_width::UnicodeWidthStr;

use crate::store::ReadRecord;

/// The height that a page of A4 or Letter has left below its heading and the rules.
const ROOM_MM: f64 = 168.0;
pub const WIDTH_MM: f64 = 178.0;

/// The height that is left for the questions, below the teacher's own paragraph.
pub fn room_mm(instructions: Option<&str>) -> f64 {
    const LINE_MM: f64 = 5.2;
    const LINE_LETTERS: usize = 85;
    let lines = instructions.into_iter().flat_map(str::lines);
    let lines: usize = lines.map(|line| line.width().div_ceil(LINE_LETTERS).max(1)).sum();
    (ROOM_MM - LINE_MM * lines as f64).max(ROOM_MM / 3.0)
}

/// A row of `key.csv`.
pub trait KeyRecord: ReadRecord {
    fn sheet(&self) -> u32;
    fn name(&self) -> Option<&str>;
    fn question(&self) -> u32;
}

/// How a sheet's questions fill its page.
pub struct SheetLayout {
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
    fn layout(&self, posed: &[&Self::Row], room_mm: f64) -> SheetLayout;
    /// A question as printed, with room to write and nothing of the solution.
    fn question(&self, row: &Self::Row) -> Markup;

    fn key_notes(&self) -> Markup;
    /// The first is that of the question's number.
    fn key_headings(&self) -> Vec<&'static str>;
    /// The cells under the other headings, from all the rows of one question.
    fn key_cells(&self, rows: &[Self::Row]) -> Markup;
}

//! The formatting that changes what a cell means to its reader.

use calamine::Dimensions;
use rustc_hash::FxHashMap;

/// The maximum length of an Excel number format.
const MAX_PADDED_DIGITS: usize = 255;

/// A row and a column, from 0.
pub type CellPosition = (u32, u32);

#[derive(Default)]
pub struct CellStyles {
    pub formats: FxHashMap<CellPosition, NumberFormat>,
    /// The last row of each merged cell, by its top left corner.
    pub merged: FxHashMap<CellPosition, u32>,
}

impl CellStyles {
    pub fn with_merged(cells: Vec<Dimensions>) -> Self {
        let merged = cells.into_iter().map(|Dimensions { start, end }| (start, end.0)).collect();
        Self { merged, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub enum NumberFormat {
    /// Such as `00000`, with its number of digits.
    Padded(usize),
    Percent,
}

impl NumberFormat {
    /// Parses one of Excel's format codes.
    pub fn from_code(code: &str) -> Option<Self> {
        let code = printed_part(code);
        if code.ends_with('%') && !code.ends_with("\\%") {
            return Some(Self::Percent);
        }
        Self::padded(code.len()).filter(|_| code.bytes().all(|byte| byte == b'0'))
    }

    pub fn padded(digits: usize) -> Option<Self> {
        (2..=MAX_PADDED_DIGITS).contains(&digits).then_some(Self::Padded(digits))
    }
}

/// A format code's section for positive numbers, without its spacing, language and colour.
fn printed_part(code: &str) -> String {
    let mut printed = String::new();
    let mut characters = code.chars();
    while let Some(character) = characters.next() {
        match character {
            ';' => break,
            // `_` leaves a space as wide as the next character.
            '_' => _ = characters.next(),
            '[' => _ = characters.find(|&character| character == ']'),
            _ => printed.push(character),
        }
    }
    printed.replace("\\ ", "").trim().to_owned()
}

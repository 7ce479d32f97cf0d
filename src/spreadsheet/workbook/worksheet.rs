//! A sheet's cells as rows of text, as a CSV export would have them.

use std::collections::{BTreeMap, HashMap};

use calamine::Data;

use super::styles::{CellPosition, CellStyles, NumberFormat};
use crate::spreadsheet::row::{Row, trim_cell};
use crate::spreadsheet::{MAX_FILE_BYTES, MAX_ROW_CELLS, TextGrid};

/// By line and column, the typed text of cells that store something else: arithmetic, or a
/// percentage.
pub type Formulas = HashMap<(u64, usize), String>;

/// Collects cells, which arrive in row order.
#[derive(Default)]
pub struct WorksheetBuilder {
    styles: CellStyles,
    sheet: Worksheet,
    max_rows: usize,
    row: u32,
    cells: Vec<String>,
    /// The size of the equivalent CSV. Many cells can share one long string, or lie far to the
    /// right.
    bytes: u64,
    /// By column: the last row of the latest merged cell, and its text.
    spanning: BTreeMap<usize, (u32, String)>,
}

impl WorksheetBuilder {
    pub fn new(styles: CellStyles, max_rows: usize) -> Self {
        Self { styles, max_rows, ..Self::default() }
    }

    /// `None` if the sheet is past the limit on size.
    pub fn finish(mut self) -> Option<Worksheet> {
        self.end_row();
        (self.bytes <= MAX_FILE_BYTES).then_some(self.sheet)
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MAX_FILE_BYTES || self.sheet.lines.len() >= self.max_rows
    }

    pub fn add(&mut self, (row, column): CellPosition, value: &Data, formula: Option<&str>) {
        if self.is_full() {
            return;
        }
        let mut text = text_of(value);
        let mut typed = formula.and_then(arithmetic);
        match (as_number(value), self.styles.formats.get(&(row, column))) {
            (Some(number), Some(&NumberFormat::Padded(width)))
                if number >= 0.0 && number.fract() == 0.0 =>
            {
                text = format!("{text:0>width$}");
            }
            (Some(number), Some(NumberFormat::Percent)) => {
                typed = Some(text_of(&Data::Float(number * 100.0)) + "%");
            }
            _ => {}
        }
        // A program that writes a workbook may leave its formulas without values.
        let text = Some(text).filter(|text| !text.is_empty()).or_else(|| typed.clone());
        let Some(text) = text else { return };
        if row != self.row {
            self.end_row();
            self.row = row;
        }
        let position = (u64::from(row) + 1, column as usize);
        self.sheet.formulas.extend(typed.map(|typed| (position, typed)));
        let last_row = self.styles.merged.get(&(row, column));
        self.spanning.extend(last_row.map(|&last| (column as usize, (last, text.clone()))));
        self.put(column as usize, text);
    }

    fn put(&mut self, column: usize, text: String) {
        self.bytes += (text.len() + column.saturating_sub(self.cells.len())) as u64;
        if column >= MAX_ROW_CELLS {
            self.bytes += MAX_FILE_BYTES;
        } else if self.bytes <= MAX_FILE_BYTES {
            self.cells.resize(self.cells.len().max(column + 1), String::new());
            self.cells[column] = text;
        }
    }

    /// A vertically merged cell is repeated in each non-empty row that it spans.
    fn end_row(&mut self) {
        if self.cells.is_empty() {
            return;
        }
        self.spanning.retain(|_, (last, _)| *last >= self.row);
        self.spanning.clone().into_iter().for_each(|(column, (_, text))| self.put(column, text));
        self.sheet.lines.push((u64::from(self.row) + 1, self.cells.len()));
        self.sheet.cells.push(self.cells.drain(..));
    }
}

/// The formula as typed, if it has only numbers and operators.
fn arithmetic(formula: &str) -> Option<String> {
    let typed = formula.trim_start_matches("of:").trim_start_matches('=');
    let is_arithmetic = typed.chars().all(|c| c.is_ascii_digit() || "+-*/^(). ".contains(c));
    (is_arithmetic && !typed.is_empty()).then(|| format!("={typed}"))
}

/// A sheet's non-empty rows, with their line numbers.
#[derive(Default)]
pub struct Worksheet {
    cells: TextGrid,
    /// Each row's line and width.
    lines: Vec<(u64, usize)>,
    pub formulas: Formulas,
}

impl Worksheet {
    /// The width of the widest row. The header's last cells may be blank.
    pub fn width(&self) -> usize {
        self.lines.iter().map(|&(_, width)| width).max().unwrap_or(0)
    }

    pub fn row(&self, index: usize) -> Option<Row> {
        let &(line, width) = self.lines.get(index)?;
        Some(Row { line, cells: self.cells.row(index).take(width).map(String::from).collect() })
    }
}

fn as_number(value: &Data) -> Option<f64> {
    match *value {
        Data::Int(number) => Some(number as f64),
        Data::Float(number) => Some(number),
        _ => None,
    }
}

/// Formats a cell as a CSV export would.
fn text_of(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::String(text) | Data::DateTimeIso(text) | Data::DurationIso(text) => {
            trim_cell(text).replace("\r\n", "\n")
        }
        Data::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits, which hides the error in 0.1 + 0.2.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        Data::Error(error) => error.to_string(),
        Data::DateTime(datetime) => match datetime.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}

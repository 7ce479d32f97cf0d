//! Type inference for the columns that a table carries over from a user's file. They are stored as
//! text, and count as numbers if they hold nothing else.

use super::scan::is_missing_marker;
use super::table::Table;
use crate::error::Result;
use crate::results::CellType;
use crate::spreadsheet::PersonField;
use crate::spreadsheet::number::ambiguous_separator;

/// A longer integer after a plus sign is a telephone number.
const MAX_DIGITS_AFTER_PLUS: usize = 7;

/// What has been seen in a column so far.
#[derive(Default)]
struct TypeInference {
    has_text: bool,
    has_missing_marker: bool,
    has_number: bool,
    has_decimal: bool,
    has_point: bool,
    has_decimal_comma: bool,
    /// As in `1,000`, which may be one or a thousand.
    has_ambiguous_comma: bool,
}

impl TypeInference {
    fn add(&mut self, cell: &str) {
        match number_type(cell) {
            _ if cell.is_empty() => {}
            _ if is_missing_marker(cell) => self.has_missing_marker = true,
            CellType::Text => self.has_text = true,
            cell_type => {
                let is_ambiguous = ambiguous_separator(cell) == Some(',');
                self.has_number = true;
                self.has_decimal |= cell_type == CellType::Decimal;
                self.has_point |= cell.contains('.');
                self.has_decimal_comma |= cell.contains(',') && !is_ambiguous;
                self.has_ambiguous_comma |= is_ambiguous;
            }
        }
    }

    fn cell_type(&self) -> CellType {
        let has_comma = self.has_decimal_comma || self.has_ambiguous_comma;
        let is_unclear = has_comma && (self.has_point || !self.has_decimal_comma);
        if self.has_text || is_unclear || self.has_missing_marker && !self.has_number {
            CellType::Text
        } else if self.has_decimal {
            CellType::Decimal
        } else {
            CellType::Integer
        }
    }
}

/// `Text` unless it is a decimal number. One with a leading zero is an identifier.
fn number_type(cell: &str) -> CellType {
    let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    let is_identifier = match unsigned.as_bytes() {
        [b'0', b'0'..=b'9', ..] => true,
        digits => {
            cell.starts_with('+')
                && digits.len() > MAX_DIGITS_AFTER_PLUS
                && digits.iter().all(u8::is_ascii_digit)
        }
    };
    let starts_as_number = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    if is_identifier || !starts_as_number {
        CellType::Text
    } else if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        CellType::Integer
    } else if unsigned.replace(',', ".").parse().is_ok_and(f64::is_finite) {
        CellType::Decimal
    } else {
        CellType::Text
    }
}

impl Table {
    /// A column whose header is that of an identifier stays text.
    pub(super) fn infer_carried_types(mut self) -> Result<Self> {
        let carried = self.columns.iter().enumerate().filter(|(_, column)| {
            column.meaning.is_none()
                && column.cell_type == CellType::Text
                && PersonField::of(column.name.trim_start_matches("input_")).is_none()
        });
        let mut columns: Vec<_> =
            carried.map(|(index, _)| (index, TypeInference::default())).collect();
        let mut scan = self.scan();
        let has_files = !self.has_missing_file();
        while has_files && !columns.is_empty() && scan.advance()? {
            columns.retain_mut(|(index, inference)| {
                inference.add(&scan.cell(*index).text);
                !inference.has_text
            });
        }
        for (index, inference) in columns {
            self.columns[index].cell_type = inference.cell_type();
        }
        Ok(self)
    }
}

#[cfg(test)]
#[test]
fn a_column_holds_numbers_if_it_holds_nothing_else() {
    use CellType::{Decimal, Integer, Text};
    for (cells, expected) in [
        ("3;n/a;NA;#N/A;-;;-12;+4;0", Integer),
        ("12345678901234567890123", Integer),
        ("0.25;9.5e-05;1E3;.5;0.333333333333333314829616256247", Decimal),
        ("0,125;1,250;9,5e-05", Decimal),
        ("1,250;7", Text),
        ("1,5;2.5", Text),
        ("00123;124", Text),
        ("+14155550123", Text),
        ("NA;NA", Text),
        ("1;inf", Text),
        ("1e999", Text),
        ("1;2 kg", Text),
    ] {
        let mut inference = TypeInference::default();
        cells.split(';').for_each(|cell| inference.add(cell));
        assert_eq!(inference.cell_type(), expected, "{cells}");
    }
}

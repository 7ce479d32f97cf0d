//! One table as a sheet, with real numbers and with text that stays text.

use rust_xlsxwriter::{Format, Worksheet};

use crate::failure::Result;
use crate::store::{Cell, CellType};
use crate::table::{Style, Table};
use crate::text::words::counted;

/// What a spreadsheet holds: digits in a number, and UTF-16 units in a cell.
const MOST_DIGITS: usize = 15;
const MOST_UNITS: usize = 32_767;
const WIDEST_COLUMN: usize = 60;

pub fn fitted(text: &str) -> &str {
    first_units(text, MOST_UNITS)
}

/// As much of `text` as has at most this many UTF-16 units, which are what Excel counts.
pub fn first_units(text: &str, most: usize) -> &str {
    let mut units = 0;
    let too_many = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > most
    });
    too_many.map_or(text, |(end, _)| &text[..end])
}

pub struct Sheet<'a> {
    worksheet: &'a mut Worksheet,
    widths: Vec<usize>,
    rows: u32,
    is_cut: bool,
}

impl<'a> Sheet<'a> {
    pub fn new(worksheet: &'a mut Worksheet, table: &Table, style: &Style) -> Result<Self> {
        let header = Format::new().set_bold().set_background_color(super::HEADING_COLOUR);
        let headings = Vec::from_iter(table.columns.iter().map(|it| style.heading(&it.name)));
        let places = "0".repeat(style.digits.unwrap_or(4).into());
        for ((column, heading), described) in (0..).zip(&headings).zip(&table.columns) {
            let pattern = match described.cell_type {
                CellType::Decimal if !places.is_empty() => &format!("#,##0.{places}"),
                CellType::Whole | CellType::Decimal => "#,##0",
                CellType::Text => "@",
            };
            worksheet.set_column_format(column, &Format::new().set_num_format(pattern))?;
            worksheet.write_string_with_format(0, column, fitted(heading), &header)?;
        }
        worksheet
            .set_freeze_panes(1, 0)?
            .set_repeat_rows(0, 0)?
            .set_landscape()
            .set_print_fit_to_pages(1, 0);
        // The extra room is for the filter's button.
        Ok(Self {
            worksheet,
            widths: headings.iter().map(|name| name.chars().count() + 3).collect(),
            rows: 0,
            is_cut: false,
        })
    }

    pub fn add_row(&mut self, cells: impl Iterator<Item = Cell>) -> Result<()> {
        self.rows += 1;
        for ((column, cell), width) in (0..).zip(cells).zip(&mut self.widths) {
            let significant =
                if cell.text.contains('.') { cell.text.trim_end_matches('0') } else { &cell.text };
            match cell.number {
                _ if cell.text.is_empty() => continue,
                Some(number)
                    if significant.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS =>
                {
                    self.worksheet.write_number(self.rows, column, number)?
                }
                _ => self.worksheet.write_string(self.rows, column, fitted(&cell.text))?,
            };
            let length = cell.text.chars().count();
            // Numbers gain separators. Capitals, which pendants are made of, are wider than digits.
            *width = (*width).max(length * 4 / 3);
            self.is_cut |= fitted(&cell.text).len() < cell.text.len();
        }
        Ok(())
    }

    /// Returns the sheet's note.
    pub fn finish(self) -> Result<String> {
        self.worksheet.autofilter(0, 0, self.rows, self.widths.len().saturating_sub(1) as u16)?;
        for (column, &width) in (0..).zip(&self.widths) {
            self.worksheet.set_column_width(column, (width.min(WIDEST_COLUMN) + 2) as f64)?;
        }
        Ok(counted(self.rows, "row")
            + if self.is_cut {
                "; text too long for a cell is cut, and is whole in the CSV file"
            } else {
                ""
            })
    }
}

//! One table as a sheet, with real numbers and with text that stays text.
//!
//! The workbook library makes the header and the formats, and a last row of zeros that stands for
//! the rest. `rows` then writes the real rows in its place.

use rust_xlsxwriter::{Format, Worksheet};
use unicode_width::UnicodeWidthStr;

use crate::failure::Result;
use crate::store::CellType;
use crate::table::{Style, Table};
use crate::text::words::counted;

/// What a spreadsheet holds in a cell, in UTF-16 units.
const MOST_UNITS: usize = 32_767;
const WIDEST_COLUMN: usize = 60;

pub fn fitted(text: &str) -> &str {
    first_units(text, MOST_UNITS)
}

/// As much of `text` as has at most this many UTF-16 units, which are what Excel counts.
pub fn first_units(text: &str, most: usize) -> &str {
    if text.len() <= most {
        return text;
    }
    let mut units = 0;
    let too_many = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > most
    });
    too_many.map_or(text, |(end, _)| &text[..end])
}

/// Makes all of the sheet but its rows, and returns a note on those.
pub fn lay_out(sheet: &mut Worksheet, table: &Table, style: &Style) -> Result<String> {
    let headings = Vec::from_iter(table.columns.iter().map(|it| style.heading(&it.name)));
    // The extra room is for the filter's button.
    let mut widths = Vec::from_iter(headings.iter().map(|name| name.width() + 3));
    let (mut rows, mut is_cut) = (0, false);
    let mut scan = table.scan();
    while scan.advance()? {
        rows += 1;
        style.visit_row(table, &mut scan, |column, text, _| {
            // Numbers gain separators. Capitals, which pendants are made of, are wider than digits.
            if text.len() * 4 / 3 > widths[column] {
                let text = String::from_utf8_lossy(text);
                widths[column] = widths[column].max(text.width() * 4 / 3).min(WIDEST_COLUMN);
                is_cut |= fitted(&text).len() < text.len();
            }
        });
    }
    let header = Format::new().set_bold().set_background_color(super::HEADING_COLOUR);
    let places = "0".repeat(style.digits.unwrap_or(4).into());
    for (column, (described, width)) in (0..).zip(table.columns.iter().zip(widths)) {
        let pattern = match described.cell_type {
            CellType::Decimal if !places.is_empty() => &format!("#,##0.{places}"),
            CellType::Whole | CellType::Decimal => "#,##0",
            CellType::Text => "@",
        };
        sheet.set_column_format(column, &Format::new().set_num_format(pattern))?;
        sheet.set_column_width(column, (width.min(WIDEST_COLUMN) + 2) as f64)?;
        sheet.write_string_with_format(
            0,
            column,
            fitted(headings[usize::from(column)]),
            &header,
        )?;
        if rows > 0 {
            sheet.write_number(rows, column, 0)?;
        }
    }
    sheet
        .set_freeze_panes(1, 0)?
        .set_repeat_rows(0, 0)?
        .set_landscape()
        .set_print_fit_to_pages(1, 0);
    sheet.autofilter(0, 0, rows, headings.len().saturating_sub(1) as u16)?;
    let cut =
        if is_cut { "; text too long for a cell is cut, and is whole in the CSV file" } else { "" };
    Ok(counted(rows, "row") + cut)
}

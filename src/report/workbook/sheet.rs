//! One table as a sheet, with real numbers and with text that stays text.
//!
//! The workbook library makes the header and the formats, with a zero in each format under the
//! header. `rows` then writes the real rows in their place.

use rust_xlsxwriter::{Format, Worksheet};
use unicode_width::UnicodeWidthStr;

use crate::error::Result;
use crate::query::Scan;
use crate::results::CellType;
use crate::table::{DisplayCell, Layout, NumberFormat};
use crate::text::format::pluralize;

/// Excel's limit on a cell's text, in UTF-16 units.
const MAX_CELL_UNITS: usize = 32_767;
const MAX_DECIMALS: usize = 30;
const MAX_COLUMN_WIDTH: usize = 60;

pub fn truncate_to_cell(text: &str) -> &str {
    truncate_utf16(text, MAX_CELL_UNITS)
}

/// The longest prefix of at most `max_units` UTF-16 units, which are what Excel counts.
pub fn truncate_utf16(text: &str, max_units: usize) -> &str {
    if text.len() <= max_units {
        return text;
    }
    let mut units = 0;
    let too_many = text.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units > max_units
    });
    too_many.map_or(text, |(end, _)| &text[..end])
}

#[derive(Clone, Copy, PartialEq)]
pub struct CellFormat {
    /// `None` for text.
    pub number: Option<NumberFormat>,
    is_bold: bool,
}

impl CellFormat {
    fn of_column(cell_type: CellType) -> Self {
        let decimals = match cell_type {
            CellType::Integer => Some(0),
            CellType::Decimal => Some(4),
            CellType::Text => None,
        };
        Self {
            number: decimals.map(|decimals| NumberFormat { decimals, is_percent: false }),
            is_bold: false,
        }
    }

    fn to_excel(self) -> Format {
        let pattern = self.number.map_or("@".into(), |NumberFormat { decimals, is_percent }| {
            let fraction = if decimals > 0 {
                format!(".{}", "0".repeat(decimals.min(MAX_DECIMALS)))
            } else {
                String::new()
            };
            format!("#,##0{fraction}{}", if is_percent { "%" } else { "" })
        });
        let format = Format::new().set_num_format(pattern);
        if self.is_bold { format.set_bold() } else { format }
    }
}

/// Visits each cell of a row with its text, which for a number is all its digits.
#[inline]
pub fn visit_row(
    layout: &Layout,
    scan: &mut Scan,
    mut visit: impl FnMut(usize, &[u8], CellFormat),
) {
    if !layout.is_as_stored {
        for (column, DisplayCell { cell, rounded, is_best }) in
            layout.row(scan).into_iter().enumerate()
        {
            visit(
                column,
                cell.text.as_bytes(),
                CellFormat { number: rounded.map(|it| it.1), is_bold: is_best },
            );
        }
        return;
    }
    for (column, described) in layout.table.columns.iter().enumerate() {
        let format = CellFormat::of_column(described.cell_type);
        match scan.raw_bytes(column) {
            Some(text) if format.number.is_none() || !text.contains(&b',') => {
                visit(column, text, format)
            }
            _ => visit(column, scan.cell(column).text.as_bytes(), format),
        }
    }
}

/// Writes everything but the data rows. Returns their formats, and a note on their number.
pub fn lay_out(sheet: &mut Worksheet, layout: &Layout) -> Result<(Vec<CellFormat>, String)> {
    let headings: Vec<_> = layout.columns.iter().map(|it| it.by_name.flattened()).collect();
    // The extra room is for the filter's button.
    let mut widths: Vec<_> = headings.iter().map(|name| name.width() + 3).collect();
    let (mut rows, mut is_truncated, mut formats) = (0, false, Vec::new());
    let mut scan = layout.table.scan();
    while scan.advance()? {
        rows += 1;
        visit_row(layout, &mut scan, |column, text, format| {
            if !formats.contains(&format) {
                formats.push(format);
            }
            // Numbers gain separators. Capitals, which pendants are made of, are wider than digits.
            if text.len() * 4 / 3 > widths[column] {
                let text = String::from_utf8_lossy(text);
                widths[column] = widths[column].max(text.width() * 4 / 3).min(MAX_COLUMN_WIDTH);
                is_truncated |= truncate_to_cell(&text).len() < text.len();
            }
        });
    }
    let header = Format::new().set_bold().set_background_color(super::HEADING_COLOUR);
    for (column, (heading, width)) in (0..).zip(headings.iter().zip(widths)) {
        sheet.set_column_width(column, (width.min(MAX_COLUMN_WIDTH) + 2) as f64)?;
        sheet.write_string_with_format(0, column, truncate_to_cell(heading), &header)?;
    }
    for (row, formats) in (1..).zip(formats.chunks(headings.len().max(1))) {
        for (column, format) in (0..).zip(formats) {
            sheet.write_number_with_format(row, column, 0, &format.to_excel())?;
        }
    }
    sheet
        .set_freeze_panes(1, 0)?
        .set_repeat_rows(0, 0)?
        .set_landscape()
        .set_print_fit_to_pages(1, 0);
    sheet.autofilter(0, 0, rows, headings.len().saturating_sub(1) as u16)?;
    let cut = if is_truncated {
        "; text too long for a cell is cut, and is whole in the CSV file"
    } else {
        ""
    };
    Ok((formats, pluralize(rows, "row") + cut))
}

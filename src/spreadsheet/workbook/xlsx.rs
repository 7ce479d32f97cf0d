//! The cells and styles of an `.xlsx` sheet.

use std::fs::File;
use std::io::BufReader;

use calamine::{Error, Style, Xlsx};

use super::styles::{CellStyles, NumberFormat};
use super::worksheet::WorksheetBuilder;

pub fn styles(book: &mut Xlsx<BufReader<File>>, name: &str) -> Result<CellStyles, Error> {
    let mut styles =
        CellStyles::with_merged(book.merge_cells_by_sheet_name(name).unwrap_or_default());
    let mut cells = book.worksheet_cells_reader(name)?;
    let format_of =
        |style: &Style| NumberFormat::from_code(&style.number_format.as_ref()?.format_code);
    let by_style: Vec<_> = cells.styles().iter().map(format_of).collect();
    if by_style.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id()? {
            styles.formats.extend(by_style[style].map(|format| ((row, column), format)));
        }
    }
    Ok(styles)
}

/// Streams the cells, since one distant cell would make a dense range huge.
pub fn stream_cells(
    book: &mut Xlsx<BufReader<File>>,
    name: &str,
    builder: &mut WorksheetBuilder,
) -> Result<(), Error> {
    let mut cells = book.worksheet_cells_reader(name)?;
    while let Some(cell) = cells.next_cell_with_formula()?
        && !builder.is_full()
    {
        builder.add(cell.pos, &cell.value.into(), cell.formula.as_deref());
    }
    Ok(())
}

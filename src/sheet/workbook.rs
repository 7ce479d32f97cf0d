//! The rows of an `.xlsx` file: those of its first sheet that has any.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use calamine::{DataRef, Reader, SheetVisible, Xlsx};

use super::{Grid, MAX_FILE_BYTES, MAX_ROW_CELLS, Row, trimmed};
use crate::failure::{Failure, Result};

pub fn is_workbook(path: &Path) -> bool {
    let mut start = [0; 4];
    let read = || File::open(path)?.read_exact(&mut start);
    path.is_file() && { read }().is_ok() && start == *b"PK\x03\x04"
}

/// A sheet's rows, each known by its number there.
#[derive(Default)]
pub struct Worksheet {
    cells: Grid,
    lines: Vec<(u64, usize)>,
}

impl Worksheet {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Failure::at(
                path.display(),
                format!(
                    "it cannot be read as an .xlsx workbook ({cause}); save it again as .xlsx or \
                     as CSV"
                ),
            )
        };
        let too_large = || {
            Failure::at(
                path.display(),
                "the workbook unpacks to more than the limit of 1 GiB; keep only the sheet and the \
                 columns that you need",
            )
        };
        if !fits_unpacked(path).map_err(|error| unreadable(&error))? {
            return Err(too_large());
        }
        let mut workbook: Xlsx<_> =
            calamine::open_workbook(path).map_err(|error| unreadable(&error))?;
        let visible = workbook.sheets_metadata().iter().filter(|sheet| {
            sheet.visible == SheetVisible::Visible && sheet.typ == calamine::SheetType::WorkSheet
        });
        for name in Vec::from_iter(visible.map(|sheet| sheet.name.clone())) {
            let mut reader =
                workbook.worksheet_cells_reader(&name).map_err(|error| unreadable(&error))?;
            let mut sheet = Self::default();
            let mut row = Row { line: 0, cells: Vec::new() };
            let mut bytes = 0;
            while let Some(cell) = reader.next_cell().map_err(|error| unreadable(&error))? {
                let (line, column) = cell.get_position();
                let text = text_of(cell.get_value());
                if text.is_empty() {
                    continue;
                }
                if u64::from(line) + 1 != row.line {
                    sheet.push(std::mem::replace(
                        &mut row,
                        Row { line: u64::from(line) + 1, cells: Vec::new() },
                    ));
                }
                // Many cells can share one long text, or lie far to the right.
                bytes +=
                    text.len() as u64 + u64::from(column).saturating_sub(row.cells.len() as u64);
                if bytes > MAX_FILE_BYTES || column as usize >= MAX_ROW_CELLS {
                    return Err(too_large());
                }
                row.cells.resize(row.cells.len().max(column as usize + 1), String::new());
                row.cells[column as usize] = text;
            }
            sheet.push(row);
            if !sheet.lines.is_empty() {
                return Ok(sheet);
            }
        }
        Ok(Self::default())
    }

    fn push(&mut self, row: Row) {
        if !row.cells.is_empty() {
            self.lines.push((row.line, row.cells.len()));
            self.cells.push(row.cells);
        }
    }

    /// The widest row's cells. A header may leave its last ones blank.
    pub fn width(&self) -> usize {
        self.lines.iter().map(|&(_, width)| width).max().unwrap_or(0)
    }

    pub fn row(&self, place: usize) -> Option<Row> {
        let &(line, width) = self.lines.get(place)?;
        Some(Row { line, cells: self.cells.row(place).take(width).map(String::from).collect() })
    }
}

/// A zip file says how large its parts are, but may say too little.
fn fits_unpacked(path: &Path) -> zip::result::ZipResult<bool> {
    let mut archive = zip::ZipArchive::new(BufReader::new(File::open(path)?))?;
    let mut declared = 0u64;
    for place in 0..archive.len() {
        declared = declared.saturating_add(archive.by_index_raw(place)?.size());
    }
    let mut room = MAX_FILE_BYTES;
    for place in (0..archive.len()).take_while(|_| declared <= MAX_FILE_BYTES) {
        let unpacked = io::copy(&mut archive.by_index(place)?.take(room + 1), &mut io::sink())?;
        let Some(left) = room.checked_sub(unpacked) else { return Ok(false) };
        room = left;
    }
    Ok(declared <= MAX_FILE_BYTES)
}

/// A cell as a CSV file would have it.
fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => trimmed(text).replace("\r\n", "\n"),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            trimmed(text).replace("\r\n", "\n")
        }
        DataRef::Int(number) => number.to_string(),
        // A spreadsheet shows 15 digits, which hides the error in 0.1 + 0.2.
        DataRef::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}

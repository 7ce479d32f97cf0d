//! The sheets of an `.xlsx`, `.xls` or `.ods` file, as rows of text.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;

use calamine::{
    Data, Dimensions, Ods, Reader, SheetType, SheetVisible, Style, Xls, Xlsx, open_workbook,
};
use rustc_hash::FxHashMap;

use super::row::{Row, trim_cell};
use super::{MAX_FILE_BYTES, MAX_ROW_CELLS, TextGrid, file_type};
use crate::error::{Error, Result};

/// Zip files that are not workbooks: an entry that identifies each, and its description.
const OTHER_ARCHIVES: [(&str, &str); 2] = [
    ("word/document.xml", "a Word document"),
    ("Index/Document.iwa", "a Numbers or Pages document"),
];

/// The maximum length of an Excel number format.
const MAX_PADDED_DIGITS: usize = 255;

/// By line and column, the typed text of cells that store something else: arithmetic, or a
/// percentage.
pub type Formulas = HashMap<(u64, usize), String>;

pub struct Workbook<'a> {
    path: &'a Path,
    book: Book,
}

enum Book {
    Xlsx(Xlsx<BufReader<File>>),
    Xls(Xls<BufReader<File>>),
    Ods(Ods<BufReader<File>>),
}

fn unreadable(path: &Path, cause: impl Display) -> Error {
    let fix = "save it again as .xlsx or as CSV, with no password";
    Error::at(path.display(), format!("it cannot be read as a workbook ({cause}); {fix}"))
}

fn too_large(path: &Path) -> Error {
    Error::at(
        path.display(),
        "the workbook unpacks to more than the limit of 1 GiB; keep only the sheet and the columns \
         that you need",
    )
}

impl<'a> Workbook<'a> {
    /// `None` if the file is not a workbook. Goes by content, since course systems name text files
    /// `.xls`.
    pub fn open(path: &'a Path) -> Result<Option<Self>> {
        let mut start = [0; 4];
        if !path.is_file()
            || File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_err()
        {
            return Ok(None);
        }
        let open: fn(&Path) -> Result<_, calamine::Error> = match &start {
            b"\xD0\xCF\x11\xE0" => |path| Ok(Book::Xls(open_workbook(path)?)),
            b"PK\x03\x04" => {
                let archive = || zip::ZipArchive::new(BufReader::new(File::open(path)?));
                let mut archive = archive().map_err(|error| unreadable(path, error))?;
                if !fits_unpacked(&mut archive).map_err(|error| unreadable(path, error))? {
                    return Err(too_large(path));
                }
                let has = |(part, _): &&(&str, &str)| archive.index_for_name(part).is_some();
                if let Some((_, kind)) = OTHER_ARCHIVES.iter().find(has) {
                    return Err(file_type::unsupported(path, kind));
                }
                match archive.index_for_name("content.xml") {
                    Some(_) => |path| Ok(Book::Ods(open_workbook(path)?)),
                    None => |path| Ok(Book::Xlsx(open_workbook(path)?)),
                }
            }
            _ => return Ok(None),
        };
        let book = catch_panic(|| open(path).map_err(|error| error.to_string())).flatten();
        Ok(Some(Self { path, book: book.map_err(|cause| unreadable(path, cause))? }))
    }

    pub fn hides_formats(&self) -> bool {
        !matches!(self.book, Book::Xlsx(_))
    }

    /// Each sheet's name, and whether it is visible.
    pub fn sheets(&self) -> Vec<(String, bool)> {
        let sheets = match &self.book {
            Book::Xlsx(book) => book.sheets_metadata(),
            Book::Xls(book) => book.sheets_metadata(),
            Book::Ods(book) => book.sheets_metadata(),
        };
        let sheets = sheets.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).collect()
    }

    /// The first rows of a sheet, with merged cells left as they are.
    pub fn preview(&mut self, name: &str, rows: usize) -> Result<Vec<Row>> {
        let sheet =
            self.fill(name, WorksheetBuilder { max_rows: rows, ..WorksheetBuilder::default() })?;
        Ok((0..rows).map_while(|index| sheet.row(index)).collect())
    }

    pub fn read(&mut self, name: &str) -> Result<Worksheet> {
        let merged = match &mut self.book {
            Book::Xlsx(book) => book.merge_cells_by_sheet_name(name).ok(),
            Book::Xls(book) => book.merge_cells_by_sheet_name(name).ok(),
            Book::Ods(_) => None,
        };
        let merged = merged.into_iter().flatten().map(|Dimensions { start, end }| (start, end.0));
        self.fill(
            name,
            WorksheetBuilder {
                merged: merged.collect(),
                max_rows: usize::MAX,
                ..WorksheetBuilder::default()
            },
        )
    }

    fn fill(&mut self, name: &str, mut builder: WorksheetBuilder) -> Result<Worksheet> {
        let mut feed = || -> Result<(), calamine::Error> {
            let (values, formulas) = match &mut self.book {
                // Streams the cells, since one distant cell would make a dense range huge.
                Book::Xlsx(book) => {
                    let formats = number_formats(book, name, builder.max_rows)?;
                    let mut cells = book.worksheet_cells_reader(name)?;
                    while let Some(cell) = cells.next_cell_with_formula()?
                        && !builder.is_full()
                    {
                        let mut value: Data = cell.value.into();
                        let mut typed = cell.formula.as_deref().and_then(arithmetic);
                        match (&value, formats.get(&cell.pos)) {
                            (&Data::Float(number), Some(&NumberFormat::Padded(width)))
                                if number >= 0.0 && number.fract() == 0.0 =>
                            {
                                value = Data::String(format!("{:0>width$}", text_of(&value)));
                            }
                            (&Data::Float(number), Some(NumberFormat::Percent)) => {
                                typed = Some(text_of(&Data::Float(number * 100.0)) + "%");
                            }
                            _ => {}
                        }
                        builder.add(cell.pos, &value, typed);
                    }
                    return Ok(());
                }
                Book::Xls(book) => (book.worksheet_range(name)?, book.worksheet_formula(name).ok()),
                Book::Ods(book) => (book.worksheet_range(name)?, book.worksheet_formula(name).ok()),
            };
            let formulas = formulas.unwrap_or_default();
            let (top, left) = values.start().unwrap_or_default();
            for (row, column, value) in values.used_cells() {
                let position = (top + row as u32, left + column as u32);
                builder.add(
                    position,
                    value,
                    formulas.get_value(position).and_then(|formula| arithmetic(formula)),
                );
            }
            Ok(())
        };
        let fed = catch_panic(|| feed().map_err(|error| error.to_string())).flatten();
        fed.map_err(|cause| unreadable(self.path, cause))?;
        builder.end_row();
        if builder.bytes > MAX_FILE_BYTES { Err(too_large(self.path)) } else { Ok(builder.sheet) }
    }
}

/// A number format that changes what a cell means to its reader.
#[derive(Clone, Copy)]
enum NumberFormat {
    /// Such as `00000`, with its number of digits.
    Padded(usize),
    Percent,
}

impl NumberFormat {
    fn of(style: &Style) -> Option<Self> {
        // Later sections are for negative numbers and text, and `_` leaves a space.
        let code = style.number_format.as_ref()?.format_code.split([';', '_']).next()?;
        if code.trim_end_matches(' ').ends_with('%') && !code.ends_with("\\%") {
            return Some(Self::Percent);
        }
        let is_padding = code.bytes().all(|byte| byte == b'0');
        (is_padding && (2..=MAX_PADDED_DIGITS).contains(&code.len()))
            .then_some(Self::Padded(code.len()))
    }
}

/// The cells that have a [`NumberFormat`]. calamine reads formats only from `.xlsx`.
fn number_formats(
    book: &mut Xlsx<BufReader<File>>,
    name: &str,
    max_rows: usize,
) -> Result<FxHashMap<(u32, u32), NumberFormat>, calamine::Error> {
    let mut cells = book.worksheet_cells_reader(name)?;
    let by_style: Vec<_> = cells.styles().iter().map(NumberFormat::of).collect();
    let mut formats = FxHashMap::default();
    // A preview only looks for the header.
    if max_rows == usize::MAX && by_style.iter().any(Option::is_some) {
        while let Some((row, column, style)) = cells.next_style_id()? {
            formats.extend(by_style[style].map(|format| ((row, column), format)));
        }
    }
    Ok(formats)
}

/// Collects cells, which arrive in row order.
#[derive(Default)]
struct WorksheetBuilder {
    sheet: Worksheet,
    max_rows: usize,
    row: u32,
    cells: Vec<String>,
    /// The size of the equivalent CSV. Many cells can share one long string, or lie far to the
    /// right.
    bytes: u64,
    /// The last row of each merged cell, by its top left corner.
    merged: HashMap<(u32, u32), u32>,
    /// By column: the last row of the latest merged cell, and its text.
    spanning: BTreeMap<usize, (u32, String)>,
}

impl WorksheetBuilder {
    fn is_full(&self) -> bool {
        self.bytes > MAX_FILE_BYTES || self.sheet.lines.len() >= self.max_rows
    }

    fn add(&mut self, (row, column): (u32, u32), value: &Data, typed: Option<String>) {
        if self.is_full() {
            return;
        }
        // A program that writes a workbook may leave its formulas without values.
        let text = Some(text_of(value)).filter(|text| !text.is_empty()).or_else(|| typed.clone());
        let Some(text) = text else { return };
        if row != self.row {
            self.end_row();
            self.row = row;
        }
        let position = (u64::from(row) + 1, column as usize);
        self.sheet.formulas.extend(typed.map(|typed| (position, typed)));
        let last_row = self.merged.get(&(row, column));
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

/// Whether the archive decompresses to at most the limit. Its declared sizes may be too low.
fn fits_unpacked(archive: &mut zip::ZipArchive<BufReader<File>>) -> zip::result::ZipResult<bool> {
    let mut declared = 0u64;
    for index in 0..archive.len() {
        declared = declared.saturating_add(archive.by_index_raw(index)?.size());
    }
    let mut remaining = MAX_FILE_BYTES;
    for index in (0..archive.len()).take_while(|_| declared <= MAX_FILE_BYTES) {
        // Spreadsheets accept an entry whose local and central headers differ.
        let lenient = zip::ZipReadOptions::new().enforce_header_consistency(false);
        let part = archive.by_index_with_options(index, lenient)?;
        let unpacked = io::copy(&mut part.take(remaining + 1), &mut io::sink())?;
        let Some(left) = remaining.checked_sub(unpacked) else { return Ok(false) };
        remaining = left;
    }
    Ok(declared <= MAX_FILE_BYTES)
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

thread_local!(static IS_CATCHING: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, and returns the message of any panic instead of printing it. calamine panics on
/// some corrupt files.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_CATCHING.get() {
                previous_hook(panic)
            }
        }));
    });
    IS_CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(false);
    result.map_err(|panic| {
        panic
            .downcast_ref::<String>()
            .cloned()
            .unwrap_or_else(|| "the workbook library failed".into())
    })
}

//! The sheets of an `.xlsx`, `.xls` or `.ods` file, as rows of text.

mod archive;
mod catch_panic;
mod ods;
mod styles;
mod worksheet;
mod xls;
mod xlsx;

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use calamine::{Ods, Reader, SheetType, SheetVisible, Xls, Xlsx, open_workbook};

use super::file_type;
use super::row::Row;
use crate::error::{Error, Result};
use catch_panic::catch_panic;
use styles::CellStyles;
use worksheet::WorksheetBuilder;
pub use worksheet::{Formulas, Worksheet};

/// Zip files that are not workbooks: an entry that identifies each, and its description.
const OTHER_ARCHIVES: [(&str, &str); 2] = [
    ("word/document.xml", "a Word document"),
    ("Index/Document.iwa", "a Numbers or Pages document"),
];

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
                let mut archive = archive::open(path).map_err(|error| unreadable(path, error))?;
                if !archive::fits_unpacked(&mut archive).map_err(|error| unreadable(path, error))? {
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
        Ok(Some(Self { path, book: guarded(path, || open(path))? }))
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

    /// The first rows of a sheet, in which to look for its header. Styles are not applied.
    pub fn preview(&mut self, name: &str, rows: usize) -> Result<Vec<Row>> {
        let sheet = self.fill(name, WorksheetBuilder::new(CellStyles::default(), rows))?;
        Ok((0..rows).map_while(|index| sheet.row(index)).collect())
    }

    pub fn read(&mut self, name: &str) -> Result<Worksheet> {
        let path = self.path;
        let styles = guarded(path, || match &mut self.book {
            Book::Xlsx(book) => xlsx::styles(book, name),
            Book::Xls(book) => xls::styles(book, path, name),
            Book::Ods(book) => ods::styles(book, path, name),
        })?;
        self.fill(name, WorksheetBuilder::new(styles, usize::MAX))
    }

    fn fill(&mut self, name: &str, mut builder: WorksheetBuilder) -> Result<Worksheet> {
        guarded(self.path, || {
            let (values, formulas) = match &mut self.book {
                Book::Xlsx(book) => return xlsx::stream_cells(book, name, &mut builder),
                Book::Xls(book) => (book.worksheet_range(name)?, book.worksheet_formula(name).ok()),
                Book::Ods(book) => (book.worksheet_range(name)?, book.worksheet_formula(name).ok()),
            };
            let formulas = formulas.unwrap_or_default();
            let (top, left) = values.start().unwrap_or_default();
            for (row, column, value) in values.used_cells() {
                let position = (top + row as u32, left + column as u32);
                builder.add(position, value, formulas.get_value(position).map(String::as_str));
            }
            Ok(())
        })?;
        builder.finish().ok_or_else(|| too_large(self.path))
    }
}

/// Runs `work`, and reports its error or its panic as an unreadable workbook.
fn guarded<T>(path: &Path, work: impl FnOnce() -> Result<T, calamine::Error>) -> Result<T> {
    let result = catch_panic(|| work().map_err(|error| error.to_string())).flatten();
    result.map_err(|cause| unreadable(path, cause))
}

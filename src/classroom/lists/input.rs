//! A user's file, read whole, with its doubts noted.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use encoding_rs::Encoding;

use super::columns::Columns;
use crate::config::raw::Raw;
use crate::failure::{Failure, Result};
use crate::sheet::{Hints, MAX_FILE_BYTES, Sheet, Table};
use crate::store::Checksum;
use crate::text::typed::excerpt;
use crate::text::words::{counted, grouped, listed};

const MAX_ROWS: usize = 1_000_000;
/// Leaves room for the program's own columns in a spreadsheet.
const MAX_COLUMNS: usize = 1_000;
const MAX_ROW_BYTES: usize = 1 << 20;

/// How an experiment reads its files.
pub struct Reading<'a> {
    /// Where the config is.
    pub folder: &'a Path,
    pub columns: Columns,
    pub encoding: Option<&'static Encoding>,
}

pub fn read_encoding(raw: &Raw) -> Result<&'static Encoding> {
    let label = raw.text()?.trim().to_lowercase().replace([' ', '_'], "-");
    let label = match label.as_str() {
        "mac-roman" | "macroman" => "macintosh",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "cp949" => "euc-kr",
        "cp950" => "big5",
        "latin-1" => "latin1",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        raw.fail(format!(
            "{:?} is not a known encoding; give one such as \"windows-1250\", \"windows-1251\", \
             \"macintosh\", \"gbk\" or \"shift_jis\"",
            excerpt(label)
        ))
    })
}

pub struct Input {
    /// At its end.
    pub sheet: Sheet,
    /// Has every column of the header, so the sheet's places are its own.
    pub table: Table,
    pub lines: Vec<u64>,
    /// Why these rows do not fit under the header.
    pub misfits: BTreeMap<usize, String>,
    /// The columns that have a name or a cell.
    pub is_used: Vec<bool>,
    pub checksum: Checksum,
}

impl Input {
    /// Reads the file that the setting `raw` names. Its header may have some of `known`.
    pub fn read(raw: &Raw, reading: &Reading, known: &[&str]) -> Result<Self> {
        let path = raw.path(reading.folder)?;
        if !path.exists() {
            return Err(raw.fail(format!(
                "there is no file {}; check the name, and note that paths in a config start at \
                 the config's folder",
                path.display()
            )));
        }
        if path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
            return Err(Failure::at(
                path.display(),
                "the file is larger than the limit of 1 GiB; split it, or remove columns",
            ));
        }
        let likely = Vec::from_iter(reading.columns.all_given());
        let hints = Hints {
            known,
            likely: &likely,
            encoding: reading.encoding,
            max_row_bytes: MAX_ROW_BYTES,
        };
        let sheet = Sheet::open(&path, &hints)?;
        let header = &sheet.header.cells;
        let name = |(place, name): (usize, &String)| {
            if name.is_empty() { format!("column_{}", place + 1) } else { name.clone() }
        };
        let mut input = Self {
            table: Table {
                columns: header.iter().enumerate().map(name).collect(),
                ..Table::default()
            },
            is_used: header.iter().map(|name| !name.is_empty()).collect(),
            sheet,
            lines: Vec::new(),
            misfits: BTreeMap::new(),
            checksum: Checksum::of_file(&path).map_err(Failure::reading(&path))?,
        };
        input.read_rows()?;
        if let Some(doubt) = input.encoding_doubt() {
            raw.warn(doubt);
        }
        Ok(input)
    }

    fn read_rows(&mut self) -> Result<()> {
        while let Some(row) = self.sheet.next_row()? {
            if self.lines.len() == MAX_ROWS {
                return Err(Failure::at(
                    format!("{}:{}", self.sheet.path().display(), row.line),
                    format!(
                        "there are more rows than the limit of {}; split the file",
                        grouped(MAX_ROWS)
                    ),
                ));
            }
            let repeats_header = || {
                (row.cells == self.sheet.header.cells).then(|| "this repeats the header".to_owned())
            };
            if let Some(cause) = self.sheet.overflow(&row).or_else(repeats_header) {
                self.misfits.insert(self.lines.len(), cause);
            }
            self.is_used
                .iter_mut()
                .zip(&row.cells)
                .for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
            self.table.rows.push(row.cells.iter().take(self.table.columns.len()));
            self.lines.push(row.line);
        }
        if self.is_used.iter().filter(|&&is_used| is_used).count() > MAX_COLUMNS {
            let limit = grouped(MAX_COLUMNS);
            return Err(self.sheet.at_header(format!(
                "there are more columns than the limit of {limit}; remove some"
            )));
        }
        Ok(())
    }

    fn encoding_doubt(&self) -> Option<String> {
        let guess = self.sheet.guessed_encoding?;
        let cells = (0..self.lines.len()).flat_map(|row| self.table.cells(row));
        let example = cells
            .chain(self.table.columns.iter().map(String::as_str))
            .find(|cell| !cell.is_ascii())?;
        Some(format!(
            "{} is not in Unicode, so it was read as {}, which gives \"{}\"; if that is right, set \
             encoding = \"{1}\", and otherwise try another, such as \"windows-1250\" or \
             \"macintosh\"",
            self.sheet.path().display(),
            guess.name().to_lowercase(),
            excerpt(example)
        ))
    }

    /// How the file was understood.
    pub fn notice(&self) -> String {
        let sheet = &self.sheet;
        let rows = format!("{}: {}", sheet.path().display(), counted(self.lines.len(), "row"));
        let title = match sheet.title_rows {
            0 => String::new(),
            rows => format!(" ({} above it taken as a title)", counted(rows, "row")),
        };
        if sheet.has_header {
            format!("{rows} below the header on line {}{title}", sheet.header.line)
        } else {
            format!("{rows} and no header")
        }
    }

    /// Drops these rows, and returns a sentence that lists them.
    pub fn leave_out(&mut self, strays: &BTreeSet<usize>) -> Option<String> {
        let describe = |&row: &usize| {
            let first = self.table.cells(row).find(|cell| !cell.is_empty()).unwrap_or_default();
            format!("line {} (\"{}\")", self.lines[row], excerpt(first))
        };
        let mut shown = Vec::from_iter(strays.iter().take(20).map(describe));
        shown.extend(
            (strays.len() > shown.len()).then(|| format!("{} more", strays.len() - shown.len())),
        );
        let file = self.sheet.path().file_name()?.to_string_lossy().into_owned();
        self.keep_rows(|row| !strays.contains(&row));
        (!strays.is_empty())
            .then(|| format!("Left out of {file}, as no person: {}.", listed(shown)))
    }

    pub fn keep_rows(&mut self, is_kept: impl Fn(usize) -> bool) {
        let kept = Vec::from_iter((0..self.lines.len()).filter(|&row| is_kept(row)));
        self.table.keep_rows(is_kept);
        self.lines = kept.iter().map(|&row| self.lines[row]).collect();
        let misfits = std::mem::take(&mut self.misfits).into_iter();
        self.misfits = misfits
            .filter_map(|(row, cause)| Some((kept.binary_search(&row).ok()?, cause)))
            .collect();
    }
}

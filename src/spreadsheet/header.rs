//! Detects the delimiter, and the header row below any title rows.

use encoding_rs::Encoding;

use super::column_names::{PersonField, column_key, is_email};
use super::row::{Row, RowReader};

/// A delimiter that occurs in no text, for single-column files whose cells contain commas.
const ONE_COLUMN: u8 = 0x1F;
const DELIMITERS: [u8; 5] = [ONE_COLUMN, b',', b';', b'\t', b'|'];
pub const SAMPLE_ROWS: usize = 60;

/// Column names that mark the header of a class list.
const CLASS_LIST_COLUMNS: [&str; 15] = [
    "name",
    "names",
    "surname",
    "first_name",
    "last_name",
    "full_name",
    "student_name",
    "student_id",
    "student_number",
    "id",
    "email",
    "nom",
    "nombre",
    "vorname",
    "nachname",
];

/// What is known about a file before it is read.
pub struct ReadHints<'a> {
    /// Column names that identify the header row. `likely` is tried if no row has a `known` one.
    pub known: &'a [&'a str],
    pub likely: &'a [&'a str],
    /// Sheet names, best first. The first that a workbook has is read.
    pub sheets: &'a [&'a str],
    /// For text that is not Unicode.
    pub encoding: Option<&'static Encoding>,
    pub max_row_bytes: usize,
}

impl ReadHints<'_> {
    pub const NONE: Self =
        Self { known: &[], likely: &[], sheets: &[], encoding: None, max_row_bytes: usize::MAX };
}

/// A delimiter, and a file's first rows as split by it.
pub type Candidate = (u8, Vec<Row>);

/// Splits the start of a file by the delimiter that it declares, or else by each common one.
pub fn candidates(start: &[u8]) -> Vec<Candidate> {
    let read = |delimiter: u8| {
        let mut rows = RowReader::new(start, delimiter, usize::MAX);
        let rows = std::iter::from_fn(move || rows.next().ok().flatten())
            .filter(|row| !is_delimiter_hint(row));
        (delimiter, rows.take(SAMPLE_ROWS).collect())
    };
    match start.strip_prefix(b"\"").unwrap_or(start) {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', declared, b'"' | b'\r' | b'\n', ..]
            if declared.is_ascii_punctuation()
                && *declared != b'"'
                && !DELIMITERS.contains(declared) =>
        {
            vec![read(*declared)]
        }
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', b'|', ..] => vec![read(b'|')],
        _ => DELIMITERS.map(read).into(),
    }
}

pub struct TableStart {
    pub delimiter: u8,
    pub line: u64,
    /// If false, the line is already a data row.
    pub is_header: bool,
    /// Whether the line has a hinted column name, or one typical of class lists.
    pub is_recognised: bool,
}

pub fn find(candidates: &[Candidate], hints: &ReadHints) -> Option<TableStart> {
    let contains_key =
        |names: &[&str], name: &str| names.iter().any(|known| column_key(known) == name);
    let known: std::collections::HashSet<String> =
        hints.known.iter().map(|name| column_key(name)).collect();
    let named = by_names(candidates, |_, name| known.contains(name))
        .or_else(|| by_names(candidates, |_, name| contains_key(hints.likely, name)))
        .or_else(|| {
            by_names(candidates, |column, name| {
                CLASS_LIST_COLUMNS.contains(&name) || (column, name) == (0, "student")
            })
        });
    if let Some((delimiter, line)) = named {
        return Some(TableStart { delimiter, line, is_header: true, is_recognised: true });
    }
    let (delimiter, line) = by_shape(candidates)?;
    let (_, rows) = candidates.iter().find(|(other, _)| *other == delimiter)?;
    // A poll's header is narrower than its rows.
    let has_known_headers =
        |row: &&Row| row.cells.iter().filter(|cell| PersonField::of(cell).is_some()).count() > 1;
    let line = rows.iter().find(has_known_headers).map_or(line, |row| row.line.min(line));
    let cells = &rows.iter().find(|row| row.line == line)?.cells;
    let is_number = |cell: &str| {
        cell.bytes().filter(u8::is_ascii_digit).count() >= cell.len().saturating_sub(1).max(5)
    };
    // No header is an e-mail address or a student number.
    let is_personal = |cell: &String| is_email(cell) || is_number(cell);
    let is_recognised = cells.iter().any(|cell| PersonField::of(cell).is_some());
    let is_header = is_recognised || !cells.iter().any(is_personal);
    Some(TableStart { delimiter, line, is_header, is_recognised })
}

/// Excel's `sep=;` line.
pub fn is_delimiter_hint(row: &Row) -> bool {
    row.line == 1 && row.cells[0].to_ascii_lowercase().starts_with("sep=")
}

fn filled_count(row: &Row) -> usize {
    row.filled().count()
}

/// Picks the row with the most known names. Ties go to the widest, then to the first.
fn by_names(candidates: &[Candidate], is_known: impl Fn(usize, &str) -> bool) -> Option<(u8, u64)> {
    let rows = candidates
        .iter()
        .flat_map(|(delimiter, rows)| rows.iter().map(move |row| (*delimiter, row)));
    let score = |row: &Row| {
        let known = row
            .cells
            .iter()
            .enumerate()
            .filter(|(column, cell)| is_known(*column, &column_key(cell)));
        (known.count(), filled_count(row), row.cells.len(), std::cmp::Reverse(row.line))
    };
    let (delimiter, row) =
        rows.rev().max_by_key(|(_, row)| score(row)).filter(|(_, row)| score(row).0 > 0)?;
    Some((delimiter, row.line))
}

/// Picks the delimiter that gives the most rows the same width, and the first row that is about as
/// full as a typical one.
fn by_shape(candidates: &[Candidate]) -> Option<(u8, u64)> {
    let mode = |rows: &[Row], measure: fn(&Row) -> usize| {
        let frequency = |row: &Row| {
            (rows.iter().filter(|other| measure(other) == measure(row)).count(), measure(row))
        };
        rows.iter().map(frequency).max().unwrap_or_default()
    };
    // Commas lose ties, because cells often contain them. `|` can occur in a pendant, so it is the
    // delimiter only if declared or if it yields known column names.
    let multi_column = candidates
        .iter()
        .filter(|(delimiter, _)| *delimiter != b'|' || candidates.len() == 1)
        .filter_map(|candidate @ (_, rows)| {
            let (frequency, width) = mode(rows, |row| row.cells.len());
            (width > 1).then_some((frequency, candidate))
        });
    let (delimiter, rows) = multi_column
        .max_by_key(|&(frequency, _)| frequency)
        .map_or(&candidates[0], |(_, candidate)| candidate);
    let (_, typical) = mode(rows, filled_count);
    // A title has one cell; a header may leave one blank.
    let header = rows.iter().find(|row| {
        filled_count(row) >= typical || (filled_count(row) > 1 && filled_count(row) + 1 == typical)
    })?;
    Some((*delimiter, header.line))
}

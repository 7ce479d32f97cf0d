//! Finding the delimiter, and the header below any title rows.

use super::{Row, RowReader, column_key};

/// A delimiter that no text has, for a file of one column: its commas belong to the cells.
const ONE_COLUMN: u8 = 0x1F;
const DELIMITERS: [u8; 4] = [ONE_COLUMN, b',', b';', b'\t'];
const ROWS_EXAMINED: usize = 60;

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

/// The delimiter and the header's line, from the start of a file.
pub fn find(start: &[u8], known: &[String]) -> Option<(u8, u64)> {
    let readings = DELIMITERS.map(|delimiter| {
        let mut rows = RowReader::new(start, delimiter);
        let rows = std::iter::from_fn(move || rows.next().ok().flatten())
            .filter(|row| !is_delimiter_hint(row));
        (delimiter, rows.take(ROWS_EXAMINED).collect::<Vec<_>>())
    });
    by_names(&readings, |_, name| known.iter().any(|known| known == name))
        .or_else(|| {
            by_names(&readings, |place, name| {
                CLASS_LIST_COLUMNS.contains(&name) || (place, name) == (0, "student")
            })
        })
        .or_else(|| by_shape(&readings))
}

/// Excel's `sep=;` line.
fn is_delimiter_hint(row: &Row) -> bool {
    row.line == 1 && row.cells[0].to_ascii_lowercase().starts_with("sep=")
}

fn filled(row: &Row) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// The row with the most known names; of those the widest, and then the first.
fn by_names(
    readings: &[(u8, Vec<Row>)],
    is_known: impl Fn(usize, &str) -> bool,
) -> Option<(u8, u64)> {
    let rows =
        readings.iter().flat_map(|(delimiter, rows)| rows.iter().map(move |row| (*delimiter, row)));
    let score = |row: &Row| {
        let known = row
            .cells
            .iter()
            .enumerate()
            .filter(|(place, cell)| is_known(*place, &column_key(cell)));
        (known.count(), filled(row), row.cells.len(), std::cmp::Reverse(row.line))
    };
    let (delimiter, row) =
        rows.rev().max_by_key(|(_, row)| score(row)).filter(|(_, row)| score(row).0 > 0)?;
    Some((delimiter, row.line))
}

/// The delimiter that parts the most rows alike, and the first row as full as a typical one.
fn by_shape(readings: &[(u8, Vec<Row>)]) -> Option<(u8, u64)> {
    let commonest = |rows: &[Row], measure: fn(&Row) -> usize| {
        let alike = |row: &Row| {
            (rows.iter().filter(|other| measure(other) == measure(row)).count(), measure(row))
        };
        rows.iter().map(alike).max().unwrap_or_default()
    };
    // Commas come last among equals, because cells often hold them.
    let parted = readings.iter().filter_map(|reading @ (_, rows)| {
        let (alike, width) = commonest(rows, |row| row.cells.len());
        (width > 1).then_some((alike, reading))
    });
    let (delimiter, rows) =
        parted.max_by_key(|&(alike, _)| alike).map_or(&readings[0], |(_, reading)| reading);
    let (_, typical) = commonest(rows, filled);
    // A title has one cell; a header may leave one blank.
    let header = rows
        .iter()
        .find(|row| filled(row) >= typical || (filled(row) > 1 && filled(row) + 1 == typical))?;
    Some((*delimiter, header.line))
}

//! Streams the tables' rows into a finished workbook.
//!
//! The library's own cells take four times as long as the rest of a default run, and must wait in
//! memory or in temporary files. A row's XML is simple, so it is written here, straight into the zip
//! file. The tests read it back with another library, and compare it with the CSV files.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufWriter, Cursor, Read, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::sheet::{CellFormat, truncate_to_cell, visit_row};
use super::write_error;
use crate::error::{Error, Result};
use crate::results::CellType;
use crate::table::{INFINITY_NOTE, Layout};

/// A spreadsheet would round a number with more digits.
const MAX_DIGITS: usize = 15;
const BUFFER_BYTES: usize = 1 << 16;

/// The table and cell formats of each sheet, by its number from 1.
pub type RowSources = HashMap<usize, (Layout, Vec<CellFormat>)>;

fn disk_error(error: impl std::fmt::Display) -> Error {
    write_error(error, true)
}

/// Copies the `workbook` to `path`, with the rows of each source in place of its sheet's zeros.
pub fn fill_in(workbook: Vec<u8>, sources: &RowSources, path: &Path) -> Result<()> {
    let mut parts = ZipArchive::new(Cursor::new(workbook)).map_err(disk_error)?;
    let mut zip = ZipWriter::new(BufWriter::new(File::create(path).map_err(disk_error)?));
    for index in 0..parts.len() {
        let mut part = parts.by_index(index).map_err(disk_error)?;
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        if name.starts_with("xl/charts/chart") {
            let xml = std::io::read_to_string(part).map_err(disk_error)?;
            zip.start_file(name, SimpleFileOptions::DEFAULT).map_err(disk_error)?;
            zip.write_all(super::charts::in_standard_order(&xml).as_bytes()).map_err(disk_error)?;
            continue;
        }
        let number =
            name.strip_prefix("xl/worksheets/sheet").and_then(|it| it.strip_suffix(".xml"));
        let Some((layout, formats)) = number.and_then(|number| sources.get(&number.parse().ok()?))
        else {
            zip.raw_copy_file(part).map_err(disk_error)?;
            continue;
        };
        let mut xml = String::new();
        part.read_to_string(&mut xml).map_err(disk_error)?;
        let table = &layout.table;
        let max_bytes =
            8 * table.byte_count() + 60 * table.row_count() * table.columns.len() as u64;
        // Each higher level takes much longer, and these files are small enough.
        let options =
            SimpleFileOptions::DEFAULT.compression_level(Some(1)).large_file(max_bytes >= 1 << 32);
        zip.start_file(name, options).map_err(disk_error)?;
        write_sheet(&xml, layout, formats, &mut zip)?;
    }
    zip.finish().map_err(disk_error)?.flush().map_err(disk_error)
}

fn write_sheet(
    xml: &str,
    layout: &Layout,
    formats: &[CellFormat],
    out: &mut impl Write,
) -> Result<()> {
    let [start, end] =
        [xml.find("</row>"), xml.rfind("</row>")].map(|it| it.map_or(0, |it| it + "</row>".len()));
    // The placeholder zeros carry each format's style index.
    let numbers = xml[start..end].split(" s=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let openings: Vec<_> = formats.iter().zip(numbers.map(|it| format!("<c s=\"{it}\""))).collect();
    // The library took the sheet to end with the zeros, but its filter covers every row.
    let range_of = |tag: &str| {
        xml.split_once(tag).and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default()
    };
    let [short, full] = ["<dimension ref=\"", "<autoFilter ref=\""]
        .map(|tag| format!("<dimension ref=\"{}", range_of(tag)));
    let mut buffer = xml[..start].replacen(&short, &full, 1).into_bytes();
    let mut scan = layout.table.scan();
    let (mut row, mut shows_infinity) = (1_u32, false);
    while scan.advance()? {
        row += 1;
        for piece in ["<row r=\"", itoa::Buffer::new().format(row), "\">"] {
            buffer.extend_from_slice(piece.as_bytes());
        }
        visit_row(layout, &mut scan, |column, text, format| {
            shows_infinity |= format.number.is_none()
                && layout.table.columns[column].cell_type != CellType::Text
                && text.ends_with("∞".as_bytes());
            let opening = openings.iter().find(|(known, _)| **known == format);
            buffer.extend_from_slice(opening.map_or("<c", |(_, opening)| opening).as_bytes());
            finish_cell(text, format.number.is_some(), &mut buffer);
        });
        buffer.extend_from_slice(b"</row>");
        if buffer.len() >= BUFFER_BYTES {
            out.write_all(&buffer).map_err(disk_error)?;
            buffer.clear();
        }
    }
    if shows_infinity {
        buffer.extend_from_slice(format!("<row r=\"{}\"><c", row + 2).as_bytes());
        finish_cell(INFINITY_NOTE.join(" ").as_bytes(), false, &mut buffer);
        buffer.extend_from_slice(b"</row>");
    }
    buffer.extend_from_slice(&xml.as_bytes()[end..]);
    out.write_all(&buffer).map_err(disk_error)
}

fn finish_cell(text: &[u8], is_number: bool, xml: &mut Vec<u8>) {
    let fits = || {
        let text = String::from_utf8_lossy(text);
        let text = if text.contains('.') { text.trim_end_matches('0') } else { &text };
        text.trim_start_matches(['-', '0', '.']).matches(|c: char| c.is_ascii_digit()).count()
            <= MAX_DIGITS
    };
    let is_number = is_number && text.iter().all(|it| matches!(it, b'0'..=b'9' | b'.' | b'-'));
    let mut put = |pieces: [&[u8]; 3]| pieces.iter().for_each(|it| xml.extend_from_slice(it));
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !b"&<>_".contains(byte);
    match text {
        [] => put([b"/>", b"", b""]),
        _ if is_number && (text.len() <= MAX_DIGITS || fits()) => put([b"><v>", text, b"</v></c>"]),
        _ if text.len() < 1_000 && text.iter().all(is_plain) && text.trim_ascii() == text => {
            put([b" t=\"inlineStr\"><is><t>", text, b"</t></is></c>"])
        }
        _ => {
            let escaped = escaped(truncate_to_cell(&String::from_utf8_lossy(text)));
            put([
                b" t=\"inlineStr\"><is><t xml:space=\"preserve\">",
                escaped.as_bytes(),
                b"</t></is></c>",
            ])
        }
    }
}

/// Excel encodes what XML cannot hold as `_x0007_`, so text of that form needs escaping too.
fn escaped(text: &str) -> String {
    let mut xml = String::new();
    for (index, character) in text.char_indices() {
        let looks_escaped = || matches!(text.as_bytes()[index..], [b'_', b'x', a, b, c, d, b'_', ..] if [a, b, c, d].iter().all(u8::is_ascii_hexdigit));
        match character {
            '&' => xml += "&amp;",
            '<' => xml += "&lt;",
            '>' => xml += "&gt;",
            '_' if looks_escaped() => xml += "_x005F_",
            '\0'..='\x08' | '\x0B'..='\x1F' | '\u{FFFE}' | '\u{FFFF}' => {
                xml += &format!("_x{:04X}_", u32::from(character))
            }
            _ => xml.push(character),
        }
    }
    xml
}

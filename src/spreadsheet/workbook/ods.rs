//! The styles of an `.ods` sheet, which calamine drops. Each cell of `content.xml` has its kind of
//! value, the rows that it spans, and the text that it shows.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::Path;

use calamine::{Ods, OdsError, Reader};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::archive;
use super::styles::{CellPosition, CellStyles, NumberFormat};

pub fn styles(
    book: &mut Ods<BufReader<File>>,
    path: &Path,
    name: &str,
) -> Result<CellStyles, calamine::Error> {
    let last_cell = book.worksheet_range(name)?.end().unwrap_or_default();
    let mut archive = archive::open(path).map_err(OdsError::Zip)?;
    let index = archive.index_for_name("content.xml").ok_or("it has no content")?;
    let content = archive::entry(&mut archive, index).map_err(OdsError::Zip)?;
    Ok(read_styles(BufReader::new(content), name, last_cell).map_err(OdsError::Xml)?)
}

/// What the attributes of a cell say. It stands for all its `columns`, in all the row's repeats.
struct Cell {
    columns: Range<u32>,
    rows_spanned: u32,
    value_type: String,
}

impl Cell {
    fn format(&self, shown: &str) -> Option<NumberFormat> {
        let is_padded = shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit());
        match self.value_type.as_str() {
            "percentage" => Some(NumberFormat::Percent),
            "float" if is_padded => NumberFormat::padded(shown.len()),
            _ => None,
        }
    }

    fn add_to(&self, styles: &mut CellStyles, shown: &str, rows: Range<u32>, last_column: u32) {
        let (format, is_merged) = (self.format(shown), self.rows_spanned > 1);
        if format.is_none() && !is_merged {
            return;
        }
        for column in self.columns.clone().take_while(|&column| column <= last_column) {
            for row in rows.clone() {
                if let Some(format) = format {
                    styles.formats.insert((row, column), format);
                }
                if is_merged {
                    styles.merged.insert((row, column), row.saturating_add(self.rows_spanned - 1));
                }
            }
        }
    }
}

/// Styles past `last_cell` are left out, as they may be repeated to the end of the sheet.
fn read_styles(
    content: impl BufRead,
    name: &str,
    (last_row, last_column): CellPosition,
) -> quick_xml::Result<CellStyles> {
    let mut reader = quick_xml::Reader::from_reader(content);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let (mut buffer, mut skipped) = (Vec::new(), Vec::new());
    let mut styles = CellStyles::default();
    let mut rows = 0..0;
    let mut cell = Cell { columns: 0..0, rows_spanned: 1, value_type: String::new() };
    let mut shown = String::new();
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) => match tag.name().0 {
                "table:table" if attribute(&tag, "table:name")? == name => {}
                // Other sheets, and a cell's comments and drawings.
                "table:table" | "office:annotation" | "draw:frame" | "draw:custom-shape" => {
                    reader.read_to_end_into(tag.name(), &mut skipped)?;
                }
                "table:table-row" => {
                    rows = following(&rows, count(&tag, "table:number-rows-repeated")?);
                    cell.columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&tag, "table:number-columns-repeated")?;
                    cell = Cell {
                        columns: following(&cell.columns, repeats),
                        rows_spanned: count(&tag, "table:number-rows-spanned")?,
                        value_type: attribute(&tag, "office:value-type")?,
                    };
                    shown.clear();
                }
                _ => {}
            },
            Event::Text(text) => shown.push_str(text.trim()),
            Event::End(tag) if tag.name().0 == "table:table-cell" => {
                let rows = rows.start..rows.end.min(last_row.saturating_add(1));
                cell.add_to(&mut styles, &shown, rows, last_column);
            }
            Event::End(tag) if tag.name().0 == "table:table" => return Ok(styles),
            Event::Eof => return Ok(styles),
            _ => {}
        }
    }
}

/// The `count` rows or columns after those of `previous`.
fn following(previous: &Range<u32>, count: u32) -> Range<u32> {
    previous.end..previous.end.saturating_add(count)
}

/// Empty if the tag lacks it.
fn attribute(tag: &BytesStart, name: &str) -> quick_xml::Result<String> {
    let Some(attribute) = tag.try_get_attribute(name)? else { return Ok(String::new()) };
    Ok(attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned())
}

fn count(tag: &BytesStart, name: &str) -> quick_xml::Result<u32> {
    Ok(attribute(tag, name)?.parse().unwrap_or(1))
}

//! The styles of an `.xls` sheet. calamine drops number formats, so this reads them from the
//! file's records, as Microsoft's [MS-XLS] specification lays them out.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use calamine::{Error, Reader, Xls};
use rustc_hash::FxHashMap;

use super::styles::{CellStyles, NumberFormat};

const END_OF_SUBSTREAM: u16 = 0x000A;
const START_OF_SUBSTREAM: u16 = 0x0809;
const SHEET: u16 = 0x0085;
const FORMAT: u16 = 0x041E;
const CELL_STYLE: u16 = 0x00E0;
const FORMULA: u16 = 0x0006;
const FLOAT: u16 = 0x0203;
const SHORT_NUMBER: u16 = 0x027E;
/// Several short numbers side by side.
const SHORT_NUMBERS: u16 = 0x00BD;

/// The version that Excel has written since 1997.
const BIFF8: u16 = 0x0600;
/// `0%` and `0.00%`, which a file uses without defining them.
const BUILT_IN_PERCENTAGES: [u16; 2] = [9, 10];

pub fn styles(book: &Xls<BufReader<File>>, path: &Path, name: &str) -> Result<CellStyles, Error> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut file = cfb::CompoundFile::open(&mut reader)?;
    let mut stream = Vec::new();
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book"))?.read_to_end(&mut stream)?;

    let mut styles =
        CellStyles::with_merged(book.merge_cells_by_sheet_name(name).unwrap_or_default());
    let index = book.sheets_metadata().iter().position(|sheet| sheet.name == name);
    let read = index.and_then(|index| read_formats(&stream, index, &mut styles));
    read.map(|()| styles).ok_or(Error::Msg("its number formats are damaged"))
}

/// `None` if a record is cut short.
fn read_formats(stream: &[u8], sheet_index: usize, styles: &mut CellStyles) -> Option<()> {
    let by_style = style_formats(stream)?;
    let (_, sheet) = records(stream).filter(|&(kind, _)| kind == SHEET).nth(sheet_index)?;
    let offset = u32::from_le_bytes(*sheet.first_chunk()?);
    // A chart follows the cells in a substream of its own, which has numbers too.
    let sheet = records(stream.get(offset as usize..)?).skip(1);
    for (kind, body) in sheet.take_while(|&(kind, _)| kind != START_OF_SUBSTREAM) {
        // A row and a column are followed by each cell's style and value.
        let cells = match kind {
            FORMULA | FLOAT | SHORT_NUMBER => 1,
            SHORT_NUMBERS => body.len().checked_sub(6)? / 6,
            _ => continue,
        };
        let (row, first_column) = (u16_at(body, 0)?, u16_at(body, 2)?);
        for cell in 0..cells {
            let position = (u32::from(row), u32::from(first_column) + cell as u32);
            if let Some(&Some(format)) = by_style.get(usize::from(u16_at(body, 4 + 6 * cell)?)) {
                styles.formats.insert(position, format);
            }
        }
    }
    Some(())
}

/// The number format of each of the workbook's cell styles.
fn style_formats(stream: &[u8]) -> Option<Vec<Option<NumberFormat>>> {
    let mut formats: FxHashMap<_, _> =
        BUILT_IN_PERCENTAGES.map(|id| (id, Some(NumberFormat::Percent))).into_iter().collect();
    let mut format_ids = Vec::new();
    let mut is_biff8 = true;
    for (kind, body) in records(stream) {
        match kind {
            START_OF_SUBSTREAM => is_biff8 = u16_at(body, 0)? >= BIFF8,
            FORMAT => {
                let format = format_code(body, is_biff8);
                formats.insert(
                    u16_at(body, 0)?,
                    format.and_then(|code| NumberFormat::from_code(&code)),
                );
            }
            CELL_STYLE => format_ids.push(u16_at(body, 2)?),
            _ => {}
        }
    }
    Some(format_ids.iter().map(|id| formats.get(id).copied().flatten()).collect())
}

/// The text after the format's id and length. Only its ASCII characters matter.
fn format_code(body: &[u8], is_biff8: bool) -> Option<String> {
    let (encoding, text) = match (is_biff8, body.get(4)) {
        (false, _) => (encoding_rs::WINDOWS_1252, body.get(3..)?),
        (true, Some(flags)) if flags & 1 == 1 => (encoding_rs::UTF_16LE, body.get(5..)?),
        (true, _) => (encoding_rs::WINDOWS_1252, body.get(5..)?),
    };
    Some(encoding.decode_without_bom_handling(text).0.into_owned())
}

/// The kind and body of each record, to the end of the workbook's header or of a sheet.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (u16_at(rest, 0)?, u16_at(rest, 2)?);
        let body;
        (body, rest) = rest[4..].split_at_checked(length.into())?;
        (kind != END_OF_SUBSTREAM).then_some((kind, body))
    })
}

fn u16_at(bytes: &[u8], offset: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

//! The zip file that an `.xlsx` or `.ods` workbook is.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::result::ZipResult;

use crate::spreadsheet::MAX_FILE_BYTES;

type Archive = zip::ZipArchive<BufReader<File>>;

pub fn open(path: &Path) -> ZipResult<Archive> {
    Archive::new(BufReader::new(File::open(path)?))
}

/// Spreadsheets accept an entry whose local and central headers differ, so this does too.
pub fn entry(archive: &mut Archive, index: usize) -> ZipResult<impl Read> {
    let lenient = zip::ZipReadOptions::new().enforce_header_consistency(false);
    archive.by_index_with_options(index, lenient)
}

/// Whether the archive decompresses to at most the limit. Its declared sizes may be too low.
pub fn fits_unpacked(archive: &mut Archive) -> ZipResult<bool> {
    let mut declared = 0u64;
    for index in 0..archive.len() {
        declared = declared.saturating_add(archive.by_index_raw(index)?.size());
    }
    let mut remaining = MAX_FILE_BYTES;
    for index in (0..archive.len()).take_while(|_| declared <= MAX_FILE_BYTES) {
        let part = entry(archive, index)?;
        let unpacked = io::copy(&mut part.take(remaining + 1), &mut io::sink())?;
        let Some(left) = remaining.checked_sub(unpacked) else { return Ok(false) };
        remaining = left;
    }
    Ok(declared <= MAX_FILE_BYTES)
}

//! Detects a text file's encoding and decodes it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The detector is slow, and this many non-ASCII lines are enough for it.
const SAMPLE_LINES: usize = 1_000;

pub struct DecodedText {
    /// UTF-8 without a BOM.
    pub reader: Box<dyn Read>,
    /// The detected encoding, if the file is not Unicode and none was configured.
    pub guessed: Option<&'static Encoding>,
}

/// Opens a text file. If it is not Unicode, uses the `configured` encoding, or else detects one.
pub fn open(path: &Path, configured: Option<&'static Encoding>) -> io::Result<DecodedText> {
    // Checked before opening, which on a named pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "it is not a file; give the name of one",
        ));
    }
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    let (has_bom, is_wide) = (Encoding::for_bom(start).is_some(), start.contains(&0));
    let guess = guess(&mut file)?;
    // The `encoding` key applies to all of an experiment's files, of which some may be UTF-8.
    let encoding = if guess == UTF_8 && !is_wide { UTF_8 } else { configured.unwrap_or(guess) };
    file.rewind()?;
    let reader = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true)
        .build(file);
    let is_guessed = !has_bom && configured.is_none() && guess != UTF_8;
    Ok(DecodedText { reader: Box::new(reader), guessed: is_guessed.then_some(guess) })
}

/// The Western hint makes short lists of Western names come out as Windows-1252.
fn guess(file: &mut impl BufRead) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let (mut line, mut examined) = (Vec::new(), 0);
    while examined < SAMPLE_LINES && file.take(1 << 20).read_until(b'\n', &mut line)? > 0 {
        if !line.is_ascii() {
            detector.feed(&line, false);
            examined += 1;
        }
        line.clear();
    }
    detector.feed(b"", file.fill_buf()?.is_empty());
    Ok(detector.guess(Some(b"fr"), Utf8Detection::Allow))
}

//! Text files in the encodings that Windows and spreadsheets save.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

fn invalid(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

/// Opens a text file as UTF-8 without a BOM.
pub fn open(path: &Path) -> io::Result<impl Read + use<>> {
    // Checked before opening, which on a named pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(invalid("it is not a file; give the name of one"));
    }
    let mut file = File::open(path)?;
    let encoding = detect(&mut file)?;
    file.rewind()?;
    Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(file))
}

fn detect(file: &mut File) -> io::Result<&'static Encoding> {
    let mut start = Vec::new();
    file.by_ref().take(256).read_to_end(&mut start)?;
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(invalid(
            "it is a workbook, not text; in the spreadsheet, choose Save As and then CSV",
        ));
    }
    let zeros =
        |parity: usize| start.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let declared = match (Encoding::for_bom(&start), zeros(0), zeros(1)) {
        (Some((encoding, _)), ..) => Some(encoding),
        (None, 0, 0) => None,
        (None, even, odd) if odd > 4 * even && odd > start.len() / 4 => Some(UTF_16LE),
        (None, even, odd) if even > 4 * odd && even > start.len() / 4 => Some(UTF_16BE),
        _ => {
            return Err(invalid(
                "it is not a text file, as it has NUL bytes; save it again as plain text",
            ));
        }
    };
    match (decodes(file, declared.unwrap_or(UTF_8))?, declared) {
        (true, _) => Ok(declared.unwrap_or(UTF_8)),
        (false, None) => Ok(WINDOWS_1252),
        (false, Some(_)) => Err(invalid("it mixes encodings; save it again as UTF-8")),
    }
}

fn decodes(file: &mut File, encoding: &'static Encoding) -> io::Result<bool> {
    file.rewind()?;
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut input = vec![0; 1 << 13];
    let mut output = vec![0; 1 << 15];
    loop {
        let length = file.read(&mut input)?;
        let (result, ..) =
            decoder.decode_to_utf8_without_replacement(&input[..length], &mut output, length == 0);
        if result != DecoderResult::InputEmpty || length == 0 {
            return Ok(result == DecoderResult::InputEmpty);
        }
    }
}

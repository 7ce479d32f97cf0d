//! Text files in the encodings that Windows and spreadsheets save.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

fn invalid(message: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

pub struct Text {
    /// UTF-8 without a BOM.
    pub reader: Box<dyn Read>,
    pub guessed: Option<&'static Encoding>,
}

/// Opens a text file. One that is not Unicode is in the `stated` encoding, or else in a guessed one.
pub fn open(path: &Path, stated: Option<&'static Encoding>) -> io::Result<Text> {
    // Checked before opening, which on a named pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(invalid("it is not a file; give the name of one"));
    }
    let mut file = File::open(path)?;
    let known = match (unicode(&mut file)?, stated) {
        (None, Some(stated)) if !decodes(&mut file, stated)? => {
            let name = stated.name().to_lowercase();
            return Err(invalid(&format!(
                "it is not in the encoding {name}; change `encoding`, or save it as UTF-8"
            )));
        }
        (unicode, stated) => unicode.or(stated),
    };
    let guessed = if known.is_none() { Some(guess(&mut file)?) } else { None };
    file.rewind()?;
    let reader =
        DecodeReaderBytesBuilder::new().encoding(known.or(guessed)).strip_bom(true).build(file);
    Ok(Text { reader: Box::new(reader), guessed })
}

/// Windows-1252, unless that garbles the text and another encoding is plainly meant.
fn guess(file: &mut File) -> io::Result<&'static Encoding> {
    /// With this many bytes beyond ASCII, the detector has enough to go on.
    const PLENTY: usize = 60;
    file.rewind()?;
    let mut start = Vec::new();
    file.take(1 << 20).read_to_end(&mut start)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&start, start.len() < 1 << 20);
    let detected = detector.guess(None, Utf8Detection::Deny);
    let western = Vec::from_iter(WINDOWS_1252.decode_without_bom_handling(&start).0.chars());
    // Western text has no symbols within words, and no long runs of accents.
    let is_symbol =
        |c: char| !c.is_ascii() && !c.is_alphabetic() && !"‘’“”„«»–—…°´·\u{A0}".contains(c);
    let is_garbled = western.array_windows().any(|&[a, b, c]| {
        (is_symbol(b) && (a.is_alphabetic() || c.is_alphabetic()))
            || [a, b, c].iter().all(|c| !c.is_ascii())
    });
    let is_sure = is_garbled || start.iter().filter(|byte| !byte.is_ascii()).count() >= PLENTY;
    Ok(if is_sure && decodes(file, detected)? { detected } else { WINDOWS_1252 })
}

/// The file's encoding, if it is one of Unicode's.
fn unicode(file: &mut File) -> io::Result<Option<&'static Encoding>> {
    let mut start = Vec::new();
    file.by_ref().take(256).read_to_end(&mut start)?;
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(invalid(
            "it is a workbook of a kind that is not read here; in the spreadsheet, choose Save As, \
             and then CSV",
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
        (true, _) => Ok(declared.or(Some(UTF_8))),
        (false, None) => Ok(None),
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

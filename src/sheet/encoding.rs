//! From a file's bytes to its text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{DecoderResult, Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// The detector is slow, and has enough to go on with this many lines beyond ASCII.
const LINES_EXAMINED: usize = 1_000;

pub struct Text {
    /// UTF-8 without a BOM.
    pub reader: Box<dyn Read>,
    /// What a file that is not Unicode was read as, if nobody said.
    pub guessed: Option<&'static Encoding>,
}

/// Opens a text file. One that is not Unicode is in the `stated` encoding, or else in a guessed one.
pub fn open(path: &Path, stated: Option<&'static Encoding>) -> io::Result<Text> {
    // Checked before opening, which on a named pipe would wait for a writer.
    if !path.metadata()?.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            "it is not a file; give the name of one",
        ));
    }
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    let bom = Encoding::for_bom(start).map(|(encoding, _)| encoding);
    let first_nul = start.iter().position(|&byte| byte == 0);
    let guess = guess(&mut file)?;
    // The key serves all of an experiment's files, of which some may be UTF-8.
    let known = bom.or((guess == UTF_8 && first_nul.is_none()).then_some(UTF_8)).or(stated);
    let encoding = known.unwrap_or(guess);
    file.rewind()?;
    if let Some(flaw) = flaw(&mut file, encoding)? {
        let order = if first_nul.unwrap_or(1) % 2 == 0 { "be" } else { "le" };
        return Err(io::Error::new(
            io::ErrorKind::InvalidData,
            match flaw {
                Flaw::Nul => format!(
                    "it is not a text file as it stands, since it has NUL bytes; save it again as \
                 UTF-8, or for a table in UTF-16 set encoding = \"utf-16{order}\""
                ),
                Flaw::Malformed if bom.is_none() && known == stated && stated.is_some() => format!(
                    "it is not in the encoding {}; change `encoding`, or save it as UTF-8",
                    encoding.name().to_lowercase()
                ),
                Flaw::Malformed => "it mixes encodings; save it again as UTF-8".to_owned(),
            },
        ));
    }
    file.rewind()?;
    let reader =
        DecodeReaderBytesBuilder::new().encoding(Some(encoding)).strip_bom(true).build(file);
    Ok(Text { reader: Box::new(reader), guessed: known.is_none().then_some(guess) })
}

/// The Western hint makes short lists of Western names come out as Windows-1252.
fn guess(file: &mut impl BufRead) -> io::Result<&'static Encoding> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let (mut line, mut examined) = (Vec::new(), 0);
    while examined < LINES_EXAMINED && file.take(1 << 20).read_until(b'\n', &mut line)? > 0 {
        if !line.is_ascii() {
            detector.feed(&line, false);
            examined += 1;
        }
        line.clear();
    }
    detector.feed(b"", file.fill_buf()?.is_empty());
    Ok(detector.guess(Some(b"fr"), Utf8Detection::Allow))
}

enum Flaw {
    Nul,
    Malformed,
}

/// Decoding would pass these on, or hide them behind U+FFFD.
fn flaw(file: &mut impl BufRead, encoding: &'static Encoding) -> io::Result<Option<Flaw>> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let mut text = vec![0; 1 << 15];
    loop {
        let bytes = file.fill_buf()?;
        let is_last = bytes.is_empty();
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut text, is_last);
        file.consume(read);
        match result {
            _ if text[..written].contains(&0) => return Ok(Some(Flaw::Nul)),
            DecoderResult::Malformed(..) => return Ok(Some(Flaw::Malformed)),
            _ if is_last => return Ok(None),
            _ => {}
        }
    }
}

//! Writes CSV cells, quoted and escaped so that spreadsheets interpret them correctly.

use std::sync::LazyLock;

use crate::text::named::named_enum;

/// A spreadsheet's row limit, excluding the header.
pub const MAX_SPREADSHEET_ROWS: u64 = 1_048_575;

named_enum! {
    pub enum Dialect {
        Comma = "comma",
        /// Semicolons, decimal commas, a BOM and CRLF.
        Semicolon = "semicolon",
    }
}

impl Dialect {
    #[inline]
    pub(super) fn delimiter(self) -> u8 {
        if self == Self::Comma { b',' } else { b';' }
    }
}

/// A cell in canonical form: numbers have a decimal point and no separators.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TableCell {
    pub text: String,
    pub number: Option<f64>,
}

impl TableCell {
    pub fn write(&self, rows: &mut RowBuffer) {
        if self.number.is_some() {
            rows.plain_decimal(&self.text);
        } else {
            rows.user_text(&self.text);
        }
    }
}

/// Whether a spreadsheet would take a user's text for a formula.
pub fn looks_like_formula(text: &str) -> bool {
    let is_number = || {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && unsigned.replacen(',', ".", 1).parse::<f64>().is_ok()
    };
    text.starts_with(['=', '+', '-', '@']) && !is_number()
}

/// What a CSV file has before a user's text, so that no spreadsheet runs it.
pub fn formula_guard(text: &str) -> &'static str {
    if looks_like_formula(text) { "'" } else { "" }
}

/// A user's text without the `'` that [`RowBuffer::user_text`] may have put before it.
pub fn strip_formula_guard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(cell)
}

/// Spreadsheets often split on all three delimiters at once, so any of them calls for quotes.
fn needs_quotes(text: &str) -> bool {
    static WRITERS: LazyLock<[csv_core::Writer; 3]> = LazyLock::new(|| {
        b",;\t".map(|delimiter| csv_core::WriterBuilder::new().delimiter(delimiter).build())
    });
    WRITERS.iter().any(|writer| writer.should_quote(text.as_bytes()))
}

/// Rows of CSV being written in memory.
#[derive(Debug, Clone)]
pub struct RowBuffer {
    /// Each cell of the unfinished row is followed by a delimiter.
    bytes: Vec<u8>,
    count: u64,
    dialect: Dialect,
}

impl RowBuffer {
    pub fn new(dialect: Dialect) -> Self {
        Self { bytes: Vec::new(), count: 0, dialect }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.count = 0;
    }

    /// Writes generated text, which never needs quoting.
    #[inline]
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.bytes.extend_from_slice(text.as_ref());
        self.empty()
    }

    /// As [`Self::text`], without making a string first.
    pub fn display(&mut self, text: impl std::fmt::Display) -> &mut Self {
        use std::io::Write;
        write!(self.bytes, "{text}").expect("writing to memory cannot fail");
        self.empty()
    }

    #[inline]
    pub fn empty(&mut self) -> &mut Self {
        self.bytes.push(self.dialect.delimiter());
        self
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text(itoa::Buffer::new().format(number))
    }

    /// Writes a number that is formatted with a decimal point, using the dialect's decimal mark.
    pub fn plain_decimal(&mut self, digits: &str) -> &mut Self {
        if self.dialect == Dialect::Comma {
            self.text(digits)
        } else {
            self.text(digits.replace('.', ","))
        }
    }

    pub fn user_text(&mut self, text: &str) -> &mut Self {
        let guard = formula_guard(text);
        if needs_quotes(text) {
            self.quoted(&[guard, text].concat())
        } else {
            self.raw(guard.as_bytes()).text(text)
        }
    }

    /// Text in quotes, whether or not it needs them.
    pub(super) fn quoted(&mut self, text: &str) -> &mut Self {
        // At worst, every byte is doubled.
        let mut escaped = vec![0; 2 * text.len()];
        let (_, _, length) = csv_core::quote(text.as_bytes(), &mut escaped, b'"', b'"', true);
        self.raw(b"\"").raw(&escaped[..length]).text(b"\"")
    }

    /// Appends bytes verbatim: the start of a cell, or cells written by another `RowBuffer`.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(bytes);
        self
    }

    #[inline]
    pub fn end(&mut self) {
        self.bytes.pop();
        if self.dialect == Dialect::Semicolon {
            self.bytes.push(b'\r');
        }
        self.bytes.push(b'\n');
        self.count += 1;
    }
}

pub fn byte_length_of_rows(bytes: &[u8], rows: u64) -> usize {
    let mut quoted = false;
    let mut ends = (1..).zip(bytes).filter(|&(_, &byte)| {
        quoted ^= byte == b'"';
        byte == b'\n' && !quoted
    });
    rows.checked_sub(1).and_then(|last| ends.nth(last as usize)).map_or(0, |(length, _)| length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let mut rows = RowBuffer::new(Dialect::Semicolon);
        for text in ["=1+1", "-5", "-1,5", "+x", "@a", "-inf", "a\"b\nc"] {
            rows.user_text(text);
        }
        rows.plain_decimal("0.1250").end();
        assert_eq!(rows.bytes(), b"'=1+1;-5;\"-1,5\";'+x;'@a;'-inf;\"a\"\"b\nc\";0,1250\r\n");
        assert_eq!(byte_length_of_rows(&rows.bytes().repeat(3), 2), 2 * rows.bytes().len());
        assert_eq!([strip_formula_guard("'=1"), strip_formula_guard("'t Hart")], ["=1", "'t Hart"]);
    }

    #[test]
    fn either_dialect_quotes_every_delimiter_quote_and_line_end() {
        for dialect in [Dialect::Comma, Dialect::Semicolon] {
            for (text, cell) in [
                ("", ""),
                (" é #\\'", " é #\\'"),
                ("a,b", "\"a,b\""),
                ("a;b", "\"a;b\""),
                ("a\tb", "\"a\tb\""),
                ("a\rb", "\"a\rb\""),
                ("a\nb", "\"a\nb\""),
                (r#""""#, r#""""""""#),
                (r#"="é""#, r#""'=""é""""#),
            ] {
                let mut rows = RowBuffer::new(dialect);
                rows.user_text(text);
                assert_eq!(rows.bytes(), [cell.as_bytes(), &[dialect.delimiter()]].concat());
            }
        }
    }
}

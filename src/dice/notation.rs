//! Rows of dice as text.

use super::Error;

/// Shows numbers as `[1 2 3]`, which no spreadsheet mistakes for a date.
pub struct Bracketed<'a>(pub &'a [i64]);

impl std::fmt::Display for Bracketed<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("[")?;
        for (place, number) in self.0.iter().enumerate() {
            write!(f, "{}{number}", if place == 0 { "" } else { " " })?;
        }
        f.write_str("]")
    }
}

/// Reads `1 2 3`, `1,2,3`, `[1 2 3]` or `{1, 2, 3}`.
pub fn parse_dice(text: &str) -> Result<Vec<i64>, Error> {
    let words = text.split(|c: char| c.is_whitespace() || ",;[]{}()".contains(c));
    let read = |word: &str| {
        crate::text::typed::whole_number(word)
            .map_err(|cause| Error::BadInput(format!("{cause}; write dice like 1 2 3")))
    };
    words.filter(|word| !word.is_empty()).map(read).collect()
}

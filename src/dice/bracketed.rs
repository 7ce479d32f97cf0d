//! Formatting of lists of dice or codes.

/// Displays numbers as `[1 2 3]`, which no spreadsheet mistakes for a date.
pub struct Bracketed<'a>(pub &'a [i64]);

impl std::fmt::Display for Bracketed<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("[")?;
        for (index, number) in self.0.iter().enumerate() {
            write!(f, "{}{number}", if index == 0 { "" } else { " " })?;
        }
        f.write_str("]")
    }
}

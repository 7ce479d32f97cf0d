//! Detects cells that a spreadsheet has coerced to a date, a number or an error value.

const MONTHS: [&str; 16] = [
    "jan", "feb", "mar", "mär", "apr", "may", "mai", "jun", "jul", "aug", "sep", "oct", "okt",
    "nov", "dec", "dez",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Coercion {
    #[error("an error value")]
    ErrorValue,
    #[error("a number")]
    Number,
    #[error("a date")]
    Date,
}

/// Guesses what a spreadsheet coerced a cell to, given that it should hold other text.
pub fn detect_coercion(cell: &str) -> Option<Coercion> {
    let lower = cell.to_lowercase();
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    // A leading minus is not a date separator: `-3 2` and `2,-3` are dice.
    let joins_digits = |word: &str| {
        let joins =
            |[before, separator]: &[u8; 2]| before.is_ascii_digit() && b"-/.:".contains(separator);
        word.as_bytes().array_windows().any(joins)
    };
    let is_month = |part: &str| MONTHS.iter().any(|month| part.starts_with(month));
    let parts: Vec<&str> =
        lower.split(['-', '/', '.', ':', ' ', ',']).filter(|part| !part.is_empty()).collect();
    if lower.starts_with('#') || lower.starts_with("err:") {
        Some(Coercion::ErrorValue)
    } else if super::number::value(cell).is_some() {
        Some(Coercion::Number)
    } else if parts.len() > 1
        && parts.iter().any(|part| is_digits(part))
        && parts
            .iter()
            .all(|part| is_digits(part) || is_month(part) || matches!(*part, "am" | "pm"))
        && (parts.iter().any(|part| is_month(part))
            || lower.split(' ').next().is_some_and(joins_digits))
    {
        Some(Coercion::Date)
    } else {
        None
    }
}

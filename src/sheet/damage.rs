//! Recognising cells that a spreadsheet has reinterpreted.

const MONTHS: [&str; 16] = [
    "jan", "feb", "mar", "mär", "apr", "may", "mai", "jun", "jul", "aug", "sep", "oct", "okt",
    "nov", "dec", "dez",
];

/// What a cell that should hold other text looks to have been turned into.
pub fn turned_into(cell: &str) -> Option<&'static str> {
    let lower = cell.to_lowercase();
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_month = |part: &str| MONTHS.iter().any(|month| part.starts_with(month));
    let parts: Vec<&str> =
        lower.split(['-', '/', '.', ':', ' ', ',']).filter(|part| !part.is_empty()).collect();
    if lower.starts_with('#') || lower.starts_with("err:") {
        Some("an error value")
    } else if lower.bytes().any(|byte| byte.is_ascii_digit())
        && lower.replace(',', ".").parse::<f64>().is_ok()
    {
        Some("a number")
    } else if parts.len() > 1
        && parts.iter().any(|part| is_digits(part))
        && parts
            .iter()
            .all(|part| is_digits(part) || is_month(part) || matches!(*part, "am" | "pm"))
        && (parts.iter().any(|part| is_month(part))
            || lower.split(' ').next().is_some_and(|first| first.contains(['-', '/', '.', ':'])))
    {
        Some("a date")
    } else {
        None
    }
}

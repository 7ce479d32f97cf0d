//! Parses numbers as spreadsheets format them, in any locale.

/// A decimal number, as strings of digits.
#[derive(Debug, PartialEq, Eq)]
pub struct DecimalDigits {
    /// The integer part, with its sign and without leading zeros.
    pub integer: String,
    /// Without trailing zeros.
    pub fraction: String,
    /// Whether scientific notation has dropped digits of the integer part.
    pub is_rounded: bool,
}

/// Parses `1234.5`, `1234,5`, `1,234.5`, `1.234,5`, `1 234`, `12.5%` or `5.9E+12`. A lone separator
/// before three digits groups thousands if `is_count`, and is otherwise the decimal point.
pub fn parse(cell: &str, is_count: bool) -> Option<DecimalDigits> {
    let text: String = cell
        .trim_end_matches('%')
        .chars()
        .filter(|&c| !c.is_whitespace() && !"'’_".contains(c))
        .collect();
    let (sign, text) = match text.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", text.trim_start_matches('+')),
    };
    let (text, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i8>().ok()?),
        None => (text, 0),
    };
    let separators: Vec<char> = text.chars().filter(|c| matches!(c, '.' | ',')).collect();
    let (integer, fraction) = match (text.rsplit_once(['.', ',']), &separators[..]) {
        (Some((integer, fraction)), [_])
            if !(is_count && exponent == 0 && fraction.len() == 3 && integer != "0") =>
        {
            (integer, fraction)
        }
        (Some(parts), [.., group, point]) if group != point => parts,
        _ => (text, ""),
    };
    let groups: Vec<&str> = integer.split(['.', ',']).collect();
    let mut digits = groups.concat() + fraction;
    if digits.is_empty()
        || !digits.bytes().all(|byte| byte.is_ascii_digit())
        || groups[1..].iter().any(|group| group.len() != 3)
    {
        return None;
    }
    let point = (digits.len() - fraction.len()) as isize + isize::from(exponent);
    digits.insert_str(0, &"0".repeat(point.min(0).unsigned_abs()));
    let point = point.max(0).unsigned_abs();
    let is_rounded = point > digits.len();
    digits += &"0".repeat(point.saturating_sub(digits.len()));
    let integer = digits[..point].trim_start_matches('0');
    Some(DecimalDigits {
        integer: format!("{sign}{}", if integer.is_empty() { "0" } else { integer }),
        fraction: digits[point..].trim_end_matches('0').to_owned(),
        is_rounded,
    })
}

/// A cell's value, as [`parse`] parses it. A cell with a space or a percent sign is not a number.
pub fn value(cell: &str) -> Option<f64> {
    if cell.contains([' ', '%']) {
        return None;
    }
    let DecimalDigits { integer: whole, fraction, .. } = parse(cell, false)?;
    format!("{whole}.{fraction}").parse().ok()
}

/// Strips a spreadsheet's formatting from an integer such as `1,000` or `24.00`. Returns other text
/// unchanged.
pub fn normalize_integer(cell: &str) -> String {
    match parse(cell, true) {
        Some(digits)
            if digits.fraction.is_empty() && !digits.is_rounded && !cell.contains([' ', '%']) =>
        {
            digits.integer
        }
        _ => cell.to_owned(),
    }
}

/// The separator in a number such as `3,149`, where it could group thousands or be the decimal
/// point.
pub fn ambiguous_separator(cell: &str) -> Option<char> {
    let digits = cell.trim_end_matches('%').trim_start_matches(['-', '−', '+']).trim();
    let (integer, rest) = digits.split_at(digits.find(['.', ','])?);
    let are_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_ambiguous = rest.len() == 4
        && are_digits(&rest[1..])
        && (1..=3).contains(&integer.len())
        && are_digits(integer)
        && !integer.starts_with('0');
    if is_ambiguous { rest.chars().next() } else { None }
}

/// The decimal separator of the locale that saved this number, if the number reveals it.
pub fn decimal_separator(cell: &str, is_count: bool) -> Option<char> {
    let separators: Vec<_> = cell.chars().filter(|c| matches!(c, '.' | ',')).collect();
    let other = |separator: char| if separator == '.' { ',' } else { '.' };
    match (&separators[..], ambiguous_separator(cell)) {
        _ if parse(cell, is_count).is_none() => None,
        (_, Some(separator)) => (is_count && !cell.ends_with("000")).then(|| other(separator)),
        (&[.., group, last], _) if group == last => Some(other(last)),
        _ => separators.last().copied(),
    }
}

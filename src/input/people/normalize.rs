//! Normalizes names and ids, so that they compare equal however a spreadsheet or a person writes
//! them. Saved deals are matched and hashed by these values, so they must not change.

use unicode_normalization::UnicodeNormalization;

use crate::results::strip_formula_guard;
use crate::spreadsheet::is_blank;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Normalization {
    Code,
    /// A code, or what an e-mail address has before its `@`.
    Login,
    /// The words of a name, in any order: "Lind, Bo" is "Bo Lind".
    Name,
    /// Like `Name`, without accents and apostrophes.
    UnaccentedName,
    /// The words of a name in their order.
    OrderedName,
}

/// Unwraps `="00417"`, which some systems export so that a spreadsheet keeps the zeros.
pub fn strip_text_guard(cell: &str) -> &str {
    let inside = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map_or(cell, str::trim)
}

/// Empty for a blank.
pub fn normalize(text: &str, normalization: Normalization) -> String {
    let text = strip_text_guard(strip_formula_guard(text));
    if is_blank(text) {
        return String::new();
    }
    let lower = match normalization {
        _ if text.is_ascii() && !text.contains(['`', '\'']) => text.to_ascii_lowercase(),
        Normalization::UnaccentedName => normalize_punctuation(text)
            .nfkd()
            .flat_map(char::to_lowercase)
            .flat_map(strip_accent)
            .collect(),
        _ => normalize_punctuation(text).nfkc().flat_map(char::to_lowercase).collect(),
    };
    if matches!(normalization, Normalization::Code | Normalization::Login) {
        return normalize_code(&lower, normalization);
    }
    let is_separator = |c: char| {
        c.is_whitespace()
            || matches!(c, ',' | '.')
            || (c, normalization) == ('-', Normalization::UnaccentedName)
    };
    let mut words: Vec<_> = lower.split(is_separator).filter(|word| !word.is_empty()).collect();
    if normalization != Normalization::OrderedName {
        words.sort_unstable();
    }
    words.join(" ")
}

fn normalize_punctuation(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| match c {
        '’' | '‘' | 'ʼ' | 'ʻ' | '`' | '´' | '′' => '\'',
        '‐'..='―' | '−' => '-',
        '、' => ',',
        '。' => '.',
        _ => c,
    })
}

/// Transliterates a decomposed letter, dropping accents and apostrophes.
fn strip_accent(letter: char) -> impl Iterator<Item = char> {
    let replacement = match letter {
        '\u{300}'..='\u{36F}' | '\'' => Some(""),
        'ø' => Some("o"),
        'ł' => Some("l"),
        'đ' | 'ð' => Some("d"),
        'ı' => Some("i"),
        'æ' => Some("ae"),
        'œ' => Some("oe"),
        'ß' => Some("ss"),
        _ => None,
    };
    replacement.unwrap_or_default().chars().chain(replacement.is_none().then_some(letter))
}

/// Brightspace puts # before an id. A spreadsheet drops leading zeros, or adds decimal ones.
fn normalize_code(text: &str, normalization: Normalization) -> String {
    let code = text.trim_start_matches(['#', '\'']);
    let code = match code.split_once('@') {
        Some((login, _)) if normalization == Normalization::Login => login,
        _ => code,
    };
    let integer = code
        .split_once(['.', ','])
        .filter(|(_, fraction)| matches!(*fraction, "0" | "00"))
        .map_or(code, |(integer, _)| integer);
    integer.parse::<u128>().map_or_else(|_| code.to_owned(), |number| number.to_string())
}

//! What stays the same of a name or a code, however a spreadsheet or a person writes it.

use unicode_normalization::UnicodeNormalization;

use crate::results::unguarded;
use crate::spreadsheet::is_blank;

/// What of a cell identifies a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Code,
    /// A code, or what an e-mail address has before its `@`.
    Login,
    /// The words of a name, in any order: "Lind, Bo" is "Bo Lind".
    Name,
    /// The same without accents and apostrophes.
    BareName,
    /// The words of a name in their order.
    Written,
}

/// `="00417"`, which some systems export so that a spreadsheet keeps the zeros, as `00417`.
pub fn without_text_guard(cell: &str) -> &str {
    let inside = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).map_or(cell, str::trim)
}

/// Empty for a blank.
pub fn plain_value(text: &str, form: Form) -> String {
    let text = without_text_guard(unguarded(text));
    if is_blank(text) {
        return String::new();
    }
    let lower = match form {
        _ if text.is_ascii() && !text.contains(['`', '\'']) => text.to_ascii_lowercase(),
        Form::BareName => {
            plain_marks(text).nfkd().flat_map(char::to_lowercase).flat_map(bare).collect()
        }
        _ => plain_marks(text).nfkc().flat_map(char::to_lowercase).collect(),
    };
    if matches!(form, Form::Code | Form::Login) {
        return plain_code(&lower, form);
    }
    let is_gap =
        |c: char| c.is_whitespace() || matches!(c, ',' | '.') || (c, form) == ('-', Form::BareName);
    let mut words = Vec::from_iter(lower.split(is_gap).filter(|word| !word.is_empty()));
    if form != Form::Written {
        words.sort_unstable();
    }
    words.join(" ")
}

fn plain_marks(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| match c {
        '’' | '‘' | 'ʼ' | 'ʻ' | '`' | '´' | '′' => '\'',
        '‐'..='―' | '−' => '-',
        '、' => ',',
        '。' => '.',
        _ => c,
    })
}

/// A decomposed letter as a keyboard without accents has it.
fn bare(letter: char) -> impl Iterator<Item = char> {
    let twin = match letter {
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
    twin.unwrap_or_default().chars().chain(twin.is_none().then_some(letter))
}

/// Brightspace puts # before an id. A spreadsheet drops leading zeros, or adds decimal ones.
fn plain_code(text: &str, form: Form) -> String {
    let code = text.trim_start_matches(['#', '\'']);
    let code = match code.split_once('@') {
        Some((login, _)) if form == Form::Login => login,
        _ => code,
    };
    let whole = code
        .split_once(['.', ','])
        .filter(|(_, places)| matches!(*places, "0" | "00"))
        .map_or(code, |(whole, _)| whole);
    whole.parse::<u128>().map_or_else(|_| code.to_owned(), |number| number.to_string())
}

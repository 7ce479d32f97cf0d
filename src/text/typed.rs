//! Reading what people type: whole numbers, and names that are nearly right.

use std::num::IntErrorKind;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotANumber {
    #[error("{0:?} is not a whole number")]
    Unreadable(String),
    #[error("{0} does not fit 64 bits")]
    TooLarge(String),
}

/// Reads `42`, `-42`, `−42`, `1_000` or Java's `42L`.
pub fn whole_number(text: &str) -> Result<i64, NotANumber> {
    let text = text.trim();
    let digits = text.strip_suffix(['L', 'l']).unwrap_or(text);
    let parsed =
        digits.parse().or_else(|_| digits.replace(['−', '–'], "-").replace('_', "").parse());
    parsed.map_err(|error: std::num::ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
            NotANumber::TooLarge(excerpt(text))
        }
        _ => NotANumber::Unreadable(excerpt(text)),
    })
}

/// The start of a long text, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// `text` with the full-width forms of East Asian keyboards as their plain twins.
pub fn plain_twins(text: &str) -> String {
    let plain_twin = |character: char| match character {
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '‐' | '‑' | '—' => '-',
        _ => character,
    };
    text.chars().map(plain_twin).collect()
}

/// The known name that `typed` most resembles, if any is close.
pub fn nearest_name<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = excerpt(typed).to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        strsim::jaro_winkler(&typed, &name)
            .max(strsim::normalized_damerau_levenshtein(&typed, &name) + 0.1)
    };
    let scored = known.iter().rev().map(|&name| (likeness(name), name));
    scored
        .filter(|&(score, _)| score >= 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// The fix for a name that is not known: the nearest one, and all of them.
pub fn choices(typed: &str, known: &[&str]) -> String {
    let all = known.join(", ");
    match nearest_name(typed, known) {
        Some(nearest) => format!("did you mean `{nearest}`? The choices are {all}"),
        None => format!("the choices are {all}"),
    }
}

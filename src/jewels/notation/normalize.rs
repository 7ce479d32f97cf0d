//! Unicode clean-up before parsing.

use std::borrow::Cow;

/// Replaces the lookalikes that keyboards and word processors substitute with ASCII, and removes
/// zero-width characters.
pub fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() && !text.contains('`') {
        return text.into();
    }
    let to_ascii = |c: char| match c {
        // The full-width forms are in ASCII's order.
        '！'..='～' => char::from_u32(u32::from(c) - u32::from('！') + u32::from('!')),
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => Some('"'),
        '‘' | '’' | '`' | '´' => Some('\''),
        '‐'..='―' | '−' => Some('-'),
        '【' => Some('['),
        '】' => Some(']'),
        '、' => Some(','),
        '。' => Some('.'),
        '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FEFF}' => None,
        _ => Some(c),
    };
    text.chars().filter_map(to_ascii).collect()
}

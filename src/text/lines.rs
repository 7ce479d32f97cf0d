//! Escaping and wrapping of text for terminals and tables.

use std::borrow::Cow;

/// Replaces terminal control characters and bidirectional overrides with JSON-style escapes.
pub fn escape_control_chars(text: &str) -> Cow<'_, str> {
    let is_control = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let escape =
        |c: char| if is_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    if text.contains(is_control) { text.chars().map(escape).collect() } else { text.into() }
}

/// Replaces each line break, tab or other control character with a space.
pub fn single_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Wraps a paragraph to lines of at most `width` bytes.
pub fn wrap_text(paragraph: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

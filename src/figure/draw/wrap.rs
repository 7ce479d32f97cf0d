//! Wraps text to a width.

use crate::figure::font::Fonts;

/// Replaces each character that XML cannot hold with a space.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

impl Fonts {
    /// Wraps `text` into lines no wider than `max_width`. Only a word wider than that is split.
    pub fn wrapped(&self, text: &str, size: f64, max_width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for paragraph in text.lines().map(printable) {
            let first = lines.len();
            for word in paragraph.split(' ').filter(|word| !word.is_empty()) {
                match lines[first..].last_mut() {
                    Some(line) if self.width(&format!("{line} {word}"), size) <= max_width => {
                        *line += &format!(" {word}")
                    }
                    _ if self.width(word, size) <= max_width => lines.push(word.to_owned()),
                    _ => lines.extend(self.split_word(word, size, max_width)),
                }
            }
        }
        lines
    }

    fn split_word(&self, word: &str, size: f64, max_width: f64) -> Vec<String> {
        let mut pieces = Vec::new();
        let mut piece = String::new();
        for letter in word.chars() {
            if !piece.is_empty() && self.width(&format!("{piece}{letter}"), size) > max_width {
                pieces.push(std::mem::take(&mut piece));
            }
            piece.push(letter);
        }
        [pieces, vec![piece]].concat()
    }

    /// As [`Self::wrapped`], but truncated with an ellipsis after `max_lines`.
    pub fn wrapped_within(
        &self,
        text: &str,
        size: f64,
        max_width: f64,
        max_lines: usize,
    ) -> Vec<String> {
        let mut lines = self.wrapped(text, size, max_width);
        if lines.len() > max_lines {
            let rest = lines.split_off(max_lines.max(1) - 1).join(" ");
            lines.extend(
                self.split_word(&rest, size, max_width - size)
                    .into_iter()
                    .take(1)
                    .map(|start| start + "…"),
            );
        }
        lines
    }

    /// The width of the widest line.
    pub fn max_width(&self, lines: &[String], size: f64) -> f64 {
        lines.iter().map(|line| self.width(line, size)).fold(0.0, f64::max)
    }
}

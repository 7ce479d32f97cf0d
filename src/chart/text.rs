//! Text that wraps, and text that stands on end.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, font, text_width, write};
use super::style::INK;

/// All of `text`, in lines no wider than `room`. Only a word that is wider than a line is split.
pub fn wrapped(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let word = word.replace(char::is_control, "");
        match lines.last_mut() {
            Some(line) if text_width(&format!("{line} {word}"), size) <= room => {
                *line += &format!(" {word}");
            }
            _ if text_width(&word, size) <= room => lines.push(word),
            _ => {
                let mut piece = String::new();
                for letter in word.chars() {
                    if text_width(&format!("{piece}{letter}"), size) > room {
                        lines.push(std::mem::take(&mut piece));
                    }
                    piece.push(letter);
                }
                lines.push(piece);
            }
        }
    }
    lines
}

/// Writes from the bottom upward.
pub fn write_turned(canvas: &Canvas, text: &str, size: f64, align: HPos, at: (i32, i32)) -> Drawn {
    write(canvas, text, font(size, INK).transform(FontTransform::Rotate270), align, at)
}

//! Text in aligned columns.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

/// `text` with the characters that would command a terminal spelled out, as JSON spells them.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_command = |c: char| {
        (c.is_control() && c != '\n' && c != '\t')
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let spelled =
        |c: char| if is_command(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    if text.contains(is_command) { text.chars().map(spelled).collect() } else { text.into() }
}

/// With a space for each line break, tab or other control character.
pub fn on_one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

pub struct Column<'a> {
    heading: &'a str,
    align: Align,
    cells: Vec<String>,
}

impl<'a> Column<'a> {
    pub fn new<R>(
        heading: &'a str,
        align: Align,
        rows: &[R],
        cell: impl Fn(&R) -> Option<String>,
    ) -> Self {
        Self {
            heading,
            align,
            cells: rows.iter().map(|row| cell(row).unwrap_or_default()).collect(),
        }
    }
}

/// The line of headings, and then a line per row. A column with nothing in it is left out.
pub fn lines<'a>(columns: impl IntoIterator<Item = Column<'a>>) -> Vec<String> {
    let mut lines = Vec::new();
    let filled =
        columns.into_iter().filter(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    for Column { heading, align, cells } in filled {
        let cells = [heading].into_iter().chain(cells.iter().map(String::as_str));
        let cells = Vec::from_iter(cells.map(|cell| harmless(cell).replace(['\n', '\t'], " ")));
        let width = cells.iter().map(|cell| cell.width()).max().unwrap_or(0);
        lines.resize(cells.len(), String::new());
        for (line, cell) in lines.iter_mut().zip(&cells) {
            let padding = " ".repeat(width - cell.width());
            *line += &match align {
                Align::Left => format!("  {cell}{padding}"),
                Align::Right => format!("  {padding}{cell}"),
            };
        }
    }
    lines.iter_mut().for_each(|line| line.truncate(line.trim_end().len()));
    lines
}

/// A paragraph in lines of at most `width` bytes.
pub fn wrapped(paragraph: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

//! Strips what course systems add to an answer's text.

use std::borrow::Cow;

use crate::results::strip_formula_guard;
use crate::spreadsheet::is_blank;

/// Removes the `'` that Moodle puts before a sign, and a rich text editor's HTML.
pub fn strip_markup(cell: &str) -> Cow<'_, str> {
    let cell = strip_formula_guard(cell);
    if cell.eq_ignore_ascii_case("<Unanswered>") {
        return Cow::Borrowed("");
    }
    // Canvas escapes commas.
    if cell.contains("\\,") {
        return Cow::Owned(strip_markup(&cell.replace("\\,", ",")).into_owned());
    }
    if !cell.contains('<') || !(cell.contains("</") || cell.contains("<br")) {
        return html_escape::decode_html_entities(cell);
    }
    let mut pieces = cell.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or(("", piece));
        text += match tag.split(' ').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "br" | "br/" | "/p" | "/div" | "/li" | "/tr" => "\n",
            "/td" => " ",
            "sup" => "^",
            "" => "<",
            _ => "",
        };
        text += rest;
    }
    Cow::Owned(html_escape::decode_html_entities(&text).trim().to_owned())
}

pub fn is_answer(cell: &str) -> bool {
    !is_blank(&strip_markup(cell))
}

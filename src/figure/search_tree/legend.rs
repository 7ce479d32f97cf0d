//! The key below the tree: a row for the marks that occur in it, and a row for the jewels.

use super::FONTS;
use super::jewel::jewel;
use super::layout::{Area, ROOM};
use super::marks::{Anchor, INK, NOTE_INK, badge, branch, fold_box, framed, text};
use super::{Fate, SearchTree};

/// The legend is laid out small, like the tree, and enlarged by this much.
const SCALE: f64 = 1.4;
const TEXT_SIZE: i32 = 15;
const ROW: i32 = 30;
const SWATCH: i32 = 30;

/// A mark round the origin, and what it means.
struct Entry {
    mark: String,
    meaning: String,
}

pub fn legend(tree: &SearchTree, has_folds: bool) -> String {
    let mut svg = format!("<g transform=\"translate(40 {}) scale({SCALE})\">\n", ROOM.bottom + 32);
    for (entries, y) in [(marks(tree, has_folds), 0), (jewels_and_notes(tree), ROW)] {
        let mut x = SWATCH / 2;
        for Entry { mark, meaning } in entries {
            let words = text(&meaning, TEXT_SIZE, INK, Anchor::Start, SWATCH / 2 + 4, 0);
            svg += &format!("<g transform=\"translate({x} {y})\">{mark}{words}</g>\n");
            x += SWATCH + FONTS.width(&meaning, TEXT_SIZE.into()) as i32 + 24;
        }
    }
    svg + "</g>\n"
}

fn marks(tree: &SearchTree, has_folds: bool) -> Vec<Entry> {
    let nodes = tree.nodes();
    let area = Area { left: -10, right: 10, top: -10, bottom: 10 };
    let mut entries = Vec::new();
    if nodes.iter().any(|node| matches!(node.fate, Fate::Expanded(_))) {
        entries.push(Entry { mark: badge(1, 0, 0), meaning: "order of expansion".into() });
    }
    let found = if tree.trees.iter().filter(|root| root.is_on_solution).count() > 1 {
        "where the sides meet"
    } else {
        "goal"
    };
    for (fate, meaning) in [
        (Fate::Waiting, "frontier"),
        (Fate::Repeat, "repeat, dropped"),
        (Fate::AtLimit, "tested at the depth limit"),
        (Fate::Found, found),
    ] {
        if nodes.iter().any(|node| node.fate == fate) {
            entries.push(Entry {
                mark: framed(area, "", fate, fate == Fate::Found),
                meaning: meaning.into(),
            });
        }
    }
    if nodes.iter().any(|node| node.is_on_solution && node.fate != Fate::Found) {
        entries.push(Entry {
            mark: branch("M-12 0H12", true),
            meaning: "path of the solution".into(),
        });
    }
    if has_folds {
        entries.push(Entry { mark: fold_box(area), meaning: "siblings".into() });
    }
    entries
}

fn jewels_and_notes(tree: &SearchTree) -> Vec<Entry> {
    let jewels = tree.jewel_names.iter().enumerate().map(|(number, name)| Entry {
        mark: format!(r#"<g transform="scale(1.5)">{}</g>"#, jewel(number, 0, 0)),
        meaning: name.clone(),
    });
    let example = tree.trees[0].note.as_ref().zip(tree.note_meaning);
    let notes = example.map(|(note, meaning)| Entry {
        mark: text(note, TEXT_SIZE, NOTE_INK, Anchor::Middle, -2, 0),
        meaning: format!("below: {meaning}"),
    });
    let labels = tree.trees.iter().find_map(|root| root.children.first()).map(|child| Entry {
        mark: text(&child.label, TEXT_SIZE, INK, Anchor::Middle, -2, 0),
        meaning: "above: its spell".into(),
    });
    jewels.chain(labels).chain(notes).collect()
}

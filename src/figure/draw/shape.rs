//! What a picture is made of, as plain data.

use super::area::{Area, Position};
use crate::figure::style::{Colour, INK};

pub enum Shape {
    Rectangle {
        area: Area,
        colour: Colour,
    },
    Polygon {
        corners: Vec<Position>,
        colour: Colour,
        opacity: f64,
    },
    /// A filled shape with an edge.
    Outlined {
        corners: Vec<Position>,
        fill: Colour,
        edge: Stroke,
    },
    Lines {
        pieces: Vec<Vec<Position>>,
        stroke: Stroke,
    },
    Dots {
        centres: Vec<Position>,
        colour: Colour,
        diameter: f64,
    },
    Text(Text),
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    /// The lengths of strokes and gaps, in widths of the line.
    pub dashes: &'static [f64],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text, centred vertically on `position`.
#[derive(Clone)]
pub struct Text {
    pub content: String,
    pub size: f64,
    pub position: Position,
    pub(super) anchor: Anchor,
    pub(super) colour: Colour,
    /// Whether it runs from the bottom upward.
    pub(super) is_rotated: bool,
}

impl Text {
    pub fn new(content: &str, size: f64, position: Position) -> Self {
        Self {
            content: super::wrap::printable(content),
            size,
            position,
            anchor: Anchor::Middle,
            colour: INK,
            is_rotated: false,
        }
    }

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn rotated(self) -> Self {
        Self { is_rotated: true, ..self }
    }
}

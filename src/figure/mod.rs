//! The one way from a table to a picture: figure → points → chart → SVG, PNG and PDF.
//!
//! A [`Figure`] is what a `[figure.NAME]` is read into, and the built-in charts are values of it
//! too. SQL turns it into a table of [`Points`]. Those are gathered into a chart, which is plain
//! data, and `draw` lays that out as SVG. PNG and PDF are made from the SVG.

mod arrange;
mod bins;
mod chart;
mod draw;
mod files;
mod font;
mod gather;
mod pdf;
mod png;
mod points;
mod search_tree;
mod spec;
mod survey;
mod thinning;
mod words;

#[cfg(test)]
mod tests;

pub use arrange::{MOST_LINES, MOST_PANELS};
pub use chart::{Axis, Chart, Panel, Point, Scale, Series};
pub use draw::style::{BLUE, Colour, LIGHT_BLUE, ORANGE, PALE_BLUE};
pub use files::{Drawn, OwnFigure, Pictures, convert};
pub use font::Fonts;
pub use png::chunk as png_chunk;
pub use points::Points;
pub use search_tree::{Fate, SearchTree, TreeNode};
pub use spec::{Extras, FOLDER, Figure, Log, Mark, Notes, Range, Rows};

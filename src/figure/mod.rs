//! The one way from a table to a picture: figure → points → chart → SVG, PNG and PDF.
//!
//! A [`Figure`] is the keys of a `[figure.NAME]`, and a built-in chart has no others. SQL turns it
//! into a table of [`Points`]. Those are gathered into a [`Chart`], which is plain data, and `layout`
//! lays that out as SVG. PNG and PDF are made from the SVG. Whatever differs between lines, bars
//! and the rest is asked of the `geometry` of the figure's [`Mark`].

mod arrange;
mod build;
mod captions;
mod categories;
mod chart;
pub mod draw;
mod files;
mod font;
mod geometry;
mod guides;
mod key_types;
mod keys;
mod layout;
pub mod marks;
mod page;
mod palette;
mod pdf;
mod png;
mod points;
pub mod style;
mod summary;
mod terms;
mod thinning;
mod validate;
mod zeros;

#[cfg(test)]
mod tests;

pub use arrange::{MAX_LINES, MAX_PANELS};
pub use chart::{About, Axis, Chart, Panel, Point, Scale, Series, along, value_at};
pub use draw::axis::{places_of, round_step};
pub use files::{Drawn, Pictures, UserFigure, convert};
pub use font::Fonts;
pub use key_types::{Colours, Constant, Expressions, Guide, Lines, Log, Notes, Range, Reach};
pub use keys::{FOLDER, Figure, KeyReader};
pub use layout::draw_headings;
pub use marks::Mark;
pub use page::Page;
pub use png::chunk as png_chunk;
pub use points::Points;
pub use style::{Colour, Pen};

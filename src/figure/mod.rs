//! Draws tables as charts, in SVG, PNG and PDF. It knows no puzzle: `report/` defines the built-in
//! charts, and `table/` formats the same data as text.
//!
//! The pipeline:
//!
//! 1. A [`Figure`] holds the keys of a `[figure.NAME]`. A built-in chart is one too.
//! 2. `points` queries its [`Points`] with SQL, and `summary` makes a first pass over them.
//! 3. `build` and `arrange` turn them into a [`Chart`], which is plain data.
//! 4. `layout` positions that on a page and writes SVG, with the primitives in `draw`.
//! 5. `files` converts the SVG to PNG and PDF.
//!
//! `render` runs the steps from the points to the SVG. Whatever differs between lines, bars and the
//! other [`Mark`]s is in `geometry`.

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
mod marks;
mod page;
mod palette;
mod pdf;
mod png;
mod points;
mod render;
pub mod style;
mod summary;
mod terms;
mod thinning;
mod trend;
mod validate;
mod zeros;

#[cfg(test)]
mod tests;

pub use arrange::{MAX_LINES, MAX_PANELS};
pub use chart::{
    Axis, Chart, NoteTopic, Panel, Point, Scale, Series, from_axis_space, to_axis_space,
};
pub use draw::numbers::{decimal_places, round_step};
pub use files::{PictureQueue, convert};
pub use font::Fonts;
pub use key_types::{Colours, Constant, Expressions, Guide, Lines, Log, Notes, Range, Reach};
pub use keys::{FOLDER, Figure, KeyReader};
pub use layout::draw_headings;
pub use marks::{Form, Mark};
pub use page::Page;
pub use png::chunk as png_chunk;
pub use points::Points;
pub use render::{RenderedFigure, UserFigure};
pub use style::{Colour, Pen};

//! Drawing primitives: a canvas of shapes and text, axes, and the frame of a plot. `layout/`
//! decides where these go on the page, and `geometry/` draws each mark with them.

pub mod area;
pub mod axis;
pub mod canvas;
pub mod category_axis;
pub mod frame;
mod labels;
pub mod numbers;
pub mod shape;
mod svg;
mod wrap;

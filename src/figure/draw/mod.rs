//! What every picture is drawn with: a canvas, axes, and the frame of a plot.

pub mod area;
pub mod axis;
pub mod canvas;
pub mod category_axis;
pub mod frame;
mod labels;
pub mod shape;
mod svg;
mod wrap;

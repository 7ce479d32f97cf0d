//! The drawing surface and its text, in a font that ships with the program.

use std::sync::Once;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Colour;

pub const WIDTH: i32 = 1600;
pub const HEIGHT: i32 = 900;
pub const TICK_SIZE: f64 = 23.0;
pub const LABEL_SIZE: f64 = 26.0;

pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub fn font(size: f64, colour: Colour) -> TextStyle<'static> {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        drop(plotters::style::register_font(
            "sans-serif",
            FontStyle::Normal,
            dejavu::sans::regular(),
        ))
    });
    // plotters' SVG backend divides sizes by this much.
    ("sans-serif", size * 1.24).into_font().color(&colour)
}

pub fn text_width(text: &str, size: f64) -> f64 {
    font(size, BLACK).font.box_size(text).map_or(0.0, |(width, _)| width.into())
}

/// `text` without control characters, which are not valid XML, and cut to fit.
pub fn shortened(text: &str, size: f64, room: f64) -> String {
    let mut kept: String = text.chars().filter(|c| !c.is_control()).take(400).collect();
    if text_width(&kept, size) <= room {
        return kept;
    }
    while text_width(&kept, size) > room - size && kept.pop().is_some() {}
    kept + "…"
}

/// Writes a line of text, centred on `at` from top to bottom.
pub fn write(canvas: &Canvas, text: &str, style: TextStyle, align: HPos, at: (i32, i32)) -> Drawn {
    canvas.draw_text(text, &style.pos(Pos::new(align, VPos::Center)), at)
}

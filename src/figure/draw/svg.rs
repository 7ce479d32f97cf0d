//! From shapes to SVG, through plotters.
//!
//! Its own SVG backend has no dashes, no filled shape with an edge and no size in millimetres, and
//! centres text in a way that LibreOffice ignores. So the backend here is ours.

use std::cell::RefCell;
use std::convert::Infallible;
use std::rc::Rc;

use html_escape::encode_text;
use plotters::prelude::{Color, DrawingArea, IntoFont, Polygon, Rectangle};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use super::area::Position;
use super::shape::{Anchor, Shape, Stroke};
use crate::figure::font::{FALLBACK_FAMILY, FAMILY, Fonts};
use crate::figure::page::{Page, SVG_SCALE};
use crate::figure::style::Colour;

/// From the middle of a line of text down to its baseline, in ems.
const TO_BASELINE: f64 = 0.25;

pub fn render(shapes: &[Shape], page: Page, fonts: &Fonts) -> String {
    let backend = Rc::new(RefCell::new(SvgBackend::new(page, fonts)));
    let surface = DrawingArea::from(&backend);
    let path = |fill, stroke, attributes: &str, data: String| {
        backend.borrow_mut().path(fill, stroke, attributes, &data);
        Ok(())
    };
    for shape in shapes {
        // Writing into a string cannot fail.
        drop(match shape {
            Shape::Rectangle { area, colour } => {
                let corners = [(area.left, area.top), (area.right, area.bottom)].map(to_svg_units);
                surface.draw(&Rectangle::new(corners, colour.filled()))
            }
            Shape::Polygon { corners, colour, opacity } => {
                let corners: Vec<_> = corners.iter().copied().map(to_svg_units).collect();
                surface.draw(&Polygon::new(corners, colour.mix(*opacity).filled()))
            }
            Shape::Text(text) => {
                let across = match text.anchor {
                    Anchor::Start => HPos::Left,
                    Anchor::Middle => HPos::Center,
                    Anchor::End => HPos::Right,
                };
                let rotation =
                    if text.is_rotated { FontTransform::Rotate270 } else { FontTransform::None };
                let font = (FAMILY, text.size * SVG_SCALE).into_font().transform(rotation);
                let style = font.color(&text.colour).pos(Pos::new(across, VPos::Center));
                surface.draw_text(&text.content, &style, to_svg_units(text.position))
            }
            // plotters has no styles for these three.
            Shape::Outlined { corners, fill, edge } => {
                path(Some(*fill), *edge, "", line_path_data(corners) + "Z")
            }
            Shape::Lines { pieces, stroke } => {
                path(None, *stroke, "", pieces.iter().map(|piece| line_path_data(piece)).collect())
            }
            Shape::Dots { centres, colour, diameter } => {
                let stroke = Stroke { colour: *colour, width: *diameter, dashes: &[] };
                path(None, stroke, r#" stroke-linecap="round""#, dot_path_data(centres))
            }
        });
    }
    std::mem::take(&mut backend.borrow_mut().svg) + "</svg>\n"
}

fn to_svg_units((x, y): Position) -> BackendCoord {
    ((x * SVG_SCALE).round() as i32, (y * SVG_SCALE).round() as i32)
}

fn line_path_data(points: &[Position]) -> String {
    let mut points: Vec<_> = points.iter().copied().map(to_svg_units).collect();
    points.dedup();
    "M".to_owned() + &points.iter().map(|(x, y)| format!("{x} {y} ")).collect::<String>()
}

/// Each dot is a very short stroke, positioned relative to the previous one to save bytes.
fn dot_path_data(centres: &[Position]) -> String {
    let mut centres: Vec<_> = centres.iter().copied().map(to_svg_units).collect();
    centres.sort_by_key(|&(x, y)| (y / 32, x));
    let mut last = (0, 0);
    let step = |(x, y)| {
        let (from_x, from_y) = std::mem::replace(&mut last, (x + 1, y));
        format!("m{} {}h1", x - from_x, y - from_y)
    };
    centres.into_iter().map(step).collect()
}

fn hex((red, green, blue): (u8, u8, u8)) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn fill_attributes(BackendColor { alpha, rgb }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(r#" opacity="{alpha}""#) } else { String::new() };
    format!(r#"fill="{}"{opacity}"#, hex(rgb))
}

struct SvgBackend<'a> {
    svg: String,
    size: (u32, u32),
    fonts: &'a Fonts,
}

type DrawResult = Result<(), DrawingErrorKind<Infallible>>;

impl<'a> SvgBackend<'a> {
    fn new(page: Page, fonts: &'a Fonts) -> Self {
        let (width, height) = to_svg_units((page.width, page.height));
        let [across, down] = page.size.millimetres();
        let svg = format!(
            "<svg width=\"{across}mm\" height=\"{down}mm\" viewBox=\"0 0 {width} {height}\" \
             stroke-linejoin=\"round\" xmlns=\"http://www.w3.org/2000/svg\">\n"
        );
        Self { svg, size: (width as u32, height as u32), fonts }
    }

    /// `attributes` is appended to the stroke's.
    fn path(&mut self, fill: Option<Colour>, stroke: Stroke, attributes: &str, data: &str) {
        let length = |widths: &f64| (widths * stroke.width * SVG_SCALE).round().to_string();
        let dashes = match stroke.dashes.iter().map(length).collect::<Vec<_>>().join(" ") {
            lengths if lengths.is_empty() => lengths,
            lengths => format!(r#" stroke-dasharray="{lengths}""#),
        };
        self.svg += &format!(
            "<path stroke=\"{}\" stroke-width=\"{}\"{dashes}{attributes} fill=\"{}\" d=\"{data}\"/>\n",
            hex(stroke.colour.rgb()),
            length(&1.0),
            fill.map_or("none".into(), |fill| hex(fill.rgb())),
        );
    }

    /// The renderer would set a whole text in the fallback font for one glyph. So where fonts are
    /// mixed, each run is positioned explicitly. `before` is the fraction that lies left of `x`.
    fn spans(&self, text: &str, size: f64, x: i32, before: f64) -> String {
        let runs = self.fonts.runs(text);
        if runs.len() < 2 {
            return encode_text(text).into_owned();
        }
        let mut start = f64::from(x) - before * self.fonts.width(text, size);
        let mut spans = String::new();
        for run in runs {
            let family = if run.is_fallback { FALLBACK_FAMILY } else { FAMILY };
            spans += &format!(
                r#"<tspan x="{start:.0}" text-anchor="start" font-family="{family}">{}</tspan>"#,
                encode_text(&text[run.range])
            );
            start += run.width * size;
        }
        spans
    }
}

impl DrawingBackend for SvgBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> DrawResult {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    /// The canvas draws only filled rectangles.
    fn draw_rect<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _: bool,
    ) -> DrawResult {
        let (width, height, fill) = (right - x, bottom - y, fill_attributes(style.color()));
        self.svg +=
            &format!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" {fill}/>\n");
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> DrawResult {
        let points: String = corners.into_iter().map(|(x, y)| format!("{x},{y} ")).collect();
        self.svg += &format!("<polygon {} points=\"{points}\"/>\n", fill_attributes(style.color()));
        Ok(())
    }

    /// The canvas centres all text vertically.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> DrawResult {
        let (anchor, before) = match style.anchor().h_pos {
            HPos::Left => ("start", 0.0),
            HPos::Center => ("middle", 0.5),
            HPos::Right => ("end", 1.0),
        };
        let rotation = match style.transform() {
            FontTransform::None => String::new(),
            _ => format!(r#" transform="rotate(270, {x}, {y})""#),
        };
        let size = style.size();
        self.svg += &format!(
            "<text x=\"{x}\" y=\"{}\" text-anchor=\"{anchor}\" font-family=\"{FAMILY}\" \
             font-size=\"{size}\" {}{rotation}>{}</text>\n",
            f64::from(y) + TO_BASELINE * size,
            fill_attributes(style.color()),
            self.spans(text, size, x, before),
        );
        Ok(())
    }
}

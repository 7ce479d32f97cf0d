//! The page, and drawing on it with plotters. Lengths are in tenths of a millimetre.
//!
//! The canvas keeps the place of every text, so that none can overlap another or leave the page
//! unnoticed.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::no_room;
use super::style::{Colour, INK};
use crate::failure::Result;
use crate::figure::font::{FAMILY, Fonts};
use crate::store::ChartSize;
use crate::text::typed::excerpt;

/// plotters takes whole numbers, of which a length has this many.
const FINENESS: f64 = 4.0;
/// Stands for a path that plotters cannot draw, until the SVG is finished. No chart's text has it.
const PLACEHOLDER: &str = "\u{1}";

pub type At = (f64, f64);

/// The size of a page, and of the letters and strokes on it.
#[derive(Clone, Copy)]
pub struct Page {
    pub size: ChartSize,
    pub is_grey: bool,
    pub width: f64,
    pub height: f64,
    pub margin: f64,
    pub title: f64,
    pub label: f64,
    pub tick: f64,
    pub note: f64,
    /// The least size of any letters but the notes'.
    pub smallest: f64,
    pub line: f64,
    pub marker: f64,
}

impl Page {
    pub fn new(size: ChartSize, is_grey: bool) -> Self {
        let [width, height] = size.millimetres().map(|length| length * 10.0);
        // On a page larger than a paper's, everything grows with it.
        let zoom = (width / 1_700.0).min(height / 1_000.0).max(1.0);
        let (width, height) = (width / zoom, height / zoom);
        // 25 is just over 7 pt.
        let paper = Self {
            size,
            is_grey,
            width,
            height,
            margin: 8.0,
            title: 32.0,
            label: 28.0,
            tick: 25.0,
            note: 25.0,
            smallest: 25.0,
            line: 3.75,
            marker: 7.0,
        };
        match size {
            ChartSize::Slide => Self {
                margin: 40.0,
                title: 38.0,
                label: 26.0,
                tick: 23.0,
                note: 21.0,
                smallest: 15.0,
                line: 4.0,
                marker: 8.0,
                ..paper
            },
            _ => paper,
        }
    }

    pub fn is_slide(self) -> bool {
        self.size == ChartSize::Slide
    }

    /// The sizes to try for text that may shrink, from the largest.
    pub fn sizes(self) -> impl Iterator<Item = f64> + Clone {
        (self.smallest as u8..=self.tick as u8).rev().step_by(2).map(f64::from)
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Area {
    pub fn between(a: At, b: At) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn middle(self) -> At {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }

    /// Round the edge, and back to the start.
    pub fn outline(self) -> [At; 5] {
        let Self { left, top, right, bottom } = self;
        [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    }

    fn meets(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// One line, centred on `at` from top to bottom.
#[derive(Clone)]
pub struct Text {
    pub words: String,
    pub size: f64,
    pub at: At,
    anchor: Anchor,
    colour: Colour,
    /// Whether it runs from the bottom upward.
    is_turned: bool,
}

impl Text {
    pub fn new(words: &str, size: f64, at: At) -> Self {
        Self {
            words: words.to_owned(),
            size,
            at,
            anchor: Anchor::Middle,
            colour: INK,
            is_turned: false,
        }
    }

    pub fn anchored(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    pub fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn turned(self) -> Self {
        Self { is_turned: true, ..self }
    }
}

pub struct Canvas<'a> {
    pub page: Page,
    pub fonts: &'a Fonts,
    pub may_shorten: bool,
    surface: DrawingArea<SVGBackend<'a>, Shift>,
    texts: Vec<Area>,
    /// The first text that overlaps another or leaves the page.
    misfit: Option<String>,
    paths: Vec<String>,
}

fn fine((x, y): At) -> (i32, i32) {
    ((x * FINENESS).round() as i32, (y * FINENESS).round() as i32)
}

impl Canvas<'_> {
    /// The SVG of what `draw` draws.
    pub fn draw(
        page: Page,
        fonts: &Fonts,
        may_shorten: bool,
        draw: impl FnOnce(&mut Canvas) -> Result<()>,
    ) -> Result<String> {
        let mut svg = String::new();
        let (width, height) = fine((page.width, page.height));
        let surface =
            SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
        let mut canvas = Canvas {
            page,
            fonts,
            may_shorten,
            surface,
            texts: Vec::new(),
            misfit: None,
            paths: Vec::new(),
        };
        canvas.rectangle(Area::between((0.0, 0.0), (page.width, page.height)), WHITE);
        draw(&mut canvas)?;
        if let Some(words) = canvas.misfit.as_ref().filter(|_| !canvas.is_lenient()) {
            let cause = format!("there is no room for the text {:?}", excerpt(words));
            return Err(no_room(cause, "shorten it, or keep fewer series and panels"));
        }
        let mut paths = std::mem::take(&mut canvas.paths).into_iter();
        drop(canvas);
        let [across, down] = page.size.millimetres();
        let mut finished = format!(
            r#"<svg width="{across}mm" height="{down}mm" viewBox="0 0 {width} {height}" stroke-linejoin="round" xmlns="http://www.w3.org/2000/svg">"#
        );
        for element in
            svg.split_inclusive("\n<").skip(1).fold(vec![String::from("\n<")], join_texts)
        {
            finished += &if element.contains(PLACEHOLDER) {
                paths.next().unwrap_or_default() + "\n<"
            } else {
                element
            };
        }
        Ok(finished)
    }

    /// A built-in chart at its usual size is drawn as well as can be, and never refused.
    pub fn is_lenient(&self) -> bool {
        self.may_shorten && self.page.is_slide()
    }

    // Drawing into a string cannot fail, so plotters' results are dropped.
    pub fn rectangle(&self, area: Area, colour: Colour) {
        let corners = [(area.left, area.top), (area.right, area.bottom)].map(fine);
        drop(self.surface.draw(&Rectangle::new(corners, colour.filled())));
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = At>, colour: Colour, opacity: f64) {
        let corners = Vec::from_iter(corners.into_iter().map(fine));
        drop(self.surface.draw(&Polygon::new(corners, colour.mix(opacity).filled())));
    }

    pub fn line(&self, points: impl IntoIterator<Item = At>, colour: Colour, width: f64) {
        let mut points = Vec::from_iter(points.into_iter().map(fine));
        points.dedup();
        drop(
            self.surface
                .draw(&PathElement::new(points, colour.stroke_width((width * FINENESS) as u32))),
        );
    }

    /// `dashes` are the lengths of strokes and gaps, in widths of the line.
    pub fn dashed(
        &mut self,
        points: impl IntoIterator<Item = At>,
        colour: Colour,
        width: f64,
        dashes: &[f64],
    ) {
        if dashes.is_empty() {
            return self.line(points, colour, width);
        }
        let steps =
            String::from_iter(points.into_iter().map(fine).map(|(x, y)| format!("{x} {y} ")));
        let lengths =
            Vec::from_iter(dashes.iter().map(|dash| (dash * width * FINENESS).round().to_string()));
        self.path(
            &format!("M{steps}"),
            colour,
            width,
            &format!(r#"stroke-dasharray="{}""#, lengths.join(" ")),
        );
    }

    /// Very many dots in one path, each as a step from the last, which takes few bytes.
    pub fn dots(&mut self, centres: impl IntoIterator<Item = At>, colour: Colour, diameter: f64) {
        let mut centres = Vec::from_iter(centres.into_iter().map(fine));
        centres.sort_by_key(|&(x, y)| (y / 32, x));
        let mut last = (0, 0);
        let steps = String::from_iter(centres.into_iter().map(|(x, y)| {
            let (from_x, from_y) = std::mem::replace(&mut last, (x + 1, y));
            format!("m{} {}h1", x - from_x, y - from_y)
        }));
        self.path(&steps, colour, diameter, r#"stroke-linecap="round""#);
    }

    fn path(
        &mut self,
        steps: &str,
        RGBColor(red, green, blue): Colour,
        width: f64,
        attribute: &str,
    ) {
        let width = (width * FINENESS).round();
        self.paths.push(format!(
            r##"path fill="none" stroke="#{red:02X}{green:02X}{blue:02X}" stroke-width="{width}" {attribute} d="{steps}"/>"##
        ));
        drop(self.surface.draw_text(PLACEHOLDER, &(FAMILY, 1).into(), (0, 0)));
    }

    fn bounds(&self, text: &Text) -> Area {
        let (length, half) = (self.fonts.width(&text.words, text.size), text.size * 0.52);
        let before = length * [0.0, 0.5, 1.0][text.anchor as usize];
        let (x, y) = text.at;
        match text.is_turned {
            true => Area::between((x - half, y + before), (x + half, y + before - length)),
            false => Area::between((x - before, y - half), (x - before + length, y + half)),
        }
    }

    fn is_free(&self, area: Area) -> bool {
        let is_within = area.left >= 0.0
            && area.top >= 0.0
            && area.right <= self.page.width
            && area.bottom <= self.page.height;
        is_within && !self.texts.iter().any(|other| other.meets(area))
    }

    /// Keeps later text off a marker.
    pub fn keep_clear(&mut self, (x, y): At, radius: f64) {
        self.texts.push(Area::between((x - radius, y - radius), (x + radius, y + radius)));
    }

    pub fn write(&mut self, text: Text) {
        if text.words.is_empty() {
            return;
        }
        let bounds = self.bounds(&text);
        if self.misfit.is_none() && !self.is_free(bounds) {
            self.misfit = Some(text.words.clone());
        }
        self.texts.push(bounds);
        // plotters' SVG backend divides sizes by this much.
        let mut font = (FAMILY, text.size * FINENESS * 1.24).into_font();
        if text.is_turned {
            font = font.transform(FontTransform::Rotate270);
        }
        let anchor =
            Pos::new([HPos::Left, HPos::Center, HPos::Right][text.anchor as usize], VPos::Center);
        drop(self.surface.draw_text(
            &text.words,
            &font.color(&text.colour).pos(anchor),
            fine(text.at),
        ));
    }

    /// Writes lines that are together centred where `model` is.
    pub fn write_lines(&mut self, lines: &[String], model: &Text) {
        for (row, line) in lines.iter().enumerate() {
            let shift = (row as f64 - (lines.len() - 1) as f64 / 2.0) * model.size * LINE_PITCH;
            let at = if model.is_turned {
                (model.at.0 + shift, model.at.1)
            } else {
                (model.at.0, model.at.1 + shift)
            };
            self.write(Text { words: line.clone(), at, ..model.clone() });
        }
    }

    /// Writes all of these or, if any would touch other text, none. Returns which.
    pub fn write_if_clear(&mut self, texts: Vec<Text>) -> bool {
        let before = self.texts.len();
        let is_clear = texts.iter().all(|text| {
            let bounds = self.bounds(text);
            let is_free =
                self.is_free(Area { left: bounds.left - 3.0, right: bounds.right + 3.0, ..bounds });
            self.texts.push(bounds);
            is_free
        });
        self.texts.truncate(before);
        texts.into_iter().filter(|_| is_clear).for_each(|text| self.write(text));
        is_clear
    }
}

/// From one line of a label to the next, in sizes of its letters.
pub const LINE_PITCH: f64 = 1.15;

/// Gathers plotters' output into whole elements: a text's closing tag is on a line of its own.
fn join_texts(mut elements: Vec<String>, piece: &str) -> Vec<String> {
    match elements.last_mut().filter(|_| piece.starts_with("/text>")) {
        Some(text) => *text += piece,
        None => elements.push(piece.to_owned()),
    }
    elements
}

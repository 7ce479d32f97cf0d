//! Drawing on a page with plotters. Lengths are in tenths of a millimetre.
//!
//! The canvas keeps the place of every text and line, so that no text can overlap another or leave
//! the page unnoticed, and no line runs through a label.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::area::{Area, At, between};
use crate::failure::{Failure, Result};
use crate::figure::font::{FAMILY, Fonts};
use crate::figure::page::{FINENESS, Page};
use crate::figure::style::{Colour, INK, Pen};
use crate::text::typed::excerpt;

/// From one line of a label to the next, in sizes of its letters.
pub const LINE_PITCH: f64 = 1.15;
/// Stands for a path that plotters cannot draw, until the SVG is finished. No chart's text has it.
const PLACEHOLDER: &str = "\u{1}";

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
            words: super::text::printable(words),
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
    /// The labels that were needed, but found no room.
    pub unwritten: Vec<String>,
    surface: DrawingArea<SVGBackend<'a>, Shift>,
    texts: Vec<Area>,
    /// What labels must keep off.
    shapes: Vec<Area>,
    lines: Vec<[At; 2]>,
    /// The first text that overlaps another or leaves the page.
    misfit: Option<String>,
    /// Each path so far, and any lines of it that wait to be broken round the texts.
    paths: Vec<(String, Vec<Vec<At>>)>,
}

pub struct Finished {
    pub svg: String,
    pub unwritten: Vec<String>,
}

pub fn no_room(cause: impl std::fmt::Display, fix: &str) -> Failure {
    Failure::new(format!("{cause}; {fix}, or choose a larger `size`"))
}

fn fine((x, y): At) -> (i32, i32) {
    ((x * FINENESS).round() as i32, (y * FINENESS).round() as i32)
}

/// A line, as the steps of a path.
fn steps(points: &[At]) -> String {
    let mut points = Vec::from_iter(points.iter().copied().map(fine));
    points.dedup();
    format!("M{}", String::from_iter(points.iter().map(|(x, y)| format!("{x} {y} "))))
}

fn hex(RGBColor(red, green, blue): Colour) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// `dashes` are the lengths of strokes and gaps, in widths of the line.
fn stroke(colour: Colour, width: f64, dashes: &[f64]) -> String {
    let lengths = dashes.iter().map(|dash| (dash * width * FINENESS).round().to_string());
    let dashes = match Vec::from_iter(lengths).join(" ") {
        lengths if lengths.is_empty() => lengths,
        lengths => format!(r#" stroke-dasharray="{lengths}""#),
    };
    format!(r#"stroke="{}" stroke-width="{}"{dashes}"#, hex(colour), (width * FINENESS).round())
}

impl Canvas<'_> {
    /// The SVG of what `draw` draws.
    pub fn draw(
        page: Page,
        fonts: &Fonts,
        draw: impl FnOnce(&mut Canvas) -> Result<()>,
    ) -> Result<Finished> {
        let mut plotted = String::new();
        let (width, height) = fine((page.width, page.height));
        let backend = SVGBackend::with_string(&mut plotted, (width as u32, height as u32));
        let surface = backend.into_drawing_area();
        let (unwritten, texts, shapes, lines, misfit, paths) = Default::default();
        let mut canvas =
            Canvas { page, fonts, unwritten, surface, texts, shapes, lines, misfit, paths };
        canvas.rectangle(canvas.whole(), WHITE);
        draw(&mut canvas)?;
        if let Some(words) = &canvas.misfit
            && !page.is_lenient()
        {
            let cause = format!("there is no room for the text {:?}", excerpt(words));
            return Err(no_room(cause, "shorten it, or keep fewer series and panels"));
        }
        let path = |(start, waiting): &(String, Vec<Vec<At>>)| {
            let pieces = waiting.iter().flat_map(|line| canvas.broken_round_texts(line));
            format!("<path {start}{}\"/>\n", String::from_iter(pieces.map(|it| steps(&it))))
        };
        let mut paths = Vec::from_iter(canvas.paths.iter().map(path)).into_iter();
        let unwritten = std::mem::take(&mut canvas.unwritten);
        drop(canvas);
        let [across, down] = page.size.millimetres();
        let mut svg = format!(
            "<svg width=\"{across}mm\" height=\"{down}mm\" viewBox=\"0 0 {width} {height}\" \
             stroke-linejoin=\"round\" xmlns=\"http://www.w3.org/2000/svg\">\n"
        );
        let (_, elements) = plotted.split_once('\n').unwrap_or_default();
        for piece in elements.split_inclusive("</text>\n") {
            match piece.split_once("<text ") {
                Some((before, text)) if text.contains(PLACEHOLDER) => {
                    svg.extend([before, &paths.next().unwrap_or_default()]);
                }
                _ => svg += piece,
            }
        }
        Ok(Finished { svg, unwritten })
    }

    fn whole(&self) -> Area {
        Area::between((0.0, 0.0), (self.page.width, self.page.height))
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

    pub fn line(&mut self, points: impl IntoIterator<Item = At>, colour: Colour, width: f64) {
        self.dashed(points, colour, width, &[]);
    }

    pub fn dashed(
        &mut self,
        points: impl IntoIterator<Item = At>,
        colour: Colour,
        width: f64,
        dashes: &[f64],
    ) {
        let points = Vec::from_iter(points);
        self.keep_clear_of_line(&points);
        self.path("none", &stroke(colour, width, dashes), &steps(&points), Vec::new());
    }

    /// Lines that give way to text, wherever that comes to be written.
    pub fn yielding(&mut self, lines: Vec<Vec<At>>, colour: Colour, width: f64, dashes: &[f64]) {
        if !lines.is_empty() {
            self.path("none", &stroke(colour, width, dashes), "", lines);
        }
    }

    /// A filled shape with an edge.
    pub fn shape(
        &mut self,
        corners: &[At],
        fill: Colour,
        edge: Colour,
        width: f64,
        dashes: &[f64],
    ) {
        self.path(&hex(fill), &stroke(edge, width, dashes), &(steps(corners) + "Z"), Vec::new());
    }

    pub fn marker(&mut self, pen: Pen, at: At, radius: f64, is_hollow: bool) {
        let corners = pen.marker(at, radius);
        match is_hollow {
            true => self.shape(&corners, WHITE, pen.colour, 2.0, &[]),
            false => self.polygon(corners, pen.colour, 1.0),
        }
        self.keep_clear(Area::round(at, radius * 1.2, radius * 1.2));
    }

    /// Very many dots in one path, each as a step from the last, which takes few bytes.
    pub fn dots(&mut self, centres: impl IntoIterator<Item = At>, colour: Colour, diameter: f64) {
        let place = |at: At| {
            self.keep_clear(Area::round(at, diameter / 2.0, diameter / 2.0));
            fine(at)
        };
        let mut centres = Vec::from_iter(centres.into_iter().map(place));
        centres.sort_by_key(|&(x, y)| (y / 32, x));
        let mut last = (0, 0);
        let steps = String::from_iter(centres.into_iter().map(|(x, y)| {
            let (from_x, from_y) = std::mem::replace(&mut last, (x + 1, y));
            format!("m{} {}h1", x - from_x, y - from_y)
        }));
        if !steps.is_empty() {
            let stroke = stroke(colour, diameter, &[]) + r#" stroke-linecap="round""#;
            self.path("none", &stroke, &steps, Vec::new());
        }
    }

    fn path(&mut self, fill: &str, stroke: &str, steps: &str, waiting: Vec<Vec<At>>) {
        self.paths.push((format!(r#"{stroke} fill="{fill}" d="{steps}"#), waiting));
        drop(self.surface.draw_text(PLACEHOLDER, &(FAMILY, 1).into(), (0, 0)));
    }

    /// The pieces of a line that touch no text.
    fn broken_round_texts(&self, line: &[At]) -> Vec<Vec<At>> {
        let mut pieces = vec![Vec::from(&line[..1])];
        for step in line.windows(2).map(|pair| [pair[0], pair[1]]) {
            let mut gaps =
                Vec::from_iter(self.texts.iter().filter_map(|it| it.grown(2.0, 1.0).part_of(step)));
            gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let mut reached = 0.0;
            for [start, end] in gaps.into_iter().chain([[1.0, f64::MAX]]) {
                if let Some(piece) = pieces.last_mut()
                    && start > reached
                {
                    piece.push(between(step, start));
                }
                if end > reached && end <= 1.0 {
                    pieces.push(vec![between(step, end)]);
                    reached = end;
                }
            }
        }
        pieces.retain(|piece| piece.len() > 1);
        pieces
    }

    /// In lines. A tidy figure has at most two.
    pub fn wrapped_heading(&self, words: &str, size: f64, room: f64) -> Vec<String> {
        self.fonts.wrapped_within(words, size, room, if self.page.is_tidy { 2 } else { usize::MAX })
    }

    fn bounds(&self, text: &Text) -> Area {
        let (length, half) = (self.fonts.width(&text.words, text.size), text.size * 0.52);
        let before = match text.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => length / 2.0,
            Anchor::End => length,
        };
        let (x, y) = text.at;
        match text.is_turned {
            true => Area::between((x - half, y + before), (x + half, y + before - length)),
            false => Area::between((x - before, y - half), (x - before + length, y + half)),
        }
    }

    fn is_free(&self, area: Area) -> bool {
        self.whole().holds(area) && !self.texts.iter().any(|other| other.meets(area))
    }

    pub fn fits_in(&self, text: &Text, area: Area) -> bool {
        area.holds(self.bounds(text).grown(4.0, 1.0))
    }

    /// Writes on top of a shape, if it fits there. Returns whether it does.
    pub fn write_within(&mut self, text: Text, area: Area) -> bool {
        let fits = self.fits_in(&text, area) && self.is_free(self.bounds(&text));
        if fits {
            self.write(text);
        }
        fits
    }

    /// Keeps later labels off a shape.
    pub fn keep_clear(&mut self, area: Area) {
        self.shapes.push(area);
    }

    pub fn keep_clear_of_line(&mut self, points: &[At]) {
        self.lines.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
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
        let across = match text.anchor {
            Anchor::Start => HPos::Left,
            Anchor::Middle => HPos::Center,
            Anchor::End => HPos::Right,
        };
        let anchor = Pos::new(across, VPos::Center);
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

    /// Writes all of these or, if any would touch other text, a line or a shape, none. Returns which.
    pub fn write_if_clear(&mut self, texts: Vec<Text>) -> bool {
        let before = self.texts.len();
        let is_clear = texts.iter().all(|text| {
            let bounds = self.bounds(text);
            let is_clear = self.is_free(bounds.grown(3.0, 0.0))
                && !self.shapes.iter().any(|shape| shape.meets(bounds))
                && self.lines.iter().all(|&line| bounds.grown(2.0, 0.5).part_of(line).is_none());
            self.texts.push(bounds);
            is_clear
        });
        self.texts.truncate(before);
        if is_clear {
            texts.into_iter().for_each(|text| self.write(text));
        }
        is_clear
    }
}

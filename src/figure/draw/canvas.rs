//! Collecting the shapes of a page. Lengths are in tenths of a millimetre.
//!
//! The canvas records the bounds of every text and line, so that no text can overlap another or
//! leave the page unnoticed, and no line runs through a label.

use super::area::{Area, Position, lerp};
use super::shape::{Anchor, Shape, Stroke, Text};
use super::svg;
use crate::error::{Error, Result};
use crate::figure::font::Fonts;
use crate::figure::page::Page;
use crate::figure::style::{Colour, Pen, WHITE};
use crate::text::parse::excerpt;

/// In ems.
pub const LINE_HEIGHT: f64 = 1.15;

pub struct Canvas<'a> {
    pub page: Page,
    pub fonts: &'a Fonts,
    /// Required labels for which there was no room.
    pub unplaced_labels: Vec<String>,
    /// From the back to the front.
    shapes: Vec<Shape>,
    /// The indices in `shapes` of the lines to split around the texts, once all are written.
    background_lines: Vec<usize>,
    texts: Vec<Area>,
    /// Shapes that labels must avoid.
    obstacles: Vec<Area>,
    lines: Vec<[Position; 2]>,
    /// The first text that overlaps another or leaves the page.
    first_collision: Option<String>,
}

pub struct RenderedSvg {
    pub svg: String,
    pub unplaced_labels: Vec<String>,
}

pub fn no_room_error(cause: impl std::fmt::Display, fix: &str) -> Error {
    Error::new(format!("{cause}; {fix}, or choose a larger `size`"))
}

impl Canvas<'_> {
    /// The SVG of what `draw` draws.
    pub fn draw(
        page: Page,
        fonts: &Fonts,
        draw: impl FnOnce(&mut Canvas) -> Result<()>,
    ) -> Result<RenderedSvg> {
        let mut canvas = Canvas {
            page,
            fonts,
            unplaced_labels: Vec::new(),
            shapes: Vec::new(),
            background_lines: Vec::new(),
            texts: Vec::new(),
            obstacles: Vec::new(),
            lines: Vec::new(),
            first_collision: None,
        };
        canvas.rectangle(canvas.page_area(), WHITE);
        draw(&mut canvas)?;
        if let Some(content) = &canvas.first_collision
            && !page.is_lenient()
        {
            let cause = format!("there is no room for the text {:?}", excerpt(content));
            return Err(no_room_error(cause, "shorten it, or keep fewer series and panels"));
        }
        let mut shapes = std::mem::take(&mut canvas.shapes);
        for &index in &canvas.background_lines {
            if let Shape::Lines { pieces, .. } = &mut shapes[index] {
                *pieces = pieces.iter().flat_map(|line| canvas.split_around_texts(line)).collect();
            }
        }
        Ok(RenderedSvg {
            svg: svg::render(&shapes, page, fonts),
            unplaced_labels: canvas.unplaced_labels,
        })
    }

    fn page_area(&self) -> Area {
        Area::from_corners((0.0, 0.0), (self.page.width, self.page.height))
    }

    pub fn rectangle(&mut self, area: Area, colour: Colour) {
        self.shapes.push(Shape::Rectangle { area, colour });
    }

    pub fn polygon(
        &mut self,
        corners: impl IntoIterator<Item = Position>,
        colour: Colour,
        opacity: f64,
    ) {
        self.shapes.push(Shape::Polygon {
            corners: corners.into_iter().collect(),
            colour,
            opacity,
        });
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Position>, colour: Colour, width: f64) {
        self.dashed(points, colour, width, &[]);
    }

    pub fn dashed(
        &mut self,
        points: impl IntoIterator<Item = Position>,
        colour: Colour,
        width: f64,
        dashes: &'static [f64],
    ) {
        let points: Vec<_> = points.into_iter().collect();
        self.add_line_obstacle(&points);
        let stroke = Stroke { colour, width, dashes };
        self.shapes.push(Shape::Lines { pieces: vec![points], stroke });
    }

    /// Draws lines with a gap wherever text crosses them, including text that is written later.
    pub fn lines_behind_text(
        &mut self,
        lines: Vec<Vec<Position>>,
        colour: Colour,
        width: f64,
        dashes: &'static [f64],
    ) {
        if !lines.is_empty() {
            self.background_lines.push(self.shapes.len());
            self.shapes
                .push(Shape::Lines { pieces: lines, stroke: Stroke { colour, width, dashes } });
        }
    }

    /// A filled shape with an edge.
    pub fn outlined_polygon(
        &mut self,
        corners: &[Position],
        fill: Colour,
        edge: Colour,
        width: f64,
        dashes: &'static [f64],
    ) {
        let edge = Stroke { colour: edge, width, dashes };
        self.shapes.push(Shape::Outlined { corners: corners.to_vec(), fill, edge });
    }

    pub fn marker(&mut self, pen: Pen, at: Position, radius: f64, is_hollow: bool) {
        let corners = pen.marker_corners(at, radius);
        if is_hollow {
            self.outlined_polygon(&corners, WHITE, pen.colour, 2.0, &[]);
        } else {
            self.polygon(corners, pen.colour, 1.0);
        }
        self.add_obstacle(Area::around(at, radius * 1.2, radius * 1.2));
    }

    /// Far fewer bytes than as many markers.
    pub fn dots(
        &mut self,
        centres: impl IntoIterator<Item = Position>,
        colour: Colour,
        diameter: f64,
    ) {
        let (centres, radius): (Vec<Position>, _) = (centres.into_iter().collect(), diameter / 2.0);
        self.obstacles.extend(centres.iter().map(|&at| Area::around(at, radius, radius)));
        if !centres.is_empty() {
            self.shapes.push(Shape::Dots { centres, colour, diameter });
        }
    }

    /// The pieces of a line that touch no text.
    fn split_around_texts(&self, line: &[Position]) -> Vec<Vec<Position>> {
        let mut pieces = vec![Vec::from(&line[..1])];
        for segment in line.windows(2).map(|pair| [pair[0], pair[1]]) {
            let mut gaps: Vec<_> = self
                .texts
                .iter()
                .filter_map(|text| text.expanded(2.0, 1.0).clip(segment))
                .collect();
            gaps.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let mut reached = 0.0;
            for [start, end] in gaps.into_iter().chain([[1.0, f64::MAX]]) {
                if let Some(piece) = pieces.last_mut()
                    && start > reached
                {
                    piece.push(lerp(segment, start));
                }
                if end > reached && end <= 1.0 {
                    pieces.push(vec![lerp(segment, end)]);
                    reached = end;
                }
            }
        }
        pieces.retain(|piece| piece.len() > 1);
        pieces
    }

    /// Wraps a heading. A tidy figure's is truncated to two lines.
    pub fn wrapped_heading(&self, content: &str, size: f64, max_width: f64) -> Vec<String> {
        self.fonts.wrapped_within(
            content,
            size,
            max_width,
            if self.page.is_tidy { 2 } else { usize::MAX },
        )
    }

    pub fn bounds(&self, text: &Text) -> Area {
        let (length, half) = (self.fonts.width(&text.content, text.size), text.size * 0.52);
        let before = match text.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => length / 2.0,
            Anchor::End => length,
        };
        let (x, y) = text.position;
        if text.is_rotated {
            Area::from_corners((x - half, y + before), (x + half, y + before - length))
        } else {
            Area::from_corners((x - before, y - half), (x - before + length, y + half))
        }
    }

    fn is_free(&self, area: Area) -> bool {
        self.page_area().contains(area) && !self.texts.iter().any(|other| other.intersects(area))
    }

    pub fn crosses_text(&self, line: [Position; 2]) -> bool {
        self.texts.iter().any(|text| text.expanded(2.0, 1.0).clip(line).is_some())
    }

    pub fn fits_in(&self, text: &Text, area: Area) -> bool {
        area.contains(self.bounds(text).expanded(4.0, 1.0))
    }

    /// Writes on top of a shape, if it fits there. Returns whether it does.
    pub fn write_within(&mut self, text: Text, area: Area) -> bool {
        let fits = self.fits_in(&text, area) && self.is_free(self.bounds(&text));
        if fits {
            self.write(text);
        }
        fits
    }

    /// Makes later labels avoid an area.
    pub fn add_obstacle(&mut self, area: Area) {
        self.obstacles.push(area);
    }

    pub fn add_line_obstacle(&mut self, points: &[Position]) {
        self.lines.extend(points.windows(2).map(|pair| [pair[0], pair[1]]));
    }

    pub fn write(&mut self, text: Text) {
        if text.content.is_empty() {
            return;
        }
        let bounds = self.bounds(&text);
        if self.first_collision.is_none() && !self.is_free(bounds) {
            self.first_collision = Some(text.content.clone());
        }
        self.texts.push(bounds);
        self.shapes.push(Shape::Text(text));
    }

    /// Writes lines in the style of `template`, centred as a block on its position.
    pub fn write_lines(&mut self, lines: &[String], template: &Text) {
        for (row, line) in lines.iter().enumerate() {
            let shift = (row as f64 - (lines.len() - 1) as f64 / 2.0) * template.size * LINE_HEIGHT;
            let at = if template.is_rotated {
                (template.position.0 + shift, template.position.1)
            } else {
                (template.position.0, template.position.1 + shift)
            };
            self.write(Text { content: line.clone(), position: at, ..template.clone() });
        }
    }

    /// Writes all of these, or none if any would touch other text, a line or a shape. Returns
    /// whether it wrote them.
    pub fn write_if_clear(&mut self, texts: Vec<Text>) -> bool {
        let before = self.texts.len();
        let is_clear = texts.iter().all(|text| {
            let bounds = self.bounds(text);
            let is_clear = self.is_free(bounds.expanded(3.0, 0.0))
                && !self.obstacles.iter().any(|obstacle| obstacle.intersects(bounds))
                && self.lines.iter().all(|&line| bounds.expanded(2.0, 0.5).clip(line).is_none());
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

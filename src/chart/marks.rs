//! Drawing a panel's data: bars, cells, lines and labels.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, font, text_width, write};
use super::frame::Frame;
use super::style::{INK, heat_colour};
use super::{Block, Colour, Heat, Label, Line, Pen, Place};

const BACKDROP: Colour = Colour(0xC8, 0xC8, 0xC8);
/// The least distance between markers, in pixels. A line with more points marks only some.
const MARKER_PITCH: i32 = 22;

pub fn draw_marker(canvas: &Canvas, pen: Pen, (x, y): (i32, i32), is_hollow: bool) -> Drawn {
    let corners = Vec::from_iter(pen.marker.iter().map(|(across, down)| (x + across, y + down)));
    if !is_hollow {
        return canvas.draw(&Polygon::new(corners, pen.colour.filled()));
    }
    let outline = [&corners[..], &corners[..2]].concat();
    canvas.draw(&Polygon::new(corners, WHITE.filled()))?;
    canvas.draw(&PathElement::new(outline, pen.colour.stroke_width(2)))
}

const LABEL_RISE: i32 = 20;

impl Frame<'_> {
    pub fn draw_data(&self, canvas: &Canvas) -> Drawn {
        let chart = self.chart;
        for bars in &chart.bars {
            bars.blocks.iter().try_for_each(|block| self.draw_bar(canvas, block, bars.colour))?;
        }
        if let Some(heat) = &chart.heat {
            self.draw_heat(canvas, heat)?;
        }
        for points in &chart.backdrop {
            self.draw_path(canvas, points, BACKDROP.stroke_width(2))?;
        }
        for Block { x, y } in &chart.whiskers {
            let ends = [0, 1].map(|end| self.pixel((x[end], y[end])));
            canvas.draw(&PathElement::new(ends, INK.stroke_width(3)))?;
        }
        chart.lines.iter().try_for_each(|line| self.draw_line(canvas, line))?;
        self.draw_labels(canvas)
    }

    /// The sizes to try for text among the data.
    fn sizes(&self) -> impl Iterator<Item = f64> {
        [self.text_size(), 19.0, 16.0].into_iter()
    }

    /// The top left and the bottom right.
    fn corners(&self, block: &Block) -> [(i32, i32); 2] {
        let [a, b] = [0, 1].map(|end| self.pixel((block.x[end], block.y[end])));
        [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))]
    }

    fn draw_bar(&self, canvas: &Canvas, block: &Block, colour: Colour) -> Drawn {
        if block.x == [0.0; 2] || block.y == [0.0; 2] {
            return Ok(());
        }
        // However small its value, a bar shows. The gap is in pixels, so that it is even between
        // narrow bars.
        let [(left, top), (right, bottom)] = self.corners(block);
        let corners = [(left + 1, top.min(bottom - 2)), ((right - 1).max(left + 3), bottom)];
        canvas.draw(&Rectangle::new(corners, colour.filled()))
    }

    fn draw_heat(&self, canvas: &Canvas, heat: &Heat) -> Drawn {
        for (block, value) in &heat.cells {
            // Overlapping by a pixel leaves no hairlines when the picture is scaled.
            let [top_left, (right, bottom)] = self.corners(block);
            let colour = heat_colour(heat.share(*value));
            canvas.draw(&Rectangle::new([top_left, (right + 1, bottom + 1)], colour.filled()))?;
        }
        let longest =
            heat.cells.iter().map(|(_, value)| heat.cell_text(*value)).max_by_key(String::len);
        let fits = |&size: &f64| {
            let widest = text_width(longest.as_deref().unwrap_or_default(), size) as i32;
            heat.cells.iter().all(|(block, _)| {
                let [(left, top), (right, bottom)] = self.corners(block);
                right - left > widest + 10 && bottom - top > size as i32 + 4
            })
        };
        let Some(size) = self.sizes().find(fits) else { return Ok(()) };
        heat.cells.iter().try_for_each(|(block, value)| {
            let [(left, top), (right, bottom)] = self.corners(block);
            let ink = if heat.share(*value) > 0.6 { WHITE } else { INK };
            let middle = ((left + right) / 2, (top + bottom) / 2);
            write(canvas, &heat.cell_text(*value), font(size, ink), HPos::Center, middle)
        })
    }

    /// Over names, a line breaks where it has no point, rather than suggest one.
    fn draw_path(&self, canvas: &Canvas, points: &[(f64, f64)], style: ShapeStyle) -> Drawn {
        let has_names = self.chart.x.has_names();
        points.chunk_by(|a, b| !has_names || b.0 - a.0 < 1.5).try_for_each(|stretch| {
            let mut pixels = Vec::from_iter(stretch.iter().map(|&point| self.pixel(point)));
            pixels.dedup();
            canvas.draw(&PathElement::new(pixels, style))
        })
    }

    fn draw_line(&self, canvas: &Canvas, line: &Line) -> Drawn {
        self.draw_path(canvas, &line.points, line.pen.colour.stroke_width(4))?;
        let mut marked: Option<(i32, i32)> = None;
        for &point in &line.points {
            let at = self.pixel(point);
            let distance = |(x, y): (i32, i32)| (at.0 - x).abs().max((at.1 - y).abs());
            if marked.is_none_or(|last| distance(last) >= MARKER_PITCH) {
                draw_marker(canvas, line.pen, at, line.hollow.contains(&point.0))?;
                marked = Some(at);
            }
        }
        Ok(())
    }

    /// At the largest size at which no label touches the next.
    fn draw_labels(&self, canvas: &Canvas) -> Drawn {
        let labels = &self.chart.labels;
        let are_apart = |pair: &[Label], size: f64| {
            let [a, b] = [0, 1].map(|which| self.pixel(pair[which].at));
            let width = pair.iter().map(|label| text_width(&label.text, size)).fold(0.0, f64::max);
            if pair[0].place == Place::Right || a.0 == b.0 {
                // A label above a point must also clear the point above it.
                let rise = if pair[0].place == Place::Above { LABEL_RISE } else { 0 };
                f64::from((a.1 - b.1).abs() - rise) >= size
            } else {
                f64::from((a.0 - b.0).abs()) >= width + 4.0
            }
        };
        let fits = |&size: &f64| labels.windows(2).all(|pair| are_apart(pair, size));
        let Some(size) = self.sizes().find(fits) else { return Ok(()) };
        labels.iter().try_for_each(|label| {
            let (x, y) = self.pixel(label.at);
            let (align, at) = match label.place {
                Place::Above => (HPos::Center, (x, y - LABEL_RISE)),
                Place::Right => (HPos::Left, (x + 12, y)),
                Place::Centre => (HPos::Center, (x, y)),
            };
            write(canvas, &label.text, font(size, INK), align, at)
        })
    }
}

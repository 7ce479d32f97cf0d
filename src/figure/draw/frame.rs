//! A panel positioned on the page: its axes, and the mapping from data to page coordinates.

use super::area::{Area, Position, lerp};
use super::axis::{FittedAxis, Side};
use super::canvas::{Canvas, LINE_HEIGHT};
use super::shape::{Anchor, Text};
use crate::figure::chart::{Chart, Panel, Point, Series};
use crate::figure::style::{Colour, GRID, INK, Pen, SOFT_INK, WHITE, blend};

const TICK_LENGTH: f64 = 7.0;
pub const GUIDE_WIDTH: f64 = 2.0;

pub struct Frame<'a> {
    pub chart: &'a Chart,
    pub panel: &'a Panel,
    /// Inside the axes.
    pub area: Area,
    /// Whether `x` runs down the side, and `y` along the bottom.
    pub is_horizontal: bool,
    pub bottom: FittedAxis,
    pub left: FittedAxis,
}

impl<'a> Frame<'a> {
    pub fn draw_background(&self, canvas: &mut Canvas) {
        self.draw_strips(canvas);
        self.draw_grid(canvas);
    }

    /// The trends, guides and axes.
    pub fn draw_foreground(&self, canvas: &mut Canvas) {
        for series in &self.panel.series {
            for piece in series.trend.iter().flat_map(|trend| self.clipped_polylines(&trend.ends)) {
                canvas.line(piece, blend(series.pen.colour, INK, 0.35), 2.0);
            }
        }
        for Series { points, pen, .. } in &self.panel.guides {
            canvas.lines_behind_text(
                self.clipped_polylines(points),
                pen.colour,
                GUIDE_WIDTH,
                pen.dashes,
            );
        }
        self.draw_axes(canvas);
    }

    /// Where a point would be, if the axes had no ends.
    fn unclamped_position(&self, x: f64, y: f64) -> Position {
        let (along, up) = if self.is_horizontal { (y, x) } else { (x, y) };
        self.position_at_fractions(
            self.bottom.unclamped_fraction(along),
            self.left.unclamped_fraction(up),
        )
    }

    /// Where a point is, clamped to the axes.
    pub fn position(&self, x: f64, y: f64) -> Position {
        let (along, up) = if self.is_horizontal { (y, x) } else { (x, y) };
        self.position_at_fractions(self.bottom.fraction(along), self.left.fraction(up))
    }

    /// The ends of the top of a bar. A bar at infinity has no width in data, so it takes most of
    /// its strip.
    pub fn bar_top(&self, ends: [f64; 2], y: f64) -> [Position; 2] {
        let [start, end] = ends.map(|x| self.position(x, y));
        let strip = self.bottom.strips[usize::from(ends[0] > 0.0)] * self.area.width();
        let half = if ends[0].is_infinite() { strip * 0.35 } else { 0.0 };
        [(start.0 - half, start.1), (end.0 + half, end.1)]
    }

    fn position_at_fractions(&self, along: f64, up: f64) -> Position {
        (self.area.left + self.area.width() * along, self.area.bottom - self.area.height() * up)
    }

    /// Without the strips for infinity.
    fn finite_area(&self) -> Area {
        let ([left, right], [bottom, top]) = (self.bottom.finite_part(), self.left.finite_part());
        Area::from_corners(
            self.position_at_fractions(left, bottom),
            self.position_at_fractions(right, top),
        )
    }

    /// Sets the strips for infinity apart from the scale.
    fn draw_strips(&self, canvas: &mut Canvas) {
        let (all, finite) = (self.area, self.finite_area());
        let strips = [
            Area { right: finite.left, ..all },
            Area { left: finite.right, ..all },
            Area { top: finite.bottom, ..all },
            Area { bottom: finite.top, ..all },
        ];
        for strip in strips.into_iter().filter(|strip| strip.width().min(strip.height()) > 0.5) {
            canvas.rectangle(strip, blend(GRID, WHITE, 0.35));
        }
    }

    /// Where a point is, if the axes reach it.
    pub fn visible_position(&self, point: &Point) -> Option<Position> {
        let y = point.top()?;
        (self.panel.x.shows(point.x) && self.panel.y.shows(y)).then(|| self.position(point.x, y))
    }

    /// Each segment of a line through these points, and the part of it that is within the axes.
    fn clipped_segments(
        &self,
        points: &[Point],
    ) -> impl Iterator<Item = ([Position; 2], [f64; 2])> {
        let position = |point: &Point| Some(self.unclamped_position(point.x, point.y?));
        points.windows(2).filter_map(move |pair| {
            let segment = [position(&pair[0])?, position(&pair[1])?];
            Some((segment, self.finite_area().expanded(0.01, 0.01).clip(segment)?))
        })
    }

    /// The unbroken pieces of a line that are within the axes.
    pub fn clipped_polylines(&self, points: &[Point]) -> Vec<Vec<Position>> {
        let mut pieces: Vec<Vec<Position>> = Vec::new();
        for (segment, part) in self.clipped_segments(points) {
            let [from, to] = part.map(|fraction| lerp(segment, fraction));
            match pieces.last_mut() {
                Some(piece) if piece.last() == Some(&from) => piece.push(to),
                _ => pieces.push(vec![from, to]),
            }
        }
        pieces
    }

    /// A line that is marked as cut wherever it passes the end of an axis.
    pub fn draw_cut_line(&self, canvas: &mut Canvas, points: &[Point], pen: Pen, width: f64) {
        for piece in self.clipped_polylines(points) {
            canvas.dashed(piece, pen.colour, width, pen.dashes);
        }
        let mut last = f64::MIN;
        for (segment, [start, end]) in self.clipped_segments(points) {
            for (fraction, inward) in [(start, segment[1]), (end, segment[0])] {
                let edge = lerp(segment, fraction);
                if fraction > 0.0 && fraction < 1.0 && edge.0 - last > 25.0 {
                    draw_cut(canvas, edge, inward, 10.0);
                    last = edge.0;
                }
            }
        }
    }

    /// Draws a break mark between two values of `x`, if `y` is out of range.
    pub fn mark_if_cut(&self, canvas: &mut Canvas, [start, end]: [f64; 2], y: f64) {
        if !self.panel.y.contains(y) {
            // What reaches infinity is cut where the scale ends.
            let [a, b] = [start, end].map(|x| self.position(x, y.clamp(f64::MIN, f64::MAX)));
            let (edge, middle) = (lerp([a, b], 0.5), self.area.centre());
            let inward = if self.is_horizontal { (middle.0, edge.1) } else { (edge.0, middle.1) };
            draw_cut(
                canvas,
                edge,
                inward,
                (libm::hypot(a.0 - b.0, a.1 - b.1) / 2.0 + 2.0).max(9.0),
            );
        }
    }

    pub fn draw_whisker(
        &self,
        canvas: &mut Canvas,
        x: f64,
        band: Option<[f64; 2]>,
        colour: Colour,
    ) {
        let Some(band) = band else { return };
        canvas.line(band.map(|y| self.position(x, y)), colour, 2.0);
        let (across, down) = if self.is_horizontal { (0.0, 6.0) } else { (6.0, 0.0) };
        for y in band {
            let end = self.position(x, y);
            if self.panel.y.contains(y) {
                canvas.line(
                    [(end.0 - across, end.1 - down), (end.0 + across, end.1 + down)],
                    colour,
                    2.0,
                );
            }
            self.mark_if_cut(canvas, [x; 2], y);
        }
    }

    /// Whether bars stand side by side in a category. They need not if no two series share one.
    pub fn has_grouped_series(&self) -> bool {
        let mut xs: Vec<_> = self.panel.points().map(|point| point.x).collect();
        xs.sort_by(f64::total_cmp);
        !self.chart.is_stacked && xs.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// Each point with its pen, and where its bar or box starts and ends along `x`. Together, those
    /// of one category take at most `max_width` of its unit width.
    pub fn slots(&self, max_width: f64) -> Vec<(&'a Point, Pen, [f64; 2])> {
        let all = &self.panel.series;
        let count = if self.has_grouped_series() { all.len() } else { 1 };
        let names = self.panel.x.categories().map_or(1, <[String]>::len);
        let width = (0.26 * (names * count) as f64).min(max_width);
        let mut slots = Vec::new();
        for (index, series) in all.iter().enumerate() {
            let fractions = [0, 1].map(|end| (index % count + end) as f64 / count as f64);
            slots.extend(series.points.iter().map(|point| {
                let slot = point
                    .edges
                    .unwrap_or(fractions.map(|fraction| point.x + width * (fraction - 0.5)));
                (point, point.pen.unwrap_or(series.pen), slot)
            }));
        }
        slots
    }

    /// Each tick's position on the page, and its label.
    fn ticks(&self, side: Side) -> impl Iterator<Item = (Position, &[String])> {
        let Area { left, bottom, .. } = self.area;
        let axis = if side == Side::Left { &self.left } else { &self.bottom };
        axis.ticks.iter().map(move |(value, lines)| match side {
            Side::Left => ((left, bottom - self.area.height() * axis.fraction(*value)), &lines[..]),
            Side::Bottom => {
                ((left + self.area.width() * axis.fraction(*value), bottom), &lines[..])
            }
        })
    }

    fn draw_grid(&self, canvas: &mut Canvas) {
        let has_x = !self.chart.form().has_height()
            || self.is_horizontal && self.panel.y.is_log() && !self.has_grouped_series();
        let has_y = self.panel.y.categories().is_none();
        let [has_bottom, has_left] =
            if self.is_horizontal { [has_y, has_x] } else { [has_x, has_y] };
        let mut lines = Vec::new();
        if has_bottom {
            lines.extend(self.ticks(Side::Bottom).map(|(at, _)| vec![at, (at.0, self.area.top)]));
        }
        if has_left {
            lines.extend(self.ticks(Side::Left).map(|(at, _)| vec![at, (self.area.right, at.1)]));
        }
        canvas.lines_behind_text(lines, GRID, 1.5, &[]);
    }

    fn draw_axes(&self, canvas: &mut Canvas) {
        let Area { left, top, right, bottom } = self.area;
        match self.panel.y.categories() {
            Some(_) => canvas.line(self.area.outline(), SOFT_INK, 2.0),
            None => canvas.line([(left, top), (left, bottom), (right, bottom)], SOFT_INK, 2.0),
        }
        for ((x, y), lines) in self.ticks(Side::Left) {
            canvas.line([(x - TICK_LENGTH, y), (x, y)], SOFT_INK, 2.0);
            let template = Text::new("", self.left.text_size, (x - self.left.gap(), y));
            canvas.write_lines(lines, &template.anchored(Anchor::End));
        }
        let (size, gap) = (self.bottom.text_size, self.bottom.gap());
        for ((x, y), lines) in self.ticks(Side::Bottom) {
            canvas.line([(x, y), (x, y + TICK_LENGTH)], SOFT_INK, 2.0);
            let middle = y + gap + lines.len() as f64 * size * LINE_HEIGHT / 2.0;
            let template = if self.bottom.is_rotated {
                Text::new("", size, (x, y + gap + 1.0)).anchored(Anchor::End).rotated()
            } else {
                Text::new("", size, (x, middle))
            };
            canvas.write_lines(lines, &template);
        }
    }
}

/// A break mark: two slanting strokes with a gap between them, across the line from `inward` to
/// `edge`.
fn draw_cut(canvas: &mut Canvas, edge: Position, inward: Position, half_width: f64) {
    let length = libm::hypot(inward.0 - edge.0, inward.1 - edge.1).max(1e-9);
    let (x, y) = ((inward.0 - edge.0) / length, (inward.1 - edge.1) / length);
    let stroke = |depth: f64| {
        [-1.0, 1.0].map(|side| {
            let (along, across) = (depth + side * 3.0, side * half_width);
            (edge.0 + x * along - y * across, edge.1 + y * along + x * across)
        })
    };
    let [near, far] = [9.0, 16.0].map(stroke);
    canvas.polygon([near[0], near[1], far[1], far[0]], WHITE, 1.0);
    canvas.line(near, INK, 2.0);
    canvas.line(far, INK, 2.0);
}

//! A line through the points of each series, perhaps in a band.

use super::Geometry;
use crate::figure::chart::{Chart, Label, Point, Series};
use crate::figure::draw::area::{Area, Position};
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::draw::numbers::format_value;
use crate::figure::style::BACKDROP;

/// A slope between categories means little, so up to this many points show their values.
const MAX_VALUES: usize = 12;
/// With more lines than this, only a sample is drawn in grey.
const MAX_BACKDROP_LINES: usize = 24;

pub struct Line;

impl Geometry for Line {
    fn add_labels(&self, chart: &mut Chart) {
        let has_categories = chart.panels.iter().all(|panel| panel.x.categories().is_some());
        if has_categories && chart.has_room_for_values(MAX_VALUES) {
            for point in chart.points_mut().filter(|point| point.label.is_none()) {
                point.label = point.y.map(|y| Label::optional(format_value(y, 2)));
            }
        }
    }

    fn band_note(&self, low: &str, high: &str) -> String {
        format!("A band runs from {low} to {high}.")
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let backdrop = frame.panel.backdrop.as_deref().unwrap_or_default();
        for line in backdrop.iter().step_by(backdrop.len().div_ceil(MAX_BACKDROP_LINES).max(1)) {
            for piece in
                unbroken_runs(frame, line).flat_map(|points| frame.clipped_polylines(points))
            {
                canvas.line(piece, BACKDROP, 2.0);
            }
        }
        frame.panel.series.iter().for_each(|series| draw_band(canvas, frame, series));
        frame.panel.series.iter().for_each(|series| draw_line(canvas, frame, series));
    }

    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area) {
        let (pen, page) = (series.pen, canvas.page);
        if series.is_band() {
            return canvas.rectangle(area, pen.colour);
        }
        if chart.is_ordered {
            canvas.dashed(area.midline(), pen.colour, page.line_width, pen.dashes);
        }
        if chart.mark.properties().has_markers {
            canvas.marker(pen, area.centre(), page.marker_radius, false);
        }
    }
}

/// Splits a line at missing and infinite points, and everywhere if `x` has no order.
fn unbroken_runs<'s>(frame: &Frame, series: &'s Series) -> impl Iterator<Item = &'s [Point]> {
    let (has_categories, is_ordered) =
        (frame.panel.x.categories().is_some(), frame.chart.is_ordered);
    let is_shown = |point: &Point| {
        point.y_values().next().is_some()
            && point.x.is_finite()
            && point.y.is_none_or(f64::is_finite)
    };
    series.points.chunk_by(move |a, b| {
        is_ordered
            && is_shown(a)
            && is_shown(b)
            && a.y.is_some() == b.y.is_some()
            && (!has_categories || b.x - a.x < 1.5)
    })
}

fn draw_band(canvas: &mut Canvas, frame: &Frame, series: &Series) {
    let opacity = match frame.panel.series.len() {
        _ if series.is_band() => 1.0,
        // Many overlapping bands would be too dark.
        4.. => 0.11,
        _ => 0.18,
    };
    let lacks_band = |point: &Point| point.band.is_none() || !frame.panel.x.contains(point.x);
    for points in unbroken_runs(frame, series).flat_map(|points| points.split(lacks_band)) {
        let edge = |end: usize| {
            points.iter().filter_map(move |point| Some(frame.position(point.x, point.band?[end])))
        };
        let mut corners: Vec<_> = edge(0).chain(edge(1).rev()).collect();
        if let [(x, low), (_, high)] = corners[..] {
            corners = Area::from_corners((x - 12.0, low), (x + 12.0, high)).outline().into();
        }
        if !corners.is_empty() {
            canvas.polygon(corners, series.pen.colour, opacity);
        }
    }
}

/// A line with very many points marks only some.
fn draw_line(canvas: &mut Canvas, frame: &Frame, series: &Series) {
    let (pen, page, has_markers) =
        (series.pen, canvas.page, frame.chart.mark.properties().has_markers);
    let is_dense =
        has_markers && series.points.len() as f64 > frame.area.width() / page.marker_radius;
    let width = if is_dense { page.line_width * 0.7 } else { page.line_width };
    let is_apart = |a: Position, b: Position| {
        if is_dense {
            (a.0 - b.0).abs() >= page.marker_radius * 16.0
        } else {
            (a.0 - b.0).abs().max((a.1 - b.1).abs()) >= page.marker_radius * 2.6
        }
    };
    let mut marked: Option<Position> = None;
    for points in unbroken_runs(frame, series) {
        frame.draw_cut_line(canvas, points, pen, width);
        for (point, at) in
            points.iter().filter_map(|point| Some((point, frame.visible_position(point)?)))
        {
            if points.len() == 1 || has_markers && marked.is_none_or(|last| is_apart(last, at)) {
                canvas.marker(pen, at, page.marker_radius, point.is_hollow);
                marked = Some(at);
            }
        }
    }
}

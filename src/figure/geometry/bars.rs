//! A bar for each category. A length on a logarithmic axis means nothing, so there it becomes a
//! dot.

use super::Geometry;
use crate::figure::chart::{Chart, Label, Panel, Point, Series};
use crate::figure::draw::area::Area;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::draw::numbers::format_value;
use crate::figure::draw::shape::{Anchor, Text};
use crate::figure::style::{INK, Pen, WHITE, lightness, text_colour_on};

const MAX_VALUES: usize = 180;
/// The fraction of a category's width that its bars take.
const WIDTH: f64 = 0.76;

pub struct Bars;

impl Geometry for Bars {
    fn add_labels(&self, chart: &mut Chart) {
        let shows_values = chart.has_room_for_values(MAX_VALUES);
        label_bars(chart, shows_values);
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        for (point, pen, slot) in frame.slots(WIDTH) {
            let Some(top) = point.top() else { continue };
            let middle = if point.edges.is_some() { point.x } else { slot[0].midpoint(slot[1]) };
            if frame.panel.y.is_log() {
                draw_dot(canvas, frame, point, pen, middle);
            } else {
                draw_bar(canvas, frame, point, pen, slot);
            }
            if !frame.panel.y.is_log() {
                frame.mark_if_cut(canvas, slot, top);
            } else if top.is_finite() {
                frame.mark_if_cut(canvas, [middle; 2], top);
            }
        }
    }

    fn write_labels(&self, canvas: &mut Canvas, frame: &Frame) {
        let mut together = Vec::new();
        for (point, pen, slot) in frame.slots(WIDTH) {
            let Some(label) = &point.label else { continue };
            let bar = Area::from_corners(
                frame.position(slot[0], point.base),
                frame.position(slot[1], point.top().unwrap_or(0.0)),
            );
            let text = Text::new(&label.text, canvas.page.small_text_size(21.0), bar.centre());
            let inside = text.clone().coloured(text_colour_on(if point.is_hollow {
                WHITE
            } else {
                pen.colour
            }));
            let is_clipped = is_cut(frame.panel, point);
            let is_written = if is_clipped && !frame.is_horizontal {
                canvas.write_if_clear(vec![beyond_bar_end(frame, point, slot, text)])
                    || !frame.panel.y.is_log()
                        && canvas.write_within(inside.rotated(), bar.expanded(6.0, 0.0))
            } else if !is_clipped && frame.chart.is_stacked {
                canvas.write_within(inside, bar)
            } else {
                together.push((point, slot));
                true
            };
            if label.is_required && !is_written {
                canvas.unplaced_labels.push(label.text.clone());
            }
        }
        frame.write_together(canvas, &together, |_, point, slot, text| {
            Some(beyond_bar_end(frame, point, slot, text))
        });
    }

    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area) {
        if chart.panels[0].y.is_log() {
            canvas.marker(series.pen, area.centre(), canvas.page.marker_radius * 1.1, false);
        } else {
            canvas.rectangle(area, series.pen.colour);
        }
    }
}

fn is_cut(panel: &Panel, point: &Point) -> bool {
    point.top().is_some_and(|top| !panel.y.shows(top))
}

/// A bar that a range cuts always shows its value, and a stack that is cut its total.
pub fn label_bars(chart: &mut Chart, shows_values: bool) {
    let shows_values = shows_values && chart.points().all(|point| point.label.is_none());
    for panel in &mut chart.panels {
        let original = panel.clone();
        let decimals = if original.points().count() > 20 { 1 } else { 2 };
        for point in panel.points_mut() {
            let Some((y, top)) = point.y.zip(point.top()) else { continue };
            if is_cut(&original, point) {
                let stands_on_it = |other: &Point| {
                    other.x == point.x && other.base == top && other.y.is_some_and(|y| y != 0.0)
                };
                let is_last = y != 0.0 && !original.points().any(stands_on_it);
                let words = match (format_value(top, decimals), point.label.take()) {
                    (value, Some(label)) if label.text.contains(&value) => label.text,
                    (value, Some(label)) => format!("{value} ({})", label.text),
                    (value, None) => value,
                };
                point.label = is_last.then(|| Label::required(words));
            } else if shows_values && top.is_finite() && (y != 0.0 || point.edges.is_none()) {
                point.label = Some(Label::optional(format_value(y, decimals)));
            }
        }
    }
}

fn draw_dot(canvas: &mut Canvas, frame: &Frame, point: &Point, pen: Pen, middle: f64) {
    let radius =
        canvas.page.marker_radius * if frame.panel.points().count() > 40 { 0.7 } else { 1.3 };
    frame.draw_whisker(canvas, middle, point.band, pen.colour);
    if let Some(y) = point.y.filter(|&y| frame.panel.y.shows(y)) {
        canvas.marker(pen, frame.position(middle, y), radius, point.is_hollow);
    }
}

fn draw_bar(canvas: &mut Canvas, frame: &Frame, point: &Point, pen: Pen, [start, end]: [f64; 2]) {
    let y = point.y.unwrap_or(0.0);
    let [[foot, _], [_, head]] =
        [point.base, point.base + y].map(|y| frame.bar_top([start, end], y));
    let mut bar = Area::from_corners(foot, head);
    // Leave a gap to the next bar if there is room, and keep even a tiny value visible.
    let breadth = if frame.is_horizontal { bar.height() } else { bar.width() };
    let gap = if breadth > 8.0 { 0.75 } else { -0.25 };
    let min_length = if y > 0.0 && point.base == 0.0 { 2.5 } else { 0.0 };
    if frame.is_horizontal {
        bar = Area { right: bar.right.max(bar.left + min_length), ..bar.expanded(0.0, -gap) };
    } else {
        bar = Area { top: bar.top.min(bar.bottom - min_length), ..bar.expanded(-gap, 0.0) };
    }
    if y != 0.0 {
        canvas.rectangle(bar, if point.is_hollow { WHITE } else { pen.colour });
        canvas.add_obstacle(bar);
        if point.is_hollow {
            canvas.line(bar.outline(), pen.colour, 2.5);
        }
    }
    let middle = start.midpoint(end);
    frame.draw_whisker(canvas, middle, point.band, INK);
    if let Some([low, _]) = point.band
        && lightness(pen.colour) < 70.0
        && !point.is_hollow
        && (0.0..y).contains(&low)
    {
        canvas.line([frame.position(middle, low), frame.position(middle, y)], WHITE, 2.0);
    }
}

/// Above a bar and its whisker, or to their right.
fn beyond_bar_end(frame: &Frame, point: &Point, [start, end]: [f64; 2], mut text: Text) -> Text {
    let is_dot = frame.panel.y.is_log();
    let height = point.y_values().fold(if is_dot { f64::MIN } else { 0.0 }, f64::max);
    let (x, y) = frame.position(start.midpoint(end), height);
    let clearance = if !is_dot {
        6.0
    } else if point.y.is_some_and(|y| y < frame.panel.y.span()[0]) {
        26.0
    } else {
        frame.chart.page.marker_radius * 1.3 + 6.0
    };
    if frame.is_horizontal {
        text.position = (x + clearance + 4.0, y);
        return text.anchored(Anchor::Start);
    }
    text.position = (x, y - clearance - text.size / 2.0);
    text
}

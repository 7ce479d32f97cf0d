//! Where each plot goes, and its axes. A chart without panels is laid out as its own only panel.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Fitted, Room, Side};
use super::canvas::{Canvas, Drawn, LABEL_SIZE, TICK_SIZE, font, shortened, text_width, write};
use super::style::{GRID, INK, SOFT_INK};
use super::text::{wrapped, write_turned};
use super::{Chart, Place, Scale};

const SMALL_TICK_SIZE: f64 = 19.0;
const PANEL_TITLE: i32 = 38;
const AXIS_LABEL: i32 = 46;
const TICK: i32 = 8;
/// Between a plot and the next one's ticks, or the edge.
const GAP: i32 = 24;

/// A rectangle of pixels.
#[derive(Clone, Copy)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// A panel in its place.
pub struct Frame<'a> {
    pub chart: &'a Chart,
    /// Inside the axes.
    pub area: Area,
    x: Fitted,
    y: Fitted,
    has_title: bool,
    has_ticks_below: bool,
}

/// Shares `area` out among the panels, `across` to a row.
pub fn lay_out(panels: &[Chart], across: usize, area: Area, has_titles: bool) -> Vec<Frame<'_>> {
    let rows = panels.len().div_ceil(across) as i32;
    let left = area.left + if panels[0].y.label.is_empty() { 0 } else { AXIS_LABEL };
    let width = (area.right - left) / across as i32;
    let text_size = if panels.len() > 2 { SMALL_TICK_SIZE } else { TICK_SIZE };
    let fit = |side, length: i32| {
        let room = Room { side, length: length.into(), panel_width: width.into(), text_size };
        Vec::from_iter(panels.iter().map(|panel| fitted(panel, panels, room)))
    };
    let gutter =
        |axes: &[Fitted]| axes.iter().map(|y| y.widest_tick() as i32).max().unwrap_or(0) + 2 * TICK;
    let rough_gutter = gutter(&fit(Side::Left, (area.bottom - area.top) / rows));
    let xs = fit(Side::Bottom, width - rough_gutter - GAP);
    let depth = |x: &Fitted| if x.is_turned { x.widest_tick() } else { x.text_size } as i32;
    let ticks = xs.iter().map(depth).max().unwrap_or(0) + 2 * TICK;
    let shares_x = panels.iter().all(|panel| panel.x == panels[0].x);
    let mut labels = panels.iter().flat_map(|panel| &panel.labels);
    let above = if has_titles { PANEL_TITLE } else { 0 }
        + if labels.any(|label| label.place == Place::Above) { 18 } else { 0 };
    let between = match (shares_x, has_titles) {
        (true, true) => TICK,
        (true, false) => PANEL_TITLE,
        (false, _) => ticks + TICK,
    };
    let height = (area.bottom - AXIS_LABEL - ticks - area.top + between) / rows - above - between;
    let ys = fit(Side::Left, height);
    let gutter = gutter(&ys);
    // Text at the end of a bar must end within the panel too.
    let full = f64::from(width - gutter - GAP);
    let overhangs = panels.iter().zip(&xs).flat_map(|(panel, x)| {
        let labels = panel.labels.iter().filter(|label| label.place == Place::Right);
        labels.map(|label| (full - text_width(&label.text, text_size)) / x.share(label.at.0))
    });
    let length = overhangs.fold(full, f64::min).max(full / 3.0) as i32;
    let frame = |(place, ((chart, x), y)): (usize, _)| {
        let left = left + (place % across) as i32 * width + gutter;
        let top = area.top + (place / across) as i32 * (above + height + between) + above;
        Frame {
            chart,
            area: Area { left, top, right: left + length, bottom: top + height },
            x,
            y,
            has_title: has_titles,
            has_ticks_below: !shares_x || place + across >= panels.len(),
        }
    };
    panels.iter().zip(xs).zip(ys).enumerate().map(frame).collect()
}

/// A panel's axis, fitted to all the panels that share it.
fn fitted(own: &Chart, panels: &[Chart], room: Room) -> Fitted {
    let is_bottom = room.side == Side::Bottom;
    let axis = if is_bottom { &own.x } else { &own.y };
    let shares = |panel: &&Chart| match axis.scale {
        Scale::OwnHeight | Scale::Names(_) => std::ptr::eq(*panel, own),
        _ => axis == if is_bottom { &panel.x } else { &panel.y },
    };
    let points = panels.iter().filter(shares).flat_map(Chart::points);
    Fitted::new(&axis.scale, points.map(|(x, y)| if is_bottom { x } else { y }), room)
}

/// Writes what the axes measure, once for all the panels that agree on it.
pub fn draw_axis_labels(canvas: &Canvas, frames: &[Frame], area: Area) -> Drawn {
    let right = frames.iter().map(|frame| frame.area.right).max().unwrap_or(area.right);
    let at = ((frames[0].area.left + right) / 2, area.bottom - AXIS_LABEL / 2);
    let label = shortened(&frames[0].chart.x.label, LABEL_SIZE, (area.right - area.left).into());
    write(canvas, &label, font(LABEL_SIZE, INK), HPos::Center, at)?;
    for group in frames.chunk_by(|a, b| a.chart.y.label == b.chart.y.label) {
        let top = group[0].area.top;
        let bottom = group[group.len() - 1].area.bottom;
        let label = &group[0].chart.y.label;
        let room = f64::from(bottom - top + 2 * GAP);
        let size = if text_width(label, LABEL_SIZE) <= room { LABEL_SIZE } else { SMALL_TICK_SIZE };
        let lines = wrapped(label, size, room);
        for (number, line) in (0..).zip(&lines) {
            let x = area.left + 24 + 22 * number - 11 * lines.len() as i32;
            write_turned(canvas, line, size, HPos::Center, (x, (top + bottom) / 2))?;
        }
    }
    Ok(())
}

impl Frame<'_> {
    pub fn pixel(&self, (x, y): (f64, f64)) -> (i32, i32) {
        let Area { left, top, right, bottom } = self.area;
        (
            left + (f64::from(right - left) * self.x.share(x)).round() as i32,
            bottom - (f64::from(bottom - top) * self.y.share(y)).round() as i32,
        )
    }

    pub fn text_size(&self) -> f64 {
        self.x.text_size.max(self.y.text_size)
    }

    pub fn draw_axes(&self, canvas: &Canvas) -> Drawn {
        let Area { left, top, right, bottom } = self.area;
        let chart = self.chart;
        let rule = |from, to, colour: RGBColor| {
            canvas.draw(&PathElement::new([from, to], colour.stroke_width(2)))
        };
        if self.has_title {
            let room = f64::from(right - left + GAP);
            let fitting = (TICK_SIZE * room / text_width(&chart.title, TICK_SIZE)).floor() - 1.0;
            let size = fitting.clamp(15.0, TICK_SIZE - 1.0);
            let title = shortened(&chart.title, size, room);
            write(canvas, &title, font(size, INK), HPos::Left, (left, top - 17))?;
        }
        rule((left, top), (left, bottom), SOFT_INK)?;
        let is_sideways = chart.y.has_names();
        let has_upright_grid =
            if is_sideways { !chart.x.has_names() } else { chart.bars.is_empty() };
        for (value, text) in &self.x.ticks {
            let (x, _) = self.pixel((*value, 0.0));
            if has_upright_grid && x > left {
                rule((x, top), (x, bottom), GRID)?;
            }
            rule((x, bottom), (x, bottom + TICK), SOFT_INK)?;
            let size = self.x.text_size;
            if self.has_ticks_below && self.x.is_turned {
                write_turned(canvas, text, size, HPos::Right, (x, bottom + TICK + 5))?;
            } else if self.has_ticks_below {
                write(canvas, text, font(size, INK), HPos::Center, (x, bottom + TICK + 17))?;
            }
        }
        for (value, text) in &self.y.ticks {
            let (_, y) = self.pixel((0.0, *value));
            if !is_sideways {
                rule((left + 1, y), (right, y), GRID)?;
            }
            rule((left - TICK, y), (left, y), SOFT_INK)?;
            write(canvas, text, font(self.y.text_size, INK), HPos::Right, (left - TICK - 5, y))?;
        }
        rule((left, bottom), (right, bottom), SOFT_INK)
    }
}

//! A marker for each point, or a cloud of dots for very many.

use super::Geometry;
use crate::error::Result;
use crate::figure::chart::{Chart, Label, Series};
use crate::figure::draw::area::Area;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::terms::{Role, Terms};

/// Twice the size of a cell in `thinning`.
const DOT_DIAMETER: f64 = 6.5;

pub struct Scatter;

impl Geometry for Scatter {
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        terms.required(Role::Y).map(drop)
    }

    /// Where each series is one point, its name stands beside it.
    fn add_labels(&self, chart: &mut Chart) {
        for panel in chart.panels.iter_mut().filter(|panel| panel.x.categories().is_none()) {
            if panel.series.iter().all(|series| series.points.len() <= 1) {
                for Series { short_label, points, .. } in &mut panel.series {
                    for point in points.iter_mut().filter(|point| point.label.is_none()) {
                        point.label = Some(Label::optional(short_label.clone()));
                    }
                }
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let radius =
            canvas.page.marker_radius * if frame.panel.points().count() > 200 { 0.65 } else { 1.1 };
        for series in &frame.panel.series {
            let placed = series
                .points
                .iter()
                .filter_map(|point| Some((point, frame.visible_position(point)?)));
            if frame.chart.is_crowded {
                canvas.dots(placed.map(|(_, at)| at), series.pen.colour, DOT_DIAMETER);
                continue;
            }
            for (point, at) in placed {
                let pen = point.pen.unwrap_or(series.pen);
                frame.draw_whisker(canvas, point.x, point.band, pen.colour);
                canvas.marker(pen, at, radius, point.is_hollow);
            }
        }
    }

    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area) {
        if chart.is_crowded {
            canvas.dots([area.centre()], series.pen.colour, DOT_DIAMETER * 2.0);
        } else {
            canvas.marker(series.pen, area.centre(), canvas.page.marker_radius * 1.1, false);
        }
    }
}

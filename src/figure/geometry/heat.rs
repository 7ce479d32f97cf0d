//! A cell for each `x` and `y`, which `colour` shades.

use super::Geometry;
use crate::error::Result;
use crate::figure::chart::{Chart, Label, NumericScale, Point, Series, Spacing};
use crate::figure::draw::area::Area;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::draw::numbers::{decimal_places, format_decimal, format_value};
use crate::figure::style::{Colour, WHITE, text_colour_on};
use crate::figure::terms::{Role, Terms};
use crate::query::infinity_sign;

/// More labels could not fit.
const MAX_VALUES: usize = 2_500;

pub struct Heat;

impl Geometry for Heat {
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        terms.required(Role::Y)?;
        let count = terms.count()?;
        terms.roles.entry(Role::Colour).or_insert(count);
        Ok(())
    }

    fn add_labels(&self, chart: &mut Chart) {
        let Some(scale) = chart.colour_scale.as_ref().map(|colours| colours.scale) else { return };
        if chart.points().count() <= MAX_VALUES && chart.points().all(|it| it.label.is_none()) {
            for point in chart.points_mut() {
                point.label =
                    point.colour_value.map(|value| Label::optional(format_cell(scale, value)));
            }
        }
        // No colour of the scale can say this.
        for point in chart.points_mut() {
            if let Some(sign) = point.colour_value.and_then(infinity_sign) {
                point.label =
                    Some(Label::required(point.label.take().map_or(sign.into(), |it| it.text)));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        // Overlapping leaves no hairlines when the picture is scaled, and tiles stand apart.
        let are_tiles =
            frame.chart.colour_scale.as_ref().is_some_and(|it| it.nonzero_label.is_some());
        let overlap = if are_tiles { -2.0 } else { 0.5 };
        let cells = frame.panel.points().filter_map(|point| cell(frame, point));
        for (area, colour) in cells.filter(|&(_, colour)| colour != WHITE) {
            let area = Area { right: area.right + overlap, bottom: area.bottom + overlap, ..area };
            canvas.rectangle(area, colour);
        }
    }

    fn write_labels(&self, canvas: &mut Canvas, frame: &Frame) {
        let cells = frame.panel.points().filter_map(|point| Some((point, cell(frame, point)?)));
        frame.write_together(
            canvas,
            &cells.collect::<Vec<_>>(),
            |canvas, _, (area, colour), mut text| {
                text.position = area.centre();
                canvas.fits_in(&text, area).then(|| text.coloured(text_colour_on(colour)))
            },
        );
    }

    fn draw_swatch(&self, _: &mut Canvas, _: &Chart, _: &Series, _: Area) {}
}

fn cell(frame: &Frame, point: &Point) -> Option<(Area, Colour)> {
    let (x, y) = (point.x, point.y?);
    let colour =
        frame.chart.colour_scale.as_ref()?.colour(point.colour_value?, frame.chart.page.is_grey);
    Some((
        Area::from_corners(frame.position(x - 0.5, y - 0.5), frame.position(x + 0.5, y + 0.5)),
        colour,
    ))
}

/// Uses enough decimals to distinguish neighbouring cells. Never rounds to 0 or to 100.
fn format_cell(scale: NumericScale, value: f64) -> String {
    let [low, high] = scale.span;
    if high - low < 1e-6 || value.abs() >= 1e15 || scale.spacing != Spacing::Linear {
        return format_value(value, if value.abs() < 100.0 { 2 } else { 0 });
    }
    let decimals = if scale.is_integer { 0 } else { decimal_places((high - low) / 25.0) };
    let unit = libm::pow(10.0, -(decimals as f64));
    match value {
        _ if value > 0.0 && value < unit / 2.0 => format!("<{}", format_decimal(unit, decimals)),
        ..100.0 if high <= 100.0 && value >= 100.0 - unit / 2.0 => {
            format!(">{}", format_decimal(100.0 - unit, decimals))
        }
        _ => format_decimal(value, decimals),
    }
}

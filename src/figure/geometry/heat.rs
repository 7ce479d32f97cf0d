//! A cell for each `x` and `y`, which `colour` shades.

use super::Geometry;
use crate::error::Result;
use crate::figure::chart::{Chart, Label, Numbers, Point, Series, Spacing};
use crate::figure::draw::area::Area;
use crate::figure::draw::axis::{places_of, plain, spelled};
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::style::{Colour, WHITE, ink_on};
use crate::figure::terms::{Role, Terms};
use crate::query::infinity_sign;

/// More could not fit.
const MAX_VALUES: usize = 2_500;

pub struct Heat;

impl Geometry for Heat {
    fn read(&self, terms: &mut Terms) -> Result<()> {
        terms.needed(Role::Y)?;
        let count = terms.count()?;
        terms.roles.entry(Role::Colour).or_insert(count);
        Ok(())
    }

    fn label(&self, chart: &mut Chart) {
        let Some(scale) = chart.shades.as_ref().map(|shades| shades.scale) else { return };
        if chart.points().count() <= MAX_VALUES && chart.points().all(|it| it.label.is_none()) {
            for point in chart.points_mut() {
                point.label = point.shade.map(|shade| Label::spare(value(scale, shade)));
            }
        }
        // No colour of the scale can say this.
        for point in chart.points_mut() {
            if let Some(sign) = point.shade.and_then(infinity_sign) {
                point.label =
                    Some(Label::needed(point.label.take().map_or(sign.into(), |it| it.words)));
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        // Overlapping leaves no hairlines when the picture is scaled, and tiles stand apart.
        let are_tiles = frame.chart.shades.as_ref().is_some_and(|it| it.others.is_some());
        let more = if are_tiles { -2.0 } else { 0.5 };
        let cells = frame.panel.points().filter_map(|point| cell(frame, point));
        for (area, colour) in cells.filter(|&(_, colour)| colour != WHITE) {
            let area = Area { right: area.right + more, bottom: area.bottom + more, ..area };
            canvas.rectangle(area, colour);
        }
    }

    fn write(&self, canvas: &mut Canvas, frame: &Frame) {
        let cells = frame.panel.points().filter_map(|point| Some((point, cell(frame, point)?)));
        frame.write_together(
            canvas,
            &Vec::from_iter(cells),
            |canvas, _, (area, colour), mut text| {
                text.at = area.middle();
                canvas.fits_in(&text, area).then(|| text.coloured(ink_on(colour)))
            },
        );
    }

    fn draw_swatch(&self, _: &mut Canvas, _: &Chart, _: &Series, _: Area) {}
}

fn cell(frame: &Frame, point: &Point) -> Option<(Area, Colour)> {
    let (x, y) = (point.x, point.y?);
    let colour = frame.chart.shades.as_ref()?.colour(point.shade?, frame.chart.page.is_grey);
    Some((Area::between(frame.at(x - 0.5, y - 0.5), frame.at(x + 0.5, y + 0.5)), colour))
}

/// With enough places to tell it from its neighbours. Only none reads as 0, and only all as 100.
fn value(scale: Numbers, value: f64) -> String {
    let [low, high] = scale.span;
    if high - low < 1e-6 || value.abs() >= 1e15 || scale.spacing != Spacing::Even {
        return spelled(value, if value.abs() < 100.0 { 2 } else { 0 });
    }
    let places = if scale.is_whole { 0 } else { places_of((high - low) / 25.0) };
    let unit = libm::pow(10.0, -(places as f64));
    match value {
        _ if value > 0.0 && value < unit / 2.0 => format!("<{}", plain(unit, places)),
        ..100.0 if high <= 100.0 && value >= 100.0 - unit / 2.0 => {
            format!(">{}", plain(100.0 - unit, places))
        }
        _ => plain(value, places),
    }
}

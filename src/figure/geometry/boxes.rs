//! A box for the values of `y` at each `x`: their quartiles, with whiskers to the extremes.

use super::Geometry;
use crate::error::Result;
use crate::figure::chart::{Chart, Series};
use crate::figure::draw::area::Area;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::style::{Colour, INK, WHITE, blend, text_colour_on};
use crate::figure::terms::{Role, Terms};

pub struct Boxes;

impl Geometry for Boxes {
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        terms.reject_aggregates()?;
        let y = terms.required(Role::Y)?;
        let (counted, times) = match terms.weight {
            Some(_) => ("if(times > 0, it, null)", ", times"),
            None => ("it", ""),
        };
        for (role, formula) in [
            (Role::Y, format!("median(it{times})")),
            (Role::Low, format!("min({counted})")),
            (Role::High, format!("max({counted})")),
            (Role::Q1, format!("percentile(it, 25{times})")),
            (Role::Q3, format!("percentile(it, 75{times})")),
        ] {
            terms.roles.insert(role, terms.formula(&formula, &y)?);
        }
        Ok(())
    }

    fn band_note(&self, _: &str, _: &str) -> String {
        "A box holds the middle half, with a stroke at the median. Its whiskers reach the least \
         and the greatest."
            .into()
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let width = if frame.has_grouped_series() { 0.76 } else { 0.55 };
        for (point, pen, [start, end]) in frame.slots(width) {
            let Some((median, [q1, q3])) = point.y.zip(point.quartiles) else { continue };
            let (fill, edge) = box_colours(canvas, pen.colour);
            let [start, end] = [start + (end - start) * 0.08, end - (end - start) * 0.08];
            frame.draw_whisker(canvas, start.midpoint(end), point.band, edge);
            let area = Area::from_corners(frame.position(start, q1), frame.position(end, q3));
            canvas.rectangle(area, fill);
            canvas.line(area.outline(), edge, 2.0);
            canvas.add_obstacle(area);
            if frame.panel.y.shows(median) {
                canvas.line(
                    [frame.position(start, median), frame.position(end, median)],
                    text_colour_on(fill),
                    3.5,
                );
            }
            frame.mark_if_cut(canvas, [start, end], q1);
            frame.mark_if_cut(canvas, [start, end], q3);
        }
    }

    fn draw_swatch(&self, canvas: &mut Canvas, _: &Chart, series: &Series, area: Area) {
        let (fill, edge) = box_colours(canvas, series.pen.colour);
        canvas.rectangle(area, fill);
        canvas.line(area.outline(), edge, 2.0);
    }
}

/// The inside of a box of this colour, and its edge.
fn box_colours(canvas: &Canvas, colour: Colour) -> (Colour, Colour) {
    if canvas.page.is_grey {
        (blend(colour, WHITE, 0.35), INK)
    } else {
        (blend(colour, WHITE, 0.6), colour)
    }
}

//! How each mark is queried, aggregated and drawn, with a file per mark. `marks.rs` only declares
//! the marks and the keys that they accept.

mod bars;
mod boxes;
mod cumulative;
mod heat;
mod histogram;
mod line;
mod points;

use super::chart::{Chart, Series};
use super::draw::area::Area;
use super::draw::canvas::Canvas;
use super::draw::frame::Frame;
use super::keys::Figure;
use super::marks::Mark;
use super::terms::{Role, Terms};
use crate::error::Result;
use crate::query::Table;

pub fn of(mark: Mark) -> &'static dyn Geometry {
    match mark {
        Mark::Line => &line::Line,
        Mark::Bars => &bars::Bars,
        Mark::Points => &points::Scatter,
        Mark::Histogram => &histogram::Histogram,
        Mark::Boxes => &boxes::Boxes,
        Mark::Heat => &heat::Heat,
        Mark::Cumulative => &cumulative::Cumulative,
    }
}

/// The methods are in the order in which a figure needs them.
pub trait Geometry {
    /// Adds the terms that the mark needs. By default, a figure without `y` counts its rows.
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        let count = terms.count()?;
        terms.roles.entry(Role::Y).or_insert(count);
        Ok(())
    }

    /// From SQL's answer to the rows of the figure's CSV file.
    fn aggregate(&self, _: &Terms, answer: Table) -> Result<Table> {
        Ok(answer)
    }

    /// Adjusts the points of each panel's series, before the axes are chosen.
    fn adjust_points(&self, _: &Figure, _panels: &mut [Vec<Series>]) {}

    /// Adds default labels to points that have none.
    fn add_labels(&self, _: &mut Chart) {}

    fn band_note(&self, low: &str, high: &str) -> String {
        format!("A whisker runs from {low} to {high}.")
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame);

    /// Writes the points' labels, once all the panels are drawn.
    fn write_labels(&self, canvas: &mut Canvas, frame: &Frame) {
        frame.write_beside_points(canvas);
    }

    /// Draws a series' symbol in the legend.
    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area);
}

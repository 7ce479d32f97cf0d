//! What each mark reads, how far it reaches and how it is drawn. Each is one file.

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
    /// Completes what SQL is asked for. Usually a figure without `y` counts its rows.
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        let count = terms.count()?;
        terms.roles.entry(Role::Y).or_insert(count);
        Ok(())
    }

    /// From SQL's answer to the rows of the figure's CSV file.
    fn aggregate(&self, _: &Terms, answer: Table) -> Result<Table> {
        Ok(answer)
    }

    /// Settles how far the points of each panel's series reach, before the axes are chosen.
    fn adjust_points(&self, _: &Figure, _panels: &mut [Vec<Series>]) {}

    /// Gives the points any words that the figure has not.
    fn add_labels(&self, _: &mut Chart) {}

    fn band_note(&self, low: &str, high: &str) -> String {
        format!("A whisker runs from {low} to {high}.")
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame);

    /// Writes the points' labels, once all the panels are drawn.
    fn write_labels(&self, canvas: &mut Canvas, frame: &Frame) {
        frame.write_beside_points(canvas);
    }

    /// What stands for a series in the key.
    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area);
}

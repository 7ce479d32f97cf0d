//! The percentage of the rows whose `x` is at most each value, as steps.

use std::collections::BTreeMap;

use super::Geometry;
use super::line::Line;
use crate::error::Result;
use crate::figure::Figure;
use crate::figure::chart::{Chart, NoteTopic, Point, Series};
use crate::figure::draw::area::Area;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::terms::{Role, Terms, key_count, share_label, table_like};
use crate::query::{Table, Value};

pub struct Cumulative;

impl Geometry for Cumulative {
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        terms.reject_aggregates()?;
        if terms.roles.insert(Role::Y, terms.count()?).is_some() {
            return Err(terms.figure.error(
                "`y` makes no sense for mark = \"cumulative\", which counts rows; remove it, or use `weight`",
            ));
        }
        Ok(())
    }

    /// SQL gives the number of rows at each `x`, in ascending order. A row whose `x` is empty or
    /// infinite counts only towards the total, so its line ends below 100%.
    fn aggregate(&self, terms: &Terms, counts: Table) -> Result<Table> {
        let x = key_count(&counts);
        let count = |cells: &[Value]| cells[x + 1].number().unwrap_or(0.0);
        let mut totals: BTreeMap<Vec<Value>, [f64; 2]> = BTreeMap::new();
        let mut last = Value::Empty;
        counts.for_each_row(|cells| {
            if !cells[x].is_infinite() && cells[x] > last {
                last = cells[x].clone();
            }
            if count(&cells) < 0.0 {
                return Err(terms
                    .figure
                    .error("`weight` is below 0; give how often each row counts"));
            }
            totals.entry(cells[..x].to_vec()).or_default()[0] += count(&cells);
            Ok(())
        })?;
        let mut shares = table_like(&counts, |shares| {
            counts.for_each_row(|mut cells| {
                let Some([total, part]) = totals.get_mut(&cells[..x]) else { return Ok(()) };
                match cells[x].number() {
                    Some(number) if number.is_finite() => *part += count(&cells),
                    Some(..0.0) => {
                        *part += count(&cells);
                        return Ok(());
                    }
                    // A search that solved nothing still has its line.
                    Some(_) if *part == 0.0 && last != Value::Empty => cells[x] = last.clone(),
                    _ => return Ok(()),
                }
                cells[x + 1] = Some(100.0 * (*part / *total)).into();
                shares.add(&cells)
            })
        })?;
        shares.columns[x + 1].meaning = counts.columns[x + 1].meaning.as_deref().map(share_label);
        Ok(shares)
    }

    /// Adds the corners of the steps, and extends each line to the greatest `x`.
    fn adjust_points(&self, figure: &Figure, panels: &mut [Vec<Series>]) {
        let xs = panels.iter().flatten().flat_map(|series| &series.points).map(|point| point.x);
        let end = xs.fold(f64::MIN, f64::max);
        let xs = panels.iter().flatten().flat_map(|series| &series.points).map(|point| point.x);
        let start = xs.filter(|&x| x > 0.0 || !figure.log_axes()[0]).fold(end, f64::min);
        for series in panels.iter_mut().flatten() {
            if let [only @ Point { y: Some(0.0), .. }] = &mut series.points[..] {
                only.x = start;
            }
            // A logarithmic axis does not show where a line was at 0.
            let mut height = (figure.log_axes() == [false; 2]).then_some(0.0);
            let mut corners = Vec::new();
            for point in std::mem::take(&mut series.points) {
                corners.extend(height.map(|y| Point::at(point.x, y)));
                height = point.y;
                corners.push(point);
            }
            if !corners.is_empty() {
                corners.extend(height.map(|y| Point::at(end, y)));
            }
            corners.dedup();
            series.points = corners;
        }
    }

    fn add_labels(&self, chart: &mut Chart) {
        let lines = chart.panels.iter().flat_map(|panel| &panel.series);
        if lines.filter_map(|line| line.points.last()?.y).any(|end| end < 100.0 - 1e-9) {
            let note = "What a line lacks of 100% was not solved, or has no value.";
            chart.notes.push(NoteTopic::Numbers.note(note));
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        Line.draw(canvas, frame);
    }

    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area) {
        Line.draw_swatch(canvas, chart, series, area);
    }
}

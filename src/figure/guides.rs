//! Reference lines: a figure's `guides` and its diagonal.

use std::path::Path;

use super::chart::{Axis, Chart, Panel, Point, Series, from_axis_space, to_axis_space};

use super::key_types::Guide;
use super::keys::Figure;
use super::style::Pen;
use crate::error::Result;
use crate::query::{Catalog, QueryMode, QueryOptions, Select, SqlSource, TableWriter, Term};
use crate::results::{CellType, Manifest};

/// A formula is sampled at this many steps along the axis.
const SAMPLE_STEPS: u8 = 240;

impl Figure {
    /// Checks the formulas, so that their errors are reported before any sweep.
    pub(super) fn check_guides(&self) -> Result<()> {
        let mut formulas = self.guides.iter().flatten().filter_map(|guide| guide.y.as_ref());
        formulas.try_for_each(|formula| evaluate(formula, &[]).map(drop))
    }

    /// Returns a warning for each guide that is out of range in every panel.
    pub(super) fn add_guides(&self, chart: &mut Chart) -> Result<Vec<String>> {
        let diagonal = (self.diagonal == Some(true)).then(|| Guide {
            x: None,
            y: Some("x".into()),
            label: None,
        });
        let guides = self.guides.as_deref().unwrap_or_default();
        let mut warnings = Vec::new();
        for (number, guide) in guides.iter().chain(&diagonal).enumerate() {
            let mut is_visible = number == guides.len() || chart.points().next().is_none();
            for panel in &mut chart.panels {
                let points = self.guide_points(guide, panel)?;
                is_visible |= points.iter().any(|point| match guide.x {
                    Some(_) => panel.x.contains(point.x),
                    None => point.y.is_some_and(|y| panel.y.contains(y)),
                });
                let label = guide.label.clone().unwrap_or_default();
                panel.guides.push(Series::new(label, Pen::for_guide(number), points));
            }
            if !is_visible {
                warnings.push(format!(
                    "guide {} lies beyond what is drawn; stretch the axis with `x_reach` or `y_reach`",
                    number + 1
                ));
            }
        }
        Ok(warnings)
    }

    /// The points that a guide runs through, from a little before the axis to a little after.
    fn guide_points(&self, guide: &Guide, panel: &Panel) -> Result<Vec<Point>> {
        let no_numbers =
            || self.error("`x` holds names, so a guide cannot depend on it; give a number as `y`");
        let Some(formula) = &guide.y else {
            let x = guide.x.map_or(0.0, |x| x.0);
            let x = match panel.x.categories() {
                Some(_) => {
                    interpolate_position(&panel.x.numeric_categories().ok_or_else(no_numbers)?, x)
                }
                None => x,
            };
            return Ok(sample_axis(&panel.y).map(|y| Point::at(x, y)).collect());
        };
        let is_constant = !formula.tokens()?.iter().any(|token| token.is("x"));
        let mut positions: Vec<_> = sample_axis(&panel.x).collect();
        let mut xs = positions.clone();
        if panel.x.categories().is_some() && !is_constant {
            xs = panel.x.numeric_categories().ok_or_else(no_numbers)?;
            positions = (0..xs.len()).map(|index| index as f64).collect();
        }
        let point = |(x, y): (f64, Option<f64>)| Point {
            x,
            y: y.filter(|&y| y > 0.0 || !panel.y.is_log()),
            ..Point::default()
        };
        Ok(positions.into_iter().zip(evaluate(formula, &xs)?).map(point).collect())
    }
}

/// Evenly spaced values along an axis and its margins.
fn sample_axis(axis: &Axis) -> impl Iterator<Item = f64> {
    let is_log = axis.is_log();
    let [low, high] =
        axis.span().map(|end| if is_log && end <= 0.0 { 0.0 } else { to_axis_space(end, is_log) });
    let margin = if high > low { (high - low) * 0.25 } else { low.abs().max(1.0) };
    let step = (high - low + 2.0 * margin) / f64::from(SAMPLE_STEPS);
    (0..=SAMPLE_STEPS)
        .map(move |number| from_axis_space(low - margin + f64::from(number) * step, is_log))
}

/// The position of `x` on an axis whose categories are `numbers`. Far off the axis if it is not
/// between two of them.
fn interpolate_position(numbers: &[f64], x: f64) -> f64 {
    let between = |(index, pair): (usize, &[f64])| {
        let part = (x - pair[0]) / (pair[1] - pair[0]);
        (0.0..=1.0).contains(&part).then_some(index as f64 + part)
    };
    let exact = numbers.iter().position(|&number| number == x).map(|index| index as f64);
    exact.or_else(|| numbers.windows(2).enumerate().find_map(between)).unwrap_or(-1e6)
}

fn evaluate(formula: &SqlSource, xs: &[f64]) -> Result<Vec<Option<f64>>> {
    let mut table = TableWriter::new([("x".to_owned(), None)]);
    xs.iter().try_for_each(|&x| table.add(&[Some(x).into()]))?;
    let table = table.finish()?;
    let (manifest, folder) = (Manifest::default(), Path::new(""));
    let catalog = Catalog::new(folder, &manifest, folder);
    let term = Term::parse_one(formula, &table)?;
    if term.is_aggregate() {
        return Err(formula.error("a guide sums up no rows; give a number, or a formula of x"));
    }
    let select = Select { show: vec![term], ..Select::default() };
    let ys = select.run(&table, QueryOptions::quiet(&catalog, QueryMode::Answer))?;
    if ys.columns[0].cell_type == CellType::Text {
        return Err(formula.error("this is text; give a number, or a formula of x"));
    }
    Ok(ys.all_rows()?.iter().map(|row| row[0].number().filter(|y| y.is_finite())).collect())
}

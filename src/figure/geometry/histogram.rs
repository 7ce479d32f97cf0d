//! The number of rows in each bin of `x`.
//!
//! Results often come in even steps, as difficulties do. Bins that held two steps here and three
//! there would show spikes that are not in the data, so each holds the same number of steps. Only the
//! last may hold fewer: it ends with the data, and is drawn that much narrower.

use std::collections::BTreeMap;

use super::Geometry;
use super::bars::{Bars, label_bars};
use crate::error::Result;
use crate::figure::chart::{Chart, Point, Series, from_axis_space, min_max, to_axis_space};
use crate::figure::draw::area::Area;
use crate::figure::draw::canvas::Canvas;
use crate::figure::draw::frame::Frame;
use crate::figure::draw::numbers::round_step;
use crate::figure::style::{WHITE, blend};
use crate::figure::terms::{Role, Terms, key_count, table_like};
use crate::figure::{Figure, Reach};
use crate::query::{Table, Value};
use crate::text::format::pluralize;

const MAX_STEPS: f64 = 2_000.0;
const MAX_BINS: f64 = 150.0;
/// For values that come in no even steps.
const MAX_ROUND_BINS: f64 = 50.0;
const MAX_VALUES: usize = 60;
/// The indices of the bins for −∞ and ∞.
const INFINITE_BINS: [i64; 2] = [i64::MIN, i64::MAX];

pub struct Histogram;

impl Geometry for Histogram {
    /// `y` is another name for `weight`.
    fn complete_terms(&self, terms: &mut Terms) -> Result<()> {
        terms.reject_aggregates()?;
        if let Some(y) = terms.roles.remove(&Role::Y)
            && terms.weight.replace(y).is_some()
        {
            return Err(terms
                .figure
                .error("a histogram's `y` is its `weight`; remove one of the two"));
        }
        terms.roles.insert(Role::Y, terms.count()?);
        Ok(())
    }

    /// From the number of rows at each `x` to that in each bin, whose middle `x` then is.
    fn aggregate(&self, terms: &Terms, counts: Table) -> Result<Table> {
        let (figure, x) = (terms.figure, key_count(&counts));
        let is_log = figure.log_axes()[0];
        let position = |value: &Value| {
            let number = value.number().filter(|&x| x.abs() < 1e300 && (x > 0.0 || !is_log))?;
            let is_kept =
                figure.ranges()[0].is_none_or(|[low, high]| (low..=high).contains(&number));
            is_kept.then(|| to_axis_space(number, is_log))
        };
        let (mut values, mut rows) = (Vec::new(), 0.0);
        counts.for_each_row(|cells| {
            values.extend(position(&cells[x]));
            rows += cells[x + 1].number().unwrap_or(0.0).abs();
            Ok(())
        })?;
        values.sort_by(f64::total_cmp);
        values.dedup();
        let max_bins = figure.bins.map_or((2.0 * f64::sqrt(rows)).clamp(10.0, MAX_BINS), f64::from);
        let bins = match terms.required(Role::X)?.bin_width() {
            Some(width) if !is_log => {
                Bins { start: 0.0, end: f64::INFINITY, width, slack: width / 2e6 }
            }
            _ => Bins::fit(&values, max_bins, is_log),
        };

        let mut totals: BTreeMap<Vec<Value>, BTreeMap<i64, f64>> = BTreeMap::new();
        let mut left_out = 0.0;
        counts.for_each_row(|cells| {
            let infinite = cells[x].number().filter(|x| x.is_infinite());
            let total = match position(&cells[x]).or(infinite) {
                Some(at) => totals
                    .entry(cells[..x].to_vec())
                    .or_default()
                    .entry(bins.index_of(at))
                    .or_default(),
                None => &mut left_out,
            };
            *total += cells[x + 1].number().unwrap_or(0.0);
            Ok(())
        })?;
        // The bins' width is later inferred from the smallest gap between two, so some full-width
        // bin must have a neighbour.
        let mut filled: Vec<_> = totals.values().flat_map(BTreeMap::keys).copied().collect();
        filled.retain(|bin| !INFINITE_BINS.contains(bin));
        filled.sort_unstable();
        filled.dedup();
        if let (Some(first), Some(totals)) = (filled.first(), totals.values_mut().next())
            && filled.len() > 1
            && !filled.windows(2).any(|pair| pair[0] + 1 == pair[1] && bins.is_full_width(pair[1]))
        {
            totals.entry(first + 1).or_default();
        }
        let mut table = table_like(&counts, |table| {
            for (keys, totals) in totals {
                for (bin, total) in totals {
                    let middle = if INFINITE_BINS.contains(&bin) {
                        bin as f64 * f64::INFINITY
                    } else {
                        from_axis_space(bins.middle(bin), is_log)
                    };
                    table.add(&[&keys[..], &[middle, total].map(Value::from_f64)].concat())?;
                }
            }
            Ok(())
        })?;
        if left_out > 0.0 {
            let rows = pluralize(left_out.round(), "row");
            table.warnings.push(format!(
                "it leaves out {rows} whose `x` is empty, outside `x_range`, or not above 0 on a \
                 logarithmic axis"
            ));
        }
        Ok(table)
    }

    /// The edges follow from the middles alone, so that the CSV file is enough to draw them.
    fn adjust_points(&self, figure: &Figure, panels: &mut [Vec<Series>]) {
        let is_log = figure.log_axes()[0];
        let points = panels.iter_mut().flatten().flat_map(|series| &mut series.points);
        let (infinite, points): (Vec<_>, Vec<_>) = points.partition(|point| point.x.is_infinite());
        infinite.into_iter().for_each(|point| point.edges = Some([point.x; 2]));
        let mut all: Vec<_> = points.iter().map(|point| to_axis_space(point.x, is_log)).collect();
        all.sort_by(f64::total_cmp);
        all.dedup();
        let (mut width, last_width) = widths(&all);
        // A few steps far apart would fill the axis.
        if let Some([low, high]) = min_max(Reach::all(&figure.x_reach))
            && figure.tidy == Some(true)
            && high > low
        {
            width = width.min((high - low) / 10.0);
        }
        for point in points {
            let is_last = all.last() == Some(&to_axis_space(point.x, is_log));
            let width = if is_last { last_width.min(width) } else { width };
            let edge =
                |side: f64| from_axis_space(to_axis_space(point.x, is_log) + side * width, is_log);
            point.edges = Some([-0.5, 0.5].map(edge));
        }
    }

    fn add_labels(&self, chart: &mut Chart) {
        let is_one = matches!(&chart.panels[..], [only] if only.series.len() == 1);
        let shows_values = is_one && chart.has_room_for_values(MAX_VALUES);
        label_bars(chart, shows_values);
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        if is_overlaid(frame.chart) {
            frame.panel.series.iter().for_each(|series| draw_outline(canvas, frame, series));
        } else {
            Bars.draw(canvas, frame);
        }
    }

    fn write_labels(&self, canvas: &mut Canvas, frame: &Frame) {
        Bars.write_labels(canvas, frame);
    }

    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area) {
        if !is_overlaid(chart) {
            return Bars.draw_swatch(canvas, chart, series, area);
        }
        canvas.rectangle(area, blend(series.pen.colour, WHITE, 0.8));
        canvas.dashed(area.outline(), series.pen.colour, 2.5, series.pen.dashes);
    }
}

/// The width of the bins that have these middles, and that of the last, which may be less.
fn widths(middles: &[f64]) -> (f64, f64) {
    let gaps: Vec<f64> = middles.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let Some((&last, others)) = gaps.split_last() else { return (1.0, 1.0) };
    match others.iter().copied().reduce(f64::min) {
        Some(width) if last > width * 0.500_01 => {
            let shortfall = (last / width - 1e-5).ceil() * width - last;
            (width, if shortfall > width * 1e-5 { width - 2.0 * shortfall } else { width })
        }
        _ => (last, last),
    }
}

/// Bins of equal width, after any logarithm, but for a last one that the `end` cuts short.
struct Bins {
    start: f64,
    end: f64,
    width: f64,
    /// How far a rounding error may leave a value short of its bin.
    slack: f64,
}

impl Bins {
    /// `values` must be distinct and ascending.
    fn fit(values: &[f64], max_bins: f64, is_log: bool) -> Self {
        let [first, .., last] = *values else {
            let start = values.first().map_or(0.0, |only| only - 0.5);
            return Self { start, end: f64::INFINITY, width: 1.0, slack: 0.0 };
        };
        let span = last - first;
        let gap = values.windows(2).map(|pair| pair[1] - pair[0]).fold(span, f64::min);
        let steps = (span / gap).round();
        let step = span / steps;
        let is_on_a_step = |x: &f64| (((x - first) / step + 0.5).fract() - 0.5).abs() < 0.05;
        if is_log || steps > MAX_STEPS || !values.iter().all(is_on_a_step) {
            let width = round_step(
                (span / max_bins.min(MAX_ROUND_BINS)).max(last.abs() * 1e-12).max(1e-290),
            );
            let [start, end] = [(first / width).floor(), (last / width - 1e-7).ceil()];
            return Self { start: start * width, end: end * width, width, slack: width * 1e-7 };
        }
        let steps_per_bin = ((steps + 1.0) / max_bins).ceil();
        // Two bins must be equally wide, since two middles cannot encode two widths.
        let steps_per_bin =
            if 2.0 * steps_per_bin > steps { (steps + 1.0) / 2.0 } else { steps_per_bin };
        let (start, end) = (first - step / 2.0, last + step / 2.0);
        Self { start, end, width: step * steps_per_bin, slack: step / 10.0 }
    }

    /// A value at the very end is in the last bin.
    fn index_of(&self, position: f64) -> i64 {
        let last = ((self.end - self.start) / self.width - 1e-7).ceil().max(1.0) - 1.0;
        let bin = ((position + self.slack - self.start) / self.width).floor();
        (if bin.is_finite() { bin.min(last) } else { bin }) as i64
    }

    /// How far a bin would pass the end.
    fn excess(&self, bin: i64) -> f64 {
        let excess = self.start + (bin as f64 + 1.0) * self.width - self.end;
        if excess > self.width * 1e-4 { excess } else { 0.0 }
    }

    fn is_full_width(&self, bin: i64) -> bool {
        self.excess(bin) == 0.0
    }

    fn middle(&self, bin: i64) -> f64 {
        self.start + (bin as f64 + 0.5) * self.width - self.excess(bin) / 2.0
    }
}

/// Whether its series would hide each other as solid bars.
fn is_overlaid(chart: &Chart) -> bool {
    let first = &chart.panels[0];
    first.series.len() > 1 && !chart.is_stacked && !first.y.is_log()
}

fn draw_outline(canvas: &mut Canvas, frame: &Frame, series: &Series) {
    let edges = |bin: &Point| bin.edges.unwrap_or_default();
    let corners = |bin: &Point| frame.bar_top(edges(bin), bin.y.unwrap_or(0.0));
    let floor = frame.position(0.0, 0.0).1;
    for bins in series.points.chunk_by(|a, b| corners(b)[0].0 - corners(a)[1].0 < 0.5) {
        let tops: Vec<_> = bins.iter().flat_map(corners).collect();
        let outline =
            [&[(tops[0].0, floor)], &tops[..], &[(tops[tops.len() - 1].0, floor)]].concat();
        canvas.polygon(outline.clone(), series.pen.colour, 0.18);
        canvas.dashed(outline, series.pen.colour, 2.5, series.pen.dashes);
    }
    for bin in &series.points {
        frame.mark_if_cut(canvas, edges(bin), bin.y.unwrap_or(0.0));
    }
}

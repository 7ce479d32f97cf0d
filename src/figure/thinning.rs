//! Downsamples very many points to those that are visible on the page.
//!
//! Dots are opaque, and twice as wide as the cells of a grid over the plot, so one dot in a cell
//! hides the others there. A line is drawn through the lowest and the highest point in each narrow
//! column, which covers the same ink. It breaks in each column that has an empty value.

use rustc_hash::FxHashMap;

use super::chart::{Point, min_max, to_axis_space};
use super::marks::Form;
use super::summary::PointSummary;

/// Up to this many points are all drawn.
pub const MAX_UNTHINNED: u64 = 3_000;
/// For all the panels together. A dot takes about ten bytes.
const MAX_DOTS: f64 = 140_000.0;
const MAX_COLUMNS: f64 = 20_000.0;

/// A point, after the indices of its panel and its series.
pub type IndexedPoint = (usize, usize, Point);

pub struct Thinner {
    is_line: bool,
    /// For `x` and `y`.
    grid: Option<[GridAxis; 2]>,
    /// The index in `kept` of the point in each panel's slot.
    slots: FxHashMap<(usize, Slot), usize>,
    pub kept: Vec<IndexedPoint>,
}

/// Equal steps along an axis.
#[derive(Clone, Copy)]
struct GridAxis {
    is_log: bool,
    span: [f64; 2],
    count: f64,
}

/// Holds at most one point. A line's slots are keyed by series and column.
#[derive(PartialEq, Eq, Hash)]
enum Slot {
    Dot(i64, i64),
    Lowest(usize, i64),
    Highest(usize, i64),
    Gap(usize, i64),
}

impl GridAxis {
    /// All that lies beyond one end shares a cell.
    fn cell(self, value: f64) -> i64 {
        let [low, high] = self.span;
        let fraction =
            (to_axis_space(value, self.is_log) - low) / (high - low).max(f64::MIN_POSITIVE * 1e6);
        if fraction > 1.0 { i64::MAX } else { (fraction * self.count).floor().max(-1.0) as i64 }
    }
}

impl Thinner {
    /// `aspect` is the page's width over its height.
    pub fn new(summary: &PointSummary, aspect: f64) -> Self {
        let (panels, is_line) = (summary.panels.len() as f64, summary.form == Form::Lines);
        let rows = (MAX_DOTS / panels / aspect).sqrt();
        let columns = if is_line {
            (MAX_COLUMNS / panels / summary.series.len() as f64).min(2_000.0)
        } else {
            rows * aspect
        };
        let grid = [(0, columns), (1, rows)].map(|(axis, count)| {
            let is_log = summary.figure.log_axes()[axis];
            let categories =
                summary.categories[axis].as_ref().map(|names| [0.0, names.len() as f64]);
            let span = categories.or(summary.figure.ranges()[axis]).or(summary.spans[axis]);
            // The step for 0 lies beyond the logarithms.
            let end =
                |end: f64| to_axis_space(if is_log && end == 0.0 { 1.0 } else { end }, is_log);
            GridAxis { is_log, span: span.unwrap_or_default().map(end), count }
        });
        let is_long = is_line && summary.table.row_count() > MAX_UNTHINNED;
        let grid = (summary.is_crowded() || is_long).then_some(grid);
        Self { is_line, grid, slots: FxHashMap::default(), kept: Vec::new() }
    }

    pub fn add(&mut self, point: IndexedPoint) {
        let Some([columns, rows]) = self.grid else { return self.kept.push(point) };
        let (series, x, column) = (point.1, point.2.x, columns.cell(point.2.x));
        match (point.2.y, column) {
            (None, _) if !self.is_line => {}
            // A later series is drawn on top.
            (Some(y), _) if !self.is_line => {
                self.keep(Slot::Dot(column, rows.cell(y)), &point, |kept| series > kept.1);
            }
            // Beyond a range, only the nearest point says where the line runs.
            (_, -1) => self.keep(Slot::Highest(series, column), &point, |kept| x > kept.2.x),
            (_, i64::MAX) => self.keep(Slot::Lowest(series, column), &point, |kept| x < kept.2.x),
            (None, _) => self.keep(Slot::Gap(series, column), &point, |_| false),
            (y, _) => {
                self.keep(Slot::Lowest(series, column), &point, |kept| y < kept.2.y);
                self.keep(Slot::Highest(series, column), &point, |kept| y > kept.2.y);
            }
        }
    }

    /// Keeps a point if its slot is free, or if it `beats` the one there. A line's band covers
    /// both.
    fn keep(&mut self, slot: Slot, point: &IndexedPoint, beats: impl Fn(&IndexedPoint) -> bool) {
        let index = *self.slots.entry((point.0, slot)).or_insert(self.kept.len());
        let Some(kept) = self.kept.get_mut(index) else { return self.kept.push(point.clone()) };
        let band = min_max([kept.2.band, point.2.band].into_iter().flatten().flatten());
        if beats(kept) {
            kept.clone_from(point);
        }
        if self.is_line {
            kept.2.band = band;
        }
    }
}

//! Keeping only as many of very many points as can be told apart on the page.
//!
//! Dots are opaque, and twice as wide as the cells of a grid over the plot, so one dot in a cell
//! hides the others there. A line is drawn through the lowest and the highest point in each narrow
//! column, which covers the same ink.

use rustc_hash::FxHashMap;

use super::chart::{Point, span_of};
use super::spec::Mark;
use super::survey::Survey;

/// Up to this many points are all drawn.
pub const MOST_UNTHINNED: u64 = 3_000;
/// For all the panels together. A dot takes about ten bytes.
const MOST_DOTS: f64 = 140_000.0;
const MOST_COLUMNS: f64 = 20_000.0;

/// A point, with the places of its panel and of its series.
pub type Placed = (usize, usize, Point);

pub struct Thinner {
    mark: Mark,
    /// For `x` and `y`: whether it is logarithmic, its least value after that, and its cells for
    /// each unit.
    grid: Option<[(bool, f64, f64); 2]>,
    /// The place in `kept` of the point in a panel's cell, or in a series' column.
    cells: FxHashMap<[usize; 3], usize>,
    pub kept: Vec<Placed>,
}

impl Thinner {
    /// `aspect` is the page's width over its height.
    pub fn new(survey: &Survey, aspect: f64) -> Self {
        let panels = survey.panels.len() as f64;
        let rows = (MOST_DOTS / panels / aspect).sqrt();
        let counts = match survey.mark {
            Mark::Line => [(MOST_COLUMNS / panels / survey.series.len() as f64).min(2_000.0), 1.0],
            _ => [rows * aspect, rows],
        };
        let grid = [0, 1].map(|axis| {
            let is_log = survey.figure.logs()[axis];
            let places = survey.names[axis].as_ref().map(|names| [0.0, names.len() as f64]);
            let [low, high] =
                places.or(survey.spans[axis]).unwrap_or_default().map(|end| along(end, is_log));
            (is_log, low, counts[axis] / (high - low).max(f64::MIN_POSITIVE * 1e6))
        });
        let is_thinned =
            matches!(survey.mark, Mark::Line | Mark::Points) && survey.drawn > MOST_UNTHINNED;
        Self {
            mark: survey.mark,
            grid: is_thinned.then_some(grid),
            cells: FxHashMap::default(),
            kept: Vec::new(),
        }
    }

    pub fn add(&mut self, placed: Placed) {
        let Some(grid) = self.grid else { return self.kept.push(placed) };
        let (panel, series, point) = &placed;
        let Some(y) = point.y else { return };
        let cell = |axis: usize, value: f64| {
            ((along(value, grid[axis].0) - grid[axis].1) * grid[axis].2) as usize
        };
        let is_line = self.mark == Mark::Line;
        let key = [*panel, cell(0, point.x), if is_line { *series } else { cell(1, y) }];
        let Some(&place) = self.cells.get(&key) else {
            self.cells.insert(key, self.kept.len());
            self.kept.extend(std::iter::repeat_n(placed, if is_line { 2 } else { 1 }));
            return;
        };
        if !is_line {
            // A later series is drawn on top.
            if *series > self.kept[place].1 {
                self.kept[place] = placed;
            }
            return;
        }
        let band = span_of([self.kept[place].2.band, point.band].into_iter().flatten().flatten());
        for (end, beats) in [(place, f64::lt as fn(&f64, &f64) -> bool), (place + 1, f64::gt)] {
            let kept = &mut self.kept[end].2;
            // A second point at one `x` is kept, so that it is noticed.
            if kept.y.is_some_and(|other| beats(&y, &other)) || kept.x == point.x && end > place {
                kept.clone_from(point);
            }
            kept.band = band;
        }
    }
}

fn along(value: f64, is_log: bool) -> f64 {
    if is_log { libm::log10(value.max(f64::MIN_POSITIVE)) } else { value }
}

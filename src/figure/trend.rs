//! Fits the trend line of a series.

use super::chart::{Point, Trend, from_axis_space, min_max, to_axis_space};
use super::draw::numbers::format_significant;

/// A least-squares line, accumulated with Welford's online algorithm.
#[derive(Default)]
pub struct LinearFit {
    count: f64,
    means: [f64; 2],
    squares: [f64; 2],
    products: f64,
    span: Option<[f64; 2]>,
    has_infinity: bool,
}

impl LinearFit {
    pub fn add(&mut self, point: [f64; 2], logs: [bool; 2]) {
        self.has_infinity |= point.iter().any(|value| value.is_infinite());
        if self.has_infinity || [0, 1].into_iter().any(|axis| logs[axis] && point[axis] <= 0.0) {
            return;
        }
        let at = [0, 1].map(|axis| to_axis_space(point[axis], logs[axis]));
        let delta = [0, 1].map(|axis| at[axis] - self.means[axis]);
        self.count += 1.0;
        for axis in [0, 1] {
            self.means[axis] += delta[axis] / self.count;
            self.squares[axis] += delta[axis] * (at[axis] - self.means[axis]);
        }
        self.products += delta[0] * (at[1] - self.means[1]);
        self.span = min_max(self.span.into_iter().flatten().chain([at[0]]));
    }

    /// `None` unless `x` has two distinct values. Also `None` if any point is infinite, since a fit
    /// to the other points would flatter a search that gave up.
    pub fn trend(&self, logs: [bool; 2]) -> Option<Trend> {
        if self.has_infinity {
            return None;
        }
        let slope = Some(self.products / self.squares[0]).filter(|slope| slope.is_finite())?;
        let end = |x: f64| {
            let y = self.means[1] + slope * (x - self.means[0]);
            Point::at(from_axis_space(x, logs[0]), from_axis_space(y, logs[1]))
        };
        let growth = match logs {
            [false, false] => format!("slope {}", format_significant(slope)),
            [false, true] => {
                format!("factor {}", format_significant(libm::pow(10.0, slope).min(1e300)))
            }
            [true, true] => format!("power {}", format_significant(slope)),
            [true, false] => format!("slope {} per tenfold", format_significant(slope)),
        };
        let words = match slope * self.products / self.squares[1] {
            r_squared if r_squared.is_finite() => format!("{growth}, R² {r_squared:.3}"),
            _ => growth,
        };
        Some(Trend { ends: self.span?.map(end), description: words })
    }
}

//! Percentages as colours.

use super::Block;

#[derive(Clone)]
pub struct Heat {
    /// What the colours measure, in percent.
    pub label: &'static str,
    pub cells: Vec<(Block, f64)>,
    /// The values of the palest colour and of the darkest.
    pub span: [f64; 2],
}

impl Heat {
    /// The colours span the values, and at least `least_span` points.
    pub fn new(label: &'static str, cells: Vec<(Block, f64)>, least_span: f64) -> Self {
        let values = cells.iter().map(|&(_, value)| value);
        let span = match values.clone().reduce(f64::min).zip(values.reduce(f64::max)) {
            Some((lowest, highest)) if highest - lowest > least_span => [lowest, highest],
            Some((lowest, highest)) if highest > lowest && least_span < 100.0 => {
                let start = ((lowest + highest - least_span) / 2.0).clamp(0.0, 100.0 - least_span);
                [start, start + least_span]
            }
            _ => [0.0, 100.0],
        };
        Self { label, cells, span }
    }

    /// Enough decimal places to tell a value from its neighbours.
    fn places(&self) -> usize {
        let width = self.span[1] - self.span[0];
        [50.0, 2.0, 0.2, 0.02].iter().take_while(|&&spread| width < spread).count()
    }

    pub fn text(&self, value: f64) -> String {
        format!("{value:.0$}", self.places())
    }

    /// Only none reads as 0, and only all as 100.
    pub(super) fn cell_text(&self, value: f64) -> String {
        let unit = libm::pow(10.0, -(self.places() as f64));
        if value > 0.0 && value <= unit / 2.0 {
            format!("<{}", self.text(unit))
        } else if value < 100.0 && value >= 100.0 - unit / 2.0 {
            format!(">{}", self.text(100.0 - unit))
        } else {
            self.text(value)
        }
    }

    pub(super) fn share(&self, value: f64) -> f64 {
        (value - self.span[0]) / (self.span[1] - self.span[0])
    }
}

//! The colour bar beside a heat map.

use crate::figure::chart::{Chart, ColourScale};
use crate::figure::draw::area::Area;
use crate::figure::draw::axis::{AxisSpace, FittedAxis, Side};
use crate::figure::draw::canvas::{Canvas, LINE_HEIGHT};
use crate::figure::draw::shape::{Anchor, Text};
use crate::figure::style::SOFT_INK;

pub struct ColourBar<'a> {
    colours: &'a ColourScale,
    label: Vec<String>,
    pub width: f64,
}

impl<'a> ColourBar<'a> {
    const BAR_WIDTH: f64 = 26.0;

    pub fn new(canvas: &Canvas, chart: &'a Chart, height: f64) -> Option<Self> {
        let colours =
            chart.colour_scale.as_ref().filter(|colours| colours.nonzero_label.is_none())?;
        let label = canvas.fonts.wrapped(&colours.label, canvas.page.label_size, height.max(100.0));
        let mut bar = Self { colours, label, width: 0.0 };
        let ticks = [1.0, 0.6]
            .map(|fraction| bar.axis(canvas, height * fraction).depth(canvas, Side::Left));
        bar.width = Self::BAR_WIDTH
            + 32.0
            + ticks[0].max(ticks[1])
            + bar.label.len() as f64 * canvas.page.label_size * LINE_HEIGHT;
        Some(bar)
    }

    fn axis(&self, canvas: &Canvas, length: f64) -> FittedAxis {
        let text_size = canvas.page.tick_size;
        let space = AxisSpace { side: Side::Left, length: length * 0.7, depth: 0.0, text_size };
        FittedAxis::numeric(canvas, self.colours.scale, space)
    }

    /// `area` starts at the colour bar's margin, and is as tall as the plots.
    pub fn draw(&self, canvas: &mut Canvas, area: Area) {
        const STEPS: u8 = 64;
        let axis = self.axis(canvas, area.height());
        let left = area.left + 12.0;
        let y = |fraction: f64| area.bottom - area.height() * fraction;
        for step in (0..STEPS).map(f64::from) {
            let [from, middle, to] = [0.0, 0.5, 1.0].map(|part| (step + part) / f64::from(STEPS));
            let [low, high] = self.colours.scale.span;
            let colour =
                self.colours.colour_at(if high > low { middle } else { 0.5 }, canvas.page.is_grey);
            canvas.rectangle(
                Area::from_corners(
                    (left, y(from)),
                    (left + Self::BAR_WIDTH, (y(to) - 0.5).max(area.top)),
                ),
                colour,
            );
        }
        for (value, lines) in &axis.ticks {
            let (x, y) = (left + Self::BAR_WIDTH, y(axis.fraction(*value)));
            canvas.line([(x, y), (x + 6.0, y)], SOFT_INK, 2.0);
            canvas.write_lines(
                lines,
                &Text::new("", axis.text_size, (x + 10.0, y)).anchored(Anchor::Start),
            );
        }
        let size = canvas.page.label_size;
        let half = canvas.fonts.max_width(&self.label, size) / 2.0;
        let at = (
            area.left + self.width - self.label.len() as f64 * size * LINE_HEIGHT / 2.0,
            area.centre().1.max(area.top + half - 10.0),
        );
        canvas.write_lines(&self.label, &Text::new("", size, at).rotated());
    }
}

//! The values that are written at bars and in cells: all of a panel's if they fit, or else none.

use super::axis::{places_of, plain, with_power};
use super::canvas::{Anchor, Canvas, Text};
use super::frame::Frame;
use super::style::{INK, WHITE, lightness};
use crate::figure::chart::{Chart, Colours, Point};
use crate::figure::spec::Mark;

/// More could not fit.
const MOST_VALUES: usize = 2_500;
/// Over names a slope means little, so this many points of lines get their values.
const MOST_ON_LINES: usize = 12;

impl Chart {
    /// A paper has only those that the chart is not whole without.
    pub(super) fn shows_values(&self, canvas: &Canvas) -> bool {
        let count = self.points().count();
        match self.mark {
            _ if self.has_rows() || self.mark == Mark::Heat => count <= MOST_VALUES,
            _ if !canvas.page.is_slide() || self.panels.len() > 3 => false,
            Mark::Bars => count <= 180,
            Mark::Histogram => {
                count <= 60 && self.panels.len() == 1 && self.panels[0].series.len() == 1
            }
            Mark::Line => count <= MOST_ON_LINES && self.panels[0].x.names().is_some(),
            Mark::Points | Mark::Box | Mark::Heat => false,
        }
    }
}

/// Grouped, and with few places.
fn figure(value: f64, places: usize) -> String {
    match value.abs() {
        size if size >= 1e21 || size > 0.0 && size < 1e-4 => with_power(value, value / 100.0),
        size if size >= 1e4 || size.fract() == 0.0 => plain(value, 0),
        size @ ..0.1 => plain(value, places_of(size) + 1),
        _ => plain(value, places),
    }
}

impl Colours {
    /// With enough places to tell it from its neighbours. Only none reads as 0, and only all as 100.
    fn text(&self, value: f64) -> String {
        let [low, high] = self.span;
        if high <= low || high - low < 1e-6 || value.abs() >= 1e15 {
            return figure(value, 2);
        }
        let places = if self.is_whole { 0 } else { places_of((high - low) / 25.0) };
        let unit = libm::pow(10.0, -(places as f64));
        match value {
            _ if value > 0.0 && value < unit / 2.0 => format!("<{}", plain(unit, places)),
            ..100.0 if high <= 100.0 && value >= 100.0 - unit / 2.0 => {
                format!(">{}", plain(100.0 - unit, places))
            }
            _ => plain(value, places),
        }
    }
}

impl Frame<'_> {
    fn words(&self, point: &Point) -> Option<String> {
        let places = if self.panel.points().count() > 20 && !self.is_sideways { 1 } else { 2 };
        let value = match &self.chart.colours {
            Some(colours) => point.shade.map(|shade| colours.text(shade)),
            None => {
                point.y.filter(|&y| y != 0.0 || point.edges.is_none()).map(|y| figure(y, places))
            }
        };
        match &point.text {
            Some(text) => Some(text.replace('#', &value.unwrap_or_default())),
            None => value,
        }
    }

    /// How long sideways bars may be, if the text at their ends is to end within the panel too.
    pub fn length_beside_values(&self, canvas: &Canvas) -> f64 {
        let full = self.area.width();
        let points =
            self.panel.points().filter(|_| self.is_sideways && self.chart.shows_values(canvas));
        let lengths = points.filter_map(|point| {
            let share = point.heights().map(|y| self.bottom.share(y)).fold(0.0, f64::max);
            Some(
                (full - 22.0 - canvas.fonts.width(&self.words(point)?, self.left.text_size))
                    / share.max(1e-6),
            )
        });
        lengths.fold(full, f64::min).max(full / 3.0)
    }

    /// Where each series is one point, writes its name beside it, on whichever side is clear.
    fn name_points(&self, canvas: &mut Canvas) {
        let (size, away) = (canvas.page.smallest.max(21.0), canvas.page.marker * 2.4);
        let places = Vec::from_iter(
            self.panel.points().filter_map(|point| Some(self.at(point.x, point.y?))),
        );
        places.iter().for_each(|&at| canvas.keep_clear(at, canvas.page.marker * 1.4));
        for (series, &(x, y)) in self
            .panel
            .series
            .iter()
            .filter(|it| it.points.iter().any(|it| it.y.is_some()))
            .zip(&places)
        {
            let width = canvas.fonts.width(&series.label, size) / 2.0;
            let sides = [
                (away + width, 0.0),
                (-away - width, 0.0),
                (0.0, -away - 6.0),
                (0.0, away + 6.0),
                (width, -away - 6.0),
                (width, away + 6.0),
            ];
            let is_inside = |&(across, down): &(f64, f64)| {
                x + across - width > self.area.left && y + down + size / 2.0 < self.area.bottom
            };
            let mut texts = sides
                .into_iter()
                .filter(is_inside)
                .map(|(across, down)| Text::new(&series.label, size, (x + across, y + down)));
            texts.any(|text| canvas.write_if_clear(vec![text]));
        }
    }

    pub fn write_values(&self, canvas: &mut Canvas) {
        if self.chart.mark == Mark::Points
            && self.panel.series.iter().all(|it| it.points.len() <= 1)
            && self.panel.x.names().is_none()
        {
            return self.name_points(canvas);
        }
        let sizes =
            canvas.page.sizes().filter(|&size| !self.is_sideways || size <= self.left.text_size);
        for size in sizes.filter(|_| self.chart.shows_values(canvas)).collect::<Vec<_>>() {
            let series = self.panel.series.iter().enumerate();
            let points = series
                .flat_map(|(place, series)| series.points.iter().map(move |point| (place, point)));
            let texts = points.filter_map(|(place, point)| {
                Some(self.placed(
                    canvas,
                    place,
                    point,
                    Text::new(&self.words(point)?, size, (0.0, 0.0)),
                ))
            });
            if texts.collect::<Option<Vec<_>>>().is_some_and(|texts| canvas.write_if_clear(texts)) {
                return;
            }
        }
    }

    /// `None` if it is wider than its cell, or would lie over the next bar.
    fn placed(&self, canvas: &Canvas, place: usize, point: &Point, mut text: Text) -> Option<Text> {
        let width = canvas.fonts.width(&text.words, text.size);
        if self.chart.mark == Mark::Heat {
            let (cell, colour) = self.cell(point, canvas.page.is_grey)?;
            text.at = cell.middle();
            let fits = cell.width() > width + 8.0 && cell.height() > text.size + 3.0;
            return fits
                .then(|| text.coloured(if lightness(colour) < 130.0 { WHITE } else { INK }));
        }
        let is_line = self.chart.mark == Mark::Line;
        let [start, end] =
            if is_line { [point.x - 0.5, point.x + 0.5] } else { self.slot(place, point) };
        let is_dot = is_line || self.panel.y.is_log();
        let floor = if is_dot { f64::MIN } else { 0.0 };
        let (x, y) = self.at(start.midpoint(end), point.heights().fold(floor, f64::max));
        let clearance = if is_dot { canvas.page.marker * 1.3 + 6.0 } else { 6.0 };
        if self.is_sideways {
            text.at = (x + clearance + 4.0, y);
            return Some(text.anchored(Anchor::Start));
        }
        text.at = (x, y - clearance - text.size / 2.0);
        (width
            <= (self.at(end, 0.0).0 - self.at(start, 0.0).0)
                * if point.edges.is_some() { 1.0 } else { 1.25 })
        .then_some(text)
    }
}

//! Drawing a panel's data.

use super::canvas::{Area, At, Canvas};
use super::frame::Frame;
use super::style::{
    Colour, INK, LIGHT_BLUE, Pen, SOFT_INK, WHITE, box_fill, heat_colour, lightness,
};
use crate::figure::chart::{Colours, Point, Series};
use crate::figure::spec::Mark;

const BACKDROP: Colour = Colour(0xC8, 0xC8, 0xC8);
const BAND_OPACITY: f64 = 0.18;
/// Twice the cells in which many points are thinned.
pub const DOT: f64 = 6.5;

pub fn draw_marker(canvas: &Canvas, pen: Pen, (x, y): At, radius: f64, is_hollow: bool) {
    let corners = Vec::from_iter(
        pen.marker().iter().map(|(across, down)| (x + across * radius, y + down * radius)),
    );
    canvas.polygon(corners.clone(), if is_hollow { WHITE } else { pen.colour }, 1.0);
    if is_hollow {
        canvas.line([&corners[..], &corners[..2]].concat(), pen.colour, 2.0);
    }
}

impl Series {
    /// Whether it is a band with no line.
    pub fn is_band(&self) -> bool {
        self.points.iter().all(|point| point.y.is_none())
            && self.points.iter().any(|point| point.band.is_some())
    }
}

impl Colours {
    pub fn of(&self, value: f64, is_grey: bool) -> Colour {
        let [low, high] = self.span;
        match &self.full_label {
            _ if value == 0.0 && self.zero_label.is_some() => WHITE,
            Some(_) if is_grey => BACKDROP,
            Some(_) => LIGHT_BLUE,
            None => {
                heat_colour(if high > low { (value - low) / (high - low) } else { 0.5 }, is_grey)
            }
        }
    }
}

impl Frame<'_> {
    pub fn draw_marks(&self, canvas: &mut Canvas) {
        let all = &self.panel.series;
        for line in &self.panel.backdrop {
            self.stretches(line).for_each(|points| canvas.line(self.path(points), BACKDROP, 2.0));
        }
        if self.chart.mark == Mark::Line {
            all.iter().for_each(|series| self.draw_band(canvas, series));
        }
        for (place, series) in all.iter().enumerate() {
            match self.chart.mark {
                Mark::Line => self.draw_line(canvas, series),
                Mark::Points => self.draw_points(canvas, series),
                Mark::Histogram if self.is_overlaid() => self.draw_outline(canvas, series),
                Mark::Bars | Mark::Histogram => {
                    series.points.iter().for_each(|point| self.draw_bar(canvas, place, point))
                }
                Mark::Box => {
                    series.points.iter().for_each(|point| self.draw_box(canvas, place, point))
                }
                Mark::Heat => series.points.iter().for_each(|point| self.draw_cell(canvas, point)),
            }
        }
        if self.chart.has_diagonal {
            let [x, y] = [&self.bottom, &self.left].map(|axis| axis.span());
            let (low, high) = (x[0].max(y[0]), x[1].min(y[1]));
            // It is curved if just one axis is logarithmic.
            let values =
                (0..=64).map(|step| low + (high - low) * libm::pow(f64::from(step) / 64.0, 4.0));
            canvas.dashed(
                values.filter(|_| low < high).map(|value| self.at(value, value)),
                SOFT_INK,
                2.0,
                &[5.0, 3.0],
            );
        }
    }

    /// A line breaks where it has no point, rather than suggest one.
    fn stretches<'s>(&self, series: &'s Series) -> impl Iterator<Item = &'s [Point]> {
        let has_names = self.panel.x.names().is_some();
        let is_shown = |point: &Point| point.heights().next().is_some();
        series
            .points
            .chunk_by(move |a, b| is_shown(a) && is_shown(b) && (!has_names || b.x - a.x < 1.5))
    }

    fn path(&self, points: &[Point]) -> Vec<At> {
        points.iter().filter_map(|point| Some(self.at(point.x, point.y?))).collect()
    }

    fn draw_band(&self, canvas: &Canvas, series: &Series) {
        // Many bands would add up to mud.
        let opacity = if series.is_band() {
            1.0
        } else if self.panel.series.len() > 3 {
            0.11
        } else {
            BAND_OPACITY
        };
        for points in self.stretches(series).flat_map(|it| it.split(|point| point.band.is_none())) {
            let edge = |end: usize| {
                points.iter().filter_map(move |point| Some(self.at(point.x, point.band?[end])))
            };
            let mut corners = Vec::from_iter(edge(0).chain(edge(1).rev()));
            if let [(x, low), (_, high)] = corners[..] {
                corners = Area::between((x - 12.0, low), (x + 12.0, high)).outline().into();
            }
            if !corners.is_empty() {
                canvas.polygon(corners, series.pen.colour, opacity);
            }
        }
    }

    /// A line with very many points marks only some.
    fn draw_line(&self, canvas: &mut Canvas, series: &Series) {
        let (pen, page) = (series.pen, canvas.page);
        let is_dense = series.points.len() as f64 > self.area.width() / page.marker;
        let pitch = page.marker * if is_dense { 16.0 } else { 2.6 };
        let mut marked: Option<At> = None;
        for (inside, outside) in
            series.points.windows(2).flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])])
        {
            let Some((y, beyond)) = inside.y.zip(outside.beyond) else { continue };
            let part = (self.left.share(beyond) - self.left.share(y))
                / (self.left.distance(beyond) - self.left.share(y));
            let (from, to) = (self.at(inside.x, y), self.at(outside.x, beyond));
            canvas.dashed(
                [from, (from.0 + (to.0 - from.0) * part, to.1)],
                pen.colour,
                page.line,
                pen.dashes,
            );
        }
        for points in self.stretches(series) {
            let path = self.path(points);
            if path.len() > 1 {
                canvas.dashed(
                    path,
                    pen.colour,
                    if is_dense { page.line * 0.7 } else { page.line },
                    pen.dashes,
                );
            }
            for (point, at) in points.iter().zip(self.path(points)) {
                let distance = |(x, y): At| {
                    (at.0 - x).abs().max(if is_dense { 0.0 } else { (at.1 - y).abs() })
                };
                if points.len() == 1 || marked.is_none_or(|last| distance(last) >= pitch) {
                    draw_marker(canvas, pen, at, page.marker, point.is_hollow);
                    marked = Some(at);
                }
            }
        }
    }

    fn draw_points(&self, canvas: &mut Canvas, series: &Series) {
        if self.chart.is_cloud {
            return canvas.dots(self.path(&series.points), series.pen.colour, DOT);
        }
        let radius =
            canvas.page.marker * if self.panel.points().count() > 200 { 0.65 } else { 1.1 };
        for point in &series.points {
            let Some(y) = point.y else { continue };
            let pen = point.pen.unwrap_or(series.pen);
            self.draw_whisker(canvas, point.x, point.band, pen.colour);
            draw_marker(canvas, pen, self.at(point.x, y), radius, point.is_hollow);
        }
    }

    fn draw_whisker(&self, canvas: &Canvas, x: f64, band: Option<[f64; 2]>, colour: Colour) {
        let Some(ends) = band.map(|band| band.map(|y| self.at(x, y))) else { return };
        canvas.line(ends, colour, 2.0);
        let (across, down) = if self.is_sideways { (0.0, 6.0) } else { (6.0, 0.0) };
        ends.iter().for_each(|&(x, y)| {
            canvas.line([(x - across, y - down), (x + across, y + down)], colour, 2.0)
        });
    }

    /// Where a series' bar or box starts and ends along `x`. Series stand side by side, unless each
    /// has names of its own.
    pub fn slot(&self, place: usize, point: &Point) -> [f64; 2] {
        let all = &self.panel.series;
        let has = |series: &Series, x: f64| {
            series.points.binary_search_by(|it| it.x.total_cmp(&x)).is_ok()
        };
        let is_shared = all.len() > 1
            && self
                .panel
                .points()
                .any(|it| all.iter().filter(|series| has(series, it.x)).count() > 1);
        let (place, count) = if is_shared { (place as f64, all.len() as f64) } else { (0.0, 1.0) };
        let names = self.panel.x.names().map_or(1, <[String]>::len) as f64;
        let width = (0.26 * names * count).min(if self.chart.mark == Mark::Box && count == 1.0 {
            0.55
        } else {
            0.76
        });
        point
            .edges
            .unwrap_or([place, place + 1.0].map(|edge| point.x + width * (edge / count - 0.5)))
    }

    /// A length on a logarithmic axis means nothing, so there a bar becomes a dot.
    fn draw_bar(&self, canvas: &Canvas, place: usize, point: &Point) {
        let Some(y) = point.y else { return };
        let pen = point.pen.unwrap_or(self.panel.series[place].pen);
        let [start, end] = self.slot(place, point);
        let middle = if point.edges.is_some() { point.x } else { start.midpoint(end) };
        if self.panel.y.is_log() {
            self.draw_whisker(canvas, middle, point.band, pen.colour);
            let radius =
                canvas.page.marker * if self.panel.points().count() > 40 { 0.7 } else { 1.3 };
            return draw_marker(canvas, pen, self.at(middle, y), radius, point.is_hollow);
        }
        if y != 0.0 {
            let mut bar = Area::between(self.at(start, point.base), self.at(end, point.base + y));
            // However small its value, a bar shows; and it stands apart from the next, if there is room.
            let gap = if (if self.is_sideways { bar.height() } else { bar.width() }) > 8.0 {
                0.75
            } else {
                -0.25
            };
            match (self.is_sideways, y > 0.0) {
                (true, true) => bar.right = bar.right.max(bar.left + 2.5),
                (false, true) => bar.top = bar.top.min(bar.bottom - 2.5),
                (_, false) => {}
            }
            let (across, down) = if self.is_sideways { (0.0, gap) } else { (gap, 0.0) };
            canvas.rectangle(
                Area::between(
                    (bar.left + across, bar.top + down),
                    (bar.right - across, bar.bottom - down),
                ),
                pen.colour,
            );
        }
        self.draw_whisker(canvas, middle, point.band, INK);
        if let Some([low, _]) =
            point.band.filter(|&[low, _]| lightness(pen.colour) < 70.0 && (0.0..y).contains(&low))
        {
            canvas.line([self.at(middle, low), self.at(middle, y)], WHITE, 2.0);
        }
    }

    /// Whether a histogram's series would hide each other as solid bars.
    pub fn is_overlaid(&self) -> bool {
        self.chart.mark == Mark::Histogram
            && self.panel.series.len() > 1
            && !self.chart.is_stacked
            && !self.panel.y.is_log()
    }

    fn draw_outline(&self, canvas: &mut Canvas, series: &Series) {
        let touch = |a: &Point, b: &Point| {
            a.edges
                .zip(b.edges)
                .is_some_and(|(a, b)| (self.at(b[0], 0.0).0 - self.at(a[1], 0.0).0) < 0.5)
        };
        for bins in series.points.chunk_by(touch) {
            let tops = bins.iter().flat_map(|bin| {
                bin.edges.into_iter().flatten().map(|x| self.at(x, bin.y.unwrap_or(0.0)))
            });
            let tops = Vec::from_iter(tops);
            let floor = self.at(0.0, 0.0).1;
            let outline =
                [&[(tops[0].0, floor)], &tops[..], &[(tops[tops.len() - 1].0, floor)]].concat();
            canvas.polygon(outline.clone(), series.pen.colour, BAND_OPACITY);
            canvas.dashed(outline, series.pen.colour, 2.5, series.pen.dashes);
        }
    }

    fn draw_box(&self, canvas: &Canvas, place: usize, point: &Point) {
        let Some((median, [q1, q3])) = point.y.zip(point.quartiles) else { return };
        let colour = point.pen.unwrap_or(self.panel.series[place].pen).colour;
        let fill = box_fill(colour, canvas.page.is_grey);
        let edge = if canvas.page.is_grey { INK } else { colour };
        let [start, end] = self.slot(place, point);
        let (start, end) = (start + (end - start) * 0.08, end - (end - start) * 0.08);
        self.draw_whisker(canvas, start.midpoint(end), point.band, edge);
        let area = Area::between(self.at(start, q1), self.at(end, q3));
        canvas.rectangle(area, fill);
        canvas.line(area.outline(), edge, 2.0);
        canvas.line(
            [self.at(start, median), self.at(end, median)],
            if lightness(fill) < 110.0 { WHITE } else { INK },
            3.5,
        );
    }

    /// The area and colour of a heat map's cell.
    pub fn cell(&self, point: &Point, is_grey: bool) -> Option<(Area, Colour)> {
        let (y, colour) = (point.y?, self.chart.colours.as_ref()?.of(point.shade?, is_grey));
        Some((
            Area::between(self.at(point.x - 0.5, y - 0.5), self.at(point.x + 0.5, y + 0.5)),
            colour,
        ))
    }

    fn draw_cell(&self, canvas: &Canvas, point: &Point) {
        let Some((area, colour)) = self.cell(point, canvas.page.is_grey) else { return };
        // Overlapping leaves no hairlines when the picture is scaled, and tiles stand apart.
        let more = if self.chart.colours.as_ref().is_some_and(|it| it.full_label.is_some()) {
            -2.0
        } else {
            0.5
        };
        if colour != WHITE {
            canvas.rectangle(
                Area { right: area.right + more, bottom: area.bottom + more, ..area },
                colour,
            );
        }
    }
}

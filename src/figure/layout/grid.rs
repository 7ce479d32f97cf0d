//! Lays out the grid of panels, with their titles and axis labels.

use crate::error::{Error, Result};
use crate::figure::chart::{Axis, Chart, Panel, Point};
use crate::figure::draw::area::Area;
use crate::figure::draw::axis::{AxisSpace, FittedAxis, Side};
use crate::figure::draw::canvas::{Canvas, LINE_HEIGHT, no_room_error};
use crate::figure::draw::frame::Frame;
use crate::figure::draw::shape::{Anchor, Text};
use crate::text::format::pluralize;

/// The width and the height of the smallest plot that can be read.
const MIN_PLOT_SIZE: [f64; 2] = [110.0, 45.0];

struct Grid<'a> {
    chart: &'a Chart,
    columns: usize,
    is_horizontal: bool,
    /// Inside the axes' labels.
    area: Area,
    /// The size of the tick labels.
    text_size: f64,
}

/// The axis labels, wrapped into lines.
struct AxisLabels {
    bottom: Vec<String>,
    /// Each with the number of panels that it is for.
    left: Vec<(usize, Vec<String>)>,
    left_size: f64,
}

/// The size of each plot, and the space around it.
#[derive(Default)]
struct PlotSizes {
    width: f64,
    height: f64,
    /// Before the first column, and between columns.
    gutter: f64,
    gap: f64,
    /// Above each row, and between rows.
    above: f64,
    between: f64,
    titles: Vec<Vec<String>>,
    title_size: f64,
}

/// The number of columns that gives the panels the best aspect ratio, with few empty cells.
pub fn best_column_count(panels: usize, area: Area) -> usize {
    let cost = |&columns: &usize| {
        let rows = panels.div_ceil(columns);
        let aspect = (area.width() / columns as f64) / (area.height() / rows as f64);
        libm::log(aspect / 1.35).abs() + 1.5 * (rows * columns - panels) as f64 / panels as f64
    };
    (1..=panels).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(1)
}

/// Writes the panel titles and axis labels, and divides the remaining area among the plots.
pub fn lay_out<'a>(
    canvas: &mut Canvas,
    chart: &'a Chart,
    columns: usize,
    area: Area,
) -> Result<Vec<Frame<'a>>> {
    let page = canvas.page;
    let is_horizontal = is_horizontal(canvas, chart, area.width() / columns as f64);
    let text_size =
        if chart.panels.len() > 2 { page.small_text_size(19.0) } else { page.tick_size };
    let mut grid = Grid { chart, columns, is_horizontal, area, text_size };
    let labels = grid.make_room_for_labels(canvas)?;
    let rough = PlotSizes {
        width: grid.area.width() / columns as f64,
        height: grid.area.height() / grid.rows(),
        ..PlotSizes::default()
    };
    // Each axis depends a little on the other, so both are fitted roughly first.
    let spare = grid.area.left - area.left;
    let plots = grid.measure(canvas, &grid.measure(canvas, &rough, spare)?, spare)?;
    grid.check_size(canvas, plots.width, plots.height)?;
    let mut frames = grid.place_frames(canvas, &plots)?;
    grid.make_room_for_values(canvas, &mut frames)?;
    grid.write_labels(canvas, &labels, &frames, area);
    Ok(frames)
}

/// Bars and boxes are horizontal if their names would not fit beneath them.
fn is_horizontal(canvas: &Canvas, chart: &Chart, width: f64) -> bool {
    let (x, size) = (&chart.panels[0].x, canvas.page.tick_size);
    let space = AxisSpace {
        side: Side::Bottom,
        length: width - 7.0 * size,
        depth: 2.4 * size,
        text_size: size,
    };
    let is_crowded = x.numeric_categories().is_none()
        && x.categories()
            .is_some_and(|it| FittedAxis::with_all_names(canvas, it, space, size, false).is_none());
    let has_one_measure = chart.panels.iter().all(|it| it.y.label == chart.panels[0].y.label);
    has_one_measure
        && (chart.has_labelled_bars || chart.mark.properties().may_be_horizontal && is_crowded)
}

/// The space that a label takes, perpendicular to its lines.
fn label_depth(lines: usize, size: f64) -> f64 {
    if lines == 0 { 0.0 } else { (lines as f64 * LINE_HEIGHT + 0.3) * size }
}

impl<'a> Grid<'a> {
    fn rows(&self) -> f64 {
        self.chart.panels.len().div_ceil(self.columns) as f64
    }

    fn axis(&self, panel: &'a Panel, side: Side) -> &'a Axis {
        if (side == Side::Bottom) != self.is_horizontal { &panel.x } else { &panel.y }
    }

    /// The panel to the left, or beneath.
    fn neighbour(&self, index: usize, side: Side) -> Option<&'a Panel> {
        match side {
            Side::Left if index.is_multiple_of(self.columns) => None,
            Side::Left => self.chart.panels.get(index - 1),
            Side::Bottom => self.chart.panels.get(index + self.columns),
        }
    }

    /// Whether a panel's axis is that of its neighbour, which has the ticks.
    fn is_shared(&self, index: usize, side: Side) -> bool {
        let axis = self.axis(&self.chart.panels[index], side);
        self.neighbour(index, side).is_some_and(|other| self.axis(other, side) == axis)
    }

    fn too_small(&self) -> Error {
        no_room_error(
            format!("there is no room for {}", pluralize(self.chart.panels.len(), "plot")),
            "keep fewer panels or series, shorten the words, set title = \"\" and notes = false",
        )
    }

    fn check_size(&self, canvas: &Canvas, width: f64, height: f64) -> Result<()> {
        let is_legible = width >= MIN_PLOT_SIZE[0] && height >= MIN_PLOT_SIZE[1];
        if is_legible || canvas.page.is_lenient() { Ok(()) } else { Err(self.too_small()) }
    }

    fn make_room_for_labels(&mut self, canvas: &Canvas) -> Result<AxisLabels> {
        let (page, panels) = (canvas.page, &self.chart.panels);
        let bottom = &self.axis(&panels[0], Side::Bottom).label;
        let bottom = canvas.wrapped_heading(bottom, page.label_size, self.area.width() * 0.85);
        self.area.bottom -= label_depth(bottom.len(), page.label_size);
        let label = |panel| &self.axis(panel, Side::Left).label;
        let groups: Vec<_> = panels
            .chunk_by(|a, b| self.axis(a, Side::Left).label == self.axis(b, Side::Left).label)
            .collect();
        let left_size = if groups.len() > 1 { page.small_text_size(19.0) } else { page.label_size };
        let room =
            ((self.area.height() - 2.0 * page.tick_size) / groups.len() as f64).max(left_size);
        let mut left = Vec::new();
        for group in groups {
            let words = label(&group[0]);
            let is_split = |word: &str| {
                word.is_ascii() && word.len() < 20 && canvas.fonts.width(word, left_size) > room
            };
            if words.split_whitespace().any(is_split) && !page.is_lenient() {
                return Err(self.too_small());
            }
            left.push((group.len(), canvas.fonts.wrapped(words, left_size, room)));
        }
        let lines = left.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0);
        self.area.left += label_depth(lines, left_size);
        self.check_size(canvas, self.area.width(), self.area.height())?;
        Ok(AxisLabels { bottom, left, left_size })
    }

    /// Fits each panel's axis on one side. A shared axis has no tick labels.
    fn fit(&self, canvas: &Canvas, side: Side, length: f64) -> Result<Vec<FittedAxis>> {
        let depth = match side {
            Side::Left => self.area.width() / self.columns as f64 * 0.45,
            Side::Bottom => self.area.height() / self.rows() * 0.4,
        };
        let space = AxisSpace { side, length: length.max(1.0), depth, text_size: self.text_size };
        let fit = |(index, panel): (usize, &'a Panel)| {
            let mut fitted = FittedAxis::new(canvas, &self.axis(panel, side).scale, space)?;
            if self.is_shared(index, side) {
                fitted.ticks.iter_mut().for_each(|(_, lines)| lines.clear());
            }
            Ok(fitted)
        };
        self.chart.panels.iter().enumerate().map(fit).collect()
    }

    /// The space that tick labels take at the edge of the grid, and between panels.
    fn depths(&self, canvas: &Canvas, axes: &[FittedAxis], side: Side) -> [f64; 2] {
        let unshared = axes.iter().enumerate().filter(|&(index, _)| !self.is_shared(index, side));
        unshared.fold([0.0; 2], |[edge, inner], (index, axis)| {
            let depth = axis.depth(canvas, side) + axis.gap();
            [
                edge.max(depth),
                if self.neighbour(index, side).is_some() { inner.max(depth) } else { inner },
            ]
        })
    }

    /// The plots that fit beside the axes of `rough` ones. Ticks may use `spare` room to the left.
    fn measure(&self, canvas: &Canvas, rough: &PlotSizes, spare: f64) -> Result<PlotSizes> {
        let (page, panels, size) = (canvas.page, &self.chart.panels, self.text_size);
        let (columns, rows) = (self.columns as f64, self.rows());
        let lefts = self.fit(canvas, Side::Left, rough.height)?;
        let [gutter, inner] = self.depths(canvas, &lefts, Side::Left);
        let width = (self.area.width() - gutter - (columns - 1.0) * (inner + size)) / columns;
        let width = width.min(rough.width);
        let bottoms = self.fit(canvas, Side::Bottom, width)?;
        let beside = |[before, after]: [f64; 2]| {
            let (gutter, gap) =
                (gutter.max(before - spare), inner.max(before) + after + size * 0.8);
            (gutter, gap, (self.area.width() - gutter - after - (columns - 1.0) * gap) / columns)
        };
        // At the width that is left, an axis may choose other ticks, which stick out further.
        let first = overhangs(canvas, &bottoms, width);
        let (.., width) = beside(first);
        let second = overhangs(canvas, &self.fit(canvas, Side::Bottom, width)?, width);
        let is_worse = |end: usize| second[end] > first[end] + size * 0.25;
        let (gutter, gap, width) =
            beside([0, 1].map(|end| if is_worse(end) { second[end] } else { first[end] }));

        let fits = |&size: &f64| {
            panels.iter().all(|panel| canvas.fonts.width(&panel.title, size) <= width)
        };
        let title_size = page.text_sizes().find(fits).unwrap_or(page.small_text_size(17.0));
        let title =
            |panel: &Panel| canvas.wrapped_heading(&panel.title, title_size, width.max(title_size));
        let titles: Vec<_> = panels.iter().map(title).collect();
        let title_depth = label_depth(titles.iter().map(Vec::len).max().unwrap_or(0), title_size);
        let above = title_depth.max(size * 0.6) + self.headroom();
        let [ticks, between] =
            self.depths(canvas, &bottoms, Side::Bottom).map(|depth| depth.max(size * 0.55));
        let height = (self.area.height() - ticks + between) / rows - above - between;
        Ok(PlotSizes { width, height, gutter, gap, above, between, titles, title_size })
    }

    /// Above a plot, for the labels of its highest points.
    fn headroom(&self) -> f64 {
        let share = |panel: &Panel| {
            let mut tops =
                panel.points().filter(|it| it.label.is_some()).filter_map(Point::top).peekable();
            let is_above = tops.peek().is_some() && !self.chart.is_stacked;
            let is_cut =
                tops.any(|top| top > panel.y.span()[1] + 1e-9 && self.chart.form().has_height());
            if self.is_horizontal || self.chart.colour_scale.is_some() {
                0.0
            } else if is_cut {
                1.3
            } else if is_above {
                0.6
            } else {
                0.0
            }
        };
        let share = self.chart.panels.iter().map(share).fold(0.0, f64::max);
        share * self.chart.page.tick_size
    }

    fn place_frames(&self, canvas: &mut Canvas, plots: &PlotSizes) -> Result<Vec<Frame<'a>>> {
        let PlotSizes { width, height, gutter, gap, above, between, title_size, .. } = *plots;
        let (chart, is_horizontal, headroom) = (self.chart, self.is_horizontal, self.headroom());
        let bottoms = self.fit(canvas, Side::Bottom, width)?;
        let axes = bottoms.into_iter().zip(self.fit(canvas, Side::Left, height)?);
        let mut frames = Vec::new();
        for (index, (panel, (bottom, left))) in chart.panels.iter().zip(axes).enumerate() {
            let x = self.area.left + gutter + (index % self.columns) as f64 * (width + gap);
            let y =
                self.area.top + (index / self.columns) as f64 * (above + height + between) + above;
            let title = &plots.titles[index];
            let at = (x, y - headroom - label_depth(title.len(), title_size) / 2.0);
            canvas.write_lines(title, &Text::new("", title_size, at).anchored(Anchor::Start));
            let area = Area::from_corners((x, y), (x + width, y + height));
            frames.push(Frame { chart, panel, area, is_horizontal, bottom, left });
        }
        Ok(frames)
    }

    /// Shortens horizontal plots, so that the labels at the ends of their bars fit.
    fn make_room_for_values(&self, canvas: &Canvas, frames: &mut [Frame]) -> Result<()> {
        if !self.is_horizontal {
            return Ok(());
        }
        let full = frames[0].area.width();
        let mut length = full;
        for frame in &*frames {
            for point in frame.panel.points() {
                let share = point.y_values().map(|y| frame.bottom.fraction(y)).fold(1e-6, f64::max);
                if let Some(label) = &point.label {
                    let width = canvas.fonts.width(&label.text, frame.left.text_size);
                    length = length.min((full - 26.0 - width) / share).max(full / 3.0);
                }
            }
        }
        for (frame, bottom) in frames.iter_mut().zip(self.fit(canvas, Side::Bottom, length)?) {
            (frame.area.right, frame.bottom) = (frame.area.left + length, bottom);
        }
        Ok(())
    }

    /// Centres each axis label on its plots, as far as the `outer` area allows.
    fn write_labels(
        &self,
        canvas: &mut Canvas,
        labels: &AxisLabels,
        frames: &[Frame],
        outer: Area,
    ) {
        let size = canvas.page.label_size;
        let right = frames.iter().map(|frame| frame.area.right).fold(0.0, f64::max);
        let half = canvas.fonts.max_width(&labels.bottom, size) / 2.0;
        let x = frames[0].area.left.midpoint(right).min(outer.right - half).max(outer.left + half);
        let y = self.area.bottom + label_depth(labels.bottom.len(), size) * 0.55;
        canvas.write_lines(&labels.bottom, &Text::new("", size, (x, y)));

        let (size, mut first) = (labels.left_size, 0);
        for (panels, lines) in &labels.left {
            let half = canvas.fonts.max_width(lines, size) / 2.0;
            let middle = frames[first].area.top.midpoint(frames[first + panels - 1].area.bottom);
            let x = outer.left + lines.len() as f64 * size * LINE_HEIGHT / 2.0;
            let y = middle.min(self.area.bottom - half).max(self.area.top + half);
            canvas.write_lines(lines, &Text::new("", size, (x, y)).rotated());
            first += panels;
        }
    }
}

/// How far the tick labels of axes of this length overhang their start and their end.
fn overhangs(canvas: &Canvas, axes: &[FittedAxis], length: f64) -> [f64; 2] {
    let ticks = axes.iter().flat_map(|axis| axis.ticks.iter().map(move |tick| (axis, tick)));
    ticks.fold([0.0, canvas.page.marker_radius], |[before, after], (axis, (value, lines))| {
        let width = if axis.is_rotated {
            lines.len() as f64 * axis.text_size
        } else {
            canvas.fonts.max_width(lines, axis.text_size)
        };
        let along = axis.fraction(*value) * length;
        [before.max(width / 2.0 - along), after.max(width / 2.0 - (length - along))]
    })
}

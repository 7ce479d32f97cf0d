//! Where each panel goes, and its axes.

use super::axis::{Fitted, Room, Side};
use super::canvas::{Anchor, Area, At, Canvas, LINE_PITCH, Text};
use super::names::as_numbers;
use super::style::{GRID, SOFT_INK};
use super::{legend, no_room};
use crate::failure::Result;
use crate::figure::chart::{Axis, Chart, Panel};
use crate::figure::spec::Mark;
use crate::text::words::counted;

const TICK: f64 = 7.0;
/// The gap from an axis to its ticks' texts.
const TO_TEXT: f64 = 13.0;
/// The width and the height of the smallest plot that can be read.
const SMALLEST_PLOT: [f64; 2] = [110.0, 45.0];

/// A panel in its place.
pub struct Frame<'a> {
    pub chart: &'a Chart,
    pub panel: &'a Panel,
    /// Inside the axes.
    pub area: Area,
    /// Whether `x` runs down the side, and `y` along the bottom.
    pub is_sideways: bool,
    pub bottom: Fitted,
    pub left: Fitted,
}

/// How the panels share the page.
struct Grid<'a> {
    chart: &'a Chart,
    across: usize,
    is_sideways: bool,
}

pub fn draw_panels(canvas: &mut Canvas, chart: &Chart, mut area: Area) -> Result<()> {
    let across = chart.across.unwrap_or_else(|| best_across(chart.panels.len(), area));
    let ends = (across == 1).then(|| legend::line_ends_width(canvas, chart, area)).flatten();
    legend::draw_key(canvas, chart, ends.is_some(), &mut area)?;
    area.right -= ends.unwrap_or(0.0);
    let ramp = legend::Ramp::new(canvas, chart, area.height() - 90.0);
    area.right -= ramp.as_ref().map_or(0.0, |ramp| ramp.width);
    let grid = Grid {
        chart,
        across,
        is_sideways: is_sideways(canvas, chart, area.width() / across as f64),
    };
    let frames = grid.lay_out(canvas, area)?;
    for frame in &frames {
        frame.draw_grid(canvas);
        frame.draw_marks(canvas);
        frame.draw_axes(canvas);
        if ends.is_some() {
            legend::draw_line_ends(canvas, frame);
        }
    }
    if let Some((ramp, last)) = ramp.zip(frames.last()) {
        ramp.draw(canvas, Area { left: area.right, top: frames[0].area.top, ..last.area });
    }
    frames.iter().for_each(|frame| frame.write_values(canvas));
    Ok(())
}

/// The number of columns that gives the panels the best shape, with few places empty.
fn best_across(panels: usize, area: Area) -> usize {
    let cost = |&across: &usize| {
        let rows = panels.div_ceil(across);
        let aspect = (area.width() / across as f64) / (area.height() / rows as f64);
        libm::log(aspect / 1.35).abs() + 1.5 * (rows * across - panels) as f64 / panels as f64
    };
    (1..=panels).min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(1)
}

/// Bars and boxes lie on their sides if their names would not fit beneath them.
fn is_sideways(canvas: &Canvas, chart: &Chart, width: f64) -> bool {
    let names = chart.panels[0].x.names().filter(|names| as_numbers(names).is_none());
    let size = canvas.page.tick;
    let room =
        Room { side: Side::Bottom, length: width - 7.0 * size, depth: 2.4 * size, text_size: size };
    let is_crowded =
        names.is_some_and(|names| Fitted::each_named(canvas, names, room, size, false).is_none());
    chart.has_rows() || matches!(chart.mark, Mark::Bars | Mark::Box) && is_crowded
}

impl<'a> Grid<'a> {
    fn axis(&self, panel: &'a Panel, side: Side) -> &'a Axis {
        if (side == Side::Bottom) != self.is_sideways { &panel.x } else { &panel.y }
    }

    /// Whether a panel's axis is that of its neighbour to the left or beneath, which has the ticks.
    fn is_shared(&self, place: usize, side: Side) -> bool {
        let panels = &self.chart.panels;
        let neighbour = match side {
            Side::Left => (!place.is_multiple_of(self.across)).then(|| &panels[place - 1]),
            Side::Bottom => panels.get(place + self.across),
        };
        neighbour.is_some_and(|other| self.axis(other, side) == self.axis(&panels[place], side))
    }

    /// Writes the panels' titles and what the axes measure, and gives each plot what is left.
    fn lay_out(&self, canvas: &mut Canvas, mut area: Area) -> Result<Vec<Frame<'a>>> {
        let (page, fonts, panels) = (canvas.page, canvas.fonts, &self.chart.panels);
        let [across, rows] =
            [self.across, panels.len().div_ceil(self.across)].map(|count| count as f64);
        let too_small = || {
            no_room(
                format!("there is no room for {}", counted(panels.len(), "plot")),
                "keep fewer panels or series, shorten the words, set title = \"\" and notes = false",
            )
        };
        let most_lines = if canvas.may_shorten { 2 } else { usize::MAX };
        let bottom_label = fonts.wrapped_within(
            &self.axis(&panels[0], Side::Bottom).label,
            page.label,
            area.width() * 0.85,
            most_lines,
        );
        let label_depth = |lines: usize, size: f64| {
            if lines == 0 { 0.0 } else { (lines as f64 * LINE_PITCH + 0.3) * size }
        };
        area.bottom -= label_depth(bottom_label.len(), page.label);
        let groups = Vec::from_iter(
            panels
                .chunk_by(|a, b| self.axis(a, Side::Left).label == self.axis(b, Side::Left).label),
        );
        let left_size = if groups.len() > 1 { page.smallest.max(19.0) } else { page.label };
        let left_labels = Vec::from_iter(groups.iter().map(|group| {
            let room = (area.height() - 2.0 * page.tick) / groups.len() as f64;
            fonts.wrapped(&self.axis(&group[0], Side::Left).label, left_size, room.max(left_size))
        }));
        let mut words = groups
            .iter()
            .flat_map(|group| self.axis(&group[0], Side::Left).label.split_whitespace());
        let splits_a_word = words.any(|word| {
            word.is_ascii()
                && word.len() < 20
                && left_labels.iter().flatten().all(|line| !line.contains(word))
                && !word.contains(char::is_control)
        });
        let left_depth =
            label_depth(left_labels.iter().map(Vec::len).max().unwrap_or(0), left_size);
        let label_area = area;
        area.left += left_depth;
        if area.width() < SMALLEST_PLOT[0]
            || area.height() < SMALLEST_PLOT[1]
            || splits_a_word && !canvas.is_lenient()
        {
            return Err(too_small());
        }

        let text_size = if panels.len() > 2 { page.smallest.max(19.0) } else { page.tick };
        let fit = |side, length: f64| {
            let depth = if side == Side::Left {
                area.width() / across * 0.45
            } else {
                area.height() / rows * 0.4
            };
            let room = Room { side, length: length.max(1.0), depth, text_size };
            panels
                .iter()
                .map(|panel| Fitted::new(canvas, &self.axis(panel, side).scale, room))
                .collect::<Result<Vec<_>>>()
        };
        // What the ticks take at the edge, and what they take between panels.
        let depths = |axes: &[Fitted], side| {
            let deepest = |places: &mut dyn Iterator<Item = usize>| {
                places.map(|at| axes[at].depth(canvas, side) + TO_TEXT).fold(0.0, f64::max)
            };
            let is_inner = |&at: &usize| {
                if side == Side::Left {
                    !at.is_multiple_of(self.across)
                } else {
                    at + self.across < panels.len()
                }
            };
            [
                deepest(&mut (0..panels.len())),
                deepest(
                    &mut (0..panels.len()).filter(|at| is_inner(at) && !self.is_shared(*at, side)),
                ),
            ]
        };
        // Each axis depends a little on the other, so both are fitted roughly first.
        let (mut width, mut height) = (area.width() / across, area.height() / rows);
        let mut fitted = None;
        for _ in 0..2 {
            let lefts = fit(Side::Left, height)?;
            let [gutter, inner_gutter] = depths(&lefts, Side::Left);
            width = width.min(
                (area.width() - gutter - (across - 1.0) * (inner_gutter + text_size)) / across,
            );
            let bottoms = fit(Side::Bottom, width)?;
            let [before, after] = overhangs(canvas, &bottoms, width);
            let (gutter, gap) = (
                gutter.max(before - left_depth),
                inner_gutter.max(before) + after + text_size * 0.8,
            );
            width = (area.width() - gutter - after - (across - 1.0) * gap) / across;
            let title_size = page
                .sizes()
                .find(|&size| panels.iter().all(|it| fonts.width(&it.title, size) <= width))
                .unwrap_or(page.smallest.max(17.0));
            let titles = Vec::from_iter(panels.iter().map(|it| {
                fonts.wrapped_within(&it.title, title_size, width.max(title_size), most_lines)
            }));
            let above = label_depth(titles.iter().map(Vec::len).max().unwrap_or(0), title_size)
                .max(text_size * 0.6)
                + self.headroom(canvas);
            let [ticks, inner_ticks] = depths(&bottoms, Side::Bottom);
            let between = inner_ticks.max(text_size * 0.55);
            height =
                (area.height() - ticks.max(text_size * 0.55) + between) / rows - above - between;
            fitted = Some((gutter, gap, titles, title_size, above, between));
        }
        let (gutter, gap, titles, title_size, above, between) = fitted.ok_or_else(too_small)?;
        if (width < SMALLEST_PLOT[0] || height < SMALLEST_PLOT[1]) && !canvas.is_lenient() {
            return Err(too_small());
        }
        let (bottoms, lefts) = (fit(Side::Bottom, width)?, fit(Side::Left, height)?);
        let mut frames = Vec::new();
        for (place, ((panel, bottom), left)) in panels.iter().zip(bottoms).zip(lefts).enumerate() {
            let x = area.left + gutter + (place % self.across) as f64 * (width + gap);
            let y = area.top + (place / self.across) as f64 * (above + height + between) + above;
            let mut frame = Frame {
                chart: self.chart,
                panel,
                area: Area::between((x, y), (x + width, y + height)),
                is_sideways: self.is_sideways,
                bottom,
                left,
            };
            for (side, axis) in [(Side::Left, &mut frame.left), (Side::Bottom, &mut frame.bottom)] {
                axis.ticks
                    .iter_mut()
                    .filter(|_| self.is_shared(place, side))
                    .for_each(|(_, lines)| lines.clear());
            }
            let rise = self.headroom(canvas) + label_depth(titles[place].len(), title_size) / 2.0;
            canvas.write_lines(
                &titles[place],
                &Text::new("", title_size, (x, y - rise)).anchored(Anchor::Start),
            );
            frames.push(frame);
        }
        let length =
            frames.iter().map(|frame| frame.length_beside_values(canvas)).fold(width, f64::min);
        for frame in frames.iter_mut().filter(|_| self.is_sideways && length < width - 1.0) {
            let room = Room { side: Side::Bottom, length, depth: height, text_size };
            let has_texts = frame.bottom.ticks.iter().any(|(_, lines)| !lines.is_empty());
            frame.area.right = frame.area.left + length;
            frame.bottom = Fitted::new(canvas, &frame.panel.y.scale, room)?;
            frame
                .bottom
                .ticks
                .iter_mut()
                .filter(|_| !has_texts)
                .for_each(|(_, lines)| lines.clear());
        }

        let right = frames.iter().map(|frame| frame.area.right).fold(0.0, f64::max);
        let half = fonts.widest(&bottom_label, page.label) / 2.0;
        let x = frames[0]
            .area
            .left
            .midpoint(right)
            .min(label_area.right - half)
            .max(label_area.left + half);
        canvas.write_lines(
            &bottom_label,
            &Text::new(
                "",
                page.label,
                (x, area.bottom + label_depth(bottom_label.len(), page.label) * 0.55),
            ),
        );
        let mut first = 0;
        for (group, lines) in groups.iter().zip(&left_labels) {
            let half = fonts.widest(lines, left_size) / 2.0;
            let middle =
                frames[first].area.top.midpoint(frames[first + group.len() - 1].area.bottom);
            let at = (
                label_area.left + lines.len() as f64 * left_size * LINE_PITCH / 2.0,
                middle.min(area.bottom - half).max(area.top + half),
            );
            canvas.write_lines(lines, &Text::new("", left_size, at).turned());
            first += group.len();
        }
        Ok(frames)
    }

    /// Above a plot, for the values of its highest bars.
    fn headroom(&self, canvas: &Canvas) -> f64 {
        let is_upright = !self.is_sideways && self.chart.mark != Mark::Heat;
        if is_upright && self.chart.shows_values(canvas) { canvas.page.tick * 0.6 } else { 0.0 }
    }
}

/// How far the texts of axes of this length stick out at their start, and at their end.
fn overhangs(canvas: &Canvas, axes: &[Fitted], length: f64) -> [f64; 2] {
    let ticks = axes.iter().flat_map(|axis| axis.ticks.iter().map(move |tick| (axis, tick)));
    ticks.fold([0.0, canvas.page.marker], |[before, after], (axis, (value, lines))| {
        let half = if axis.is_turned {
            lines.len() as f64 * axis.text_size
        } else {
            canvas.fonts.widest(lines, axis.text_size)
        } / 2.0;
        let along = axis.share(*value) * length;
        [before.max(half - along), after.max(half - (length - along))]
    })
}

impl Frame<'_> {
    pub fn at(&self, x: f64, y: f64) -> At {
        let (along, up) = if self.is_sideways { (y, x) } else { (x, y) };
        (
            self.area.left + self.area.width() * self.bottom.share(along),
            self.area.bottom - self.area.height() * self.left.share(up),
        )
    }

    /// Each axis with its ticks' places on it.
    fn ticks(&self, side: Side) -> impl Iterator<Item = (At, &[String])> {
        let Area { left, bottom, .. } = self.area;
        let axis = if side == Side::Left { &self.left } else { &self.bottom };
        axis.ticks.iter().map(move |(value, lines)| match side {
            Side::Left => ((left, bottom - self.area.height() * axis.share(*value)), &lines[..]),
            Side::Bottom => ((left + self.area.width() * axis.share(*value), bottom), &lines[..]),
        })
    }

    fn draw_grid(&self, canvas: &Canvas) {
        let has_x = matches!(self.chart.mark, Mark::Line | Mark::Points)
            || self.is_sideways && self.panel.y.is_log();
        let has_y = self.chart.mark != Mark::Heat;
        let [has_bottom, has_left] = if self.is_sideways { [has_y, has_x] } else { [has_x, has_y] };
        for (at, _) in self.ticks(Side::Bottom).filter(|_| has_bottom) {
            canvas.line([at, (at.0, self.area.top)], GRID, 1.5);
        }
        for (at, _) in self.ticks(Side::Left).filter(|_| has_left) {
            canvas.line([at, (self.area.right, at.1)], GRID, 1.5);
        }
    }

    fn draw_axes(&self, canvas: &mut Canvas) {
        let Area { left, top, right, bottom } = self.area;
        match self.chart.mark {
            Mark::Heat => canvas.line(self.area.outline(), SOFT_INK, 2.0),
            _ => canvas.line([(left, top), (left, bottom), (right, bottom)], SOFT_INK, 2.0),
        }
        for ((x, y), lines) in self.ticks(Side::Left) {
            canvas.line([(x - TICK, y), (x, y)], SOFT_INK, 2.0);
            canvas.write_lines(
                lines,
                &Text::new("", self.left.text_size, (x - TO_TEXT, y)).anchored(Anchor::End),
            );
        }
        let size = self.bottom.text_size;
        for ((x, y), lines) in self.ticks(Side::Bottom) {
            canvas.line([(x, y), (x, y + TICK)], SOFT_INK, 2.0);
            let model = match self.bottom.is_turned {
                true => Text::new("", size, (x, y + TO_TEXT + 1.0)).anchored(Anchor::End).turned(),
                false => Text::new(
                    "",
                    size,
                    (x, y + TO_TEXT + lines.len() as f64 * size * LINE_PITCH / 2.0),
                ),
            };
            canvas.write_lines(lines, &model);
        }
    }
}

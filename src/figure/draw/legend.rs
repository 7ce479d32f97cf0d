//! What the lines and colours mean, in margins of their own so that no data is covered.

use super::axis::{Fitted, Room, Side};
use super::canvas::{Anchor, Area, At, Canvas, LINE_PITCH, Text};
use super::frame::Frame;
use super::marks::{DOT, draw_marker};
use super::no_room;
use super::style::{Colour, SOFT_INK, WHITE, blend, box_fill};
use crate::failure::Result;
use crate::figure::arrange::MOST_LINES;
use crate::figure::chart::{Chart, Colours, Numbers, Panel, Series, Spacing};
use crate::figure::spec::Mark;

const WIDEST_NAME: f64 = 320.0;
/// The gap from the plot to the names of its lines.
const LEADER: f64 = 70.0;

#[derive(Clone, Copy)]
enum Swatch<'a> {
    Series(&'a Series),
    Cell(Colour),
}

/// Draws rows of swatches at the top of `area`, for whatever is not named where it is drawn.
pub fn draw_key(
    canvas: &mut Canvas,
    chart: &Chart,
    names_line_ends: bool,
    area: &mut Area,
) -> Result<()> {
    let mut entries: Vec<(&str, Swatch)> = Vec::new();
    for panel in &chart.panels {
        for series in panel
            .series
            .iter()
            .filter(|it| it.label != panel.title && !(names_line_ends && end_of(it).is_some()))
        {
            if !series.label.is_empty() && entries.iter().all(|&(known, _)| known != series.label) {
                entries.push((&series.label, Swatch::Series(series)));
            }
        }
    }
    if let Some(colours) = &chart.colours {
        let has_zero = chart.points().any(|point| point.shade == Some(0.0));
        let cells = [
            (colours.full_label.as_ref(), 1.0),
            (colours.zero_label.as_ref().filter(|_| has_zero), 0.0),
        ];
        entries.extend(cells.into_iter().filter_map(|(label, value)| {
            Some((&**label?, Swatch::Cell(colours.of(value, canvas.page.is_grey))))
        }));
    }
    let size = if canvas.page.is_slide() {
        if entries.len() > 12 { 17.0 } else { 21.0 }
    } else {
        canvas.page.tick
    };
    let swatch_width = size * if chart.mark == Mark::Line { 2.0 } else { 1.0 };
    let (mut x, mut row_height, mut top) = (area.left, 0.0, area.top);
    let mut placed = Vec::new();
    for &(label, swatch) in &entries {
        let lines = canvas.fonts.wrapped(label, size, area.width() - swatch_width - size);
        let width = swatch_width + size * 0.35 + canvas.fonts.widest(&lines, size);
        if x + width > area.right {
            (x, top, row_height) = (area.left, top + row_height, 0.0);
        }
        let height = (lines.len() as f64 * LINE_PITCH + 0.15) * size;
        placed.push((swatch, lines, (x, top + height / 2.0)));
        (x, row_height) = (x + width + size * 0.9, height.max(row_height));
    }
    if top + row_height > area.top + area.height() * 0.55 && !canvas.is_lenient() {
        let cause = format!("the key to its {} series leaves no room for the plot", entries.len());
        return Err(no_room(cause, "keep fewer with `where`, or shorten their `labels`"));
    }
    // On a paper, a single row is centred.
    let indent = if top == area.top && !canvas.page.is_slide() {
        (area.right - x + size * 0.9) / 2.0
    } else {
        0.0
    };
    for (swatch, lines, (x, y)) in placed {
        draw_swatch(
            canvas,
            chart,
            swatch,
            Area::between(
                (x + indent, y - size * 0.42),
                (x + indent + swatch_width, y + size * 0.42),
            ),
        );
        canvas.write_lines(
            &lines,
            &Text::new("", size, (x + indent + swatch_width + size * 0.35, y))
                .anchored(Anchor::Start),
        );
    }
    area.top = top + row_height;
    Ok(())
}

fn draw_swatch(canvas: &mut Canvas, chart: &Chart, swatch: Swatch, area: Area) {
    let (middle, page) = (area.middle(), canvas.page);
    let series = match swatch {
        Swatch::Series(series) => series,
        Swatch::Cell(colour) => {
            canvas.rectangle(area, colour);
            return canvas.line(area.outline(), SOFT_INK, 1.5);
        }
    };
    let pen = series.pen;
    match chart.mark {
        Mark::Line if series.is_band() => canvas.rectangle(area, pen.colour),
        Mark::Line => {
            canvas.dashed(
                [(area.left, middle.1), (area.right, middle.1)],
                pen.colour,
                page.line,
                pen.dashes,
            );
            draw_marker(canvas, pen, middle, page.marker, false);
        }
        Mark::Points if chart.is_cloud => canvas.dots([middle], pen.colour, DOT * 2.0),
        Mark::Box => {
            canvas.rectangle(area, box_fill(pen.colour, page.is_grey));
            canvas.line(area.outline(), if page.is_grey { SOFT_INK } else { pen.colour }, 2.0);
        }
        _ if chart.mark == Mark::Points || chart.panels[0].y.is_log() => {
            draw_marker(canvas, pen, middle, page.marker * 1.1, false)
        }
        Mark::Histogram if !chart.is_stacked => {
            canvas.rectangle(area, blend(pen.colour, WHITE, 0.8));
            canvas.dashed(area.outline(), pen.colour, 2.5, pen.dashes);
        }
        _ => canvas.rectangle(area, pen.colour),
    }
}

fn end_of(series: &Series) -> Option<At> {
    series.points.iter().rev().find_map(|point| Some((point.x, point.y?)))
}

/// Each line that has a name and an end, with that name in lines.
fn named_ends<'p>(canvas: &Canvas, panel: &'p Panel) -> Vec<(&'p Series, At, Vec<String>)> {
    let named = panel
        .series
        .iter()
        .filter(|series| !series.label.is_empty() && series.label != panel.title);
    named
        .filter_map(|it| {
            Some((it, end_of(it)?, canvas.fonts.wrapped(&it.label, canvas.page.tick, WIDEST_NAME)))
        })
        .collect()
}

/// The margin that [`draw_line_ends`] needs, if the lines are best named so.
pub fn line_ends_width(canvas: &Canvas, chart: &Chart, area: Area) -> Option<f64> {
    let page = canvas.page;
    let ends = Vec::from_iter(chart.panels.iter().map(|panel| named_ends(canvas, panel)));
    let room = (area.height() - 130.0) / chart.panels.len() as f64 - 40.0;
    let fits = |ends: &Vec<(_, _, Vec<String>)>| {
        ends.len() <= MOST_LINES
            && ends.iter().map(|(.., lines)| lines.len() as f64 * page.tick * 1.2).sum::<f64>()
                <= room
    };
    let widest = ends
        .iter()
        .flatten()
        .map(|(.., lines)| canvas.fonts.widest(lines, page.tick))
        .reduce(f64::max)?;
    (chart.mark == Mark::Line && page.is_slide() && ends.iter().all(fits))
        .then_some(widest + LEADER - 10.0)
}

/// Names each line level with its end, or as near as the other names allow.
pub fn draw_line_ends(canvas: &mut Canvas, frame: &Frame) {
    let (Area { top, right, bottom, .. }, page) = (frame.area, canvas.page);
    let mut ends = named_ends(canvas, frame.panel);
    ends.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    let heights = ends
        .iter()
        .map(|(_, (x, y), lines)| (frame.at(*x, *y).1, lines.len() as f64 * page.tick * 1.2));
    let places = spread(&Vec::from_iter(heights), top - page.tick * 0.6, bottom + page.tick * 0.6);
    for ((series, (x, y), lines), place) in ends.iter().zip(places) {
        let (x, y) = frame.at(*x, *y);
        // Dotted, so that it is not taken for more of the line.
        canvas.dashed(
            [(x + 14.0, y), (right.max(x + 14.0), y), (right + LEADER - 34.0, place)],
            SOFT_INK,
            1.25,
            &[2.0, 5.0],
        );
        draw_marker(canvas, series.pen, (right + LEADER - 20.0, place), page.marker, false);
        canvas.write_lines(
            lines,
            &Text::new("", page.tick, (right + LEADER - 2.0, place)).anchored(Anchor::Start),
        );
    }
}

/// The middles of things of given wanted middles and heights, in order and without overlapping.
fn spread(wanted: &[(f64, f64)], top: f64, bottom: f64) -> Vec<f64> {
    let mut free = top;
    let mut middles = Vec::from_iter(wanted.iter().map(|&(middle, height)| {
        free = (middle - height / 2.0).max(free) + height;
        free - height / 2.0
    }));
    let mut limit = bottom;
    for (middle, &(_, height)) in middles.iter_mut().zip(wanted).rev() {
        *middle = middle.min(limit - height / 2.0);
        limit = *middle - height / 2.0;
    }
    middles
}

/// The scale of a heat map's colours.
pub struct Ramp<'a> {
    colours: &'a Colours,
    label: Vec<String>,
    pub width: f64,
}

impl<'a> Ramp<'a> {
    const BAR: f64 = 26.0;

    pub fn new(canvas: &Canvas, chart: &'a Chart, height: f64) -> Option<Self> {
        let colours = chart.colours.as_ref().filter(|colours| colours.full_label.is_none())?;
        let label = canvas.fonts.wrapped(&colours.label, canvas.page.label, height.max(100.0));
        let mut ramp = Self { colours, label, width: 0.0 };
        let ticks =
            [1.0, 0.6].map(|share| ramp.axis(canvas, height * share).depth(canvas, Side::Left));
        ramp.width = Self::BAR
            + 32.0
            + ticks[0].max(ticks[1])
            + ramp.label.len() as f64 * canvas.page.label * LINE_PITCH;
        Some(ramp)
    }

    fn axis(&self, canvas: &Canvas, length: f64) -> Fitted {
        let numbers = Numbers {
            span: self.colours.span,
            is_exact: [true; 2],
            spacing: Spacing::Even,
            is_whole: self.colours.is_whole,
        };
        Fitted::numbered(
            canvas,
            numbers,
            Room {
                side: Side::Left,
                length: length * 0.7,
                depth: 0.0,
                text_size: canvas.page.tick,
            },
        )
    }

    /// `area` starts where the ramp's margin does, and is as tall as the plots.
    pub fn draw(&self, canvas: &mut Canvas, area: Area) {
        const STEPS: u8 = 64;
        let axis = self.axis(canvas, area.height());
        let (left, [low, high]) = (area.left + 12.0, axis.span());
        let y = |share: f64| area.bottom - area.height() * share;
        for step in (0..STEPS).map(f64::from) {
            let [from, middle, to] = [0.0, 0.5, 1.0].map(|part| (step + part) / f64::from(STEPS));
            let colour = self.colours.of(low + (high - low) * middle, canvas.page.is_grey);
            canvas.rectangle(
                Area::between((left, y(from)), (left + Self::BAR, (y(to) - 0.5).max(area.top))),
                colour,
            );
        }
        for (value, lines) in &axis.ticks {
            let (x, y) = (left + Self::BAR, y(axis.share(*value)));
            canvas.line([(x, y), (x + 6.0, y)], SOFT_INK, 2.0);
            canvas.write_lines(
                lines,
                &Text::new("", axis.text_size, (x + 10.0, y)).anchored(Anchor::Start),
            );
        }
        let size = canvas.page.label;
        let half = canvas.fonts.widest(&self.label, size) / 2.0;
        let at = (
            area.left + self.width - self.label.len() as f64 * size * LINE_PITCH / 2.0,
            area.middle().1.max(area.top + half - 10.0),
        );
        canvas.write_lines(&self.label, &Text::new("", size, at).turned());
    }
}

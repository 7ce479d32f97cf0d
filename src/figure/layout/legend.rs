//! The legend, and labels at the ends of lines. Both go in margins, so that no data is covered.

use crate::error::Result;
use crate::figure::arrange::MAX_LINES;
use crate::figure::chart::{Chart, Panel, Series};
use crate::figure::draw::area::{Area, Position};
use crate::figure::draw::canvas::{Canvas, LINE_HEIGHT, no_room_error};
use crate::figure::draw::frame::{Frame, GUIDE_WIDTH};
use crate::figure::draw::shape::{Anchor, Text};
use crate::figure::geometry;
use crate::figure::marks::Form;
use crate::figure::style::{Colour, Pen, SOFT_INK};

const MAX_NAME_WIDTH: f64 = 320.0;
/// The gap from the plot to the names of its lines.
const LEADER: f64 = 70.0;

/// Where the guides are labelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GuideLabels {
    Beside,
    InLegend,
}

#[derive(Clone, Copy)]
enum Swatch<'a> {
    /// The legend's title, which has no swatch.
    Title,
    Series(&'a Series),
    Guide(Pen),
    Hollow,
    Cell(Colour),
}

/// An entry for everything that is not labelled in the plot.
fn entries(chart: &Chart, labels_line_ends: bool, guides: GuideLabels) -> Vec<(&str, Swatch<'_>)> {
    let mut entries = Vec::new();
    if chart.panels.iter().any(|panel| panel.series.iter().any(|it| it.label != panel.title)) {
        entries.push((&*chart.legend_title, Swatch::Title));
    }
    for panel in &chart.panels {
        let is_named = |it: &Series| {
            it.label == panel.title || labels_line_ends && line_end(panel, it).is_some()
        };
        let unnamed = panel.series.iter().filter(|series| !is_named(series));
        entries.extend(unnamed.map(|series| (&*series.short_label, Swatch::Series(series))));
    }
    if guides == GuideLabels::InLegend {
        let all = chart.panels.iter().flat_map(|panel| &panel.guides);
        entries.extend(all.map(|guide| (&*guide.label, Swatch::Guide(guide.pen))));
    }
    if chart.points().any(|point| point.is_hollow && point.y.is_some()) {
        entries.push((&chart.hollow_label, Swatch::Hollow));
    }
    if let Some(colours) = &chart.colour_scale {
        let cell = |value| Swatch::Cell(colours.colour(value, chart.page.is_grey));
        entries.extend(colours.nonzero_label.as_deref().map(|label| (label, cell(1.0))));
        if chart.points().any(|point| point.colour_value == Some(0.0)) {
            entries.extend(colours.zero_label.as_deref().map(|label| (label, cell(0.0))));
        }
    }
    let mut seen = std::collections::HashSet::new();
    entries.retain(|&(label, _)| !label.is_empty() && seen.insert(label));
    entries
}

/// Draws rows of swatches at the top of `area`.
pub(super) fn draw_legend(
    canvas: &mut Canvas,
    chart: &Chart,
    labels_line_ends: bool,
    guides: GuideLabels,
    area: &mut Area,
) -> Result<()> {
    let (page, entries) = (canvas.page, entries(chart, labels_line_ends, guides));
    let size = page.small_text_size(if entries.len() > 12 { 17.0 } else { 21.0 });
    let (mut x, mut row_height, mut top) = (area.left, 0.0, area.top);
    let mut placed = Vec::new();
    for &(label, swatch) in &entries {
        let swatch_width = match swatch {
            Swatch::Series(_) if chart.form() == Form::Lines => size * 2.0,
            Swatch::Guide(_) => size * 2.0,
            Swatch::Title => -size * 0.35,
            _ => size,
        };
        let lines = canvas.fonts.wrapped(label, size, area.width() - swatch_width - size);
        let width = swatch_width + size * 0.35 + canvas.fonts.max_width(&lines, size);
        if x + width > area.right {
            (x, top, row_height) = (area.left, top + row_height, 0.0);
        }
        let height = (lines.len() as f64 * LINE_HEIGHT + 0.15) * size;
        let middle = (x + swatch_width / 2.0, top + height / 2.0);
        let text = Text::new("", size, (x + swatch_width + size * 0.35, middle.1));
        placed.push((swatch, lines, text, Area::around(middle, swatch_width / 2.0, size * 0.42)));
        (x, row_height) = (x + width + size * 0.9, height.max(row_height));
    }
    if top + row_height > area.top + area.height() * 0.55 && !page.is_lenient() {
        let cause = format!(
            "the key to its {} series leaves no room for the plot",
            entries.iter().filter(|entry| !matches!(entry.1, Swatch::Title)).count()
        );
        return Err(no_room_error(cause, "keep fewer with `where`, or shorten their `labels`"));
    }
    let spare = area.right - x + size * 0.9;
    let indent = match entries[..] {
        // It stands above the names at the ends of the lines.
        [(_, Swatch::Title)] => spare,
        // On a paper, a single row is centred.
        _ if top == area.top && !page.is_slide() => spare / 2.0,
        _ => 0.0,
    };
    for (swatch, lines, mut text, swatch_area) in placed {
        draw_swatch(canvas, chart, swatch, swatch_area.shifted(indent));
        text.position.0 += indent;
        canvas.write_lines(&lines, &text.anchored(Anchor::Start));
    }
    area.top = top + row_height;
    Ok(())
}

fn draw_swatch(canvas: &mut Canvas, chart: &Chart, swatch: Swatch, area: Area) {
    match swatch {
        Swatch::Title => {}
        Swatch::Series(series) => geometry::of(chart.mark).draw_swatch(canvas, chart, series, area),
        Swatch::Guide(pen) => canvas.dashed(area.midline(), pen.colour, GUIDE_WIDTH, pen.dashes),
        Swatch::Hollow => {
            canvas.marker(Pen::for_guide(0), area.centre(), canvas.page.marker_radius, true)
        }
        Swatch::Cell(colour) => {
            canvas.rectangle(area, colour);
            canvas.line(area.outline(), SOFT_INK, 1.5);
        }
    }
}

/// A line's last point that the axes reach.
fn line_end(panel: &Panel, series: &Series) -> Option<Position> {
    let mut points = series.points.iter().rev().filter_map(|point| Some((point.x, point.y?)));
    points.find(|&(x, y)| panel.x.shows(x) && panel.y.shows(y))
}

/// Each line that has a label and a visible end, with that label wrapped.
fn named_ends<'p>(canvas: &Canvas, panel: &'p Panel) -> Vec<(&'p Series, Position, Vec<String>)> {
    let named = panel
        .series
        .iter()
        .filter(|series| !series.label.is_empty() && series.label != panel.title);
    named
        .filter_map(|series| {
            Some((
                series,
                line_end(panel, series)?,
                canvas.fonts.wrapped(&series.short_label, canvas.page.tick_size, MAX_NAME_WIDTH),
            ))
        })
        .collect()
}

/// The margin that [`draw_line_ends`] needs, or `None` if a legend suits the chart better.
pub fn line_ends_width(canvas: &Canvas, chart: &Chart, area: Area) -> Option<f64> {
    let page = canvas.page;
    let ends: Vec<_> = chart.panels.iter().map(|panel| named_ends(canvas, panel)).collect();
    let room = (area.height() - 130.0) / chart.panels.len() as f64 - 40.0;
    let fits = |ends: &Vec<(_, _, Vec<String>)>| {
        ends.len() <= MAX_LINES
            && ends.iter().map(|(.., lines)| lines.len() as f64 * page.tick_size * 1.2).sum::<f64>()
                <= room
    };
    let widest = ends
        .iter()
        .flatten()
        .map(|(.., lines)| canvas.fonts.max_width(lines, page.tick_size))
        .reduce(f64::max)?;
    // A name is tied to its line by a marker. With a trend, it is too long.
    let has_markers = chart.form() == Form::Lines && chart.mark.properties().has_markers;
    let is_plain = chart.is_ordered
        && chart.panels.iter().flat_map(|it| &it.series).all(|it| it.trend.is_none());
    (has_markers && is_plain && page.is_slide() && ends.iter().all(fits))
        .then_some(widest + LEADER - 10.0)
}

/// Names each line level with its end, or as near as the other names allow.
pub fn draw_line_ends(canvas: &mut Canvas, frame: &Frame) {
    let (Area { top, right, bottom, .. }, page) = (frame.area, canvas.page);
    let mut ends = named_ends(canvas, frame.panel);
    ends.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
    let heights = ends.iter().map(|(_, (x, y), lines)| {
        (frame.position(*x, *y).1, lines.len() as f64 * page.tick_size * 1.2)
    });
    let label_ys = separate(
        &heights.collect::<Vec<_>>(),
        top - page.tick_size * 0.6,
        bottom + page.tick_size * 0.6,
    );
    for ((series, (x, y), lines), label_y) in ends.iter().zip(label_ys) {
        let (x, y) = frame.position(*x, *y);
        // Dotted, so that it is not taken for more of the line.
        let leader =
            vec![(x + 14.0, y), (right.max(x + 14.0), y), (right + LEADER - 34.0, label_y)];
        canvas.add_line_obstacle(&leader);
        canvas.lines_behind_text(vec![leader], SOFT_INK, 1.25, &[2.0, 5.0]);
        canvas.marker(series.pen, (right + LEADER - 20.0, label_y), page.marker_radius, false);
        canvas.write_lines(
            lines,
            &Text::new("", page.tick_size, (right + LEADER - 2.0, label_y)).anchored(Anchor::Start),
        );
    }
}

/// Moves items, given as a preferred centre and a height, so that they keep their order and do not
/// overlap. Returns their centres.
fn separate(wanted: &[(f64, f64)], top: f64, bottom: f64) -> Vec<f64> {
    let mut free = top;
    let mut middles: Vec<_> = wanted
        .iter()
        .map(|&(middle, height)| {
            free = (middle - height / 2.0).max(free) + height;
            free - height / 2.0
        })
        .collect();
    let mut limit = bottom;
    for (middle, &(_, height)) in middles.iter_mut().zip(wanted).rev() {
        *middle = middle.min(limit - height / 2.0);
        limit = *middle - height / 2.0;
    }
    middles
}

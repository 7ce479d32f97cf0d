//! What the lines and colours mean, in margins of their own so that no data is covered.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, TICK_SIZE, font, shortened, text_width, write};
use super::frame::{Area, Frame};
use super::marks::draw_marker;
use super::style::{INK, SOFT_INK, heat_colour};
use super::text::wrapped;
use super::{Chart, Colour, Heat, Line, Pen};

pub const RAMP_WIDTH: i32 = 180;
const WIDEST_NAME: f64 = 320.0;
/// From the plot to the names of its lines.
const LEADER: i32 = 66;
const KEY_SIZE: f64 = 21.0;

enum Swatch {
    Line(Pen),
    Block(Colour),
}

/// Draws a row of swatches at the top of `area`, for whatever is not named where it is drawn.
/// Returns the height that it took.
pub fn draw_key(
    canvas: &Canvas,
    panels: &[Chart],
    names_line_ends: bool,
    area: Area,
) -> Result<i32, DrawingAreaErrorKind<std::io::Error>> {
    let mut entries: Vec<(Swatch, &str)> = Vec::new();
    for panel in panels {
        let is_unnamed = |line: &&Line| {
            (!names_line_ends || line.points.is_empty()) && line.label != panel.title
        };
        let lines = panel.lines.iter().filter(is_unnamed);
        let lines = lines.map(|line| (Swatch::Line(line.pen), line.label.as_str()));
        let bars = panel.bars.iter().rev();
        let bars = bars.filter_map(|bars| Some((Swatch::Block(bars.colour), bars.label?)));
        for (swatch, text) in lines.chain(bars) {
            if !text.is_empty() && entries.iter().all(|&(_, known)| known != text) {
                entries.push((swatch, text));
            }
        }
    }
    let mut x = area.left;
    let mut y = area.top + 8;
    for (swatch, text) in &entries {
        let text = shortened(text, KEY_SIZE, f64::from(area.right - area.left - 40));
        let width = text_width(&text, KEY_SIZE) as i32 + 34;
        if x + width > area.right {
            x = area.left;
            y += 30;
        }
        match swatch {
            Swatch::Line(pen) => draw_marker(canvas, *pen, (x + 12, y), false)?,
            Swatch::Block(colour) => {
                canvas.draw(&Rectangle::new([(x, y - 11), (x + 24, y + 11)], colour.filled()))?
            }
        }
        write(canvas, &text, font(KEY_SIZE, INK), HPos::Left, (x + 34, y))?;
        x += width + 24;
    }
    Ok(if entries.is_empty() { 0 } else { y + 30 - area.top })
}

/// Each line that has a name and an end, with that name in rows.
fn named_ends(chart: &Chart) -> impl Iterator<Item = (&Line, (f64, f64), Vec<String>)> {
    chart.lines.iter().filter(|line| line.label != chart.title).filter_map(|line| {
        let rows = wrapped(&line.label, TICK_SIZE, WIDEST_NAME);
        Some((line, *line.points.last().filter(|_| !rows.is_empty())?, rows))
    })
}

/// The margin that [`draw_line_ends`] needs.
pub fn line_ends_width(chart: &Chart) -> i32 {
    let rows = named_ends(chart).flat_map(|(.., rows)| rows);
    rows.map(|row| text_width(&row, TICK_SIZE) as i32 + LEADER - 24).max().unwrap_or(0)
}

/// Names each line level with its end, or as near as the other names allow.
pub fn draw_line_ends(canvas: &Canvas, frame: &Frame) -> Drawn {
    let Area { top, right, bottom, .. } = frame.area;
    let ends = named_ends(frame.chart).map(|(line, end, rows)| (line, frame.pixel(end), end, rows));
    let mut ends = Vec::from_iter(ends);
    ends.sort_by(|a, b| b.2.1.total_cmp(&a.2.1));
    let all_rows: usize = ends.iter().map(|(.., rows)| rows.len()).sum();
    let pitch = ((bottom - top + 28) / all_rows.max(1) as i32).clamp(1, 28);
    let wanted = ends.iter().map(|(_, (_, y), _, rows)| (*y, rows.len() as i32 * pitch));
    let places = spread(&Vec::from_iter(wanted), top, bottom + pitch);
    for ((line, (end_x, end_y), _, rows), y) in ends.iter().zip(places) {
        // Dotted, so that it is not taken for more of the line.
        for x in (end_x + 14..right).step_by(12) {
            canvas.draw(&Circle::new((x, *end_y), 1, SOFT_INK.filled()))?;
        }
        let leader = [(right.max(end_x + 12), *end_y), (right + LEADER - 34, y)];
        canvas.draw(&PathElement::new(leader, SOFT_INK.stroke_width(1)))?;
        draw_marker(canvas, line.pen, (right + LEADER - 20, y), false)?;
        for (row, text) in (0..).zip(rows) {
            let style = font(TICK_SIZE * f64::from(pitch) / 28.0, INK);
            write(canvas, text, style, HPos::Left, (right + LEADER - 2, y + row * pitch))?;
        }
    }
    Ok(())
}

/// Where things of given wanted places and heights go, in order and without overlapping.
fn spread(wanted: &[(i32, i32)], top: i32, bottom: i32) -> Vec<i32> {
    let mut places = Vec::new();
    let mut free = top;
    for &(place, height) in wanted {
        places.push(place.max(free));
        free = place.max(free) + height;
    }
    let mut limit = bottom;
    for (place, &(_, height)) in places.iter_mut().zip(wanted).rev() {
        limit = (limit - height).min(*place);
        *place = limit;
    }
    places
}

pub fn draw_ramp(canvas: &Canvas, heat: &Heat, area: Area) -> Drawn {
    const STEPS: i32 = 48;
    let Area { left, mut top, bottom, .. } = area;
    for words in heat.label.lines() {
        write(canvas, words, font(TICK_SIZE, INK), HPos::Left, (left, top + 12))?;
        top += 30;
    }
    top += 24;
    let y = |step: i32| top + (bottom - top) * step / STEPS;
    for step in 0..STEPS {
        let colour = heat_colour(1.0 - f64::from(step) / f64::from(STEPS - 1));
        let corners = [(left, y(step)), (left + 36, y(step + 1) + 1)];
        canvas.draw(&Rectangle::new(corners, colour.filled()))?;
    }
    let [lowest, highest] = heat.span;
    (0..=4).try_for_each(|quarter| {
        let text = heat.text(highest - (highest - lowest) * f64::from(quarter) / 4.0) + "%";
        write(canvas, &text, font(TICK_SIZE, INK), HPos::Left, (left + 48, y(quarter * STEPS / 4)))
    })
}

//! Laying a chart out on its page, as SVG: the words round the edge, and the panels in the rest.

pub mod axis;
mod canvas;
mod frame;
mod legend;
mod marks;
mod names;
pub mod style;
mod text;
mod values;

use self::canvas::{Anchor, Area, Canvas, Page, Text};
use self::style::{INK, SOFT_INK};
use super::chart::Chart;
use super::font::Fonts;
use crate::failure::{Failure, Result};
use crate::store::ChartSize;

/// A built-in chart's notes get smaller letters rather than take more of a slide than this.
const MOST_NOTE_HEIGHT: f64 = 250.0;

pub fn to_svg(chart: &Chart, size: ChartSize, fonts: &Fonts) -> Result<String> {
    let page = Page::new(size, chart.is_grey);
    Canvas::draw(page, fonts, chart.may_shorten, |canvas| {
        let margin = page.margin;
        let mut area = Area {
            left: margin,
            top: margin * 0.6,
            right: page.width - margin,
            bottom: page.height - margin * 0.4,
        };
        draw_headings(canvas, chart, &mut area);
        draw_notes(canvas, chart, &mut area);
        if area.height() < 150.0 {
            return Err(no_room(
                "its title and notes leave no room for the plot",
                "shorten them, set notes = false",
            ));
        }
        if chart.points().all(|point| point.heights().next().is_none() && point.text.is_none()) {
            canvas
                .write(Text::new("No data to show", page.title, area.middle()).coloured(SOFT_INK));
            return Ok(());
        }
        frame::draw_panels(canvas, chart, area)
    })
}

fn no_room(cause: impl std::fmt::Display, fix: &str) -> Failure {
    Failure::new(format!("{cause}; {fix}, or choose a larger `size`"))
}

fn draw_headings(canvas: &mut Canvas, chart: &Chart, area: &mut Area) {
    let page = canvas.page;
    for (words, size, colour) in
        [(&chart.title, page.title, INK), (&chart.subtitle, page.tick, SOFT_INK)]
    {
        let most_lines = if chart.may_shorten { 2 } else { usize::MAX };
        for line in canvas.fonts.wrapped_within(words, size, area.width(), most_lines) {
            let at = (area.left, area.top + size * 0.65);
            canvas.write(Text::new(&line, size, at).anchored(Anchor::Start).coloured(colour));
            area.top += size * 1.3;
        }
    }
    area.top += if chart.title.len() + chart.subtitle.len() > 0 { page.tick * 0.4 } else { 0.0 };
}

fn draw_notes(canvas: &mut Canvas, chart: &Chart, area: &mut Area) {
    let lines = |size: f64| {
        let bullet = if chart.notes.len() > 1 { "• " } else { "" };
        let notes = chart.notes.iter().filter(|note| !note.trim().is_empty());
        let wrapped = notes.map(|note| {
            canvas.fonts.wrapped(&format!("{bullet}{note}"), size, area.width() - size)
        });
        Vec::from_iter(wrapped.flat_map(|lines| {
            lines.into_iter().enumerate().map(|(row, line)| (row > 0 && !bullet.is_empty(), line))
        }))
    };
    let mut size = canvas.page.note;
    while canvas.is_lenient()
        && size > 8.0
        && lines(size).len() as f64 * size * 1.3 > MOST_NOTE_HEIGHT
    {
        size -= 1.0;
    }
    let lines = lines(size);
    area.bottom -= lines.len() as f64 * size * 1.3;
    for (row, (is_indented, line)) in lines.iter().enumerate() {
        let at = (
            area.left + if *is_indented { size * 0.9 } else { 0.0 },
            area.bottom + (row as f64 + 0.5) * size * 1.3,
        );
        canvas.write(Text::new(line, size, at).anchored(Anchor::Start).coloured(SOFT_INK));
    }
    area.bottom -= if lines.is_empty() { 0.0 } else { size * 0.4 };
}

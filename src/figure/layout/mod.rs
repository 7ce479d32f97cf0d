//! Lays a chart out on its page as SVG: the headings, notes and legend at the edges, and the panels
//! in the rest. The primitives that it uses are in `draw/`.

mod colour_bar;
mod grid;
mod legend;

use self::colour_bar::ColourBar;
use self::legend::GuideLabels;
use super::chart::Chart;
use super::draw::area::Area;
use super::draw::canvas::{Canvas, RenderedSvg, no_room_error};
use super::draw::shape::{Anchor, Text};
use super::font::Fonts;
use super::geometry;
use super::style::{INK, SOFT_INK};
use crate::error::Result;

/// For headings and notes, in ems.
const HEADING_LINE_HEIGHT: f64 = 1.3;

pub fn to_svg(chart: &Chart, fonts: &Fonts) -> Result<RenderedSvg> {
    let attempt = |guide_labels: GuideLabels| {
        let mut are_all_labelled = true;
        let rendered = Canvas::draw(chart.page, fonts, |canvas| {
            let mut area = draw_headings(canvas, &chart.title, &chart.subtitle);
            draw_notes(canvas, chart, &mut area);
            if area.height() < 150.0 {
                let cause = "its title and notes leave no room for the plot";
                return Err(no_room_error(cause, "shorten them, set notes = false"));
            }
            if chart
                .points()
                .all(|point| point.y_values().next().is_none() && point.label.is_none())
            {
                let text = Text::new("No data to show", chart.page.title_size, area.centre());
                canvas.write(text.coloured(SOFT_INK));
            } else {
                are_all_labelled = draw_panels(canvas, chart, guide_labels, area)?;
            }
            Ok(())
        })?;
        Ok((rendered, are_all_labelled))
    };
    match attempt(if chart.panels.len() == 1 {
        GuideLabels::Beside
    } else {
        GuideLabels::InLegend
    })? {
        (rendered, true) => Ok(rendered),
        (_, false) => attempt(GuideLabels::InLegend).map(|(rendered, _)| rendered),
    }
}

/// Returns what is left of the page.
pub fn draw_headings(canvas: &mut Canvas, title: &str, subtitle: &str) -> Area {
    let page = canvas.page;
    let mut area = Area::from_corners(
        (page.margin, page.margin * 0.6),
        (page.width - page.margin, page.height - page.margin * 0.4),
    );
    for (words, size, colour) in
        [(title, page.title_size, INK), (subtitle, page.tick_size, SOFT_INK)]
    {
        for line in canvas.wrapped_heading(words, size, area.width()) {
            let at = (area.left, area.top + size * HEADING_LINE_HEIGHT / 2.0);
            canvas.write(Text::new(&line, size, at).anchored(Anchor::Start).coloured(colour));
            area.top += size * HEADING_LINE_HEIGHT;
        }
    }
    area.top += if title.len() + subtitle.len() > 0 { page.tick_size * 0.4 } else { 0.0 };
    area
}

fn draw_notes(canvas: &mut Canvas, chart: &Chart, area: &mut Area) {
    let (size, notes) = (canvas.page.note_size, &chart.notes[..chart.footnotes]);
    let (bullet, indent) = if notes.len() > 1 { ("• ", size * 0.9) } else { ("", 0.0) };
    let mut lines = Vec::new();
    for note in notes {
        let wrapped =
            canvas.fonts.wrapped(&format!("{bullet}{}", note.text), size, area.width() - size);
        lines.extend(wrapped.into_iter().zip([0.0].into_iter().chain(std::iter::repeat(indent))));
    }
    area.bottom -= lines.len() as f64 * size * HEADING_LINE_HEIGHT;
    for (row, (line, indent)) in lines.iter().enumerate() {
        let at =
            (area.left + indent, area.bottom + (row as f64 + 0.5) * size * HEADING_LINE_HEIGHT);
        canvas.write(Text::new(line, size, at).anchored(Anchor::Start).coloured(SOFT_INK));
    }
    area.bottom -= if lines.is_empty() { 0.0 } else { size * 0.4 };
}

/// Returns whether every guide was labelled.
fn draw_panels(
    canvas: &mut Canvas,
    chart: &Chart,
    guide_labels: GuideLabels,
    mut area: Area,
) -> Result<bool> {
    let columns =
        chart.grid_columns.unwrap_or_else(|| grid::best_column_count(chart.panels.len(), area));
    let ends = if columns == 1 { legend::line_ends_width(canvas, chart, area) } else { None };
    legend::draw_legend(canvas, chart, ends.is_some(), guide_labels, &mut area)?;
    area.right -= ends.unwrap_or(0.0);
    let colour_bar = ColourBar::new(canvas, chart, area.height() - 90.0);
    area.right -= colour_bar.as_ref().map_or(0.0, |colour_bar| colour_bar.width);
    let frames = grid::lay_out(canvas, chart, columns, area)?;
    let geometry = geometry::of(chart.mark);
    for frame in &frames {
        frame.draw_background(canvas);
        geometry.draw(canvas, frame);
        frame.draw_foreground(canvas);
        if ends.is_some() {
            legend::draw_line_ends(canvas, frame);
        }
    }
    if let Some((colour_bar, last)) = colour_bar.zip(frames.last()) {
        colour_bar.draw(canvas, Area { left: area.right, top: frames[0].area.top, ..last.area });
    }
    frames.iter().for_each(|frame| geometry.write_labels(canvas, frame));
    Ok(guide_labels == GuideLabels::InLegend || frames[0].label_guides(canvas))
}

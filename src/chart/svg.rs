//! Drawing a chart with plotters, in the proportions of a slide.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, HEIGHT, TICK_SIZE, WIDTH, font, shortened, write};
use super::frame::{self, Area};
use super::style::{INK, SOFT_INK};
use super::text::wrapped;
use super::{Chart, legend};
use crate::failure::{Failure, Result};

const MARGIN: i32 = 40;
const TEXT_WIDTH: f64 = (WIDTH - 2 * MARGIN) as f64;
const TITLE_SIZE: f64 = 38.0;
/// Footnotes that would be taller than this get smaller letters.
const MOST_FOOTNOTE_HEIGHT: i32 = 230;

impl Chart {
    pub fn to_svg(&self) -> Result<String> {
        let mut svg = String::new();
        let canvas =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, HEIGHT as u32)).into_drawing_area();
        self.draw(&canvas)
            .and_then(|()| canvas.present())
            .map_err(|error| Failure::new(format!("cannot draw {}: {error}", self.name)))?;
        drop(canvas);
        Ok(svg)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        canvas.fill(&WHITE)?;
        let title = shortened(&self.title, TITLE_SIZE, TEXT_WIDTH);
        write(canvas, &title, font(TITLE_SIZE, INK), HPos::Left, (MARGIN, 48))?;
        let mut top = 94;
        for line in self.subtitle_lines() {
            write(canvas, &line, font(TICK_SIZE, SOFT_INK), HPos::Left, (MARGIN, top))?;
            top += 30;
        }
        let (size, footnotes) = self.footnote_lines();
        let bottom = HEIGHT - 16 - footnotes.len() as i32 * line_height(size);
        for (row, (indent, line)) in (0..).zip(&footnotes) {
            let at = (MARGIN + indent, bottom + row * line_height(size) + size / 2);
            write(canvas, line, font(size.into(), SOFT_INK), HPos::Left, at)?;
        }
        let area = Area { left: MARGIN, top: top + 10, right: WIDTH - MARGIN, bottom: bottom - 6 };
        self.draw_panels(canvas, area)
    }

    /// Two at most.
    fn subtitle_lines(&self) -> Vec<String> {
        let mut lines = wrapped(&self.subtitle, TICK_SIZE, TEXT_WIDTH);
        if lines.len() > 2 {
            let rest = lines.split_off(1).join(" ");
            lines.push(shortened(&rest, TICK_SIZE, TEXT_WIDTH));
        }
        lines
    }

    /// The size of the letters, and each line with its indent.
    fn footnote_lines(&self) -> (i32, Vec<(i32, String)>) {
        let mut size = 19;
        loop {
            let lines = self.footnotes.iter().flat_map(|note| {
                let lines = wrapped(&format!("• {note}"), size.into(), TEXT_WIDTH);
                lines
                    .into_iter()
                    .enumerate()
                    .map(move |(row, line)| (row.min(1) as i32 * size, line))
            });
            let lines = Vec::from_iter(lines);
            if lines.len() as i32 * line_height(size) <= MOST_FOOTNOTE_HEIGHT || size == 1 {
                return (size, lines);
            }
            size -= 1;
        }
    }

    fn draw_panels(&self, canvas: &Canvas, mut area: Area) -> Drawn {
        let panels = if self.panels.is_empty() { std::slice::from_ref(self) } else { &self.panels };
        if panels.iter().all(|panel| panel.points().next().is_none()) {
            let middle = (WIDTH / 2, (area.top + area.bottom) / 2);
            return write(
                canvas,
                "No data to show",
                font(TITLE_SIZE, SOFT_INK),
                HPos::Center,
                middle,
            );
        }
        // Panels side by side have no room for names at the ends of their lines.
        let names_line_ends = self.panels_across == 1;
        area.top += legend::draw_key(canvas, panels, names_line_ends, area)?;
        if names_line_ends {
            area.right -= panels.iter().map(legend::line_ends_width).max().unwrap_or(0);
        }
        if let Some(heat) = &panels[0].heat {
            area.right -= legend::RAMP_WIDTH;
            let beside = Area { left: area.right + 12, bottom: area.bottom - 90, ..area };
            legend::draw_ramp(canvas, heat, beside)?;
        }
        let has_titles = self.panels.iter().any(|panel| !panel.title.is_empty());
        let frames = frame::lay_out(panels, self.panels_across, area, has_titles);
        for frame in &frames {
            frame.draw_axes(canvas)?;
            frame.draw_data(canvas)?;
            if names_line_ends {
                legend::draw_line_ends(canvas, frame)?;
            }
        }
        frame::draw_axis_labels(canvas, &frames, area)
    }
}

fn line_height(size: i32) -> i32 {
    size * 4 / 3
}

//! Drawing a chart with plotters, in the proportions of a slide.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Fitted, Side};
use super::canvas::{
    Canvas, Drawn, HEIGHT, LABEL_SIZE, TICK_SIZE, WIDTH, font, shortened, text_width, write,
};
use super::legend::{Legend, draw_marker};
use super::style::{GRID, INK, SOFT_INK, heat_colour};
use super::{Block, Chart, Heat, Scale};
use crate::failure::{Failure, Result};

const MARGIN: i32 = 40;
const PLOT_TOP: i32 = 150;
const BOTTOM_LABELS: i32 = 95;
/// A line with more points than this has a marker on only some.
const MOST_MARKERS: usize = 40;

type ToPixels<'a> = &'a dyn Fn(f64, f64) -> (i32, i32);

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
        let room = f64::from(WIDTH - 2 * MARGIN);
        write(
            canvas,
            &shortened(&self.title, 38.0, room),
            font(38.0, INK),
            HPos::Left,
            (MARGIN, 52),
        )?;
        write(
            canvas,
            &shortened(&self.subtitle, TICK_SIZE, room),
            font(TICK_SIZE, SOFT_INK),
            HPos::Left,
            (MARGIN, 100),
        )?;
        let legend = Legend::new(self);
        let right = WIDTH - MARGIN - legend.width().max(20);
        let y = Fitted::new(
            &self.y.scale,
            self.points().map(|(_, y)| y),
            Side::Left,
            f64::from(HEIGHT - PLOT_TOP - BOTTOM_LABELS - 20),
        );
        let left_labels =
            y.ticks.iter().map(|(_, label)| text_width(label, TICK_SIZE) as i32).max().unwrap_or(0)
                + 70;
        let x = Fitted::new(
            &self.x.scale,
            self.points().map(|(x, _)| x),
            Side::Bottom,
            f64::from(right - MARGIN - left_labels),
        );
        let mut plot = ChartBuilder::on(canvas)
            .margin_top(PLOT_TOP)
            .margin_left(MARGIN)
            .margin_right(WIDTH - right)
            .margin_bottom(20)
            .x_label_area_size(BOTTOM_LABELS)
            .y_label_area_size(left_labels)
            .build_cartesian_2d(x, y)?;
        let mut mesh = plot.configure_mesh();
        mesh.x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .axis_desc_style(font(LABEL_SIZE, INK))
            .label_style(font(TICK_SIZE, INK));
        mesh.axis_style(SOFT_INK.stroke_width(2))
            .bold_line_style(GRID.stroke_width(2))
            .set_all_tick_mark_size(8);
        let is_sideways = matches!(self.y.scale, Scale::Names(_));
        if self.heat.is_some() || (!self.bars.is_empty() && !is_sideways) {
            mesh.disable_x_mesh();
        }
        if is_sideways && self.lines.is_empty() {
            mesh.disable_y_mesh();
        }
        mesh.draw()?;
        if self.points().next().is_none() {
            return write(
                canvas,
                "No data to show",
                font(38.0, SOFT_INK),
                HPos::Center,
                ((right + left_labels) / 2, HEIGHT / 2),
            );
        }
        self.draw_data(canvas, &|x, y| plot.backend_coord(&(x, y)))?;
        legend.draw(canvas, (right + 36, PLOT_TOP))
    }

    fn draw_data(&self, canvas: &Canvas, to_pixels: ToPixels) -> Drawn {
        for bars in &self.bars {
            for block in &bars.blocks {
                let [(left, top), (right, bottom)] = corners(block, to_pixels);
                // However small its value, a bar that is not empty shows.
                let top = if block.y[0] == block.y[1] && block.y[0] == 0.0 {
                    top
                } else {
                    top.min(bottom - 2)
                };
                // The gap is in pixels, so that it is even between narrow bars.
                canvas.draw(&Rectangle::new(
                    [(left, top), ((right - 2).max(left + 1), bottom)],
                    bars.colour.filled(),
                ))?;
            }
        }
        if let Some(heat) = &self.heat {
            draw_heat(canvas, heat, to_pixels)?;
        }
        for line in &self.lines {
            let points: Vec<_> = line.points.iter().map(|&(x, y)| to_pixels(x, y)).collect();
            canvas.draw(&PathElement::new(points.clone(), line.pen.colour.stroke_width(4)))?;
            points
                .iter()
                .step_by(points.len().div_ceil(MOST_MARKERS).max(1))
                .try_for_each(|&point| draw_marker(canvas, line.pen, point))?;
        }
        Ok(())
    }
}

/// The top left and the bottom right.
fn corners(block: &Block, to_pixels: ToPixels) -> [(i32, i32); 2] {
    let [a, b] = [0, 1].map(|end| to_pixels(block.x[end], block.y[end]));
    [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))]
}

fn draw_heat(canvas: &Canvas, heat: &Heat, to_pixels: ToPixels) -> Drawn {
    let span @ (lowest, highest) = heat.span();
    let share = |value: f64| (value - lowest) / (highest - lowest);
    for (block, value) in &heat.cells {
        // Overlapping by a pixel leaves no hairlines when the picture is scaled.
        let [top_left, (right, bottom)] = corners(block, to_pixels);
        canvas.draw(&Rectangle::new(
            [top_left, (right + 1, bottom + 1)],
            heat_colour(share(*value)).filled(),
        ))?;
    }
    let label = |value: f64| {
        if heat.cells.len() <= 12 { format!("{value:.2}%") } else { Heat::label(value, span) }
    };
    let widest = text_width(&label(highest), TICK_SIZE) as i32;
    for (block, value) in &heat.cells {
        let [(left, top), (right, bottom)] = corners(block, to_pixels);
        if right - left > widest + 12 && bottom - top > 30 {
            let ink = if share(*value) > 0.6 { WHITE } else { INK };
            write(
                canvas,
                &label(*value),
                font(TICK_SIZE, ink),
                HPos::Center,
                ((left + right) / 2, (top + bottom) / 2),
            )?;
        }
    }
    Ok(())
}

//! The key to a chart, in a margin of its own so that it never covers data.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawn, TICK_SIZE, font, shortened, text_width, write};
use super::style::{INK, heat_colour};
use super::{Chart, Colour, Heat, Pen};

const SWATCH: i32 = 56;
const ROW: i32 = 38;
const MOST_ROWS: usize = 18;
const WIDEST_TEXT: f64 = 330.0;

enum Swatch {
    Line(Pen),
    Block(Colour),
    None,
}

pub struct Legend<'a> {
    rows: Vec<(Swatch, String)>,
    heat: Option<&'a Heat>,
}

impl Heat {
    /// The lowest and highest value, kept apart.
    pub(super) fn span(&self) -> (f64, f64) {
        let values = self.cells.iter().map(|&(_, value)| value);
        match values.clone().reduce(f64::min).zip(values.reduce(f64::max)) {
            Some((lowest, highest)) if highest > lowest => (lowest, highest),
            _ => (0.0, 100.0),
        }
    }

    /// A value with enough places to tell it from its neighbours.
    pub(super) fn label(value: f64, (lowest, highest): (f64, f64)) -> String {
        let places =
            [50.0, 2.0, 0.2, 0.02].iter().take_while(|&&spread| highest - lowest < spread).count();
        format!("{value:.places$}")
    }
}

impl<'a> Legend<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let mut rows = Vec::new();
        for line in &chart.lines {
            let mut names = line.label.split(" = ");
            rows.extend(names.next().map(|name| (Swatch::Line(line.pen), name.to_owned())));
            rows.extend(names.map(|twin| (Swatch::None, format!("= {twin}"))));
        }
        rows.extend(
            chart
                .bars
                .iter()
                .rev()
                .filter_map(|bars| Some((Swatch::Block(bars.colour), bars.label?.to_owned()))),
        );
        if rows.len() > MOST_ROWS {
            let more = rows.len() + 1 - MOST_ROWS;
            rows.truncate(MOST_ROWS - 1);
            rows.push((Swatch::None, format!("and {more} more")));
        }
        rows.iter_mut().for_each(|(_, text)| *text = shortened(text, TICK_SIZE, WIDEST_TEXT));
        Self { rows, heat: chart.heat.as_ref() }
    }

    pub fn width(&self) -> i32 {
        let texts =
            self.rows.iter().map(|(_, text)| text_width(text, TICK_SIZE) as i32 + SWATCH + 40);
        texts.chain(self.heat.map(|_| 210)).max().unwrap_or(0)
    }

    pub fn draw(&self, canvas: &Canvas, (left, top): (i32, i32)) -> Drawn {
        for (y, (swatch, text)) in (top + ROW / 2..).step_by(ROW as usize).zip(&self.rows) {
            match swatch {
                Swatch::Line(pen) => {
                    canvas.draw(&PathElement::new(
                        [(left, y), (left + SWATCH, y)],
                        pen.colour.stroke_width(4),
                    ))?;
                    draw_marker(canvas, *pen, (left + SWATCH / 2, y))?;
                }
                Swatch::Block(colour) => canvas.draw(&Rectangle::new(
                    [(left + 10, y - 12), (left + SWATCH - 10, y + 12)],
                    colour.filled(),
                ))?,
                Swatch::None => {}
            }
            write(canvas, text, font(TICK_SIZE, INK), HPos::Left, (left + SWATCH + 12, y))?;
        }
        self.heat.map_or(Ok(()), |heat| draw_ramp(canvas, heat, (left, top)))
    }
}

pub fn draw_marker(canvas: &Canvas, pen: Pen, (x, y): (i32, i32)) -> Drawn {
    canvas.draw(&Polygon::new(
        pen.marker.iter().map(|(across, down)| (x + across, y + down)).collect::<Vec<_>>(),
        pen.colour.filled(),
    ))
}

fn draw_ramp(canvas: &Canvas, heat: &Heat, (left, mut top): (i32, i32)) -> Drawn {
    const STEPS: i32 = 48;
    const STEP_HEIGHT: i32 = 10;
    for words in heat.label.lines() {
        write(canvas, words, font(TICK_SIZE, INK), HPos::Left, (left, top + 12))?;
        top += 30;
    }
    top += 24;
    for step in 0..STEPS {
        let colour = heat_colour(1.0 - f64::from(step) / f64::from(STEPS - 1));
        canvas.draw(&Rectangle::new(
            [(left, top + step * STEP_HEIGHT), (left + 36, top + (step + 1) * STEP_HEIGHT + 1)],
            colour.filled(),
        ))?;
    }
    let span @ (lowest, highest) = heat.span();
    for quarter in 0..=4 {
        let text = Heat::label(highest - (highest - lowest) * f64::from(quarter) / 4.0, span) + "%";
        write(
            canvas,
            &text,
            font(TICK_SIZE, INK),
            HPos::Left,
            (left + 48, top + quarter * STEPS * STEP_HEIGHT / 4),
        )?;
    }
    Ok(())
}

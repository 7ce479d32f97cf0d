//! A chart as Excel's own, over cells of the workbook, so that people can restyle it.

use rust_xlsxwriter::{
    Chart as Native, ChartAxis, ChartAxisCrossing, ChartErrorBars, ChartErrorBarsType, ChartFont,
    ChartFormat, ChartLine, ChartLineDashType, ChartMarker, ChartMarkerType, ChartPoint,
    ChartRange, ChartSolidFill, ChartType, Color, Format, Worksheet,
};

use super::sheet::fitted;
use crate::failure::Result;
use crate::figure::{Axis, Chart, Colour, Mark, Panel, Point, Scale, Series};
use crate::text::columns::on_one_line;

pub const SHEET: &str = "Charts";
pub const DATA_SHEET: &str = "Chart data";
const MOST_CHARTS: u32 = 60;
const MOST_POINTS: usize = 30_000;
/// More error bars than those of this many series would hide the lines.
const MOST_WITH_BANDS: usize = 3;
/// A chart's size in pixels, and the rows of 20 pixels that each is given.
const SIZE: (u32, u32) = (900, 480);
const ROWS_EACH: u32 = 28;

/// The sheet of charts and that of their numbers, as they are filled.
pub struct Gallery {
    pub charts: Worksheet,
    pub data: Worksheet,
    pub count: u32,
    data_row: u32,
}

impl Gallery {
    pub fn new() -> Result<Self> {
        let (mut charts, mut data) = (Worksheet::new(), Worksheet::new());
        charts.set_name(SHEET)?.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
        data.set_name(DATA_SHEET)?.set_column_range_width(0, 200, 22)?;
        Ok(Self { charts, data, count: 0, data_row: 0 })
    }

    /// Adds one for each of a chart's panels, or says why not.
    pub fn add(&mut self, path: &str, chart: &Chart) -> Result<Option<&'static str>> {
        let panels = chart.whole_panels();
        match chart.mark {
            Mark::Box | Mark::Heat => return Ok(Some("Excel has no such chart")),
            _ if chart.is_thinned && chart.mark == Mark::Line
                || chart.points().count() > MOST_POINTS =>
            {
                return Ok(Some("it has too many points"));
            }
            _ if self.count + panels.len() as u32 > MOST_CHARTS => {
                return Ok(Some("the sheet of charts is full"));
            }
            _ => {}
        }
        for panel in panels.iter().filter(|panel| panel.points().any(|point| point.y.is_some())) {
            let title = match [&*chart.title, &*panel.title] {
                [title, ""] | ["", title] => title.to_owned(),
                [title, panel] => format!("{title} ({panel})"),
            };
            let mut native = self.native(chart, panel, format!("{path}  {title}").trim_end())?;
            match title.as_str() {
                "" => native.title().set_hidden(),
                _ => native
                    .title()
                    .set_name(literal(&title).as_str())
                    .set_font(ChartFont::new().set_size(14)),
            };
            let row = self.count * ROWS_EACH;
            let is_true_here = |note: &&str| {
                !note.contains("panel")
                    && (panel.series.len() <= MOST_WITH_BANDS || !note.starts_with("A band"))
            };
            let notes = Vec::from_iter(chart.notes.iter().map(String::as_str).filter(is_true_here));
            self.charts.write_string_with_format(
                row,
                0,
                fitted(&format!("{path}  {}", chart.subtitle)),
                &Format::new().set_bold(),
            )?;
            self.charts.insert_chart(row + 1, 0, native.set_width(SIZE.0).set_height(SIZE.1))?;
            let wrapped = Format::new()
                .set_text_wrap()
                .set_font_size(9)
                .set_align(rust_xlsxwriter::FormatAlign::Top);
            self.charts.merge_range(row + 25, 0, row + 26, 13, fitted(&(notes.join(" ") + if chart.is_thinned { " Points that others would hide are left out; the CSV file has them all." } else { "" })), &wrapped)?.set_row_height(row + 25, 40)?;
            self.count += 1;
        }
        self.charts.set_page_breaks(&Vec::from_iter(
            (2..self.count).step_by(2).map(|count| count * ROWS_EACH),
        ))?;
        Ok(None)
    }

    /// Writes a column of the block that is being filled, and returns its cells.
    fn column(&mut self, column: u16, heading: &str, cells: &[Option<f64>]) -> Result<ChartRange> {
        let top = self.data_row + 1;
        self.data.write_string_with_format(
            top,
            column,
            fitted(heading),
            &Format::new().set_text_wrap().set_background_color(super::HEADING_COLOUR),
        )?;
        let is_whole = cells.iter().flatten().all(|number| number.fract() == 0.0);
        for (row, number) in
            (top + 1..).zip(cells).filter_map(|(row, number)| Some((row, (*number)?)))
        {
            let pattern = if number.abs() >= 1e13 {
                "0.00E+00"
            } else if is_whole {
                "#,##0"
            } else {
                "#,##0.0000"
            };
            self.data.write_number_with_format(
                row,
                column,
                number,
                &Format::new().set_num_format(pattern),
            )?;
        }
        Ok(ChartRange::new_from_range(
            DATA_SHEET,
            top + 1,
            column,
            top + cells.len().max(1) as u32,
            column,
        ))
    }

    fn native(&mut self, chart: &Chart, panel: &Panel, heading: &str) -> Result<Native> {
        let places = places(chart, panel);
        let is_dots = matches!(chart.mark, Mark::Bars | Mark::Histogram) && panel.y.is_log()
            || chart.mark == Mark::Points;
        let is_sideways = chart.has_rows() && !is_dots;
        let mut native = Native::new(match (chart.mark, &places) {
            (Mark::Points, None) => ChartType::Scatter,
            (_, None) => ChartType::ScatterStraightWithMarkers,
            _ if is_dots || chart.mark == Mark::Line => ChartType::Line,
            _ if chart.is_stacked => ChartType::ColumnStacked,
            _ if is_sideways => ChartType::Bar,
            _ => ChartType::Column,
        });
        self.data.write_string_with_format(
            self.data_row,
            0,
            fitted(heading),
            &Format::new().set_bold(),
        )?;
        let mut shared = None;
        if let Some(places) = &places {
            shared = Some(self.column(
                0,
                &panel.x.label,
                &Vec::from_iter(places.iter().map(|&x| Some(x))),
            )?);
            for (row, name) in (self.data_row + 2..).zip(panel.x.names().unwrap_or_default()) {
                self.data.write_string(row, 0, fitted(name))?;
            }
        }
        let lines = Vec::from_iter(panel.series.iter().flat_map(with_edges_as_lines));
        let mut columns = u16::from(shared.is_some())..;
        let mut longest = 0;
        for (number, series) in lines.iter().enumerate() {
            let nearest = |x: &f64| {
                series.points.iter().find(|point| {
                    point.edges.map_or(point.x == *x, |[start, end]| (start..end).contains(x))
                })
            };
            let points: Vec<Option<&Point>> = places.as_ref().map_or_else(
                || series.points.iter().map(Some).collect(),
                |all| all.iter().map(nearest).collect(),
            );
            // Excel complains of a 0 on a logarithmic axis.
            let y = |point: &Point| {
                point.y.filter(|&y| {
                    (y > 0.0 || !panel.y.is_log()) && (point.x > 0.0 || !panel.x.is_log())
                })
            };
            let cells = |of: &dyn Fn(&Point) -> Option<f64>| {
                Vec::from_iter(points.iter().map(|point| of((*point)?)))
            };
            let mut next = || columns.next().unwrap_or_default();
            let xs = shared.clone().map_or_else(
                || {
                    self.column(
                        next(),
                        &panel.x.label,
                        &cells(&|point| y(point).and(Some(point.x))),
                    )
                },
                Ok,
            )?;
            let (column, name) =
                (next(), if series.label.is_empty() { &panel.y.label } else { &series.label });
            let ys = self.column(column, name, &cells(&y))?;
            let own = native.add_series().set_categories(&xs).set_values(&ys).set_name((
                DATA_SHEET,
                self.data_row + 1,
                column,
            ));
            let colour = converted(series.pen.colour);
            if is_dots || chart.mark == Mark::Line {
                let dashes = if series.pen.dashes.is_empty() {
                    ChartLineDashType::Solid
                } else {
                    ChartLineDashType::Dash
                };
                own.set_format(
                    ChartLine::new()
                        .set_color(colour)
                        .set_width(1.75)
                        .set_dash_type(dashes)
                        .set_hidden(is_dots),
                );
                let shape = [
                    ChartMarkerType::Circle,
                    ChartMarkerType::Square,
                    ChartMarkerType::Triangle,
                    ChartMarkerType::Diamond,
                ][number % 4];
                let mut fill = ChartFormat::new();
                fill.set_solid_fill(ChartSolidFill::new().set_color(colour))
                    .set_line(ChartLine::new().set_color(colour));
                own.set_marker(
                    ChartMarker::new()
                        .set_type(shape)
                        .set_size(if points.len() > 200 {
                            2
                        } else if is_dots {
                            9
                        } else {
                            6
                        })
                        .set_format(&mut fill),
                );
                if series.points.iter().any(|point| point.is_hollow) {
                    let mut hollow = fill.clone();
                    hollow.set_solid_fill(ChartSolidFill::new().set_color(Color::White));
                    let format = |point: &Option<&Point>| {
                        if point.is_some_and(|it| it.is_hollow) {
                            hollow.clone()
                        } else {
                            fill.clone()
                        }
                    };
                    own.set_points(&Vec::from_iter(
                        points.iter().map(|point| ChartPoint::new().set_format(&mut format(point))),
                    ));
                }
            } else {
                own.set_format(ChartSolidFill::new().set_color(colour))
                    .set_gap(if chart.mark == Mark::Histogram { 5 } else { 40 });
            }
            if lines.len() <= MOST_WITH_BANDS
                && series.points.iter().any(|point| point.band.is_some())
            {
                let above = self.column(
                    next(),
                    &format!("{name}: above"),
                    &cells(&|point| Some(point.band?[1] - y(point)?)),
                )?;
                let below = self.column(
                    next(),
                    &format!("{name}: below"),
                    &cells(&|point| Some(y(point)? - point.band?[0])),
                )?;
                own.set_y_error_bars(
                    ChartErrorBars::new().set_type(ChartErrorBarsType::Custom(above, below)),
                );
            }
            longest = longest.max(points.len() as u32);
        }
        self.data_row += longest + 3;
        // The library's `x_axis` is the horizontal one.
        if is_sideways {
            set_axis(native.y_axis().set_reverse(), &panel.x, false);
            set_axis(native.x_axis(), &panel.y, true);
        } else {
            set_axis(native.x_axis(), &panel.x, places.is_none());
            set_axis(native.y_axis(), &panel.y, true);
        }
        if chart.mark == Mark::Histogram {
            native.x_axis().set_num_format("#,##0.0#");
        }
        if lines.iter().all(|series| series.label.is_empty()) {
            native.legend().set_hidden();
        }
        Ok(native)
    }
}

/// The values of `x`, if Excel is to give each a place of its own. Empty bins have one too.
fn places(chart: &Chart, panel: &Panel) -> Option<Vec<f64>> {
    if let Some(names) = panel.x.names() {
        return Some((0..names.len()).map(|place| place as f64).collect());
    }
    let mut bins = Vec::from_iter(chart.points().filter_map(|point| Some((point.x, point.edges?))));
    bins.sort_by(|a, b| a.0.total_cmp(&b.0));
    bins.dedup_by_key(|bin| bin.0);
    let (&(first, [start, end]), &(last, _)) = bins.first().zip(bins.last())?;
    let steps = ((last - first) / (end - start)).round();
    Some(match panel.x.is_log() || !(1.0..2_000.0).contains(&steps) {
        true => bins.iter().map(|bin| bin.0).collect(),
        false => (0..=steps as u32)
            .map(|step| first + (last - first) * f64::from(step) / steps)
            .collect(),
    })
}

/// A band with no line becomes a line for each of its edges.
fn with_edges_as_lines(series: &Series) -> Vec<Series> {
    let edge = |(end, name): (usize, &str)| Series {
        label: format!("{}, {name}", series.label),
        points: series
            .points
            .iter()
            .map(|it| Point { x: it.x, y: it.band.map(|band| band[end]), ..Point::default() })
            .collect(),
        pen: series.pen,
    };
    if series.is_band() {
        ["from", "to"].into_iter().enumerate().map(edge).collect()
    } else {
        vec![series.clone()]
    }
}

fn set_axis(native: &mut ChartAxis, axis: &Axis, has_numbers: bool) {
    if !axis.label.is_empty() {
        native.set_name(literal(&axis.label).as_str());
    }
    let Scale::Numbers(numbers) = axis.scale else { return };
    if !has_numbers {
        return;
    }
    native
        .set_num_format(if numbers.span[1] >= 1e3 { "#,##0" } else { "General" })
        .set_crossing(ChartAxisCrossing::Min);
    native
        .set_major_gridlines(true)
        .set_major_gridlines_line(ChartLine::new().set_color("#E4E4E4"));
    if axis.is_log() {
        native.set_log_base(10);
    }
    if numbers.is_exact[0] {
        native.set_min(numbers.span[0]);
    }
    if numbers.is_exact[1] {
        native.set_max(numbers.span[1]);
    }
}

/// The library takes a title with `!` in it for a reference to cells.
fn literal(text: &str) -> String {
    on_one_line(text.trim_start_matches('=')).replace('!', "\u{1C3}").chars().take(255).collect()
}

fn converted(colour: Colour) -> Color {
    Color::RGB(u32::from_be_bytes([0, colour.0, colour.1, colour.2]))
}

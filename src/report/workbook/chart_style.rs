//! The style of an Excel chart's series, labels and axes.

use rust_xlsxwriter::{
    Chart as ExcelChart, ChartAxis, ChartAxisCrossing, ChartAxisLabelPosition, ChartDataLabel,
    ChartFormat, ChartLine, ChartLineDashType, ChartMarker, ChartMarkerType, ChartPoint,
    ChartSeries, ChartSolidFill, Color,
};

use crate::figure::{Axis, Chart, Colour, Form, Panel, Pen, Point, Scale, round_step};
use crate::text::lines::single_line;

/// On a shorter axis than this, Excel may put ticks between integers.
const SHORT_SPAN: f64 = 30.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SeriesStyle {
    Bars,
    Dots,
    MarkedLine,
    Line,
}

impl SeriesStyle {
    pub fn of(chart: &Chart, panel: &Panel) -> Self {
        match chart.form() {
            Form::Lines if !chart.mark.properties().has_markers => Self::Line,
            Form::Lines if chart.is_ordered => Self::MarkedLine,
            form if form.has_height() && !panel.y.is_log() => Self::Bars,
            _ => Self::Dots,
        }
    }
}

pub fn set_style(series: &mut ChartSeries, pen: Pen, points: &[Point], style: SeriesStyle) {
    let filled = |colour: Colour, is_hollow: bool| {
        let inside = if is_hollow { Color::White } else { excel_colour(colour) };
        let mut format = ChartFormat::new();
        format.set_solid_fill(ChartSolidFill::new().set_color(inside));
        format.set_line(ChartLine::new().set_color(excel_colour(colour)));
        format
    };
    if points.iter().any(|point| point.is_hollow || point.pen.is_some()) {
        let styled = |point: &Point| {
            ChartPoint::new()
                .set_format(&mut filled(point.pen.unwrap_or(pen).colour, point.is_hollow))
        };
        series.set_points(&points.iter().map(styled).collect::<Vec<_>>());
    }
    if style == SeriesStyle::Bars {
        let are_bins = points.iter().any(|point| point.edges.is_some());
        series.set_format(&mut filled(pen.colour, false)).set_gap(if are_bins { 5 } else { 40 });
        return;
    }
    let dashes =
        if pen.dashes.is_empty() { ChartLineDashType::Solid } else { ChartLineDashType::Dash };
    let mut line = ChartLine::new();
    line.set_color(excel_colour(pen.colour)).set_width(1.75).set_dash_type(dashes);
    series.set_format(line.set_hidden(style == SeriesStyle::Dots));
    let shapes = [
        ChartMarkerType::Circle,
        ChartMarkerType::Square,
        ChartMarkerType::Triangle,
        ChartMarkerType::Diamond,
    ];
    let size = match style {
        _ if points.len() > 200 => 2,
        SeriesStyle::Dots => 9,
        _ => 6,
    };
    let mut marker = ChartMarker::new();
    series.set_marker(match style {
        SeriesStyle::Line => marker.set_none(),
        _ => marker
            .set_type(shapes[pen.marker % shapes.len()])
            .set_size(size)
            .set_format(&mut filled(pen.colour, false)),
    });
}

pub fn set_labels(series: &mut ChartSeries, points: &[Point]) {
    let words =
        |point: &Point| Some(escape_title(&point.label.as_ref().filter(|it| it.is_required)?.text));
    if points.iter().any(|point| words(point).is_some()) {
        let label = |point: &Point| match words(point) {
            Some(words) => ChartDataLabel::new().set_value(words.as_str()).to_custom(),
            None => ChartDataLabel::new().set_hidden().to_custom(),
        };
        series.set_custom_data_labels(&points.iter().map(label).collect::<Vec<_>>());
    }
}

/// `bin_format` is the number format of a histogram's bins.
pub fn set_axes(
    excel_chart: &mut ExcelChart,
    panel: &Panel,
    style: SeriesStyle,
    is_sideways: bool,
    bin_format: Option<String>,
) {
    // Some programs would leave no room for the whiskers.
    let mut y = panel.y.clone();
    if let Scale::Numbers(numbers) = &mut y.scale {
        numbers.is_exact[1] |=
            style == SeriesStyle::Bars && panel.points().any(|point| point.band.is_some());
    }
    // The library's `x_axis` is the horizontal one.
    let values = if is_sideways { excel_chart.x_axis() } else { excel_chart.y_axis() };
    set_scale(set_name(values, &y), &y);
    if style == SeriesStyle::Bars {
        // Bars start where the other axis crosses.
        values.set_crossing(ChartAxisCrossing::AxisValue(0.0));
    }
    let other = if is_sideways { excel_chart.y_axis().set_reverse() } else { excel_chart.x_axis() };
    set_name(other, &panel.x).set_label_position(ChartAxisLabelPosition::Low);
    match bin_format {
        Some(format) => _ = other.set_num_format(format),
        None => set_scale(other, &panel.x),
    }
}

fn set_name<'n>(excel_axis: &'n mut ChartAxis, axis: &Axis) -> &'n mut ChartAxis {
    if axis.label.is_empty() {
        excel_axis
    } else {
        excel_axis.set_name(escape_title(&axis.label).as_str())
    }
}

fn set_scale(excel_axis: &mut ChartAxis, axis: &Axis) {
    let Scale::Numbers(numbers) = axis.scale else { return };
    let [low, high] = numbers.span;
    let has_integer_ticks = numbers.is_integer || high - low >= 100.0;
    excel_axis
        .set_num_format(if high >= 1e3 && has_integer_ticks {
            "[<1]General;#,##0"
        } else {
            "General"
        })
        .set_crossing(ChartAxisCrossing::Min)
        .set_major_gridlines(true)
        .set_major_gridlines_line(ChartLine::new().set_color("#E4E4E4"));
    let mut ends = [0, 1].map(|end| numbers.is_exact[end].then_some(numbers.span[end]));
    if axis.is_log() {
        excel_axis.set_log_base(10);
    } else if numbers.is_integer && high - low < SHORT_SPAN {
        let step = round_step(((high - low) / 10.0).max(1.0));
        excel_axis.set_major_unit(step);
        // Ticks are counted off from the low end.
        ends[0] = Some(ends[0].map_or((low / step).floor() * step, f64::floor));
        ends[1].get_or_insert(((high / step).ceil() * step).max(low + step));
    }
    if let Some(low) = ends[0] {
        excel_axis.set_min(low);
    }
    if let Some(high) = ends[1] {
        excel_axis.set_max(high);
    }
}

/// The library takes a title with `!` in it for a reference to cells.
pub fn escape_title(text: &str) -> String {
    single_line(text.trim_start_matches('=')).replace('!', "\u{1C3}").chars().take(255).collect()
}

fn excel_colour(colour: Colour) -> Color {
    Color::RGB(u32::from_be_bytes([0, colour.0, colour.1, colour.2]))
}

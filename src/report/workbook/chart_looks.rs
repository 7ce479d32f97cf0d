//! How Excel is to draw a chart's series, labels and axes.

use rust_xlsxwriter::{
    Chart as Native, ChartAxis, ChartAxisCrossing, ChartAxisLabelPosition, ChartDataLabel,
    ChartFormat, ChartLine, ChartLineDashType, ChartMarker, ChartMarkerType, ChartPoint,
    ChartSeries, ChartSolidFill, Color,
};

use crate::figure::marks::Form;
use crate::figure::{Axis, Chart, Colour, Panel, Pen, Point, Scale, round_step};
use crate::text::lines::single_line;

/// Over a shorter axis than this, Excel may put ticks between whole numbers.
const SHORT_SPAN: f64 = 30.0;

/// How Excel is to draw a series.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Bars,
    Dots,
    MarkedLine,
    Line,
}

impl Look {
    pub fn of(chart: &Chart, panel: &Panel) -> Self {
        match chart.form() {
            Form::Lines if !chart.mark.nature().has_markers => Self::Line,
            Form::Lines if chart.is_ordered => Self::MarkedLine,
            form if form.has_height() && !panel.y.is_log() => Self::Bars,
            _ => Self::Dots,
        }
    }
}

pub fn set_look(series: &mut ChartSeries, pen: Pen, points: &[Point], look: Look) {
    let filled = |colour: Colour, is_hollow: bool| {
        let inside = if is_hollow { Color::White } else { converted(colour) };
        let mut format = ChartFormat::new();
        format.set_solid_fill(ChartSolidFill::new().set_color(inside));
        format.set_line(ChartLine::new().set_color(converted(colour)));
        format
    };
    if points.iter().any(|point| point.is_hollow || point.pen.is_some()) {
        let own = |it: &Point| {
            ChartPoint::new().set_format(&mut filled(it.pen.unwrap_or(pen).colour, it.is_hollow))
        };
        series.set_points(&points.iter().map(own).collect::<Vec<_>>());
    }
    if look == Look::Bars {
        let are_bins = points.iter().any(|point| point.edges.is_some());
        series.set_format(&mut filled(pen.colour, false)).set_gap(if are_bins { 5 } else { 40 });
        return;
    }
    let dashes =
        if pen.dashes.is_empty() { ChartLineDashType::Solid } else { ChartLineDashType::Dash };
    let mut line = ChartLine::new();
    line.set_color(converted(pen.colour)).set_width(1.75).set_dash_type(dashes);
    series.set_format(line.set_hidden(look == Look::Dots));
    let shapes = [
        ChartMarkerType::Circle,
        ChartMarkerType::Square,
        ChartMarkerType::Triangle,
        ChartMarkerType::Diamond,
    ];
    let size = match look {
        _ if points.len() > 200 => 2,
        Look::Dots => 9,
        _ => 6,
    };
    let mut marker = ChartMarker::new();
    series.set_marker(match look {
        Look::Line => marker.set_none(),
        _ => marker
            .set_type(shapes[pen.marker % shapes.len()])
            .set_size(size)
            .set_format(&mut filled(pen.colour, false)),
    });
}

pub fn set_labels(series: &mut ChartSeries, points: &[Point]) {
    let words =
        |point: &Point| Some(literal(&point.label.as_ref().filter(|it| it.is_needed)?.words));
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
    native: &mut Native,
    panel: &Panel,
    look: Look,
    is_sideways: bool,
    bin_format: Option<String>,
) {
    // Some programs would leave no room for the whiskers.
    let mut y = panel.y.clone();
    if let Scale::Numbers(numbers) = &mut y.scale {
        numbers.is_exact[1] |= look == Look::Bars && panel.points().any(|it| it.band.is_some());
    }
    // The library's `x_axis` is the horizontal one.
    let values = if is_sideways { native.x_axis() } else { native.y_axis() };
    set_scale(set_name(values, &y), &y);
    if look == Look::Bars {
        // Bars start where the other axis crosses.
        values.set_crossing(ChartAxisCrossing::AxisValue(0.0));
    }
    let other = if is_sideways { native.y_axis().set_reverse() } else { native.x_axis() };
    set_name(other, &panel.x).set_label_position(ChartAxisLabelPosition::Low);
    match bin_format {
        Some(format) => _ = other.set_num_format(format),
        None => set_scale(other, &panel.x),
    }
}

fn set_name<'n>(native: &'n mut ChartAxis, axis: &Axis) -> &'n mut ChartAxis {
    if axis.label.is_empty() { native } else { native.set_name(literal(&axis.label).as_str()) }
}

fn set_scale(native: &mut ChartAxis, axis: &Axis) {
    let Scale::Numbers(numbers) = axis.scale else { return };
    let [low, high] = numbers.span;
    let has_whole_ticks = numbers.is_whole || high - low >= 100.0;
    native
        .set_num_format(if high >= 1e3 && has_whole_ticks {
            "[<1]General;#,##0"
        } else {
            "General"
        })
        .set_crossing(ChartAxisCrossing::Min)
        .set_major_gridlines(true)
        .set_major_gridlines_line(ChartLine::new().set_color("#E4E4E4"));
    let mut ends = [0, 1].map(|end| numbers.is_exact[end].then_some(numbers.span[end]));
    if axis.is_log() {
        native.set_log_base(10);
    } else if numbers.is_whole && high - low < SHORT_SPAN {
        let step = round_step(((high - low) / 10.0).max(1.0));
        native.set_major_unit(step);
        // Ticks are counted off from the low end.
        ends[0] = Some(ends[0].map_or((low / step).floor() * step, f64::floor));
        ends[1].get_or_insert(((high / step).ceil() * step).max(low + step));
    }
    if let Some(low) = ends[0] {
        native.set_min(low);
    }
    if let Some(high) = ends[1] {
        native.set_max(high);
    }
}

/// The library takes a title with `!` in it for a reference to cells.
pub fn literal(text: &str) -> String {
    single_line(text.trim_start_matches('=')).replace('!', "\u{1C3}").chars().take(255).collect()
}

fn converted(colour: Colour) -> Color {
    Color::RGB(u32::from_be_bytes([0, colour.0, colour.1, colour.2]))
}

//! Converts a chart to a native Excel chart over the workbook's cells, so that users can restyle
//! it.

use rust_xlsxwriter::{
    Chart as ExcelChart, ChartErrorBars, ChartErrorBarsType, ChartFont, ChartRange, ChartType,
    Format, FormatAlign, Worksheet,
};

use super::chart_style::{SeriesStyle, escape_title, set_axes, set_labels, set_style};
use super::sheet::truncate_to_cell;
use crate::error::Result;
use crate::figure::{
    Chart, Form, NoteTopic, Panel, Pen, Point, Series, decimal_places, from_axis_space,
    to_axis_space,
};

pub const CHARTS_SHEET: &str = "Charts";
pub const DATA_SHEET: &str = "Chart data";
const MAX_CHARTS: u32 = 60;
const MAX_POINTS: usize = 30_000;
const MAX_BINS: usize = 2_000;
/// Excel's own limit.
const MAX_SERIES: usize = 255;
/// More error bars than those of this many series would hide the lines.
const MAX_WITH_BANDS: usize = 3;
/// A chart's size in pixels, and the rows of 20 pixels that each is given.
const SIZE: (u32, u32) = (900, 480);
const ROWS_EACH: u32 = 28;

/// The sheet of charts and the sheet of their data, while they are being filled.
pub struct ChartSheets {
    pub charts: Worksheet,
    pub data: Worksheet,
    pub count: u32,
    /// Where the block of numbers that is being filled starts, its next column, and its rows so far.
    data_row: u32,
    data_column: u16,
    data_length: u32,
}

impl ChartSheets {
    pub fn new() -> Result<Self> {
        let (mut charts, mut data) = (Worksheet::new(), Worksheet::new());
        charts.set_name(CHARTS_SHEET)?.set_screen_gridlines(false).set_print_fit_to_pages(1, 0);
        data.set_name(DATA_SHEET)?.set_column_range_width(0, 200, 22)?;
        Ok(Self { charts, data, count: 0, data_row: 0, data_column: 0, data_length: 0 })
    }

    /// Adds an Excel chart for each panel, or returns the reason that it cannot.
    pub fn add(&mut self, path: &str, chart: &Chart) -> Result<Option<&'static str>> {
        let panels = chart.merged_panels();
        let has_guides_on_categories =
            |panel: &Panel| !panel.guides.is_empty() && categories(chart, panel).is_some();
        let has_too_many_bins = |panel: &Panel| {
            panel.x.categories().is_none()
                && categories(chart, panel).is_some_and(|it| it.len() > MAX_BINS)
        };
        if !chart.mark.properties().is_in_excel || panels.iter().any(has_guides_on_categories) {
            return Ok(Some("Excel has no such chart"));
        } else if chart.points().any(Point::has_infinity) {
            return Ok(Some("Excel cannot draw ∞"));
        } else if chart.is_thinned && chart.form() == Form::Lines
            || panels.iter().flat_map(Panel::points).count() > MAX_POINTS
        {
            return Ok(Some("it has too many points"));
        } else if panels.iter().any(has_too_many_bins) {
            return Ok(Some("it has too many bins"));
        } else if panels.iter().any(|panel| panel.series.len() > MAX_SERIES) {
            return Ok(Some("it has too many series"));
        } else if self.count + panels.len() as u32 > MAX_CHARTS {
            return Ok(Some("the sheet of charts is full"));
        }
        for panel in panels.iter().filter(|panel| panel.points().any(|point| point.y.is_some())) {
            self.add_panel(path, chart, panel)?;
        }
        let breaks = (2..self.count).step_by(2).map(|count| count * ROWS_EACH);
        self.charts.set_page_breaks(&breaks.collect::<Vec<_>>())?;
        Ok(None)
    }

    fn add_panel(&mut self, path: &str, chart: &Chart, panel: &Panel) -> Result<()> {
        let title = match [&*chart.title, &*panel.title] {
            [title, ""] | ["", title] => title.to_owned(),
            [title, panel] => format!("{title} ({panel})"),
        };
        let bold = Format::new().set_bold();
        let heading = format!("{path}  {title}");
        self.data.write_string_with_format(
            self.data_row,
            0,
            truncate_to_cell(heading.trim_end()),
            &bold,
        )?;
        let lines: Vec<_> = panel.series.iter().flat_map(with_edges_as_lines).collect();
        let has_bands = lines.len() <= MAX_WITH_BANDS;
        let mut excel_chart = self.excel_chart(chart, panel, &lines, has_bands)?;
        self.data_row += std::mem::take(&mut self.data_length) + 3;
        self.data_column = 0;
        match title.as_str() {
            "" => excel_chart.title().set_hidden(),
            _ => excel_chart
                .title()
                .set_name(escape_title(&title).as_str())
                .set_font(ChartFont::new().set_size(14)),
        };

        let applicable = chart.notes.iter().filter(|note| match note.topic {
            NoteTopic::Numbers => true,
            NoteTopic::Bands => has_bands,
            NoteTopic::Panels => false,
        });
        let mut notes: Vec<_> = applicable.map(|note| &*note.text).collect();
        let hollow = format!("Hollow: {}.", chart.hollow_label);
        if panel.points().any(|point| point.is_hollow) {
            notes.push(&*hollow);
        }
        if panel.points().any(|point| point.y.is_some() && !is_on_scales(point, panel)) {
            notes.push("Points at 0 are left out, since a logarithmic axis has no place for them.");
        }
        if chart.is_thinned {
            notes.push("Points that others would hide are left out; the CSV file has them all.");
        }
        let row = self.count * ROWS_EACH;
        let wrapped = Format::new().set_text_wrap().set_font_size(9).set_align(FormatAlign::Top);
        self.charts
            .write_string_with_format(
                row,
                0,
                truncate_to_cell(&format!("{path}  {}", chart.subtitle)),
                &bold,
            )?
            .insert_chart(row + 1, 0, excel_chart.set_width(SIZE.0).set_height(SIZE.1))?
            .merge_range(row + 25, 0, row + 26, 13, truncate_to_cell(&notes.join(" ")), &wrapped)?
            .set_row_height(row + 25, 40)?;
        self.count += 1;
        Ok(())
    }

    /// Writes the next column of the block that is being filled, and returns its cells.
    fn column(
        &mut self,
        heading: &str,
        cells: impl Iterator<Item = Option<f64>>,
    ) -> Result<ChartRange> {
        let (top, column, cells) = (self.data_row + 1, self.data_column, cells.collect::<Vec<_>>());
        let format = Format::new().set_text_wrap().set_background_color(super::HEADING_COLOUR);
        self.data.write_string_with_format(top, column, truncate_to_cell(heading), &format)?;
        let are_integers = cells.iter().flatten().all(|number| number.fract() == 0.0);
        for (row, number) in (top + 1..).zip(&cells).filter_map(|(row, it)| Some((row, (*it)?))) {
            let pattern = match number.abs() {
                1e13.. => "0.00E+00",
                _ if are_integers => "#,##0",
                size if size > 0.0 && size < 0.01 => "0.00E+00",
                _ => "#,##0.0000",
            };
            self.data.write_number_with_format(
                row,
                column,
                number,
                &Format::new().set_num_format(pattern),
            )?;
        }
        self.data_column += 1;
        self.data_length = self.data_length.max(cells.len() as u32);
        Ok(ChartRange::new_from_range(
            DATA_SHEET,
            top + 1,
            column,
            top + cells.len().max(1) as u32,
            column,
        ))
    }

    fn excel_chart(
        &mut self,
        chart: &Chart,
        panel: &Panel,
        lines: &[Series],
        has_bands: bool,
    ) -> Result<ExcelChart> {
        let (categories, style) = (categories(chart, panel), SeriesStyle::of(chart, panel));
        let is_sideways = chart.has_labelled_bars && style == SeriesStyle::Bars;
        let mut excel_chart = ExcelChart::new(match (style, is_sideways, chart.is_stacked) {
            _ if categories.is_none() => ChartType::ScatterStraightWithMarkers,
            (SeriesStyle::Bars, true, true) => ChartType::BarStacked,
            (SeriesStyle::Bars, true, false) => ChartType::Bar,
            (SeriesStyle::Bars, false, true) => ChartType::ColumnStacked,
            (SeriesStyle::Bars, false, false) => ChartType::Column,
            _ => ChartType::Line,
        });
        let mut shared = None;
        if let Some(categories) = &categories {
            shared = Some(self.column(&panel.x.label, categories.iter().copied().map(Some))?);
            for (row, name) in (self.data_row + 2..).zip(panel.x.categories().unwrap_or_default()) {
                self.data.write_string(row, 0, truncate_to_cell(name))?;
            }
        }
        let overlays = guides_and_trends(panel);
        let all = lines
            .iter()
            .map(|it| (it, style))
            .chain(overlays.iter().map(|it| (it, SeriesStyle::Line)));
        for (series, style) in all {
            let points = points_at(series, panel, categories.as_deref());
            let xs = match &shared {
                Some(xs) => xs.clone(),
                None => {
                    self.column(&panel.x.label, points.iter().map(|it| it.y.and(Some(it.x))))?
                }
            };
            let name = if series.label.is_empty() { &panel.y.label } else { &series.label };
            let heading = (DATA_SHEET, self.data_row + 1, self.data_column);
            let ys = self.column(name, points.iter().map(|point| point.y))?;
            let excel_series =
                excel_chart.add_series().set_categories(&xs).set_values(&ys).set_name(heading);
            set_style(excel_series, series.pen, &points, style);
            set_labels(excel_series, &points);
            if has_bands && points.iter().any(|point| point.band.is_some()) {
                let above = points.iter().map(|point| Some(point.band?[1] - point.y?));
                let above = self.column(&format!("{name}: above"), above)?;
                let below = points.iter().map(|point| Some(point.y? - point.band?[0]));
                let below = self.column(&format!("{name}: below"), below)?;
                let mut whiskers = ChartErrorBars::new();
                whiskers.set_type(ChartErrorBarsType::Custom(above, below));
                if is_sideways {
                    excel_series.set_x_error_bars(&whiskers);
                } else {
                    excel_series.set_y_error_bars(&whiskers);
                }
            }
        }
        let bins = categories.filter(|_| panel.x.categories().is_none());
        set_axes(&mut excel_chart, panel, style, is_sideways, bins.map(|it| format_for(&it)));
        if lines.iter().chain(&overlays).all(|series| series.label.is_empty()) {
            excel_chart.legend().set_hidden();
        }
        Ok(excel_chart)
    }
}

/// The values of `x`, if Excel is to draw it as a category axis. Empty bins are included, up to one
/// more than [`MAX_BINS`] in all.
fn categories(chart: &Chart, panel: &Panel) -> Option<Vec<f64>> {
    if let Some(names) = panel.x.categories() {
        return Some((0..names.len()).map(|index| index as f64).collect());
    }
    let mut bins: Vec<_> =
        chart.points().filter_map(|point| Some((point.x, point.edges?))).collect();
    bins.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (&(first, [start, end]), &(last, [last_start, _])) = bins.first().zip(bins.last())?;
    let is_log = panel.x.is_log();
    let width = to_axis_space(end, is_log) - to_axis_space(start, is_log);
    let middle =
        |bin: usize| from_axis_space(to_axis_space(first, is_log) + bin as f64 * width, is_log);
    let others = (0..MAX_BINS).map(middle).take_while(|&middle| middle < last_start);
    Some(others.chain([last]).collect())
}

/// A number format with enough decimal places to tell these ascending numbers apart.
fn format_for(numbers: &[f64]) -> String {
    let gap = numbers.windows(2).map(|pair| pair[1] - pair[0]).fold(1.0, f64::min);
    let are_integers = numbers.iter().all(|number| number.fract() == 0.0);
    if are_integers {
        "#,##0".into()
    } else {
        format!("#,##0.{}", "0".repeat(decimal_places(gap) + 1))
    }
}

/// Excel complains of a 0 on a logarithmic axis.
fn is_on_scales(point: &Point, panel: &Panel) -> bool {
    (!panel.y.is_log() || point.y > Some(0.0)) && (!panel.x.is_log() || point.x > 0.0)
}

/// A series' points, or one for each of the `categories`.
fn points_at(series: &Series, panel: &Panel, categories: Option<&[f64]>) -> Vec<Point> {
    let at = |x: &f64| {
        let holds = |point: &&Point| {
            point.edges.map_or(point.x == *x, |[start, end]| (start..end).contains(x))
        };
        series.points.iter().find(holds).cloned().unwrap_or_default()
    };
    let mut points =
        categories.map_or_else(|| series.points.clone(), |all| all.iter().map(at).collect());
    for point in &mut points {
        if !is_on_scales(point, panel) {
            point.y = None;
        }
    }
    points
}

/// A band with no line becomes a line for each of its edges.
fn with_edges_as_lines(series: &Series) -> Vec<Series> {
    let edge = |(end, name): (usize, &str)| {
        let point = |point: &Point| Point {
            x: point.x,
            y: point.band.map(|band| band[end]),
            ..Point::default()
        };
        Series::new(
            format!("{}, {name}", series.label),
            series.pen,
            series.points.iter().map(point).collect(),
        )
    };
    if series.is_band() {
        ["from", "to"].into_iter().enumerate().map(edge).collect()
    } else {
        vec![series.clone()]
    }
}

fn guides_and_trends(panel: &Panel) -> Vec<Series> {
    let guide = |guide: &Series| {
        let is_inside =
            |it: &&Point| panel.x.contains(it.x) && it.y.is_some_and(|y| panel.y.contains(y));
        let label = if guide.label.is_empty() { "guide" } else { &guide.label };
        Series::new(
            label.into(),
            guide.pen,
            guide.points.iter().filter(is_inside).cloned().collect(),
        )
    };
    let trend = |series: &Series| {
        let pen = Pen::for_guide(0).coloured(Some(series.pen.colour));
        series
            .trend
            .as_ref()
            .map(|it| Series::new(format!("trend: {}", it.description), pen, it.ends.to_vec()))
    };
    panel.guides.iter().map(guide).chain(panel.series.iter().filter_map(trend)).collect()
}

/// A chart's XML with each series' marker after its line. The library writes those of a scatter
/// chart the other way round, which breaks ISO 29500, and Excel is strict.
pub fn in_standard_order(xml: &str) -> String {
    let reordered = |series: &str| {
        let (start, rest) = series.split_once("</c:tx><c:marker>")?;
        let (marker, rest) = rest.split_once("</c:marker>")?;
        let (line, rest) = rest.strip_prefix("<c:spPr>")?.split_once("</c:spPr>")?;
        Some(format!("{start}</c:tx><c:spPr>{line}</c:spPr><c:marker>{marker}</c:marker>{rest}"))
    };
    xml.split_inclusive("</c:ser>").map(|it| reordered(it).unwrap_or_else(|| it.into())).collect()
}

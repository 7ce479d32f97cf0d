//! Builds a [`Chart`] in a second pass over a figure's points.

use std::collections::HashMap;

use super::chart::{
    Axis, Chart, ColourScale, Label, NumericScale, Panel, Point, Scale, Series, Spacing,
    finite_min_max, min_max,
};
use super::draw::numbers::format_value;
use super::geometry;
use super::key_types::{Log, Reach};
use super::marks::Form;
use super::page::Page;
use super::palette::SeriesKeys;
use super::style::{Colour, Pen};
use super::summary::{AXES, Omission, PointRow, PointSummary};
use super::terms::{Role, is_text};
use super::thinning::{MAX_UNTHINNED, Thinner};
use super::trend::LinearFit;
use crate::error::Result;
use crate::query::Value;
use crate::results::CellType;
use crate::text::format::with_thousands_separators;
use crate::text::named::Named;
use crate::text::parse::excerpt;

/// Limits the bars, boxes or cells. A cell takes about 100 bytes of SVG.
const MAX_SHAPES: u64 = 15_000;
/// Up to this many points are labelled with their names by default.
const MAX_LABELLED_POINTS: u64 = 20;

impl PointSummary<'_> {
    pub fn chart(&self) -> Result<Chart> {
        self.check_counts()?;
        let figure = self.figure;
        let page = Page::new(figure);
        let mut panels = self.series_by_panel(page.width / page.height)?;
        geometry::of(self.mark).adjust_points(figure, &mut panels);
        if figure.stack == Some(true) {
            panels.iter_mut().for_each(|series| stack(series));
        }
        let points = || panels.iter().flatten().flat_map(|series| &series.points);
        let [x, shared_y] = self.axes(points());
        let panel = |(values, series): (&[Value], &Vec<Series>)| {
            let [_, y] = match figure.own_scales {
                Some(true) => self.axes(series.iter().flat_map(|series| &series.points)),
                _ => [x.clone(), shared_y.clone()],
            };
            let (title, series) = (self.panel_name(values), series.clone());
            Panel { title, x: x.clone(), y, series, backdrop: None, guides: Vec::new() }
        };
        let [title, subtitle] = self.headings();
        Ok(Chart {
            title,
            subtitle,
            legend_title: self.legend_title(),
            notes: Vec::new(),
            footnotes: 0,
            mark: self.mark,
            page,
            panels: self.panels.in_order().into_iter().zip(&panels).map(panel).collect(),
            grid_columns: None,
            is_ordered: self.is_ordered(),
            is_stacked: figure.stack == Some(true) && self.series.len() > 1,
            has_labelled_bars: false,
            is_crowded: self.is_crowded(),
            is_thinned: self.is_crowded() && (points().count() as u64) < self.drawn_count,
            hollow_label: self.meaning(Role::Hollow),
            colour_scale: self.categories[1].is_some().then(|| self.colour_scale(points())),
        })
    }

    pub fn is_crowded(&self) -> bool {
        !self.form.has_height() && self.drawn_count > MAX_UNTHINNED
    }

    /// Rejects more series, panels or shapes than a reader could distinguish.
    fn check_counts(&self) -> Result<()> {
        let is_tidy = self.figure.tidy == Some(true);
        let max_series = match (self.form, self.figure.grey == Some(true) && !is_tidy) {
            (Form::Lines, _) if is_tidy => 200,
            (Form::Lines, false) => 48,
            (Form::Dots, true) if self.is_crowded() => 3,
            (Form::Blocks | Form::Outlines, true) => 5,
            _ => 12,
        };
        let cause = match (self.series.len(), self.panels.len()) {
            (series, _) if series > max_series => format!(
                "it has {} series, and a reader could tell only {max_series} apart; keep fewer with \
                 `where`, move one column to `panel`, or pool them with series = []",
                with_thousands_separators(series)
            ),
            (_, panels) if panels >= if is_tidy { 1_000 } else { 100 } => format!(
                "it has {} panels; keep fewer with `where`, or use bin(x, 10)",
                with_thousands_separators(panels)
            ),
            _ if self.form.has_height() && self.drawn_count > MAX_SHAPES => format!(
                "it has {} bars, boxes or cells, and {} fit; sum them up with mean(…) and bin(x, 10), or use mark = \"points\"",
                with_thousands_separators(self.drawn_count),
                with_thousands_separators(MAX_SHAPES)
            ),
            _ if self.form == Form::Dots
                && self.is_crowded()
                && !self.meaning(Role::Hollow).is_empty() =>
            {
                "its points are too many and too small to be hollow; put the condition in `series`"
                    .into()
            }
            _ => return Ok(()),
        };
        Err(self.figure.error(cause))
    }

    /// `aspect` is the page's width over its height.
    fn series_by_panel(&self, aspect: f64) -> Result<Vec<Vec<Series>>> {
        let empty_series = |(values, pen): (&[Value], Pen)| {
            let [label, short_label] = self.series_names(values);
            Series { short_label, ..Series::new(label, pen, Vec::new()) }
        };
        let empty_panel = |panel: &&[Value]| {
            self.series
                .in_order()
                .into_iter()
                .zip(self.pens(panel))
                .map(empty_series)
                .collect::<Vec<_>>()
        };
        let mut panels: Vec<_> = self.panels.in_order().iter().map(empty_panel).collect();
        let mut thinner = Thinner::new(self, aspect);
        let mut fits: HashMap<_, LinearFit> = HashMap::new();
        PointRow::for_each(self.table, |row| {
            let indices = self.panels.index_of(&row.panel).zip(self.series.index_of(&row.series));
            let Some((panel, series)) = indices else { return Ok(()) };
            // A range hides points, but changes no fit.
            if self.figure.trend == Some(true)
                && let Some((x, y)) = row.number(Role::X).zip(row.number(Role::Y))
            {
                fits.entry((panel, series)).or_default().add([x, y], self.figure.log_axes());
            }
            if let Some(point) = self.point(row) {
                thinner.add((panel, series, point));
            }
            Ok(())
        })?;
        for (panel, series, point) in thinner.kept {
            panels[panel][series].points.push(point);
        }
        for ((panel, series), fit) in fits {
            panels[panel][series].trend = fit.trend(self.figure.log_axes());
        }
        if self.form != Form::Dots {
            panels.iter_mut().flatten().try_for_each(|series| self.sort(series))?;
        }
        Ok(panels)
    }

    fn user_colour(&self, value: &Value) -> Option<Colour> {
        self.figure.colours.as_ref()?.get(&value.to_string())
    }

    /// The pens of a panel's series. A lone series takes the pen of a value that all its rows
    /// share.
    fn pens(&self, panel: &[Value]) -> Vec<Pen> {
        let mut columns: Vec<&str> =
            self.series_columns().iter().map(|column| &*column.name).collect();
        let mut rows: Vec<Vec<Value>> = self.series.in_order().into_iter().map(Vec::from).collect();
        let palette = &self.points.palette;
        if let [only] = &mut rows[..] {
            let of_panel = panel.iter().filter(|it| palette.rank(it).is_some()).map(|it| ("", it));
            let constants = self.points.constants.iter().map(|(column, value)| (&**column, value));
            for (column, value) in of_panel.chain(constants) {
                columns.push(column);
                only.push(value.clone());
            }
        }
        let (form, is_crowded) = (self.form, self.is_crowded());
        let user_colours: Vec<_> =
            rows.iter().map(|row| row.iter().find_map(|value| self.user_colour(value))).collect();
        let pens = palette.pens(&SeriesKeys {
            columns: &columns,
            rows: &rows,
            user_colours: &user_colours,
            form,
            is_crowded,
        });
        let finish = |(index, pen): (usize, Pen)| match (
            self.figure.grey == Some(true),
            user_colours[index],
        ) {
            (false, _) => pen,
            (true, Some(_)) if form == Form::Blocks || self.figure.band.is_some() => {
                pen.greyed(index)
            }
            (true, _) => pen.in_grey(index, rows.len(), form, is_crowded),
        };
        pens.into_iter().enumerate().map(finish).collect()
    }

    /// With only one series, a bar or a point takes the colour of its category or name.
    fn point_pen(&self, row: &PointRow) -> Option<Pen> {
        if self.form == Form::Lines || self.series.len() > 1 || self.figure.grey == Some(true) {
            return None;
        }
        let subject = if self.categories[0].is_some() { &row[Role::X] } else { &row[Role::Name] };
        let (user_colours, rank) = (self.user_colour(subject), self.points.palette.rank(subject));
        (user_colours.is_some() || rank.is_some())
            .then(|| Pen::nth(rank.unwrap_or(0)).coloured(user_colours))
    }

    /// `None` if its `x` cannot be drawn. A point that a range clips keeps its coordinates.
    fn point(&self, row: &PointRow) -> Option<Point> {
        let is_drawn = self.omission(row).is_none();
        let coordinate = |axis: usize| match (&self.categories[axis], self.axis_omission(row, axis))
        {
            (Some(names), _) => {
                names.index_of(std::slice::from_ref(&row[AXES[axis]])).map(|index| index as f64)
            }
            (None, None) => row.number(AXES[axis]),
            (None, Some(Omission::OutOfRange)) if is_drawn || self.form == Form::Lines => {
                row.number(AXES[axis])
            }
            (None, Some(_)) => None,
        };
        let (x, y) = (coordinate(0)?, coordinate(1));
        if !is_drawn && (y.is_none() || self.categories[1].is_some()) {
            return Some(Point { x, ..Point::default() });
        }
        let label = match (&row[Role::Text], &row[Role::Name]) {
            (Value::Text(text), _) => Some(self.figure.label_for(text).unwrap_or(text).to_owned()),
            (Value::Empty, Value::Empty) => None,
            (Value::Empty, name)
                if self.figure.text.is_none() && self.drawn_count <= MAX_LABELLED_POINTS =>
            {
                Some(self.category_name(name))
            }
            (number, _) => number.number().map(|number| format_value(number, 2)),
        };
        Some(Point {
            x,
            y,
            band: row.pair(Role::Low, Role::High),
            quartiles: row.pair(Role::Q1, Role::Q3),
            colour_value: row.number(Role::Colour),
            pen: self.point_pen(row),
            label: label.map(Label::required),
            is_hollow: row.number(Role::Hollow).is_some_and(|it| it != 0.0),
            ..Point::default()
        })
    }

    /// Sorts a series, and rejects two values at one `x` if the mark can show only one.
    fn sort(&self, series: &mut Series) -> Result<()> {
        let points = &mut series.points;
        points.sort_by(|a, b| {
            a.x.total_cmp(&b.x).then(a.y.unwrap_or(f64::MAX).total_cmp(&b.y.unwrap_or(f64::MAX)))
        });
        points.dedup();
        // Where `by` says what each point of a line stands for, several may have one `x`.
        if self.form == Form::Lines && self.figure.by.is_some() && self.categories[0].is_none() {
            return Ok(());
        }
        let has_cells = self.categories[1].is_some();
        let clash = |pair: &&[Point]| {
            pair[0].x == pair[1].x
                && pair[1].y.is_some()
                && (!has_cells || pair[0].y == pair[1].y)
                && (self.categories[0].is_some() || self.number_omission(pair[0].x, 0).is_none())
        };
        let Some(pair) = points.windows(2).find(clash) else { return Ok(()) };
        let x = match &self.categories[0] {
            Some(names) => names.in_order()[pair[0].x as usize][0].clone(),
            None => Value::from_f64(pair[0].x),
        };
        Err(self.figure.error(format!(
            "`{}` has several values where `x` is {}; sum them up with mean(…) or median(…), tell \
             them apart with `series` or `panel`, or use mark = \"points\" or \"box\"",
            if has_cells { Role::Colour } else { Role::Y },
            excerpt(&x.to_string())
        )))
    }

    fn axes<'p>(&self, points: impl Iterator<Item = &'p Point> + Clone) -> [Axis; 2] {
        let fits = |number: f64, axis: usize| self.number_omission(number, axis).is_none();
        let shown = points.filter(|point| {
            point.y_values().next().is_some() && (self.categories[0].is_some() || fits(point.x, 0))
        });
        let xs = shown.clone().flat_map(|point| point.edges.unwrap_or([point.x; 2]));
        let ys = shown.flat_map(Point::y_values).filter(|&y| fits(y, 1));
        let infinite = [min_max(xs.clone()), min_max(ys.clone())].map(|span| {
            span.map_or([false; 2], |[low, high]| [low == -f64::INFINITY, high == f64::INFINITY])
        });
        let (xs, mut ys) = (finite_min_max(xs), finite_min_max(ys));
        if infinite[1][1] && self.form.has_height() {
            ys = ys.map(|span| with_headroom(span, self.figure.log_axes()[1]));
        }
        let is_square = self.figure.diagonal == Some(true)
            && self.figure.log_axes()[0] == self.figure.log_axes()[1];
        let both = min_max([xs, ys].into_iter().flatten().flatten());
        [0, 1].map(|axis| Axis {
            label: self.axis_label(axis),
            scale: match &self.categories[axis] {
                Some(names) => Scale::Categories(
                    names.in_order().iter().map(|it| self.category_name(&it[0])).collect(),
                ),
                // Equal axes stay equal.
                None if is_square => Scale::Numbers(NumericScale {
                    has_infinity: [0, 1].map(|end| infinite[0][end] || infinite[1][end]),
                    ..self.numeric_scale(axis, both)
                }),
                None => Scale::Numbers(NumericScale {
                    has_infinity: infinite[axis],
                    ..self.numeric_scale(axis, [xs, ys][axis])
                }),
            },
        })
    }

    fn numeric_scale(&self, axis: usize, span: Option<[f64; 2]>) -> NumericScale {
        let figure = self.figure;
        let (is_log, range) = (figure.log_axes()[axis], figure.ranges()[axis]);
        let mark_reach = if axis == 1 { self.mark.properties().reach } else { &[] };
        let reach = Reach::all([&figure.x_reach, &figure.y_reach][axis]).chain(mark_reach.to_vec());
        let reach: Vec<_> = reach.filter(|&number| !is_log || number > 0.0).collect();
        let span = min_max(span.into_iter().flatten().chain(reach.clone())).unwrap_or([1.0; 2]);
        let roles: &[Role] = if axis == 0 { &[Role::X] } else { &[Role::Y, Role::Low, Role::High] };
        NumericScale {
            span: range.unwrap_or(span),
            is_exact: span.map(|end| range.is_some() || reach.contains(&end)),
            spacing: if !is_log {
                Spacing::Linear
            } else if range.is_none() && span[0] <= 0.0 {
                Spacing::LogFromZero
            } else {
                Spacing::Log
            },
            is_integer: roles.iter().all(|&role| self.is_integer(role)),
            has_infinity: [false; 2],
        }
    }

    fn is_integer(&self, role: Role) -> bool {
        self.table.column(role.name()).is_none_or(|column| column.cell_type == CellType::Integer)
    }

    fn colour_scale<'p>(&self, points: impl Iterator<Item = &'p Point>) -> ColourScale {
        let figure = self.figure;
        let is_log = figure.log == Some(Log::Colour);
        let values =
            points.filter_map(|point| point.colour_value).chain(Reach::all(&figure.colour_reach));
        let name = |index: usize| {
            let name = figure.zero.as_ref()?.get(index)?;
            Some(figure.label_for(name).unwrap_or(name).to_owned())
        };
        let [low, high] =
            finite_min_max(values.filter(|&value| !is_log || value > 0.0)).unwrap_or([1.0; 2]);
        let reach = high.max(-low);
        ColourScale {
            label: self.scale_label(Role::Colour, is_log),
            scale: NumericScale {
                span: if low < 0.0 && high > 0.0 { [-reach, reach] } else { [low, high] },
                is_exact: [true; 2],
                spacing: if is_log { Spacing::Log } else { Spacing::Linear },
                is_integer: self.is_integer(Role::Colour),
                has_infinity: [false; 2],
            },
            zero_label: name(0),
            nonzero_label: name(1),
        }
    }

    /// Whether both `x` and the points' labels are text.
    pub fn has_labelled_categories(&self) -> bool {
        is_text(self.table, Role::Text) && is_text(self.table, Role::X)
    }
}

/// So that a bar that reaches infinity is plainly the longest.
fn with_headroom([low, high]: [f64; 2], is_log: bool) -> [f64; 2] {
    [low, if is_log { high * 3.0 } else { high + 0.3 * (high - low).max(high.abs()) }]
}

/// Stacks each series on those before it. Negative values stack downward.
fn stack(series_list: &mut [Series]) {
    let mut heights = HashMap::new();
    for point in series_list.iter_mut().flat_map(|series| &mut series.points) {
        let y = point.y.unwrap_or(0.0);
        let height = heights.entry((point.x.to_bits(), y < 0.0)).or_insert(0.0);
        point.base = std::mem::replace(height, *height + y);
    }
}

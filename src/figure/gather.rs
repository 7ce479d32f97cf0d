//! From a figure's points to a chart.

use super::chart::{Axis, Chart, Colours, Numbers, Panel, Point, Scale, Series, Spacing, span_of};
use super::draw::style::{Colour, Pen};
use super::spec::Mark;
use super::survey::{LeftOut, Row, Survey, each_row, strategy_of};
use super::thinning::{MOST_UNTHINNED, Thinner};
use crate::failure::Result;
use crate::store::CellType;
use crate::table::Value;
use crate::text::typed::excerpt;
use crate::text::words::grouped;

const MOST_PANELS: usize = 100;
/// Of bars, boxes or cells. A cell takes about 100 bytes.
const MOST_SHAPES: u64 = 15_000;

impl Survey<'_> {
    /// `strategy` is that of all the points, if they have just one.
    pub fn chart(&self, strategy: Option<&str>) -> Result<Chart> {
        self.check_counts()?;
        let only = strategy.map(|name| Value::Text(name.to_owned()));
        let groups = self.series.in_order();
        let blanks = |panel: &&[Value]| {
            let only = panel.iter().find(|value| strategy_of(value).is_some()).or(only.as_ref());
            let blank = |(place, values): (usize, &&[Value])| Series {
                label: self.series_name(values),
                pen: self.pen(place, &groups, only),
                points: Vec::new(),
            };
            Vec::from_iter(groups.iter().enumerate().map(blank))
        };
        let mut panels = Vec::from_iter(self.panels.in_order().iter().map(blanks));
        let [width, height] = self.figure.size.unwrap_or_default().millimetres();
        let mut thinner = Thinner::new(self, width / height);
        each_row(self.table, |row| {
            let places = self.panels.of(&row.panel).zip(self.series.of(&row.series));
            if let Some(((panel, series), point)) = places.zip(self.point(row)) {
                thinner.add((panel, series, point));
            }
            Ok(())
        })?;
        thinner
            .kept
            .into_iter()
            .for_each(|(panel, series, point)| panels[panel][series].points.push(point));
        for series in panels.iter_mut().flatten() {
            self.order(series)?;
        }
        if self.mark == Mark::Histogram {
            self.set_edges(&mut panels);
        }
        let points = || panels.iter().flatten().flat_map(|series| &series.points);
        let [x, y] = self.axes(points());
        let panel = |(values, series): (&[Value], &Vec<Series>)| {
            let own = series.iter().flat_map(|series| &series.points);
            let y = if self.figure.extras.has_own_heights {
                self.axes(own)[1].clone()
            } else {
                y.clone()
            };
            Panel {
                title: self.panel_name(values),
                x: x.clone(),
                y,
                series: series.clone(),
                backdrop: Vec::new(),
            }
        };
        let [title, subtitle] = self.headings();
        let all = [&self.panels, &self.series]
            .into_iter()
            .chain(&self.names[0])
            .flat_map(|it| it.in_order().concat());
        let strategies = Vec::from_iter(
            all.chain(only.clone()).filter_map(|it| Some(strategy_of(&it)?.to_string())),
        );
        Ok(Chart {
            title,
            subtitle,
            notes: self.notes(&strategies),
            mark: self.mark,
            panels: self.panels.in_order().into_iter().zip(&panels).map(panel).collect(),
            across: None,
            has_diagonal: self.figure.diagonal == Some(true),
            is_stacked: self.figure.extras.is_stacked,
            is_cloud: self.is_cloud(),
            is_thinned: self.drawn > MOST_UNTHINNED && (points().count() as u64) < self.drawn,
            is_grey: self.figure.grey == Some(true),
            colours: (self.mark == Mark::Heat).then(|| self.colours(points())),
            may_shorten: self.figure.is_built_in(),
        })
    }

    fn is_cloud(&self) -> bool {
        self.mark == Mark::Points && self.drawn > MOST_UNTHINNED
    }

    /// Refuses what a reader could not tell apart. A built-in chart is arranged so that they can.
    fn check_counts(&self) -> Result<()> {
        let most_series = match (self.mark, self.figure.grey == Some(true)) {
            (Mark::Line, false) => 48,
            (Mark::Points, true) if self.is_cloud() => 3,
            (Mark::Bars | Mark::Box | Mark::Histogram, true) => 5,
            _ => 12,
        };
        let has_shapes = !matches!(self.mark, Mark::Line | Mark::Points);
        let cause = match (self.series.len(), self.panels.len()) {
            _ if self.figure.is_built_in() && self.figure.like.is_none() => return Ok(()),
            (series, _) if series > most_series && !self.figure.is_built_in() => format!(
                "it has {} series, and a reader could tell only {most_series} apart; keep fewer with \
                 `where`, move one column to `panel`, or pool them with series = []",
                grouped(series)
            ),
            (_, panels @ MOST_PANELS..) => format!(
                "it has {} panels; keep fewer with `where`, or use bin(x, 10)",
                grouped(panels)
            ),
            _ if has_shapes && self.drawn > MOST_SHAPES => format!(
                "it has {} bars, boxes or cells, and {} fit; sum them up with mean(…) and bin(x, 10), or use mark = \"points\"",
                grouped(self.drawn),
                grouped(MOST_SHAPES)
            ),
            _ => return Ok(()),
        };
        Err(self.figure.fail(cause))
    }

    fn given_colour(&self, value: &Value) -> Option<Colour> {
        let mut colours = self.figure.extras.colours.iter();
        colours.find(|(name, _)| *name == value.to_string()).map(|&(_, colour)| colour)
    }

    /// A strategy keeps its colour and marker, and any other column sets its dashes or its tint.
    fn pen(&self, place: usize, groups: &[&[Value]], only: Option<&Value>) -> Pen {
        let strategy = |values: &[Value]| values.iter().find_map(strategy_of);
        let own =
            strategy(groups[place]).or(only.filter(|_| groups.len() == 1).and_then(strategy_of));
        let rest = |values: &&[Value]| {
            Vec::from_iter(values.iter().filter(|it| strategy_of(it).is_none()).cloned())
        };
        let mut others = Vec::from_iter(groups.iter().map(rest));
        others.sort();
        others.dedup();
        let variant = others.partition_point(|other| *other < rest(&groups[place]));
        let mut pen = match own.filter(|_| others.len() <= 4) {
            Some(strategy) => Pen::numbered(strategy as usize).variant(variant, self.mark),
            None => Pen::numbered(place),
        };
        let given = groups[place].iter().find_map(|value| self.given_colour(value));
        pen.colour = given.unwrap_or(pen.colour);
        match (self.figure.grey == Some(true), given) {
            (true, Some(_)) => pen.greyed(),
            (true, None) => pen.in_grey(place, groups.len(), self.mark, self.is_cloud()),
            (false, _) => pen,
        }
    }

    /// `None` if it has no place along `x`.
    fn point(&self, row: &Row) -> Option<Point> {
        let coordinate = |axis: usize, column| match &self.names[axis] {
            _ if self.fault(row, axis).is_some() => None,
            Some(names) => {
                names.of(std::slice::from_ref(row.get(column))).map(|place| place as f64)
            }
            None => row.number(column),
        };
        let y = coordinate(1, "y");
        let is_band_alone = self.figure.is_built_in() && row.number("y").is_none();
        let x = row.get("x");
        // Bars and boxes of one series take the colour of what each is about.
        let pen = (self.names[0].is_some()
            && self.mark != Mark::Line
            && self.series.len() == 1
            && self.figure.grey != Some(true))
        .then(|| {
            self.given_colour(x)
                .map(|colour| Pen::numbered(0).coloured(colour))
                .or(strategy_of(x).map(|it| Pen::numbered(it as usize)))
        });
        Some(Point {
            x: coordinate(0, "x")?,
            y,
            band: row.pair(["low", "high"]).filter(|_| y.is_some() || is_band_alone),
            beyond: row.number("y").filter(|_| self.fault(row, 1) == Some(LeftOut::OutOfRange)),
            quartiles: row.pair(["q1", "q3"]).filter(|_| y.is_some()),
            shade: row.number("colour"),
            pen: pen.flatten(),
            text: Some(row.get("text").to_string()).filter(|text| !text.is_empty()),
            is_hollow: row.number("hollow").is_some_and(|it| it != 0.0),
            ..Point::default()
        })
    }

    /// Sorts a series, and refuses two values where the mark has room for one.
    fn order(&self, series: &mut Series) -> Result<()> {
        if self.mark == Mark::Points {
            return Ok(());
        }
        let points = &mut series.points;
        points.sort_by(|a, b| {
            a.x.total_cmp(&b.x).then(a.y.unwrap_or(f64::MAX).total_cmp(&b.y.unwrap_or(f64::MAX)))
        });
        points.dedup();
        let clash = |pair: &&[Point]| {
            pair[0].x == pair[1].x
                && pair[1].y.is_some()
                && (self.mark != Mark::Heat || pair[0].y == pair[1].y)
        };
        let Some(pair) = points.windows(2).find(clash).filter(|_| !self.figure.is_built_in())
        else {
            return Ok(());
        };
        let x = match &self.names[0] {
            Some(names) => names.in_order()[pair[0].x as usize][0].clone(),
            None => Value::of_number(pair[0].x),
        };
        let key = if self.mark == Mark::Heat { "colour" } else { "y" };
        Err(self.figure.fail(format!(
            "`{key}` has several values where `x` is {}; sum them up with mean(…) or median(…), tell \
             them apart with `series` or `panel`, or use mark = \"points\" or \"box\"",
            excerpt(&x.to_string())
        )))
    }

    /// A histogram's bins are as wide as the least gap between two.
    fn set_edges(&self, panels: &mut [Vec<Series>]) {
        let is_log = self.figure.logs()[0];
        let along = |x: f64| if is_log { libm::log10(x) } else { x };
        let mut all = Vec::from_iter(
            panels.iter().flatten().flat_map(|it| &it.points).map(|point| along(point.x)),
        );
        all.sort_by(f64::total_cmp);
        all.dedup();
        let width = all.windows(2).map(|pair| pair[1] - pair[0]).reduce(f64::min).unwrap_or(1.0);
        let widest = self.figure.extras.x_reach.map_or(width, |[low, high]| (high - low) / 10.0);
        for panel in panels {
            let mut heights = std::collections::HashMap::new();
            for point in panel.iter_mut().flat_map(|series| &mut series.points) {
                let edges = [-0.5, 0.5].map(|side| along(point.x) + side * width.min(widest));
                point.edges =
                    Some(edges.map(|edge| if is_log { libm::pow(10.0, edge) } else { edge }));
                if self.figure.extras.is_stacked && !self.figure.logs()[1] {
                    let height = heights.entry(point.x.to_bits()).or_insert(0.0);
                    point.base = std::mem::replace(height, *height + point.y.unwrap_or(0.0));
                }
            }
        }
    }

    fn axes<'p>(&self, points: impl Iterator<Item = &'p Point> + Clone) -> [Axis; 2] {
        let shown = points.filter(|point| point.y.is_some() || point.band.is_some());
        let xs = span_of(shown.clone().flat_map(|point| point.edges.unwrap_or([point.x; 2])));
        let ys = span_of(shown.flat_map(Point::heights).filter(|&y| self.fault_of(y, 1).is_none()));
        let is_square =
            self.figure.diagonal == Some(true) && self.figure.logs()[0] == self.figure.logs()[1];
        let both = span_of([xs, ys].into_iter().flatten().flatten());
        [0, 1].map(|axis| Axis {
            label: self.axis_label(axis),
            scale: match &self.names[axis] {
                Some(names) => {
                    Scale::Names(names.in_order().iter().map(|it| self.name(&it[0])).collect())
                }
                None => Scale::Numbers(
                    self.numbers(axis, if is_square { both } else { [xs, ys][axis] }),
                ),
            },
        })
    }

    fn numbers(&self, axis: usize, span: Option<[f64; 2]>) -> Numbers {
        let figure = self.figure;
        let is_log = figure.logs()[axis];
        let range = [figure.x_range, figure.y_range][axis];
        let stands_on_zero = axis == 1 && matches!(self.mark, Mark::Bars | Mark::Histogram);
        let reach = [figure.extras.x_reach, figure.extras.y_reach][axis]
            .or(stands_on_zero.then_some([0.0; 2]));
        let reach = reach.filter(|_| !is_log);
        let span = span_of([span, reach].into_iter().flatten().flatten()).unwrap_or([1.0; 2]);
        let is_whole =
            |name: &&str| self.table.column(name).is_none_or(|it| it.cell_type == CellType::Whole);
        Numbers {
            span: range.map_or(span, |range| range.0),
            is_exact: [0, 1]
                .map(|end| range.is_some() || reach.is_some_and(|reach| reach[end] == span[end])),
            spacing: match is_log {
                true if range.is_none() && span[0] <= 0.0 => Spacing::LogFromZero,
                true => Spacing::Log,
                false => Spacing::Even,
            },
            is_whole: [&["x"][..], &["y", "low", "high"]][axis].iter().all(is_whole),
        }
    }

    fn colours<'p>(&self, points: impl Iterator<Item = &'p Point>) -> Colours {
        let extras = &self.figure.extras;
        let values =
            points.filter_map(|point| point.shade).chain(extras.colour_reach.into_iter().flatten());
        let label = |usual: &str| self.figure.label_for(usual).unwrap_or(usual).to_owned();
        Colours {
            label: self.colour_label(),
            span: span_of(values).unwrap_or_default(),
            is_whole: self.table.column("colour").is_some_and(|it| it.cell_type == CellType::Whole),
            zero_label: extras.zero_label.map(label),
            full_label: extras.full_label.map(label),
        }
    }
}

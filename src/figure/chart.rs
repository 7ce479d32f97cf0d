//! A chart as plain data, ready to be laid out at any size.

use std::sync::Arc;

use super::marks::{Form, Mark};
use super::page::Page;
use super::style::{BACKDROP, Colour, LIGHT_BLUE, Pen, SOFT_INK, WHITE, heat_colour};

#[derive(Clone)]
pub struct Chart {
    pub title: String,
    pub subtitle: String,
    /// The heading that the series' short labels omit.
    pub legend_title: String,
    /// The most important first.
    pub notes: Vec<Note>,
    /// How many of the notes are drawn in the picture. A report prints the rest beneath it.
    pub footnotes: usize,
    pub mark: Mark,
    pub page: Page,
    /// Row by row.
    pub panels: Vec<Panel>,
    /// Panels per row. `None` leaves the choice to the layout.
    pub grid_columns: Option<usize>,
    /// Whether `x` has an order, so that a line may join its values.
    pub is_ordered: bool,
    pub is_stacked: bool,
    /// Whether each bar has a text label, which makes the bars horizontal.
    pub has_labelled_bars: bool,
    /// Whether it has too many points to mark each.
    pub is_crowded: bool,
    /// Whether hidden points were dropped by `thinning`.
    pub is_thinned: bool,
    /// What a hollow point means.
    pub hollow_label: String,
    pub colour_scale: Option<ColourScale>,
}

#[derive(Clone)]
pub struct Note {
    pub text: String,
    pub topic: NoteTopic,
}

/// What a note explains, so that a workbook's chart can omit notes on features that it lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoteTopic {
    Numbers,
    Bands,
    Panels,
}

impl NoteTopic {
    pub fn note(self, text: impl Into<String>) -> Note {
        Note { text: text.into(), topic: self }
    }
}

#[derive(Clone)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// If the lines were split into panels: all of them, to draw in grey behind this panel's line.
    pub backdrop: Option<Arc<[Series]>>,
    pub guides: Vec<Series>,
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    /// The label without the legend's title.
    pub short_label: String,
    pub pen: Pen,
    /// For a line, sorted by `x`.
    pub points: Vec<Point>,
    pub trend: Option<Trend>,
}

/// A fitted line, which is straight on the page.
#[derive(Clone)]
pub struct Trend {
    pub ends: [Point; 2],
    /// Its slope, and how well it fits.
    pub description: String,
}

/// On a categorical axis, a coordinate is the category's index. A coordinate may be out of range,
/// or infinite.
#[derive(Clone, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    /// `None` is a gap in a line.
    pub y: Option<f64>,
    /// For a histogram, where its bar starts and ends.
    pub edges: Option<[f64; 2]>,
    /// Where a stacked bar starts.
    pub base: f64,
    pub band: Option<[f64; 2]>,
    pub quartiles: Option<[f64; 2]>,
    /// The value of a heat map's cell.
    pub colour_value: Option<f64>,
    /// Overrides the series' pen.
    pub pen: Option<Pen>,
    pub label: Option<Label>,
    pub is_hollow: bool,
}

/// The text drawn at a point.
#[derive(Clone, PartialEq)]
pub struct Label {
    pub text: String,
    /// A required label that does not fit causes a warning. Others are dropped silently.
    pub is_required: bool,
}

impl Label {
    pub fn required(words: String) -> Self {
        Self { text: words, is_required: true }
    }

    pub fn optional(words: String) -> Self {
        Self { text: words, is_required: false }
    }
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y: Some(y), ..Self::default() }
    }

    pub fn top(&self) -> Option<f64> {
        self.y.map(|y| y + self.base)
    }

    pub fn has_infinity(&self) -> bool {
        self.y_values().chain([self.x]).chain(self.colour_value).any(f64::is_infinite)
    }

    /// Every value that the `y` axis must reach.
    pub fn y_values(&self) -> impl Iterator<Item = f64> + Clone + use<> {
        self.top().into_iter().chain([self.band, self.quartiles].into_iter().flatten().flatten())
    }
}

#[derive(Clone, PartialEq)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
}

#[derive(Clone, PartialEq)]
pub enum Scale {
    Numbers(NumericScale),
    /// The labels of the positions 0, 1, 2, … On a vertical axis they run from the top down.
    Categories(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct NumericScale {
    pub span: [f64; 2],
    /// Whether the axis stops right at that end of the span, with no margin.
    pub is_exact: [bool; 2],
    pub spacing: Spacing,
    /// Whether ticks must be integers.
    pub is_integer: bool,
    /// Whether a strip beyond that end of the span stands for infinity.
    pub has_infinity: [bool; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Linear,
    Log,
    /// Logarithmic from 1 upward, with a step below it for 0.
    LogFromZero,
}

impl Axis {
    pub fn categories(&self) -> Option<&[String]> {
        if let Scale::Categories(names) = &self.scale { Some(names) } else { None }
    }

    /// The categories as numbers, if they all are.
    pub fn numeric_categories(&self) -> Option<Vec<f64>> {
        parse_numbers(self.categories()?)
    }

    pub fn is_log(&self) -> bool {
        matches!(self.scale, Scale::Numbers(numbers) if numbers.spacing != Spacing::Linear)
    }

    /// The minimum and maximum coordinate that it is sure to show.
    pub fn span(&self) -> [f64; 2] {
        match &self.scale {
            Scale::Numbers(numbers) => numbers.span,
            Scale::Categories(names) => [-0.5, names.len() as f64 - 0.5],
        }
    }

    /// Whether a point with this coordinate is drawn: on the scale, or in its strip for infinity.
    pub fn shows(&self, value: f64) -> bool {
        value.is_infinite() || self.contains(value)
    }

    pub fn contains(&self, value: f64) -> bool {
        let [low, high] = self.span();
        // Shares that add up to 100 may pass it by a rounding error.
        let slack = if self.is_log() { 0.0 } else { (high - low) * 1e-9 };
        (low - slack..=high + slack).contains(&value)
    }
}

pub fn parse_numbers(names: &[String]) -> Option<Vec<f64>> {
    let non_empty = names.iter().filter(|name| !name.is_empty());
    non_empty
        .map(|name| name.replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite()))
        .collect()
}

/// What a heat map's colours mean.
#[derive(Clone)]
pub struct ColourScale {
    pub label: String,
    /// If it spans both signs, it is centred on 0.
    pub scale: NumericScale,
    /// The legend's entry for cells of 0, which are then left white.
    pub zero_label: Option<String>,
    /// The legend's entry for all other cells, which then share one colour.
    pub nonzero_label: Option<String>,
}

impl ColourScale {
    /// The colour at a `fraction` of the scale, from 0 to 1.
    pub fn colour_at(&self, fraction: f64, is_grey: bool) -> Colour {
        let [low, high] = self.scale.span;
        heat_colour(fraction, low < 0.0 && high > 0.0, is_grey)
    }

    pub fn colour(&self, value: f64, is_grey: bool) -> Colour {
        let along = |value| to_axis_space(value, self.scale.spacing == Spacing::Log);
        let [low, high] = self.scale.span.map(along);
        match &self.nonzero_label {
            _ if value == 0.0 && self.zero_label.is_some() => WHITE,
            _ if value.is_infinite() => {
                if is_grey {
                    Colour(0, 0, 0)
                } else {
                    SOFT_INK
                }
            }
            Some(_) if is_grey => BACKDROP,
            Some(_) => LIGHT_BLUE,
            None if high > low => self.colour_at((along(value) - low) / (high - low), is_grey),
            None => self.colour_at(0.5, is_grey),
        }
    }
}

impl Chart {
    pub fn form(&self) -> Form {
        self.mark.form(self.is_stacked)
    }

    /// The panels, with any that were split by line merged again.
    pub fn merged_panels(&self) -> Vec<Panel> {
        let share_backdrop = |a: &Panel, b: &Panel| match (&a.backdrop, &b.backdrop) {
            (Some(a), Some(b)) => Arc::ptr_eq(a, b),
            _ => false,
        };
        let merge = |parts: &[Panel]| match &parts[0].backdrop {
            Some(all) => Panel { title: String::new(), series: all.to_vec(), ..parts[0].clone() },
            None => parts[0].clone(),
        };
        self.panels.chunk_by(share_backdrop).map(merge).collect()
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.panels.iter().flat_map(Panel::points)
    }

    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        self.panels.iter_mut().flat_map(Panel::points_mut)
    }

    /// Whether to label the points with their values by default. Only small charts on slides do.
    pub fn has_room_for_values(&self, max_points: usize) -> bool {
        self.page.is_slide() && self.panels.len() <= 3 && self.points().count() <= max_points
    }
}

impl Panel {
    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.series.iter().flat_map(|series| &series.points)
    }

    pub fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        self.series.iter_mut().flat_map(|series| &mut series.points)
    }
}

impl Series {
    pub fn new(label: String, pen: Pen, points: Vec<Point>) -> Self {
        Self { short_label: label.clone(), label, pen, points, trend: None }
    }

    pub fn rename(&mut self, new: impl Fn(&str) -> String) {
        (self.label, self.short_label) = (new(&self.label), new(&self.short_label));
    }

    /// Whether it is a band with no line.
    pub fn is_band(&self) -> bool {
        self.points.iter().all(|point| point.y.is_none())
            && self.points.iter().any(|point| point.band.is_some())
    }
}

pub fn finite_min_max(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    min_max(values.into_iter().filter(|value| value.is_finite()))
}

pub fn min_max(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    values.into_iter().map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Applies an axis's logarithm, if it has one.
pub fn to_axis_space(value: f64, is_log: bool) -> f64 {
    if is_log { libm::log10(value.max(f64::MIN_POSITIVE)) } else { value }
}

/// The inverse of [`to_axis_space`].
pub fn from_axis_space(position: f64, is_log: bool) -> f64 {
    if is_log { libm::pow(10.0, position) } else { position }
}

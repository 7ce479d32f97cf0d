//! A chart as plain data, ready to be laid out at any size.

use super::draw::style::Pen;
use super::spec::Mark;

#[derive(Clone)]
pub struct Chart {
    pub title: String,
    pub subtitle: String,
    pub notes: Vec<String>,
    pub mark: Mark,
    /// Row by row.
    pub panels: Vec<Panel>,
    /// How many stand side by side, unless that is up to the page.
    pub across: Option<usize>,
    pub has_diagonal: bool,
    pub is_stacked: bool,
    /// Whether its points are too many for markers.
    pub is_cloud: bool,
    /// Whether points that others hide were dropped.
    pub is_thinned: bool,
    pub is_grey: bool,
    pub colours: Option<Colours>,
    /// Whether long names may be cut short or thinned out, as nobody chose them for this chart.
    pub may_shorten: bool,
}

#[derive(Clone)]
pub struct Panel {
    pub title: String,
    pub x: Axis,
    pub y: Axis,
    pub series: Vec<Series>,
    /// Grey lines behind the others, to compare them with.
    pub backdrop: Vec<Series>,
}

#[derive(Clone)]
pub struct Series {
    pub label: String,
    pub pen: Pen,
    /// Lines have them from left to right.
    pub points: Vec<Point>,
}

/// Over names, a coordinate is the place of its name.
#[derive(Clone, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    /// A line breaks where there is none.
    pub y: Option<f64>,
    /// In place of a `y` that is outside the range: a line runs towards it as far as the edge.
    pub beyond: Option<f64>,
    /// For a histogram, where its bar starts and ends.
    pub edges: Option<[f64; 2]>,
    /// What a stacked bar stands on.
    pub base: f64,
    pub band: Option<[f64; 2]>,
    pub quartiles: Option<[f64; 2]>,
    /// The value of a heat map's cell.
    pub shade: Option<f64>,
    /// A pen to use in place of the series' own.
    pub pen: Option<Pen>,
    /// `#` stands for its value.
    pub text: Option<String>,
    pub is_hollow: bool,
}

impl Point {
    /// Every value that the `y` axis must reach.
    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.y
            .map(|y| y + self.base)
            .into_iter()
            .chain([self.band, self.quartiles].into_iter().flatten().flatten())
    }
}

#[derive(Clone, PartialEq)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
}

#[derive(Clone, PartialEq)]
pub enum Scale {
    Numbers(Numbers),
    /// For the places 0, 1, 2, …; on an upright axis, from the top down.
    Names(Vec<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Numbers {
    pub span: [f64; 2],
    /// Whether the axis stops right at that end of the span, with no margin.
    pub is_exact: [bool; 2],
    pub spacing: Spacing,
    /// Whether only whole numbers make sense as ticks.
    pub is_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    Even,
    Log,
    /// Logarithmic from 1 upward, with a step below it for 0.
    LogFromZero,
}

impl Axis {
    pub fn names(&self) -> Option<&[String]> {
        if let Scale::Names(names) = &self.scale { Some(names) } else { None }
    }

    pub fn is_log(&self) -> bool {
        matches!(self.scale, Scale::Numbers(numbers) if numbers.spacing != Spacing::Even)
    }
}

/// What a heat map's colours mean.
#[derive(Clone)]
pub struct Colours {
    pub label: String,
    /// The values of the palest colour and of the darkest.
    pub span: [f64; 2],
    pub is_whole: bool,
    /// What a cell of 0 means, which then has no colour.
    pub zero_label: Option<String>,
    /// What all other cells mean, if they are alike.
    pub full_label: Option<String>,
}

impl Chart {
    /// The panels, with lines that were given a panel each put back into one.
    pub fn whole_panels(&self) -> Vec<Panel> {
        match self.panels.first().filter(|first| !first.backdrop.is_empty()) {
            Some(first) => vec![Panel {
                title: String::new(),
                series: first.backdrop.clone(),
                ..first.clone()
            }],
            None => self.panels.clone(),
        }
    }

    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.panels.iter().flat_map(Panel::points)
    }
}

impl Panel {
    pub fn points(&self) -> impl Iterator<Item = &Point> + Clone {
        self.series.iter().flat_map(|series| &series.points)
    }
}

/// The least and the greatest.
pub fn span_of(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    values.into_iter().map(|it| [it; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

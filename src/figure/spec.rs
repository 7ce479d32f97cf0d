//! A figure: what to draw from which table, and in what words and size.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Colour;
use crate::failure::{Failure, Result};
use crate::store::{ChartFormat, ChartSize, Output, OwnRecord};
use crate::table::{Labels, Question, Table, Written};
use crate::text::named::named_enum;

/// Where the user's own figures go.
pub const FOLDER: &str = "figures";

named_enum! {
    pub enum Mark {
        Line = "line",
        Bars = "bars",
        Points = "points",
        Histogram = "histogram",
        Box = "box",
        Heat = "heat",
    }
}

named_enum! {
    /// Which axes are logarithmic.
    pub enum Log {
        X = "x",
        Y = "y",
        Both = "xy",
        Neither = "none",
    }
}

impl Log {
    pub fn of(x: bool, y: bool) -> Option<Self> {
        [[None, Some(Self::Y)], [Some(Self::X), Some(Self::Both)]][usize::from(x)][usize::from(y)]
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Notes {
    /// Whether to show the usual ones.
    Usual(bool),
    Own(Vec<String>),
}

/// The low end and the high. Stored as text, since the journal's JSON would not give a float back.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "[String; 2]", try_from = "[String; 2]")]
pub struct Range(pub [f64; 2]);

impl From<Range> for [String; 2] {
    fn from(range: Range) -> Self {
        range.0.map(|end| end.to_string())
    }
}

impl TryFrom<[String; 2]> for Range {
    type Error = &'static str;

    fn try_from(ends: [String; 2]) -> std::result::Result<Self, Self::Error> {
        match ends.map(|end| end.replace('_', "").parse::<f64>().ok().filter(|it| it.abs() < 1e300))
        {
            [Some(low), Some(high)] if low < high => Ok(Self([low, high])),
            _ => Err("give a low number and then a higher one, such as [0, 100]"),
        }
    }
}

/// A field is `None` where the config does not give its key.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Figure {
    #[serde(skip)]
    pub name: String,
    /// What its errors start with.
    #[serde(skip)]
    pub place: String,
    /// The path of the built-in chart that it starts from.
    pub like: Option<Written>,
    pub from: Option<Vec<Written>>,
    #[serde(rename = "where")]
    pub filter: Option<Written>,
    pub x: Option<Written>,
    pub y: Option<Written>,
    pub colour: Option<Written>,
    /// Two expressions, or none.
    pub band: Option<Vec<Written>>,
    pub by: Option<Vec<Written>>,
    pub series: Option<Vec<Written>>,
    pub panel: Option<Vec<Written>>,
    pub mark: Option<Mark>,
    pub log: Option<Log>,
    pub x_range: Option<Range>,
    pub y_range: Option<Range>,
    pub diagonal: Option<bool>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub x_label: Option<String>,
    pub y_label: Option<String>,
    pub labels: Option<Labels>,
    pub notes: Option<Notes>,
    pub size: Option<ChartSize>,
    pub grey: Option<bool>,
    pub formats: Option<Vec<ChartFormat>>,
    #[serde(skip)]
    pub extras: Extras,
}

/// What a built-in chart reads in place of `from`.
#[derive(Clone)]
pub enum Rows {
    Sql(String),
    Prepared(Table),
}

type NotesFor = dyn Fn(&[String]) -> Vec<String> + Send + Sync;

/// What only a built-in chart has, since no key says it.
#[derive(Clone, Default)]
pub struct Extras {
    pub rows: Option<Rows>,
    /// Its usual words, which the keys replace and a paper leaves out.
    pub title: String,
    pub subtitle: String,
    pub notes: Vec<String>,
    /// Further notes, given the strategies that are left after `where`.
    pub notes_for: Option<Arc<NotesFor>>,
    pub labels: Labels,
    /// What to write at a bar or in a cell. `#` stands for its value.
    pub text: Option<Written>,
    /// The points to draw hollow, and the note that says why.
    pub hollow: Option<(Written, &'static str)>,
    /// What `x`, `y` and the colours cover at least.
    pub x_reach: Option<[f64; 2]>,
    pub y_reach: Option<[f64; 2]>,
    pub colour_reach: Option<[f64; 2]>,
    /// By the value of a series, or of `x`.
    pub colours: Vec<(String, Colour)>,
    /// A percentage to draw in panels of its own, beneath those of `y`.
    pub beneath: Option<Written>,
    /// Whether the panels stand one above the other, each with a scale of its own.
    pub has_own_heights: bool,
    /// Whether a histogram's series stand on each other.
    pub is_stacked: bool,
    /// More values of `x` than this go on in another panel.
    pub fold: Option<usize>,
    /// What a cell of 0 means, which then has no colour.
    pub zero_label: Option<&'static str>,
    /// What all other cells mean, if they are alike.
    pub full_label: Option<&'static str>,
}

impl Figure {
    pub fn of_record(record: &OwnRecord) -> Result<Self> {
        let (name, place) = (record.name.clone(), format!("figure.{}", record.name));
        Ok(Self { name, place, ..record.settings()? })
    }

    /// A built-in chart with this figure's keys in place of its own.
    pub fn over(&self, model: Self) -> Self {
        let (own, mut extras) = (self.clone(), model.extras);
        // What the model says about its points would not be true of others.
        if [&own.x, &own.y, &own.colour].iter().any(|key| key.is_some()) {
            let Extras { rows, subtitle, labels, .. } = extras;
            extras = Extras { rows, subtitle, labels, ..Extras::default() };
        }
        macro_rules! merged {
            ($($key:ident)+) => { Self { $($key: own.$key.or(model.$key),)+ extras, ..own } };
        }
        let x_label = own.x_label.clone().or(model.x_label.filter(|_| own.x.is_none()));
        Self { x_label, ..merged!(x y colour band by series panel mark log diagonal) }
    }

    /// With `[output]`'s settings where it has none of its own.
    pub fn within(self, output: &Output) -> Self {
        Self {
            size: self.size.or(output.size),
            grey: self.grey.or(output.grey),
            formats: self.formats.or_else(|| Some(output.charts.clone())),
            ..self
        }
    }

    /// The names of all the tables that it reads, and perhaps some other words.
    pub fn sources(&self) -> Vec<String> {
        let from = self.from.iter().flatten().chain(&self.like).cloned().collect();
        let single = [&self.filter, &self.x, &self.y, &self.colour].into_iter().flatten();
        let lists = [&self.band, &self.by, &self.series, &self.panel].into_iter().flatten();
        let show = single.chain(lists.flatten()).cloned().collect();
        Question { from, show, ..Question::default() }.sources()
    }

    pub fn is_built_in(&self) -> bool {
        self.extras.rows.is_some()
    }

    /// Whether `x` is logarithmic, and whether `y` is.
    pub(super) fn logs(&self) -> [bool; 2] {
        [Log::X, Log::Y].map(|axis| self.log.is_some_and(|log| log == axis || log == Log::Both))
    }

    pub(super) fn fail(&self, message: impl std::fmt::Display) -> Failure {
        Failure::at(&self.place, message)
    }
}

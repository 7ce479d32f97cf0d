//! The marks: the shapes that a figure's points take. Each is one file, and is listed in [`ALL`].

mod bars;
mod boxes;
mod cumulative;
mod heat;
mod histogram;
mod line;
mod points;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::chart::{Chart, Series};
use super::draw::area::Area;
use super::draw::canvas::Canvas;
use super::draw::frame::Frame;
use super::keys::Figure;
use super::terms::{Role, Terms};
use crate::failure::Result;
use crate::table::Table;
use crate::text::named::Named;

pub const LINE: &dyn Mark = &line::Line;
pub const BARS: &dyn Mark = &bars::Bars;
pub const POINTS: &dyn Mark = &points::Scatter;
pub const HISTOGRAM: &dyn Mark = &histogram::Histogram;
pub const BOXES: &dyn Mark = &boxes::Boxes;
pub const HEAT: &dyn Mark = &heat::Heat;

pub const ALL: &[&dyn Mark] =
    &[LINE, BARS, POINTS, HISTOGRAM, BOXES, HEAT, &cumulative::Cumulative];

/// The methods are in the order in which a figure needs them.
pub trait Mark: Sync {
    fn nature(&self) -> Nature;

    fn form(&self, is_stacked: bool) -> Form;

    /// Completes what SQL is asked for. Usually a figure without `y` counts its rows.
    fn read(&self, terms: &mut Terms) -> Result<()> {
        let count = terms.count()?;
        terms.roles.entry(Role::Y).or_insert(count);
        Ok(())
    }

    /// From SQL's answer to the rows of the figure's CSV file.
    fn sum_up(&self, _: &Terms, answer: Table) -> Result<Table> {
        Ok(answer)
    }

    /// Settles how far the points of each panel's series reach, before the axes are chosen.
    fn spread(&self, _: &Figure, _panels: &mut [Vec<Series>]) {}

    /// Gives the points any words that the figure has not.
    fn label(&self, _: &mut Chart) {}

    fn band_note(&self, low: &str, high: &str) -> String {
        format!("A whisker runs from {low} to {high}.")
    }

    fn draw(&self, canvas: &mut Canvas, frame: &Frame);

    /// Writes the points' labels, once all the panels are drawn.
    fn write(&self, canvas: &mut Canvas, frame: &Frame) {
        frame.write_beside_points(canvas);
    }

    /// What stands for a series in the key.
    fn draw_swatch(&self, canvas: &mut Canvas, chart: &Chart, series: &Series, area: Area);
}

/// What the rest of the program needs to know about a mark.
#[derive(Clone, Copy)]
pub struct Nature {
    pub name: &'static str,
    /// Those that it takes, of the keys that not every mark does.
    pub keys: &'static [&'static str],
    /// For `x` and `y`: whether each value has a place of its own, even if it is a number.
    pub places: [bool; 2],
    /// What the `y` axis always covers.
    pub reach: &'static [f64],
    /// Whether it may lie on its side, to make room for names.
    pub may_lie: bool,
    pub has_markers: bool,
    pub is_in_excel: bool,
}

/// The keys of every mark whose `y` is a scale of numbers.
const OF_A_SCALE: [&str; 5] = ["series", "colours", "guides", "y_reach", "own_scales"];

impl Nature {
    const PLAIN: Self = Self {
        name: "",
        keys: &[],
        places: [false; 2],
        reach: &[],
        may_lie: false,
        has_markers: false,
        is_in_excel: true,
    };

    pub fn takes(self, key: &str) -> bool {
        self.keys.contains(&key) || !self.places[1] && OF_A_SCALE.contains(&key)
    }
}

/// Whether a key is only for other marks.
pub fn refuses(mark: &dyn Mark, key: &str) -> bool {
    !mark.nature().takes(key) && ALL.iter().any(|other| other.nature().takes(key))
}

/// How series are told apart, and what becomes of them at the end of a range.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Lines,
    Dots,
    Blocks,
    /// Of blocks that would hide each other.
    Outlines,
}

impl Form {
    /// Whether its shapes cover part of the `y` axis, and so can be cut.
    pub fn has_height(self) -> bool {
        matches!(self, Self::Blocks | Self::Outlines)
    }
}

impl Named for &'static dyn Mark {
    const ALL: &'static [Self] = ALL;

    fn name(self) -> &'static str {
        self.nature().name
    }
}

impl Serialize for &'static dyn Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static dyn Mark {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::from_name(&name)
            .ok_or_else(|| serde::de::Error::custom(format!("no mark is `{name}`")))
    }
}

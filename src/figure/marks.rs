//! The marks that a figure may have, and the keys and axes that go with each. `geometry` draws them.

use crate::text::named::{Named, named_enum};

named_enum! {
    /// The shape that a figure's points take.
    pub enum Mark {
        Line = "line",
        Bars = "bars",
        Points = "points",
        Histogram = "histogram",
        Boxes = "box",
        Heat = "heat",
        Cumulative = "cumulative",
    }
}

pub use Mark::{
    Bars as BARS, Boxes as BOXES, Histogram as HISTOGRAM, Line as LINE, Points as POINTS,
};

impl Mark {
    pub fn nature(self) -> Nature {
        match self {
            Self::Line | Self::Points => Nature {
                keys: &[
                    "by", "band", "text", "hollow", "beneath", "sort", "x_reach", "diagonal",
                    "trend",
                ],
                has_markers: true,
                ..Nature::PLAIN
            },
            Self::Bars => Nature {
                keys: &["by", "band", "text", "hollow", "beneath", "sort", "stack", "share"],
                places: [true, false],
                reach: &[0.0],
                may_lie: true,
                ..Nature::PLAIN
            },
            Self::Histogram => Nature {
                keys: &["weight", "bins", "stack", "share", "x_reach"],
                reach: &[0.0],
                ..Nature::PLAIN
            },
            Self::Boxes => Nature {
                keys: &["weight", "sort"],
                places: [true, false],
                may_lie: true,
                is_in_excel: false,
                ..Nature::PLAIN
            },
            Self::Heat => Nature {
                keys: &["by", "colour", "colour_reach", "zero", "text", "sort"],
                places: [true; 2],
                is_in_excel: false,
                ..Nature::PLAIN
            },
            Self::Cumulative => {
                Nature { keys: &["weight", "x_reach"], reach: &[0.0, 100.0], ..Nature::PLAIN }
            }
        }
    }

    pub fn form(self, is_stacked: bool) -> Form {
        match self {
            Self::Line | Self::Cumulative => Form::Lines,
            Self::Points => Form::Dots,
            Self::Histogram if !is_stacked => Form::Outlines,
            Self::Histogram | Self::Bars | Self::Boxes | Self::Heat => Form::Blocks,
        }
    }
}

/// What the rest of the program needs to know about a mark.
#[derive(Clone, Copy)]
pub struct Nature {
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
pub fn refuses(mark: Mark, key: &str) -> bool {
    !mark.nature().takes(key) && Mark::ALL.iter().any(|other| other.nature().takes(key))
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

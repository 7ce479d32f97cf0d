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

impl Mark {
    pub fn properties(self) -> MarkProperties {
        match self {
            Self::Line | Self::Points => MarkProperties {
                keys: &[
                    "by", "band", "text", "hollow", "beneath", "sort", "x_reach", "diagonal",
                    "trend",
                ],
                has_markers: true,
                ..MarkProperties::DEFAULT
            },
            Self::Bars => MarkProperties {
                keys: &["by", "band", "text", "hollow", "beneath", "sort", "stack", "share"],
                is_categorical: [true, false],
                reach: &[0.0],
                may_be_horizontal: true,
                ..MarkProperties::DEFAULT
            },
            Self::Histogram => MarkProperties {
                keys: &["weight", "bins", "stack", "share", "x_reach"],
                reach: &[0.0],
                ..MarkProperties::DEFAULT
            },
            Self::Boxes => MarkProperties {
                keys: &["weight", "sort"],
                is_categorical: [true, false],
                may_be_horizontal: true,
                is_in_excel: false,
                ..MarkProperties::DEFAULT
            },
            Self::Heat => MarkProperties {
                keys: &["by", "colour", "colour_reach", "zero", "text", "sort"],
                is_categorical: [true; 2],
                is_in_excel: false,
                ..MarkProperties::DEFAULT
            },
            Self::Cumulative => MarkProperties {
                keys: &["weight", "x_reach"],
                reach: &[0.0, 100.0],
                ..MarkProperties::DEFAULT
            },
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
pub struct MarkProperties {
    /// The mark-specific keys that it accepts.
    pub keys: &'static [&'static str],
    /// For `x` and `y`: whether the axis is categorical even if its values are numbers.
    pub is_categorical: [bool; 2],
    /// What the `y` axis always covers.
    pub reach: &'static [f64],
    /// Whether it may be drawn horizontally, to make room for long category names.
    pub may_be_horizontal: bool,
    pub has_markers: bool,
    pub is_in_excel: bool,
}

/// The keys that every mark with a numeric `y` axis accepts.
const NUMERIC_Y_KEYS: [&str; 5] = ["series", "colours", "guides", "y_reach", "own_scales"];

impl MarkProperties {
    const DEFAULT: Self = Self {
        keys: &[],
        is_categorical: [false; 2],
        reach: &[],
        may_be_horizontal: false,
        has_markers: false,
        is_in_excel: true,
    };

    pub fn accepts(self, key: &str) -> bool {
        self.keys.contains(&key) || !self.is_categorical[1] && NUMERIC_Y_KEYS.contains(&key)
    }
}

/// Whether a key is only for other marks.
pub fn rejects(mark: Mark, key: &str) -> bool {
    !mark.properties().accepts(key) && Mark::ALL.iter().any(|other| other.properties().accepts(key))
}

/// The kind of shape, which decides how series are distinguished and how a range clips them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Lines,
    Dots,
    Blocks,
    /// For blocks that would hide each other.
    Outlines,
}

impl Form {
    /// Whether its shapes cover part of the `y` axis, and so can be cut.
    pub fn has_height(self) -> bool {
        matches!(self, Self::Blocks | Self::Outlines)
    }
}

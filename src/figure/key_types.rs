//! The types of a figure's keys.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};

use super::Colour;
use crate::query::SqlSource;
use crate::table::Labels;
use crate::text::named::named_enum;
use crate::text::parse::excerpt;

named_enum! {
    /// Which scales are logarithmic.
    pub enum Log {
        X = "x",
        Y = "y",
        Both = "xy",
        Colour = "colour",
        Neither = "none",
    }
}

impl Log {
    pub fn of(x: bool, y: bool) -> Self {
        match (x, y) {
            (true, true) => Self::Both,
            (true, false) => Self::X,
            (false, true) => Self::Y,
            (false, false) => Self::Neither,
        }
    }
}

/// One expression, or a list.
#[derive(Clone, Serialize)]
pub struct Expressions(pub Vec<SqlSource>);

impl Expressions {
    pub fn all(key: &Option<Self>) -> &[SqlSource] {
        key.as_ref().map_or(&[], |list| &list.0)
    }
}

impl<'de> Deserialize<'de> for Expressions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Recorded {
            One(SqlSource),
            List(Vec<SqlSource>),
        }
        Ok(Self(match Recorded::deserialize(deserializer)? {
            Recorded::One(only) => vec![only],
            Recorded::List(all) => all,
        }))
    }
}

impl From<&str> for Expressions {
    fn from(text: &str) -> Self {
        Self(vec![text.into()])
    }
}

impl From<String> for Expressions {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: AsRef<str>> From<Vec<T>> for Expressions {
    fn from(texts: Vec<T>) -> Self {
        Self(texts.iter().map(|text| text.as_ref().into()).collect())
    }
}

/// One line of text, or a list.
pub type Lines = Vec<String>;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Notes {
    /// Whether to show the generated notes.
    Automatic(bool),
    Custom(Lines),
}

/// A number, serialized as text because a float would not round-trip through the journal's JSON.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Constant(pub f64);

impl FromStr for Constant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().replace('_', "").parse::<f64>() {
            Ok(number) if number.abs() < 1e300 => Ok(Self(number)),
            _ => Err(format!("{:?} is not a number; give one such as 7 or 0.5", excerpt(text))),
        }
    }
}

impl TryFrom<String> for Constant {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Constant> for String {
    fn from(number: Constant) -> Self {
        number.0.to_string()
    }
}

/// The minimum and the maximum of an axis.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[Constant; 2]")]
pub struct Range([Constant; 2]);

impl Range {
    pub const ADVICE: &str = "give a low number and then a higher one, such as [0, 100]";

    pub fn ends(self) -> [f64; 2] {
        self.0.map(|end| end.0)
    }
}

impl TryFrom<[Constant; 2]> for Range {
    type Error = &'static str;

    fn try_from(ends: [Constant; 2]) -> Result<Self, Self::Error> {
        if ends[0].0 < ends[1].0 { Ok(Self(ends)) } else { Err(Self::ADVICE) }
    }
}

/// Numbers that a scale must reach, whatever is drawn.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reach(pub Vec<Constant>);

impl Reach {
    pub fn all(key: &Option<Self>) -> impl Iterator<Item = f64> + Clone {
        key.iter().flat_map(|reach| &reach.0).map(|number| number.0)
    }
}

impl From<&[f64]> for Reach {
    fn from(numbers: &[f64]) -> Self {
        Self(numbers.iter().copied().map(Constant).collect())
    }
}

/// A reference line. It has either `x` or `y`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Guide {
    pub x: Option<Constant>,
    /// A formula of `x`.
    pub y: Option<SqlSource>,
    pub label: Option<String>,
}

/// User-defined colours such as `#0072b2`, keyed by the value of a series or of `x`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Colours(pub Labels);

impl Colours {
    pub fn parse(text: &str) -> Result<Colour, String> {
        let is_hex = |digits: &&str| digits.len() == 6 && !digits.starts_with('+');
        let digits = text.trim().strip_prefix('#').filter(is_hex);
        match digits.and_then(|it| u32::from_str_radix(it, 16).ok()).map(u32::to_be_bytes) {
            Some([_, red, green, blue]) => Ok(Colour(red, green, blue)),
            None => Err(format!("{:?} is not a colour; write one like \"#0072b2\"", excerpt(text))),
        }
    }

    pub fn get(&self, name: &str) -> Option<Colour> {
        Self::parse(self.0.get(name)?).ok()
    }
}

impl From<&[(&str, &str)]> for Colours {
    fn from(pairs: &[(&str, &str)]) -> Self {
        Self(pairs.iter().map(|&(name, colour)| (name.to_owned(), colour.to_owned())).collect())
    }
}

//! Chart and font sizes, as the manifest stores them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::parse::excerpt;

/// The widths and heights that are allowed, in millimetres.
const ALLOWED_LENGTHS: std::ops::RangeInclusive<f64> = 30.0..=500.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum ChartSize {
    #[default]
    Slide,
    Column,
    Page,
    Millimetres([f64; 2]),
}

impl ChartSize {
    /// The width and the height.
    pub fn millimetres(self) -> [f64; 2] {
        match self {
            Self::Slide => [160.0, 90.0],
            Self::Column => [85.0, 60.0],
            Self::Page => [170.0, 100.0],
            Self::Millimetres(lengths) => lengths,
        }
    }

    /// Any size as narrow as a column counts as one.
    pub fn is_print_size(self) -> bool {
        self == Self::Page || self.millimetres()[0] <= 100.0
    }
}

impl FromStr for ChartSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let size = text.to_lowercase().replace(' ', "").replace('×', "x");
        let named = [Self::Slide, Self::Column, Self::Page]
            .into_iter()
            .find(|&preset| String::from(preset) == size);
        let explicit = [("mm", 1.0), ("cm", 10.0), ("in", 25.4)].into_iter().find_map(
            |(unit, millimetres)| {
                let (width, height) = size.strip_suffix(unit)?.split_once('x')?;
                let length = |text: &str| {
                    Some(
                        (text.trim_end_matches(unit).parse::<f64>().ok()? * millimetres * 100.0)
                            .round()
                            / 100.0,
                    )
                };
                Some([length(width)?, length(height)?])
            },
        );
        match (named, explicit) {
            (Some(size), _) => Ok(size),
            (_, Some(lengths)) if lengths.iter().all(|length| ALLOWED_LENGTHS.contains(length)) => {
                Ok(Self::Millimetres(lengths))
            }
            (_, Some(_)) => Err(format!(
                "each side must be from {} to {} mm",
                ALLOWED_LENGTHS.start(),
                ALLOWED_LENGTHS.end()
            )),
            _ => Err(format!(
                "{:?} is not a size; give \"slide\", \"column\", \"page\", or such as \"120x80mm\" or \"3.3x2.5in\"",
                excerpt(text)
            )),
        }
    }
}

impl TryFrom<String> for ChartSize {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ChartSize> for String {
    fn from(size: ChartSize) -> Self {
        match size {
            ChartSize::Slide => "slide".into(),
            ChartSize::Column => "column".into(),
            ChartSize::Page => "page".into(),
            ChartSize::Millimetres([width, height]) => format!("{width}x{height}mm"),
        }
    }
}

/// The size of a chart's smallest text. Serialized as a string, since a float does not survive the
/// round trip through the journal's JSON.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct FontSize(f64);

impl FontSize {
    pub fn points(self) -> f64 {
        self.0
    }
}

impl TryFrom<String> for FontSize {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.trim().trim_end_matches("pt").trim_end().parse() {
            Ok(points @ 4.0..=36.0) => Ok(Self(points)),
            _ => Err("give a number of points from 4 to 36, such as 9"),
        }
    }
}

impl From<FontSize> for String {
    fn from(size: FontSize) -> Self {
        size.0.to_string()
    }
}

//! The `[output]` settings, which the manifest keeps so that `plot` can follow them.

use serde::{Deserialize, Serialize};

use super::{ChartSize, Dialect, FontSize};
use crate::text::named::named_enum;

named_enum! {
    pub enum ChartFormat {
        Svg = "svg",
        Png = "png",
        Pdf = "pdf",
    }
}

named_enum! {
    pub enum ReportFormat {
        Html = "html",
        Xlsx = "xlsx",
    }
}

impl ReportFormat {
    pub const fn file_name(self) -> &'static str {
        match self {
            Self::Html => "report.html",
            Self::Xlsx => "report.xlsx",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OutputSettings {
    pub charts: Vec<ChartFormat>,
    pub reports: Vec<ReportFormat>,
    pub csv: Dialect,
    pub split_rows: Option<u64>,
    pub max_rows: u64,
    pub size: Option<ChartSize>,
    pub grey: Option<bool>,
    pub font_size: Option<FontSize>,
    pub outlines: Option<bool>,
    /// Relative to the config's folder.
    pub font: Option<String>,
}

impl OutputSettings {
    pub fn draws_nothing(&self) -> bool {
        self.charts.is_empty() && self.reports.is_empty()
    }
}

impl Default for OutputSettings {
    fn default() -> Self {
        Self {
            charts: vec![ChartFormat::Svg, ChartFormat::Png],
            reports: vec![ReportFormat::Html, ReportFormat::Xlsx],
            csv: Dialect::Comma,
            split_rows: None,
            max_rows: 100_000_000,
            size: None,
            grey: None,
            font_size: None,
            outlines: None,
            font: None,
        }
    }
}

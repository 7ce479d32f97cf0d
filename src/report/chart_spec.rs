//! The type of a built-in chart, and helpers that several charts share.

use crate::figure::{Expressions, Figure, Mark};
use crate::table::Labels;

/// For `x_reach` or `y_reach`.
pub const PERCENT: &[f64] = &[0.0, 100.0];
pub const ZERO: &[f64] = &[0.0];
pub const NARROW_AXIS: &str =
    "The axis covers only the difficulties that occur, not all of 0 to 100%.";

pub const BLUE: &str = "#0072b2";
pub const LIGHT_BLUE: &str = "#7fbbe0";

pub struct BuiltInChart {
    /// The figure's name is also the name of its files.
    pub figure: Figure,
    /// Explains how to read the chart.
    pub caption: String,
    /// If false, the chart's files are still written, but the report leaves it out.
    pub show_in_report: bool,
}

impl BuiltInChart {
    pub fn new(
        name: impl Into<String>,
        caption: impl Into<String>,
        show_in_report: bool,
        mut figure: Figure,
    ) -> Self {
        figure.name = name.into();
        // Turns off the automatic choice of series.
        figure.series.get_or_insert(Expressions(Vec::new()));
        Self { figure: figure.tidy(true), caption: caption.into(), show_in_report }
    }
}

impl Figure {
    /// Appends to the figure's remarks.
    pub(super) fn with_remarks(
        mut self,
        more: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.remarks.get_or_insert_default().extend(more.into_iter().map(Into::into));
        self
    }

    /// A horizontal bar for each `x`, labelled with the value of `text_sql`.
    pub(super) fn labelled_bars(self, x: &str, text_sql: String) -> Self {
        self.mark(Mark::Bars).x(x).x_label("").text(text_sql)
    }
}

/// SQL that formats a column with thousands separators and at most two decimal places.
pub fn format_number_sql(column: &str) -> String {
    format!(
        "printf(if({column} >= 10000 or {column} = round({column}), '%,.0f', '%,.2f'), {column})"
    )
}

pub fn labels<const N: usize>(pairs: [(&str, &str); N]) -> Labels {
    pairs.into_iter().map(|(name, label)| (name.to_owned(), label.to_owned())).collect()
}

/// Labels that rename nothing, and only fix the order of the values.
pub fn ordered_labels(names: impl IntoIterator<Item = impl ToString>) -> Labels {
    names.into_iter().map(|name| (name.to_string(), name.to_string())).collect()
}

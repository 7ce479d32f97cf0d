//! A column of a table, and its header in plain English.

use crate::results::{CellType, ColumnOrigin};
use crate::text::format::capitalize;

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub cell_type: CellType,
    /// Reads "Label." or "Label: explanation.".
    pub meaning: Option<String>,
    /// For a column that a question made.
    pub origin: Option<ColumnOrigin>,
    /// Whether `*` leaves it out.
    pub is_hidden: bool,
    /// Whether it covers only the rows that succeeded, in series that differ in how many did.
    pub has_survivorship_bias: bool,
}

impl Column {
    pub(super) fn new(name: String, cell_type: CellType, meaning: Option<String>) -> Self {
        Self {
            name,
            cell_type,
            meaning,
            origin: None,
            is_hidden: false,
            has_survivorship_bias: false,
        }
    }

    /// Its name in `show`, which differs from `name` only if `across` made it.
    pub fn show_name(&self) -> &str {
        self.origin.as_ref().map_or(&self.name, |origin| &origin.shown)
    }

    /// The value of `across` that it stands for.
    pub fn across_value(&self) -> Option<&str> {
        Some(&self.origin.as_ref()?.across.as_ref()?.value)
    }
}

/// A column's label: the first part of its meaning, or else its name.
pub fn column_label<'a>(name: &'a str, meaning: Option<&'a str>) -> &'a str {
    let Some(meaning) = meaning else { return name };
    meaning.split_once(": ").map_or(meaning.trim_end_matches('.'), |(label, _)| label)
}

/// Turns a name such as `mean_cost` into a header. A symbol such as `x`, or anything but lower-case
/// snake case, is unchanged.
pub fn humanize_name(name: &str) -> String {
    let is_plain = name.len() > 1 && name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '_'));
    if is_plain { capitalize(&name.replace('_', " ")) } else { name.to_owned() }
}

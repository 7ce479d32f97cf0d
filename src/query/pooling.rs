//! The rule that nothing is pooled by accident, which tables and figures share.
//!
//! The columns that distinguish experiments, settings and series become implicit keys of any
//! question that does not mention them. Those that turn out to have one value are dropped again.

use super::column::Column;
use super::puzzles::{SERIES_COLUMNS, UNORDERED_KEYS};
use super::sql::{SqlSource, Term};
use super::table::Table;
use super::value::Value;
use crate::error::Result;
use crate::results::format::{EXPERIMENT_COLUMN, is_meaning_of_key, meaning_of_key};
use crate::text::parse::{excerpt, format_choices};

/// A varied `seed` is a repeat, not a setting.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seeds {
    Pooled,
    /// For a question with no aggregate, which cannot pool them.
    Separate,
}

/// Whether a column's numbers only name things, so that no line may join them.
pub fn is_unordered(column: &Column) -> bool {
    UNORDERED_KEYS.iter().any(|key| holds_key(column, key))
}

/// Whether a column has the values of this varied key.
fn holds_key(column: &Column, key: &str) -> bool {
    column.meaning.as_ref().is_some_and(|meaning| *meaning == meaning_of_key(key))
}

fn is_implicit_key(column: &Column) -> bool {
    column.name == EXPERIMENT_COLUMN.0
        || SERIES_COLUMNS.iter().any(|[_, series]| column.name == *series)
        || column.meaning.as_deref().is_some_and(is_meaning_of_key)
}

/// The columns to group by implicitly, except those that `terms` mention or `pooled` lists.
pub fn implicit_keys(
    from: &Table,
    terms: &[&Term],
    pooled: &[SqlSource],
    seeds: Seeds,
) -> Result<Vec<Term>> {
    let is_covered = |name: &str| {
        terms.iter().any(|term| term.mentions(name))
            || pooled.iter().any(|source| source.text.trim().eq_ignore_ascii_case(name))
    };
    // If each member has a single value, the varied key duplicates the column that it sets.
    let duplicates = SERIES_COLUMNS.into_iter().filter(|[key, series]| {
        let is_key = |column: &Column| column.name == *key && is_implicit_key(column);
        let is_single = |value: &str| value.chars().all(|c| c.is_alphanumeric() || c == '-');
        let key = from.columns.iter().position(is_key);
        from.column(series).is_some() && key.is_some_and(|key| from.constants(key).all(is_single))
    });
    let duplicates: Vec<_> = duplicates.collect();
    let is_wanted = |column: &&Column| {
        let name = &*column.name;
        is_implicit_key(column)
            && !is_covered(name)
            && (seeds == Seeds::Separate || !holds_key(column, "seed"))
            && !duplicates
                .iter()
                .any(|&[key, series]| name == key || name == series && is_covered(key))
    };
    let columns = from.columns.iter().filter(is_wanted);
    columns.map(|column| Term::from_column(column, &SqlSource::from(&*column.name))).collect()
}

/// Fails if `pooled` names a column that is never kept apart.
pub(super) fn check_pooled(from: &Table, pooled: &[SqlSource]) -> Result<()> {
    let keys = from.columns.iter().filter(|column| is_implicit_key(column));
    let known: Vec<&str> = keys.map(|column| &*column.name).collect();
    let is_known = |source: &&SqlSource| {
        known.iter().any(|name| name.eq_ignore_ascii_case(source.text.trim()))
    };
    let Some(unknown) = pooled.iter().find(|source| !is_known(source)) else { return Ok(()) };
    let fix = if known.is_empty() {
        "remove `pooled`".into()
    } else {
        format_choices(&unknown.text, &known)
    };
    Err(unknown
        .error(format!("`{}` is no column that is kept apart; {fix}", excerpt(&unknown.text))))
}

impl Table {
    /// Drops each column at `indices` that has one value throughout. Returns the old index and the
    /// value of each.
    pub fn drop_constants(&mut self, indices: &[usize]) -> Result<Vec<(usize, Value)>> {
        let mut constants = Vec::new();
        for &index in indices {
            constants.extend(self.constant_value(index)?.map(|value| (index, value)));
        }
        let is_kept = |index: &usize| constants.iter().all(|(dropped, _)| dropped != index);
        let kept: Vec<usize> = (0..self.columns.len()).filter(is_kept).collect();
        self.key_columns = (0..self.key_columns).filter(is_kept).count();
        *self = std::mem::take(self).select_columns(&kept);
        Ok(constants)
    }
}

//! Named columns of text, from a user's file.

use super::TextGrid;

#[derive(Debug, Default, Clone)]
pub struct TextTable {
    pub columns: Vec<String>,
    pub rows: TextGrid,
}

impl TextTable {
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.rows.row(row).take(self.columns.len())
    }

    pub fn keep_columns(&mut self, is_kept: impl Fn(usize) -> bool) {
        let kept: Vec<_> = (0..self.columns.len()).map(is_kept).collect();
        self.rows.retain(|_| true, &kept);
        let mut kept = kept.into_iter();
        self.columns.retain(|_| kept.next() == Some(true));
    }

    pub fn with_columns(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut copy = self.clone();
        copy.keep_columns(is_kept);
        copy
    }

    pub fn keep_rows(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.rows.retain(is_kept, &vec![true; self.columns.len()]);
    }

    /// Whether `predicate` holds for at least half the non-blank cells in a column's first 200
    /// rows.
    pub fn mostly(&self, column: usize, predicate: impl Fn(&str) -> bool) -> bool {
        let filled = self.rows.column(column).take(200).filter(|cell| !is_blank(cell));
        let matching = filled.clone().filter(|cell| predicate(cell)).count();
        matching > 0 && 2 * matching >= filled.count()
    }
}

/// Moodle exports an empty cell as `-`.
pub fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-")
}

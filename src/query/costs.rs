//! Presents a search's counts as the cost of solving, by the rules in `puzzles.rs`.

use std::sync::Arc;

use super::column::Column;
use super::experiment_results::ExperimentResults;
use super::puzzles::{self, SOLVED_BY_ALL, Searches};
use super::table::{Slot, Table};
use crate::results::CellType;

impl ExperimentResults<'_> {
    /// A table as queries see it.
    pub(super) fn table_with_costs(&self, name: &str) -> Option<Table> {
        let mut table = self.table(name)?;
        puzzles::mark_biased_columns(self, &mut table.columns);
        if !puzzles::is_table_of_searches(self, name) {
            return Some(table);
        }
        let parts = table.parts.iter().map(|part| part.storage.clone()).collect();
        let searches = Searches::new(self.settings().ok()?, &table.name, &table.columns, parts)?;
        Some(table.with_costs(Arc::new(searches)))
    }
}

impl Table {
    /// Turns counts into costs, and adds the hidden columns.
    fn with_costs(mut self, searches: Arc<Searches>) -> Self {
        let mut extras = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            if let Some(raw_count) = puzzles::raw_count_column(column) {
                extras.push((raw_count, Slot::Stored(index)));
                self.parts.iter_mut().for_each(|part| part.slots[index] = Slot::Cost(index));
            }
        }
        let (name, meaning) = SOLVED_BY_ALL;
        extras.push((
            Column::new(name.into(), CellType::Integer, Some(meaning.into())),
            Slot::SolvedByAll,
        ));
        // A column from the user's own file keeps its name.
        extras.retain(|(extra, _)| self.column(&extra.name).is_none());
        for part in &mut self.parts {
            part.slots.extend(extras.iter().map(|(_, slot)| slot.clone()));
            part.searches = Some(searches.clone());
        }
        self.columns
            .extend(extras.into_iter().map(|(extra, _)| Column { is_hidden: true, ..extra }));
        self
    }
}

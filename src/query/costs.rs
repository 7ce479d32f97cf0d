//! What the counts of a search mean to a question: the cost of solving the row's start.
//!
//! The files say where each search stopped. Read like that, one that gives up early looks cheap, and
//! one that exhausts an unsolvable start looks dear. So, as in a performance profile, giving up costs
//! infinity, and a start with no solution has no cost. Then no question needs to be inspected.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::column::{Column, label_of};
use super::experiment_results::ExperimentResults;
use super::scan::Scan;
use super::table::{Slot, Table};
use crate::error::{Error, Result};
use crate::jewels::{Algebra, Puzzle, Status};
use crate::results::format::Kind;
use crate::results::format::jewels::{Settings, StartRow, SummaryRow, TimingRow};
use crate::results::{CellType, Record};
use crate::text::named::Named;

pub(super) const COUNTS: [&str; 6] =
    ["expanded", "generated", "frontier", "stored", "peak_stored", "microseconds"];
/// What the files have only for solved starts, with no way to count the others.
const OF_SOLVED: [&str; 9] = [
    "length",
    "mean_length",
    "total_expanded",
    "mean_expanded",
    "max_expanded",
    "mean_stored",
    "max_stored",
    "mean_generated",
    "branching_factor",
];
pub(super) const SOLVED_BY_ALL: (&str, &str) =
    ("solved_by_all", "Solved by all: 1 if every strategy of the experiment solved the start.");

pub(super) enum Cost {
    AsCounted,
    Infinite,
    None,
}

/// The rows of one experiment's `starts` or `timings`.
pub(super) struct Searches {
    pub settings: Settings,
    /// As its files have it.
    table: Table,
    /// The indices of these columns.
    start: usize,
    strategy: usize,
    status: usize,
    optimal_length: usize,
    algebra: OnceLock<Option<(Puzzle, Algebra)>>,
    /// A bit for each row, or why they cannot be read.
    solved_by_all: OnceLock<Result<Vec<u64>, String>>,
}

impl ExperimentResults<'_> {
    /// A table as questions see it.
    pub(super) fn table_with_costs(&self, name: &str) -> Option<Table> {
        let mut table = self.table(name)?;
        if self.record.kind != Kind::Jewels.name() {
            return Some(table);
        }
        let summary: Vec<SummaryRow> = self.rows().unwrap_or_default();
        if summary.iter().any(|row| row.solved != summary[0].solved) {
            let own = table.columns.iter_mut().filter(|column| column.meaning.is_some());
            own.for_each(|column| column.favours_giving_up = OF_SOLVED.contains(&&*column.name));
        }
        let has_searches = [StartRow::TABLE, TimingRow::TABLE].contains(&name);
        match has_searches.then(|| Searches::of(&table, self.settings().ok()?)) {
            Some(searches) => Some(table.with_costs(Arc::new(searches?))),
            None => Some(table),
        }
    }
}

impl Table {
    fn with_costs(mut self, searches: Arc<Searches>) -> Self {
        let mut extras = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            if let (true, Some(meaning)) = (COUNTS.contains(&&*column.name), &column.meaning) {
                let label = label_of(&column.name, Some(meaning));
                let meaning = format!("{label} at the stop: as the file has it, solved or not.");
                let name = format!("{}_at_stop", column.name);
                extras.push((
                    Column::new(name, column.cell_type, Some(meaning)),
                    Slot::Stored(index),
                ));
                self.parts.iter_mut().for_each(|part| part.slots[index] = Slot::Cost(index));
            }
        }
        let (name, meaning) = SOLVED_BY_ALL;
        extras.push((
            Column::new(name.into(), CellType::Whole, Some(meaning.into())),
            Slot::SolvedByAll,
        ));
        // A column from the user's own file keeps its name.
        extras.retain(|(extra, _)| self.column(&extra.name).is_none());
        for part in &mut self.parts {
            part.slots.extend(extras.iter().map(|(_, slot)| slot.clone()));
            part.searches = Some(searches.clone());
        }
        self.columns.extend(extras.into_iter().map(|(it, _)| Column { is_hidden: true, ..it }));
        self
    }
}

impl Searches {
    fn of(table: &Table, settings: Settings) -> Option<Self> {
        let index = |name: &str| table.columns.iter().position(|column| column.name == name);
        Some(Self {
            settings,
            table: table.clone(),
            start: index("start")?,
            strategy: index("strategy")?,
            status: index("status")?,
            optimal_length: index("optimal_length")?,
            algebra: OnceLock::new(),
            solved_by_all: OnceLock::new(),
        })
    }

    #[inline]
    pub fn cost(&self, row: &mut Scan) -> Cost {
        let status = row.bytes_in_file(self.status);
        match Status::ALL.iter().find(|known| known.name().as_bytes() == status) {
            Some(Status::Solved) | None => Cost::AsCounted,
            Some(Status::Cutoff | Status::Limit) if self.has_solution(row) => Cost::Infinite,
            Some(Status::Cutoff | Status::Limit | Status::Unsolvable) => Cost::None,
        }
    }

    /// A start with no shortest length may still have solutions, too many to compare.
    fn has_solution(&self, row: &mut Scan) -> bool {
        if !row.bytes_in_file(self.optimal_length).is_empty() {
            return true;
        }
        let algebra = self.algebra.get_or_init(|| {
            let puzzle = self.settings.puzzle()?;
            let algebra = Algebra::new(&puzzle);
            Some((puzzle, algebra))
        });
        let letters = String::from_utf8_lossy(row.bytes_in_file(self.start));
        algebra.as_ref().is_some_and(|(puzzle, algebra)| {
            puzzle.parse(&letters).is_ok_and(|start| algebra.is_solvable(&start))
        })
    }

    pub fn is_solved_by_all(&self, row: usize) -> bool {
        let bits =
            self.solved_by_all.get_or_init(|| self.find_solved().map_err(|it| it.to_string()));
        bits.iter().filter_map(|bits| bits.get(row / 64)).any(|word| word >> (row % 64) & 1 == 1)
    }

    /// Fails if [`Self::is_solved_by_all`] has had to answer without its rows.
    pub fn check(&self) -> Result<()> {
        match self.solved_by_all.get() {
            Some(Err(cause)) => Err(Error::new(cause)),
            _ => Ok(()),
        }
    }

    /// A start waits until it has as many rows for each strategy. As a sweep writes them, only one
    /// waits at a time, but a spreadsheet may have sorted the file.
    fn find_solved(&self) -> Result<Vec<u64>> {
        struct Waiting {
            rows: Vec<usize>,
            by_strategy: Vec<u32>,
            is_solved: bool,
        }
        let strategies = &self.settings.strategies;
        let mut waiting: HashMap<Vec<u8>, Waiting> = HashMap::new();
        let mut bits = Vec::new();
        let (mut scan, mut rows) = (self.table.scan(), 0..);
        while let (true, Some(row)) = (scan.advance()?, rows.next()) {
            bits.resize(row / 64 + 1, 0);
            let letters = scan.bytes_in_file(self.start).to_vec();
            let mut start = waiting.remove(&letters).unwrap_or_else(|| Waiting {
                rows: Vec::new(),
                by_strategy: vec![0; strategies.len()],
                is_solved: true,
            });
            let name = scan.bytes_in_file(self.strategy);
            if let Some(index) = strategies.iter().position(|it| it.name().as_bytes() == name) {
                start.by_strategy[index] += 1;
            }
            start.is_solved &= scan.bytes_in_file(self.status) == Status::Solved.name().as_bytes();
            start.rows.push(row);
            if start.by_strategy.iter().any(|&rows| rows == 0 || rows != start.by_strategy[0]) {
                waiting.insert(letters, start);
            } else if start.is_solved {
                start.rows.iter().for_each(|row| bits[row / 64] |= 1 << (row % 64));
            }
        }
        Ok(bits)
    }
}

//! Everything that queries know about the puzzles' columns: which are kept apart, how they are
//! written, what messages say of them, and what a search costs. The SQL functions on dice and
//! pendants are implemented in `engine/puzzle_functions.rs`, and what figures ask is in `factors.rs`.
//!
//! The files record where each search stopped. Taken literally, a search that gives up early looks
//! cheap, and one that exhausts an unsolvable start looks expensive. So, as in a performance profile,
//! giving up costs infinity, and a start with no solution has no cost. Comparisons are then fair
//! without any query being inspected.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::column::{Column, column_label};
use super::experiment_results::ExperimentResults;
use super::storage::{RowReader, Storage};
use crate::error::{Error, Result};
use crate::jewels::{Algebra, Puzzle, Status};
use crate::results::format::jewels::{JewelsSettings, StartRow, SummaryRow, TimingRow};
use crate::results::format::{ExperimentKind, values_of_column};
use crate::results::{CellType, Record};
use crate::text::named::Named;

/// The endings of the names of tables that an experiment writes only if its `tables` key says so.
pub const LONG_TABLES: [&str; 3] = ["/sets", "/starts", "/problems"];

/// Pairs of a key that a family may vary, and the column that it sets.
pub const SERIES_COLUMNS: [[&str; 2]; 2] = [["strategies", "strategy"], ["count", "dice_count"]];

/// The keys whose numbers only pick a draw or a shuffle.
pub const UNORDERED_KEYS: [&str; 2] = ["seed", "spell_order"];

/// The SQL functions on dice and pendants, as the manual writes them.
pub const SIGNATURES: [&str; 5] =
    ["how_many(dice, 1)", "different(dice)", "sorted(dice)", "sum_of(dice)", "product_of(dice)"];
/// Those that return a number.
pub const NUMERIC_FUNCTIONS: &str = "how_many different sum_of product_of";
/// The one that takes a face or a jewel, which a user may forget to quote.
pub const FUNCTION_WITH_LITERAL: &str = "how_many";

/// Functions of spreadsheets and pandas whose equivalents here include one of [`SIGNATURES`].
pub const TRANSLATIONS: [(&str, &str); 2] = [
    (
        "countif countifs",
        "sum(x > 5), which counts the rows for which that is true, or how_many(dice, 1)",
    ),
    ("product prod", "product_of(dice), or exp(sum(ln(x))) for a column"),
];

/// Messages whose examples use the puzzles' columns.
pub mod messages {
    pub const NO_LOGARITHM: &str = "0 or less has no logarithm, so such a row enters no mean or fit; \
        leave those rows out with a condition such as expanded > 0";
    pub const NO_GEOMEAN: &str = "`geomean` is empty where a value is 0 or less; leave those rows \
        out with a condition such as expanded > 0";
    pub const BAD_BIN_WIDTH: &str = "needs a width above 0; write it like bin(difficulty_pct, 10)";
    pub const BAD_ALIAS: &str = "`as` takes one name; put a name of several words in single quotes, \
        as in mean(expanded) as 'Mean nodes'";
    pub const SEVERAL_ACROSS: &str = "`across` takes one expression; move the others to `by`, or \
        join them like rules || ' ' || dice_count";
    pub const NO_RANGES: &str = "SQL has no ranges; write it like `dice_count between 2 and 6`";
    pub const FIX_FOR_BRACKETS: &str =
        "write dice as text, '[1 2 3]'; a list as (1, 2, 3); and a column's name in double quotes";
    pub const FIX_FOR_CONTAINS: &str = "write it like how_many(dice, 1) > 0";
}

/// The header for a call of one of [`SIGNATURES`], from the label of its first argument and the
/// text of its second.
pub fn label_of_call(function: &str, label: &str, second: Option<&str>) -> Option<String> {
    let is_dice = label == "Dice";
    Some(match (function, second) {
        ("sorted", _) => label.to_owned(),
        ("how_many", Some(face)) if is_dice => format!("Dice that show {face}"),
        ("how_many", Some(jewel)) => format!("Jewels that are {}", jewel.trim_matches('\'')),
        ("different", None) => {
            format!("Different {}", if is_dice { "faces" } else { "jewels" })
        }
        ("sum_of", None) => "Sum of the dice".to_owned(),
        ("product_of", None) => "Product of the dice".to_owned(),
        _ => return None,
    })
}

/// Why `column` can never equal a literal, if that follows from how dice and pendants are written.
/// `text` is `None` for a literal that is not text.
pub fn literal_mismatch(column: &Column, text: Option<&str>) -> Option<&'static str> {
    match (&*column.name, text) {
        ("dice", None) if column.cell_type == CellType::Text => Some(
            "`dice` holds text such as '[1 2 3]'; for their number write dice_count, and for a \
             face how_many(dice, 1)",
        ),
        ("dice", Some(text)) if !is_dice_literal(text) => Some("dice are written like '[1 2 3]'"),
        ("start", Some(text)) if !text.chars().all(char::is_alphanumeric) => {
            Some("a pendant is written without slashes or spaces, like 'DREREDEDR'")
        }
        _ => None,
    }
}

fn is_dice_literal(text: &str) -> bool {
    let faces = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let is_face = |face: &str| face.parse::<i64>().is_ok_and(|number| number.to_string() == face);
    faces.is_some_and(|faces| faces.split(' ').all(is_face))
}

/// Advice for an unknown column, if its `name` is really a value of one of the `columns`.
pub fn value_as_column_hint(name: &str, columns: &[String]) -> Option<&'static str> {
    let has_strategy = columns.iter().any(|column| column == "strategy");
    (has_strategy && values_of_column("strategy").contains(&name)).then_some(
        "that is a value of `strategy`. To compare strategies, give each a column with `across`, \
         and read that table with another. ",
    )
}

/// What ∞ means, and what to do about it.
pub const INFINITY_NOTE: [&str; 2] = [
    "∞: a search gave up, which costs more than any that finished.",
    "where = \"solved_by_all\" compares like with like.",
];
pub const COUNT_COLUMNS: [&str; 6] =
    ["expanded", "generated", "frontier", "stored", "peak_stored", "microseconds"];
/// Columns that cover only solved starts, and cannot be corrected for the others.
const SOLVED_ONLY_COLUMNS: [&str; 9] = [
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
pub const SOLVED_BY_ALL: (&str, &str) =
    ("solved_by_all", "Solved by all: 1 if every strategy of the experiment solved the start.");

/// Marks the columns that cover only solved starts, if the strategies solved different numbers.
pub fn mark_biased_columns(results: &ExperimentResults, columns: &mut [Column]) {
    if results.record.kind != ExperimentKind::Jewels.name() {
        return;
    }
    let summary: Vec<SummaryRow> = results.rows().unwrap_or_default();
    if summary.iter().any(|row| row.solved != summary[0].solved) {
        for column in columns.iter_mut().filter(|column| column.meaning.is_some()) {
            column.has_survivorship_bias = SOLVED_ONLY_COLUMNS.contains(&&*column.name);
        }
    }
}

/// The warning for a query that reads those `columns` without [`SOLVED_BY_ALL`].
pub fn bias_warning(columns: &str) -> String {
    format!(
        "{BIAS_WARNING_START} {columns}, so giving up looks good; to compare like with like, use \
         `starts` where solved_by_all"
    )
}

const BIAS_WARNING_START: &str = "the starts that a search gave up on are left out of";

/// An answer's warnings are all that the manifest keeps of how it was reached.
pub fn is_bias_warning(warning: &str) -> bool {
    warning.starts_with(BIAS_WARNING_START)
}

/// What a table with that warning says to its readers, and to its author.
pub const BIAS_NOTE: [&str; 2] = [
    "Each search's figures cover only the starts that it solved, which differ.",
    "`starts` with where = \"solved_by_all\" compares like with like.",
];

/// Whether each row of the table is one search.
pub fn is_table_of_searches(results: &ExperimentResults, table: &str) -> bool {
    results.record.kind == ExperimentKind::Jewels.name()
        && [StartRow::TABLE, TimingRow::TABLE].contains(&table)
}

/// For a count that is read as a cost: the extra column that keeps the count as it is stored.
pub fn raw_count_column(column: &Column) -> Option<Column> {
    let meaning = column.meaning.as_deref().filter(|_| COUNT_COLUMNS.contains(&&*column.name))?;
    let label = column_label(&column.name, Some(meaning));
    let meaning = format!("{label} at the stop: as the file has it, solved or not.");
    Some(Column::new(format!("{}_at_stop", column.name), column.cell_type, Some(meaning)))
}

pub(super) enum Cost {
    AsCounted,
    Infinite,
    None,
}

/// The rows of one experiment's `starts` or `timings`.
pub(super) struct Searches {
    pub settings: JewelsSettings,
    table_name: String,
    parts: Vec<Arc<Storage>>,
    /// The indices of these columns.
    start: usize,
    strategy: usize,
    status: usize,
    optimal_length: usize,
    algebra: OnceLock<Option<(Puzzle, Algebra)>>,
    /// A bit set over the rows, or why they cannot be read.
    solved_by_all: OnceLock<Result<Vec<u64>, String>>,
}

impl Searches {
    /// `None` if a column that it needs is missing.
    pub fn new(
        settings: JewelsSettings,
        table_name: &str,
        columns: &[Column],
        parts: Vec<Arc<Storage>>,
    ) -> Option<Self> {
        let index = |name: &str| columns.iter().position(|column| column.name == name);
        Some(Self {
            settings,
            table_name: table_name.to_owned(),
            parts,
            start: index("start")?,
            strategy: index("strategy")?,
            status: index("status")?,
            optimal_length: index("optimal_length")?,
            algebra: OnceLock::new(),
            solved_by_all: OnceLock::new(),
        })
    }

    #[inline]
    pub fn cost(&self, row: &mut RowReader) -> Cost {
        let status = row.bytes(self.status);
        match Status::ALL.iter().find(|known| known.name().as_bytes() == status) {
            Some(Status::Solved) | None => Cost::AsCounted,
            Some(Status::Cutoff | Status::Limit) if self.has_solution(row) => Cost::Infinite,
            Some(Status::Cutoff | Status::Limit | Status::Unsolvable) => Cost::None,
        }
    }

    /// A start with no shortest length may still have solutions, too many to compare.
    fn has_solution(&self, row: &mut RowReader) -> bool {
        if !row.bytes(self.optimal_length).is_empty() {
            return true;
        }
        let algebra = self.algebra.get_or_init(|| {
            let puzzle = self.settings.puzzle()?;
            let algebra = Algebra::new(&puzzle);
            Some((puzzle, algebra))
        });
        let pendant = String::from_utf8_lossy(row.bytes(self.start));
        algebra.as_ref().is_some_and(|(puzzle, algebra)| {
            puzzle.parse(&pendant).is_ok_and(|start| algebra.is_solvable(&start))
        })
    }

    pub fn is_solved_by_all(&self, row: usize) -> bool {
        let bits = self
            .solved_by_all
            .get_or_init(|| self.find_solved().map_err(|error| error.to_string()));
        bits.iter().filter_map(|bits| bits.get(row / 64)).any(|word| word >> (row % 64) & 1 == 1)
    }

    /// Fails if [`Self::is_solved_by_all`] could not read the rows.
    pub fn check(&self) -> Result<()> {
        match self.solved_by_all.get() {
            Some(Err(cause)) => Err(Error::new(cause)),
            _ => Ok(()),
        }
    }

    /// A start is pending until it has equally many rows for each strategy. In a sweep's order only
    /// one is pending at a time, but a spreadsheet may have sorted the file.
    fn find_solved(&self) -> Result<Vec<u64>> {
        struct PendingStart {
            rows: Vec<usize>,
            by_strategy: Vec<u32>,
            is_solved: bool,
        }
        let strategies = &self.settings.strategies;
        let mut pending: HashMap<Vec<u8>, PendingStart> = HashMap::new();
        let mut bits = Vec::new();
        let mut row = 0;
        for part in &self.parts {
            let mut reader = RowReader::open(part)?;
            while reader.advance(&self.table_name)? {
                bits.resize(row / 64 + 1, 0);
                let pendant = reader.bytes(self.start).to_vec();
                let mut start = pending.remove(&pendant).unwrap_or_else(|| PendingStart {
                    rows: Vec::new(),
                    by_strategy: vec![0; strategies.len()],
                    is_solved: true,
                });
                let name = reader.bytes(self.strategy);
                if let Some(index) =
                    strategies.iter().position(|known| known.name().as_bytes() == name)
                {
                    start.by_strategy[index] += 1;
                }
                start.is_solved &= reader.bytes(self.status) == Status::Solved.name().as_bytes();
                start.rows.push(row);
                if start.by_strategy.iter().any(|&rows| rows == 0 || rows != start.by_strategy[0]) {
                    pending.insert(pendant, start);
                } else if start.is_solved {
                    start.rows.iter().for_each(|row| bits[row / 64] |= 1 << (row % 64));
                }
                row += 1;
            }
        }
        Ok(bits)
    }
}

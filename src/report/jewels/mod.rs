//! The findings and charts of jewels experiments. The searches themselves are in `crate::jewels`.

mod caveats;
mod charts;
mod comparison;
mod costs;
mod findings;
mod settings;

pub use comparison::metric;

use self::caveats::Quantity;
use super::chart_spec::{BuiltInChart, format_number_sql};
use super::experiment_tables::ExperimentTables;
use super::kind_report::{Finding, KeyFinding, KindReport};
use super::phrases::ranges_in_words;
use crate::error::Result;
use crate::jewels::{Heuristic, Strategy};
use crate::results::format::jewels::{BranchingRow, JewelsSettings, SummaryRow};
use crate::table::Listing;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::named::Named;

/// An SQL condition for the strategies that count nodes.
const SEARCHES: &str = "strategy <> 'algebra'";
/// A longer `starts.csv` is not read for the report.
const MAX_STARTS_READ: u64 = 2_000_000;

pub struct JewelsReport<'a> {
    tables: ExperimentTables<'a>,
    settings: JewelsSettings,
    /// In the config's order of strategies.
    summary: Vec<SummaryRow>,
    /// The starts that have a solution. Without `starts.csv`, those not known to have none.
    solvable: u64,
    /// Each known length of a shortest solution, ascending, and the most starts that one strategy solved.
    lengths: Vec<[u64; 2]>,
    /// The strategies that are known to have found a solution that is not a shortest one.
    suboptimal: Vec<Strategy>,
}

impl KindReport for JewelsReport<'_> {
    fn settings(&self) -> Vec<String> {
        settings::describe(self)
    }

    fn key_findings(&self) -> Result<Vec<KeyFinding>> {
        costs::key_findings(self)
    }

    fn details(&self) -> Result<Vec<Finding>> {
        findings::all(self)
    }

    fn charts(&self) -> Result<Vec<BuiltInChart>> {
        charts::all(self)
    }

    fn summary_listing(&self) -> Result<Listing> {
        let is_informed = self.settings.strategies.iter().any(|strategy| strategy.is_informed());
        let factors = if is_informed { self.branching_factors()? } else { Vec::new() };
        let spells = pluralize(self.most_common_length().unwrap_or(0), "spell");
        let unsolvable = Some(self.starts() - self.solvable).filter(|&starts| starts > 0);
        let gave_up = |row: &SummaryRow| self.gave_up_count(row) > 0;
        let has_any_given_up = self.summary.iter().any(gave_up);
        Ok(Listing::builder(&self.summary)
            .text("strategy", |row| Some(row.strategy.to_string()))
            .number("starts", |row| row.starts)
            .number("no solution", |_| unsolvable)
            .number("solved", |row| row.solved)
            .number("gave up", |row| has_any_given_up.then(|| self.gave_up_count(row)))
            .number("shortest", |row| row.optimal)
            .number("mean length", |row| row.mean_length)
            .number_or_infinity("mean expanded", |row| row.mean_expanded, gave_up)
            .number("± margin", |row| row.mean_margin.filter(|_| !gave_up(row)))
            .number_or_infinity("mean stored", |row| row.mean_stored, gave_up)
            .number(&format!("branching factor at {spells}"), |row| {
                factors.iter().find(|factor| factor.strategy == row.strategy)?.branching_factor
            })
            .finish())
    }

    fn retain_strategies(&mut self, names: &[String]) {
        let is_kept = |strategy: &Strategy| {
            *strategy == Strategy::Algebra || names.contains(&strategy.to_string())
        };
        self.summary.retain(|row| is_kept(&row.strategy));
        self.settings.strategies.retain(is_kept);
        self.suboptimal.retain(is_kept);
    }
}

impl<'a> JewelsReport<'a> {
    pub fn read(tables: ExperimentTables<'a>) -> Result<Self> {
        let settings: JewelsSettings = tables.results.settings()?;
        let position =
            |strategy: Strategy| settings.strategies.iter().position(|&listed| listed == strategy);
        let mut summary: Vec<SummaryRow> = tables.results.rows()?;
        summary.sort_by_key(|row| position(row.strategy));
        let lengths = tables.numeric_rows(&lengths_sql(tables))?;
        let lengths = lengths.into_iter().map(|row| row.map(|number| number as u64)).collect();
        let sql = format!(
            "select distinct strategy from {} where mean_length > optimal_length",
            tables.sql_name("by_length")
        );
        let names = tables.query(&sql)?;
        let mut suboptimal: Vec<_> =
            names.iter().filter_map(|[name]| Strategy::from_name(&name.to_string())).collect();
        suboptimal.sort_by_key(|&strategy| position(strategy));
        let solvable = summary.iter().map(|row| row.starts.saturating_sub(row.unsolvable)).min();
        let solvable = solvable.unwrap_or(0);
        let mut jewels = Self { tables, settings, summary, solvable, lengths, suboptimal };
        // A search that reaches its limit does not learn that a start has no solution.
        if jewels.has_every_search_given_up() && jewels.has_starts() {
            let sql = format!(
                "select count(expanded) from {} group by strategy",
                tables.sql_name("starts")
            );
            jewels.solvable = tables
                .first_numeric_row(&sql)?
                .map_or(solvable, |[starts]| solvable.min(starts as u64));
        }
        Ok(jewels)
    }

    /// The solvable starts that a strategy gave up on.
    fn gave_up_count(&self, row: &SummaryRow) -> u64 {
        self.solvable.saturating_sub(row.solved)
    }

    fn has_every_search_given_up(&self) -> bool {
        self.summary.iter().all(|row| self.gave_up_count(row) > 0)
    }

    /// Whether `starts.csv` is there, and short enough to read.
    fn has_starts(&self) -> bool {
        let table = self.tables.results.table("starts");
        table.is_some_and(|table| {
            table.row_count() <= MAX_STARTS_READ
                && table.byte_count() > 0
                && !table.has_missing_file()
        })
    }

    fn has_timings(&self) -> bool {
        self.tables.results.table("timings").is_some_and(|table| !table.has_missing_file())
    }

    fn has(&self, strategy: Strategy) -> bool {
        self.settings.strategies.contains(&strategy)
    }

    fn starts(&self) -> u64 {
        self.summary.first().map_or(0, |row| row.starts)
    }

    fn has_unsolvable(&self) -> bool {
        self.solvable < self.starts()
    }

    fn summary_of(&self, strategy: Strategy) -> Option<&SummaryRow> {
        self.summary.iter().find(|row| row.strategy == strategy)
    }

    fn searches(&self) -> impl Iterator<Item = &SummaryRow> + Clone {
        self.summary.iter().filter(|row| is_search(row))
    }

    /// The searches whose typical costs can be compared. In `starts.csv`, giving up costs infinity.
    /// A summary's means leave such starts out, and so compare only among those that solved the most.
    fn comparable_searches(&self) -> impl Iterator<Item = &SummaryRow> + Clone {
        let (max_solved, has_starts) =
            (self.searches().map(|row| row.solved).max(), self.has_starts());
        self.searches().filter(move |row| {
            max_solved > Some(0) && (has_starts || Some(row.solved) == max_solved)
        })
    }

    /// A sentence that names the searches that are not comparable, if there are any.
    fn incomparable_note(&self) -> Option<String> {
        self.comparable_searches().next()?;
        let is_excluded = |row: &&SummaryRow| {
            self.comparable_searches().all(|other| other.strategy != row.strategy)
        };
        let names = join_list(self.searches().filter(is_excluded).map(|row| row.strategy));
        (!names.is_empty()).then(|| format!("{names} solved fewer starts, and cannot be compared."))
    }

    fn most_common_length(&self) -> Option<u64> {
        let lengths = self.lengths.iter().filter(|&&[length, _]| length > 0);
        lengths.max_by_key(|&&[_, starts]| starts).map(|&[length, _]| length)
    }

    /// Branching factors are comparable only at one length, so these are at the most common one. An
    /// older results folder has none.
    fn branching_factors(&self) -> Result<Vec<BranchingRow>> {
        let results = self.tables.results;
        let mut rows: Vec<BranchingRow> =
            if results.has_table::<BranchingRow>() { results.rows()? } else { Vec::new() };
        rows.retain(|row| Some(row.optimal_length.into()) == self.most_common_length());
        Ok(rows)
    }

    /// A strategy's label in a chart.
    fn label(&self, strategy: Strategy) -> String {
        let JewelsSettings { depth_limit, heuristic, .. } = self.settings;
        match strategy {
            Strategy::Dls => format!("dls (limit {})", with_thousands_separators(depth_limit)),
            _ if strategy.is_informed() && heuristic != Heuristic::default() => {
                format!("{strategy} (heuristic {heuristic})")
            }
            _ => strategy.to_string(),
        }
    }

    fn scope(&self) -> String {
        let JewelsSettings { optimal_length, distinct, starts, coverage, .. } = &self.settings;
        let mut condition = String::new();
        if let Some(ranges) = optimal_length {
            condition +=
                &format!(" with a shortest solution of {} spells", ranges_in_words(ranges));
        }
        if distinct.is_some() {
            condition += ", no two alike by symmetry";
        }
        coverage.scope("start", starts.as_deref(), &condition)
    }
}

fn is_search(row: &SummaryRow) -> bool {
    row.strategy != Strategy::Algebra
}

fn lengths_sql(tables: ExperimentTables) -> String {
    format!(
        "select optimal_length, max(solved) as starts from {} where solved > 0 and optimal_length is not null group by 1 order by 1",
        tables.sql_name("by_length")
    )
}

/// SQL for a summary's mean, or infinity if the search gave up. Needs a column `solvable`.
fn cost_sql(column: &str) -> String {
    format!("if(solved < solvable, inf, {column})")
}

/// SQL for the label of a mean's bar, which also says whether the search gave up.
fn bar_text_sql(column: &str, quantity: Quantity) -> String {
    let mean = format_number_sql(column);
    let partial = if quantity == Quantity::Length { &mean } else { "'∞'" };
    format!(
        "case when {column} is not null and solved < solvable then {partial} || printf(' (solved only %,d of %,d)', solved, solvable)
              when {column} is not null then {mean}
              when solvable > 0 and limit > 0 then 'gave up at its limit of nodes'
              when solvable > 0 then 'ran out of depth'
              when starts > 0 then 'no solution' else 'no starts' end"
    )
}

//! Jewels experiments in words and charts.

mod caveats;
mod charts;
mod comparison;
mod costs;
mod findings;

pub use comparison::measure;

use self::caveats::Quantity;
use super::chart_spec::{BuiltIn, spelled};
use super::kind_report::{Finding, KeyFinding, KindReport, Tables};
use super::scope::spoken_ranges;
use super::terms;
use crate::error::Result;
use crate::jewels::{Heuristic, Method, SpellOrder, Strategy};
use crate::results::format::jewels::{BranchingRow, GoalTests, JewelsSettings, SummaryRow};
use crate::table::Listing;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::named::Named;
use crate::text::parse::excerpt;

/// The strategies that count nodes, as SQL.
const SEARCHES: &str = "strategy <> 'algebra'";
/// A longer `starts.csv` is not read for the report.
const MAX_STARTS_READ: u64 = 2_000_000;

pub struct Jewels<'a> {
    tables: Tables<'a>,
    settings: JewelsSettings,
    /// In the config's order of strategies.
    summary: Vec<SummaryRow>,
    /// The starts that have a solution. Without `starts.csv`, those not known to have none.
    solvable: u64,
    /// Each known length of a shortest solution, ascending, and the most starts that one strategy solved.
    lengths: Vec<[u64; 2]>,
    /// The strategies that are known to have found a solution that is not a shortest one.
    wanderers: Vec<Strategy>,
}

impl KindReport for Jewels<'_> {
    fn settings(&self) -> Vec<String> {
        settings(self)
    }

    fn key_findings(&self) -> Result<Vec<KeyFinding>> {
        costs::key_findings(self)
    }

    fn details(&self) -> Result<Vec<Finding>> {
        findings::all(self)
    }

    fn charts(&self) -> Result<Vec<BuiltIn>> {
        charts::all(self)
    }

    fn headline(&self) -> Result<Listing> {
        let is_informed = self.settings.strategies.iter().any(|own| own.is_informed());
        let factors = if is_informed { self.branching_factors()? } else { Vec::new() };
        let spells = pluralize(self.commonest_length().unwrap_or(0), "spell");
        let unsolvable = Some(self.starts() - self.solvable).filter(|&starts| starts > 0);
        let gave_up = |row: &SummaryRow| self.missed(row) > 0;
        let has_any_given_up = self.summary.iter().any(gave_up);
        Ok(Listing::builder(&self.summary)
            .text("strategy", |row| Some(row.strategy.to_string()))
            .number("starts", |row| row.starts)
            .number("no solution", |_| unsolvable)
            .number("solved", |row| row.solved)
            .number("gave up", |row| has_any_given_up.then(|| self.missed(row)))
            .number("shortest", |row| row.optimal)
            .number("mean length", |row| row.mean_length)
            .number_or_infinity("mean expanded", |row| row.mean_expanded, gave_up)
            .number("± margin", |row| row.mean_margin.filter(|_| !gave_up(row)))
            .number_or_infinity("mean stored", |row| row.mean_stored, gave_up)
            .number(&format!("branching factor at {spells}"), |row| {
                factors.iter().find(|own| own.strategy == row.strategy)?.branching_factor
            })
            .finish())
    }

    fn keep_only(&mut self, names: &[String]) {
        let is_kept = |strategy: &Strategy| {
            *strategy == Strategy::Algebra || names.contains(&strategy.to_string())
        };
        self.summary.retain(|row| is_kept(&row.strategy));
        self.settings.strategies.retain(is_kept);
        self.wanderers.retain(is_kept);
    }
}

impl<'a> Jewels<'a> {
    pub fn read(tables: Tables<'a>) -> Result<Self> {
        let settings: JewelsSettings = tables.results.settings()?;
        let place =
            |strategy: Strategy| settings.strategies.iter().position(|&own| own == strategy);
        let mut summary: Vec<SummaryRow> = tables.results.rows()?;
        summary.sort_by_key(|row| place(row.strategy));
        let lengths = tables.numbers(&lengths_sql(tables))?;
        let lengths = lengths.into_iter().map(|row| row.map(|number| number as u64)).collect();
        let sql = format!(
            "select distinct strategy from {} where mean_length > optimal_length",
            tables.name("by_length")
        );
        let names = tables.ask(&sql)?;
        let mut wanderers: Vec<_> =
            names.iter().filter_map(|[name]| Strategy::from_name(&name.to_string())).collect();
        wanderers.sort_by_key(|&strategy| place(strategy));
        let solvable = summary.iter().map(|row| row.starts.saturating_sub(row.unsolvable)).min();
        let solvable = solvable.unwrap_or(0);
        let mut jewels = Self { tables, settings, summary, solvable, lengths, wanderers };
        // A search that reaches its limit does not learn that a start has no solution.
        if jewels.has_every_search_missed() && jewels.has_starts() {
            let sql =
                format!("select count(expanded) from {} group by strategy", tables.name("starts"));
            jewels.solvable =
                tables.fact(&sql)?.map_or(solvable, |[starts]| solvable.min(starts as u64));
        }
        Ok(jewels)
    }

    /// The solvable starts that a strategy gave up on.
    fn missed(&self, row: &SummaryRow) -> u64 {
        self.solvable.saturating_sub(row.solved)
    }

    fn has_every_search_missed(&self) -> bool {
        self.summary.iter().all(|row| self.missed(row) > 0)
    }

    /// Whether `starts.csv` is there, and short enough to read.
    fn has_starts(&self) -> bool {
        let table = self.tables.results.table("starts");
        table.is_some_and(|it| {
            it.row_count() <= MAX_STARTS_READ && it.byte_count() > 0 && !it.has_missing_file()
        })
    }

    fn has_timings(&self) -> bool {
        self.tables.results.table("timings").is_some_and(|it| !it.has_missing_file())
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
    fn rivals(&self) -> impl Iterator<Item = &SummaryRow> + Clone {
        let (most, has_starts) = (self.searches().map(|row| row.solved).max(), self.has_starts());
        self.searches()
            .filter(move |row| most > Some(0) && (has_starts || Some(row.solved) == most))
    }

    /// A sentence about the other searches.
    fn behind(&self) -> Option<String> {
        self.rivals().next()?;
        let is_behind =
            |row: &&SummaryRow| self.rivals().all(|rival| rival.strategy != row.strategy);
        let names = join_list(self.searches().filter(is_behind).map(|row| row.strategy));
        (!names.is_empty()).then(|| format!("{names} solved fewer starts, and cannot be compared."))
    }

    fn commonest_length(&self) -> Option<u64> {
        let lengths = self.lengths.iter().filter(|&&[length, _]| length > 0);
        lengths.max_by_key(|&&[_, starts]| starts).map(|&[length, _]| length)
    }

    /// They compare only at one length, so these are at the commonest. An older folder has none.
    fn branching_factors(&self) -> Result<Vec<BranchingRow>> {
        let results = self.tables.results;
        let mut rows: Vec<BranchingRow> =
            if results.has_table::<BranchingRow>() { results.rows()? } else { Vec::new() };
        rows.retain(|row| Some(row.optimal_length.into()) == self.commonest_length());
        Ok(rows)
    }

    /// What a chart calls a strategy.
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
            condition += &format!(" with a shortest solution of {} spells", spoken_ranges(ranges));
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

fn lengths_sql(tables: Tables) -> String {
    format!(
        "select optimal_length, max(solved) as starts from {} where solved > 0 and optimal_length is not null group by 1 order by 1",
        tables.name("by_length")
    )
}

/// SQL for one of the summary's means as a cost, beside a column `solvable`.
fn as_cost(column: &str) -> String {
    format!("if(solved < solvable, inf, {column})")
}

/// SQL for the words at a bar of one of the summary's means, which say so if its search gave up.
fn words_of_bar(column: &str, quantity: Quantity) -> String {
    let mean = spelled(column);
    let partial = if quantity == Quantity::Length { &mean } else { "'∞'" };
    format!(
        "case when {column} is not null and solved < solvable then {partial} || printf(' (solved only %,d of %,d)', solved, solvable)
              when {column} is not null then {mean}
              when solvable > 0 and limit > 0 then 'gave up at its limit of nodes'
              when solvable > 0 then 'ran out of depth'
              when starts > 0 then 'no solution' else 'no starts' end"
    )
}

fn settings(data: &Jewels) -> Vec<String> {
    let settings = &data.settings;
    let letters = settings.jewels.chars();
    let cycle =
        letters.clone().chain(letters.take(1)).map(String::from).collect::<Vec<_>>().join(" → ");
    let wrap = if settings.wrap { " whose opposite edges are joined" } else { "" };
    let goal = match settings.goal.as_str() {
        "any" => "all jewels equal, of any kind".to_owned(),
        letter if letter.len() == 1 => format!("every jewel {letter}"),
        pattern => format!("the pattern {}", excerpt(pattern)),
    };
    let method = match settings.method {
        Method::Auto => "Counts are derived exactly where they can be, and otherwise searched.",
        Method::Search => "Every search is really run.",
    };
    let mut sentences = vec![
        format!(
            "A {} board{wrap}. A spell advances a cell and its edge neighbours along {cycle}. The \
             goal is {goal}.",
            settings.board
        ),
        format!(
            "The experiment covers {}, with {}.",
            data.scope(),
            join_list(settings.strategies.iter().map(terms::with_title))
        ),
        terms::NODE.into(),
        format!(
            "{method} A real search gives up after generating {} nodes.",
            with_thousands_separators(settings.max_nodes)
        ),
    ];
    if settings.spell_order != SpellOrder::READING {
        sentences.push(format!(
            "Searches try the spells in the order “{}”.",
            excerpt(&settings.spell_order)
        ));
    }
    if data.has(Strategy::Dls) {
        sentences
            .push(format!("dls goes no deeper than {}.", pluralize(settings.depth_limit, "spell")));
    }
    let informed: Vec<_> =
        settings.strategies.iter().filter(|strategy| strategy.is_informed()).collect();
    if !informed.is_empty() {
        sentences.push(format!(
            "The heuristic of {} is “{}”.",
            join_list(informed),
            settings.heuristic
        ));
    }
    if data.has(Strategy::Bfs) || data.has(Strategy::BfsTree) {
        let when = match settings.goal_test {
            GoalTests::Generate => {
                "Breadth-first searches test for the goal as each child is made."
            }
            GoalTests::Expand => {
                "Breadth-first searches test for the goal as a node leaves the frontier, so bfs \
                 counts exactly as ucs."
            }
            GoalTests::ByStrategy => {
                "bfs tests for the goal as each child is made; bfs-tree, as a node leaves the \
                 frontier."
            }
        };
        sentences.push(when.into());
    }
    sentences
}

//! A jewels experiment's settings and summary tables.

use std::collections::BTreeMap;

use crate::failure::Result;
use crate::jewels::{Heuristic, Strategy};
use crate::report::scope::spoken_ranges;
use crate::store::format::jewels::{BranchingRow, LengthRow, Settings, SummaryRow};
use crate::store::manifest::Machine;
use crate::table::Number;
use crate::table::Results;
use crate::text::words::grouped;

const MOST_STARTS_READ: u64 = 2_000_000;

#[derive(Clone)]
pub struct JewelsData {
    pub name: String,
    pub settings: Settings,
    /// Whether `starts.csv` is there, and short enough to read for the report.
    pub has_starts: bool,
    pub has_timings: bool,
    pub machine: Machine,
    /// In the config's order of strategies.
    pub summary: Vec<SummaryRow>,
    by_length: Vec<LengthRow>,
    pub branching: Vec<BranchingRow>,
}

impl JewelsData {
    pub fn read(results: &Results) -> Result<Self> {
        let settings: Settings = results.settings()?;
        let mut summary: Vec<SummaryRow> = results.rows()?;
        summary.sort_by_key(|row| settings.strategies.iter().position(|&own| own == row.strategy));
        Ok(Self {
            name: results.name().to_owned(),
            has_starts: results.table("starts").is_some_and(|it| {
                it.rows() <= MOST_STARTS_READ && it.bytes() > 0 && !it.lacks_a_file()
            }),
            has_timings: results.table("timings").is_some_and(|it| !it.lacks_a_file()),
            machine: results.record.machine.clone(),
            settings,
            summary,
            by_length: results.rows()?,
            branching: if results.has::<BranchingRow>() { results.rows()? } else { Vec::new() },
        })
    }

    pub fn has(&self, strategy: Strategy) -> bool {
        self.settings.strategies.contains(&strategy)
    }

    pub fn summary_of(&self, strategy: Strategy) -> Option<&SummaryRow> {
        self.summary.iter().find(|row| row.strategy == strategy)
    }

    pub fn by_length(&self, strategy: Strategy) -> impl Iterator<Item = &LengthRow> {
        self.by_length.iter().filter(move |row| row.strategy == strategy)
    }

    /// As if it had just the searches with these names.
    pub fn with_only(&self, names: &[String]) -> Self {
        let is_kept = |strategy: Strategy| {
            strategy == Strategy::Algebra || names.contains(&strategy.to_string())
        };
        let mut data = self.clone();
        data.summary.retain(|row| is_kept(row.strategy));
        data.settings.strategies.retain(|&strategy| is_kept(strategy));
        data
    }

    /// What a chart calls a strategy.
    pub fn label(&self, strategy: Strategy) -> String {
        let Settings { depth_limit, heuristic, .. } = self.settings;
        match strategy {
            Strategy::Dls => format!("dls (limit {})", grouped(depth_limit)),
            _ if strategy.is_informed() && heuristic != Heuristic::default() => {
                format!("{strategy} (heuristic {heuristic})")
            }
            _ => strategy.to_string(),
        }
    }

    /// The first strategy that solved the most starts.
    pub fn most_successful(&self) -> Option<&SummaryRow> {
        self.summary.iter().rev().max_by_key(|row| row.solved)
    }

    /// The summaries of the strategies that count nodes.
    pub fn searches(&self) -> impl Iterator<Item = &SummaryRow> + Clone {
        self.summary.iter().filter(|row| row.strategy != Strategy::Algebra)
    }

    /// For each known length of a shortest solution, the most starts that one strategy solved.
    pub fn solved_by_length(&self) -> BTreeMap<u32, u64> {
        let mut most = BTreeMap::new();
        for row in self.by_length.iter().filter(|row| row.solved > 0) {
            if let Some(length) = row.optimal_length {
                let solved: &mut u64 = most.entry(length).or_default();
                *solved = row.solved.max(*solved);
            }
        }
        most
    }

    /// Branching factors compare only at one length, so the reports give them at this one.
    pub fn commonest_length(&self) -> Option<u32> {
        let lengths = self.solved_by_length().into_iter().filter(|&(length, _)| length > 0);
        lengths.max_by_key(|&(_, starts)| starts).map(|(length, _)| length)
    }

    /// Whether it is known to have found a solution that is not a shortest one.
    pub fn wanders(&self, strategy: Strategy) -> bool {
        self.by_length(strategy).any(|row| {
            let lengths = row.mean_length.value().zip(row.optimal_length.value());
            lengths.is_some_and(|(found, shortest)| found > shortest)
        })
    }

    pub fn scope(&self) -> String {
        let Settings { optimal_length, distinct, starts, coverage, .. } = &self.settings;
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

/// The starts that a strategy failed on, though they may have a solution.
pub fn missed(row: &SummaryRow) -> u64 {
    row.cutoff + row.limit
}

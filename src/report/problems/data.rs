//! A problems experiment's settings and tables.

use std::collections::BTreeMap;

use crate::failure::Result;
use crate::report::scope::spoken_ranges;
use crate::store::format::problems::{ProblemRow, Settings, SummaryRow, TargetRow};
use crate::table::Results;
use crate::text::words::listed;

/// A longer `problems.csv` is not read for the report.
const MOST_PROBLEMS_READ: u64 = 200_000;

pub struct ProblemsData<'a> {
    pub name: &'a str,
    pub settings: Settings,
    /// By dice count.
    pub summary: Vec<SummaryRow>,
    /// By dice count: how many targets have a solvable problem.
    pub rated_targets: BTreeMap<usize, usize>,
    /// Empty unless the table is there and short enough.
    pub problems: Vec<ProblemRow>,
}

impl<'a> ProblemsData<'a> {
    pub fn read_summary(results: &Results<'a>) -> Result<Self> {
        let mut summary: Vec<SummaryRow> = results.rows()?;
        summary.sort_by_key(|row| row.dice_count);
        Ok(Self {
            name: results.name(),
            settings: results.settings()?,
            summary,
            rated_targets: BTreeMap::new(),
            problems: Vec::new(),
        })
    }

    pub fn read(results: &Results<'a>) -> Result<Self> {
        let mut data = Self::read_summary(results)?;
        results.each(|row: TargetRow| {
            *data.rated_targets.entry(row.dice_count).or_default() += usize::from(row.solvable > 0);
            Ok(())
        })?;
        if results.length::<ProblemRow>().is_some_and(|rows| rows <= MOST_PROBLEMS_READ) {
            data.problems = results.rows()?;
        }
        Ok(data)
    }

    pub fn scope(&self) -> String {
        let Settings { game, solvable, tier, rating, solutions, problems, coverage, .. } =
            &self.settings;
        let ranges = |before: &str, ranges: &Option<String>, after: &str| {
            Some(format!("{before}{}{after}", spoken_ranges(ranges.as_ref()?)))
        };
        let noun = if solutions.as_deref() == Some("1") { " solution" } else { " solutions" };
        let conditions = [
            ranges("tier ", tier, ""),
            ranges("a rating of ", rating, ""),
            ranges("", solutions, noun),
        ];
        let condition = match (listed(conditions.into_iter().flatten()), solvable) {
            (conditions, _) if !conditions.is_empty() => format!(" with {conditions}"),
            (_, Some(true)) => " with a solution".to_owned(),
            (_, Some(false)) => " with no solution".to_owned(),
            (_, None) => String::new(),
        };
        coverage.scope("problem", problems.as_deref(), &condition) + coverage.per_count(game)
    }
}

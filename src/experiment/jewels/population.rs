//! The starts of a board, as a population to sample.

use rayon::prelude::*;

use crate::error::Result;
use crate::experiment::JewelsPlan;
use crate::experiment::population::{Filter, Level, Population};
use crate::experiment::rng::SeededRng;
use crate::jewels::{Pendant, Solver, Start, symmetric_variants};
use crate::text::format::pluralize;

pub struct Starts<'a> {
    plan: &'a JewelsPlan,
    solver: &'a Solver,
    filter: Option<Filter>,
}

impl<'a> Starts<'a> {
    pub fn new(plan: &'a JewelsPlan, solver: &'a Solver) -> Self {
        let condition = match &plan.optimal_length {
            Some(ranges) => {
                Some(format!("with optimal_length {}", ranges.format(|length| length.to_string())))
            }
            None => plan.needs_length.then(|| "with a known shortest solution".to_owned()),
        };
        let filter = |condition| Filter {
            condition,
            keys: "`optimal_length`".into(),
            levels: Some("values"),
        };
        Self { plan, solver, filter: condition.map(filter) }
    }
}

#[inline]
pub fn length_level(start: &Start) -> Level {
    start.shortest.spells().map_or(Level::NONE, Level)
}

impl Population for Starts<'_> {
    type Instance = Pendant;
    const STRATUM: &'static str = "optimal_length";
    const GOAL: &'static str = "`goal`";

    fn stream(&self) -> u64 {
        0
    }

    fn contains(&self, _: &Pendant) -> bool {
        true
    }

    fn describe(&self, number: u128) -> String {
        pluralize(number, "start")
            + if self.plan.distinct.is_some() { " distinct under symmetry" } else { "" }
    }

    fn parts(&self) -> usize {
        self.plan.puzzle.board.cells()
    }

    fn size(&self) -> Option<u128> {
        self.plan.puzzle.pendant_count()
    }

    fn nth(&self, rank: u128) -> Pendant {
        self.plan.puzzle.nth(rank as u64)
    }

    fn random(&self, rng: &mut SeededRng) -> Option<Pendant> {
        Some(
            (0..self.parts())
                .map(|_| rng.below(self.plan.puzzle.jewels.count().into()) as u8)
                .collect(),
        )
    }

    fn filter(&self) -> Option<&Filter> {
        self.filter.as_ref()
    }

    fn accepts_level(&self, level: Level) -> bool {
        let is_in_range =
            self.plan.optimal_length.as_ref().is_none_or(|lengths| level.passes(lengths));
        is_in_range && !(self.plan.needs_length && level == Level::NONE)
    }

    fn strata(&self) -> Option<Vec<Level>> {
        self.plan.optimal_length.as_ref()?;
        let longest = self.plan.puzzle.max_solution_length();
        Some((0..=longest).map(Level).filter(|&level| self.accepts_level(level)).collect())
    }

    fn format_level(&self, level: Level) -> String {
        level.0.to_string()
    }

    fn level(&self, pendant: &Pendant) -> Result<Level> {
        Ok(length_level(&self.solver.start(pendant.clone())))
    }

    fn all_levels(&self) -> Option<Result<Vec<Level>>> {
        let mut solver = Solver::new(self.plan.puzzle.clone(), self.plan.options.clone());
        let size = self.size()? as u32;
        solver.prepare(&[], size.into());
        let level = |rank: u32| length_level(&solver.nth_start(rank.into()));
        Some(Ok((0..size).into_par_iter().map(level).collect()))
    }

    fn class(&self, pendant: &Pendant) -> Option<Pendant> {
        self.plan.distinct.and_then(|_| symmetric_variants(&self.plan.puzzle, pendant).min())
    }
}

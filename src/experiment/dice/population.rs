//! The sets of one dice count, as a population to sample.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::group::{SetGroup, Walker};
use crate::dice::{Face, Game, SetSpace, Solver, Targets, Visitor};
use crate::error::Result;
use crate::experiment::population::{Filter, Level, Population};
use crate::experiment::rng::SeededRng;
use crate::experiment::{DicePlan, Ranges, format_percentage};
use crate::text::format::pluralize;

pub struct Sets<'a> {
    game: &'a Game,
    space: &'a SetSpace,
    solver: &'a Solver,
    walker: Option<Walker<'a>>,
    difficulty: Option<&'a Ranges>,
    filter: Option<Filter>,
}

pub fn populations<'a>(plan: &'a DicePlan, groups: &'a BTreeMap<usize, SetGroup>) -> Vec<Sets<'a>> {
    let difficulty = plan.difficulty.as_ref();
    let filter = |ranges: &Ranges| Filter {
        condition: format!("with difficulty {}", ranges.format(format_percentage)),
        keys: "`difficulty`".into(),
        levels: Some("values"),
    };
    let sets = |group: &'a SetGroup| Sets {
        game: &plan.game,
        space: &group.space,
        solver: &group.solver,
        walker: group.walker(),
        difficulty,
        filter: difficulty.map(filter),
    };
    groups.values().map(sets).collect()
}

/// A difficulty in ten-thousandths of a percent, rounded as the tables show it.
#[inline]
pub fn difficulty_level(unsolvable: u32, targets: &Targets) -> Level {
    let total = u64::from(targets.total());
    Level(((u64::from(unsolvable) * 2_000_000 + total) / (2 * total)) as u32)
}

impl Population for Sets<'_> {
    type Instance = Vec<Face>;
    const STRATUM: &'static str = "difficulty";

    fn stream(&self) -> u64 {
        self.space.count() as u64
    }

    fn contains(&self, set: &Vec<Face>) -> bool {
        set.len() == self.space.count()
    }

    fn describe(&self, number: u128) -> String {
        format!("{} of {}", pluralize(number, "set"), pluralize(self.space.count(), "die"))
    }

    fn parts(&self) -> usize {
        self.space.count()
    }

    fn size(&self) -> Option<u128> {
        self.space.size()
    }

    fn nth(&self, rank: u128) -> Vec<Face> {
        self.space.nth(rank)
    }

    fn random(&self, rng: &mut SeededRng) -> Option<Vec<Face>> {
        let roll = |_| rng.below(self.game.supply.faces.len() as u128) as Face;
        self.space.is_product().then(|| (0..self.space.count()).map(roll).collect())
    }

    fn filter(&self) -> Option<&Filter> {
        self.filter.as_ref()
    }

    fn accepts_level(&self, level: Level) -> bool {
        self.difficulty.is_none_or(|ranges| level.passes(ranges))
    }

    fn format_level(&self, level: Level) -> String {
        format_percentage(level.0.into())
    }

    fn level(&self, set: &Vec<Face>) -> Result<Level> {
        Ok(difficulty_level(
            self.solver.unsolvable(&self.game.supply.dice(set))?,
            &self.game.targets,
        ))
    }

    fn all_levels(&self) -> Option<Result<Vec<Level>>> {
        let walker = self.walker?;
        let walk = |first: Face| {
            let mut levels = LevelCollector { sets: self, levels: Vec::new() };
            walker.walk(&[first], &mut levels)?;
            Ok(levels.levels)
        };
        let parts: Result<Vec<_>> =
            (0..self.game.supply.faces.len() as Face).into_par_iter().map(walk).collect();
        Some(parts.map(|parts| parts.concat()))
    }
}

struct LevelCollector<'a> {
    sets: &'a Sets<'a>,
    levels: Vec<Level>,
}

impl Visitor for LevelCollector<'_> {
    fn perfect(&mut self, prefix: &[Face]) {
        let endings =
            self.sets.game.supply.faces.len().pow((self.sets.space.count() - prefix.len()) as u32);
        self.levels.extend(std::iter::repeat_n(Level(0), endings));
    }

    fn imperfect(&mut self, _: &[Face], missing: &[u64]) {
        let targets = &self.sets.game.targets;
        self.levels.push(difficulty_level(targets.count(missing), targets));
    }
}

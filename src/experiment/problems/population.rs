//! The problems of one dice count, as a population to sample.

use super::group::{ProblemGroup, accepts_solutions, level_of};
use crate::dice::{Face, Rating};
use crate::error::Result;
use crate::experiment::population::{Filter, Level, Population};
use crate::experiment::rng::SeededRng;
use crate::experiment::{Filters, Problem, ProblemsPlan, Ranges, format_rating};
use crate::text::format::{join_list, pluralize};

pub struct Problems<'a> {
    plan: &'a ProblemsPlan,
    group: &'a ProblemGroup,
    filter: Option<Filter>,
}

impl<'a> Problems<'a> {
    pub fn new(plan: &'a ProblemsPlan, group: &'a ProblemGroup) -> Self {
        let Filters { solvable, tier, rating, solutions } = &plan.filters;
        let format_integers = |ranges: &Ranges| ranges.format(|number| number.to_string());
        let ranges = [
            ("tier", tier.as_ref().map(format_integers)),
            ("rating", rating.as_ref().map(|ranges| ranges.format(format_rating))),
            ("solutions", solutions.as_ref().map(format_integers)),
        ];
        let ranges: Vec<_> =
            ranges.into_iter().filter_map(|(key, text)| Some((key, text?))).collect();
        let condition = match solvable {
            _ if !ranges.is_empty() => {
                Some(join_list(ranges.iter().map(|(key, text)| format!("{key} {text}"))))
            }
            Some(true) => Some("a solution".to_owned()),
            Some(false) => Some("no solution".to_owned()),
            None => None,
        };
        let mut keys: Vec<_> = ranges.iter().map(|(key, _)| format!("`{key}`")).collect();
        keys.push("`targets`".into());
        // More operators would leave fewer problems without a solution.
        if *solvable != Some(false) {
            keys.push("`operators`".into());
        }
        let filter = condition.map(|condition| Filter {
            condition: format!("with {condition}"),
            keys: format!("{} or `faces`", keys.join(", ")),
            levels: (tier.is_some() || rating.is_some()).then_some("ratings"),
        });
        Self { plan, group, filter }
    }
}

impl Population for Problems<'_> {
    type Instance = Problem;
    const STRATUM: &'static str = "tier";

    fn stream(&self) -> u64 {
        self.group.space.count() as u64
    }

    fn contains(&self, problem: &Problem) -> bool {
        problem.dice.len() == self.group.space.count()
    }

    fn describe(&self, number: u128) -> String {
        format!(
            "{} of {}",
            pluralize(number, "problem"),
            pluralize(self.group.space.count(), "die")
        )
    }

    fn parts(&self) -> usize {
        self.group.space.count()
    }

    fn size(&self) -> Option<u128> {
        self.group.space.size()?.checked_mul(self.plan.game.targets.values().len() as u128)
    }

    fn nth(&self, rank: u128) -> Problem {
        let game = &self.plan.game;
        let targets = game.targets.values();
        let set = self.group.space.nth(rank / targets.len() as u128);
        Problem {
            dice: game.supply.dice(&set),
            target: targets[(rank % targets.len() as u128) as usize],
        }
    }

    fn random(&self, rng: &mut SeededRng) -> Option<Problem> {
        let game = &self.plan.game;
        let targets = game.targets.values();
        self.group.space.is_product().then(|| {
            let roll = |_| rng.below(game.supply.faces.len() as u128) as Face;
            let dice = game.supply.dice(&(0..self.parts()).map(roll).collect::<Vec<_>>());
            Problem { dice, target: targets[rng.below(targets.len() as u128) as usize] }
        })
    }

    fn filter(&self) -> Option<&Filter> {
        self.filter.as_ref()
    }

    fn level(&self, problem: &Problem) -> Result<Level> {
        Ok(level_of(self.group.rater.rating(&problem.dice, problem.target)?))
    }

    fn accepts_level(&self, level: Level) -> bool {
        let rating = (level != Level::NONE).then(|| Rating::from_hundredths(level.0));
        self.group.accepts_rating(&self.plan.filters, rating)
    }

    fn accepts_instance(&self, problem: &Problem) -> Result<bool> {
        if self.plan.filters.solutions.is_none() {
            return Ok(true);
        }
        let solutions = self.group.rater.solution_count(&problem.dice, problem.target)?;
        Ok(accepts_solutions(&self.plan.filters, solutions.as_ref()))
    }

    fn format_level(&self, level: Level) -> String {
        format_rating(level.0.into())
    }

    fn stratum(&self, level: Level) -> Level {
        let rating = (level != Level::NONE).then(|| Rating::from_hundredths(level.0));
        rating.and_then(|rating| self.group.tier(rating)).map_or(Level::NONE, Level)
    }

    fn strata(&self) -> Option<Vec<Level>> {
        // The tier changes only at these ratings, and the filters only at their ends.
        let starts = self.group.tiers.as_ref()?.starts()?.map(|start| start.hundredths());
        let ends =
            self.plan.filters.rating.iter().flat_map(Ranges::starts).map(|start| start as u32);
        let kept = starts
            .into_iter()
            .chain(ends)
            .chain([0])
            .map(Level)
            .filter(|&level| self.accepts_level(level));
        let mut tiers: Vec<_> = kept.map(|level| self.stratum(level)).collect();
        tiers.sort_unstable();
        tiers.dedup();
        Some(tiers)
    }
}

//! A puzzle's instances as a population to sample.

use std::hash::Hash;

use super::rng::SeededRng;
use crate::error::Result;
use crate::experiment::Ranges;

/// How hard an instance is, in the unit that its filter uses.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub u32);

impl Level {
    /// Unknown, or unsolvable. It passes no filter.
    pub const NONE: Self = Self(u32::MAX);

    pub fn passes(self, filter: &Ranges) -> bool {
        self != Self::NONE && filter.contains(self.0.into())
    }
}

/// The description of a filter, for error messages.
pub struct Filter {
    /// Such as "with difficulty 40..60".
    pub condition: String,
    /// What to widen, such as "`difficulty`".
    pub keys: String,
    /// What the levels are, such as "ratings", if the keys choose by them.
    pub levels: Option<&'static str>,
}

/// A chosen instance, and its row in the `from` file.
#[derive(Debug, Clone)]
pub struct Pick<I> {
    pub instance: I,
    pub row: Option<usize>,
    /// Its sheet and question, if it is on one.
    pub slot: Option<QuestionSlot>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct QuestionSlot {
    /// From 0.
    pub sheet: u32,
    /// From 1.
    pub question: u32,
}

/// An experiment has one population, or one for each dice count.
pub trait Population: Sync {
    type Instance: Clone + Eq + Hash + Send + Sync;

    /// The column that `spread` evens out.
    const STRATUM: &'static str;

    /// The key that says what a solution must reach.
    const GOAL: &'static str = "`targets`";

    /// Keeps the draws from an experiment's populations independent.
    fn stream(&self) -> u64;
    /// Whether an instance of the experiment is one of this population.
    fn contains(&self, instance: &Self::Instance) -> bool;
    /// A phrase such as "3 sets of 4 dice".
    fn describe(&self, number: u128) -> String;
    /// The dice or cells in one instance.
    fn parts(&self) -> usize;
    fn size(&self) -> Option<u128>;
    fn nth(&self, rank: u128) -> Self::Instance;
    /// A uniform draw, part by part. Without one, a rank is drawn.
    fn random(&self, rng: &mut SeededRng) -> Option<Self::Instance>;

    fn filter(&self) -> Option<&Filter>;
    fn level(&self, instance: &Self::Instance) -> Result<Level>;
    fn accepts_level(&self, level: Level) -> bool;
    fn format_level(&self, level: Level) -> String;

    /// Any filter that takes more work than the level.
    fn accepts_instance(&self, _: &Self::Instance) -> Result<bool> {
        Ok(true)
    }

    fn stratum(&self, level: Level) -> Level {
        level
    }

    /// The strata that the filters allow, if they say.
    fn strata(&self) -> Option<Vec<Level>> {
        None
    }

    /// Every instance's level by rank, where that is much faster than asking one by one.
    fn all_levels(&self) -> Option<Result<Vec<Level>>> {
        None
    }

    /// The canonical representative of the instance's equivalence class, or `None` if there are no
    /// classes.
    fn class(&self, _: &Self::Instance) -> Option<Self::Instance> {
        None
    }
}

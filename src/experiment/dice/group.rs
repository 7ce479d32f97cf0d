//! The sets of one dice count, and the quickest way through them all.

use std::collections::BTreeMap;

use crate::dice::{
    Face, Game, PrefixTree, SetSpace, SingleSetVisitor, Solver, SuffixTables, Visitor,
};
use crate::error::Result;
use crate::experiment::DicePlan;

/// With fewer dice, or larger faces, suffix tables are quicker than bit sets.
const MIN_DICE_FOR_BIT_SETS: usize = 7;
const MAX_FACE_FOR_BIT_SETS: i64 = 12;

/// Building all the tables can cost as much as solving this many sets for each prefix.
const MIN_SETS_PER_PREFIX: u128 = 16;

pub struct SetGroup {
    pub space: SetSpace,
    pub solver: Solver,
    suffix_tables: Option<SuffixTables>,
    prefers_bit_sets: bool,
    /// Whether so many sets are measured one by one that the tables pay for themselves.
    uses_tables_per_set: bool,
}

/// A way to visit all the sets with some prefix, sharing work between them.
#[derive(Clone, Copy)]
pub enum Walker<'a> {
    BitSets(&'a PrefixTree),
    Suffixes(&'a SuffixTables, &'a SetGroup),
}

impl SetGroup {
    pub fn by_count(plan: &DicePlan) -> Result<BTreeMap<usize, Self>> {
        let Game { rules, supply, targets } = &plan.game;
        let suffix_tables = SuffixTables::new(rules, targets, &supply.faces, plan.max_dice());
        let group = |&count: &usize| {
            let solver = Solver::new(*rules, targets.clone(), &supply.faces, count)?;
            let space = SetSpace::new(supply, rules.order, count);
            let prefers_bit_sets = count >= MIN_DICE_FOR_BIT_SETS
                && supply.faces.iter().all(|&face| face <= MAX_FACE_FOR_BIT_SETS);
            let suffix_tables = suffix_tables.clone();
            Ok((
                count,
                Self { space, solver, suffix_tables, prefers_bit_sets, uses_tables_per_set: false },
            ))
        };
        plan.counts.iter().map(group).collect()
    }

    /// Chooses how to measure single sets, given that there will be at most `sets`.
    pub fn set_expected_sets(&mut self, game: &Game, sets: u64) {
        let (Some(tables), count) = (&self.suffix_tables, self.space.count()) else { return };
        let prefix_length = count - tables.suffix_length(count);
        let prefixes = (game.supply.faces.len() as u128).saturating_pow(prefix_length as u32);
        let sets = self.space.size().unwrap_or(u128::MAX).min(sets.into());
        self.uses_tables_per_set = sets / MIN_SETS_PER_PREFIX >= prefixes
            && !self.solver.tree().is_some_and(PrefixTree::has_bit_sets);
    }

    /// The bit set of the targets that one set misses.
    pub fn missing(&self, set: &[Face], dice: &[i64]) -> Result<Vec<u64>> {
        let Some(tables) = self.suffix_tables.as_ref().filter(|_| self.uses_tables_per_set) else {
            return Ok(self.solver.missing(dice)?);
        };
        let mut only = SingleSetVisitor::new(self.solver.targets());
        Walker::Suffixes(tables, self).walk(set, &mut only)?;
        Ok(only.missing)
    }

    /// `None` if the sets have to be measured one by one.
    pub fn walker(&self) -> Option<Walker<'_>> {
        match self.solver.tree() {
            _ if !self.space.is_product() => None,
            Some(tree) if self.prefers_bit_sets && tree.has_bit_sets() => {
                Some(Walker::BitSets(tree))
            }
            _ => Some(Walker::Suffixes(self.suffix_tables.as_ref()?, self)),
        }
    }
}

impl Walker<'_> {
    /// How many dice a prefix should leave free.
    pub fn suffix_length(self) -> usize {
        match self {
            Self::BitSets(_) => 0,
            Self::Suffixes(tables, group) => tables.suffix_length(group.space.count()),
        }
    }

    pub fn walk(self, prefix: &[Face], visitor: &mut impl Visitor) -> Result<()> {
        Ok(match self {
            Self::BitSets(tree) => tree.walk(prefix, visitor),
            Self::Suffixes(tables, SetGroup { space, solver, .. }) => {
                tables.walk(space.count(), prefix, &|dice| solver.missing(dice), visitor)
            }
        }?)
    }
}

//! Stratified sampling: a draw that covers each tier, or each optimal length, as evenly as
//! possible.

use std::collections::BTreeMap;

use super::draw::{DrawnPick, ProgressCallback, Sampler};
use super::population::{Level, Population};
use crate::error::Result;
use crate::text::format::join_list;

/// Drawn instances by their stratum, each in draw order. A draw that is not spread has just one.
pub struct Strata<I> {
    pub by_stratum: BTreeMap<Level, Vec<DrawnPick<I>>>,
    /// The strata that the filters allow, if they say.
    in_range: Option<Vec<Level>>,
}

/// Once the total is reached, the limit on all tries while some stratum is still short.
fn max_extra_tries(wanted: u64) -> u64 {
    20_000 + 1_000 * wanted.min(1_000) + 20 * wanted
}

impl<I> Strata<I> {
    /// Draws until every stratum in range has its share of the sample, or the sampler gives up.
    pub fn draw<P: Population<Instance = I>>(
        sampler: &mut Sampler<P>,
        spreads: bool,
        on_progress: ProgressCallback,
    ) -> Result<Self> {
        let population = sampler.population();
        let wanted = sampler.wanted() as usize;
        let in_range = if spreads { population.strata() } else { Some(vec![Level::NONE]) };
        let mut strata = Self { by_stratum: BTreeMap::new(), in_range };
        let share = wanted.div_ceil(strata.count());
        let mut kept = 0;
        while kept < wanted
            || strata.in_range.is_none()
            || strata.smaller_than(share).next().is_some()
        {
            let max_tries = if kept < wanted { u64::MAX } else { max_extra_tries(wanted as u64) };
            let Some(drawn) = sampler.next_within(max_tries, on_progress)? else { break };
            let stratum = if spreads { population.stratum(drawn.level) } else { Level::NONE };
            let members = strata.by_stratum.entry(stratum).or_default();
            if members.len() >= share {
                sampler.exclude_last_from_progress();
            }
            // More than a share is kept, to make up for a stratum that is short.
            if members.len() < wanted {
                members.push(drawn);
                kept += 1;
            }
        }
        Ok(strata)
    }

    fn count(&self) -> usize {
        self.in_range.as_ref().map_or(1, |strata| strata.len().max(1))
    }

    fn smaller_than(&self, share: usize) -> impl Iterator<Item = Level> {
        let is_short =
            move |stratum: &Level| self.by_stratum.get(stratum).map_or(0, Vec::len) < share;
        self.in_range.iter().flatten().copied().filter(is_short)
    }

    /// A warning that names the strata too small for an even sheet of this size, if more of them
    /// may exist.
    pub fn uneven_warning<P: Population>(
        &self,
        sampler: &Sampler<P>,
        size: usize,
    ) -> Option<String> {
        let short =
            join_list(self.smaller_than(size / self.count()).take(10).map(|stratum| stratum.0));
        (!short.is_empty() && self.count() > 1 && !sampler.is_exhausted()).then(|| {
            format!(
                "the spread is uneven, because the draw met too few with {} {short}; narrow the \
                 range",
                P::STRATUM
            )
        })
    }

    /// Takes from the strata round-robin, until there are `wanted`.
    pub fn take(self, wanted: usize) -> Vec<DrawnPick<I>> {
        let turns =
            self.by_stratum.into_values().flat_map(|members| members.into_iter().enumerate());
        let mut turns: Vec<_> = turns.collect();
        turns.sort_by_key(|(turn, _)| *turn);
        turns.into_iter().take(wanted).map(|(_, drawn)| drawn).collect()
    }
}

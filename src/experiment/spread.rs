//! A draw that takes each tier, or each optimal length, as equally as it can.

use std::collections::BTreeMap;

use super::draw::{Drawing, Drawn, Watch};
use super::population::{Level, Population};
use crate::failure::Result;
use crate::text::words::listed;

/// Drawn instances by their stratum, each in draw order.
pub struct Strata<I> {
    pub by_stratum: BTreeMap<Level, Vec<Drawn<I>>>,
    /// Says which strata are short, if more of them may exist.
    pub doubt: Option<String>,
}

/// Once there are enough in all, a stratum that is short gets this many tries to fill.
fn patience(wanted: u64) -> u64 {
    20_000 + 1_000 * wanted.min(1_000) + 20 * wanted
}

impl<I> Strata<I> {
    /// Draws until every stratum in range has its share of what the drawing wants.
    pub fn draw<P: Population<Instance = I>>(
        drawing: &mut Drawing<P>,
        watch: Watch,
    ) -> Result<Self> {
        let population = drawing.population();
        let wanted = drawing.wanted() as usize;
        let in_range = population.strata();
        let share = wanted.div_ceil(in_range.as_ref().map_or(1, |strata| strata.len().max(1)));
        let mut by_stratum: BTreeMap<Level, Vec<Drawn<I>>> = BTreeMap::new();
        let mut held = 0;
        let short = |by_stratum: &BTreeMap<Level, Vec<Drawn<I>>>, share: usize| {
            let is_short = |stratum: &&Level| by_stratum.get(stratum).map_or(0, Vec::len) < share;
            Some(Vec::from_iter(in_range.as_ref()?.iter().filter(is_short).copied()))
        };
        while held < wanted || short(&by_stratum, share).is_none_or(|short| !short.is_empty()) {
            let most_tries = if held < wanted { u64::MAX } else { patience(wanted as u64) };
            let Some(drawn) = drawing.next_within(most_tries, watch)? else { break };
            let same = by_stratum.entry(population.stratum(drawn.level)).or_default();
            if same.len() >= share {
                drawing.discount();
            }
            // More than a share is kept, to make up for a stratum that is short.
            if same.len() < wanted {
                same.push(drawn);
                held += 1;
            }
        }
        let whole_share = wanted / in_range.as_ref().map_or(1, |strata| strata.len().max(1));
        let short = short(&by_stratum, whole_share)
            .filter(|short| !short.is_empty() && !drawing.is_exhausted());
        let doubt = short.map(|short| {
            format!(
                "the spread is uneven, because the draw met too few with {} {}; narrow the range",
                P::STRATUM,
                listed(short.iter().take(10).map(|stratum| stratum.0))
            )
        });
        Ok(Self { by_stratum, doubt })
    }

    /// Takes from each stratum in turn until there are `wanted`, and puts the easiest first.
    pub fn take(self, wanted: usize) -> Vec<Drawn<I>> {
        let turns = self.by_stratum.into_values().flat_map(|same| same.into_iter().enumerate());
        let mut turns = Vec::from_iter(turns);
        turns.sort_by_key(|(turn, _)| *turn);
        turns.truncate(wanted);
        turns.sort_by_key(|(_, drawn)| drawn.level);
        turns.into_iter().map(|(_, drawn)| drawn).collect()
    }
}

//! Exact totals over the outcomes of each strategy.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::experiment::{Tally, add_each};
use crate::jewels::{Counts, Outcome, Shortest, Status};

/// The key of solved starts whose optimal length is not known.
pub const UNKNOWN_LENGTH: u32 = u32::MAX;

/// One entry per strategy, in the plan's order.
#[derive(Default, Serialize, Deserialize)]
pub struct JewelsTally(pub Vec<StrategyTotals>);

#[derive(Default, Clone, Serialize, Deserialize)]
pub struct StrategyTotals {
    pub starts: u64,
    pub optimal: u64,
    pub unsolvable: u64,
    pub cutoff: u64,
    pub limit: u64,
    pub by_length: BTreeMap<u32, SolvedTotals>,
    /// Solved starts by their step of [`effort_step`].
    pub effort: Vec<u64>,
    /// The sum of squares of `expanded`, kept only for a sample.
    pub squares: BigUint,
}

/// Totals over solved starts. A start is known by its number in the experiment.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SolvedTotals {
    pub count: u64,
    pub length: u128,
    pub expanded: u128,
    /// Saturates at `u128::MAX`, which then means unknown.
    pub generated: u128,
    pub stored: u128,
    pub min_expanded: u128,
    pub max_expanded: u128,
    pub max_stored: u128,
    pub first: u64,
    pub hardest: u64,
}

impl SolvedTotals {
    pub const NONE: Self = Self {
        count: 0,
        length: 0,
        expanded: 0,
        generated: 0,
        stored: 0,
        min_expanded: u128::MAX,
        max_expanded: 0,
        max_stored: 0,
        first: u64::MAX,
        hardest: u64::MAX,
    };

    #[inline]
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let too_large = || {
            Error::new(
                "a total of nodes passes 128 bits; use fewer starts, a lower depth_limit or \
                 another strategy",
            )
        };
        self.expanded = self.expanded.checked_add(other.expanded).ok_or_else(too_large)?;
        self.stored = self.stored.checked_add(other.stored).ok_or_else(too_large)?;
        self.generated = self.generated.saturating_add(other.generated);
        self.count += other.count;
        self.length += other.length;
        self.min_expanded = self.min_expanded.min(other.min_expanded);
        self.max_stored = self.max_stored.max(other.max_stored);
        self.first = self.first.min(other.first);
        if (other.max_expanded, Reverse(other.hardest)) > (self.max_expanded, Reverse(self.hardest))
        {
            (self.max_expanded, self.hardest) = (other.max_expanded, other.hardest);
        }
        Ok(())
    }
}

/// The fixed log scale 1, 2, 5, 10, 20, …, ending at the largest count.
pub const EFFORT_SCALE: [u128; 117] = {
    let mut scale = [0; 117];
    let mut step = 0;
    while step < scale.len() {
        scale[step] = 10u128.pow(step as u32 / 3).saturating_mul([1, 2, 5][step % 3]);
        step += 1;
    }
    scale
};

/// The first step of the scale that is at least `expanded`.
#[inline]
fn effort_step(expanded: u128) -> usize {
    // A bit is a little under a step, so this starts at most a few steps short.
    let guess = ((expanded | 1).ilog2() as usize * 9 / 10).saturating_sub(1);
    guess + EFFORT_SCALE[guess..].iter().take_while(|&&step| step < expanded).count()
}

impl StrategyTotals {
    #[inline]
    pub fn add(
        &mut self,
        number: u64,
        shortest: Shortest,
        outcome: &Outcome,
        is_sample: bool,
    ) -> Result<()> {
        self.starts += 1;
        match outcome.status {
            Status::Solved => {}
            Status::Cutoff => self.cutoff += 1,
            Status::Limit => self.limit += 1,
            Status::Unsolvable => self.unsolvable += 1,
        }
        if shortest == Shortest::Unsolvable {
            return Ok(());
        }
        let solved = self
            .by_length
            .entry(shortest.spells().unwrap_or(UNKNOWN_LENGTH))
            .or_insert(SolvedTotals::NONE);
        let Some((solution, counts)) = outcome.solution.as_ref().zip(outcome.counts) else {
            return Ok(());
        };
        let Counts { expanded, generated, stored, .. } = counts;
        solved.merge(&SolvedTotals {
            count: 1,
            length: solution.length.into(),
            expanded,
            generated,
            stored,
            min_expanded: expanded,
            max_expanded: expanded,
            max_stored: stored,
            first: number,
            hardest: number,
        })?;
        self.optimal += u64::from(shortest == Shortest::Spells(solution.length));
        self.add_effort(effort_step(expanded), 1);
        if is_sample {
            self.squares += BigUint::from(expanded).pow(2);
        }
        Ok(())
    }

    #[inline]
    fn add_effort(&mut self, step: usize, starts: u64) {
        if self.effort.len() <= step {
            self.effort.resize(step + 1, 0);
        }
        self.effort[step] += starts;
    }
}

impl Tally for JewelsTally {
    fn merge(&mut self, other: Self) -> Result<()> {
        self.0.resize(self.0.len().max(other.0.len()), StrategyTotals::default());
        for (totals, other) in self.0.iter_mut().zip(other.0) {
            totals.starts += other.starts;
            totals.optimal += other.optimal;
            totals.unsolvable += other.unsolvable;
            totals.cutoff += other.cutoff;
            totals.limit += other.limit;
            totals.squares += other.squares;
            add_each(&mut totals.effort, other.effort);
            for (length, solved) in other.by_length {
                totals.by_length.entry(length).or_insert(SolvedTotals::NONE).merge(&solved)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_count_falls_on_the_first_step_that_covers_it() {
        let edges = EFFORT_SCALE.into_iter().chain((0..128).map(|bit| 1 << bit));
        for expanded in edges.flat_map(|edge| [edge - 1, edge, edge.saturating_add(1)]) {
            assert_eq!(
                effort_step(expanded),
                EFFORT_SCALE.partition_point(|&step| step < expanded),
                "{expanded}"
            );
        }
    }
}

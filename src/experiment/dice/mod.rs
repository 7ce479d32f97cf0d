//! The dice experiment: how many targets each set of dice can make. `problems/` instead rates each
//! pair of a set and a target.

mod chunk;
mod coded_rows;
mod full_sweep;
mod group;
mod pieced_rows;
mod plan;
mod population;
mod rows;
mod shared_walk;
mod subtree;
mod summary;
mod tally;

pub use plan::DicePlan;

use std::collections::BTreeMap;

use self::chunk::{DiceChunk, sets_per_chunk};
use self::full_sweep::FullSweep;
use self::group::SetGroup;
use self::population::populations;
use self::tally::DiceTally;
use super::SelectionContext;
use super::population::{Pick, Population};
use super::selection::{Selection, draw_sample};
use super::span::Span;
use crate::dice::Face;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Outline, Selectable};
use crate::results::RowBuffer;

pub struct DiceExperiment {
    pub plan: DicePlan,
    groups: BTreeMap<usize, SetGroup>,
    selection: Selection<Vec<Face>>,
    chunking: Chunking,
    outline: Outline,
}

enum Chunking {
    Full(FullSweep),
    Picked(Span),
}

impl DiceExperiment {
    pub fn new(plan: DicePlan, selection: Selection<Vec<Face>>) -> Result<Self> {
        let mut groups = SetGroup::by_count(&plan)?;
        let picked = selection.planned(&populations(&plan, &groups))?;
        let (chunking, instances, chunks) = match picked {
            Some(picks) => {
                let per_chunk = sets_per_chunk(&plan, &selection.carried, plan.max_dice());
                let span = Span { length: picks, per_chunk };
                (Chunking::Picked(span), picks, span.chunks())
            }
            None => {
                let sweep = FullSweep::new(&plan, &selection.carried, &groups)?;
                let instances = sweep.sets();
                let chunks = sweep.chunks();
                (Chunking::Full(sweep), instances, chunks)
            }
        };
        groups.values_mut().for_each(|group| group.set_expected_sets(&plan.game, instances));
        let max_sets =
            |group: &SetGroup| group.space.size().unwrap_or(u128::MAX).min(instances.into());
        let max_misses = u128::from(instances) * u128::from(plan.game.targets.total());
        if groups.values().any(|group| {
            group.space.weight_bound().and_then(|weight| weight.checked_mul(max_misses)).is_none()
        }) {
            return Err(Error::new(
                "the weights of these sets may not fit 128 bits; use fewer dice, or fewer repeats \
                 in `faces` or `pool`",
            ));
        }
        let summaries = summary::planned(&plan, groups.values().map(max_sets));
        let outline = Outline {
            instances,
            noun: "set",
            chunks,
            chunk_bytes: groups.values().map(|group| group.solver.max_bytes()).max().unwrap_or(0),
            long_tables: rows::planned(&plan, &selection.carried, instances),
            summaries,
            is_filtered: plan.difficulty.is_some() && !selection.is_drawn(),
        };
        Ok(Self { plan, groups, selection, chunking, outline })
    }
}

impl Selectable for DiceExperiment {
    type Instance = Vec<Face>;

    fn selection(&self) -> &Selection<Vec<Face>> {
        &self.selection
    }

    fn populations(&self) -> Vec<impl Population<Instance = Vec<Face>>> {
        populations(&self.plan, &self.groups)
    }

    fn set_picks(&mut self, mut picks: Vec<Pick<Vec<Face>>>) -> Result<()> {
        // The long tables list the sets in order of dice count.
        picks.sort_by_key(|pick| pick.instance.len());
        self.selection.picks = Some(picks);
        Ok(())
    }
}

impl Experiment for DiceExperiment {
    type Tally = DiceTally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn select(&mut self, context: &mut SelectionContext) -> Result<()> {
        draw_sample(self, context)
    }

    fn prepare(&mut self) -> Result<()> {
        match &self.chunking {
            Chunking::Full(sweep) => sweep.probe_late_sets(&self.plan, &self.groups),
            Chunking::Picked(_) => Ok(()),
        }
    }

    fn run_chunk(&self, number: u64, rows: &mut [RowBuffer]) -> Result<(DiceTally, u64)> {
        let begin = |count: usize| DiceChunk::new(&self.plan, &self.groups[&count], number);
        match &self.chunking {
            Chunking::Picked(span) => {
                let picks = span.part(number, self.selection.picks.as_deref().unwrap_or_default());
                let mut chunks = BTreeMap::new();
                for Pick { instance: set, row, .. } in picks {
                    let end_row = |rows: &mut RowBuffer| self.selection.carried.end_row(*row, rows);
                    chunks
                        .entry(set.len())
                        .or_insert_with(|| begin(set.len()))
                        .add(set, end_row, rows)?;
                }
                Ok((DiceChunk::tally(chunks.into_values()), picks.len() as u64))
            }
            Chunking::Full(sweep) => sweep.run_chunk(&self.plan, &self.groups, number, rows),
        }
    }

    fn summarise(&self, tally: &DiceTally, rows: &mut [RowBuffer]) -> Result<()> {
        summary::write(&self.plan, self.selection.is_simple_random_sample(), tally, rows);
        Ok(())
    }
}

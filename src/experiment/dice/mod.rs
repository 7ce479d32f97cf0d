//! How hard is each set of dice?

mod chunk;
mod pieced_rows;
mod population;
mod rows;
mod summary;
mod tally;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::chunk::Chunk;
use self::population::{Size, populations};
use self::tally::DiceTally;
use super::Planned;
use super::choice::{Choice, Choosing};
use super::population::Pick;
use crate::config::{Carried, DicePlan, Narrowing};
use crate::dice::{Face, PrefixTree, Solver, Space};
use crate::failure::{Failure, Result};
use crate::format::dice::DiceTable;
use crate::runner::{Experiment, Outline};
use crate::store::{Dialect, Rows};
use crate::text::words::counted;

const MAX_SETS: u128 = 1 << 62;
/// Without rows to bound them, subtrees grow until there are at most this many.
const MAX_SUBTREES: u64 = 10_000;

pub struct DiceExperiment {
    plan: DicePlan,
    sizes: BTreeMap<usize, Size>,
    choice: Choice<Vec<Face>>,
    chunking: Chunking,
    outline: Outline,
}

enum Chunking {
    /// Every set of each count in turn.
    Whole(Vec<Span>),
    Picked {
        per_chunk: u64,
    },
}

struct Span {
    count: usize,
    sets: u64,
    per_chunk: u64,
    /// Where each chunk is one subtree, the length of its prefix.
    prefix_length: Option<usize>,
}

impl Span {
    fn chunks(&self) -> u64 {
        self.sets.div_ceil(self.per_chunk)
    }
}

impl DiceExperiment {
    pub fn new(plan: DicePlan, narrowing: Narrowing<Vec<Face>>) -> Result<Self> {
        let game = &plan.game;
        let size = |&count: &usize| {
            let solver = Solver::new(game.rules, game.targets.clone(), &game.supply.faces, count)?;
            Ok((count, Size { space: Space::new(&game.supply, game.rules.order, count), solver }))
        };
        let sizes: BTreeMap<_, _> = plan.counts.iter().map(size).collect::<Result<_>>()?;
        let choice = Choice::new(narrowing);
        let picked = choice.planned(&populations(&plan, &sizes))?;
        let (chunking, instances, chunks) = match picked {
            Some(picks) => {
                let per_chunk = sets_per_chunk(&plan, &choice.carried, plan.most_dice());
                (Chunking::Picked { per_chunk }, picks, picks.div_ceil(per_chunk))
            }
            None => {
                let spans = spans(&plan, &choice.carried, &sizes)?;
                let instances = spans.iter().map(|span| span.sets).sum();
                let chunks = spans.iter().map(Span::chunks).sum();
                (Chunking::Whole(spans), instances, chunks)
            }
        };
        let most_sets = |size: &Size| size.space.size().unwrap_or(u128::MAX).min(instances.into());
        let most_misses = u128::from(instances) * u128::from(plan.game.targets.total());
        if sizes.values().any(|size| {
            size.space.weight_bound().and_then(|weight| weight.checked_mul(most_misses)).is_none()
        }) {
            return Err(Failure::new(
                "the weights of these sets may not fit 128 bits; use fewer dice, or fewer repeats \
                 in `faces` or `pool`",
            ));
        }
        let outline = Outline {
            instances,
            noun: "set",
            chunks,
            chunk_bytes: sizes.values().map(|size| size.solver.most_bytes()).max().unwrap_or(0),
            long_tables: rows::planned(&plan, &choice.carried, instances),
            summaries: summary::planned(&plan, sizes.values().map(most_sets)),
            is_filtered: plan.difficulty.is_some() && !choice.is_drawn(),
        };
        Ok(Self { plan, sizes, choice, chunking, outline })
    }
}

impl Planned for DiceExperiment {
    fn choose(&mut self, choosing: &mut Choosing) -> Result<()> {
        self.choice.make(&populations(&self.plan, &self.sizes), choosing)
    }
}

/// For sets measured one by one: few enough that a chunk takes a moment.
fn sets_per_chunk(plan: &DicePlan, carried: &Carried, count: usize) -> u64 {
    let by_work = match (plan.game.rules.is_row(), count) {
        (_, ..=4) => 256,
        (true, ..=12) | (false, 5) => 64,
        (true, _) | (false, 6) => 16,
        (false, _) => 1,
    };
    let rows_per_set = if plan.tables.contains(&DiceTable::Problems) {
        plan.game.targets.values().len() as u64
    } else {
        1
    };
    by_work.min(carried.rows_per_chunk().div_ceil(rows_per_set))
}

fn walkable<'a>(plan: &DicePlan, size: &'a Size) -> Option<&'a PrefixTree> {
    size.solver
        .tree()
        .filter(|_| size.space.is_product() && !plan.tables.contains(&DiceTable::Problems))
}

fn spans(plan: &DicePlan, carried: &Carried, sizes: &BTreeMap<usize, Size>) -> Result<Vec<Span>> {
    let faces = plan.game.supply.faces.len() as u64;
    let mut total = 0u128;
    let span = |(&count, size): (&usize, &Size)| {
        total = total.saturating_add(size.space.size().unwrap_or(u128::MAX));
        let sets = size.space.size().filter(|_| total <= MAX_SETS).ok_or_else(|| {
            Failure::new(format!(
                "with {} there are more sets than the limit of 2^62; lower `count`, or draw some \
                 with `sample = 1000`",
                counted(count, "die")
            ))
        })? as u64;
        let is_small_enough = |&length: &usize| {
            let subtrees = faces.pow(length as u32);
            let each = faces.pow((count - length) as u32);
            each <= carried.rows_per_chunk()
                || (plan.tables.is_empty() && subtrees * faces > MAX_SUBTREES)
        };
        let prefix_length = walkable(plan, size).and_then(|_| (0..=count).find(is_small_enough));
        let per_chunk = prefix_length.map_or(sets_per_chunk(plan, carried, count), |length| {
            faces.pow((count - length) as u32)
        });
        Ok(Span { count, sets, per_chunk, prefix_length })
    };
    sizes.iter().map(span).collect()
}

impl Experiment for DiceExperiment {
    type Tally = DiceTally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    /// A sweep starts with its cheapest sets. Trying a few later ones first turns a failure after
    /// hours into one within seconds.
    fn prepare(&mut self) -> Result<()> {
        let Chunking::Whole(spans) = &self.chunking else { return Ok(()) };
        let Some(span) =
            spans.last().filter(|span| span.sets > 100 && self.outline.chunk_bytes > 0)
        else {
            return Ok(());
        };
        let size = &self.sizes[&span.count];
        let try_set = |sevenths: u128| {
            let mut rows = vec![Rows::new(Dialect::Comma); self.plan.tables.len()];
            Chunk::new(&self.plan, size, 0).add(
                &size.space.nth(u128::from(span.sets) * sevenths / 7),
                Rows::end,
                &mut rows,
            )
        };
        [6, 4, 5, 3].par_chunks(2).try_for_each(|some| some.iter().copied().try_for_each(try_set))
    }

    fn run_chunk(&self, number: u64, rows: &mut [Rows]) -> Result<(DiceTally, u64)> {
        let begin = |count: usize| Chunk::new(&self.plan, &self.sizes[&count], number);
        match &self.chunking {
            Chunking::Picked { per_chunk } => {
                let picks = self.choice.picks.as_deref().unwrap_or_default();
                let picks =
                    picks.chunks(*per_chunk as usize).nth(number as usize).unwrap_or_default();
                let mut chunks = BTreeMap::new();
                for Pick { instance: set, row } in picks {
                    let end_row = |rows: &mut Rows| self.choice.carried.end_row(*row, rows);
                    chunks
                        .entry(set.len())
                        .or_insert_with(|| begin(set.len()))
                        .add(set, end_row, rows)?;
                }
                Ok((
                    DiceTally(chunks.into_values().map(Chunk::finish).collect()),
                    picks.len() as u64,
                ))
            }
            Chunking::Whole(spans) => {
                let (span, ranks) = locate(spans, number);
                let size = &self.sizes[&span.count];
                let mut chunk = begin(span.count);
                match size.solver.tree().zip(span.prefix_length) {
                    Some((tree, length)) => chunk.add_subtree(
                        tree,
                        &size.space.nth(ranks.start.into())[..length],
                        rows,
                    )?,
                    None => ranks.clone().try_for_each(|rank| {
                        chunk.add(&size.space.nth(rank.into()), Rows::end, rows)
                    })?,
                }
                Ok((DiceTally([chunk.finish()].into()), ranks.end - ranks.start))
            }
        }
    }

    fn summarise(&self, tally: &DiceTally, rows: &mut [Rows]) -> Result<()> {
        summary::write(&self.plan, self.choice.is_drawn(), tally, rows);
        Ok(())
    }
}

/// A chunk's span, and the ranks of its sets there.
fn locate(spans: &[Span], mut chunk: u64) -> (&Span, std::ops::Range<u64>) {
    for span in spans {
        if chunk < span.chunks() {
            return (span, chunk * span.per_chunk..span.sets.min((chunk + 1) * span.per_chunk));
        }
        chunk -= span.chunks();
    }
    unreachable!("the runner asks only for chunks in the outline")
}

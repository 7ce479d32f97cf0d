//! The problems experiment: a rating for each pair of a set of dice and a target. `dice/` instead
//! counts the targets that each set can make.

mod chunk;
mod group;
mod plan;
mod population;
mod rows;
mod summary;
mod tally;

pub use plan::{Filters, Problem, ProblemsPlan};

use std::collections::BTreeMap;

use self::chunk::ProblemsChunk;
use self::group::ProblemGroup;
use self::population::Problems;
use self::tally::ProblemsTally;
use super::SelectionContext;
use super::population::{Pick, Population};
use super::selection::{HandoutPosition, Selection, draw_sample};
use super::span::{Span, locate, sets_to_sweep};
use crate::dice::{Rater, SetSpace, Tiers};
use crate::error::Result;
use crate::experiment::{Experiment, Outline, Selectable};
use crate::results::format::problems::{KeyRow, ProblemRow};
use crate::results::{PlannedTable, Record, RowBuffer};

pub struct ProblemsExperiment {
    pub plan: ProblemsPlan,
    groups: BTreeMap<usize, ProblemGroup>,
    selection: Selection<Problem>,
    /// Whether the problems bring their own targets.
    is_listed: bool,
    /// For each dice count of a whole sweep, its sets; otherwise the picks, as one span.
    spans: Vec<(usize, Span)>,
    outline: Outline,
}

fn populations<'a>(
    plan: &'a ProblemsPlan,
    groups: &'a BTreeMap<usize, ProblemGroup>,
) -> Vec<Problems<'a>> {
    groups.values().map(|group| Problems::new(plan, group)).collect()
}

/// Few enough sets to keep a chunk short.
fn sets_per_chunk(plan: &ProblemsPlan, count: usize) -> u64 {
    match (plan.game.rules.is_row(), count) {
        (true, ..=5) | (false, ..=4) => 256,
        (true, ..=8) | (false, ..=6) => 16,
        _ => 1,
    }
}

impl ProblemsExperiment {
    pub fn new(plan: ProblemsPlan, selection: Selection<Problem>) -> Result<Self> {
        let game = &plan.game;
        let mut groups = BTreeMap::new();
        for &count in &plan.counts {
            let space = SetSpace::new(&game.supply, game.rules.order, count);
            let rater = Rater::new(game.rules, &game.targets, count)?;
            groups.insert(count, ProblemGroup { space, rater, tiers: None });
        }
        let is_listed = selection.picks.is_some();
        let max_dice = plan.counts.last().copied().unwrap_or(1);
        let targets = game.targets.values().len() as u64;
        let rows_per_chunk = selection.carried.rows_per_chunk();
        let (spans, instances) = match selection.planned(&populations(&plan, &groups))? {
            Some(picks) => {
                let per_chunk = sets_per_chunk(&plan, max_dice).min(rows_per_chunk);
                (vec![(max_dice, Span { length: picks, per_chunk })], picks)
            }
            None => {
                let spans = full_sweep_spans(&plan, &groups, rows_per_chunk.div_ceil(targets))?;
                let sets: u64 = spans.iter().map(|(_, span)| span.length).sum();
                (spans, sets * targets)
            }
        };
        let mut problems = PlannedTable::of::<ProblemRow>(instances.into());
        problems.bytes_per_row = 28 + 8 * max_dice as u64;
        selection.carried.add_columns(&mut problems);
        let target_rows = if is_listed { instances } else { targets * groups.len() as u64 };
        let key = selection.planned_key::<KeyRow>(instances.into());
        let summaries = summary::planned(groups.len(), instances, target_rows.into());
        let outline = Outline {
            instances,
            noun: "problem",
            chunks: spans.iter().map(|(_, span)| span.chunks()).sum(),
            chunk_bytes: groups.values().map(|group| group.rater.max_bytes()).max().unwrap_or(0),
            long_tables: plan.writes_problems.then_some(problems).into_iter().chain(key).collect(),
            summaries,
            is_filtered: !selection.is_drawn() && plan.filters.are_set(),
        };
        Ok(Self { plan, groups, selection, is_listed, spans, outline })
    }

    /// If finding the tiers exceeds the work budget, a list that does not need them is rated
    /// without.
    fn find_tiers(&mut self, context: &mut SelectionContext) -> Result<()> {
        let tiers_are_optional =
            self.is_listed && self.plan.filters.tier.is_none() && !self.selection.is_drawn();
        for (&count, group) in self.groups.iter_mut().rev() {
            match Tiers::new(&self.plan.game, count, &group.rater) {
                Ok(tiers) => group.tiers = Some(tiers),
                Err(error) if tiers_are_optional => {
                    context.warn(format!("`tier` is left empty: {error}"))
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}

fn full_sweep_spans(
    plan: &ProblemsPlan,
    groups: &BTreeMap<usize, ProblemGroup>,
    max_sets: u64,
) -> Result<Vec<(usize, Span)>> {
    let targets = plan.game.targets.values().len() as u64;
    let sets = sets_to_sweep(groups.values().map(|group| &group.space), targets, "problem")?;
    let span = |(&count, length)| {
        (count, Span { length, per_chunk: sets_per_chunk(plan, count).min(max_sets) })
    };
    Ok(groups.keys().zip(sets).map(span).collect())
}

impl Selectable for ProblemsExperiment {
    type Instance = Problem;

    fn selection(&self) -> &Selection<Problem> {
        &self.selection
    }

    fn populations(&self) -> Vec<impl Population<Instance = Problem>> {
        populations(&self.plan, &self.groups)
    }

    fn set_picks(&mut self, picks: Vec<Pick<Problem>>) -> Result<()> {
        self.selection.picks = Some(picks);
        Ok(())
    }
}

impl Experiment for ProblemsExperiment {
    type Tally = ProblemsTally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn select(&mut self, context: &mut SelectionContext) -> Result<()> {
        self.find_tiers(context)?;
        draw_sample(self, context)
    }

    fn run_chunk(&self, number: u64, tables: &mut [RowBuffer]) -> Result<(ProblemsTally, u64)> {
        let chunk =
            |count: usize| ProblemsChunk { plan: &self.plan, group: &self.groups[&count], number };
        let Some((count, ranks)) = locate(self.spans.iter().copied(), number) else {
            unreachable!("the runner asks only for chunks in the outline")
        };
        let length = ranks.end - ranks.start;
        let mut tally = ProblemsTally::default();
        let Some(picks) = &self.selection.picks else {
            tally.0.insert(count, chunk(count).add_sets(ranks, tables.first_mut())?);
            let problems = length * self.plan.game.targets.values().len() as u64;
            return Ok((tally, problems));
        };
        for pick in picks.iter().take(ranks.end as usize).skip(ranks.start as usize) {
            let count = pick.instance.dice.len();
            let totals = tally.0.entry(count).or_default();
            let Some(row) = chunk(count).add_problem(&pick.instance, !tables.is_empty(), totals)?
            else {
                continue;
            };
            if self.plan.writes_problems {
                row.write_cells(&mut tables[0]);
                self.selection.carried.end_row(pick.row, &mut tables[0]);
            }
            if let Some((HandoutPosition { sheet, name, question }, key)) =
                self.selection.handout_position(pick).zip(tables.last_mut())
            {
                let ProblemRow { dice, target, solution, codes, rating, tier, .. } = row;
                KeyRow { sheet, name, question, dice, target, solution, codes, rating, tier }
                    .write(key);
            }
        }
        Ok((tally, length))
    }

    fn summarise(&self, tally: &ProblemsTally, rows: &mut [RowBuffer]) -> Result<()> {
        let targets = if self.is_listed { &[] } else { self.plan.game.targets.values() };
        summary::write(&self.groups, targets, tally, rows);
        Ok(())
    }
}

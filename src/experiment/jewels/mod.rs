//! The jewels experiment: what each search strategy costs from each start.

mod key;
mod plan;
mod population;
mod rows;
mod summary;
mod tally;

pub use plan::JewelsPlan;

use std::collections::HashSet;

use self::key::Question;
use self::population::{Starts, length_level};
use self::rows::{MAX_MOVES, StartCells, StartRows};
use self::tally::{JewelsTally, StrategyTotals};
use super::SelectionContext;
use super::population::{Pick, Population};
use super::selection::{Selection, draw_sample};
use super::span::Span;
use crate::error::{Error, Result};
use crate::experiment::{Experiment, Outline, Selectable};
use crate::jewels::{Pendant, Scratch, Solver, Start, Strategy, symmetric_variants, timed};
use crate::results::format::jewels::{KeyRow, TimingRow};
use crate::results::{Decimal, PlannedTable, Record, RowBuffer};
use crate::spreadsheet::TextTable;

const MAX_STARTS: u128 = 1 << 32;
const MAX_SEARCHED_NODES: u64 = 100_000_000_000;

pub struct JewelsExperiment {
    pub plan: JewelsPlan,
    pub solver: Solver,
    selection: Selection<Pendant>,
    span: Span,
    rows: StartRows,
    outline: Outline,
}

impl JewelsExperiment {
    pub fn new(plan: JewelsPlan, mut selection: Selection<Pendant>) -> Result<Self> {
        let solver = Solver::new(plan.puzzle.clone(), plan.options.clone());
        let rows = StartRows::new(&plan, selection.answers.is_some());
        drop_symmetric_duplicates(&plan, &solver, &mut selection);
        let picked = selection.planned(&[Starts::new(&plan, &solver)])?;
        let instances = match (picked, plan.puzzle.pendant_count()) {
            (Some(picks), _) => picks,
            (None, Some(pendants @ ..=MAX_STARTS)) => pendants as u64,
            (None, _) => {
                return Err(Error::new(
                    "this board has more starts than the limit of 2^32; draw some with `sample = \
                     1000`, or list them with `starts`",
                ));
            }
        };
        let span = Span {
            length: instances,
            per_chunk: starts_per_chunk(&plan, &selection.carried, &solver),
        };
        let starts = plan.writes_starts.then(|| rows.planned(&plan, &selection.carried, instances));
        let rows_each = u128::from(instances) * plan.strategies.len() as u128;
        let timings = plan.writes_timings.then(|| PlannedTable::of::<TimingRow>(rows_each));
        let key = selection.planned_key::<KeyRow>(rows_each);
        let summaries = summary::planned(&plan, instances);
        let outline = Outline {
            instances,
            noun: "start",
            chunks: span.chunks(),
            chunk_bytes: plan
                .strategies
                .iter()
                .filter(|&&strategy| plan.writes_timings || !solver.derives(strategy))
                .map(|&strategy| solver.max_bytes(strategy))
                .max()
                .unwrap_or(0),
            long_tables: starts.into_iter().chain(timings).chain(key).collect(),
            summaries,
            is_filtered: !selection.is_drawn()
                && (plan.optimal_length.is_some() || (plan.distinct.is_some() && picked.is_none())),
        };
        let experiment = Self { plan, solver, selection, span, rows, outline };
        if !experiment.selection.is_drawn() {
            experiment.check_searched_nodes()?;
        }
        Ok(experiment)
    }

    /// The start with this number, unless a filter drops it.
    #[inline(always)]
    fn start(&self, solver: &Solver, number: u64) -> Option<Start> {
        let start = match &self.selection.picks {
            Some(picks) => solver.start(picks.get(number as usize)?.instance.clone()),
            None => solver.nth_start(number),
        };
        let is_repeat = || {
            self.plan.distinct.is_some()
                && self.selection.picks.is_none()
                && self.has_earlier_variant(solver, &start)
        };
        (passes_filter(&self.plan, &start) && !is_repeat()).then_some(start)
    }

    fn has_earlier_variant(&self, solver: &Solver, start: &Start) -> bool {
        let pendant = solver.pendant(start);
        symmetric_variants(&self.plan.puzzle, &pendant)
            .any(|other| other < pendant && passes_filter(&self.plan, &solver.start(other)))
    }

    /// Refuses real searches that derived counts show to be far too long.
    fn check_searched_nodes(&self) -> Result<()> {
        let is_predictable = |&strategy: &Strategy| {
            self.solver.derives_by_traversal(strategy)
                && (self.plan.writes_timings || !self.solver.derives(strategy))
        };
        let strategies: Vec<Strategy> =
            self.plan.strategies.iter().copied().filter(is_predictable).collect();
        let max_per_start: u128 = strategies
            .iter()
            .map(|&strategy| u128::from(self.solver.max_generated(strategy)))
            .sum();
        if max_per_start * u128::from(self.outline.instances) <= MAX_SEARCHED_NODES.into() {
            return Ok(());
        }
        let mut solver = Solver::new(self.plan.puzzle.clone(), self.plan.options.clone());
        solver.prepare(&[], u64::MAX);
        let mut nodes = 0u64;
        for start in (0..self.outline.instances).filter_map(|number| self.start(&solver, number)) {
            nodes = strategies.iter().fold(nodes, |nodes, &strategy| {
                nodes.saturating_add(solver.predict_generated(&start, strategy))
            });
            if nodes > MAX_SEARCHED_NODES {
                let fix = if self.plan.writes_timings {
                    "leave out \"timings\""
                } else {
                    "method = \"auto\" derives the same counts at once"
                };
                return Err(Error::new(format!(
                    "really searching would generate more nodes than the limit of 10^11; {fix}, or narrow \
                     the sweep with `optimal_length`, `sample` or `max_nodes`"
                )));
            }
        }
        Ok(())
    }

    #[cold]
    fn write_timing(&self, start: &Start, strategy: Strategy, rows: &mut RowBuffer) {
        let (measured, time) = timed(|| self.solver.measure(start, strategy));
        let counts = measured.outcome.counts;
        TimingRow {
            start: &self.plan.puzzle.letters(&self.solver.pendant(start)),
            strategy,
            optimal_length: start.shortest.spells(),
            status: measured.outcome.status,
            expanded: counts.map(|counts| counts.expanded),
            peak_stored: measured.peak_stored,
            microseconds: counts.and_then(|_| Decimal::ratio(time.as_nanos().max(1), 1_000)),
        }
        .write(rows);
    }

    #[cold]
    fn error_from(&self, start: &Start, error: &crate::jewels::Error) -> Error {
        let pendant = self.plan.puzzle.letters(&self.solver.pendant(start));
        Error::new(format!("from {pendant}, {error}"))
    }

    fn start_cells(&self, row: Option<usize>, start: &Start) -> StartCells {
        let puzzle = &self.plan.puzzle;
        let pendant = self.solver.pendant(start);
        let verdict = self.selection.answers.as_ref().zip(row).map(|(answers, row)| {
            puzzle.verdict(&pendant, answers.cell(row, 0), start.shortest, self.plan.first_cell)
        });
        StartCells { pendant: puzzle.letters(&pendant), shortest: start.shortest, verdict }
    }
}

#[inline]
fn passes_filter(plan: &JewelsPlan, start: &Start) -> bool {
    plan.optimal_length.as_ref().is_none_or(|lengths| length_level(start).passes(lengths))
}

/// Applies `distinct` to a list of starts. Samples and full sweeps apply it as they go.
fn drop_symmetric_duplicates(
    plan: &JewelsPlan,
    solver: &Solver,
    selection: &mut Selection<Pendant>,
) {
    if plan.distinct.is_none() || selection.is_drawn() {
        return;
    }
    let Some(listed) = &mut selection.picks else { return };
    let starts = Starts::new(plan, solver);
    let mut classes = HashSet::new();
    let passes = |pendant: &Pendant| passes_filter(plan, &solver.start(pendant.clone()));
    listed.retain(|pick| passes(&pick.instance) && classes.insert(starts.class(&pick.instance)));
}

/// Few enough to keep a chunk short.
fn starts_per_chunk(plan: &JewelsPlan, carried: &TextTable, solver: &Solver) -> u64 {
    let by_work = |&strategy: &Strategy| {
        if plan.writes_timings {
            1
        } else if solver.derives(strategy) && strategy != Strategy::IdsOrdered {
            // A derived `dls` still walks its path.
            if strategy == Strategy::Dls { 2_048 } else { 32_768 }
        } else if strategy == Strategy::Algebra || solver.derives(strategy) {
            // `ids-ordered` takes its path from algebra, unless the board is traversed anyway.
            let steps = (plan.puzzle.board.cells() as u128).saturating_mul(solver.null_size());
            (1 << 18) / steps.min(1 << 18) as u64
        } else if solver.max_generated(strategy) <= 1 << 20 {
            64
        } else {
            1
        }
    };
    let by_rows = if plan.writes_starts {
        (carried.rows_per_chunk() / 4 / plan.strategies.len() as u64).max(1)
    } else {
        u64::MAX
    };
    plan.strategies.iter().map(by_work).fold(by_rows, u64::min)
}

impl Selectable for JewelsExperiment {
    type Instance = Pendant;

    fn selection(&self) -> &Selection<Pendant> {
        &self.selection
    }

    fn populations(&self) -> Vec<impl Population<Instance = Pendant>> {
        vec![Starts::new(&self.plan, &self.solver)]
    }

    fn set_picks(&mut self, picks: Vec<Pick<Pendant>>) -> Result<()> {
        self.selection.picks = Some(picks);
        if self.selection.is_drawn() { self.check_searched_nodes() } else { Ok(()) }
    }
}

impl Experiment for JewelsExperiment {
    type Tally = JewelsTally;

    fn outline(&self) -> &Outline {
        &self.outline
    }

    fn select(&mut self, context: &mut SelectionContext) -> Result<()> {
        draw_sample(self, context)
    }

    fn should_print_estimate(&self) -> bool {
        self.plan.writes_timings
    }

    fn prepare(&mut self) -> Result<()> {
        self.solver.prepare(&self.plan.strategies, self.outline.instances);
        Ok(())
    }

    fn run_chunk(&self, chunk: u64, tables: &mut [RowBuffer]) -> Result<(JewelsTally, u64)> {
        let numbers = self.span.ranks(chunk);
        let mut totals = vec![StrategyTotals::default(); self.plan.strategies.len()];
        let mut scratch = Scratch::default();
        let max_moves = if self.plan.writes_starts { MAX_MOVES } else { 0 };
        let is_sample = self.selection.is_simple_random_sample();
        let mut moves = String::new();
        for number in numbers.clone() {
            let Some(start) = self.start(&self.solver, number) else { continue };
            let pick = self.selection.picks.as_ref().map(|picks| &picks[number as usize]);
            let row = pick.and_then(|pick| pick.row);
            let position = pick.and_then(|pick| self.selection.handout_position(pick));
            let question = position
                .map(|position| {
                    Question::new(&self.plan, &self.solver, &start, position, &mut scratch)
                })
                .transpose()?;
            let cells = self.plan.writes_starts.then(|| self.start_cells(row, &start));
            for (&strategy, totals) in self.plan.strategies.iter().zip(&mut totals) {
                let outcome = self.solver.outcome(&start, strategy, max_moves, &mut scratch);
                // By reference, since moving an outcome costs as much as deriving it.
                let outcome = outcome.as_ref().map_err(|error| self.error_from(&start, error))?;
                totals.add(number, start.shortest, outcome, is_sample)?;
                if let Some(cells) = &cells {
                    self.rows.write(cells, strategy, outcome, &mut moves, &mut tables[0]);
                    self.selection.carried.end_row(row, &mut tables[0]);
                }
                if self.plan.writes_timings {
                    self.write_timing(
                        &start,
                        strategy,
                        &mut tables[usize::from(self.plan.writes_starts)],
                    );
                }
                if let Some((question, key)) = question.as_ref().zip(tables.last_mut()) {
                    question.write(&self.solver, strategy, outcome, key);
                }
            }
        }
        Ok((JewelsTally(totals), numbers.end - numbers.start))
    }

    fn summarise(&self, tally: &JewelsTally, rows: &mut [RowBuffer]) -> Result<()> {
        let puzzle = &self.plan.puzzle;
        let letters = |number: u64| match &self.selection.picks {
            Some(picks) => puzzle.letters(&picks[number as usize].instance),
            None => puzzle.letters(&puzzle.nth(number)),
        };
        summary::write(
            &self.plan,
            &self.solver,
            self.selection.is_simple_random_sample(),
            tally,
            letters,
            rows,
        )
    }
}

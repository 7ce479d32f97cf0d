//! Chooses, for each start and strategy, between deriving, searching and algebra.

mod deriving;

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::algebra::{Algebra, SpellCounts};
use super::bounds::ProgramKind;
use super::derived::{MAX_REACHABLE, NearestGoal, OrderedTree, Traversals};
use super::heuristics::Estimator;
use super::outcome::Provenance;
use super::search::{MoveTables, Scratch, Search, SearchRecord};
use super::states::{State, States};
use super::{
    Counts, Error, Heuristic, Measurement, Options, Outcome, Pendant, Puzzle, Shortest, Status,
    Strategy, bounds, measure,
};

/// Bounds on a count are not worth traversing more states than this.
const MAX_TRAVERSAL_FOR_BOUNDS: u128 = 1 << 24;

pub struct Solver {
    puzzle: Puzzle,
    options: Options,
    algebra: Algebra,
    reachable: u128,
    states: Option<States>,
    traversals: Option<Traversals>,
    ordered_tree: OnceLock<OrderedTree>,
    move_tables: MoveTables,
    estimator: Estimator,
    level_sizes: OnceLock<Option<Vec<u128>>>,
    /// Whether the traversal gives the shortest lengths; otherwise algebra does.
    traversed: bool,
}

/// A start, with what is known about it before any strategy runs.
pub struct Start {
    pub shortest: Shortest,
    repr: StartRepr,
}

enum StartRepr {
    Traversed(State, Option<NearestGoal>),
    ByAlgebra(Pendant, Option<SpellCounts>),
}

impl Solver {
    pub fn new(puzzle: Puzzle, options: Options) -> Self {
        let algebra = Algebra::new(&puzzle);
        let states = States::new(&puzzle, &options.spell_order);
        let estimator = Estimator::new(options.heuristic);
        let reachable =
            puzzle.pendant_count().map_or(u128::MAX, |pendants| pendants / algebra.null_size());
        let mut solver = Self {
            puzzle,
            options,
            algebra,
            reachable,
            states,
            traversals: None,
            ordered_tree: OnceLock::new(),
            move_tables: MoveTables::default(),
            estimator,
            level_sizes: OnceLock::new(),
            traversed: false,
        };
        if let Some(states) = &solver.states
            && solver.reachable() <= MAX_REACHABLE
        {
            solver.traversals = Some(Traversals::new(states, &solver.algebra));
        }
        solver
    }

    #[cfg(test)]
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// How many states a start reaches, on a searchable board.
    pub fn reachable(&self) -> u128 {
        self.reachable
    }

    /// How many solutions algebra compares for each goal.
    pub fn null_size(&self) -> u128 {
        self.algebra.null_size()
    }

    /// No real search generates more nodes than this.
    pub fn max_generated(&self, strategy: Strategy) -> u64 {
        let per_state =
            if strategy.is_tree_search() { u128::MAX } else { self.puzzle.board.cells() as u128 };
        self.reachable().saturating_mul(per_state).min(self.options.max_nodes.into()) as u64
    }

    /// Whether one traversal can give every state's distance, as the heuristic `exact` needs.
    pub fn knows_distances(&self) -> bool {
        self.traversals.is_some()
    }

    /// The approximate peak memory of one real search.
    pub fn max_bytes(&self, strategy: Strategy) -> u64 {
        self.search().map_or(0, |search| search.max_bytes(strategy, self.reachable()))
    }

    pub fn start(&self, pendant: Pendant) -> Start {
        if self.traversed
            && let Some(states) = &self.states
        {
            return self.nth_start(states.pack(&pendant));
        }
        let spell_counts = self.algebra.solve(&pendant);
        let shortest = match &spell_counts {
            Some(spell_counts) if spell_counts.is_shortest => Shortest::Spells(spell_counts.length),
            Some(_) => Shortest::Unknown,
            None => Shortest::Unsolvable,
        };
        Start { shortest, repr: StartRepr::ByAlgebra(pendant, spell_counts) }
    }

    /// The start at `rank` in dictionary order.
    #[inline(always)]
    pub fn nth_start(&self, rank: u64) -> Start {
        let (Some(states), Some(traversals), true) =
            (&self.states, &self.traversals, self.traversed)
        else {
            return self.start(self.puzzle.nth(rank));
        };
        let nearest = traversals.nearest(states, rank);
        let shortest =
            nearest.map_or(Shortest::Unsolvable, |nearest| Shortest::Spells(nearest.depth));
        Start { shortest, repr: StartRepr::Traversed(rank, nearest) }
    }

    pub fn pendant(&self, start: &Start) -> Pendant {
        match &start.repr {
            StartRepr::Traversed(rank, _) => self.puzzle.nth(*rank),
            StartRepr::ByAlgebra(pendant, _) => pendant.clone(),
        }
    }

    /// The outcome for a sweep: derived if possible. A solution longer than `max_moves` may lack
    /// its moves.
    #[inline]
    pub fn outcome(
        &self,
        start: &Start,
        strategy: Strategy,
        max_moves: u32,
        scratch: &mut Scratch,
    ) -> Result<Outcome, Error> {
        if self.derives_from(start, strategy) {
            self.derive(start, strategy, max_moves)
        } else {
            self.run_search(start, strategy, scratch)
        }
    }

    /// Runs the search, but under `auto` derives the outcome of one that would hit its limit.
    pub fn solve_one(&self, start: &Start, strategy: Strategy) -> Result<Outcome, Error> {
        let derives = self.derives_from(start, strategy);
        if derives && self.should_derive_first(start, strategy) {
            let derived = self.derive(start, strategy, u32::MAX)?;
            if derived.counts.is_some_and(|counts| counts.generated > self.options.max_nodes.into())
            {
                return Ok(derived);
            }
        }
        match self.run_search(start, strategy, &mut Scratch::default())? {
            Outcome { status: Status::Limit, .. } if derives => {
                self.derive(start, strategy, u32::MAX)
            }
            searched => Ok(searched),
        }
    }

    /// Runs the reference search, or algebra, using nothing precomputed for this start.
    pub fn measure(&self, start: &Start, strategy: Strategy) -> Measurement {
        let search = if strategy == Strategy::Algebra { None } else { self.search() };
        match search {
            Some(_) if start.never_terminates(strategy) => Measurement {
                outcome: Outcome::unsolved(Provenance::Searched, Status::Unsolvable, None),
                peak_stored: None,
            },
            Some(search) => search.measure(start.state(search.states), strategy),
            None => Measurement {
                outcome: Self::by_algebra(self.algebra.solve(&self.pendant(start)).as_ref()),
                peak_stored: Some(0),
            },
        }
    }

    /// For an `outcome` of [`Self::solve_one`]. It is not known for a derived `dfs` or `astar`.
    pub fn peak_stored(
        &self,
        start: &Start,
        strategy: Strategy,
        outcome: &Outcome,
    ) -> Option<u128> {
        if outcome.is_derived() {
            let depth_limit = self.options.depth_limit(&self.puzzle);
            return measure::derived_peak(outcome, strategy, self.states.as_ref()?, depth_limit);
        }
        self.measure(start, strategy).peak_stored
    }

    fn by_algebra(spell_counts: Option<&SpellCounts>) -> Outcome {
        let status = if spell_counts.is_some() { Status::Solved } else { Status::Unsolvable };
        Outcome {
            status,
            provenance: Provenance::Searched,
            solution: spell_counts.map(SpellCounts::solution),
            counts: Some(Counts::default()),
        }
    }

    /// The first `steps` expansions of the real search, with the frontier after each while that has
    /// at most `max_listed` nodes. There is none for `algebra`, or for a search that would not end.
    pub fn record(
        &self,
        start: &Start,
        strategy: Strategy,
        steps: usize,
        max_listed: usize,
    ) -> Option<SearchRecord> {
        if strategy == Strategy::Algebra || start.never_terminates(strategy) {
            return None;
        }
        let search = self.search()?;
        let mut record = search.record(start.state(search.states), strategy, steps, max_listed);
        let is_infinite =
            self.options.heuristic == Heuristic::Exact && start.shortest == Shortest::Unsolvable;
        if strategy.is_informed() && !is_infinite {
            record.add_estimates(search.estimator());
        }
        Some(record)
    }

    /// The range of nodes that a correct program expands from a start with this optimal length,
    /// under [`bounds::BOUNDS_CONDITIONS`]. Only some strategies and boards have such bounds. They
    /// do not depend on [`Self::prepare`], and only the first call may traverse.
    pub fn expanded_bounds(
        &self,
        strategy: Strategy,
        optimal_length: u32,
    ) -> Option<RangeInclusive<u128>> {
        let cells = self.states.as_ref()?.cells as u128;
        bounds::expanded(strategy, optimal_length, cells, |levels| self.states_above(levels))
    }

    /// The counts of nodes that this kind of program may report.
    pub fn program_bounds(
        &self,
        program: ProgramKind,
        length: u32,
    ) -> Option<RangeInclusive<u128>> {
        program
            .counts(length, self.states.as_ref()?.cells as u128, |levels| self.states_above(levels))
    }

    /// How many states fewer than this many spells reach, if that is cheap to know.
    fn states_above(&self, levels: u32) -> Option<u128> {
        let states = self.states.as_ref()?;
        let level_sizes = || match self.null_size() {
            1 => Some(bounds::level_sizes_without_null_space(states.cells, states.jewels)),
            _ if self.reachable() > MAX_TRAVERSAL_FOR_BOUNDS => None,
            _ => Some(self.traversals.as_ref()?.level_sizes(states)),
        };
        Some(self.level_sizes.get_or_init(level_sizes).as_ref()?.iter().take(levels as usize).sum())
    }

    fn run_search(
        &self,
        start: &Start,
        strategy: Strategy,
        scratch: &mut Scratch,
    ) -> Result<Outcome, Error> {
        if strategy == Strategy::Algebra {
            return Ok(match &start.repr {
                StartRepr::ByAlgebra(_, spell_counts) => Self::by_algebra(spell_counts.as_ref()),
                StartRepr::Traversed(..) => {
                    Self::by_algebra(self.algebra.solve(&self.pendant(start)).as_ref())
                }
            });
        }
        let search = self.search().ok_or_else(|| self.puzzle.too_large_error(strategy))?;
        if start.never_terminates(strategy) {
            return Ok(Outcome::unsolved(Provenance::Searched, Status::Unsolvable, None));
        }
        Ok(search.run(start.state(search.states), strategy, scratch))
    }

    #[inline]
    pub(super) fn search(&self) -> Option<Search<'_>> {
        Some(Search {
            states: self.states.as_ref()?,
            move_tables: &self.move_tables,
            estimator: &self.estimator,
            traversals: self.traversals.as_ref(),
            options: &self.options,
            depth_limit: self.options.depth_limit(&self.puzzle),
        })
    }
}

impl Start {
    fn never_terminates(&self, strategy: Strategy) -> bool {
        strategy.is_tree_search() && self.shortest == Shortest::Unsolvable
    }

    #[inline]
    fn state(&self, states: &States) -> State {
        match &self.repr {
            StartRepr::Traversed(state, _) => *state,
            StartRepr::ByAlgebra(pendant, _) => states.pack(pendant),
        }
    }
}

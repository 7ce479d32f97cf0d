//! Which outcomes are derived, and from what.

use super::{Solver, Start, StartRepr};
use crate::jewels::derived::{self, DistanceSource, OrderedTree, Paths};
use crate::jewels::strategy::Derivable;
use crate::jewels::{
    Error, Heuristic, Method, Outcome, Provenance, Shortest, Status, Strategy, bounds,
};

impl Solver {
    /// Builds the traversals that a sweep of this many starts needs, or is faster with.
    pub fn prepare(&mut self, strategies: &[Strategy], starts: u64) {
        let (Some(states), Some(traversals)) = (&self.states, &self.traversals) else { return };
        let is_derived = |strategy| strategies.contains(&strategy) && self.derives(strategy);
        let needs_distances = self.options.heuristic == Heuristic::Exact
            && strategies.iter().any(|strategy| strategy.is_informed());
        // Algebra solves a start in the time that a few states take, and `dls` asks it at each step.
        let states_per_start = if is_derived(Strategy::Dls) { 1_024 } else { 4 };
        let breadth_first = is_derived(Strategy::Bfs)
            || is_derived(Strategy::Ucs)
            || needs_distances
            || self.reachable <= states_per_start * u128::from(starts);
        traversals.traverse(states, breadth_first, is_derived(Strategy::Dfs));
        self.traversed = breadth_first;
    }

    /// Whether one traversal of this board gives the strategy's counts from every start.
    pub fn derives_by_traversal(&self, strategy: Strategy) -> bool {
        self.traversals.is_some() && self.options.derivable(strategy) == Derivable::OnSmallBoards
    }

    /// Whether a sweep derives the strategy's counts from every start.
    #[inline]
    pub fn derives(&self, strategy: Strategy) -> bool {
        self.options.method == Method::Auto
            && match self.options.derivable(strategy) {
                Derivable::Nowhere => false,
                Derivable::OnSmallBoards => self.traversals.is_some(),
                Derivable::Everywhere => self.states.is_some(),
            }
    }

    /// Whether a sweep derives the strategy's counts from this start.
    #[inline]
    pub fn derives_from(&self, start: &Start, strategy: Strategy) -> bool {
        let derives_exhaustion = || match strategy {
            _ if strategy == Strategy::Algebra || strategy.is_tree_search() => false,
            Strategy::Bidirectional => self.traversals.is_some(),
            _ => self.states.is_some(),
        };
        self.derives(strategy)
            || (start.shortest == Shortest::Unsolvable
                && self.options.method == Method::Auto
                && derives_exhaustion())
    }

    /// Whether deriving is cheap, or the search is certain to exceed `max_nodes`.
    pub(in crate::jewels) fn should_derive_first(&self, start: &Start, strategy: Strategy) -> bool {
        let (Some(states), false) = (&self.states, strategy.is_tree_search()) else { return true };
        let cells = states.cells as u128;
        let max_nodes = u128::from(self.options.max_nodes);
        let Some(length) = start.shortest.spells() else {
            return self.reachable() * cells > max_nodes;
        };
        // Each state is reached by one vector of spell counts per member of the null space.
        let solution_counts = bounds::level_sizes_without_null_space(states.cells, states.jewels);
        let min_states_above = |levels| {
            Some(
                solution_counts
                    .iter()
                    .take(levels as usize)
                    .sum::<u128>()
                    .div_ceil(self.null_size()),
            )
        };
        let expanded = bounds::expanded(strategy, length, cells, min_states_above);
        // Every expansion but the last makes a child for each cell.
        expanded.is_some_and(|expanded| expanded.start().saturating_sub(1) * cells > max_nodes)
    }

    /// How many nodes a real search by a derivable strategy would generate.
    pub fn predict_generated(&self, start: &Start, strategy: Strategy) -> u64 {
        let derived = self.derive(start, strategy, 0);
        let generated = derived
            .map_or(u128::MAX, |outcome| outcome.counts.map_or(0, |counts| counts.generated));
        generated.min(self.options.max_nodes.into()) as u64
    }

    #[inline(always)]
    pub(super) fn derive(
        &self,
        start: &Start,
        strategy: Strategy,
        max_moves: u32,
    ) -> Result<Outcome, Error> {
        let states = self.states.as_ref().expect("only searchable boards get here");
        let traversals = || self.traversals.as_ref().expect("only small boards are traversed");
        let Some(length) = start.shortest.spells() else {
            debug_assert_eq!(start.shortest, Shortest::Unsolvable);
            let counts = match strategy {
                _ if strategy.is_tree_search() => None,
                Strategy::Bidirectional => Some(traversals().exhausted_from_both_sides(states)),
                _ => Some(derived::exhausted_one_sided(self.reachable, states.cells as u128)),
            };
            return Ok(Outcome::unsolved(Provenance::Derived, Status::Unsolvable, counts));
        };
        let state = start.state(states);
        let nearest =
            if let StartRepr::Traversed(_, nearest) = start.repr { nearest } else { None };
        let goal_test = self.options.goal_test(strategy);
        match strategy {
            Strategy::Bfs | Strategy::Ucs => {
                let nearest = nearest.or_else(|| traversals().nearest(states, state));
                let nearest = nearest.expect("the start is solvable");
                Ok(traversals().breadth_first(states, nearest, goal_test, max_moves))
            }
            Strategy::Dfs => Ok(traversals().depth_first(states, state, max_moves)),
            _ => {
                let source = match nearest {
                    Some(nearest) => DistanceSource::Traversal(traversals(), nearest),
                    None => DistanceSource::Algebra(&self.algebra),
                };
                let paths = Paths { states, start: state, length, source };
                let depth_limit = self.options.depth_limit(&self.puzzle);
                let ordered_tree = || self.ordered_tree.get_or_init(|| OrderedTree::new(states));
                derived::tree_search(paths, strategy, goal_test, depth_limit, ordered_tree)
                    .ok_or(Error::CountTooLarge(strategy))
            }
        }
    }
}

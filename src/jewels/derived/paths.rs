//! The paths that tree searches take, from which their counts follow.

use super::{NearestGoal, OrderedTree, Traversals, trees};
use crate::jewels::algebra::Algebra;
use crate::jewels::states::{Direction, Spell, State, States};
use crate::jewels::{GoalTest, Outcome, Provenance, Status, Strategy};

/// A solvable start, and where the distances from it and its descendants come from.
#[derive(Clone, Copy)]
pub struct Paths<'a> {
    pub states: &'a States,
    pub start: State,
    /// The length of its shortest solution.
    pub length: u32,
    pub source: DistanceSource<'a>,
}

#[derive(Clone, Copy)]
pub enum DistanceSource<'a> {
    Traversal(&'a Traversals, NearestGoal),
    /// Slower for each start, but with nothing to prepare.
    Algebra(&'a Algebra),
}

impl Paths<'_> {
    /// The shortest solution that is first in the order of spells, and its goal.
    #[inline]
    pub fn first_shortest(self) -> (usize, Vec<Spell>) {
        let states = self.states;
        match self.source {
            DistanceSource::Traversal(traversals, nearest) => {
                (nearest.goal, traversals.breadth(states).spells(nearest))
            }
            DistanceSource::Algebra(algebra) => algebra
                .solve_in_order(&states.unpack(self.start), &states.order)
                .expect("the start is solvable"),
        }
    }

    /// The path of a depth-limited search that succeeds: at each node, the first child from
    /// which a goal is still within the limit.
    pub fn first_within(self, depth_limit: u32) -> (usize, Vec<Spell>) {
        let states = self.states;
        let moves = states.moves(Direction::Cast);
        let mut state = self.start;
        let mut spells = Vec::new();
        loop {
            if let Some(goal) = states.goal_index(state) {
                return (goal, spells);
            }
            let remaining = depth_limit - spells.len() as u32 - 1;
            let (spell, child) = (0..states.cells)
                .map(|spell| (spell, moves.get(state, spell)))
                .find(|&(_, child)| self.is_within(child, remaining))
                .expect("a goal is within the limit");
            spells.push(spell as Spell);
            state = child;
        }
    }

    /// Whether at most `spells` lead to a goal from a state that the start reaches.
    #[inline]
    fn is_within(self, state: State, spells: u32) -> bool {
        let states = self.states;
        match self.source {
            DistanceSource::Traversal(traversals, _) => {
                spells >= traversals.breadth(states).max_depth()
                    || traversals
                        .nearest(states, state)
                        .is_some_and(|nearest| nearest.depth <= spells)
            }
            DistanceSource::Algebra(algebra) => {
                spells >= states.max_solution_length()
                    || algebra
                        .solve(&states.unpack(state))
                        .is_some_and(|recipe| recipe.length <= spells)
            }
        }
    }
}

/// The outcome of a tree search from a solvable start, or `None` if a count overflows 128 bits.
#[inline]
pub fn tree_search<'a>(
    paths: Paths,
    strategy: Strategy,
    goal_test: GoalTest,
    depth_limit: u32,
    ordered_tree: impl FnOnce() -> &'a OrderedTree,
) -> Option<Outcome> {
    let cells = paths.states.cells as u128;
    let (goal, spells) = match strategy {
        Strategy::Dls if paths.length > depth_limit => {
            let counts = trees::cutoff(depth_limit, cells)?;
            return Some(Outcome::unsolved(Provenance::Derived, Status::Cutoff, Some(counts)));
        }
        Strategy::Dls => paths.first_within(depth_limit),
        _ => paths.first_shortest(),
    };
    let counts = match strategy {
        Strategy::Dls => trees::dls(&spells, depth_limit, cells)?,
        Strategy::BfsTree => trees::bfs_tree(&spells, goal_test, cells)?,
        Strategy::Ids => trees::ids(&spells, cells)?,
        Strategy::IdsOrdered => ordered_tree().counts(&spells),
        _ => unreachable!("{strategy} is not a tree search"),
    };
    Some(Outcome::solved(Provenance::Derived, paths.states.solution(goal, spells), counts))
}

//! One breadth-first traversal of the changes, which is every start's search at once.

use super::changes::{Change, ChangeSet, Changes};
use crate::jewels::states::{Direction, MAX_STATE_CELLS, Spell, State, States};
use crate::jewels::{Counts, GoalTest};

/// A node's index in order of creation; the root is 0.
type NodeNumber = u32;

pub struct BfsTraversal {
    node_numbers: Vec<NodeNumber>,
    /// By node: 26 bits of parent and 6 of spell. They ascend, as parents are expanded in order.
    origins: Vec<u32>,
    /// The first node of each depth from 1 on.
    level_starts: Vec<NodeNumber>,
}

/// The goal that breadth-first search reaches first from some start.
#[derive(Debug, Clone, Copy)]
pub struct NearestGoal {
    pub goal: usize,
    pub depth: u32,
    number: NodeNumber,
}

impl BfsTraversal {
    pub fn new(states: &States, changes: &Changes) -> Self {
        Self::from_roots(states, changes, &[(0, 0)])
    }

    /// A traversal that starts from several changes at once, each given with its steps per cell.
    pub fn from_roots(states: &States, changes: &Changes, roots: &[(State, Change)]) -> Self {
        let mut tree = Self {
            node_numbers: vec![0; changes.count],
            origins: Vec::with_capacity(changes.count),
            level_starts: vec![],
        };
        let mut seen = ChangeSet::new(changes);
        let mut level = Vec::new();
        for &(state, change) in roots {
            seen.insert(change);
            tree.node_numbers[change as usize] = tree.origins.len() as NodeNumber;
            tree.origins.push(0);
            level.push(state);
        }
        let moves = states.moves(Direction::Cast);
        let after_spells = changes.after_spells(states);
        let mut children = [0; MAX_STATE_CELLS];
        let mut parent: NodeNumber = 0;
        while tree.origins.len() < changes.count {
            tree.level_starts.push(tree.origins.len() as NodeNumber);
            for state in std::mem::take(&mut level) {
                after_spells.fill(state, &mut children);
                let mut new = seen.unseen_mask(&children[..states.cells]);
                while new != 0 {
                    let spell = new.trailing_zeros();
                    new &= new - 1;
                    let child = children[spell as usize];
                    // On a tiny board two spells can do the same.
                    if !seen.contains(child) {
                        seen.insert(child);
                        tree.node_numbers[child as usize] = tree.origins.len() as NodeNumber;
                        tree.origins.push(parent * 64 + spell);
                        level.push(moves.get(state, spell as usize));
                    }
                }
                parent += 1;
            }
        }
        tree
    }

    /// How many states lie at each depth.
    pub fn level_sizes(&self) -> Vec<u128> {
        let bounds = [&[0], &self.level_starts[..], &[self.origins.len() as NodeNumber]].concat();
        bounds.windows(2).map(|level| (level[1] - level[0]).into()).collect()
    }

    pub fn max_depth(&self) -> u32 {
        self.level_starts.len() as u32
    }

    #[inline(always)]
    pub fn nearest(&self, changes: &Changes, start: State) -> Option<NearestGoal> {
        let mut first = (NodeNumber::MAX, 0);
        changes.for_each_goal(start, |goal, change| {
            first = first.min((self.node_numbers[change as usize], goal))
        });
        let (number, goal) = first;
        let depth = || self.level_starts.iter().filter(|&&start| start <= number).count() as u32;
        (number != NodeNumber::MAX).then(|| NearestGoal { goal, number, depth: depth() })
    }

    /// The shortest solution that is first in the order of spells.
    pub fn spells(&self, nearest: NearestGoal) -> Vec<Spell> {
        let mut spells = vec![0; nearest.depth as usize];
        let mut number = nearest.number;
        for spell in spells.iter_mut().rev() {
            let origin = self.origins[number as usize];
            *spell = (origin % 64) as Spell;
            number = origin / 64;
        }
        spells
    }

    #[inline]
    pub fn counts(&self, nearest: NearestGoal, goal_test: GoalTest, cells: u64) -> Counts {
        let number = u64::from(nearest.number);
        if number == 0 {
            return Counts::at_goal(0, 0, 0);
        }
        match goal_test {
            GoalTest::Generate => {
                let origin = u64::from(self.origins[number as usize]);
                let parent = origin / 64;
                let spell = origin % 64;
                Counts::at_goal(parent + 1, parent * cells + spell + 1, number - parent - 1)
            }
            GoalTest::Expand => {
                let created =
                    self.origins.partition_point(|origin| origin / 64 < nearest.number) as u64;
                Counts::at_goal(number, number * cells, created - number - 1)
            }
        }
    }
}

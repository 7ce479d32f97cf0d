//! One depth-first traversal of the changes, which is every start's `dfs` at once.

use super::changes::{Change, ChangeSet, Changes};
use crate::jewels::cell_sums::CellSums;
use crate::jewels::outcome::Solution;
use crate::jewels::states::{Direction, MAX_STATE_CELLS, State, States};
use crate::jewels::{Cell, Counts};

/// The search's counters when it pops a change from the stack.
#[derive(Clone, Copy, Default)]
struct Visit {
    expanded: u32,
    frontier: u32,
    depth_and_spell: u32,
}

pub struct DfsTraversal {
    /// By change.
    visits: Vec<Visit>,
    numbers: CellSums<Change, 1>,
}

impl DfsTraversal {
    pub fn new(states: &States, changes: &Changes) -> Self {
        let mut visits = vec![Visit::default(); changes.count];
        let mut seen = ChangeSet::new(changes);
        // The real stack would hold dozens of nodes per state. This holds one bit per waiting
        // child of each node on the path, and finds a parent by undoing a spell.
        let mut waiting: Vec<u64> = Vec::new();
        let after_spells = changes.after_spells(states);
        let numbers = changes.numbers(states);
        let mut children = [0; MAX_STATE_CELLS];
        let mut state: State = 0;
        let mut change: Change = 0;
        let mut frontier: u32 = 0;
        let mut expanded = 0;
        while (expanded as usize) < changes.count {
            after_spells.fill(state, &mut children);
            if !seen.contains(change) {
                seen.insert(change);
                expanded += 1;
                let new = seen.unseen_mask(&children[..states.cells]);
                frontier += new.count_ones();
                waiting.push(new);
            }
            let depth = waiting.len() as u32;
            let Some(spells) = waiting.last_mut() else { break };
            if *spells == 0 {
                waiting.pop();
                let spell = visits[change as usize].depth_and_spell as usize % 64;
                state = states.moves(Direction::Undo).get(state, spell);
                change = numbers.get(state, 0);
                continue;
            }
            while *spells != 0 {
                let spell = spells.trailing_zeros();
                *spells &= *spells - 1;
                frontier -= 1;
                if !seen.contains(children[spell as usize]) {
                    state = states.moves(Direction::Cast).get(state, spell as usize);
                    change = children[spell as usize];
                    visits[change as usize] =
                        Visit { expanded, frontier, depth_and_spell: depth * 64 + spell };
                    break;
                }
            }
        }
        Self { visits, numbers }
    }

    /// The search from `start`, if that is solvable.
    pub fn search(
        &self,
        states: &States,
        changes: &Changes,
        start: State,
        max_moves: u32,
    ) -> Option<(Solution, Counts)> {
        let mut first = None;
        changes.for_each_goal(start, |goal, change| {
            let visit = self.visits[change as usize];
            if first.is_none_or(|(_, known): (_, Visit)| visit.expanded < known.expanded) {
                first = Some((goal, visit));
            }
        });
        let (goal, visit) = first?;
        let length = visit.depth_and_spell / 64;
        let moves = (length <= max_moves).then(|| self.moves(states, start, goal, length));
        let expanded = u64::from(visit.expanded);
        Some((
            Solution { length, goal, moves },
            Counts::at_goal(expanded, expanded * states.cells as u64, visit.frontier.into()),
        ))
    }

    fn moves(&self, states: &States, start: State, goal: usize, length: u32) -> Vec<Cell> {
        let mut state = states.difference(start, states.goals[goal]);
        let mut moves = vec![0; length as usize];
        for cell in moves.iter_mut().rev() {
            let visit = self.visits[self.numbers.get(state, 0) as usize];
            let spell = visit.depth_and_spell as usize % 64;
            *cell = states.order[spell];
            state = states.moves(Direction::Undo).get(state, spell);
        }
        moves
    }
}

//! The fast path for `bfs` and `bidirectional` on boards small enough to list every move.
//!
//! These are the same searches, node for node, with the same counts. Every child is still made and
//! looked up, but a batch at a time and without branching: the look-ups gather into a bit mask of
//! new states, and only those are queued. `bfs` is the case in which the goals' side never expands.

use std::sync::OnceLock;

use super::Search;
use crate::jewels::outcome::Provenance;
use crate::jewels::states::{Direction, MAX_STATE_CELLS, Spell, State, States};
use crate::jewels::{Counts, Outcome, Status};

/// Nodes expanded at a time.
const BATCH: usize = 56;
/// No board with a table has more cells.
const MAX_CELLS: usize = 15;

/// A state of such a board is a `u16`.
const MAX_TABLE_STATES: usize = 1 << 16;

/// By direction, the children of every state, state by state.
#[derive(Default)]
pub struct MoveTables([OnceLock<Vec<u16>>; 2]);

impl MoveTables {
    fn get(&self, states: &States, direction: Direction) -> &[u16] {
        self.0[direction as usize].get_or_init(|| {
            let mut table = Vec::with_capacity(states.count as usize * states.cells);
            let mut children = [0; MAX_STATE_CELLS];
            for state in 0..states.count as State {
                states.moves(direction).fill(state, &mut children);
                table.extend(children[..states.cells].iter().map(|&child| child as u16));
            }
            table
        })
    }
}

/// Both sides, kept from one search to the next.
#[derive(Default)]
pub struct BatchedSearch(Option<Box<[SearchSide; 2]>>);

/// One side's nodes, in the order in which they were made.
struct SearchSide {
    /// By state: 1 until this side reaches it, then 0.
    is_new: [u8; MAX_TABLE_STATES],
    states: [u16; MAX_TABLE_STATES],
    parents: [u16; MAX_TABLE_STATES],
    roots: usize,
    expanded: usize,
    len: usize,
}

impl SearchSide {
    const EMPTY: Self =
        Self { is_new: [0; _], states: [0; _], parents: [0; _], roots: 0, expanded: 0, len: 0 };

    fn reset(&mut self, roots: &[State], states: usize) {
        self.roots = roots.len();
        self.len = roots.len();
        self.expanded = 0;
        self.is_new[..states].fill(1);
        for (index, &root) in roots.iter().enumerate() {
            self.states[index] = root as u16;
            self.is_new[root as usize] = 0;
        }
    }

    fn waiting(&self) -> usize {
        self.len - self.expanded
    }

    /// Expands one level, or stops at the spell and state that meet the `far` side. A constant
    /// `CELLS` lets the compiler unroll the loops; 0 means that `cells` is used instead.
    fn expand_level<const CELLS: usize>(
        &mut self,
        table: &[u16],
        cells: usize,
        far: &Self,
    ) -> Option<(usize, u16)> {
        let cells = if CELLS == 0 { cells } else { CELLS };
        let level_end = self.len;
        let mut len = self.len as u16;
        let mut children = [0; BATCH * MAX_CELLS];
        let mut new_children = [0; BATCH];
        while self.expanded < level_end {
            let nodes = &self.states[self.expanded..level_end.min(self.expanded + BATCH)];
            let new_children = &mut new_children[..nodes.len()];
            for (row, &state) in children.chunks_exact_mut(cells).zip(nodes) {
                row.copy_from_slice(&table[usize::from(state) * cells..][..cells]);
            }
            for (bits, row) in new_children.iter_mut().zip(children.chunks_exact(cells)) {
                let mut reach =
                    |child: u16| u64::from(std::mem::take(&mut self.is_new[usize::from(child)]));
                *bits = row
                    .iter()
                    .enumerate()
                    .fold(0, |bits, (spell, &child)| bits | reach(child) << spell);
            }
            for (number, group) in new_children.chunks(64 / cells).enumerate() {
                let mut bits = group.iter().rev().fold(0, |all, bits| all << cells | bits);
                while bits != 0 {
                    let index = number * (64 / cells) * cells + bits.trailing_zeros() as usize;
                    let parent = self.expanded + index / cells;
                    let child = children[index];
                    if far.is_new[usize::from(child)] == 0 {
                        self.expanded = parent + 1;
                        self.len = len.into();
                        return Some((index % cells, child));
                    }
                    self.states[usize::from(len)] = child;
                    self.parents[usize::from(len)] = parent as u16;
                    len += 1;
                    bits &= bits - 1;
                }
            }
            self.expanded += new_children.len();
        }
        self.len = len.into();
        None
    }

    /// The spells from a root to `node`, and that root's state.
    fn path(&self, mut node: usize, table: &[u16], cells: usize) -> (Vec<Spell>, State) {
        let mut spells = Vec::new();
        while node >= self.roots {
            let parent = usize::from(self.parents[node]);
            let children = &table[usize::from(self.states[parent]) * cells..][..cells];
            spells.extend(
                children
                    .iter()
                    .position(|&child| child == self.states[node])
                    .map(|spell| spell as Spell),
            );
            node = parent;
        }
        spells.reverse();
        (spells, self.states[node].into())
    }
}

impl BatchedSearch {
    pub(super) fn bfs(&mut self, search: Search, start: State) -> Option<Outcome> {
        self.run(search, start, false)
    }

    pub(super) fn bidirectional(&mut self, search: Search, start: State) -> Option<Outcome> {
        self.run(search, start, true)
    }

    /// Returns `None` for a large board, a solved start, or a node limit that could be reached.
    fn run(&mut self, search: Search, start: State, two_sided: bool) -> Option<Outcome> {
        let states = search.states;
        let cells = search.states.cells;
        let count = states
            .small_count()
            .filter(|count| (count * cells) as u64 <= search.options.max_nodes)?;
        if states.goals.contains(&start) {
            return None;
        }
        let tables = [
            search.move_tables.get(states, Direction::Cast),
            if two_sided { search.move_tables.get(states, Direction::Undo) } else { &[] },
        ];
        let sides = &mut **self.0.get_or_insert_with(|| Box::new([SearchSide::EMPTY; 2]));
        sides[0].reset(&[start], count);
        sides[1].reset(&states.goals, count);
        let meeting = loop {
            let side = usize::from(two_sided && sides[1].waiting() < sides[0].waiting());
            if sides[side].waiting() == 0 {
                break None;
            }
            let expand_level = if cells == 9 {
                SearchSide::expand_level::<9>
            } else {
                SearchSide::expand_level::<0>
            };
            let [near, far] = sides.get_disjoint_mut([side, 1 - side]).ok()?;
            if let Some((spell, state)) = expand_level(near, tables[side], cells, far) {
                break Some((side, spell, state));
            }
        };
        let expanded = (sides[0].expanded + sides[1].expanded) as u64;
        let generated = expanded * cells as u64;
        let waiting = (sides[0].waiting() + if two_sided { sides[1].waiting() } else { 0 }) as u64;
        let Some((near, spell, state)) = meeting else {
            let counts = Counts {
                stored: (expanded + waiting).into(),
                ..Counts::at_goal(expanded, generated, waiting)
            };
            return Some(Outcome::unsolved(Provenance::Searched, Status::Unsolvable, Some(counts)));
        };
        let far = &sides[1 - near];
        let met = far.expanded
            + far.states[far.expanded..far.len].iter().position(|&other| other == state)?;
        let mut paths = [0, 1].map(|side| {
            sides[side].path(
                if side == near { sides[near].expanded - 1 } else { met },
                tables[side],
                cells,
            )
        });
        paths[near].0.push(spell as Spell);
        let [(mut moves, _), (undone, goal)] = paths;
        moves.extend(undone.iter().rev());
        let counts = Counts::at_goal(
            expanded,
            generated - (cells - 1 - spell) as u64,
            waiting - u64::from(two_sided),
        );
        Some(Outcome::solved(
            Provenance::Searched,
            states.solution(states.goal_index(goal)?, moves),
            counts,
        ))
    }
}

//! The fast path for `bfs` and `bidirectional` on boards with a table of moves.
//!
//! These are the same searches, node for node, with the same counts. A side's queue is one array
//! that is never shortened; every child is written at its end, and the end advances only if the
//! state is new, so the inner loop has no branch to mispredict. `bfs` is the case in which the
//! goals' side never expands.

use super::Search;
use crate::jewels::outcome::{Solution, Source};
use crate::jewels::states::{Direction, MAX_TABLED, State};
use crate::jewels::{Cell, Counts, Outcome, Status};

/// A state's mark. Only the unseen one has its lowest bit set.
const UNSEEN: u8 = 1;
const MARKS: [u8; 2] = [2, 4];

/// Children are made, checked and queued this many at a time, so that no step waits on another.
const BATCH: usize = 512;

/// Memory that searches reuse.
#[derive(Default)]
pub struct Scratch(Option<Box<Waves>>);

struct Waves {
    marks: [u8; MAX_TABLED],
    sides: [Wave; 2],
}

struct Wave {
    states: [u16; MAX_TABLED],
    /// For each expanded node, where its new children begin.
    first_child: [u16; MAX_TABLED],
    roots: usize,
    expanded: usize,
    len: usize,
}

impl Wave {
    const EMPTY: Self = Self {
        states: [0; MAX_TABLED],
        first_child: [0; MAX_TABLED],
        roots: 0,
        expanded: 0,
        len: 0,
    };

    fn waiting(&self) -> usize {
        self.len - self.expanded
    }

    /// Expands every waiting node, or stops at the spell and state that meet the other side.
    /// A constant `CELLS` lets the compiler unroll the loops; 0 leaves the number to `cells`.
    fn expand_level<const CELLS: usize>(
        &mut self,
        table: &[u16],
        cells: usize,
        marks: &mut [u8; MAX_TABLED],
        side: usize,
    ) -> Option<(usize, u16)> {
        let cells = if CELLS == 0 { cells } else { CELLS };
        let (own, other, level_end) = (MARKS[side], MARKS[1 - side], self.len);
        let (mut children, mut found) = ([0; BATCH], [0; BATCH]);
        while self.expanded < level_end {
            let nodes = self.expanded..level_end.min(self.expanded + BATCH / cells);
            let (children, found) =
                (&mut children[..nodes.len() * cells], &mut found[..nodes.len() * cells]);
            for (row, &state) in children.chunks_exact_mut(cells).zip(&self.states[nodes.clone()]) {
                row.copy_from_slice(&table[usize::from(state) * cells..][..cells]);
            }
            for (found, &child) in found.iter_mut().zip(&*children) {
                *found = std::mem::replace(&mut marks[usize::from(child)], own);
            }
            let meets = found.iter().fold(0, |all, mark| all | mark) & other != 0;
            let meeting = meets.then(|| found.iter().position(|&mark| mark == other)).flatten();
            found[meeting.unwrap_or(nodes.len() * cells)..].fill(own);
            let mut len = self.len as u16;
            let rows = children.chunks_exact(cells).zip(found.chunks_exact(cells));
            for (first_child, (children, found)) in
                self.first_child[nodes.clone()].iter_mut().zip(rows)
            {
                *first_child = len;
                for (&child, mark) in children.iter().zip(found) {
                    self.states[usize::from(len)] = child;
                    len += u16::from(mark & UNSEEN);
                }
            }
            self.len = len.into();
            if let Some(place) = meeting {
                self.expanded += place / cells + 1;
                return Some((place % cells, children[place]));
            }
            self.expanded = nodes.end;
        }
        None
    }

    /// The spells from a root to `node`, and that root's state.
    fn path(&self, mut node: usize, table: &[u16], cells: usize) -> (Vec<Cell>, State) {
        let mut spells = Vec::new();
        while node >= self.roots {
            let parent = self.first_child[..self.expanded]
                .partition_point(|&first| usize::from(first) <= node)
                - 1;
            let children = &table[usize::from(self.states[parent]) * cells..][..cells];
            spells.extend(
                children
                    .iter()
                    .position(|&child| child == self.states[node])
                    .map(|spell| spell as Cell),
            );
            node = parent;
        }
        spells.reverse();
        (spells, self.states[node].into())
    }
}

impl Scratch {
    pub(super) fn bfs(&mut self, search: Search, start: State) -> Option<Outcome> {
        self.run(search, start, false)
    }

    pub(super) fn bidirectional(&mut self, search: Search, start: State) -> Option<Outcome> {
        self.run(search, start, true)
    }

    /// Declines a board without tables, a solved start, and a limit that could be reached.
    fn run(&mut self, search: Search, start: State, two_sided: bool) -> Option<Outcome> {
        let (states, cells) = (search.states, search.states.cells);
        let count =
            states.tabled.filter(|count| (count * cells) as u64 <= search.options.max_nodes)?;
        if states.goals.contains(&start) {
            return None;
        }
        let tables = [
            states.table(Direction::Cast)?,
            if two_sided { states.table(Direction::Undo)? } else { &[] },
        ];
        let Waves { marks, sides } = &mut **self
            .0
            .get_or_insert_with(|| Box::new(Waves { marks: [0; _], sides: [Wave::EMPTY; 2] }));
        marks[..count].fill(UNSEEN);
        for ((wave, roots), mark) in sides.iter_mut().zip([&[start], &states.goals[..]]).zip(MARKS)
        {
            (wave.roots, wave.len, wave.expanded) = (roots.len(), roots.len(), 0);
            for (place, &root) in roots.iter().enumerate() {
                (wave.states[place], marks[root as usize]) = (root as u16, mark);
            }
        }
        let meeting = loop {
            let side = usize::from(two_sided && sides[1].waiting() < sides[0].waiting());
            if sides[side].waiting() == 0 {
                break None;
            }
            let expand_level =
                if cells == 9 { Wave::expand_level::<9> } else { Wave::expand_level::<0> };
            if let Some((spell, state)) =
                expand_level(&mut sides[side], tables[side], cells, marks, side)
            {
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
            return Some(Outcome::unsolved(Source::Searched, Status::Unsolvable, Some(counts)));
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
        paths[near].0.push(spell as Cell);
        let [(mut moves, _), (undone, goal)] = paths;
        moves.extend(undone.iter().rev());
        let counts = Counts::at_goal(
            expanded,
            generated - (cells - 1 - spell) as u64,
            waiting - u64::from(two_sided),
        );
        Some(Outcome::solved(
            Source::Searched,
            Solution::new(states.goal_number(goal)?, moves),
            counts,
        ))
    }
}

//! The tree of nodes that a search builds. It does all the counting, so the searches do none.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;

use crate::jewels::outcome::{Provenance, Solution};
use crate::jewels::states::{Direction, MAX_STATE_CELLS, State, States};
use crate::jewels::{Cell, Counts, Outcome, Status};

/// The memory budget of one search, in nodes. A search that also keeps a table of states has less.
pub const MAX_NODES: usize = 1 << 26;
pub const MAX_GRAPH_NODES: usize = 28_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(u32);

/// The start.
pub const ROOT: NodeId = NodeId(0);

#[derive(Clone, Copy)]
pub struct Node {
    pub state: State,
    pub parent: NodeId,
    /// Six bits of spell and 26 of depth, which keep a node to 16 bytes.
    spell_and_depth: u32,
}

impl Node {
    pub fn root(state: State) -> Self {
        Self { state, parent: ROOT, spell_and_depth: 0 }
    }

    pub fn spell(&self) -> usize {
        self.spell_and_depth as usize % 64
    }

    pub fn depth(&self) -> u32 {
        self.spell_and_depth / 64
    }
}

pub struct Tree<'a> {
    pub states: &'a States,
    nodes: Vec<Node>,
    most_nodes: usize,
    max_generated: u64,
    expanded: u64,
    generated: u64,
    /// The node being expanded, `generated` when that began, and its children's states.
    current: NodeId,
    generated_before: u64,
    children: [State; MAX_STATE_CELLS],
    forgets: bool,
}

impl Index<NodeId> for Tree<'_> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl<'a> Tree<'a> {
    pub fn new(states: &'a States, start: State, max_generated: u64) -> Self {
        Self {
            states,
            nodes: vec![Node::root(start)],
            most_nodes: MAX_NODES,
            max_generated,
            expanded: 0,
            generated: 0,
            current: ROOT,
            generated_before: 0,
            children: [0; MAX_STATE_CELLS],
            forgets: false,
        }
    }

    #[inline]
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.states.goals.contains(&self[node].state)
    }

    /// An empty table from states to nodes.
    pub fn state_table(&mut self) -> StateTable {
        self.most_nodes = MAX_GRAPH_NODES;
        match self.states.tabled {
            Some(count) => StateTable::Dense(vec![0; count]),
            None => StateTable::Hashed(FxHashMap::default()),
        }
    }

    /// Begins to expand `node`, and returns the spells in reading order.
    #[inline]
    pub fn expand(&mut self, node: NodeId) -> Range<usize> {
        self.expand_toward(node, Direction::Cast)
    }

    #[inline]
    pub fn expand_toward(&mut self, node: NodeId, direction: Direction) -> Range<usize> {
        self.expanded += 1;
        self.current = node;
        self.generated_before = self.generated;
        self.states.children(self[node].state, direction, &mut self.children);
        0..self.states.cells
    }

    /// Makes a child of the node being expanded, unless the search has reached its limit.
    #[inline]
    pub fn child(&mut self, spell: usize) -> Option<Node> {
        if self.generated == self.max_generated || self.nodes.len() == self.most_nodes {
            return None;
        }
        self.generated += 1;
        let spell_and_depth = (self[self.current].depth() + 1) * 64 + spell as u32;
        Some(Node { state: self.children[spell], parent: self.current, spell_and_depth })
    }

    #[inline]
    pub fn keep(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// Frees the nodes kept after `node`, as a depth-limited search does when it backs up.
    #[inline]
    pub fn forget_after(&mut self, node: NodeId) {
        self.nodes.truncate(node.0 as usize + 1);
        self.forgets = true;
    }

    /// The spells from `node`'s root to it, and that root's state.
    pub fn path(&self, node: NodeId) -> (Vec<Cell>, State) {
        let mut node = self[node];
        let mut spells = vec![0; node.depth() as usize];
        for spell in spells.iter_mut().rev() {
            *spell = node.spell() as Cell;
            node = self[node.parent];
        }
        (spells, node.state)
    }

    pub fn solved(&self, goal: NodeId, frontier: usize) -> Outcome {
        self.solved_by(self.path(goal).0, self[goal].state, frontier)
    }

    pub fn solved_by(&self, moves: Vec<Cell>, goal: State, frontier: usize) -> Outcome {
        let counts = self.counts(self.expanded, frontier, moves.len() as u64, 1);
        let goal = self.states.goal_number(goal).expect("a search ends on a goal");
        Outcome::solved(Provenance::Searched, Solution::new(goal, moves), counts)
    }

    pub fn ran_out(&self, status: Status, frontier: usize) -> Outcome {
        Outcome::unsolved(
            Provenance::Searched,
            status,
            Some(self.counts(self.expanded, frontier, 0, 0)),
        )
    }

    pub fn at_limit(&self, frontier: usize) -> Outcome {
        // A node that got no child yet is still waiting.
        let begun = self.generated > self.generated_before;
        let on_path = u64::from(self[self.current].depth()) + u64::from(begun);
        let counts = self.counts(
            self.expanded - u64::from(!begun),
            frontier + usize::from(!begun),
            on_path,
            0,
        );
        Outcome::unsolved(Provenance::Searched, Status::Limit, Some(counts))
    }

    fn counts(&self, expanded: u64, frontier: usize, on_path: u64, goals: u64) -> Counts {
        let stored = frontier as u64 + goals + if self.forgets { on_path } else { expanded };
        Counts {
            expanded: expanded.into(),
            generated: self.generated.into(),
            frontier: frontier as u128,
            stored: stored.into(),
        }
    }
}

/// The node recorded for each state.
pub enum StateTable {
    /// Each entry is a node's number plus one, or zero.
    Dense(Vec<u32>),
    Hashed(FxHashMap<State, NodeId>),
}

impl StateTable {
    #[inline]
    pub fn get(&self, state: State) -> Option<NodeId> {
        match self {
            Self::Dense(entries) => entries[state as usize].checked_sub(1).map(NodeId),
            Self::Hashed(entries) => entries.get(&state).copied(),
        }
    }

    #[inline]
    pub fn contains(&self, state: State) -> bool {
        self.get(state).is_some()
    }

    #[inline]
    pub fn insert(&mut self, state: State, node: NodeId) {
        match self {
            Self::Dense(entries) => entries[state as usize] = node.0 + 1,
            Self::Hashed(entries) => drop(entries.insert(state, node)),
        }
    }
}

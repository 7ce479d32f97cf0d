//! The tree of nodes that a search builds. It does all the counting and notifies the observer, so
//! the searches do neither.

use std::ops::{Index, Range};

use super::frontier::Frontier;
use super::node::{INITIAL_CAPACITY, Node, NodeId, ROOT};
use super::observer::Observer;
use super::reached::{ChildFilter, DepthTable, StateSet};
use crate::jewels::cell_sums::CellSums;
use crate::jewels::outcome::Provenance;
use crate::jewels::states::{Direction, MAX_STATE_CELLS, Spell, State, States};
use crate::jewels::{Counts, Outcome, Status};

/// The memory budget of one search, in nodes. A search that also keeps a table of states has less.
pub const MAX_NODES: usize = 1 << 26;
pub const MAX_GRAPH_NODES: usize = 28_000_000;

pub struct Tree<'a, W> {
    pub states: &'a States,
    casts: &'a CellSums<State, 4>,
    nodes: Vec<Node>,
    max_nodes: usize,
    max_generated: u64,
    expanded: u64,
    generated: u64,
    /// The node being expanded, and `generated` when that began.
    current: NodeId,
    generated_before: u64,
    /// Its depth, whether some of its spells were filtered out, and its children's states.
    depth: u32,
    is_filtered: bool,
    children: [State; MAX_STATE_CELLS],
    stores_path_only: bool,
    pub observer: W,
}

/// A set of spells, which yields them in order.
pub struct SpellSet(u64);

impl Iterator for SpellSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let spell = self.0.trailing_zeros() as usize;
        self.0 &= self.0.checked_sub(1)?;
        Some(spell)
    }
}

impl<W> Index<NodeId> for Tree<'_, W> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl<'a, W: Observer> Tree<'a, W> {
    /// A tree of one node, reusing the allocation of `nodes`.
    pub fn new(
        states: &'a States,
        start: State,
        max_generated: u64,
        mut observer: W,
        mut nodes: Vec<Node>,
    ) -> Self {
        nodes.clear();
        nodes.push(Node::root(start));
        observer.on_keep(ROOT, Node::root(start));
        Self {
            states,
            casts: states.moves(Direction::Cast),
            nodes,
            max_nodes: MAX_NODES,
            max_generated,
            expanded: 0,
            generated: 0,
            current: ROOT,
            generated_before: 0,
            depth: 0,
            is_filtered: false,
            children: [0; MAX_STATE_CELLS],
            stores_path_only: false,
            observer,
        }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    #[inline]
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.states.goal_index(self[node].state).is_some()
    }

    /// An empty set of states.
    pub fn state_set(&mut self) -> StateSet {
        self.max_nodes = MAX_GRAPH_NODES;
        StateSet::new(self.states)
    }

    /// An empty table from states to depths.
    pub fn depth_table(&mut self) -> DepthTable {
        self.max_nodes = MAX_GRAPH_NODES;
        self.nodes.reserve(INITIAL_CAPACITY);
        DepthTable::new(self.states)
    }

    /// Begins to expand `node`, and returns all the spells in order.
    #[inline(always)]
    pub fn expand(&mut self, node: NodeId) -> Range<usize> {
        self.begin_step(node, Direction::Cast);
        0..self.states.cells
    }

    #[inline(always)]
    fn begin_step(&mut self, node: NodeId, direction: Direction) {
        let moves = match direction {
            Direction::Cast => self.casts,
            Direction::Undo => self.states.moves(direction),
        };
        moves.fill(self[node].state, &mut self.children);
        self.observer.on_expand(node);
        self.expanded += 1;
        self.current = node;
        self.depth = self[node].depth();
        self.is_filtered = false;
        self.generated_before = self.generated;
    }

    /// As [`Self::expand`], for a search that drops the children that `table` rules out. It only
    /// saves time: the search and its counts are the same.
    ///
    /// Most children are dropped, unpredictably. So they are all looked up at once, without
    /// branching, and those certain to be dropped are counted as generated but their spells left
    /// out. That is exact because a state that a table rules out stays ruled out. Nothing is
    /// filtered if a limit could be reached within this step, or if the observer needs every child.
    #[inline(always)]
    pub fn expand_filtered(&mut self, node: NodeId, table: &impl ChildFilter) -> SpellSet {
        self.expand_toward(node, Direction::Cast, table)
    }

    /// As [`Self::expand_filtered`], casting or undoing.
    #[inline(always)]
    pub fn expand_toward(
        &mut self,
        node: NodeId,
        direction: Direction,
        table: &impl ChildFilter,
    ) -> SpellSet {
        self.begin_step(node, direction);
        let cells = self.states.cells;
        self.is_filtered = !W::NEEDS_EVERY_CHILD
            && self.max_generated - self.generated >= cells as u64
            && self.max_nodes - self.nodes.len() >= cells;
        let mut spells = u64::MAX >> (64 - cells);
        if self.is_filtered {
            spells &= table.candidate_mask(&self.children[..cells], self.depth + 1);
        }
        SpellSet(spells)
    }

    /// Makes a child of the node being expanded, unless the search has reached its limit.
    #[inline(always)]
    pub fn child(&mut self, spell: usize) -> Option<Node> {
        if self.is_filtered {
            self.generated = self.generated_before + spell as u64 + 1;
        } else if self.generated < self.max_generated && self.nodes.len() < self.max_nodes {
            self.generated += 1;
        } else {
            return None;
        }
        let child = Node::child(self.children[spell], self.current, spell, self.depth + 1);
        self.observer.on_generate(child);
        Some(child)
    }

    #[inline]
    pub fn keep(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        let id = NodeId(self.nodes.len() as u32 - 1);
        self.observer.on_keep(id, node);
        id
    }

    /// Ends the expansion of a node.
    #[inline]
    pub fn end_step(&mut self, frontier: &impl Frontier) {
        if self.is_filtered {
            self.generated = self.generated_before + self.states.cells as u64;
        }
        self.observer.on_frontier(frontier);
        let Self { nodes, current, stores_path_only, expanded, .. } = self;
        self.observer.on_stored(|| {
            let interior = if *stores_path_only {
                u64::from(nodes[current.0 as usize].depth()) + 1
            } else {
                *expanded
            };
            (frontier.size() as u64 + interior).into()
        });
    }

    /// Frees the nodes kept after `node`, as a depth-limited search does when it backs up.
    #[inline]
    pub fn truncate_after(&mut self, node: NodeId) {
        self.nodes.truncate(node.0 as usize + 1);
        self.stores_path_only = true;
    }

    /// The spells from `node`'s root to it, and that root's state.
    pub fn path(&self, node: NodeId) -> (Vec<Spell>, State) {
        let mut node = self[node];
        let mut spells = vec![0; node.depth() as usize];
        for spell in spells.iter_mut().rev() {
            *spell = node.spell() as Spell;
            node = self[node.parent];
        }
        (spells, node.state)
    }

    pub fn solved(&mut self, goal: NodeId, frontier: &impl Frontier) -> Outcome {
        self.solved_by(self.path(goal).0, self[goal].state, frontier)
    }

    pub fn solved_by(
        &mut self,
        spells: Vec<Spell>,
        goal: State,
        frontier: &impl Frontier,
    ) -> Outcome {
        self.observer.on_frontier(frontier);
        let counts = self.counts(self.expanded, frontier.size(), spells.len() as u64, 1);
        let goal = self.states.goal_index(goal).expect("a search ends on a goal");
        Outcome::solved(Provenance::Searched, self.states.solution(goal, spells), counts)
    }

    pub fn unsolved(&mut self, status: Status, frontier: &impl Frontier) -> Outcome {
        self.observer.on_frontier(frontier);
        Outcome::unsolved(
            Provenance::Searched,
            status,
            Some(self.counts(self.expanded, frontier.size(), 0, 0)),
        )
    }

    pub fn at_limit(&mut self, frontier: &impl Frontier) -> Outcome {
        self.observer.on_frontier(frontier);
        // A node with no child yet counts as still in the frontier.
        let has_children = self.generated > self.generated_before;
        if !has_children {
            self.observer.on_expand_cancelled();
        }
        let on_path = u64::from(self[self.current].depth()) + u64::from(has_children);
        let counts = self.counts(
            self.expanded - u64::from(!has_children),
            frontier.size() + usize::from(!has_children),
            on_path,
            0,
        );
        Outcome::unsolved(Provenance::Searched, Status::Limit, Some(counts))
    }

    fn counts(&self, expanded: u64, frontier: usize, on_path: u64, goals: u64) -> Counts {
        let stored =
            frontier as u64 + goals + if self.stores_path_only { on_path } else { expanded };
        Counts {
            expanded: expanded.into(),
            generated: self.generated.into(),
            frontier: frontier as u128,
            stored: stored.into(),
        }
    }
}

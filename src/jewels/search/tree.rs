//! The tree of nodes that a search builds. It does all the counting and tells the watcher, so the
//! searches do neither.

use std::ops::{Index, Range};

use super::frontier::Frontier;
use super::node::{Node, NodeId, ROOT, USUAL_NODES};
use super::observer::Watcher;
use super::reached::{DepthTable, Screen, StateSet};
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
    /// Its depth, whether some of its spells were screened out, and its children's states.
    depth: u32,
    is_screened: bool,
    children: [State; MAX_STATE_CELLS],
    forgets: bool,
    pub watcher: W,
}

/// A set of spells, which yields them in order.
pub struct Spells(u64);

impl Iterator for Spells {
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

impl<'a, W: Watcher> Tree<'a, W> {
    /// A tree of one node, in the memory of `nodes`.
    pub fn new(
        states: &'a States,
        start: State,
        max_generated: u64,
        mut watcher: W,
        mut nodes: Vec<Node>,
    ) -> Self {
        nodes.clear();
        nodes.push(Node::root(start));
        watcher.kept(ROOT, Node::root(start));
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
            is_screened: false,
            children: [0; MAX_STATE_CELLS],
            forgets: false,
            watcher,
        }
    }

    pub fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    #[inline]
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.states.goal_number(self[node].state).is_some()
    }

    /// An empty set of states.
    pub fn state_set(&mut self) -> StateSet {
        self.max_nodes = MAX_GRAPH_NODES;
        StateSet::new(self.states)
    }

    /// An empty table from states to depths.
    pub fn depth_table(&mut self) -> DepthTable {
        self.max_nodes = MAX_GRAPH_NODES;
        self.nodes.reserve(USUAL_NODES);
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
        self.watcher.began_step(node);
        self.expanded += 1;
        self.current = node;
        self.depth = self[node].depth();
        self.is_screened = false;
        self.generated_before = self.generated;
    }

    /// As [`Self::expand`], for a search that drops the children that `table` rules out. It only
    /// saves time: the search and its counts are the same.
    ///
    /// Most children are dropped, unpredictably. So they are all looked up at once, without
    /// branching, and those sure to be dropped are counted as generated but their spells left out.
    /// That is exact because a table never takes back what it has ruled out. It is not done if a
    /// limit could fall within this step, or if the watcher wants every child.
    #[inline(always)]
    pub fn expand_screened(&mut self, node: NodeId, table: &impl Screen) -> Spells {
        self.expand_toward(node, Direction::Cast, table)
    }

    /// As [`Self::expand_screened`], casting or undoing.
    #[inline(always)]
    pub fn expand_toward(
        &mut self,
        node: NodeId,
        direction: Direction,
        table: &impl Screen,
    ) -> Spells {
        self.begin_step(node, direction);
        let cells = self.states.cells;
        self.is_screened = !W::WANTS_EVERY_CHILD
            && self.max_generated - self.generated >= cells as u64
            && self.max_nodes - self.nodes.len() >= cells;
        let mut spells = u64::MAX >> (64 - cells);
        if self.is_screened {
            spells &= table.worth_making(&self.children[..cells], self.depth + 1);
        }
        Spells(spells)
    }

    /// Makes a child of the node being expanded, unless the search has reached its limit.
    #[inline(always)]
    pub fn child(&mut self, spell: usize) -> Option<Node> {
        if self.is_screened {
            self.generated = self.generated_before + spell as u64 + 1;
        } else if self.generated < self.max_generated && self.nodes.len() < self.max_nodes {
            self.generated += 1;
        } else {
            return None;
        }
        let child = Node::child(self.children[spell], self.current, spell, self.depth + 1);
        self.watcher.made(child);
        Some(child)
    }

    #[inline]
    pub fn keep(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        let id = NodeId(self.nodes.len() as u32 - 1);
        self.watcher.kept(id, node);
        id
    }

    /// Ends the expansion of a node.
    #[inline]
    pub fn end_step(&mut self, frontier: &impl Frontier) {
        if self.is_screened {
            self.generated = self.generated_before + self.states.cells as u64;
        }
        self.watcher.saw(frontier);
        let Self { nodes, current, forgets, expanded, .. } = self;
        self.watcher.held(|| {
            let behind =
                if *forgets { u64::from(nodes[current.0 as usize].depth()) + 1 } else { *expanded };
            (frontier.size() as u64 + behind).into()
        });
    }

    /// Frees the nodes kept after `node`, as a depth-limited search does when it backs up.
    #[inline]
    pub fn forget_after(&mut self, node: NodeId) {
        self.nodes.truncate(node.0 as usize + 1);
        self.forgets = true;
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
        self.watcher.saw(frontier);
        let counts = self.counts(self.expanded, frontier.size(), spells.len() as u64, 1);
        let goal = self.states.goal_number(goal).expect("a search ends on a goal");
        Outcome::solved(Provenance::Searched, self.states.solution(goal, spells), counts)
    }

    pub fn ran_out(&mut self, status: Status, frontier: &impl Frontier) -> Outcome {
        self.watcher.saw(frontier);
        Outcome::unsolved(
            Provenance::Searched,
            status,
            Some(self.counts(self.expanded, frontier.size(), 0, 0)),
        )
    }

    pub fn at_limit(&mut self, frontier: &impl Frontier) -> Outcome {
        self.watcher.saw(frontier);
        // A node that got no child yet is still waiting.
        let begun = self.generated > self.generated_before;
        if !begun {
            self.watcher.withdrew_step();
        }
        let on_path = u64::from(self[self.current].depth()) + u64::from(begun);
        let counts = self.counts(
            self.expanded - u64::from(!begun),
            frontier.size() + usize::from(!begun),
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

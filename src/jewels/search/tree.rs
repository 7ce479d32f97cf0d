//! The tree of nodes that a search builds. It does all the counting and tells the watcher, so the
//! searches do neither.

use std::ops::{Index, Range};

use super::frontier::Frontier;
use super::node::{Node, NodeId, ROOT, USUAL_NODES};
use super::reached::{DepthTable, StateTable};
use super::watcher::Watcher;
use crate::jewels::outcome::{Provenance, Solution};
use crate::jewels::states::{Direction, MAX_STATE_CELLS, State, States};
use crate::jewels::{Cell, Counts, Outcome, Status};

/// The memory budget of one search, in nodes. A search that also keeps a table of states has less.
pub const MAX_NODES: usize = 1 << 26;
pub const MAX_GRAPH_NODES: usize = 28_000_000;

pub struct Tree<'a, W> {
    pub states: &'a States,
    nodes: Vec<Node>,
    most_nodes: usize,
    max_generated: u64,
    expanded: u64,
    generated: u64,
    /// The node being expanded, and `generated` when that began.
    current: NodeId,
    generated_before: u64,
    /// Its children's states: a row of a small board's table, or else empty and they are worked out.
    tabled_children: &'a [u16],
    children: [State; MAX_STATE_CELLS],
    forgets: bool,
    pub watcher: W,
}

impl<W> Index<NodeId> for Tree<'_, W> {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl<'a, W: Watcher> Tree<'a, W> {
    pub fn new(states: &'a States, start: State, max_generated: u64, mut watcher: W) -> Self {
        watcher.kept(ROOT, Node::root(start));
        Self {
            states,
            nodes: vec![Node::root(start)],
            most_nodes: MAX_NODES,
            max_generated,
            expanded: 0,
            generated: 0,
            current: ROOT,
            generated_before: 0,
            tabled_children: &[],
            children: [0; MAX_STATE_CELLS],
            forgets: false,
            watcher,
        }
    }

    #[inline]
    pub fn is_goal(&self, node: NodeId) -> bool {
        self.states.goal_number(self[node].state).is_some()
    }

    /// An empty table from states to nodes.
    pub fn state_table(&mut self) -> StateTable {
        self.most_nodes = MAX_GRAPH_NODES;
        StateTable::new(self.states)
    }

    /// An empty table from states to depths.
    pub fn depth_table(&mut self) -> DepthTable {
        self.most_nodes = MAX_GRAPH_NODES;
        self.nodes.reserve(USUAL_NODES);
        DepthTable::new(self.states)
    }

    /// Begins to expand `node`, and returns the spells in reading order.
    #[inline(always)]
    pub fn expand(&mut self, node: NodeId) -> Range<usize> {
        self.expand_toward(node, Direction::Cast)
    }

    #[inline(always)]
    pub fn expand_toward(&mut self, node: NodeId, direction: Direction) -> Range<usize> {
        self.watcher.began_step(node);
        self.expanded += 1;
        self.current = node;
        self.generated_before = self.generated;
        let state = self[node].state;
        let cells = self.states.cells;
        match self.states.table(direction) {
            Some(table) => self.tabled_children = &table[state as usize * cells..][..cells],
            None => self.states.children(state, direction, &mut self.children),
        }
        0..cells
    }

    /// As [`Self::expand`], for a search that keeps only children shallower than `least_depth` and
    /// never succeeds in the middle of a step.
    ///
    /// Most children are dropped, unpredictably. So they are all looked up at once, without
    /// branching, and those sure to be dropped are counted as generated but their spells left out.
    /// That is exact because depths only fall. It is not done if a limit could fall within this
    /// step, or if the watcher wants every child.
    #[inline]
    pub fn expand_screened(
        &mut self,
        node: NodeId,
        least_depth: &DepthTable,
    ) -> impl Iterator<Item = usize> + use<W> {
        let cells = self.expand(node).len();
        let has_room = self.max_generated - self.generated >= cells as u64
            && self.most_nodes - self.nodes.len() >= cells;
        let mut spells = u64::MAX >> (64 - cells);
        if has_room
            && !W::WANTS_EVERY_CHILD
            && let Some(deeper) =
                least_depth.deeper_than(self[node].depth() + 1, self.tabled_children)
        {
            self.generated += u64::from((spells ^ deeper).count_ones());
            spells = deeper;
        }
        std::iter::from_fn(move || {
            let spell = spells.trailing_zeros() as usize;
            spells &= spells.checked_sub(1)?;
            Some(spell)
        })
    }

    /// Makes a child of the node being expanded, unless the search has reached its limit.
    #[inline]
    pub fn child(&mut self, spell: usize) -> Option<Node> {
        if self.generated == self.max_generated || self.nodes.len() == self.most_nodes {
            return None;
        }
        self.generated += 1;
        let depth = self[self.current].depth() + 1;
        let tabled = self.tabled_children.get(spell);
        let state = tabled.map_or_else(|| self.children[spell], |&state| state.into());
        let child = Node::child(state, self.current, spell, depth);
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
    pub fn path(&self, node: NodeId) -> (Vec<Cell>, State) {
        let mut node = self[node];
        let mut spells = vec![0; node.depth() as usize];
        for spell in spells.iter_mut().rev() {
            *spell = node.spell() as Cell;
            node = self[node.parent];
        }
        (spells, node.state)
    }

    pub fn solved(&mut self, goal: NodeId, frontier: &impl Frontier) -> Outcome {
        self.solved_by(self.path(goal).0, self[goal].state, frontier)
    }

    pub fn solved_by(
        &mut self,
        moves: Vec<Cell>,
        goal: State,
        frontier: &impl Frontier,
    ) -> Outcome {
        self.watcher.saw(frontier);
        let counts = self.counts(self.expanded, frontier.size(), moves.len() as u64, 1);
        let goal = self.states.goal_number(goal).expect("a search ends on a goal");
        Outcome::solved(Provenance::Searched, Solution::new(goal, moves), counts)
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

//! The first steps of a real search, kept for a trace or a picture.

use std::ops::Range;

use super::frontier::Frontier;
use super::node::{Node, NodeId, ROOT};
use super::observer::Observer;
use crate::jewels::Cell;
use crate::jewels::states::{Spell, State};
use crate::text::named::named_enum;

/// An index in [`SearchRecord::nodes`].
pub type NodeIndex = u32;

named_enum! {
    /// Where a node's tree grows from. Only `bidirectional` has a side that undoes spells.
    pub enum Side {
        Start = "start",
        Goal = "goal",
    }
}

/// A root, or a child whether kept or dropped.
#[derive(Debug, Clone, Copy)]
pub struct RecordedNode {
    pub state: State,
    pub parent: Option<NodeIndex>,
    /// The spell that made it, and the cell that this was cast on.
    pub spell: Spell,
    pub cell: Cell,
    pub side: Side,
    pub estimate: Option<u8>,
    pub is_kept: bool,
}

/// One expansion.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub node: NodeIndex,
    pub depth: u32,
    pub children: Range<NodeIndex>,
    /// The current depth limit of iterative deepening.
    pub limit: Option<u32>,
    /// The size of the frontier after this step.
    pub frontier_size: usize,
    /// The frontier in pop order, or `None` if it is too large to list.
    pub frontier_nodes: Option<Vec<NodeIndex>>,
}

#[derive(Debug, Default)]
pub struct SearchRecord {
    /// In the order in which they were made. Each limit of iterative deepening has its own root.
    pub nodes: Vec<RecordedNode>,
    pub steps: Vec<Step>,
    /// The final frontier, or `None` if it is too large to list.
    pub final_frontier: Option<Vec<NodeIndex>>,
}

impl SearchRecord {
    pub fn node(&self, index: NodeIndex) -> &RecordedNode {
        &self.nodes[index as usize]
    }

    /// A node, its parent, and so on up to its root.
    pub fn ancestry(&self, index: NodeIndex) -> impl Iterator<Item = &RecordedNode> {
        std::iter::successors(Some(self.node(index)), |node| Some(self.node(node.parent?)))
    }

    /// The spells that lead from the start to a node or, on the goal's side, from it to its goal.
    pub fn moves(&self, index: NodeIndex) -> Vec<Cell> {
        let mut moves: Vec<_> = self.ancestry(index).map(|node| node.cell).collect();
        moves.pop();
        if self.node(index).side == Side::Start {
            moves.reverse();
        }
        moves
    }

    pub(in crate::jewels) fn add_estimates(&mut self, estimate: impl Fn(State) -> u32) {
        self.nodes.iter_mut().for_each(|node| node.estimate = Some(estimate(node.state) as u8));
    }
}

#[derive(Default)]
pub struct Recorder {
    pub record: SearchRecord,
    /// The cell of each spell.
    order: Vec<Cell>,
    max_listed: usize,
    /// By [`NodeId`], the index in the record and the depth. A depth-limited search reuses ids.
    kept: Vec<(NodeIndex, u32)>,
    limit: Option<u32>,
    is_in_step: bool,
}

impl Recorder {
    pub fn new(order: &[Cell], max_listed: usize) -> Self {
        Self { order: order.to_vec(), max_listed, ..Self::default() }
    }

    fn next_index(&self) -> NodeIndex {
        self.record.nodes.len() as NodeIndex
    }
}

impl Observer for Recorder {
    fn on_keep(&mut self, id: NodeId, node: Node) {
        if node.depth() == 0 {
            let side = if id == ROOT { Side::Start } else { Side::Goal };
            self.record.nodes.push(RecordedNode {
                state: node.state,
                parent: None,
                spell: 0,
                cell: 0,
                side,
                estimate: None,
                is_kept: true,
            });
        }
        let index = self.next_index() - 1;
        self.record.nodes[index as usize].is_kept = true;
        self.kept.truncate(id.0 as usize);
        self.kept.push((index, node.depth()));
    }

    fn on_iteration(&mut self) {
        if self.limit.is_some() {
            self.on_keep(ROOT, Node::root(self.record.nodes[0].state));
        }
        self.limit = Some(self.limit.map_or(0, |limit| limit + 1));
    }

    fn on_expand(&mut self, node: NodeId) {
        let (node, depth) = self.kept[node.0 as usize];
        let children = self.next_index()..self.next_index();
        self.record.steps.push(Step {
            node,
            depth,
            children,
            limit: self.limit,
            frontier_size: 0,
            frontier_nodes: None,
        });
        self.is_in_step = true;
    }

    fn on_generate(&mut self, child: Node) {
        let step = self.record.steps.last_mut().expect("a child is made in a step");
        step.children.end += 1;
        let parent = step.node;
        self.record.nodes.push(RecordedNode {
            state: child.state,
            parent: Some(parent),
            spell: child.spell() as Spell,
            cell: self.order[child.spell()],
            side: self.record.node(parent).side,
            estimate: None,
            is_kept: false,
        });
    }

    fn on_frontier(&mut self, frontier: &impl Frontier) {
        let index = |id: NodeId| self.kept[id.0 as usize].0;
        let waiting = (frontier.size() <= self.max_listed)
            .then(|| frontier.in_order().into_iter().map(index).collect());
        if std::mem::take(&mut self.is_in_step)
            && let Some(step) = self.record.steps.last_mut()
        {
            step.frontier_size = frontier.size();
            step.frontier_nodes.clone_from(&waiting);
        }
        self.record.final_frontier = waiting;
    }

    fn on_expand_cancelled(&mut self) {
        let step = self.record.steps.pop().expect("a step was begun");
        if let Some(waiting) = &mut self.record.final_frontier {
            waiting.insert(0, step.node);
        }
    }
}

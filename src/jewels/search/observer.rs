//! Callbacks from a search tree, for recording and measuring.

use super::frontier::Frontier;
use super::node::{Node, NodeId};

/// Searches are generic over the observer, so [`NoObserver`] costs a sweep nothing.
pub trait Observer {
    const NEEDS_EVERY_CHILD: bool = true;

    /// The tree keeps a root, or the child that it made last.
    fn on_keep(&mut self, _id: NodeId, _node: Node) {}

    /// Iterative deepening starts again from the root.
    fn on_iteration(&mut self) {}

    fn on_expand(&mut self, _node: NodeId) {}

    fn on_generate(&mut self, _child: Node) {}

    /// The node limit was reached before the first child, so the node is still in the frontier.
    fn on_expand_cancelled(&mut self) {}

    /// A step has ended, and left this many nodes stored.
    fn on_stored(&mut self, _stored: impl FnOnce() -> u128) {}

    /// A step or the search has ended.
    fn on_frontier(&mut self, _frontier: &impl Frontier) {}
}

pub struct NoObserver;

impl Observer for NoObserver {
    const NEEDS_EVERY_CHILD: bool = false;
}

/// The maximum number of nodes stored after any step.
#[derive(Default)]
pub struct PeakMeter(pub u128);

impl Observer for PeakMeter {
    const NEEDS_EVERY_CHILD: bool = false;

    #[inline]
    fn on_stored(&mut self, stored: impl FnOnce() -> u128) {
        self.0 = self.0.max(stored());
    }
}

//! What a tree tells an onlooker as it grows.

use super::frontier::Frontier;
use super::node::{Node, NodeId};

/// Searches are compiled for each watcher, so [`Unwatched`] costs a sweep nothing.
pub trait Watcher {
    const WANTS_EVERY_CHILD: bool = true;

    /// The tree keeps a root, or the child that it made last.
    fn kept(&mut self, _id: NodeId, _node: Node) {}

    /// Iterative deepening starts again from the root.
    fn began_limit(&mut self) {}

    fn began_step(&mut self, _node: NodeId) {}

    fn made(&mut self, _child: Node) {}

    /// The limit on nodes came before the step's first child, so the node is still waiting.
    fn withdrew_step(&mut self) {}

    /// A step has ended, and left this many nodes stored.
    fn held(&mut self, _stored: impl FnOnce() -> u128) {}

    /// A step or the search has ended.
    fn saw(&mut self, _frontier: &impl Frontier) {}
}

pub struct Unwatched;

impl Watcher for Unwatched {
    const WANTS_EVERY_CHILD: bool = false;
}

/// The most nodes that a step has left stored.
#[derive(Default)]
pub struct PeakMeter(pub u128);

impl Watcher for PeakMeter {
    const WANTS_EVERY_CHILD: bool = false;

    #[inline]
    fn held(&mut self, stored: impl FnOnce() -> u128) {
        self.0 = self.0.max(stored());
    }
}

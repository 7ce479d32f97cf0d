//! The real searches, one strategy per file; `derived/` computes the same counts without them.
//! [`tree`] holds the nodes and does the counting.
//!
//! Besides the outcomes that it documents, any search may stop with `limit`.

mod astar;
mod batched;
mod bfs;
mod bfs_tree;
mod bidirectional;
mod dfs;
mod dls;
mod frontier;
mod greedy;
mod ids;
mod ids_ordered;
mod node;
mod observer;
mod reached;
mod record;
mod tree;
mod ucs;

pub use batched::MoveTables;
pub use record::{NodeIndex, SearchRecord, Side, Step};

use self::batched::BatchedSearch;
use self::node::Node;
use self::observer::{NoObserver, Observer, PeakMeter};
use self::record::Recorder;
use self::tree::Tree;
use super::derived::Traversals;
use super::heuristics::Estimator;
use super::states::{State, States};
use super::strategy::Storage;
use super::{GoalTest, Measurement, Options, Outcome, Strategy};

/// Memory that searches reuse.
#[derive(Default)]
pub struct Scratch {
    batched: BatchedSearch,
    nodes: Vec<Node>,
}

/// A larger node buffer is freed, so that it adds little to the next search's memory.
const MAX_REUSED_NODES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub states: &'a States,
    pub move_tables: &'a MoveTables,
    pub estimator: &'a Estimator,
    pub traversals: Option<&'a Traversals>,
    pub options: &'a Options,
    pub depth_limit: u32,
}

impl Search<'_> {
    /// Runs any strategy but `algebra`. A tree search needs a start that is solvable.
    pub fn run(self, start: State, strategy: Strategy, scratch: &mut Scratch) -> Outcome {
        use Strategy::*;
        if self.options.textbook {
            return self.run_reference(start, strategy, scratch);
        }
        let fast = match strategy {
            Bfs if self.options.goal_test(Bfs) == GoalTest::Generate => {
                scratch.batched.bfs(self, start)
            }
            Bidirectional => scratch.batched.bidirectional(self, start),
            _ => None,
        };
        fast.unwrap_or_else(|| self.run_reference(start, strategy, scratch))
    }

    /// Runs the reference implementation, never the fast path.
    pub fn run_reference(self, start: State, strategy: Strategy, scratch: &mut Scratch) -> Outcome {
        let buffer = std::mem::take(&mut scratch.nodes);
        let mut tree = Tree::new(self.states, start, self.options.max_nodes, NoObserver, buffer);
        let outcome = self.dispatch(&mut tree, strategy);
        let buffer = tree.into_nodes();
        if buffer.capacity() <= MAX_REUSED_NODES {
            scratch.nodes = buffer;
        }
        outcome
    }

    /// As [`Self::run_reference`], also measuring the peak of stored nodes.
    pub fn measure(self, start: State, strategy: Strategy) -> Measurement {
        let mut tree =
            Tree::new(self.states, start, self.options.max_nodes, PeakMeter::default(), Vec::new());
        let outcome = self.dispatch(&mut tree, strategy);
        Measurement {
            peak_stored: outcome.counts.map(|counts| counts.stored.max(tree.observer.0)),
            outcome,
        }
    }

    /// Records the first `steps` expansions of the reference implementation.
    pub fn record(
        self,
        start: State,
        strategy: Strategy,
        steps: usize,
        max_listed: usize,
    ) -> SearchRecord {
        let max_nodes = self.options.max_nodes.min((steps * self.states.cells) as u64);
        let mut tree = Tree::new(
            self.states,
            start,
            max_nodes,
            Recorder::new(&self.states.order, max_listed),
            Vec::new(),
        );
        self.dispatch(&mut tree, strategy);
        let mut record = tree.observer.record;
        record.steps.truncate(steps);
        record
    }

    pub fn estimator(&self) -> impl Fn(State) -> u32 {
        self.estimator.as_fn(self.states, self.traversals)
    }

    fn dispatch(self, tree: &mut Tree<impl Observer>, strategy: Strategy) -> Outcome {
        match strategy {
            Strategy::Bfs => bfs::search(tree, self.options.goal_test(strategy)),
            Strategy::BfsTree => bfs_tree::search(tree, self.options.goal_test(strategy)),
            Strategy::Ucs => ucs::search(tree),
            Strategy::Dfs => dfs::search(tree),
            Strategy::Dls => dls::search(tree, self.depth_limit, dls::every_spell),
            Strategy::Ids => ids::search(tree, dls::every_spell),
            Strategy::IdsOrdered => ids::search(tree, ids_ordered::later_spells),
            Strategy::Bidirectional => bidirectional::search(tree),
            Strategy::Astar => astar::search(tree, self.estimator()),
            Strategy::Greedy => greedy::search(tree, self.estimator()),
            Strategy::Algebra => unreachable!("algebra is not a search"),
        }
    }

    /// The approximate peak memory of one search, when `reachable` states can be reached.
    pub fn max_bytes(self, strategy: Strategy, reachable: u128) -> u64 {
        let nodes = |max: u128| max.min(self.options.max_nodes.into()) as u64;
        let in_graph = |max: u128| {
            let nodes = nodes(max.min(tree::MAX_GRAPH_NODES as u128));
            64 * nodes + reached::max_array_bytes(self.states, nodes)
        };
        match strategy.properties().storage {
            Storage::Nothing | Storage::Path => 0,
            Storage::Tree => 24 * nodes(tree::MAX_NODES as u128),
            Storage::States => in_graph(reachable),
            Storage::StatesAndRepeats => {
                in_graph(reachable.saturating_mul(self.states.cells as u128))
            }
        }
    }
}

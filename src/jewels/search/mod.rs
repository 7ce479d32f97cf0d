//! The real searches, one strategy per file. [`tree`] holds the nodes and does the counting.
//!
//! Besides the ends that its own contract names, any search may stop with `limit`.

mod astar;
mod bfs;
mod bfs_tree;
mod bidirectional;
mod dfs;
mod dls;
mod ids;
mod ids_ordered;
mod tree;
mod ucs;
mod waves;

pub use waves::Scratch;

use self::tree::Tree;
use super::states::{State, States};
use super::{GoalTest, Options, Outcome, Strategy};

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub states: &'a States,
    pub options: &'a Options,
    pub depth_limit: u32,
}

impl Search<'_> {
    /// Runs any strategy but `algebra`. A tree search needs a start that is solvable.
    pub fn run(self, start: State, strategy: Strategy, scratch: &mut Scratch) -> Outcome {
        use Strategy::*;
        let fast = match strategy {
            Bfs if self.options.goal_test(Bfs) == GoalTest::Generate => scratch.bfs(self, start),
            Bidirectional => scratch.bidirectional(self, start),
            Bfs | BfsTree | Ucs | Dfs | Dls | Ids | IdsOrdered | Astar | Algebra => None,
        };
        fast.unwrap_or_else(|| self.run_plainly(start, strategy))
    }

    /// Runs the strategy's own file, never the fast path.
    pub fn run_plainly(self, start: State, strategy: Strategy) -> Outcome {
        let tree = &mut Tree::new(self.states, start, self.options.max_nodes);
        match strategy {
            Strategy::Bfs => bfs::search(tree, self.options.goal_test(strategy)),
            Strategy::BfsTree => bfs_tree::search(tree, self.options.goal_test(strategy)),
            Strategy::Ucs => ucs::search(tree),
            Strategy::Dfs => dfs::search(tree),
            Strategy::Dls => dls::search(tree, self.depth_limit, dls::every_spell),
            Strategy::Ids => ids::search(tree, dls::every_spell),
            Strategy::IdsOrdered => ids::search(tree, ids_ordered::later_spells),
            Strategy::Bidirectional => bidirectional::search(tree),
            Strategy::Astar => astar::search(tree),
            Strategy::Algebra => unreachable!("algebra is not a search"),
        }
    }

    /// Roughly the most memory that one search takes, when `reachable` states can be reached.
    pub fn most_bytes(self, strategy: Strategy, reachable: u128) -> u64 {
        let nodes = |most: u128| most.min(self.options.max_nodes.into()) as u64;
        match strategy {
            Strategy::BfsTree => 24 * nodes(tree::MAX_NODES as u128),
            Strategy::Dls | Strategy::Ids | Strategy::IdsOrdered | Strategy::Algebra => 0,
            Strategy::Dfs => {
                64 * nodes(
                    reachable
                        .saturating_mul(self.states.cells as u128)
                        .min(tree::MAX_GRAPH_NODES as u128),
                )
            }
            Strategy::Bfs | Strategy::Ucs | Strategy::Bidirectional | Strategy::Astar => {
                64 * nodes(reachable.min(tree::MAX_GRAPH_NODES as u128))
            }
        }
    }
}

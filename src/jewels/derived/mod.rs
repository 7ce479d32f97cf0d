//! Exact node counts without running the searches in `search/`, which tests compare them with.
//!
//! Spells commute and act alike on every state, so the search tree has the same shape from every
//! start: a node is its start plus a *change*, and two nodes hold the same state exactly when they
//! hold the same change. One traversal of the changes therefore shows when any search reaches any
//! goal.

mod breadth_first;
mod changes;
mod depth_first;
mod exhausted;
mod ids_ordered;
mod paths;
mod traversals;
mod trees;

pub use breadth_first::NearestGoal;
pub use exhausted::one_sided as exhausted_one_sided;
pub use ids_ordered::OrderedTree;
pub use paths::{DistanceSource, Paths, tree_search};
pub use traversals::{MAX_REACHABLE, Traversals};
pub use trees::nodes_above;

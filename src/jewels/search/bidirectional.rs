//! Breadth-first search from the start and, undoing spells, from all goals.
//!
//! The side with the smaller frontier expands one whole level at a time; the start's side on a
//! tie. If the sides have not met at depths `a` and `b`, no solution is as short as `a + b`, so
//! the first meeting in the next level is a shortest one.

use std::collections::VecDeque;

use super::frontier::Frontier;
use super::node::{Node, NodeId, ROOT};
use super::observer::Observer;
use super::reached::StateSet;
use super::tree::Tree;
use crate::jewels::states::Direction;
use crate::jewels::{Outcome, Status};

/// One direction of the search.
struct HalfSearch {
    direction: Direction,
    frontier: VecDeque<NodeId>,
    reached: StateSet,
}

impl HalfSearch {
    fn new(tree: &mut Tree<impl Observer>, direction: Direction, roots: Vec<NodeId>) -> Self {
        let mut reached = tree.state_set();
        roots.iter().for_each(|&root| reached.insert(tree[root].state));
        Self { direction, frontier: roots.into(), reached }
    }
}

/// Both frontiers, excluding the node where the sides met.
struct BothFrontiers<'a> {
    near: &'a HalfSearch,
    far: &'a HalfSearch,
    met: Option<NodeId>,
}

impl Frontier for BothFrontiers<'_> {
    fn size(&self) -> usize {
        self.near.frontier.len() + self.far.frontier.len() - usize::from(self.met.is_some())
    }

    fn in_order(&self) -> Vec<NodeId> {
        let both = self.near.frontier.iter().chain(&self.far.frontier).copied();
        both.filter(|&node| Some(node) != self.met).collect()
    }
}

/// Finds a shortest solution, or ends `unsolvable` when either side runs out of states.
pub fn search(tree: &mut Tree<impl Observer>) -> Outcome {
    if tree.is_goal(ROOT) {
        return tree.solved(ROOT, &VecDeque::new());
    }
    let goals = tree.states.goals.iter().map(|&goal| tree.keep(Node::root(goal))).collect();
    let mut forward = HalfSearch::new(tree, Direction::Cast, vec![ROOT]);
    let mut backward = HalfSearch::new(tree, Direction::Undo, goals);
    loop {
        let (near, far) = if forward.frontier.len() <= backward.frontier.len() {
            (&mut forward, &backward)
        } else {
            (&mut backward, &forward)
        };
        if near.frontier.is_empty() {
            return tree.unsolved(Status::Unsolvable, &far.frontier);
        }
        if let Some(outcome) = expand_level(tree, near, far) {
            return outcome;
        }
    }
}

/// Expands every node now in `near`'s frontier. Returns an outcome if that ends the search.
fn expand_level(
    tree: &mut Tree<impl Observer>,
    near: &mut HalfSearch,
    far: &HalfSearch,
) -> Option<Outcome> {
    for _ in 0..near.frontier.len() {
        let node = near.frontier.pop_front()?;
        for spell in tree.expand_toward(node, near.direction, &near.reached) {
            let frontiers = BothFrontiers { near, far, met: None };
            let Some(child) = tree.child(spell) else { return Some(tree.at_limit(&frontiers)) };
            if near.reached.contains(child.state) {
                continue;
            }
            let kept = tree.keep(child);
            if far.reached.contains(child.state) {
                // Had the far side expanded this state, the sides would have met at its parent.
                let met = far.frontier.iter().copied().find(|&id| tree[id].state == child.state);
                let met = met.expect("the sides meet in the frontier");
                let (from_start, from_goal) =
                    if near.direction == Direction::Cast { (kept, met) } else { (met, kept) };
                let (mut moves, _) = tree.path(from_start);
                let (undone, goal) = tree.path(from_goal);
                moves.extend(undone.iter().rev());
                return Some(tree.solved_by(
                    moves,
                    goal,
                    &BothFrontiers { met: Some(met), ..frontiers },
                ));
            }
            near.reached.insert(child.state);
            near.frontier.push_back(kept);
        }
        tree.end_step(&BothFrontiers { near, far, met: None });
    }
    None
}

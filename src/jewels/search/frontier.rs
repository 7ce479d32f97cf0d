//! The nodes that wait to be expanded: a queue, a stack or a priority queue.

use std::collections::VecDeque;

use super::node::{INITIAL_CAPACITY, NodeId};

pub trait Frontier {
    fn size(&self) -> usize;

    /// The nodes in the order in which they would be popped.
    fn in_order(&self) -> Vec<NodeId>;
}

impl Frontier for VecDeque<NodeId> {
    fn size(&self) -> usize {
        self.len()
    }

    fn in_order(&self) -> Vec<NodeId> {
        self.iter().copied().collect()
    }
}

/// A stack.
impl Frontier for Vec<NodeId> {
    fn size(&self) -> usize {
        self.len()
    }

    fn in_order(&self) -> Vec<NodeId> {
        self.iter().rev().copied().collect()
    }
}

/// Lowest priority first, and oldest first on a tie.
///
/// This is a bucket queue. Priorities are small integers, so each has its own FIFO linked list, and
/// no two nodes are ever compared. Popping from the lowest non-empty bucket gives exactly the order
/// of a heap keyed on priority and age.
#[derive(Default)]
pub struct PriorityQueue {
    /// By priority.
    buckets: Vec<Bucket>,
    /// By node, the next in its bucket. Nodes must be pushed in the order of their ids, from the
    /// root.
    next: Vec<u32>,
    /// Every bucket below this is empty.
    lowest: usize,
    size: usize,
}

/// The ends of a linked list. `first` is [`END`] if it is empty.
#[derive(Clone, Copy)]
struct Bucket {
    first: u32,
    last: u32,
}

const END: u32 = u32::MAX;

impl PriorityQueue {
    /// The root is popped first, so its priority does not matter.
    pub fn with_root(node: NodeId) -> Self {
        let mut queue = Self { next: Vec::with_capacity(INITIAL_CAPACITY), ..Self::default() };
        queue.push(0, node);
        queue
    }

    #[inline(always)]
    pub fn push(&mut self, priority: u32, node: NodeId) {
        let priority = priority as usize;
        if priority >= self.buckets.len() {
            self.add_buckets(priority);
        }
        let bucket = &mut self.buckets[priority];
        debug_assert_eq!(node.0 as usize, self.next.len());
        self.next.push(END);
        match bucket.first {
            END => bucket.first = node.0,
            _ => self.next[bucket.last as usize] = node.0,
        }
        bucket.last = node.0;
        self.lowest = self.lowest.min(priority);
        self.size += 1;
    }

    #[cold]
    fn add_buckets(&mut self, priority: usize) {
        self.buckets.resize(priority + 1, Bucket { first: END, last: END });
    }

    #[inline]
    pub fn pop(&mut self) -> Option<NodeId> {
        self.size = self.size.checked_sub(1)?;
        while self.buckets[self.lowest].first == END {
            self.lowest += 1;
        }
        let bucket = &mut self.buckets[self.lowest];
        let node = bucket.first;
        bucket.first = self.next[node as usize];
        Some(NodeId(node))
    }
}

impl Frontier for PriorityQueue {
    fn size(&self) -> usize {
        self.size
    }

    fn in_order(&self) -> Vec<NodeId> {
        let unless_end = |node: u32| (node != END).then_some(NodeId(node));
        let successor = |node: &NodeId| unless_end(self.next[node.0 as usize]);
        let nodes = |bucket: &Bucket| std::iter::successors(unless_end(bucket.first), successor);
        self.buckets.iter().flat_map(nodes).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::testing::Random;

    #[test]
    fn the_priority_queue_equals_a_sorted_set() {
        let mut random = Random::new(7);
        let mut queue = PriorityQueue::default();
        let mut sorted = BTreeSet::new();
        let mut ages = 0..;
        for _ in 0..3_000 {
            if random.one_in(2) {
                let age = ages.next().unwrap();
                let priority = random.int(0..=9) as u32;
                queue.push(priority, NodeId(age));
                sorted.insert((priority, NodeId(age)));
            } else {
                assert_eq!(queue.pop(), sorted.pop_first().map(|(_, node)| node));
            }
            assert_eq!(queue.size(), sorted.len());
            assert_eq!(queue.in_order(), sorted.iter().map(|&(_, node)| node).collect::<Vec<_>>());
        }
    }
}

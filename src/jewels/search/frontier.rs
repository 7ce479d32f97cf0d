//! The nodes that wait to be expanded: a queue, a stack or a priority queue.

use std::collections::VecDeque;

use super::node::{NodeId, USUAL_NODES};

pub trait Frontier {
    fn size(&self) -> usize;

    /// The nodes in the order in which they would leave.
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
/// Priorities are small whole numbers, so each has its own first-in, first-out list, and no two
/// nodes are ever compared. Taking from the lowest list that has a node gives exactly the order of
/// a heap of priority and age.
#[derive(Default)]
pub struct PriorityQueue {
    /// By priority.
    lists: Vec<List>,
    entries: Vec<Entry>,
    /// No list below this has a node.
    lowest: usize,
    size: usize,
}

/// The places in `entries` of a list's ends. `first` is [`END`] if it is empty.
#[derive(Clone, Copy)]
struct List {
    first: u32,
    last: u32,
}

#[derive(Clone, Copy)]
struct Entry {
    node: NodeId,
    next: u32,
}

const END: u32 = u32::MAX;

impl PriorityQueue {
    /// A queue of one node. It leaves first, so its priority does not matter.
    pub fn of(node: NodeId) -> Self {
        let mut queue = Self { entries: Vec::with_capacity(USUAL_NODES), ..Self::default() };
        queue.push(0, node);
        queue
    }

    #[inline]
    pub fn push(&mut self, priority: u32, node: NodeId) {
        let priority = priority as usize;
        if priority >= self.lists.len() {
            self.lengthen(priority);
        }
        let list = &mut self.lists[priority];
        let place = self.entries.len() as u32;
        self.entries.push(Entry { node, next: END });
        match list.first {
            END => list.first = place,
            _ => self.entries[list.last as usize].next = place,
        }
        list.last = place;
        self.lowest = self.lowest.min(priority);
        self.size += 1;
    }

    #[cold]
    fn lengthen(&mut self, priority: usize) {
        self.lists.resize(priority + 1, List { first: END, last: END });
    }

    #[inline]
    pub fn pop(&mut self) -> Option<NodeId> {
        self.size = self.size.checked_sub(1)?;
        while self.lists[self.lowest].first == END {
            self.lowest += 1;
        }
        let list = &mut self.lists[self.lowest];
        let entry = self.entries[list.first as usize];
        list.first = entry.next;
        Some(entry.node)
    }
}

impl Frontier for PriorityQueue {
    fn size(&self) -> usize {
        self.size
    }

    fn in_order(&self) -> Vec<NodeId> {
        let entry = |place: u32| self.entries.get(place as usize);
        let entries =
            |list: &List| std::iter::successors(entry(list.first), |last| entry(last.next));
        self.lists.iter().flat_map(entries).map(|entry| entry.node).collect()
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
        for age in 0..3_000 {
            if random.one_in(2) {
                let priority = random.int(0..=9) as u32;
                queue.push(priority, NodeId(age));
                sorted.insert((priority, NodeId(age)));
            } else {
                assert_eq!(queue.pop(), sorted.pop_first().map(|(_, node)| node));
            }
            assert_eq!(queue.size(), sorted.len());
            assert_eq!(queue.in_order(), Vec::from_iter(sorted.iter().map(|&(_, node)| node)));
        }
    }
}

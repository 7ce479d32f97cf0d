//! Every value that each node of a plan makes, with a note on the ways to it.
//!
//! Whether a step is legal, and what it scores, depends only on the values of its sides. So the
//! ways to one value can be merged into one note before a larger node uses it. A node's page of
//! values and notes depends only on the rules and its own dice, so sets share it. A node that
//! nothing uses gets no page: only its steps near the targets are taken.

use std::convert::Infallible;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::plan::{Join, Node, Plan};
use crate::dice::equation::Step;
use crate::dice::split_search::{Cache, DistinctValues, Part, Values, each_step, each_step_into};
use crate::dice::targets::locate;
use crate::dice::window::Window;
use crate::dice::{Error, Operator, Rules};

/// The work budget for one set: steps between the sides of its joins, and values held. Neither
/// depends on the targets, or on which pages were in the cache.
pub const MAX_STEPS: u64 = 60_000_000;
const MAX_VALUES: usize = 2_500_000;
/// A larger page would crowd the others out of the cache before it was used again.
const MAX_SHARED_VALUES: usize = 50_000;

/// One value of one node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Entry {
    node: usize,
    index: u32,
}

/// The last step of one way to a value of a node. Origins sort in the order of the plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    join: u16,
    pub operator: Operator,
    operands: [u32; 2],
}

/// What is kept about the ways to one value.
pub trait Note: Clone {
    fn of_die() -> Self;
    /// The note on the ways that end in this step, from the notes on its sides.
    fn of_step(step: &Step, origin: Origin, left: &Self, right: &Self) -> Self;
    /// Takes in further ways to the same value, which may come in any order.
    fn merge(&mut self, other: Self);
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// The ways in which one node solves a problem.
pub struct Hit<N> {
    /// The target's index among the targets.
    pub target: usize,
    pub node: usize,
    pub note: N,
}

/// One set of dice, ascending if the order is free, with its rules and its plan.
#[derive(Clone, Copy)]
pub struct Set<'a> {
    pub rules: &'a Rules,
    pub plan: &'a Plan,
    pub dice: &'a [i64],
}

pub struct Page<N> {
    values: Values,
    notes: Vec<N>,
}

pub type PageCache<N> = Cache<(Rules, Part), Page<N>>;

pub struct Ledger<'a, N> {
    set: Set<'a>,
    /// By node. Those that nothing uses have none.
    pages: Vec<Option<Arc<Page<N>>>>,
    pub steps: u64,
}

impl<'a, N: Note> Ledger<'a, N> {
    pub fn fill(set: Set<'a>, cache: Option<&PageCache<N>>) -> Result<Self, Error> {
        let mut ledger = Self { set, pages: Vec::with_capacity(set.plan.nodes.len()), steps: 0 };
        let over_budget = || Error::TooManyToRate(set.dice.to_vec());
        let mut room = MAX_VALUES;
        for node in &set.plan.nodes {
            ledger.steps += ledger.count_steps(node);
            if ledger.steps > MAX_STEPS {
                return Err(over_budget());
            }
            if !node.is_side && node.die.is_none() {
                ledger.pages.push(None);
                continue;
            }
            let shared = cache.zip(node.part).map(|(cache, part)| {
                (cache, (*set.rules, part.map_dice(|index| set.dice[index as usize])))
            });
            let page = match shared.and_then(|(cache, key)| cache.get(&key)) {
                Some(page) => page,
                None => {
                    let mut page = ledger.write_page(node, room).ok_or_else(over_budget)?;
                    match shared.filter(|_| page.values.len() <= MAX_SHARED_VALUES) {
                        Some((cache, key)) => {
                            let bytes = page.shrink_to_fit();
                            cache.insert(key, page, bytes)
                        }
                        None => Arc::new(page),
                    }
                }
            };
            room = room.checked_sub(page.values.len()).ok_or_else(over_budget)?;
            ledger.pages.push(Some(page));
        }
        Ok(ledger)
    }

    /// The solutions for the ascending `targets`, node by node.
    pub fn target_hits(&self, targets: &[i64]) -> Vec<Hit<N>> {
        self.hits(Window::spanning(targets), targets.len(), |value| locate(targets, value).ok())
    }

    /// The solutions, node by node. `locate` is shown every whole value in `window` that the set
    /// makes, and gives its index if it is one of the `target_count` targets.
    pub fn hits(
        &self,
        window: Window,
        target_count: usize,
        mut locate: impl FnMut(i64) -> Option<usize>,
    ) -> Vec<Hit<N>> {
        let Set { rules, plan, .. } = self.set;
        let mut hits: Vec<Hit<N>> = Vec::with_capacity(target_count.min(256));
        let mut latest_hits = vec![usize::MAX; target_count];
        for (node, Node { joins, .. }) in plan.nodes.iter().enumerate().filter(|it| it.1.is_whole) {
            if let Some(page) = &self.pages[node] {
                for (value, note) in page.values.iter().zip(&page.notes) {
                    let value = value.whole().filter(|&value| window.contains(value));
                    if let Some(target) = value.and_then(&mut locate) {
                        hits.push(Hit { target, node, note: note.clone() });
                    }
                }
                continue;
            }
            for (join, operator, pages) in self.last_steps(joins) {
                let sides = pages.map(|page| &page.values);
                let Continue(()) = each_step_into::<Infallible>(
                    window,
                    rules,
                    sides,
                    operator,
                    #[inline(always)]
                    |step, operands| {
                        let Some(target) = locate(step.value.numerator()) else {
                            return Continue(());
                        };
                        let origin = Origin { join, operator, operands };
                        let note = note_step(pages, origin, &step);
                        match hits.get_mut(latest_hits[target]) {
                            Some(hit) if hit.node == node => hit.note.merge(note),
                            _ => {
                                latest_hits[target] = hits.len();
                                hits.push(Hit { target, node, note });
                            }
                        }
                        Continue(())
                    },
                );
            }
        }
        hits
    }

    /// The two entries that a step of `node` joins.
    pub fn operands(&self, node: usize, origin: Origin) -> [Entry; 2] {
        let join = self.set.plan.nodes[node].joins[usize::from(origin.join)];
        let [left, right] = origin.operands;
        [Entry { node: join.left, index: left }, Entry { node: join.right, index: right }]
    }

    /// The entry's node and note.
    pub fn read(&self, Entry { node, index }: Entry) -> (usize, &N) {
        (node, &self.page(node).notes[index as usize])
    }

    /// The die of a node that has just one.
    pub fn die(&self, node: usize) -> i64 {
        self.page(node).values[0].numerator()
    }

    fn page(&self, node: usize) -> &Page<N> {
        self.pages[node].as_ref().expect("every side and every die has a page")
    }

    fn count_steps(&self, node: &Node) -> u64 {
        let size = |side: usize| self.page(side).values.len() as u64;
        let steps = |join: &Join| size(join.left) * size(join.right) * join.operators.len() as u64;
        node.joins.iter().map(steps).sum()
    }

    /// Each operator of each join, with the join's number and the pages of its sides.
    fn last_steps(&self, joins: &[Join]) -> impl Iterator<Item = (u16, Operator, [&Page<N>; 2])> {
        (0..).zip(joins).flat_map(|(number, join)| {
            let pages = [self.page(join.left), self.page(join.right)];
            join.operators.iter().map(move |operator| (number, operator, pages))
        })
    }

    /// `None` if the node makes more values than there is `room` for.
    fn write_page(&self, node: &Node, room: usize) -> Option<Page<N>> {
        if let Some(die) = node.die {
            let values = Values::new(vec![self.set.dice[die].into()]);
            return Some(Page { values, notes: vec![N::of_die()] });
        }
        let mut values = DistinctValues::for_steps(self.count_steps(node));
        let mut notes: Vec<N> = Vec::with_capacity(values.capacity());
        for (join, operator, pages) in self.last_steps(&node.joins) {
            let sides = pages.map(|page| &page.values);
            each_step(
                self.set.rules,
                sides,
                operator,
                #[inline(always)]
                |step, operands| {
                    let note = note_step(pages, Origin { join, operator, operands }, &step);
                    match values.find_or_insert(step.value) {
                        Some(index) => notes[index].merge(note),
                        None if values.len() > room => return Break(()),
                        None => notes.push(note),
                    }
                    Continue(())
                },
            )
            .continue_value()?;
        }
        Some(Page { values: Values::new(values.into_list()), notes })
    }
}

impl<N: Note> Page<N> {
    /// Frees spare capacity, and gives the heap memory that is left.
    fn shrink_to_fit(&mut self) -> usize {
        self.values.shrink_to_fit();
        self.notes.shrink_to_fit();
        let each = Values::BYTES_EACH + size_of::<N>();
        self.notes.iter().map(|note| each + note.heap_bytes()).sum()
    }
}

#[inline(always)]
fn note_step<N: Note>([left, right]: [&Page<N>; 2], origin: Origin, step: &Step) -> N {
    let [i, j] = origin.operands;
    N::of_step(step, origin, &left.notes[i as usize], &right.notes[j as usize])
}

//! The memo table: every value that each node of a plan makes, with a summary of its derivations.
//!
//! Whether a step is legal, and what it scores, depends only on the values of its operands. So the
//! derivations of one value can be merged into one summary before a larger node uses it. A node's
//! table depends only on the rules and its own dice, so sets share it. A node that is not an
//! operand of another gets no table: only its steps near the targets are evaluated.

use std::convert::Infallible;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use super::plan::{Node, NodeJoin, Plan};
use crate::dice::equation::Step;
use crate::dice::split_search::{
    Cache, DistinctValues, LastStep, Part, Values, for_each_step, for_each_step_into,
};
use crate::dice::targets::locate;
use crate::dice::window::Window;
use crate::dice::{Error, Operator, Rules};

/// The work budget for one set: steps between the operands of its joins, and values stored. Neither
/// depends on the targets, or on which tables were cached.
pub const MAX_STEPS: u64 = 60_000_000;
const MAX_VALUES: usize = 2_500_000;
/// A larger table would evict the others from the cache before it was used again.
const MAX_SHARED_VALUES: usize = 50_000;

/// One value of one node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueId {
    node: usize,
    index: u32,
}

/// An aggregate over the derivations of one value.
pub trait Summary: Clone {
    fn for_die() -> Self;
    /// The summary of the derivations that end in this step, from those of its operands.
    fn for_step(step: &Step, last_step: LastStep, left: &Self, right: &Self) -> Self;
    /// Adds further derivations of the same value, which may come in any order.
    fn merge(&mut self, other: Self);
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// The derivations of one target by one node.
pub struct Hit<N> {
    /// The target's index among the targets.
    pub target: usize,
    pub node: usize,
    pub summary: N,
}

/// One set of dice, ascending if the order is free, with its rules and its plan.
#[derive(Clone, Copy)]
pub struct PlannedSet<'a> {
    pub rules: &'a Rules,
    pub plan: &'a Plan,
    pub dice: &'a [i64],
}

pub struct NodeTable<N> {
    values: Values,
    summaries: Vec<N>,
}

pub type NodeCache<N> = Cache<(Rules, Part), NodeTable<N>>;

pub struct Memo<'a, N> {
    set: PlannedSet<'a>,
    /// By node. `None` for a node that is neither a die nor an operand.
    tables: Vec<Option<Arc<NodeTable<N>>>>,
    pub steps: u64,
}

impl<'a, N: Summary> Memo<'a, N> {
    pub fn fill(set: PlannedSet<'a>, cache: Option<&NodeCache<N>>) -> Result<Self, Error> {
        let mut memo = Self { set, tables: Vec::with_capacity(set.plan.nodes.len()), steps: 0 };
        let over_budget = || Error::TooManyToRate(set.dice.to_vec());
        let mut max_values = MAX_VALUES;
        for node in &set.plan.nodes {
            memo.steps += memo.count_steps(node);
            if memo.steps > MAX_STEPS {
                return Err(over_budget());
            }
            if !node.is_operand && node.die.is_none() {
                memo.tables.push(None);
                continue;
            }
            let shared = cache.zip(node.part).map(|(cache, part)| {
                (cache, (*set.rules, part.map_dice(|index| set.dice[index as usize])))
            });
            let table = match shared.and_then(|(cache, key)| cache.get(&key)) {
                Some(table) => table,
                None => {
                    let mut table = memo.build_table(node, max_values).ok_or_else(over_budget)?;
                    match shared.filter(|_| table.values.len() <= MAX_SHARED_VALUES) {
                        Some((cache, key)) => {
                            let bytes = table.shrink_to_fit();
                            cache.insert(key, table, bytes)
                        }
                        None => Arc::new(table),
                    }
                }
            };
            max_values = max_values.checked_sub(table.values.len()).ok_or_else(over_budget)?;
            memo.tables.push(Some(table));
        }
        Ok(memo)
    }

    /// The solutions for the ascending `targets`, node by node.
    pub fn target_hits(&self, targets: &[i64]) -> Vec<Hit<N>> {
        self.hits(Window::spanning(targets), targets.len(), |value| locate(targets, value).ok())
    }

    /// The solutions, node by node. `locate` is called with every integer in `window` that the set
    /// makes, and returns its index if it is one of the `target_count` targets.
    pub fn hits(
        &self,
        window: Window,
        target_count: usize,
        mut locate: impl FnMut(i64) -> Option<usize>,
    ) -> Vec<Hit<N>> {
        let PlannedSet { rules, plan, .. } = self.set;
        let mut hits: Vec<Hit<N>> = Vec::with_capacity(target_count.min(256));
        let mut latest_hits = vec![usize::MAX; target_count];
        for (node, Node { joins, .. }) in
            plan.nodes.iter().enumerate().filter(|(_, node)| node.is_root)
        {
            if let Some(table) = &self.tables[node] {
                for (value, summary) in table.values.iter().zip(&table.summaries) {
                    let value = value.as_integer().filter(|&value| window.contains(value));
                    if let Some(target) = value.and_then(&mut locate) {
                        hits.push(Hit { target, node, summary: summary.clone() });
                    }
                }
                continue;
            }
            for (join, operator, tables) in self.operations(joins) {
                let sides = tables.map(|table| &table.values);
                let Continue(()) = for_each_step_into::<Infallible>(
                    window,
                    rules,
                    sides,
                    operator,
                    #[inline(always)]
                    |step, operands| {
                        let Some(target) = locate(step.value.numerator()) else {
                            return Continue(());
                        };
                        let last_step = LastStep { join, operator, operands };
                        let summary = summarize_step(tables, last_step, &step);
                        match hits.get_mut(latest_hits[target]) {
                            Some(hit) if hit.node == node => hit.summary.merge(summary),
                            _ => {
                                latest_hits[target] = hits.len();
                                hits.push(Hit { target, node, summary });
                            }
                        }
                        Continue(())
                    },
                );
            }
        }
        hits
    }

    /// The two values that a step of `node` combines.
    pub fn operands(&self, node: usize, last_step: LastStep) -> [ValueId; 2] {
        let join = self.set.plan.nodes[node].joins[usize::from(last_step.join)];
        let [left, right] = last_step.operands;
        [ValueId { node: join.left, index: left }, ValueId { node: join.right, index: right }]
    }

    /// The value's node and summary.
    pub fn read(&self, ValueId { node, index }: ValueId) -> (usize, &N) {
        (node, &self.table(node).summaries[index as usize])
    }

    /// The die of a node that has just one.
    pub fn die(&self, node: usize) -> i64 {
        self.table(node).values[0].numerator()
    }

    fn table(&self, node: usize) -> &NodeTable<N> {
        self.tables[node].as_ref().expect("every operand and every die has a table")
    }

    fn count_steps(&self, node: &Node) -> u64 {
        let size = |side: usize| self.table(side).values.len() as u64;
        let steps =
            |join: &NodeJoin| size(join.left) * size(join.right) * join.operators.len() as u64;
        node.joins.iter().map(steps).sum()
    }

    /// Each operator of each join, with the join's index and the tables of its operands.
    fn operations(
        &self,
        joins: &[NodeJoin],
    ) -> impl Iterator<Item = (u16, Operator, [&NodeTable<N>; 2])> {
        (0..).zip(joins).flat_map(|(number, join)| {
            let tables = [self.table(join.left), self.table(join.right)];
            join.operators.iter().map(move |operator| (number, operator, tables))
        })
    }

    /// `None` if the node makes more than `max_values`.
    fn build_table(&self, node: &Node, max_values: usize) -> Option<NodeTable<N>> {
        if let Some(die) = node.die {
            let values = Values::new(vec![self.set.dice[die].into()]);
            return Some(NodeTable { values, summaries: vec![N::for_die()] });
        }
        let mut values = DistinctValues::for_steps(self.count_steps(node));
        let mut summaries: Vec<N> = Vec::with_capacity(values.capacity());
        for (join, operator, tables) in self.operations(&node.joins) {
            let sides = tables.map(|table| &table.values);
            for_each_step(
                self.set.rules,
                sides,
                operator,
                #[inline(always)]
                |step, operands| {
                    let summary =
                        summarize_step(tables, LastStep { join, operator, operands }, &step);
                    match values.find_or_insert(step.value) {
                        Some(index) => summaries[index].merge(summary),
                        None if values.len() > max_values => return Break(()),
                        None => summaries.push(summary),
                    }
                    Continue(())
                },
            )
            .continue_value()?;
        }
        Some(NodeTable { values: Values::new(values.into_list()), summaries })
    }
}

impl<N: Summary> NodeTable<N> {
    /// Frees spare capacity, and returns the heap bytes still in use.
    fn shrink_to_fit(&mut self) -> usize {
        self.values.shrink_to_fit();
        self.summaries.shrink_to_fit();
        let each = Values::BYTES_EACH + size_of::<N>();
        self.summaries.iter().map(|summary| each + summary.heap_bytes()).sum()
    }
}

#[inline(always)]
fn summarize_step<N: Summary>(
    [left, right]: [&NodeTable<N>; 2],
    last_step: LastStep,
    step: &Step,
) -> N {
    let [i, j] = last_step.operands;
    N::for_step(step, last_step, &left.summaries[i as usize], &right.summaries[j as usize])
}

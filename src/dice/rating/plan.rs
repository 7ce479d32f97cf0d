//! Every equation of a set, as a DAG in which each group of dice is joined from smaller groups.

use rustc_hash::FxHashMap;

use crate::dice::split_search::{Part, joins, root_parts};
use crate::dice::{Operators, Rules, Usage};

/// A plan refers to dice by index, so it serves every set with the same pattern of equal dice.
#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// In topological order.
    pub nodes: Vec<Node>,
    /// By number of dice, the weight of one equation in the mean score.
    pub weights: Vec<f64>,
}

/// The equations of some of the dice.
#[derive(Debug, Clone)]
pub struct Node {
    pub dice_count: usize,
    /// The index of the die, if there is just one.
    pub die: Option<usize>,
    /// The group, with indices in place of dice. `None` in a row.
    pub part: Option<Part>,
    pub joins: Vec<NodeJoin>,
    /// Whether these equations may be complete solutions.
    pub is_root: bool,
    /// Whether a larger node joins this one.
    pub is_operand: bool,
    /// The number of equations, legal or not.
    equations: f64,
}

/// One kind of last step, between the nodes with these indices.
#[derive(Debug, Clone, Copy)]
pub struct NodeJoin {
    pub left: usize,
    pub operators: Operators,
    pub right: usize,
}

impl Plan {
    /// `indices` has, for each die, the index of the first die that counts as equal to it.
    pub fn new(rules: &Rules, indices: &[usize]) -> Self {
        let mut plan = Self::default();
        if rules.is_row() {
            plan.add_row(rules, indices);
        } else {
            let indices: Vec<i64> = indices.iter().map(|&index| index as i64).collect();
            let mut cache = FxHashMap::default();
            for part in root_parts(rules, &indices) {
                let node = plan.add_part(rules, part, &mut cache);
                plan.nodes[node].is_root = true;
            }
        }
        let mut equations = vec![0.0; indices.len() + 1];
        for node in plan.nodes.iter().filter(|node| node.is_root) {
            equations[node.dice_count] += node.equations;
        }
        let dice_counts = if rules.usage == Usage::All { 1.0 } else { indices.len() as f64 };
        plan.weights = equations.iter().map(|equations| 1.0 / (equations * dice_counts)).collect();
        plan
    }

    fn add_part(&mut self, rules: &Rules, part: Part, cache: &mut FxHashMap<Part, usize>) -> usize {
        if let Some(&node) = cache.get(&part) {
            return node;
        }
        let node = if let &[index] = part.0.dice() {
            self.add_die(index as usize)
        } else {
            let joins = joins(rules, part).into_iter().map(|join| NodeJoin {
                left: self.add_part(rules, join.left, cache),
                operators: join.operators,
                right: self.add_part(rules, join.right, cache),
            });
            let joins = joins.collect();
            self.add_joined(part.0.len(), joins)
        };
        self.nodes[node].part = Some(part);
        cache.insert(part, node);
        node
    }

    /// A row may be too long for a group, and has too many subsequences to list. So one node holds
    /// all the subsequences of one length that end at one index. Each occurs once, because it takes
    /// the first of equal dice that it can.
    fn add_row(&mut self, rules: &Rules, indices: &[usize]) {
        let skips = rules.usage == Usage::Some;
        let can_follow = |from: usize, to: usize| {
            from == to || skips && from < to && !indices[from..to].contains(&indices[to])
        };
        let dice: Vec<usize> = (0..indices.len()).map(|index| self.add_die(index)).collect();
        // The nodes of the current length, each with the index after its last die.
        let mut ends: Vec<(usize, usize)> =
            (0..dice.len()).filter(|&to| can_follow(0, to)).map(|to| (dice[to], to + 1)).collect();
        for length in 1..=dice.len() {
            for &(node, _) in &ends {
                self.nodes[node].is_root = skips || length == dice.len();
            }
            let mut longer = Vec::new();
            for (to, &right) in dice.iter().enumerate() {
                let lefts = ends.iter().filter(|&&(_, from)| can_follow(from, to));
                let joins: Vec<NodeJoin> = lefts
                    .map(|&(left, _)| NodeJoin { left, operators: rules.operators, right })
                    .collect();
                if !joins.is_empty() {
                    longer.push((self.add_joined(length + 1, joins), to + 1));
                }
            }
            ends = longer;
        }
    }

    fn add_die(&mut self, index: usize) -> usize {
        let node = self.add_joined(1, Vec::new());
        self.nodes[node].die = Some(index);
        self.nodes[node].equations = 1.0;
        node
    }

    fn add_joined(&mut self, dice_count: usize, joins: Vec<NodeJoin>) -> usize {
        let mut equations = 0.0;
        for join in &joins {
            let pairs = self.nodes[join.left].equations * self.nodes[join.right].equations;
            equations += pairs * join.operators.len() as f64;
            self.nodes[join.left].is_operand = true;
            self.nodes[join.right].is_operand = true;
        }
        self.nodes.push(Node {
            dice_count,
            die: None,
            part: None,
            joins,
            is_root: false,
            is_operand: false,
            equations,
        });
        self.nodes.len() - 1
    }
}

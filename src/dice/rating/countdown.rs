//! The fast path for rating Countdown and its like: positive integer steps, any order, brackets.
//!
//! Of two positive values only the larger can have the smaller taken from it or divide it, so a
//! join and its mirror image have four results between them. Each result's ease is `1 /
//! sqrt(value)`, or half that, and the root is taken only after the derivations of a value are
//! summed.
//!
//! The groups of all dice but one hold most of the values, and meet only that die. Scores add up,
//! so the derivations of one value need not be merged first: each goes straight on to the last
//! step, unless it is too large to come back to a target. This sums the same terms as the general
//! path does.

use std::ops::Range;

use super::memo::PlannedSet;
use super::plan::{Node, NodeJoin};
use super::score::{Rating, Score};
use crate::dice::Operator;

/// More dice may exceed the work budget, which only the general path enforces.
const DICE_COUNTS: std::ops::RangeInclusive<usize> = 3..=6;
/// The widest span of targets that gets a slot for every value.
const MAX_SPAN: u64 = 1 << 17;

/// A value, and the score of some of its derivations.
type ScoredValue = (u64, f64);

/// The rating of each of the ascending `targets`, if the rules, dice and targets suit this path.
pub fn ratings(set: PlannedSet, targets: &[i64]) -> Option<Vec<Option<Rating>>> {
    let count = set.dice.len();
    let lowest = targets[0].max(1) as u64;
    let highest = targets[targets.len() - 1].max(1) as u64;
    if !set.rules.is_like_countdown()
        || !DICE_COUNTS.contains(&count)
        || highest - lowest >= MAX_SPAN
    {
        return None;
    }
    // No value is above this product, so if it fits, no step is too large.
    set.dice
        .iter()
        .try_fold(1i64, |bound, &die| if die > 0 { bound.checked_mul(die.max(2)) } else { None })?;

    let mut sums = Sums { lowest, slots: vec![0.0; (highest - lowest + 1) as usize] };
    let scores = NodeScores::new(set, &mut sums);
    let nodes = &set.plan.nodes;
    let weight = set.plan.weights[count];
    for join in unordered_joins(nodes.last()?) {
        let large = &nodes[join.left];
        if large.dice_count + 1 < count {
            scores.for_each_derivation(join, weight, |value, score| sums.add(value, score));
            continue;
        }
        let (die, _) = scores.of(join.right)[0];
        let ceiling = highest.saturating_mul(die).saturating_add(die);
        let subset_weight = if large.is_root { set.plan.weights[count - 1] } else { 0.0 };
        for inner in unordered_joins(large) {
            scores.for_each_derivation(
                inner,
                1.0,
                #[inline(always)]
                |value, score| {
                    if value <= ceiling {
                        sums.add(value, score * subset_weight);
                        let score = score * weight / sqrt(value);
                        for_each_result(value, die, score, 1.0, |value, score| {
                            sums.add(value, score)
                        });
                    }
                },
            );
        }
    }
    let rating = |&target: &i64| {
        let sum = *sums.slots.get((target as u64).wrapping_sub(lowest) as usize)?;
        (target > 0 && sum > 0.0).then(|| Score::from(sum / sqrt(target as u64)).rating())
    };
    Some(targets.iter().map(rating).collect())
}

/// For each value in the targets' span, its mean score times its root.
struct Sums {
    lowest: u64,
    slots: Vec<f64>,
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, value: u64, score: f64) {
        let slot = value.wrapping_sub(self.lowest);
        if slot < self.slots.len() as u64 {
            self.slots[slot as usize] += score;
        }
    }
}

/// The values, ascending and with their scores, of each node that lacks two dice or more.
struct NodeScores {
    scored: Vec<ScoredValue>,
    ranges: Vec<Range<usize>>,
}

impl NodeScores {
    /// Also adds to `sums` the solutions that these nodes hold.
    fn new(set: PlannedSet, sums: &mut Sums) -> Self {
        let nodes = &set.plan.nodes;
        let mut scores =
            Self { scored: Vec::with_capacity(64), ranges: Vec::with_capacity(nodes.len()) };
        let mut derivations: Vec<ScoredValue> = Vec::new();
        for node in nodes {
            derivations.clear();
            if let Some(index) = node.die {
                // A die is not a step, and scores 1 whatever its value.
                let die = set.dice[index] as u64;
                derivations.push((die, sqrt(die)));
            } else if node.dice_count + 2 <= set.dice.len() {
                for join in unordered_joins(node) {
                    scores.for_each_derivation(join, 1.0, |value, score| {
                        derivations.push((value, score))
                    });
                }
                // A stable sort fixes the order of the sums.
                derivations.sort_by_key(|&(value, _)| value);
            }
            let first = scores.scored.len();
            for same in derivations.chunk_by(|a, b| a.0 == b.0) {
                let value = same[0].0;
                let sum: f64 = same.iter().map(|&(_, score)| score).sum();
                if node.is_root {
                    sums.add(value, sum * set.plan.weights[node.dice_count]);
                }
                scores.scored.push((value, sum / sqrt(value)));
            }
            scores.ranges.push(first..scores.scored.len());
        }
        scores
    }

    fn of(&self, node: usize) -> &[ScoredValue] {
        &self.scored[self.ranges[node].clone()]
    }

    /// Visits each step of a join and its mirror image, with `weight` of its score times its root.
    #[inline(always)]
    fn for_each_derivation(&self, join: &NodeJoin, weight: f64, mut visit: impl FnMut(u64, f64)) {
        // Equal sides are their own mirror image, and bring each pair of values twice.
        let ordered_weight = if join.left == join.right { 0.5 } else { 1.0 };
        for &(b, right_score) in self.of(join.right) {
            let right_score = right_score * weight;
            for &(a, left_score) in self.of(join.left) {
                for_each_result(a, b, left_score * right_score, ordered_weight, &mut visit);
            }
        }
    }
}

/// Of each join and its mirror image, the one with the larger side on the left.
fn unordered_joins(node: &Node) -> impl Iterator<Item = &NodeJoin> {
    node.joins.iter().filter(|join| join.operators.contains(Operator::Add))
}

/// Visits the legal steps between two values. `-` and `/` are weighted by `ordered_weight`.
#[inline(always)]
fn for_each_result(
    a: u64,
    b: u64,
    score: f64,
    ordered_weight: f64,
    mut visit: impl FnMut(u64, f64),
) {
    let (low, high) = (a.min(b), a.max(b));
    let score = if low == 1 || low == high { score } else { score / 2.0 };
    visit(high + low, score);
    visit(high * low, score);
    if low == high {
        // Either may be divided by the other.
        visit(1, 2.0 * score * ordered_weight);
    } else {
        visit(high - low, score * ordered_weight);
        if high.is_multiple_of(low) {
            visit(high / low, score * ordered_weight);
        }
    }
}

#[inline(always)]
fn sqrt(value: u64) -> f64 {
    (value as i64 as f64).sqrt()
}

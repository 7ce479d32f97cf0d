//! The fast path for finding which targets a set misses, where every step gives an integer and none
//! is a power. Unlike the general search, it cannot produce solutions.
//!
//! A group's values are then a sorted list of integers, without derivations. The last step is never
//! built: for each value of the smaller side, an operator reaches the missing targets from just one
//! range of the other side's list, and adding or subtracting only shifts a bit set. A group of all
//! dice but one is combined only with that die, so it drops the values that the die cannot bring
//! back to a target.
//!
//! With `use = "some"` a group's list has the values of all its selections. Each of those is a die,
//! or a step between selections of the two sides of a split.

mod operation;
mod remaining;
mod table;

use std::sync::Arc;

use self::operation::BulkOperation;
use self::remaining::RemainingTargets;
use self::table::{ValueTable, ValueTableBuilder};
use super::group::Group;
use super::joins::joins_where;
use super::{Cache, Join, Part};
use crate::dice::window::{Side, Window};
use crate::dice::{Division, Grouping, Operator, Order, Rules, Targets, Usage};

/// A group that takes more steps is left to the general search, which enforces the work budget.
const MAX_GROUP_STEPS: usize = 6_000_000;
/// A sweep that writes solutions also fills the general search's cache.
const MAX_CACHE_BYTES: usize = 72 << 20;
/// Tables keep the magnitude of a value in 32 bits.
const MAX_MAGNITUDE: i64 = u32::MAX as i64;

pub struct IntegerSearch {
    rules: Rules,
    count: usize,
    all_targets: RemainingTargets,
    /// The values that a step may give.
    legal: Window,
    /// Those that one more die can bring to a target.
    useful: Window,
    cache: Cache<(Part, Usage), ValueTable>,
}

impl IntegerSearch {
    /// The fast path for sets of `count` of the ascending `faces`, if the settings suit it.
    pub fn new(rules: &Rules, targets: &Targets, faces: &[i64], count: usize) -> Option<Self> {
        let has = |operator| rules.operators.contains(operator);
        let has_fractions = rules.division == Division::Fraction && has(Operator::Divide);
        if rules.is_row() || count < 4 || has_fractions || rules.operators.has_powers() {
            return None;
        }
        // `missing` takes no set whose groups can overflow, so only the faces' sign matters here.
        let min_face = *faces.first()?;
        let rules = rules.with_only_positive_steps(&[min_face], targets).unwrap_or(*rules);
        let legal = Window {
            low: if rules.positive_steps { 1 } else { -MAX_MAGNITUDE },
            high: MAX_MAGNITUDE,
        };
        let all_targets = RemainingTargets::new(targets.values(), legal)?;
        let window = all_targets.window()?;
        let face = min_face.saturating_abs().max(faces.last()?.saturating_abs());
        // Any value may give 0 or a remainder, so targets as small as those need them all.
        let reached_from_any = if has(Operator::Remainder) { face as u64 } else { 0 };
        let ceiling = if window.min_magnitude() > reached_from_any {
            (window.max_magnitude() as i64 + 1)
                .saturating_mul(face.saturating_add(1))
                .min(MAX_MAGNITUDE)
        } else {
            MAX_MAGNITUDE
        };
        let useful = Window { low: legal.low.max(-ceiling), high: ceiling };
        Some(Self { rules, count, all_targets, legal, useful, cache: Cache::new(MAX_CACHE_BYTES) })
    }

    /// The targets that `dice` miss, unless a group has too many values, or one may exceed 32 bits.
    pub fn missing(&self, dice: &[i64], targets: &Targets) -> Option<Vec<u64>> {
        // No value is larger than the product of these, and a group lacks at least one die.
        let factors = dice.iter().map(|die| die.unsigned_abs().max(2));
        if factors.clone().try_fold(1, u64::checked_mul)? / factors.min()? > MAX_MAGNITUDE as u64 {
            return None;
        }
        let mut remaining = self.all_targets.clone();
        self.mark_group(Group::new(dice, self.rules.order), &mut remaining)?;
        let mut missing = remaining.missing(&self.all_targets, targets);
        for &die in dice.iter().filter(|_| self.rules.usage == Usage::Some) {
            targets.mark_made(&mut missing, die);
        }
        Some(missing)
    }

    /// Marks what the steps of `group` make. `None` if one of its parts has too many values.
    fn mark_group(&self, group: Group, remaining: &mut RemainingTargets) -> Option<()> {
        // These rules have no even splits, so without this they could not stop at a few dice.
        if self.rules.usage == Usage::Some && self.rules.grouping == Grouping::LeftToRight {
            for length in 2..group.len() - 1 {
                let prefix = Group::new(&group.dice()[..length], self.rules.order);
                remaining.mark_values(&*self.table(Part::root(prefix), Usage::Some)?);
                remaining.flush();
                if remaining.window().is_none() {
                    return Some(());
                }
            }
        }
        // Flushing lets the search stop or narrow its window. It is done each time the work
        // doubles.
        let (mut pairs, mut next_flush) = (0, remaining.flush_cost());
        for join in self.joins(Part::root(group)) {
            let Some(window) = remaining.window() else { break };
            let sides = self.sides(&join, self.rules.usage)?;
            let (short, side, long) = short_and_long(&sides);
            for operation in self.operations(&join, side) {
                remaining.mark_steps(window, operation, short, long);
            }
            pairs += short.len() * long.len();
            if pairs >= next_flush {
                remaining.flush();
                next_flush = 2 * pairs;
            }
        }
        remaining.flush();
        Some(())
    }

    /// The tables that a join combines, in a part of which `usage` is taken.
    fn sides(&self, join: &Join, usage: Usage) -> Option<[Arc<ValueTable>; 2]> {
        // Where dice may go anywhere, those that a step leaves out can be put with its larger
        // operand. So only a side with more dice than the other needs its selections.
        let table = |side: Part, other: Part| {
            let is_used_up = self.is_mirrored() && side.0.len() <= other.0.len();
            self.table(side, if is_used_up { Usage::All } else { usage })
        };
        Some([table(join.left, join.right)?, table(join.right, join.left)?])
    }

    /// What a part makes with all its dice, or with any selection of them.
    fn table(&self, part: Part, usage: Usage) -> Option<Arc<ValueTable>> {
        if let Some(cached) = self.cache.get(&(part, usage)) {
            return Some(cached);
        }
        let mut joined = Vec::new();
        let mut steps = 0;
        for join in self.joins(part) {
            let sides = self.sides(&join, usage)?;
            let pairs = sides[0].len() * sides[1].len();
            steps += pairs * self.operations(&join, Side::Left).count();
            joined.push((join, sides));
        }
        if steps > MAX_GROUP_STEPS {
            return None;
        }
        let dice = part.0.dice();
        let window = if dice.len() + 1 == self.count { self.useful } else { self.legal };
        let mut builder = ValueTableBuilder::new(window, steps);
        if dice.len() == 1 || usage == Usage::Some {
            dice.iter().for_each(|&die| builder.add_die(die));
        }
        for (join, sides) in &joined {
            let (short, side, long) = short_and_long(sides);
            for operation in self.operations(join, side) {
                for short in short.halves() {
                    operation.for_each_result(window, short, long, |value| builder.add(value));
                }
            }
        }
        let table = builder.finish(self.all_targets.max_magnitude());
        let bytes = table.heap_bytes();
        Some(self.cache.insert((part, usage), table, bytes))
    }

    /// Whether each join has a mirror image, with the same sides the other way round.
    fn is_mirrored(&self) -> bool {
        (self.rules.order, self.rules.grouping) == (Order::Any, Grouping::Brackets)
    }

    /// The part's joins, with only one of each mirrored pair.
    fn joins(&self, part: Part) -> Vec<Join> {
        joins_where(&self.rules, part, |left, right| !self.is_mirrored() || left >= right)
    }

    /// The operators of a join and its mirror image, each with where `side` of the join stands.
    fn operations(&self, join: &Join, side: Side) -> impl Iterator<Item = BulkOperation> {
        let has_mirror = self.is_mirrored() && join.left != join.right;
        let mirrored = join.operators.iter().filter(move |it| has_mirror && !it.commutes());
        let truncates = self.rules.division == Division::Truncate;
        let skips_copies = self.rules.usage == Usage::Some;
        let on = |side| move |operator| BulkOperation { operator, side, truncates, skips_copies };
        join.operators.iter().map(on(side)).chain(mirrored.map(on(side.opposite())))
    }
}

/// The shorter table, its side, and the longer one.
fn short_and_long([left, right]: &[Arc<ValueTable>; 2]) -> (&ValueTable, Side, &ValueTable) {
    if left.len() <= right.len() { (left, Side::Left, right) } else { (right, Side::Right, left) }
}
